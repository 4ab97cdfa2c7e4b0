"""Churn connections, names and rooms, and see whether they level off and then expire."""

import argparse
import http.client
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from random import Random
from sqlite3 import Connection
from threading import Event

from tests.faults import levels, moves
from tests.faults.churn import Churn
from tests.faults.client import Client
from tests.faults.levels import Sample
from tests.faults.server import PATIENCE, Server
from tests.faults.short_days import KEEP_DAYS, shorten_days
from tlm.store.sqlite import read_only

CHURNS = 2
SAMPLES = 240
# The slowest to go: a Spelling Bee is abandoned, its players' names expire, and then their games.
DRAIN_SECONDS = 120
ROWS = ("players", "games", "rooms WHERE asleep_at IS NOT NULL")
# These outlast every player and game. Any other table must be empty in the end.
LASTING = {"facts", "notices", "sqlite_sequence", "statistics"}


def scrape(port: int) -> Counter[str]:
    """Each metric, summed over its labels."""
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=PATIENCE)) as connection:
        connection.request("GET", "/metrics")
        lines = connection.getresponse().read().decode().splitlines()
    totals: Counter[str] = Counter()
    for line in lines:
        if not line.startswith("#"):
            name, value = line.rsplit(" ", 1)
            totals[name.partition("{")[0]] += float(value)
    return totals


def count_rows(database: Connection, rows: str) -> int:
    return database.execute(f"SELECT COUNT(*) FROM {rows}").fetchall()[0][0]


def rows_left(database: Connection) -> list[str]:
    tables = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
    counts = {table: count_rows(database, table) for (table,) in tables if table not in LASTING}
    return [f"{table}: {number} rows never expired" for table, number in counts.items() if number]


def sample(port: int, database: Connection) -> Sample:
    metrics = dict(scrape(port))  # A missing gauge must be an error, not a level of zero.
    return Sample(
        round(metrics["process_resident_memory_bytes"] / 1e6, 2),
        metrics["process_open_fds"],
        metrics["tlm_timers"],
        metrics["tlm_rooms"],
        metrics["tlm_connections"],
        *(count_rows(database, rows) for rows in ROWS),
    )


def keep_visiting(churn: Churn, stop: Event) -> None:
    try:
        while not stop.is_set():
            churn.visit()
    finally:
        stop.set()


def soak(server: Server, database: Connection, seconds: float, seed: int) -> list[str]:
    web = server.logged_port("Web")
    metrics = server.logged_port("Metrics")
    moves.words()
    with closing(Client(server.port)) as client:
        client.insist("TOP CHAIN")  # The first read opens the files of the store's reader.
    time.sleep(1)  # For the work that a start sets off.
    before, samples, stop = sample(metrics, database), [], Event()
    churns = [Churn(server.port, web, f"v{n}_", Random(f"{seed} {n}")) for n in range(CHURNS)]
    with ThreadPoolExecutor(CHURNS) as pool:
        running = [pool.submit(keep_visiting, churn, stop) for churn in churns]
        try:
            while len(samples) < SAMPLES and not stop.wait(seconds / SAMPLES):
                samples.append(sample(metrics, database))
        finally:
            stop.set()
        for visitors in running:
            visitors.result()
    deadline = time.monotonic() + DRAIN_SECONDS
    while True:
        after = sample(metrics, database)
        left = levels.left_over(before, after) + rows_left(database)
        if not left or time.monotonic() > deadline:
            break
        time.sleep(0.5)

    counts = sum((churn.counts for churn in churns), Counter())
    print(", ".join(f"{number:,} {what}" for what, number in counts.most_common()))
    spent = scrape(metrics)["process_cpu_seconds_total"]
    print(f"CPU seconds: server {spent:.0f}, clients {time.process_time():.0f}")
    print(" " * 10, *(f"{name:>12}" for name in Sample._fields))
    labels = ["before", *(f"quarter {n}" for n in range(1, 5)), "after"]
    for label, row in zip(labels, [before, *levels.quarters(samples), after], strict=True):
        print(f"{label:10}", *(f"{value:12g}" for value in row))
    return levels.still_growing(samples) + left + server.failures()


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tests.faults.soak", description=__doc__)
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--seed", type=int, default=1)
    flags = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="tlm-soak-") as folder:
        path, ports = Path(folder, "tlm.sqlite"), ("--web", 0, "--metrics", 0)
        settings = "--db", path, "--keep-days", KEEP_DAYS, *ports
        server = Server(Path(folder, "server.log"), *settings, prepare=shorten_days)
        try:
            server.start()
            with closing(read_only(path)) as database:
                problems = soak(server, database, flags.seconds, flags.seed)
        finally:
            server.kill()
    print("\n".join(problems) or "Everything levelled off, and then expired.")
    sys.exit(bool(problems))


if __name__ == "__main__":
    main()
