"""The easy Hearts bot's leads."""

from twisted.trial.unittest import SynchronousTestCase

from tlm.games.hearts.bots import easy
from tlm.games.hearts.cards import DECK


def lead(hand, unseen):
    """What it leads when every other card has been played."""
    hand = hand.split()
    played = [card for card in DECK if card not in hand + unseen.split()]
    view = {"level": 1, "hand": hand, "legal": hand, "trick": [], "tricks": [{"cards": played}]}
    return easy.choose_card(view)


class LeadTests(SynchronousTestCase):
    """A suit that nobody else holds is led only for want of anything better."""

    def test_it_avoids_a_suit_that_nobody_else_holds(self):
        self.assertEqual(lead("JC QC 8H", "9H 10H JH QH 2D 3D 4D 2S 3S"), "8H")

    def test_it_leads_its_lowest_while_the_suit_is_out(self):
        self.assertEqual(lead("3C QC 8H", "KC 10H JH QH 2D 3D 4D 2S 3S"), "3C")

    def test_it_leads_such_a_suit_when_it_has_no_other(self):
        self.assertEqual(lead("JC QC", "9H 10H JH QH 2D 3D"), "JC")

    def test_it_leads_the_queen_of_spades_only_if_she_can_be_beaten(self):
        self.assertEqual(lead("JC QS", "9H 10H JH 2D 2S 3S"), "JC")
        self.assertEqual(lead("JC QS", "9H 10H JH 2D 3D AS"), "QS")
