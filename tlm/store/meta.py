"""Single values about the database as a whole."""

from tlm.store.backend import Cursor


def put(cursor: Cursor, name: str, value: str) -> None:
    cursor.execute(
        "INSERT INTO facts (name, value) VALUES (?, ?)"
        " ON CONFLICT (name) DO UPDATE SET value = excluded.value",
        (name, value),
    )
