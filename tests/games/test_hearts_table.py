"""Hearts in a room, through the protocol."""

import re
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st
from twisted.application.service import Service
from twisted.internet.defer import Deferred, succeed
from twisted.trial.unittest import SynchronousTestCase

from tests.harness import Server
from tlm.games.hearts.cards import DECK
from tlm.games.rules import Move
from tlm.rooms.views import Views

NAMES = ("Ann", "Bob", "Cy", "Di")
CARD = re.compile(r"(?<![A-Za-z0-9])(?:[2-9JQKA]|10)[CDHS]\b")


def next_move(view):
    if view["to_pass"]:
        return f"PASS {' '.join(view['hand'][: view['to_pass']])}"
    return f"PLAY {view['legal'][0]}" if view["legal"] else None


class SeatTests(SynchronousTestCase):
    def setUp(self):
        self.server = Server()

    def test_a_table_starts_with_its_fourth_and_a_fifth_gets_a_new_one(self):
        players = [self.server.player(f"P{n}") for n in range(5)]
        codes = [player.ask("JOIN HEARTS")["room"] for player in players]
        self.assertEqual([code == codes[0] for code in codes], [True] * 4 + [False])
        self.assertEqual([p.view["phase"] for p in players], ["playing"] * 4 + ["lobby"])
        self.assertEqual(sorted(c for p in players[:4] for c in p.view["hand"]), sorted(DECK))

    def test_start_fills_the_table_with_bots(self):
        (ann,) = self.server.room("NEW HEARTS", "Ann")
        self.assertEqual([p["bot"] for p in ann.view["players"]], [False, True, True, True])
        self.assertEqual(self.server.query("SELECT COUNT(*), COUNT(bot) FROM seats"), [(4, 3)])

    def test_netcat_is_enough_to_play_a_match(self):
        (ann,) = self.server.room("NEW HEARTS pace=0", "Ann", mode="TEXT", start=False)
        ann.send("START")
        turns = 0
        while "Game over" not in (screen := "\n".join(ann.read())):
            hand = re.findall(r"Your hand: (.*)", screen)[-1].split()
            self.assertEqual(hand, sorted(hand, key=DECK.index))
            if choices := re.search(r"PLAY one of: (\S+).*\Z", screen):
                self.assertRegex(screen, r"Your turn, 60 s left. (You lead|On the table: Easy)")
                self.assertEqual(
                    ann.send(f"play {choices[1].lower()}"), f"You played {choices[1]}."
                )
                turns += 1
            else:
                self.assertRegex(ann.send(f"pass {hand[0]} {hand[1]}"), "^You passed")
        self.assertEqual(turns, 39)

    def test_a_finished_trick_stays_for_the_pause(self):
        players = self.server.room("NEW HEARTS pace=2", *NAMES)
        for _ in range(4):
            mover = players[players[0].view["turn"]]
            mover.ask(next_move(mover.view))
        view = players[0].view
        self.assertEqual((len(view["trick"]), view["turn"]), (4, None))
        self.server.advance(2)
        self.assertEqual(
            (players[0].view["trick"], players[0].view["turn"]), ([], view["tricks"][0]["winner"])
        )

    def test_advice_fits_the_game(self):
        (ann,) = self.server.room("NEW HEARTS level=2", "Ann", mode="TEXT")
        self.assertIn("PLAY qs", ann.send("qs"))
        self.assertRegex(ann.send("PASS"), r"^Error: That is 0 cards. PASS 2 of: \w+")

    def test_a_slow_pace_does_not_time_a_bots_pass_out(self):
        (ann,) = self.server.room("NEW HEARTS level=2 seconds=5 pace=10", "Ann")
        self.server.advance(4.5)
        self.assertEqual(ann.view["passing"], [0])

    def test_hand_is_for_players(self):
        (ann,) = self.server.room("NEW HEARTS level=2", "Ann")
        self.assertEqual(ann.ask("HAND")["hand"], ann.view["hand"])
        watcher = self.server.player("Wes")
        watcher.ask(f"WATCH {self.server.code}")
        self.assertEqual(watcher.error("HAND"), "watching")


class NeverStallTests(SynchronousTestCase):
    def setUp(self):
        self.server = Server()
        self.players = self.server.room("NEW HEARTS level=2", *NAMES)

    def play(self, players, seconds):
        for _ in range(seconds):
            for player in players:
                if move := next_move(player.view):
                    player.ask(move)
            self.server.advance(1)

    def test_a_timeout_is_played_by_a_bot(self):
        ann = self.players[0]
        ann.ask(next_move(ann.view))
        self.server.advance(60)
        self.assertEqual((ann.view["passing"], len(ann.view["received"])), ([], 2))
        self.server.advance(60)
        self.assertEqual(len(ann.view["trick"]), 1)
        self.server.advance(52 * 61)
        self.assertEqual((ann.view["phase"], sum(ann.scores)), ("over", 26))

    def test_a_dropped_seat_waits_for_its_clock(self):
        ann, *others = self.players
        hand = ann.view["hand"]
        ann.drop()
        self.play(others, 59)
        view = self.server.resume(ann).view
        self.assertEqual((view["hand"], view["passing"], view["played_for_you"]), (hand, [0], []))

    def test_after_one_timeout_a_bot_covers_and_the_player_is_told_what_it_played(self):
        ann, *others = self.players
        ann.drop()
        self.play(others, 80)
        self.assertTrue(others[0].view["players"][0]["covered"])
        self.server.crash()
        ann, *others = map(self.server.resume, self.players)
        view = ann.view
        passed, *played = view["played_for_you"]
        self.assertEqual(passed, {"move": "pass", "text": " ".join(view["passed"])})
        self.assertEqual(len(view["hand"]) + len(played), 13)
        self.assertIn(f"PLAY {played[0]['text']}", ann.welcome)
        self.play(others, 30)
        self.assertEqual((ann.view["hand"], ann.view["turn"]), (view["hand"], 0))
        ann.ask(next_move(ann.view))
        self.assertEqual(ann.view["played_for_you"], [])

    def test_a_bot_plays_on_for_a_leaver_whose_record_is_last_place(self):
        ann, *others = self.players
        ann.ask("LEAVE")
        self.play(others, 90)
        self.assertEqual(others[0].view["phase"], "over")
        self.assertEqual(self.server.query("SELECT place FROM seats WHERE seat = 0"), [(4,)])
        self.assertEqual(
            self.server.query("SELECT DISTINCT player FROM events WHERE seat = 0"), [(None,)]
        )
        others[0].ask("AGAIN")
        self.assertEqual([p["name"] for p in others[0].view["players"]], [*NAMES[1:], "EasyBot"])

    def test_a_table_with_no_people_plays_on_only_for_a_spectator_and_a_minute(self):
        for seconds in (0, 60):
            self.server = Server()
            (ann,) = self.server.room("NEW HEARTS", "Ann")
            if seconds:
                self.server.player("Wes").ask(f"WATCH {self.server.code}")
            ann.ask("LEAVE")
            if seconds:
                self.server.advance(seconds - 1)
                self.assertEqual(len(self.server.registry.rooms), 1)
                self.server.advance(1)
            self.assertEqual(self.server.registry.rooms, {})

    def test_four_bots_finish_a_match_in_no_time(self):
        (eve,) = self.server.room("NEW HEARTS pace=0", "Eve")
        watcher = self.server.player("Wes")
        watcher.ask(f"WATCH {self.server.code}")
        eve.ask("LEAVE")
        ended, closed = watcher.pushes()[-2:]
        self.assertEqual((len(ended["view"]["deals"]), closed["event"]), (3, "room_closed"))

    def test_after_a_crash_the_hands_are_back_and_no_bot_has_played_them(self):
        self.play(self.players, 3)
        hands = [player.view["hand"] for player in self.players]
        self.server.crash(downtime=600)
        self.server.advance(20)
        self.assertEqual([self.server.resume(p).view["hand"] for p in self.players], hands)


class SearchTests(SynchronousTestCase):
    def search(self, level, view):
        self.asked.append(view)
        return self.answer()

    def table(self, answer):
        self.asked, self.answer = [], answer
        pool = Service()
        pool.search = self.search
        self.server = Server(bot_pool=pool)
        (ann,) = self.server.room("NEW HEARTS level=2 pace=0", "Ann", start=False)
        ann.ask("BOT hard")
        ann.ask("START")
        return ann

    def test_the_room_goes_on_while_a_bot_thinks_on_its_own_view(self):
        search = Deferred()
        ann = self.table(lambda: search)
        ann.ask(next_move(ann.view))
        ((view,), self.answer) = self.asked, Deferred
        self.assertEqual((view["you"], ann.view["passing"]), (1, [1]))
        search.callback(Move("PASS", " ".join(view["hand"][:2])))
        self.server.settle()
        table = self.server.registry.rooms[self.server.code].state
        self.assertEqual(table.rules.view(1)["passed"], view["hand"][:2])

    def test_with_no_answer_or_a_stale_one_the_heuristic_moves(self):
        for answer in (None, Move("PLAY", "2C")):
            self.assertEqual(self.table(lambda answer=answer: succeed(answer)).view["passing"], [0])


class SecrecyTests(SynchronousTestCase):
    @settings(derandomize=True, database=None, deadline=None, max_examples=12)
    @given(st.integers(), st.sampled_from(["", "level=3", "rules=standard target=40"]))
    def test_no_message_shows_a_card_that_its_receiver_should_not_know(self, seed, options):
        server, random = Server(), Random(seed)
        server.random.seed(seed)
        clients = server.room(f"NEW HEARTS {options}", *NAMES, start=False)
        for name in ("Wes", "Xan"):
            clients.append(server.player(name))
            clients[-1].send(f"WATCH {server.code}")
        for client in clients[::2]:
            client.send("MODE TEXT")
        table = server.registry.rooms[server.code].state
        checked = 0

        def check(sender=None, reply="", typed=""):
            nonlocal checked
            deal = table.rules.deal
            for seat, client in enumerate(clients):
                # Still in a hand, or on its way to one, and never this viewer's own.
                hidden = {card for n, hand in enumerate(deal.hands) if n != seat for card in hand}
                if deal.passing:
                    hidden |= {card for cards in deal.passes.values() for card in cards}
                hidden -= set(deal.passes.get(seat, ()))
                shown = set(CARD.findall(" ".join(client.read()).replace("\\n", " ")))
                if client is sender:
                    shown |= set(CARD.findall(reply.replace("\\n", " "))) - set(typed.split())
                self.assertEqual(shown & hidden, set())
                checked += len(shown)

        check(clients[0], clients[0].send("START"))
        while table.phase == "playing":
            seat = random.randrange(len(clients))
            view = Views(table, None, 0)[seat if seat < 4 else None]
            mistakes = [f"PLAY {random.choice(DECK)}", f"PASS {' '.join(random.sample(DECK, 2))}"]
            line = next_move(view) or random.choice([*mistakes, "STATE", "HAND"])
            if random.random() < 0.02:
                clients[seat].drop()
                clients[seat] = server.resume(clients[seat], random.choice(["TEXT", "JSON"]))
                check(clients[seat], clients[seat].welcome)
            elif random.random() < 0.1 or not (view["passing"] or view["turn"] is not None):
                server.clock.advance(random.choice([1, 60]))  # One step: a jump runs one deadline.
                check()
            else:
                line = random.choice(mistakes) if random.random() < 0.1 else line
                check(clients[seat], clients[seat].send(line), line)
        self.assertGreater(checked, 500)
