"""A tournament of 256 on a real server: the time to pair it, and how it holds up others."""

import gc
import json
import selectors
import threading
import time
from contextlib import closing
from random import Random

from benchmarks.rig import Player, percentile, serving
from tlm.games.catalogue import GAMES
from tlm.store.tournaments import Pairing
from tlm.tournaments.pairing import pair

PLAYERS, ROUNDS = 256, 20
ON_A_SERVER = ("BEE seconds=2", "TLM seconds=2 game_rounds=1", "HEARTS level=1 seconds=0.1 pace=0")


def slowest_pairing(game) -> float:
    """Players keep their order from round to round, which makes repeats hardest to avoid."""
    random, past, slowest = Random(1), [], 0.0
    points = {str(n): float(n // 4) for n in range(PLAYERS)}
    for number in range(1, ROUNDS + 1):
        began = time.thread_time()
        tables = pair(game, points, past, random)
        slowest = max(slowest, time.thread_time() - began)
        for n, seats in enumerate(tables):
            past += [Pairing(number, n, s, p, [0], False, 0) for s, p in enumerate(seats)]
    return slowest * 1000


def drain(players: list[Player], stop: threading.Event) -> None:
    with selectors.DefaultSelector() as selector:
        for player in players:
            selector.register(player.socket, selectors.EVENT_READ)
        while not stop.is_set():
            for key, _ in selector.select(0.1):
                key.fileobj.recv(1 << 20)


def on_a_server(options: str) -> str:
    with serving("--rate", "0") as server, closing(Player(server.port)) as organiser:
        outsider, stop = Player(server.port), threading.Event()
        organiser.send(f"TOURNAMENT {options} rounds=3 break=2")
        code = _standings(organiser)["room"]
        players = [Player(server.port) for _ in range(PLAYERS)]
        threading.Thread(target=drain, args=(players, stop), daemon=True).start()
        for player in players:
            player.socket.sendall(f"MODE JSON\nJOIN {code}\n".encode())
        while len(_standings(organiser)["standings"]) < PLAYERS:
            time.sleep(0.2)
        organiser.send("START")
        began, waits = time.perf_counter(), []
        while _standings(organiser)["phase"] != "over":
            for _ in range(100):
                asked = time.perf_counter()
                outsider.send("PING")
                waits.append((time.perf_counter() - asked) * 1000)
                time.sleep(0.005)
        stop.set()
        return (
            f"3 rounds in {time.perf_counter() - began:.0f} s; an outsider's PING:"
            f" p99 {percentile(waits, 99):.0f} ms, worst {max(waits):.0f} ms"
        )


def _standings(organiser: Player) -> dict:
    organiser.socket.sendall(b"MODE JSON\nSTANDINGS\n")
    while "standings" not in (reply := _next_json(organiser)):
        pass
    return reply


def _next_json(player: Player) -> dict:
    line = player.lines.readline()
    return json.loads(line) if line.startswith(b"{") else {}


def main() -> None:
    gc.freeze()  # As the server does, so that no collection walks the imported modules.
    for key, game in GAMES.items():
        print(f"Pairing {PLAYERS} for {key}, slowest of {ROUNDS}: {slowest_pairing(game):.0f} ms")
    for options in ON_A_SERVER:
        print(f"{options}: {on_a_server(options)}")


if __name__ == "__main__":
    main()
