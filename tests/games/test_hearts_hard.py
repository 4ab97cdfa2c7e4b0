"""The hard Hearts bot: its guesses, its rollouts and its choices."""

import json
from collections import Counter
from itertools import combinations
from random import Random

from twisted.trial.unittest import SynchronousTestCase

from benchmarks.hearts_table import NO_PASS, Table
from tlm.games.hearts.bots import goal, hard, rollout, weights
from tlm.games.hearts.bots.hard import Dealer
from tlm.games.hearts.bots.masks import SUIT_OF, cards_of, mask_of
from tlm.games.hearts.cards import DECK, SEATS, in_order
from tlm.games.hearts.levels import LEVELS, after_moon, playable, points
from tlm.games.hearts.rules import shuffled


def at_random(view, random):
    if view["to_pass"]:
        return random.sample(view["hand"], view["to_pass"])
    return [random.choice(view["legal"])]


def random_deal(level, seed):
    """Each view of a deal that is played at random, with its table and the moves before it."""
    random = Random(seed)
    table, moves = Table(level, shuffled(random), number=seed), []
    for view in table.views():
        yield table, view, moves
        moves.append((view["you"], at_random(view, random)))
        table.move(view, moves[-1][1])


def set_up(level, *hands, plays="", number=NO_PASS):
    """A table after these plays. Cards that are not named go round the hands with room."""
    dealt = [hand.split() for hand in hands] + [[] for _ in range(SEATS - len(hands))]
    for card in DECK:
        if not any(card in hand for hand in dealt):
            min(dealt, key=len).append(card)
    table = Table(level, tuple(map(tuple, dealt)), number)
    if plays and level in (2, 3):  # Skip the pass, to leave the hands as named.
        table.rules.deal.passing, table.rules.deal.pass_cards = False, 0
        table.rules.turn = table.rules.deal.leader = ["2C" in hand for hand in dealt].index(True)
    for card in plays.split():
        table.move(table.view(), [card])
    return table


def guesses(view, count=200):
    dealer, random = Dealer(view), Random(0)
    return [[cards_of(hand) for hand in dealer.deal(random)] for _ in range(count)]


def ever_held(view, seat):
    return {card for hands in guesses(view) for card in hands[seat]}


def holders(view, card):
    return Counter([card in hand for hand in hands].index(True) for hands in guesses(view, 2000))


def in_a_match(view, scores, target=100):
    options = {"level": None, "target": target if view["level"] is None else None}
    return view | {"players": [{"score": score} for score in scores], "options": options}


class SamplingTests(SynchronousTestCase):
    """The deals that the bot draws."""

    def ignore_clues(self):
        self.patch(weights, "CLUES", dict.fromkeys(weights.CLUES, (1,) * 6))

    def assert_fits(self, view, hands, plays):
        """With these hands, every play so far would have been legal."""
        self.assertEqual(hands[view["you"]], view["hand"])
        unplayed = set(view["passed"]) - {card for _, card in plays}
        self.assertLessEqual(unplayed, set(hands[view["pass_to"] or 0]))
        for seat, card in plays:
            hands[seat].append(card)
        self.assertEqual([len(hand) for hand in hands], [13] * SEATS)
        self.assertEqual(in_order(card for hand in hands for card in hand), list(DECK))
        if plays:
            self.assertIn("2C", hands[plays[0][0]])
        cards = [card for _, card in plays]
        for n, (seat, card) in enumerate(plays):
            lead = n - n % SEATS
            legal, _ = playable(LEVELS[view["level"]], hands[seat], cards[lead:n], cards[:lead])
            self.assertIn(card, legal)
            hands[seat].remove(card)

    def test_deals_fit_all_that_is_known(self):
        for level in LEVELS:
            for seed in range(8):
                for _, view, moves in random_deal(level, seed):
                    plays = [(seat, cards[0]) for seat, cards in moves if len(cards) == 1]
                    for hands in guesses(view, 2):
                        self.assert_fits(view, hands, plays)

    def test_a_penalty_on_the_first_trick_shows_a_hand_of_penalties(self):
        hearts = "2H 3H 4H 5H 6H 7H 8H 9H 10H JH QH KH"
        table = set_up(None, "2C", f"{hearts} QS", "AH", plays="2C 2H")
        self.assertEqual(ever_held(table.view(), 1), {*hearts.split(), "QS"} - {"2H"})

    def test_leading_an_unbroken_heart_shows_a_hand_of_hearts(self):
        hearts = "2H 3H 4H 5H 6H 7H 8H 9H 10H JH QH KH"
        table = set_up(None, "2C", f"AC {hearts}", "3C AH", "4C", plays="2C AC 3C 4C 2H")
        self.assertEqual(ever_held(table.view(), 1), set(hearts.split()) - {"2H"})

    def test_deals_are_as_likely_as_counting_says(self):
        """Each card's holder is drawn as often as in a list of every deal that fits."""
        self.ignore_clues()
        table, view, moves = next(p for p in random_deal(1, 3) if len(p[2]) == 41)
        plays = [(seat, card) for seat, (card,) in moves]
        self.assertIn("QS", [card for _, card in plays])
        real = table.rules.deal.hands
        a, b, c = (seat for seat in range(SEATS) if seat != view["you"])
        unseen, fitting = {*real[a], *real[b], *real[c]}, []
        for first in combinations(unseen, len(real[a])):
            for second in combinations(unseen - {*first}, len(real[b])):
                held = {a: first, b: second, c: unseen - {*first, *second}}
                hands = [list(held.get(seat, view["hand"])) for seat in range(SEATS)]
                try:
                    self.assert_fits(view, hands, plays)
                except self.failureException:
                    continue
                fitting.append(held)
        self.assertTrue(10 < len(fitting) < 560, len(fitting))
        drawn = guesses(view, 3000)
        for seat in (a, b, c):
            for card in unseen:
                expected = sum(card in hands[seat] for hands in fitting) / len(fitting)
                seen = sum(card in hands[seat] for hands in drawn) / len(drawn)
                self.assertApproximates(seen, expected, 0.04)

    def test_a_clue_multiplies_the_odds(self):
        self.ignore_clues()
        weights.CLUES["ducked", "high spade"] = (1, 1, 1, 0.25, 1, 1)
        hands = "2C AC AS", "3C 2S", "4C 3S", "5C 4S QS"
        table = set_up(1, *hands, plays="AC 3C 4C 5C AS 2S 3S")
        seats = holders({**table.rules.view(0), "you": 0}, "QS")
        self.assertApproximates(seats[1] / seats[3], 0.25 * 11 / 12, 0.04)

    def test_a_player_seldom_holds_a_higher_card_that_would_have_ducked(self):
        table = set_up(1, "2C AD", "3D", "KD", "4D", plays="AD 3D KD")
        seats = holders({**table.rules.view(0), "you": 0}, "10D")
        self.assertLess(4 * seats[1], seats[2])

    def test_a_player_who_passed_a_card_seldom_kept_a_higher_one(self):
        hands = "2C 2D 3D 4D", "5D 6D 7D", "8D 9D 10D", "7C 8C 9C"
        table = set_up(None, *hands, number=0)
        for hand in hands:
            table.move(table.view(), hand.split()[-3:])
        view = table.view()
        card = next(card for card in ("AC", "KC", "QC") if card not in view["hand"])
        seats = holders(view, card)
        self.assertLess(3 * seats[3], seats[2])


class RolloutTests(SynchronousTestCase):
    """A rollout follows the real rules."""

    def test_choices_agree_with_the_rules(self):
        for key, level in LEVELS.items():
            for seed in range(20):
                for _, view, _ in random_deal(key, seed):
                    if view["legal"]:
                        hand, trick = mask_of(view["hand"]), [p["card"] for p in view["trick"]]
                        gone = mask_of(card for old in view["tricks"] for card in old["cards"])
                        following = hand & SUIT_OF.get(mask_of(trick[:1]), 0)
                        legal = following or rollout.free_choices(level, hand, mask_of(trick), gone)
                        self.assertEqual(cards_of(legal), view["legal"])

    def test_scores_agree_with_the_rules(self):
        random = Random(0)
        for level in LEVELS.values():
            for _ in range(300):
                # Lopsided, so that moons and pairs of queens come up.
                takers = random.choices(range(SEATS), [1, 20, 1, 1], k=len(DECK))
                taken = [[c for c, t in zip(DECK, takers, strict=True) if t == s] for s in range(4)]
                self.assertEqual(
                    rollout.score(level, [mask_of(cards) for cards in taken]),
                    after_moon(level, [points(level, cards) for cards in taken]),
                )

    def test_a_rollout_ends_as_it_would_before_the_referee(self):
        """From every position, with everyone's best card, at the levels that have no moon."""
        no_luck = [None] * len(DECK)
        for key in (1, 2, 3):
            for seed in range(20):
                table, level, foreseen = Table(key, shuffled(Random(seed))), LEVELS[key], set()
                for view in table.views():
                    if view["to_pass"]:
                        table.move(view, at_random(view, Random(seed)))
                        continue
                    now = rollout.Position.of(view)
                    hands = [mask_of(hand) for hand in table.rules.deal.hands]
                    taken = rollout.play_out(now, hands, no_luck, me=0, shoots=False)
                    foreseen.add(tuple(rollout.score(level, taken)))
                    hand, legal = hands[view["you"]], mask_of(view["legal"])
                    card = rollout.usual_card(now, hand, legal, sum(hands) - hand)
                    table.move(view, cards_of(card))
                self.assertEqual(foreseen, {tuple(table.rules.scores)})


class ChoiceTests(SynchronousTestCase):
    """What the bot plays and passes, for one deal."""

    def choices(self, table):
        """What it plays, under several seeds."""
        return {hard.choose_card(table.view(), Random(seed)) for seed in range(3)}

    def passes(self, level, hand):
        view = set_up(level, hand, number=0).view()
        return [set(hard.choose_pass(view, Random(seed))) for seed in range(3)]

    def test_every_move_is_legal(self):
        self.patch(hard, "BUDGET", 3000)
        for level in LEVELS:
            for seed in range(2):
                for _, view, _ in random_deal(level, seed):
                    if view["to_pass"]:
                        cards = hard.choose_pass(view, Random(seed))
                        self.assertEqual(len({*cards} & {*view["hand"]}), view["to_pass"])
                        self.assertEqual(len(cards), view["to_pass"])
                    else:
                        self.assertIn(hard.choose_card(view, Random(seed)), view["legal"])

    def test_a_seed_fixes_the_move_and_the_view_is_left_alone(self):
        self.patch(hard, "BUDGET", 3000)
        for _, view, _ in random_deal(None, 0):
            choose, copy = (
                hard.choose_pass if view["to_pass"] else hard.choose_card,
                json.dumps(view),
            )
            self.assertEqual(choose(view, Random(1)), choose(json.loads(copy), Random(1)))
            self.assertEqual(json.dumps(view), copy)

    def test_it_takes_the_queen_of_clubs_at_level_three(self):
        hands = "2C 5C", "QC 6C", "7C", "3C 8C AC 2D 3D 4D 2H 3H 4H 2S 3S 4S 5S"
        self.assertEqual(self.choices(set_up(3, *hands, plays="2C QC 7C")), {"AC"})

    def test_it_keeps_the_ace_of_clubs_for_the_queen(self):
        hands = "2C", "5C", "7C", "3C 4C 8C AC 2D 3D 4D 2H 3H 4H 2S 3S 4S"
        self.assertNotIn("AC", self.choices(set_up(3, *hands, plays="2C 5C 7C")))

    def test_it_drops_the_queen_of_spades_under_the_ace(self):
        table = set_up(1, "2C AS", "2S QS KS 3C 9C 4D 9D KD 5H 8H JH 6C 7D", plays="AS")
        self.assertEqual(self.choices(table), {"QS"})

    def test_it_shoots_a_sure_moon(self):
        """The hand can take every trick, or lose the lead for good with 2D."""
        hand = "AC KC QC AD KD QD JD 10D 9D 2D AH AS KS"
        for seed in range(3):
            table, random = set_up(None, hand), Random(seed)
            for view in table.views():
                mine = view["you"] == 0
                table.move(
                    view, [hard.choose_card(view, random)] if mine else at_random(view, random)
                )
            self.assertEqual(table.rules.scores, [0, 26, 26, 26])

    def test_it_takes_points_to_stop_a_moon(self):
        """Seat 0 has QS and every other heart, so JH wins now or never."""
        hands = (
            "AC AS AD AH KH QH 10H 9H 8H 7H 6H 5H 4H",
            "2C 6C 9C QC 2S 3S QS KS 4D 5D 6D JD KD",
            "4C 7C 10C KC 4S 5S 6S JS 7D 8D 9D 10D QD",
            "3C 5C 8C JC 7S 8S 9S 10S 2D 3D 2H 3H JH",
        )
        plays = "2C 4C JC AC  AS QS 4S 10S  AH KS KC 2H  9H KD QD"
        table = set_up(None, *hands, plays=plays)
        view = table.view()
        cards = mask_of(view["hand"]), mask_of(view["legal"]), Dealer(view).unseen
        self.assertEqual(cards_of(rollout.usual_card(rollout.Position.of(view), *cards)), ["3H"])
        self.assertEqual(self.choices(table), {"JH"})

    def test_it_passes_unguarded_high_spades(self):
        hand = "QS AS 2C 3C 5C 7C 2D 4D 6D 8D 2H 3H 5H"
        self.assertEqual(self.passes(2, hand), [{"QS", "AS"}] * 3)
        for cards in self.passes(None, hand):
            self.assertLess({"QS", "AS"}, cards)

    def test_it_keeps_the_top_clubs_at_level_three(self):
        hand = "QC KC AC 2D 3D 9D JD 2H 4H 10H 2S 3S 4S"
        for cards in self.passes(3, hand):
            self.assertEqual(cards & {"QC", "KC", "AC"}, set())
        for cards in self.passes(2, hand):
            self.assertLess(cards, {"QC", "KC", "AC"})

    def test_it_passes_its_losers_from_a_moon_hand(self):
        hand = "AH KH QH JH 10H 9H AS KS QS AC 3C 2D 3D"
        self.assertEqual(self.passes(None, hand), [{"3C", "2D", "3D"}] * 3)


class MatchTests(SynchronousTestCase):
    """How the totals of a match change what the bot plays for."""

    def queen_to_drop(self, level):
        """Seat 3 has no diamonds, and can drop a well guarded QS on seat 0's ace."""
        hands = "AC AD", "2C 2D", "4C 3D", "5C 6C 7C 8C QS 2S 3S 4S 5S 6S 3H 4H 9H"
        return set_up(level, *hands, plays="2C 4C 8C AC AD 2D 3D").view()

    def test_the_lowest_total_wins_an_ended_game_and_a_tie_is_shared(self):
        chances = [goal.chance_to_win([100, 40, 40, 41], seat, 100) for seat in range(SEATS)]
        self.assertEqual(chances, [0, 0.5, 0.5, 0])
        self.assertEqual(goal.chance_to_win([9, 3, -2, 5], 2, None), 1)

    def test_a_lead_is_safer_near_the_end(self):
        early, late = (goal.chance_to_win([50, 60, 60, 70], 0, target) for target in (200, 75))
        self.assertTrue(0.25 < early < late < 1, (early, late))

    def test_it_plays_for_the_deal_until_the_end_is_near(self):
        for level, scores in [(None, [47, 0, 9, 9]), (2, [26, 0, 0, 0]), (3, [0, 0, 0, 0])]:
            bare = {"you": 3, "level": level}
            for view in bare, in_a_match(bare, scores):
                self.assertEqual(goal.cost_for(view)((13, 5, 0, 8)), 2)

    def test_in_a_tournament_only_its_own_points_count(self):
        view = in_a_match({"you": 3, "level": None, "table": {}}, [99, 10, 50, 20])
        self.assertEqual(goal.cost_for(view)((13, 5, 0, 8)), 8)

    def test_it_would_rather_the_leader_took_the_points(self):
        for level, scores in [(None, [60, 50, 70, 55]), (3, [20, 2, 22, 8])]:
            cost = goal.cost_for(in_a_match({"you": 3, "level": level}, scores))
            self.assertLess(cost((0, 13, 13, 0)), cost((13, 0, 13, 0)))

    def test_in_the_last_level_it_saves_the_queen_for_the_leader(self):
        for scores, drops in [([0, 22, 22, 8], True), ([30, 2, 14, 6], False)]:
            view = in_a_match(self.queen_to_drop(3), scores)
            cards = {hard.choose_card(view, Random(seed)) for seed in range(3)}
            self.assertEqual({card == "QS" for card in cards}, {drops})

    def test_it_drops_the_queen_to_end_a_game_only_if_it_is_winning(self):
        for scores, drops in [([87, 70, 70, 40], True), ([87, 40, 70, 60], False)]:
            view = in_a_match(self.queen_to_drop(None), scores)
            cards = {hard.choose_card(view, Random(seed)) for seed in range(3)}
            self.assertEqual({card == "QS" for card in cards}, {drops})
