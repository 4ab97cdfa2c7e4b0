"""Hearts' entry in the catalogue."""

from dataclasses import replace

from tlm.games.game import Coach, Game, TournamentFormat, Verb
from tlm.games.hearts import advice, review, wording
from tlm.games.hearts.bots.easy import EasyBot
from tlm.games.hearts.bots.hard import HardBot
from tlm.games.hearts.cards import SEATS
from tlm.games.hearts.events import DealScored
from tlm.games.hearts.rules import Hearts
from tlm.games.options import choice, number
from tlm.games.rules import Context
from tlm.messages import Fields, Refusal

STANDARD_TARGET = 100


def _settle(options: Fields, context: Context) -> Fields:
    if options["rules"] != "standard":
        if options["target"]:
            raise Refusal(
                "bad_option", "target= needs rules=standard. Add that, or leave out target=."
            )
        return options
    if options["level"]:
        raise Refusal("bad_option", "rules=standard has no levels. Give one or the other.")
    return options | {"target": options["target"] or STANDARD_TARGET}


HEARTS = Game(
    key="hearts",
    title="Hearts",
    min_seats=SEATS,
    max_seats=SEATS,
    rules=Hearts,
    wording=wording,
    verbs=(
        Verb("PLAY", "card", "play a card", "PLAY 10H", may_be_bare=True),
        Verb("PASS", "card card ...", "choose the cards to pass", "PASS QS AH", may_be_bare=True),
        Verb("HAND", "", "show your cards and your choices", asks=True),
        Verb("LAST", "", "show the last trick", asks=True, shows=wording.last_trick),
        Verb("ADVICE", "", "ask what the hard bot would do", asks=True, advises=True),
    ),
    own_options=(
        replace(
            number("level", 1, 1, 3, whole=True, label="Play only this level"),
            default=None,
            usage="level=1|2|3",
        ),
        choice("rules", "levels", "standard", label="Rules"),
        replace(
            number(
                "target",
                STANDARD_TARGET,
                1,
                1000,
                whole=True,
                label="Points that end a standard match",
            ),
            default=None,
        ),
        number("seconds", 60, 0.1, 3600, label="Seconds for a turn"),
    ),
    bots={"easy": EasyBot(), "hard": HardBot()},
    statistics=("deals", "moons_shot"),
    settle=_settle,
    rated=True,
    stand_in="easy",
    coach=Coach("hard", advice.reply, review.select, review.judge, review.describe),
    glance_has_scores=True,
    tournament=TournamentFormat(
        share=lambda options, number, context: {"seed": f"{context.random.getrandbits(128):x}"},
        duplicate=True,
        stage=DealScored,
    ),
)
