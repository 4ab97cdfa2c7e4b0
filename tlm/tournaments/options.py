"""The options of TOURNAMENT: its own, and those of its game."""

import re
from typing import NamedTuple

from tlm.games.game import Game
from tlm.games.options import Option, number, read_options
from tlm.games.rules import Context
from tlm.messages import Fields

OWN = (
    number("rounds", 3, 1, 20, whole=True, label="Rounds"),
    number("break", 30, 0, 3600, label="Seconds between rounds"),
    Option("play", False, "play", label="I play too"),
)
_PREFIX = "game_"  # Prefixes a game's option that has the same name as one above.


class Plan(NamedTuple):
    rounds: int
    break_seconds: float
    organiser_plays: bool
    options: Fields  # Of each table.


def read_plan(game: Game, typed: str, context: Context) -> Plan:
    own_names = {option.name for option in OWN}
    own, others = [], []
    for word in re.sub(" *= *", "=", typed).lower().split():
        if word.partition("=")[0] in own_names:
            own.append(word)
        else:
            others.append(word.removeprefix(_PREFIX))
    given = read_options(OWN, " ".join(own))
    options = game.settle(read_options(game.options, " ".join(others)), context)
    options = game.tournament.settle(options) | {"private": True, "hosted": False}
    options.pop("spectate", None)
    if share := game.tournament.share:
        for round_ in range(1, min(2, given["rounds"]) + 1):
            share(options, round_, context)  # It refuses now if the dictionary has no puzzle.
    return Plan(given["rounds"], given["break"], given["play"], options)
