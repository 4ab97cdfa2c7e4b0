"""Churn connections, names and rooms, and see whether the server's resources level off."""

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
from threading import Event

from tests.faults import levels, moves
from tests.faults.churn import Churn
from tests.faults.levels import Sample
from tests.faults.server import PATIENCE, Server

CHURNS = 2
SAMPLES = 240
DRAIN_SECONDS = 75  # Bots play on at a deserted Hearts table for up to a minute.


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


def sample(port: int) -> Sample:
    metrics = dict(scrape(port))  # A missing gauge must be an error, not a level of zero.
    return Sample(
        round(metrics["process_resident_memory_bytes"] / 1e6, 2),
        metrics["process_open_fds"],
        metrics["tlm_timers"],
        metrics["tlm_rooms"],
        metrics["tlm_connections"],
    )


def keep_visiting(churn: Churn, stop: Event) -> None:
    try:
        while not stop.is_set():
            churn.visit()
        churn.clear_up()
    finally:
        stop.set()


def soak(server: Server, seconds: float, seed: int) -> list[str]:
    web = server.logged_port(r"Web on port (\d+)")
    metrics = server.logged_port(r"Metrics on port (\d+)")
    moves.words()
    time.sleep(1)  # For the work that a start sets off.
    before, samples, stop = sample(metrics), [], Event()
    churns = [Churn(server.port, web, f"v{n}_", Random(f"{seed} {n}")) for n in range(CHURNS)]
    with ThreadPoolExecutor(CHURNS) as pool:
        running = [pool.submit(keep_visiting, churn, stop) for churn in churns]
        try:
            while len(samples) < SAMPLES and not stop.wait(seconds / SAMPLES):
                samples.append(sample(metrics))
        finally:
            stop.set()
        for visitors in running:
            visitors.result()
    deadline = time.monotonic() + DRAIN_SECONDS
    while levels.left_over(before, after := sample(metrics)) and time.monotonic() < deadline:
        time.sleep(0.5)

    counts = sum((churn.counts for churn in churns), Counter())
    print(", ".join(f"{number:,} {what}" for what, number in counts.most_common()))
    spent = scrape(metrics)["process_cpu_seconds_total"]
    print(f"CPU seconds: server {spent:.0f}, clients {time.process_time():.0f}")
    print(" " * 10, *(f"{name:>12}" for name in Sample._fields))
    labels = ["before", *(f"quarter {n}" for n in range(1, 5)), "after"]
    for label, row in zip(labels, [before, *levels.quarters(samples), after], strict=True):
        print(f"{label:10}", *(f"{value:12g}" for value in row))
    return levels.still_growing(samples) + levels.left_over(before, after) + server.failures()


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tests.faults.soak", description=__doc__)
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--seed", type=int, default=1)
    flags = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="tlm-soak-") as folder:
        server = Server(Path(folder), "--web", "0", "--metrics", "0")
        try:
            server.start()
            problems = soak(server, flags.seconds, flags.seed)
        finally:
            server.kill()
    print("\n".join(problems) or "Everything levelled off.")
    sys.exit(bool(problems))


if __name__ == "__main__":
    main()
