"""The rules of Hearts, on positions that are written out."""

from random import Random

from twisted.trial.unittest import SynchronousTestCase

from tlm.games.hearts.cards import DECK, read_cards
from tlm.games.hearts.game import HEARTS
from tlm.games.hearts.levels import LEVELS, after_moon, playable, points
from tlm.games.hearts.rules import Hearts, dealing
from tlm.games.options import read_options
from tlm.games.rules import Context, Ended, Move
from tlm.messages import Refusal

CONTEXT = Context(0, Random(1), None)
ONE_SUIT_EACH = tuple(DECK[start : start + 13] for start in range(0, 52, 13))


def legal(level, hand, trick="", taken="2C 3C 4C 5C"):
    return " ".join(playable(LEVELS[level], hand.split(), trick.split(), taken.split())[0])


class Match:
    def __init__(self, options):
        self.rules = Hearts(HEARTS.settle(read_options(HEARTS.options, options), CONTEXT))
        self.rules.scores = [0] * 4
        self.ended = None

    def apply(self, events):
        for event in events:
            if isinstance(event, Ended):
                self.ended = event
            self.rules.apply(event, 0)
        return events

    def deal(self, level, hands):
        self.apply(dealing(level, len(self.rules.results), hands))

    def do(self, seat, line):
        return self.apply(self.rules.decide(seat, Move(*line.split(" ", 1)), CONTEXT))

    def finish_deal(self):
        deals = len(self.rules.results)
        while len(self.rules.results) == deals:
            self.apply(self.rules.expire(CONTEXT))
        return tuple(self.rules.results[-1]["points"])


class CardTests(SynchronousTestCase):
    def test_every_way_to_write_a_card(self):
        self.assertEqual(
            read_cards("2c 10H th Q♠ a♦\ufe0f,K♡ 1 13 14 52"),
            ["2C", "10H", "10H", "QS", "AD", "KH", "2C", "AC", "2D", "AS"],
        )

    def test_what_is_no_card(self):
        for typed in ("0", "53", "1C", "11H", "Q", "QX", "SQ", "-1"):
            self.assertEqual(self.assertRaises(Refusal, read_cards, typed).code, "bad_card")


class PointsTests(SynchronousTestCase):
    def test_the_queen_of_clubs_counts_only_at_level_three(self):
        self.assertEqual([points(LEVELS[n], ["QC"]) for n in (1, 2, 3, None)], [0, 0, -10, 0])

    def test_both_queens_count_nothing_only_at_level_three(self):
        self.assertEqual([points(LEVELS[n], ["QH", "QS"]) for n in (1, 2, 3)], [14, 14, 0])

    def test_only_standard_rules_have_a_moon(self):
        self.assertEqual(after_moon(LEVELS[None], [0, 26, 0, 0]), [26, 0, 26, 26])
        self.assertEqual(after_moon(LEVELS[2], [0, 26, 0, 0]), [0, 26, 0, 0])

    def test_taking_everything_at_level_one_scores_26(self):
        match = Match("level=1")
        match.deal(1, ONE_SUIT_EACH)
        self.assertEqual(match.finish_deal(), (26, 0, 0, 0))
        self.assertEqual(match.ended.winners, (1, 2, 3))

    def queens(self, first, second):
        """Seat 0 takes a trick for each queen named, in deals of their own if so split."""
        match = Match("")
        gained = []
        for queens in (first, second):
            match.deal(1, ONE_SUIT_EACH)
            match.rules.deal.level = 3
            for number, queen in enumerate(queens):
                low = number + 2
                heart, spade = (queen if queen[1] == suit else f"{low}{suit}" for suit in "HS")
                for seat, card in enumerate([f"{low}C", f"{low}D", heart, spade]):
                    events = match.do(seat, f"PLAY {card}")
                gained.append(events[1].points)
                match.apply(match.rules.expire(CONTEXT))
        return gained

    def test_the_two_queens_cancel_across_tricks(self):
        # With QS comes one low heart, which still counts.
        self.assertEqual(self.queens(["QH", "QS"], []), [1, 13 + 1 - 14])

    def test_they_do_not_cancel_across_deals(self):
        self.assertEqual(self.queens(["QH"], ["QS"]), [1, 13 + 1])


class LegalTests(SynchronousTestCase):
    def test_one_must_follow_suit_if_able(self):
        self.assertEqual(legal(1, "9C KC 2H", trick="6C"), "9C KC")
        self.assertEqual(legal(1, "9D 2H QS", trick="6C"), "9D 2H QS")

    def test_the_first_lead_is_free_in_the_levels(self):
        self.assertEqual(legal(1, "2C 9D 2H", taken=""), "2C 9D 2H")
        self.assertEqual(legal(3, "2C 2H QS", taken=""), "2C QS")
        self.assertEqual(legal(None, "2C 9D 2H", taken=""), "2C")

    def test_a_heart_or_the_queen_of_spades_frees_hearts(self):
        for card in ("3H", "QS"):
            self.assertEqual(legal(3, "9D 2H", taken=f"2C 3C 4C {card}"), "9D 2H")

    def test_the_queen_of_clubs_does_not(self):
        self.assertEqual(legal(3, "9D 2H", taken="2C 3C 4C QC"), "9D")

    def test_a_leader_with_only_hearts_may_lead_one(self):
        self.assertEqual(legal(3, "2H 9H"), "2H 9H")

    def test_a_standard_first_trick_takes_no_points_unless_it_must(self):
        self.assertEqual(legal(None, "9D 2H QS", trick="2C", taken=""), "9D")
        self.assertEqual(legal(None, "2H QS", trick="2C", taken=""), "2H QS")


class PassTests(SynchronousTestCase):
    def setUp(self):
        self.match = Match("level=3")
        self.match.deal(3, ONE_SUIT_EACH)

    def refusal(self, seat, line):
        return self.assertRaises(Refusal, self.match.do, seat, line).text

    def pass_twos_and_aces(self, seats):
        for seat in seats:
            self.match.do(seat, f"PASS 2{'CDHS'[seat]} A{'CDHS'[seat]}")

    def test_all_choose_before_anyone_receives(self):
        self.pass_twos_and_aces([0, 1, 2])
        view = self.match.rules.view(1)
        self.assertEqual((len(view["hand"]), view["received"], view["to_pass"]), (11, [], 0))

    def test_whoever_is_passed_the_two_of_clubs_leads(self):
        self.pass_twos_and_aces([3, 1, 0, 2])
        self.assertEqual(
            (self.match.rules.turn, self.match.rules.view(1)["received"]), (1, ["2C", "AC"])
        )

    def test_each_refusal_gives_its_reason_and_the_choices(self):
        choices = f" PASS 2 of: {' '.join(ONE_SUIT_EACH[0])}"
        for line, reason in [
            ("PASS 2C", "That is 1 card."),
            ("PASS 2C 3C 4C", "That is 3 cards."),
            ("PASS 2C 1", "That names one card twice."),
            ("PASS 2C 2D", "You do not hold 2D."),
            ("PLAY 2C", "It is not your turn to play."),
        ]:
            self.assertEqual(self.refusal(0, line), reason + choices)
        self.pass_twos_and_aces([0])
        self.assertIn("Wait for the others to pass", self.refusal(0, "PASS 3C 4C"))

    def test_refusals_in_play(self):
        for seat, cards in enumerate(["3C 4C", "2D 3D", "2H 3H", "2S 3S"]):
            self.match.do(seat, f"PASS {cards}")
        self.match.do(0, "PLAY 2C")
        for seat, line, text in [
            (1, "PLAY 4D", "Not 4D: you must follow clubs. PLAY one of: 3C 4C"),
            (1, "PLAY 5C", "You do not hold 5C. PLAY one of: 3C 4C"),
            (1, "PLAY 3C 4C", "Play one card at a time. PLAY one of: 3C 4C"),
            (2, "PLAY 4H", "It is not your turn to play. Wait for your turn."),
        ]:
            self.assertEqual(self.refusal(seat, line), text)

    def test_a_barred_lead(self):
        self.match.deal(3, ONE_SUIT_EACH[2:] + ONE_SUIT_EACH[:2])
        for seat, cards in enumerate(["2H 3H", "2S 3S", "2C 3C", "2D 3D"]):
            self.match.do(seat, f"PASS {cards}")
        self.match.rules.deal.hands[3] = ["2C", "4H"]
        self.assertEqual(
            self.refusal(3, "PLAY 4H"),
            "Not 4H: hearts are not broken yet, so none may be led until a heart or the queen of"
            " spades has been taken."
            " PLAY one of: 2C",
        )


class MatchTests(SynchronousTestCase):
    def play(self, options):
        match = Match(options)
        match.apply(match.rules.begin(4, CONTEXT))
        match.passes = []
        while not match.ended:
            match.finish_deal()
            match.passes.append(match.rules.view(0)["pass_to"])
        return match

    def test_the_winner_has_the_lowest_total_over_three_levels(self):
        for _ in range(10):
            match = self.play("")
            levels, deals = zip(*map(dict.values, match.rules.results), strict=True)
            totals = [sum(seat) for seat in zip(*deals, strict=True)]
            self.assertEqual((levels, match.passes), ((1, 2, 3), [None, 1, 1]))
            self.assertEqual(list(match.ended.scores), totals)
            self.assertEqual(
                match.ended.winners, tuple(s for s in range(4) if totals[s] == min(totals))
            )

    def test_one_level_alone(self):
        self.assertEqual([deal["level"] for deal in self.play("level=2").rules.results], [2])

    def test_standard_passes_in_turn_until_someone_reaches_the_target(self):
        match = self.play("rules=standard target=150")
        self.assertEqual(match.passes[:5], [1, 3, 2, None, 1])
        before = [
            a - b
            for a, b in zip(match.ended.scores, match.rules.results[-1]["points"], strict=True)
        ]
        self.assertTrue(max(before) < 150 <= max(match.ended.scores))

    def test_options_that_do_not_go_together(self):
        for options in ("level=4", "rules=mine", "target=50", "rules=standard level=1"):
            self.assertEqual(self.assertRaises(Refusal, Match, options).code, "bad_option")
