"""What Hearts explains, ADVICE and REVIEW."""

import json
import re
from random import Random

from twisted.application.service import Service
from twisted.internet.defer import Deferred, succeed
from twisted.trial.unittest import SynchronousTestCase

from benchmarks.hearts_table import Table
from tests.games.test_hearts_table import next_move
from tests.harness import Server
from tlm.games.hearts import advice, explaining, review
from tlm.games.hearts.bots import easy
from tlm.games.hearts.cards import DECK, highest, suit
from tlm.games.hearts.rules import shuffled
from tlm.games.rules import Move
from tlm.rooms import botworker


class InlinePool(Service):
    """Does a worker's jobs at once, through JSON. A review gets a tenth of its work."""

    def __init__(self):
        self.views = []

    def search(self, level, view):
        self.views.append(view)
        return succeed(botworker.search(level, json.loads(json.dumps(view))))

    def judge(self, game, view, move, work, seed):
        self.views.append(view)
        return succeed(
            botworker.judge(*json.loads(json.dumps([game, view, move, work // 10, seed])))
        )


def position(hand, trick=(), gone=(), level=1):
    """Seat 0's view, with `trick` on the table and the cards `gone` played before, four a trick."""
    hand, trick, gone = hand.split(), trick.split() if trick else [], list(gone)
    following = [card for card in hand if trick and suit(card) == suit(trick[0])]
    return {
        "level": level,
        "you": 0,
        "hand": hand,
        "legal": following or hand,
        "to_pass": 0,
        "trick": [{"seat": 4 - len(trick) + n, "card": card} for n, card in enumerate(trick)],
        "tricks": [{"cards": gone[n : n + 4]} for n in range(0, len(gone), 4)],
    }


class ExplainingTests(SynchronousTestCase):
    def test_special_points_are_added_up(self):
        for level, trick, before, note in [
            (3, "QS QC 2S 3S", "", "13 for the queen of spades, -10 for the queen of clubs"),
            (1, "QS QC 2S 3H", "", "1 for a heart, 13 for the queen of spades"),
            (1, "2H 3H QC 5H", "", ""),
            (
                3,
                "QH 2H 3C 4C",
                "QS",
                "2 for hearts, -14 for having the queens of both hearts and spades",
            ),
            (3, "3H 2H 3C 4C", "QS QH", ""),
        ]:
            self.assertEqual(explaining.trick_note(level, trick.split(), before.split()), note)

    def test_every_note_adds_up_to_its_tricks_points(self):
        for seed in range(30):
            table = Table(3, shuffled(Random(seed)))
            table.play(lambda v: easy.choose_pass(v) if v["to_pass"] else v["legal"][-1:])
            for trick in table.rules.deal.tricks:
                parts = [*map(int, re.findall(r"-?\d+", trick["note"]))]
                hearts = sum(suit(card) == "H" for card in trick["cards"])
                self.assertEqual(sum(parts or [hearts]), trick["points"])

    def test_each_deal_says_its_rules_and_a_standard_one_its_target(self):
        (ann,) = Server().room("NEW HEARTS rules=standard target=60", "Ann", start=False)
        ann.ask("START")
        told = ann.pushes()[0]["text"]
        for fact in ("playing to 60", "to the left", "two of clubs leads", "shoot the moon"):
            self.assertIn(fact, told)
        self.assertStartsWith(explaining.briefing(None, 3, 60), "Nobody passes")
        self.assertIn("queen of clubs counts -10", explaining.briefing(3, 2, None))

    def assertStartsWith(self, text, start):
        self.assertEqual(text[: len(start)], start)

    def test_text_has_no_line_for_a_bots_turn_and_one_score_each(self):
        server = Server()
        (ann,) = server.room("NEW HEARTS level=1 pace=0.1", "Ann")
        self.assertIsNone(ann.ask("LAST")["trick"])
        heard = []
        while not any((view := ann.view)["points"]):
            if view["legal"]:
                self.assertEqual(bool(view["why_not"]), view["legal"] != view["hand"])
                ann.ask(next_move(view))
            server.advance(0.1)
            heard += [push["text"] for push in ann.pushes()]
        self.assertNotIn("'s turn", " ".join(heard))
        self.assertEqual(ann.ask("LAST")["trick"], view["tricks"][-1])
        welcome = server.resume(ann, "TEXT").welcome
        for player, points in zip(view["players"], view["points"], strict=True):
            self.assertEqual(re.findall(rf"{player['name']} (\d+)\b", welcome), [str(points)])


class AdviceTests(SynchronousTestCase):
    def reason(self, view, cards):
        return advice.reply(view, Move("PASS" if " " in cards else "PLAY", cards)).fields["reason"]

    def test_reasons(self):
        for view, cards, sign in [
            (position("2C 9C 5D", "10C"), "9C", "highest card under 10C"),
            (position("2S QS", "KS"), "QS", "someone else takes the queen"),
            (position("5D KD", "2D 3D 4D"), "KD", "taking it costs nothing"),
            (position("5C KC", "2C QC 4C", level=3), "KC", "counts -10"),
            (position("QS 4H", "2D"), "QS", "You have no diamonds"),
            (position("5C KC", "2C"), "KC", "rids you of the highest"),
            (position("5C KC", "2C"), "5C", "the easiest to beat"),
            (position("5C KC", "2D"), "KC", "the highest of your clubs"),
            (position("2D 9D"), "2D", "all higher"),
            (position("9S 5H 6H"), "9S", "may force her out"),
            (position("2D 9H", "3D"), "2D", "only legal card"),
            (position("AS KS 2C 3C 4S"), "KS AS", "could take the queen"),
        ]:
            self.assertIn(sign, self.reason(view, cards))

    def test_no_reason_is_given_where_none_is_sure(self):
        self.assertIsNone(self.reason(position("5D KD", "7D"), "KD"))
        self.assertIsNone(self.reason(position("5D KD", "7C"), "5D"))
        self.assertIsNone(
            self.reason(position("JD KD", gone=[c for c in DECK if c[-1] == "D"][:9]), "KD")
        )

    def test_a_promise_about_who_takes_the_trick_always_comes_true(self):
        checked = 0
        for seed in range(25):
            random, promises = Random(seed), {}

            def choose(view, random=random, promises=promises):
                card = random.choice(view["legal"])
                reason = self.reason(view, card) or ""
                if re.search("do not take|cannot take|lose the lead|someone else takes", reason):
                    promises[card] = False
                elif "You play last" in reason:
                    promises[card] = True
                return [card]

            (table := Table(1, shuffled(random))).play(choose)
            for trick in table.rules.deal.tricks:
                for card in promises.keys() & set(trick["cards"]):
                    self.assertEqual(highest(trick["cards"]) == card, promises[card])
                    checked += 1
        self.assertGreater(checked, 300)

    def test_it_is_a_legal_move_from_the_players_own_view_and_is_searched_once(self):
        server = Server(bot_pool=(pool := InlinePool()))
        (ann,) = server.room("NEW HEARTS level=2", "Ann")
        cards = ann.ask("ADVICE")["cards"]
        server.advance(2)
        self.assertEqual((ann.ask("ADVICE")["cards"], [v["you"] for v in pool.views]), (cards, [0]))
        self.assertIsNone(ann.error(f"PASS {' '.join(cards)}"))
        while not ann.view["legal"]:
            self.assertEqual(ann.error("ADVICE"), "not_your_turn")
            server.advance(1)
        self.assertIn(ann.ask("ADVICE")["cards"][0], ann.view["legal"])

    def test_it_is_refused_against_a_person_in_a_tournament_and_to_a_spectator(self):
        server = Server(bot_pool=InlinePool())
        ann, _ = server.room("NEW HEARTS level=2", "Ann", "Bob")
        (wes := server.guest()).ask(f"WATCH {server.code}")
        (cy := server.guest()).ask("TOURNAMENT HEARTS level=2 play")
        cy.ask("START")
        server.advance(0.1)
        self.assertEqual(
            [c.error("ADVICE") for c in (ann, wes, cy)], ["not_alone", "watching", "not_alone"]
        )


class ReviewTests(SynchronousTestCase):
    def setUp(self):
        self.server = Server(bot_pool=InlinePool())
        self.pool = self.server.app.context.bot_pool
        (self.ann,) = self.server.room("NEW HEARTS level=2 pace=0", "Ann")

    def finish(self):
        """Always with the highest card, which is poor play."""
        made = []
        while (view := self.ann.view)["phase"] == "playing":
            made.append(view["hand"][:2] if view["to_pass"] else view["legal"][-1:])
            self.ann.ask(f"{'PASS' if view['to_pass'] else 'PLAY'} {' '.join(made[-1])}")
            self.server.advance(0.01)
        return made

    def test_it_goes_through_ones_own_moves_and_marks_them_in_the_replay(self):
        self.assertEqual(self.ann.error(f"REVIEW {self.server.code}"), "not_over")
        made = self.finish()
        reply = self.ann.ask("REVIEW")
        moves = reply["moves"]
        self.assertEqual(
            [(m["deal"], m["trick"], m["cards"]) for m in moves],
            [(1, n, c) for n, c in enumerate(made)],
        )
        self.assertEqual({bool(m["better"]) == (m["cost"] > 0) for m in moves}, {True})
        self.assertRegex(reply["text"], r"Of your 14 moves, \d+ clearly cost points")
        steps = {
            step["seq"]: step["text"] for step in self.ann.ask(f"REPLAY {reply['id']}")["steps"]
        }
        for move in moves:
            self.assertRegex(steps[move["seq"]], f"Ann (passed|played) {' '.join(move['cards'])}")
        self.server.crash()
        self.assertEqual(self.server.resume(self.ann).ask(f"REVIEW {reply['id']}")["moves"], moves)

    def test_a_worker_is_sent_no_card_that_the_player_had_not_seen(self):
        self.finish()
        self.ann.ask("REVIEW")
        (dealt,) = self.server.query("SELECT data FROM events WHERE type = 'Dealt'")[0]
        passing, later = self.pool.views[0], self.pool.views[1]
        named = [set(re.findall(r'"(\w\w?[CDHS])"', json.dumps(view))) for view in (passing, later)]
        self.assertEqual(named[0], set(json.loads(dealt)["hands"][0]))
        self.assertLessEqual(len(named[1]), 13 + 2 + 3 * len(later["tricks"]) + 3)

    def test_polling_holds_up_no_other_command(self):
        self.finish()
        judge, gate = self.pool.judge, Deferred()
        self.pool.judge = lambda *job: gate.addCallback(lambda _: judge(*job))
        line = "REVIEW POLL"
        for _ in range(10):
            self.assertEqual(self.ann.ask(line).keys(), {"ok", "text", "id"})
        self.pool.judge = judge
        gate.callback(None)
        self.assertEqual(len(self.ann.ask(line)["moves"]), 14)

    def test_a_review_holds_up_no_resume_and_can_be_waited_for_again(self):
        self.finish()
        judge, gate = self.pool.judge, Deferred()
        self.pool.judge = lambda *job: gate.addCallback(lambda _: judge(*job))
        self.ann.write(b"REVIEW\n")
        self.server.advance(0.1)
        ann = self.server.resume(self.ann)
        self.assertIn("Welcome back", str(ann.welcome))
        ann.write(b"REVIEW\n")
        self.server.advance(0.1)
        self.assertEqual(ann.read(), [])
        self.pool.judge = judge
        gate.callback(None)
        self.assertEqual(len(json.loads(ann.read()[0])["moves"]), 14)

    def test_refusals_and_limits(self):
        self.assertEqual(self.ann.error("REVIEW"), "no_such_game")
        self.finish()
        game_id = self.ann.ask("HISTORY")["history"][0]["id"]
        bob = self.server.player("Bob")
        errors = [bob.error(f"REVIEW {game_id}") for _ in range(6)]
        self.assertEqual(errors, ["no_such_game"] * 5 + ["too_many_calls"])
        for line in ("SET ate", "AGAIN"):
            bob.ask(line)
        self.assertEqual(
            bob.error(f"REVIEW {bob.ask('HISTORY')['history'][0]['id']}"), "wrong_game"
        )
        self.pool.judge = lambda *job: succeed(None)
        self.assertEqual(self.ann.error("REVIEW"), "busy")

    def test_a_plain_blunder_is_marked_with_its_cost_and_the_duck_is_not(self):
        for seed in range(2000):
            for view in (table := Table(1, shuffled(Random(seed)))).views():
                trick = [play["card"] for play in view["trick"]]
                if len(trick) == 3 and highest(trick) == "QS" and {"AS", "2S"} <= {*view["legal"]}:
                    verdict = review.judge(view, Move("PLAY", "AS"), 20_000, Random(1))
                    self.assertEqual(suit(verdict["better"][0]), "S")
                    self.assertGreater(verdict["cost"], 8)
                    duck = review.judge(view, Move("PLAY", "2S"), 20_000, Random(1))
                    self.assertLess(duck["cost"], 3)
                    return
                table.move(view, [Random(seed).choice(view["legal"])])
        self.fail("No deal had such a position")


class ReviewTextTests(SynchronousTestCase):
    def test_the_mistakes_that_are_not_shown_are_counted(self):
        mistake = {"deal": 1, "trick": 2, "cards": ["AH"], "better": ["2H"], "cost": 1.5}
        self.assertIn("And 1 smaller one.", review.describe([mistake] * (review.SHOWN + 1)))
        self.assertIn("And 2 smaller ones.", review.describe([mistake] * (review.SHOWN + 2)))
