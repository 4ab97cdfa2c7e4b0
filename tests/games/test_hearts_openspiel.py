"""The rules of Hearts, checked against OpenSpiel's, which share no code with them."""

from collections import Counter
from random import Random

from twisted.trial.unittest import SynchronousTestCase

from benchmarks.hearts_table import SPIEL_CARDS, Table, spiel_deal, spiel_play
from tlm.games.hearts.cards import in_order, suit
from tlm.games.hearts.rules import shuffled

DEALS = 1000
LEVEL_ONE = {
    "pass_cards": False,
    "must_break_hearts": False,
    "no_pts_on_first_trick": False,
    "can_lead_any_club": True,
}


class OpenSpielTests(SynchronousTestCase):
    def play_beside(self, level, seed, **parameters):
        """Play one deal at random in both. Give the finished table, and OpenSpiel's points."""
        random = Random(seed)
        hands = shuffled(random)
        table = Table(level, hands, number=seed)
        deal = table.rules.deal
        state = spiel_deal(hands, deal.pass_offset if deal.passing else 0, **parameters)
        for view in table.views():
            choices = view["hand"] if view["to_pass"] else view["legal"]
            if level == 1 and not view["tricks"] and not view["trick"]:
                # OpenSpiel has no way to open with another suit.
                self.assertEqual(choices, view["hand"])
                choices = [card for card in choices if suit(card) == "C"]
            theirs = in_order(SPIEL_CARDS[action] for action in state.legal_actions())
            self.assertEqual((view["you"], choices), (state.current_player(), theirs), seed)
            cards = random.sample(choices, view["to_pass"] or 1)
            table.move(view, cards)
            spiel_play(state, cards)
        self.assertTrue(state.is_terminal(), seed)
        return table.rules, [26 - round(reward) for reward in state.returns()]

    def test_standard(self):
        offsets, moons = Counter(), 0
        for seed in range(DEALS):
            rules, points = self.play_beside(None, seed)
            self.assertEqual(rules.scores, points, seed)
            offsets[rules.deal.pass_offset] += 1
            moons += sum(points) == 78
        self.assertEqual(offsets, dict.fromkeys(range(4), DEALS // 4))
        self.assertGreater(moons, 0)

    def test_level_one(self):
        sweeps = 0
        for seed in range(DEALS):
            rules, points = self.play_beside(1, seed, **LEVEL_ONE)
            if sum(points) == 78:  # OpenSpiel always scores the moon, and Level I never does.
                points = [26 - taken for taken in points]
                sweeps += 1
            self.assertEqual(rules.scores, points, seed)
        self.assertGreater(sweeps, 0)
