"""Many live rooms of mixed games at a steady rate: the wait for a reply, and timers' lateness."""

import argparse
import json
import multiprocessing
import time
from contextlib import closing
from itertools import cycle, islice, repeat
from multiprocessing.pool import Pool

from benchmarks.crowd import PATCH, PLAYERS, Crowd
from benchmarks.rig import Player, Server, percentile, serving

ROOMS = 2000
RATES = (1000, 1500, 2000, 2500, 3000)
SECONDS = 20
BEHIND_MS = 25  # After a median wait of this much, no higher rate is tried.
ROUND_SECONDS = 0.25


def watch_timers(port: int) -> list[float]:
    """How late the news of a race's end comes, in ms: its timer, its commit and its push."""
    lateness, end = [], time.monotonic() + SECONDS - 1
    with closing(Player(port)) as player:
        player.send(f"MODE {PATCH}")
        player.send(f"NEW TLM substring=ate seconds={ROUND_SECONDS}")
        asked = time.perf_counter()
        player.socket.sendall(b"START\n")
        while time.monotonic() < end:
            if json.loads(player.lines.readline()).get("event") == "ended":
                # From the command that began it, so this errs on the late side.
                lateness.append((time.perf_counter() - asked - ROUND_SECONDS) * 1000)
                asked = time.perf_counter()
                player.socket.sendall(b"AGAIN\n")
    return lateness


def measure(rate: int, server: Server, crowd: Crowd, pool: Pool) -> bool:
    """Returns whether the server kept up."""
    timers, cpu = pool.apply_async(watch_timers, [server.port]), server.cpu_seconds()
    crowd.play(rate, SECONDS)
    cpu = server.cpu_seconds() - cpu
    waits = [wait * 1000 for wait, _ in crowd.waits]
    print(
        f"{rate:,} moves a second: {cpu / SECONDS:.0%} of a core, {cpu / len(waits) * 1e6:.0f} us"
        f" a move; replies: median {percentile(waits, 50):.1f} ms,"
        f" p99 {percentile(waits, 99):.1f} ms; timers at most {max(timers.get()):.0f} ms late",
        flush=True,
    )
    return percentile(waits, 50) < BEHIND_MS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rates", nargs="*", type=int, default=RATES, help="moves a second")
    parser.add_argument("--plain", action="store_true", help="ask for whole views, not patches")
    arguments = parser.parse_args()
    mode = "JSON" if arguments.plain else PATCH
    with multiprocessing.get_context("spawn").Pool(1) as pool, serving() as server:
        at_rest, games = server.megabytes(), list(islice(cycle(PLAYERS), ROOMS))
        with closing(Crowd(games, repeat((server.port, server.port)), mode)) as crowd:
            players, grown = sum(map(PLAYERS.get, games)), server.megabytes() - at_rest
            print(f"{ROOMS:,} rooms, {players:,} players in MODE {mode}: {grown:.0f} MB over rest")
            for rate in arguments.rates:
                if not measure(rate, server, crowd, pool):
                    break


if __name__ == "__main__":
    main()
