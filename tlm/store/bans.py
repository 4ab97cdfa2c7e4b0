"""The operator's bans. A target is a name's key, or a network."""

from tlm.dictionary.usernames import look_key, name_key
from tlm.messages import Refusal
from tlm.store.backend import Cursor

MAX_BANS = 10_000


def add(cursor: Cursor, target: str, now: float) -> None:
    if cursor.execute("SELECT COUNT(*) FROM bans").fetchone()[0] >= MAX_BANS:
        raise Refusal("list_full", f"There are {MAX_BANS:,} bans already. UNBAN some first.")
    cursor.execute(
        "INSERT INTO bans (target, at) VALUES (?, ?) ON CONFLICT DO NOTHING", (target, now)
    )


def remove(cursor: Cursor, target: str) -> None:
    if not cursor.execute("DELETE FROM bans WHERE target = ?", (target,)).rowcount:
        raise Refusal("not_listed", f"There is no ban on {target}. BANS lists them.")


def targets(cursor: Cursor) -> list[str]:
    cursor.execute("SELECT target FROM bans ORDER BY at, target")
    return [target for (target,) in cursor.fetchall()]


def check_name(cursor: Cursor, name: str) -> None:
    cursor.execute("SELECT 1 FROM bans WHERE target IN (?, ?)", (name_key(name), look_key(name)))
    if cursor.fetchone():
        raise Refusal("banned", f"The name {name} is banned here. Ask the server's operator.")
