"""The points of a round, and the standings."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

from tlm.games.game import Game
from tlm.store.tournaments import Entrant, Pairing, SeatKey, Tournament

FULL_POINTS = 100
TIE_BREAK = "the mean points of the people at your tables, then your mean score in the games"


class Standing(NamedTuple):
    entrant: Entrant
    rank: int
    points: float
    played: int
    tie_break: tuple[float, ...]  # Its figures, if someone else has the same points.


class Rivals:
    """Says whom each player of a round is scored against."""

    def __init__(self, game: Game, seats: Iterable[Pairing]) -> None:
        self._is_duplicate = game.tournament.duplicate
        self._by_table: dict[int, list[Pairing]] = defaultdict(list)
        self._by_seat: dict[int, list[Pairing]] = defaultdict(list)
        for pairing in seats:
            self._by_table[pairing.table].append(pairing)
            self._by_seat[pairing.seat].append(pairing)

    def of(self, own: Pairing) -> list[Pairing]:
        if self._is_duplicate:
            same = [p for p in self._by_seat[own.seat] if p is not own and p.stages]
            # Bots stand in only where no other person played the same cards.
            if rivals := [p for p in same if p.player and not p.forfeited] or same:
                return rivals
        return [p for p in self._by_table[own.table] if p is not own]


def round_points(game: Game, seats: Sequence[Pairing]) -> dict[SeatKey, float]:
    """Each person gets the percentage of their rivals whom they beat. A tie is half a win."""
    rank, rivals = game.rules(game.default_options).rank, Rivals(game, seats)

    def points_of(own: Pairing) -> float:
        if own.forfeited:
            return 0
        wins = [_win(own, rival, rank) for rival in rivals.of(own)]
        return round(FULL_POINTS * fmean(wins or [0.5]), 1)

    return {(p.table, p.seat): points_of(p) for p in seats if p.player}


def _win(own: Pairing, rival: Pairing, rank: Callable[[int], int]) -> float:
    if rival.forfeited and rival.table == own.table:
        return 1
    ours, theirs = compared(own, rival)
    lead = rank(theirs) - rank(ours)
    return 0.5 if lead == 0 else float(lead > 0)


def compared(own: Pairing, rival: Pairing) -> tuple[int, int]:
    """Their scores over the stages that both finished."""
    ours, theirs = own.stages or [], rival.stages or []
    return sum(ours[: len(theirs)]), sum(theirs[: len(ours)])


def standings(game: Game, tournament: Tournament) -> list[Standing]:
    """Everyone who is playing or has played, best first. Rounds count once they are over."""
    rank = game.rules(game.default_options).rank
    rounds: dict[str, list[Pairing]] = defaultdict(list)
    tables: dict[tuple[int, int], list[str]] = defaultdict(list)
    for pairing in tournament.pairings:
        if pairing.player and pairing.points is not None:
            rounds[pairing.player].append(pairing)
            tables[pairing.round, pairing.table].append(pairing.player)
    listed = [
        e for e in tournament.entrants.values() if e.status == "playing" or e.player in rounds
    ]
    totals = {e.player: round(sum(p.points or 0 for p in rounds[e.player]), 1) for e in listed}

    sharing = Counter(total for player, total in totals.items() if rounds[player])
    keys: dict[str, tuple[float, ...]] = {}
    figures: dict[str, tuple[float, ...]] = {}
    for player, total in totals.items():
        own = rounds[player]
        met = [totals[other] for p in own for other in tables[p.round, p.table] if other != player]
        scores = [sum(p.stages or []) for p in own if not p.forfeited]
        mean_met, mean_rank = round(fmean(met or [0]), 3), fmean([*map(rank, scores)] or [0])
        keys[player] = -total, -mean_met, not scores, mean_rank
        if own and sharing[total] > 1:
            figures[player] = tuple(round(fmean(each), 1) for each in (met, scores) if each)

    listed.sort(key=lambda entrant: keys[entrant.player])
    ranks: dict[tuple[float, ...], int] = {}
    return [
        Standing(
            entrant,
            ranks.setdefault(keys[entrant.player], place),
            totals[entrant.player],
            len(rounds[entrant.player]),
            figures.get(entrant.player, ()),
        )
        for place, entrant in enumerate(listed, 1)
    ]
