"""The points of a round, and the standings."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import NamedTuple

from tlm.games.game import Game
from tlm.store.tournaments import Entrant, Pairing, SeatKey, Tournament

FULL_POINTS = 100
TIE_BREAK = "the mean points of the people you met, then your mean score in the games"


class Standing(NamedTuple):
    entrant: Entrant
    rank: int
    points: float
    played: int


def round_points(game: Game, seats: Sequence[Pairing]) -> dict[SeatKey, float]:
    """Each person gets the percentage of their rivals whom they beat. A tie is half a win."""
    rank = game.rules(game.default_options).rank
    by_table: dict[int, list[Pairing]] = defaultdict(list)
    by_seat: dict[int, list[Pairing]] = defaultdict(list)
    for pairing in seats:
        by_table[pairing.table].append(pairing)
        by_seat[pairing.seat].append(pairing)

    def rivals_of(own: Pairing) -> list[Pairing]:
        if game.tournament.duplicate:
            same = [p for p in by_seat[own.seat] if p is not own and p.stages]
            # Bots stand in only where no other person played the same cards.
            if rivals := [p for p in same if p.player and not p.forfeited] or same:
                return rivals
        return [p for p in by_table[own.table] if p is not own]

    def points_of(own: Pairing) -> float:
        if own.forfeited:
            return 0
        wins = [_win(own, rival, rank) for rival in rivals_of(own)]
        return round(FULL_POINTS * fmean(wins or [0.5]), 1)

    return {(p.table, p.seat): points_of(p) for p in seats if p.player}


def _win(own: Pairing, rival: Pairing, rank: Callable[[int], int]) -> float:
    if rival.forfeited and rival.table == own.table:
        return 1
    ours, theirs = own.stages or [], rival.stages or []
    ours, theirs = ours[: len(theirs)], theirs[: len(ours)]
    lead = rank(sum(theirs)) - rank(sum(ours))
    return 0.5 if lead == 0 else float(lead > 0)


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

    def order(player: str) -> tuple[float, ...]:
        own = rounds[player]
        met = [totals[other] for p in own for other in tables[p.round, p.table] if other != player]
        scores = [rank(sum(p.stages or [])) for p in own if not p.forfeited]
        return -totals[player], -round(fmean(met or [0]), 3), not scores, fmean(scores or [0])

    keys = {entrant.player: order(entrant.player) for entrant in listed}
    listed.sort(key=lambda entrant: keys[entrant.player])
    ranks: dict[tuple[float, ...], int] = {}
    return [
        Standing(
            e, ranks.setdefault(keys[e.player], place), totals[e.player], len(rounds[e.player])
        )
        for place, e in enumerate(listed, 1)
    ]
