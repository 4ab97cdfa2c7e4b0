"""Hold a database against the ledger, and its figures against its own logs."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

from tests.faults import implied, tournaments
from tests.faults.ledger import ANY_TABLE, Ledger, Move
from tests.faults.logs import Event, Log, read_logs


def audit(database, ledger: Ledger) -> list[str]:
    """Every problem. Each starts with its kind and a colon."""
    logs = read_logs(database)
    with_deleted = logs + read_logs(database, deleted=True)
    return [
        *ledger.complaints,
        *_structure(database, logs),
        *_moves(database, logs, ledger),
        *_hosts(logs),
        *_statistics(database, with_deleted),
        *tournaments.audit(database, with_deleted, ledger),
        *_ratings(database, logs),
    ]


def coverage(database, ledger: Ledger) -> Counter[str]:
    """How much a run put at risk."""
    counts = Counter(ledger.tally)
    for record in ledger.moves.values():
        for move in record:
            game = move.game if move.room else "solo"
            counts[f"acknowledged moves, {game}" if move.acknowledged else "moves in doubt"] += 1
            counts["moves in doubt that were stored"] -= move.acknowledged
    rated = set(database.execute("SELECT game FROM seats WHERE rating_change IS NOT NULL"))
    for log in read_logs(database):
        game = log.kind if log.room else "solo"
        counts[f"finished games, {game}"] += log.outcome == "finished"
        counts[f"rated games, {game}"] += (log.number,) in rated
        counts["hand-backs to a host"] += sum(implied.hand_backs(log))
        counts["moves in doubt that were stored"] += sum(bool(e.player) for e in log.events)
    counts["finished tournaments"] = len({code for code, _ in ledger.standings})
    return +counts


def describe(counts: Counter[str]) -> str:
    return "\n".join(f"{number:9,} {name}" for name, number in sorted(counts.items()))


def _structure(database, logs: list[Log]) -> Iterator[str]:
    is_sqlite = isinstance(database, sqlite3.Connection)
    if is_sqlite and (verdict := database.execute("PRAGMA integrity_check").fetchone()[0]) != "ok":
        yield f"damaged: {verdict}"
    for log in logs:
        seqs = [event.seq for event in log.events]
        if not seqs or any(b != a + 1 for a, b in pairwise(seqs)):
            yield f"torn: the log of game {log.number} has a gap"
        if log.room and bool(log.first("Ended")) != (log.outcome == "finished"):
            yield f"torn: game {log.number} is {log.outcome}, but its log says otherwise"


def _moves(database, logs: list[Log], ledger: Ledger) -> Iterator[str]:
    names = dict(database.execute("SELECT id, name FROM players"))
    stored = defaultdict(list)
    for log in logs:
        for event in log.events:
            if event.player:
                stored[names.get(event.player)].append((event.at, _as_move(log, event)))
    for name in ledger.moves.keys() | stored.keys():
        in_order = [move for _, move in sorted(stored[name], key=lambda pair: pair[0])]
        if problem := compare(ledger.moves.get(name, []), in_order):
            yield f"{problem} ({name})"


def _as_move(log: Log, event: Event) -> Move:
    data = event.data
    if "word" in data:
        line = f"SUBMIT {data['word']}"
    elif event.type == "Played":
        line = f"PLAY {data['card']}"
    elif event.type == "Passed":
        line = f"PASS {' '.join(data['cards'])}"
    elif event.type == "SubstringSet":
        line = f"SET {data['substring']}"
    else:
        line = {"Listed": "LIST", "Revealed": "REVEAL"}[event.type]
    return Move(log.kind, log.room, line, True, data.get("points"))


def compare(sent: list[Move], stored: list[Move]) -> str | None:
    """Stored must be sent, in order, less any of the moves that got no reply."""
    # A move that got no reply may be sent again, so there may be several ways to line them up.
    ways = {0}
    for move in sent:
        matched = {n + 1 for n in ways if n < len(stored) and _same(move, stored[n])}
        if move.acknowledged and not matched:
            here = max(ways)
            if 0 < here < len(stored) and stored[here][:3] == stored[here - 1][:3]:
                return f"doubled: {stored[here]}"
            return f"missing: {move}; the log has {stored[here : here + 1] or 'no more'}"
        ways = matched if move.acknowledged else matched | ways
    return None if len(stored) in ways else f"doubled: {stored[max(ways)]}, or it was never sent"


def _same(sent: Move, stored: Move) -> bool:
    return (
        sent.game == stored.game
        and sent.room in (stored.room, ANY_TABLE)
        and sorted(sent.line.split()) == sorted(stored.line.split())  # A pass is stored sorted.
        and sent.points in (None, stored.points)
    )


def _hosts(logs: list[Log]) -> Iterator[str]:
    for log in logs:
        if not all(implied.hand_backs(log)):
            yield f"host: in game {log.number}, a host came back in time and did not get the role"


def _statistics(database, logs: list[Log]) -> Iterator[str]:
    rows = database.execute(
        "SELECT kind, name, CASE WHEN name LIKE 'highest%' THEN MAX(value) ELSE SUM(value) END"
        " FROM (SELECT kind, name, value FROM statistics"
        " UNION ALL SELECT kind, name, value FROM node_statistics) AS parts"
        " WHERE value <> 0 GROUP BY kind, name"
    )
    stored = {(kind, name): int(value) for kind, name, value in rows}
    yield from _differences("statistics", stored, implied.statistics(logs))


def _ratings(database, logs: list[Log]) -> Iterator[str]:
    accounts = "SELECT id, registered_at FROM players WHERE password_hash IS NOT NULL"
    table, changes = implied.ratings(logs, dict(database.execute(accounts)))
    rows = database.execute("SELECT player, kind, mu, sigma, rating, games FROM ratings")
    yield from _differences("ratings", {row[:2]: row[2:] for row in rows}, table)
    rows = database.execute("SELECT game, player, rating_change FROM seats")
    stored = {row[:2]: row[2] for row in rows if row[2] is not None}
    yield from _differences("ratings", stored, changes)


def _differences(what: str, stored: dict, expected: dict) -> Iterator[str]:
    for key in sorted(stored.keys() | expected.keys()):
        if stored.get(key) != expected.get(key):
            yield f"{what}: {key} is {stored.get(key)}, but the logs imply {expected.get(key)}"
