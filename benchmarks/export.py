"""The time and the peak memory of exports and backups, on a small and a large database."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from tlm.games.chain.rules import Played
from tlm.rooms import codec
from tlm.store import gamelog
from tlm.store import games as stored
from tlm.store.sqlite import SQLite

MOVES = 20  # In each game.
RUNS = [
    "export --output out.csv",
    "export --moves --output out.csv",
    "export --moves --output out.json",
    "export --moves --output out.xlsx",
    "backup --output out.sqlite",
]


def generate(path: Path, games: int) -> None:
    """Finished games of Word Chain for two, with only their seats and their moves."""
    log = [
        codec.encode(Played(n % 2, "apple", 5, False), n + 1, 0, n, n % 2, "p", 1.5, 5)
        for n in range(MOVES)
    ]
    with closing(SQLite(path)) as store:
        store.open()
        with store.transaction() as cursor:
            for number in range(games):
                game, now = codec.new_id(), 1_800_000_000 + number * 60
                stored.open_game(cursor, game, "chain", "KTRWMB", "{}", now)
                stored.start_game(cursor, game, now)
                gamelog.append(cursor, game, [row._replace(at=now + row.seq) for row in log])
                seats = [stored.SeatRow(n, "p", f"Pupil{number}-{n}", None, 50, 1) for n in (0, 1)]
                stored.save_seats(cursor, game, seats)
                stored.end_game(cursor, game, "finished", now + MOVES)
                if number % 100 == 0:  # As a server does. Each fold reads all the recent events.
                    gamelog.fold_until(cursor, 0)
            gamelog.fold_until(cursor, 0)


def measure(words: str, folder: str) -> tuple[float, float]:
    """Seconds and megabytes."""
    began = time.perf_counter()
    command = [sys.executable, "-m", "tlm", *words.split(), "--db", "tlm.sqlite"]
    with subprocess.Popen(command, cwd=folder) as process:
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return time.perf_counter() - began, usage.ru_maxrss * 1024 / 1e6


def main() -> None:
    for games in (5_000, 55_000):
        with tempfile.TemporaryDirectory() as folder:
            generate(path := Path(folder, "tlm.sqlite"), games)
            print(f"{games:,} games, {games * MOVES:,} moves, {path.stat().st_size / 1e6:.0f} MB")
            for words in RUNS:
                seconds, megabytes = measure(words, folder)
                print(f"  {words:<34} {seconds:6.1f} s {megabytes:5.0f} MB", flush=True)


if __name__ == "__main__":
    main()
