from tlm.games.game import SUBMIT, Game, Verb
from tlm.games.guess import WORD_STATISTICS
from tlm.games.match import bot, race, wording
from tlm.games.match.rules import read_substring
from tlm.games.options import Option, number

RACE = Game(
    key="tlm",
    title="Three Letter Match",
    min_seats=1,
    max_seats=50,
    rules=race.Race,
    wording=wording,
    verbs=(
        Verb("SET", "abc", "choose the three letters", "SET ate", asks=True),
        SUBMIT,
        Verb("LIST", "", "show every answer, which ends the round", asks=True, costly=True),
    ),
    own_options=(
        number("rounds", 3, 1, 20, whole=True),
        number("seconds", 60, 0.1, 3600),
        Option("substring", None, "substring=abc", read_substring, secret=True),
    ),
    bots={"easy": bot.EASY, "hard": bot.HARD},
    statistics=WORD_STATISTICS,
    settle=race.settle,
    least_bot_seconds=0.1,
)
