"""The searching bot."""

from random import Random

from tlm.games.hearts import easy
from tlm.games.hearts.cards import Card
from tlm.games.rules import View


def choose_pass(view: View, random: Random) -> list[Card]:
    return easy.choose_pass(view)


def choose_card(view: View, random: Random) -> Card:
    return easy.choose_card(view)
