"""The race's bots, and its entry in the catalogue."""

from random import Random

from tlm.games.game import SUBMIT, Game, TournamentFormat, Verb
from tlm.games.guess import WORD_STATISTICS, WordBot
from tlm.games.match import race, wording
from tlm.games.match.rules import read_substring
from tlm.games.options import Option, number
from tlm.games.rules import Context, Move


class RaceBot(WordBot):
    """A bot that submits common words for as long as a round runs."""

    def patience(self, view: race.RaceView, random: Random) -> float | None:
        return None if view["listed"] else random.uniform(*self.paces)

    def move(self, view: race.RaceView, context: Context) -> Move | None:
        if view["listed"] or view["substring"] is None:
            return None
        words = context.dictionary.common.containing(view["substring"])
        return self.choose(words, view["found"], context.random)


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
        number("rounds", 3, 1, 20, whole=True, label="Rounds"),
        number("seconds", 60, 0.1, 3600, label="Seconds for a round"),
        Option(
            "substring",
            None,
            "substring=abc",
            read_substring,
            secret=True,
            label="Three letters, for one round",
        ),
    ),
    # Easy finds about four words a minute.
    bots={"easy": RaceBot(length=4, paces=(10, 16)), "hard": RaceBot(length=6, paces=(2, 4))},
    statistics=WORD_STATISTICS,
    settle=race.settle,
    late_join=True,
    allows_lookups=False,
    least_bot_seconds=0.1,
    tournament=TournamentFormat(share=race.shared_substrings),
)
