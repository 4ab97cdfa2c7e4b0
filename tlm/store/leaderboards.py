"""Ratings and best scores. Each changes in the transaction of the move that changes it."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, permutations, product
from statistics import fmean
from typing import NamedTuple

from openskill.models import PlackettLuce, PlackettLuceRating

from tlm.store.backend import Cursor
from tlm.store.bulk import Insert, Row

SHOWN = 10
FIRST_RATING = 1000
POINTS_PER_ORDINAL = 40
MAX_ORDERS = 120  # Enough for a tie of five, which is a full table of Word Chain.

_MODEL = PlackettLuce()
_BEST = Insert(
    "bests",
    "player, kind, board, score, at",
    "?, ?, ?, ?, ?",
    "ON CONFLICT (player, kind, board) DO UPDATE"
    " SET score = excluded.score, at = excluded.at WHERE excluded.score > bests.score",
    lambda rows: {row[:3]: row for row in sorted(rows)}.values(),  # The highest score comes last.
)
_NOT_BANNED = "NOT EXISTS (SELECT 1 FROM bans WHERE target = COALESCE(p.name_key, p.freed_key))"


class Leader(NamedTuple):
    name: str
    value: int
    games: int | None = None


def rate(cursor: Cursor, game_id: str, ranks: Mapping[int, int]) -> None:
    """Rate a game, by these seats' ranks, among those who were registered when it began.

    People are rated among people and bots among bots, so neither moves the other's rating.
    """
    cursor.advisory_lock()  # A player who left one game may be in two that end at once.
    cursor.execute(
        "SELECT g.number, g.kind, s.player, s.seat, p.bot, r.mu, r.sigma, r.rating FROM games g"
        " JOIN seats s ON s.game = g.number JOIN players p ON p.id = s.player"
        " LEFT JOIN ratings r ON r.player = s.player AND r.kind = g.kind"
        " WHERE g.id = ? AND p.registered_at <= g.started_at AND p.password_hash IS NOT NULL"
        " ORDER BY s.seat",
        (game_id,),
    )
    rows = [row for row in cursor.fetchall() if row[3] in ranks]
    for is_bot in (0, 1):
        if len(alike := [row for row in rows if row[4] == is_bot]) > 1:
            _rate_among(cursor, alike, ranks)


def _rate_among(cursor: Cursor, rows: Sequence[Row], ranks: Mapping[int, int]) -> None:
    before = [_MODEL.rating(mu, sigma) for *_, mu, sigma, _ in rows]
    after = skills_after(before, [ranks[row[3]] for row in rows])
    for (game, kind, player, *_, old), skill in zip(rows, after, strict=True):
        # The ordinal is a cautious estimate, so one lucky game does not top the table.
        rating = FIRST_RATING + round(POINTS_PER_ORDINAL * skill.ordinal())
        cursor.execute(
            "INSERT INTO ratings (player, kind, mu, sigma, rating, games) VALUES (?, ?, ?, ?, ?, 1)"
            " ON CONFLICT (player, kind) DO UPDATE SET mu = excluded.mu, sigma = excluded.sigma,"
            " rating = excluded.rating, games = ratings.games + 1",
            (player, kind, skill.mu, skill.sigma, rating),
        )
        cursor.execute(
            "UPDATE seats SET rating_change = ? WHERE game = ? AND player = ?",
            (rating - (FIRST_RATING if old is None else old), game, player),
        )


def skills_after(
    before: Sequence[PlackettLuceRating], ranks: Sequence[int]
) -> list[PlackettLuceRating]:
    """A tie counts as the mean of every order in which it could have been broken.

    The model's own handling of ties divides the gain by the size of the tie, so that with places 1,
    1, 3 and 4, the third player would gain most.
    """
    outcomes = [
        _MODEL.rate(
            [[_MODEL.rating(skill.mu, skill.sigma)] for skill in before],
            ranks=[order.index(player) for player in range(len(before))],
        )
        for order in _orders(ranks)
    ]
    return [
        _MODEL.rating(fmean(skill.mu for (skill,) in own), fmean(skill.sigma for (skill,) in own))
        for own in zip(*outcomes, strict=True)
    ]


def _orders(ranks: Sequence[int]) -> Iterator[list[int]]:
    """The players from best to worst, once for each way to order those who tie."""
    levels = sorted(set(ranks))
    ties = [[player for player, rank in enumerate(ranks) if rank == level] for level in levels]
    for choice in islice(product(*map(permutations, ties)), MAX_ORDERS):
        yield [player for tie in choice for player in tie]


def note_score(cursor: Cursor, player: str, kind: str, board: str, score: int, now: float) -> None:
    if score > 0:
        cursor.later[_BEST].append((player, kind, board, score, now))


def by_rating(cursor: Cursor, kind: str, bots: bool = False) -> list[Leader]:
    """The top ratings.

    Names are not in the index, so only the outer query sorts by them. The inner query follows the
    index, and stops early however many tie.
    """
    cursor.execute(
        "SELECT name, rating, games FROM ("
        "SELECT p.name, r.rating, r.games FROM ratings r JOIN players p ON p.id = r.player"
        f" WHERE r.kind = ? AND p.bot = ? AND {_NOT_BANNED}"
        " ORDER BY r.rating DESC, r.games DESC, r.player LIMIT ?"
        ") AS best ORDER BY rating DESC, games DESC, name",
        (kind, int(bots), SHOWN),
    )
    return [Leader(*row) for row in cursor.fetchall()]


def by_score(cursor: Cursor, kind: str, board: str, bots: bool = False) -> list[Leader]:
    cursor.execute(
        "SELECT name, score FROM ("
        "SELECT p.name, b.score, b.at FROM bests b JOIN players p ON p.id = b.player"
        f" WHERE b.kind = ? AND b.board = ? AND p.bot = ? AND {_NOT_BANNED}"
        " ORDER BY b.score DESC, b.at, b.player LIMIT ?"
        ") AS best ORDER BY score DESC, at, name",
        (kind, board, int(bots), SHOWN),
    )
    return [Leader(*row) for row in cursor.fetchall()]


def ratings_of(cursor: Cursor, player: str) -> dict[str, int]:
    cursor.execute("SELECT kind, rating FROM ratings WHERE player = ?", (player,))
    return dict(cursor.fetchall())


def bests_of(cursor: Cursor, player: str) -> dict[str, int]:
    cursor.execute("SELECT kind, MAX(score) FROM bests WHERE player = ? GROUP BY kind", (player,))
    return dict(cursor.fetchall())
