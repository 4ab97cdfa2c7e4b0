"""Players and their names."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tlm.dictionary.usernames import keys, look_key, name_key
from tlm.messages import Refusal, quoted
from tlm.store import bans, gamelog, games
from tlm.store.backend import Cursor


class PlayerRow(NamedTuple):
    id: str
    name: str
    solo_game: str | None
    password_hash: str | None
    created_at: float
    bot: int


class Whereabouts(NamedTuple):
    token_hash: str | None
    node: str | None
    banned: bool


_SELECT = "SELECT id, name, solo_game, password_hash, created_at, bot FROM players"


def _check_free(cursor: Cursor, player_id: str, name: str) -> None:
    alike = sorted(keys(name))
    for key in alike:
        cursor.advisory_lock(f"name {key}")
    bans.check_name(cursor, name)
    cursor.execute(
        "SELECT name FROM players WHERE (name_key IN (?, ?) OR look_key IN (?, ?)) AND id <> ?",
        (alike[0], alike[-1], alike[0], alike[-1], player_id),
    )
    if row := cursor.fetchone():
        why = "" if row[0].lower() == name.lower() else f", as it looks too much like {row[0]}"
        raise Refusal(
            "name_taken",
            f"The name {name} is taken{why}. Choose another, or LOGIN or RESUME if it is yours.",
        )


def enrol(
    cursor: Cursor, player_id: str, name: str, token_hash: str, now: float, node: str | None
) -> None:
    _check_free(cursor, player_id, name)
    cursor.execute(
        "INSERT INTO players (id, name, name_key, look_key, token_hash, created_at, seen_at, node)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        (player_id, name, name_key(name), look_key(name), token_hash, now, now, node),
    )


def rename(cursor: Cursor, player_id: str, name: str) -> None:
    _check_free(cursor, player_id, name)
    cursor.execute(
        "UPDATE players SET name = ?, name_key = ?, look_key = ? WHERE id = ?",
        (name, name_key(name), look_key(name), player_id),
    )


def find(cursor: Cursor, token_hash: str) -> PlayerRow | None:
    row = cursor.execute(f"{_SELECT} WHERE token_hash = ?", (token_hash,)).fetchone()
    if row is None:
        return None
    bans.check_name(cursor, row[1])
    return PlayerRow(*row)


def find_by_name(cursor: Cursor, name: str) -> PlayerRow | None:
    row = cursor.execute(f"{_SELECT} WHERE name_key = ?", (name_key(name),)).fetchone()
    return PlayerRow(*row) if row else None


def holder_of(cursor: Cursor, name: str) -> PlayerRow:
    if row := find_by_name(cursor, name):
        return row
    raise Refusal("no_such_player", f"Nobody has the name {quoted(name)}. Check its spelling.")


def registered_among(cursor: Cursor, ids: Sequence[str]) -> set[str]:
    cursor.execute(
        "SELECT id FROM players WHERE password_hash IS NOT NULL"
        f" AND id IN ({', '.join('?' * len(ids))})",
        ids,
    )
    return {player for (player,) in cursor.fetchall()}


def set_password(cursor: Cursor, player_id: str, password_hash: str | None, now: float) -> None:
    cursor.execute(
        "UPDATE players SET password_hash = ?, registered_at = COALESCE(registered_at, ?)"
        " WHERE id = ?",
        (password_hash, now, player_id),
    )


def declare_bot(cursor: Cursor, player_id: str) -> None:
    cursor.execute("UPDATE players SET bot = 1 WHERE id = ?", (player_id,))


def check_token(cursor: Cursor, token_hash: str) -> None:
    """Locks the player's row, so that an operator's RESET cannot overlap this transaction."""
    cursor.execute("UPDATE players SET node = node WHERE token_hash = ?", (token_hash,))
    if not cursor.rowcount:
        raise Refusal("bad_token", "Your token has been revoked. LOGIN again.")


def log_in(cursor: Cursor, checked: PlayerRow, token_hash: str) -> PlayerRow | None:
    """Replace the token, unless the password has changed since it was checked."""
    bans.check_name(cursor, checked.name)
    cursor.execute(
        "UPDATE players SET token_hash = ? WHERE id = ? AND password_hash = ?",
        (token_hash, checked.id, checked.password_hash),
    )
    return find(cursor, token_hash)


def revoke_token(cursor: Cursor, player_id: str) -> None:
    cursor.execute("UPDATE players SET token_hash = NULL WHERE id = ?", (player_id,))


def touch(cursor: Cursor, player_ids: Iterable[str], now: float) -> None:
    rows = [(now, player) for player in sorted(player_ids)]  # One order prevents deadlock.
    cursor.executemany("UPDATE players SET seen_at = ? WHERE id = ?", rows)


def move_to(cursor: Cursor, player_id: str, node: str) -> str | None:
    """Returns the node that the player was on. Waits for any solo move that is being stored."""
    cursor.execute("UPDATE players SET node = node WHERE id = ? RETURNING node", (player_id,))
    rows = cursor.fetchall()
    cursor.execute("UPDATE players SET node = ? WHERE id = ?", (node, player_id))
    return rows[0][0] if rows else None


def check_node(cursor: Cursor, player_id: str, node: str | None) -> None:
    """Fences a solo game in a cluster: only the node that the player is on may write to it."""
    if node:
        cursor.fence(
            "UPDATE players SET node = node WHERE id = ? AND node = ?",
            (player_id, node),
            Refusal("bad_token", "You have resumed on another connection. Play on there."),
        )


def whereabouts(cursor: Cursor, ids: Sequence[str]) -> dict[str, Whereabouts]:
    cursor.execute(
        "SELECT id, token_hash, node, name_key IN (SELECT target FROM bans) FROM players"
        f" WHERE id IN ({', '.join('?' * len(ids))})",
        ids,
    )
    return {player: Whereabouts(*rest) for player, *rest in cursor.fetchall()}


def begin_solo_game(cursor: Cursor, player_id: str, game_id: str, kind: str, now: float) -> None:
    games.open_game(cursor, game_id, kind, None, "{}", now)
    games.start_game(cursor, game_id, now)
    cursor.execute("UPDATE players SET solo_game = ? WHERE id = ?", (game_id, player_id))
    (name,) = cursor.execute("SELECT name FROM players WHERE id = ?", (player_id,)).fetchone()
    games.save_seats(cursor, game_id, [games.SeatRow(0, player_id, name)])


def end_solo_game(cursor: Cursor, player_id: str, outcome: str, now: float) -> None:
    """End the player's solo game, if there is one. Its score is the sum of its moves."""
    cursor.execute(
        f"SELECT p.name, g.id, (SELECT COALESCE(SUM(points), 0) FROM {gamelog.log_of('g.number')})"
        " FROM players p JOIN games g ON g.id = p.solo_game WHERE p.id = ?",
        (player_id,),
    )
    for name, game_id, score in cursor.fetchall():
        place = 1 if outcome == "finished" else None
        games.save_seats(cursor, game_id, [games.SeatRow(0, player_id, name, None, score, place)])
        games.end_game(cursor, game_id, outcome, now)
        cursor.execute("UPDATE players SET solo_game = NULL WHERE id = ?", (player_id,))


def retire(cursor: Cursor, player_id: str, outcome: str, now: float) -> None:
    """Free a name. Its history stays with the id, so the next holder inherits nothing."""
    end_solo_game(cursor, player_id, outcome, now)
    cursor.execute(
        "UPDATE players SET freed_key = COALESCE(name_key, freed_key), name_key = NULL,"
        " look_key = NULL, token_hash = NULL, password_hash = NULL WHERE id = ?",
        (player_id,),
    )
    cursor.execute("DELETE FROM ratings WHERE player = ?", (player_id,))
    cursor.execute("DELETE FROM ignores WHERE player = ? OR ignored = ?", (player_id, player_id))
    delete_if_gameless(cursor, player_id)


def delete_if_gameless(cursor: Cursor, player_id: str) -> None:
    if not cursor.execute("SELECT 1 FROM seats WHERE player = ? LIMIT 1", (player_id,)).fetchone():
        delete(cursor, player_id)


def delete(cursor: Cursor, player_id: str) -> None:
    """Deletes a player who has already been retired."""
    cursor.execute("DELETE FROM bests WHERE player = ?", (player_id,))
    cursor.execute("DELETE FROM streaks WHERE player = ?", (player_id,))
    cursor.execute("DELETE FROM totals WHERE player = ?", (player_id,))
    cursor.execute("DELETE FROM players WHERE id = ?", (player_id,))


def retire_unused(cursor: Cursor, since: float, now: float, limit: int, registered: bool) -> int:
    cursor.execute(
        "SELECT id FROM players WHERE name_key IS NOT NULL AND seen_at <= ?"
        f" AND password_hash IS {'NOT NULL' if registered else 'NULL'} LIMIT ?",
        (since, limit),
    )
    unused = cursor.fetchall()
    for (player_id,) in unused:
        retire(cursor, player_id, "abandoned", now)
    return len(unused)
