"""A restart with many rooms and much history, and what ten times as much of each costs."""

import shutil
import sqlite3
import tempfile
import time
from contextlib import closing
from itertools import cycle, islice, repeat
from pathlib import Path
from statistics import median

from benchmarks.baselines import WORDS
from benchmarks.crowd import PLAYERS, Crowd
from benchmarks.rig import Player, serving
from tlm.store import gamelog

MOVES_A_ROOM = 20
LAUNCHES = 3


def with_rooms(path: Path, rooms: int) -> None:
    """Played on a real server, which is then killed."""
    with serving("--db", str(path)) as server, closing(Player(server.port)) as player:
        for line in ("NAME Past", "NEW CHAIN pace=0", "BOT hard", "START"):
            player.send(line)
        for _ in range(MOVES_A_ROOM):
            player.send("SUBMIT zzzz")
        player.send("QUIT")
        games = list(islice(cycle(PLAYERS), rooms))
        with closing(Crowd(games, repeat((server.port, server.port)))) as crowd:
            crowd.play(2000, rooms * MOVES_A_ROOM / 2000)
            server.process.kill()


def add_history(path: Path, games: int) -> None:
    """Copies of the one finished game."""
    with closing(sqlite3.connect(path)) as db, db:
        gamelog.fold_until(db.cursor(), left=0)
        db.execute(
            "CREATE TEMP TABLE copies AS WITH RECURSIVE n(i) AS"
            " (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?)"
            " SELECT i + (SELECT MAX(number) FROM games) AS number FROM n",
            (games,),
        )
        db.execute(
            "INSERT INTO games SELECT c.number, hex(randomblob(10)), kind, room, options,"
            " opened_at, started_at, ended_at, outcome FROM copies c, games g WHERE g.number = 1"
        )
        for table in ("seats", "events"):
            columns = [name for _, name, *_ in db.execute(f"PRAGMA table_info({table})")][1:]
            db.execute(
                f"INSERT INTO {table} SELECT number, {', '.join(columns)}"
                f" FROM copies CROSS JOIN {table} WHERE game = 1"
            )


def report(title: str, *flags: str, stored: Path | None = None) -> None:
    figures = []
    for _ in range(LAUNCHES):
        with serving(*flags, "--db", str(stored or "tlm.sqlite")) as server:
            with closing(Player(server.port)) as player:
                # This one is stored, so it waits behind whatever the start has yet to store.
                began = time.perf_counter()
                assert player.send(f"NAME N{time.time_ns() % 10**9}").startswith("You are")
                seconds = server.seconds_to_serve + time.perf_counter() - began
                player.send("SET ate")
                began = time.perf_counter()
                assert "late" in player.send("LIST")
                listing = time.perf_counter() - began
            figures.append((seconds, server.megabytes(), listing * 1000))
    seconds, megabytes, listing = map(median, zip(*figures, strict=True))
    print(f"{title:<34}{seconds:>10.2f}{megabytes:>8.0f}{listing:>10.0f}", flush=True)


def main() -> None:
    print(f"{'':<34}{'serving, s':>10}{'MB':>8}{'LIST, ms':>10}")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        report("nothing stored")
        for rooms in (200, 2000):
            with_rooms(folder / f"{rooms}", rooms)
        for rooms, games in ((200, 10_000), (2000, 10_000), (2000, 100_000)):
            with closing(sqlite3.connect(folder / f"{rooms}")) as db:
                db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            stored = Path(shutil.copy(folder / f"{rooms}", folder / f"{rooms}-{games}"))
            add_history(stored, games)
            report(f"{rooms:,} rooms, {games:,} games", stored=stored)
        for endings in ([""], ["", *"bcdfghjkl"]):
            words = {word + ending for word in WORDS for ending in endings}
            (folder / "words").write_text("\n".join(words))
            report(f"--words with {len(words):,}", "--words", str(folder / "words"))


if __name__ == "__main__":
    main()
