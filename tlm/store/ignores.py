"""Each player's list of others whose chat is hidden. It holds ids, so it survives a rename."""

from tlm.dictionary.usernames import name_key
from tlm.messages import Refusal, quoted
from tlm.store import players
from tlm.store.backend import Cursor

MAX_IGNORED = 100


def read(cursor: Cursor, player_id: str) -> dict[str, str]:
    """Returns the ignored players' names by their ids."""
    cursor.execute(
        "SELECT p.id, p.name FROM ignores i JOIN players p ON p.id = i.ignored"
        " WHERE i.player = ? ORDER BY p.name_key",
        (player_id,),
    )
    return dict(cursor.fetchall())


def add(cursor: Cursor, player_id: str, name: str) -> dict[str, str]:
    other = players.holder_of(cursor, name)
    if other.id == player_id:
        raise Refusal("bad_arguments", "That is your own name. Give someone else's.")
    if len(read(cursor, player_id).keys() - {other.id}) >= MAX_IGNORED:
        raise Refusal("list_full", f"You ignore {MAX_IGNORED} players already. UNIGNORE one first.")
    cursor.execute(
        "INSERT INTO ignores (player, ignored) VALUES (?, ?) ON CONFLICT DO NOTHING",
        (player_id, other.id),
    )
    return read(cursor, player_id)


def remove(cursor: Cursor, player_id: str, name: str) -> dict[str, str]:
    cursor.execute(
        "DELETE FROM ignores WHERE player = ?"
        " AND ignored = (SELECT id FROM players WHERE name_key = ?)",
        (player_id, name_key(name)),
    )
    if not cursor.rowcount:
        raise Refusal("not_listed", f"You do not ignore {quoted(name)}. IGNORE shows whom you do.")
    return read(cursor, player_id)
