"""A quiet named player's waits beside 20 connections that loop the dearest reads."""

import hashlib
import itertools
import shutil
import sqlite3
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

from benchmarks import neighbours
from benchmarks.rig import Player, Server, percentile, serving
from tests.live.processes import ROOT

GAMES, TIES = 300_000, 200_000
TOKEN = "0" * 32
# The neighbours come through a PROXY header, so that they count as another address.
PROXY = b"PROXY TCP4 198.51.100.1 127.0.0.1 40000 9000\r\n"


def looping(line: str, seed: int) -> Iterator[bytes]:
    return itertools.chain([PROXY], itertools.repeat(f"{line}\n".encode() * 100))


def last_pages(seed: int) -> Iterator[bytes]:
    """Only one connection can hold the name, so the others ask for its profile."""
    if seed:
        return looping("PROFILE Veteran", seed)
    first = PROXY + f"RESUME {TOKEN}\n".encode()
    return itertools.chain([first], itertools.repeat(b"HISTORY 9999\n" * 100))


READS = {
    "PROFILE": partial(looping, "PROFILE Veteran"),
    "TOP by score": partial(looping, "TOP TLM"),
    "TOP by rating": partial(looping, "TOP CHAIN"),
    "HISTORY 9999": last_pages,
}
neighbours.KINDS |= {
    kind: neighbours.each((lines, neighbours.BOTH_WAYS)) for kind, lines in READS.items()
}


def fill(path: Path) -> None:
    """It is in an old format, so the server's upgrade makes whatever follows from these rows."""
    shutil.copy(ROOT / "tests/store/fixtures/format-3.sqlite", path)
    now, token_hash = time.time(), hashlib.sha256(TOKEN.encode()).hexdigest()
    with closing(sqlite3.connect(path)) as db:
        db.executescript(f"""
            DELETE FROM rooms;
            CREATE TEMP TABLE n AS WITH RECURSIVE n(i) AS
                (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {GAMES}) SELECT i FROM n;
            INSERT INTO players (id, name, name_key, token_hash, created_at, seen_at)
                VALUES ('v', 'Veteran', 'veteran', '{token_hash}', {now}, {now});
            INSERT INTO games
                SELECT 1000 + i, i, 'tlm', NULL, '{{}}', {now}, {now}, {now}, 'finished' FROM n;
            INSERT INTO seats SELECT 1000 + i, 0, 'v', 'Veteran', NULL, i % 100, 1, 0, NULL FROM n;
            DELETE FROM n WHERE i > {TIES};
            INSERT INTO players (id, name, name_key, created_at, seen_at)
                SELECT i, 'n' || i, 'n' || i, {now}, {now} FROM n;
            INSERT INTO bests SELECT i, 'tlm', '', 500, {now} FROM n;
            INSERT INTO ratings SELECT i, 'chain', 30, 5, 2000, 1 FROM n;
        """)


def timed(player: Player, line: str, expected: str) -> float:
    sent = time.perf_counter()
    reply = player.send(line)
    assert expected in reply, reply
    return (time.perf_counter() - sent) * 1000


def measure(server: Server, kind: str, log: Path) -> str:
    port = int(server.second_port)
    with closing(Player(server.port)) as quiet:
        quiet.send(f"NAME N{time.time_ns() % 10**9}")
        quiet.send("SET ate")
        others = neighbours.start(kind, port)
        moves, reads, log_sizes = [], [], []
        while others.is_alive():
            moves.append(timed(quiet, "SUBMIT cat", "-1 point"))
            if len(moves) % 10 == 0:
                reads.append(timed(quiet, "STATS", "Games"))
            log_sizes.append(log.stat().st_size / 1e6)
            time.sleep(0.01)
        assert others.exitcode == 0
    figures = (percentile(moves, 50), percentile(moves, 99), max(reads, default=0), max(log_sizes))
    return f"{kind:<16}" + "".join(f"{figure:>14.1f}" for figure in figures)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        fill(path := Path(folder, "tlm.sqlite"))
        flags = "--db", str(path), "--rate", "0", "--listen", "haproxy:tcp:0:interface=127.0.0.1"
        with serving(*flags) as server, closing(Player(server.port)) as alone:
            assert "Veteran" in alone.send("MODE JSON") + alone.send(f"RESUME {TOKEN}")
            for line in ("PROFILE", "TOP TLM", "TOP CHAIN", "HISTORY 9999"):
                waits = [timed(alone, line, '"ok":true') for _ in range(9)]
                print(f"{line} alone: {percentile(waits, 50):.1f} ms", flush=True)
        titles = ("move p50 ms", "move p99 ms", "read max ms", "log MB")
        print(f"{'neighbours':<16}" + "".join(f"{title:>14}" for title in titles))
        for kind in ("nobody", *READS):
            with serving(*flags) as server:
                print(measure(server, kind, Path(f"{path}-wal")), flush=True)


if __name__ == "__main__":
    main()
