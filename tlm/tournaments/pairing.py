"""Swiss pairing: who sits with whom in the next round."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations, groupby, permutations, product, repeat
from math import ceil
from random import Random
from typing import TypeAlias

from tlm.games.game import Game
from tlm.store.tournaments import Pairing

Seats: TypeAlias = list[str | None]  # None is a seat for a bot.

# The penalties of a table, in the same unit as a gap of one place in the standings.
REPEAT = 20  # For two who have met before.
SECOND_START = 30  # For a table where everyone has moved first more often than some other player.
REACH = 4  # A swap is sought this many tables up and down.
MAX_TRIALS = 3_000  # Of swaps. It bounds the time that pairing holds the reactor.


def pair(
    game: Game, points: Mapping[str, float], past: Iterable[Pairing], random: Random
) -> list[Seats]:
    """Tables for the players in `points`, with the leaders at the first."""
    ranked = sorted(random.sample(list(points), len(points)), key=lambda player: -points[player])
    history = History(past, ranked)
    tables = _in_order(ranked, game)
    if game.tournament.table_size > 1:
        history.improve(tables)
    return [history.seat(table, n, game, random) for n, table in enumerate(tables)]


def _in_order(ranked: Sequence[str], game: Game) -> list[list[str]]:
    """Split the ranked players into the fewest tables, whose sizes differ by at most one."""
    most = max(game.min_seats, min(game.tournament.table_size, game.max_seats))
    count = ceil(len(ranked) / most)
    size, larger = divmod(len(ranked), count)
    starts = [n * size + min(n, larger) for n in range(count + 1)]
    return [list(ranked[starts[n] : starts[n + 1]]) for n in range(count)]


class History:
    """Who has met whom, and who has moved first, as far as that bears on the next round."""

    def __init__(self, past: Iterable[Pairing], ranked: Sequence[str]) -> None:
        meetings: list[tuple[str, ...]] = []
        self._starts: Counter[str] = Counter()
        for _, seats in groupby(past, lambda pairing: (pairing.round, pairing.table)):
            people = [pairing.player for pairing in seats if pairing.player]
            self._starts.update(people[:1])
            meetings += permutations(people, 2)
        self._met = Counter(meetings)
        self._place = {player: place for place, player in enumerate(ranked)}
        fewest = min(self._starts[player] for player in ranked)
        self._due_to_start = {player for player in ranked if self._starts[player] == fewest}

    def _faults(self, table: Sequence[str]) -> int:
        repeats = sum(map(self._met.get, combinations(table, 2), repeat(0)))
        has_starter = not self._due_to_start.isdisjoint(table)
        return REPEAT * repeats + (0 if has_starter else SECOND_START)

    def _cost(self, table: Sequence[str]) -> int:
        places = [self._place[player] for player in table]
        return self._faults(table) + max(places) - min(places)

    def improve(self, tables: list[list[str]]) -> None:
        """Swap players between tables that are near each other, for as long as that helps."""
        trials, has_improved = 0, True
        while has_improved:
            has_improved = False
            for distance, number in product(range(1, REACH + 1), range(len(tables))):
                if number + distance >= len(tables):
                    continue
                one, other = tables[number], tables[number + distance]
                if self._faults(one) or self._faults(other):
                    has_improved |= self._swap_best(one, other)
                    if (trials := trials + len(one) * len(other)) > MAX_TRIALS:
                        return

    def _swap_best(self, one: list[str], other: list[str]) -> bool:
        least, best = self._cost(one) + self._cost(other), None
        for a, b in product(range(len(one)), range(len(other))):
            one[a], other[b] = other[b], one[a]
            if (cost := self._cost(one) + self._cost(other)) < least:
                least, best = cost, (a, b)
            one[a], other[b] = other[b], one[a]
        if best:
            one[best[0]], other[best[1]] = other[best[1]], one[best[0]]
        return best is not None

    def seat(self, table: Sequence[str], number: int, game: Game, random: Random) -> Seats:
        """The first seat, which may move first, is for whoever has had it least."""
        seats: Seats = [*sorted(random.sample(table, len(table)), key=self._starts.__getitem__)]
        while len(seats) < game.min_seats:
            # Put bots in a different seat at each table, so that every seat has people to compare.
            seats.insert(len(seats) - number % len(seats), None)
        return seats
