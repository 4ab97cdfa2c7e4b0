"""Who plays whom, with which cards or letters, and what each round earns."""

from collections import Counter
from collections.abc import Callable, Sequence
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

from twisted.internet.task import deferLater

from tlm.dictionary.lexicon import Dictionary
from tlm.games.game import Game
from tlm.games.hearts.cards import SEATS
from tlm.games.hearts.game import HEARTS
from tlm.games.hearts.levels import MOON
from tlm.games.hearts.rules import dealing, shuffled
from tlm.games.rules import Context
from tlm.messages import Fields
from tlm.rooms.events import Opened
from tlm.tools.arena.table import Player, Setup, Table
from tlm.tools.bot.process import BotError

MOST_FAULTS = 3  # In a row. A broken program could otherwise waste --seconds in every game.


class Contest(NamedTuple):
    """What the command line asks for."""

    game: Game
    options: Fields
    dictionary: Dictionary
    rounds: int
    seed: int
    stop_at_fault: bool


class Round(NamedTuple):
    """Each player's means over the games of one round."""

    points: list[float]
    scores: list[float]


class Withdrawn(Exception):
    """A program keeps failing, so the league has to be played without it."""

    def __init__(self, name: str, fault: BotError) -> None:
        super().__init__(str(fault))
        self.name = name


class League:
    """Plays rounds. In each, every player sits in every seat once, with the same cards or letters.

    The players are put in a circle in a random order, and each run of neighbours is a table.
    """

    def __init__(
        self,
        reactor: Any,
        contest: Contest,
        players: Sequence[Player],
        on_game: Callable[[int, Table], None],
    ) -> None:
        self._reactor, self._contest, self._players = reactor, contest, players
        self._on_game = on_game
        # The cards have their own random generator, so a seed deals the same cards for any bots.
        self._luck = Context(0, Random(contest.seed), contest.dictionary)
        self._context = Context(0, Random(f"{contest.seed} tables"), contest.dictionary)
        self._faults_in_a_row: Counter[int] = Counter()

    async def play_round(self, number: int) -> Round:
        contest = self._contest
        games: list[dict[int, int | None]] = []  # Each player's score, or None after a fault.
        for setup, seated in self._tables(number):
            players = [self._players[index] for index in seated]
            table = Table(contest.game, setup, players, self._context, contest.stop_at_fault)
            await table.play()
            self._on_game(number + 1, table)
            self._count_faults(table, seated)
            scores = enumerate(zip(seated, table.state.rules.scores, strict=True))
            games.append({who: None if seat in table.faults else n for seat, (who, n) in scores})
            # Yield to the reactor so that Ctrl-C works: built-in bots never await.
            await deferLater(self._reactor, 0)
        # In a game played alone, compare every player with all the others.
        if contest.game.tournament.table_size == 1:
            games = [{who: score for game in games for who, score in game.items()}]
        own = [[game for game in games if who in game] for who in range(len(self._players))]
        return Round(
            [fmean(self._points(game, who) for game in each) for who, each in enumerate(own)],
            [fmean(game[who] or 0 for game in each) for who, each in enumerate(own)],
        )

    def _tables(self, number: int) -> list[tuple[Setup, list[int]]]:
        game, options, count = self._contest.game, self._contest.options, len(self._players)
        share = game.tournament.share
        if game is HEARTS:
            hands = shuffled(self._luck.random)
            setups = [
                Setup(Opened(options, False, False), dealing(options["level"], number, turned))
                for turned in (hands[turn:] + hands[:turn] for turn in range(SEATS))
            ]
            if count == SEATS:  # With one table, the players stay and the hands go round.
                return [(setup, list(range(SEATS))) for setup in setups]
            setup = setups[0]
        else:
            served = share(options, number + 1, self._luck) if share else None
            setup = Setup(Opened(options, False, False, served=served))
        circle = self._context.random.sample(range(count), count)
        size = min(count, game.tournament.table_size, game.max_seats)
        return [(setup, (circle * 2)[first : first + size]) for first in range(count)]

    def _count_faults(self, table: Table, seated: Sequence[int]) -> None:
        for seat, who in enumerate(seated):
            fault = table.faults.get(seat)
            self._faults_in_a_row[who] = self._faults_in_a_row[who] + 1 if fault else 0
            if fault and self._faults_in_a_row[who] >= MOST_FAULTS:
                raise Withdrawn(self._players[who].name, fault)

    def _points(self, game: dict[int, int | None], who: int) -> float:
        """In Hearts, the deal's points.

        Otherwise the percentage of rivals beaten; a tie is half.
        """
        own = game[who]
        if self._contest.game is HEARTS:
            return MOON if own is None else own
        if own is None:
            return 0
        rivals = [score for other, score in game.items() if other != who]
        wins = [1 if score is None or own > score else (own == score) / 2 for score in rivals]
        return 100 * fmean(wins or [0.5])
