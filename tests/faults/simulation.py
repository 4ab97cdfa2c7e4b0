"""Crash an in-memory server before and after every commit of seeded games, and audit each crash.

A game is played once. At each commit the store is copied, and so is all that the players know. A
crash is then a new server on one of those copies, to which the copied players come back.
"""

import argparse
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from itertools import count
from random import Random
from typing import NamedTuple

from twisted.logger import LogLevel, formatEvent, globalLogPublisher

from tests.faults.audit import audit, coverage, describe
from tests.faults.in_memory import MemoryServer
from tests.faults.ledger import Ledger
from tests.faults.logs import ALL_EVENTS
from tests.faults.parties import PARTIES, Party

# In each round every player takes a step. These chances are for each round.
RESTART_CHANCE = 0.02  # So that there are crashes during a recovery too.
PAUSE_CHANCE, PAUSE_SECONDS = 0.02, 130  # Turns time out, and a host's stand-in keeps the role.
ROUNDS_AFTER_THE_END = 4  # For a rematch to begin, or the room to close.
MAX_ROUNDS = 2000
# By seed. Hearts comes less often, as one match has as many commits as ten other games.
ROTATION = [*PARTIES, *[party for party in PARTIES if party[0] != "hearts"] * 4]
# After a crash, play goes on for some moves. After every so many, it goes on to the game's end.
MOVES_AFTER_A_CRASH, TO_THE_END_EVERY, HEARTS_TO_THE_END_EVERY = 3, 5, 75
# What a crash may change: who is connected, who is host meanwhile, and the clock.
PRESENCE_EVENTS = "('Dropped', 'Returned', 'HostChanged')"
PRESENCE_FIELDS = {"seq", "seconds_left", "paused", "host", "hosting", "host_away"}
PRESENCE_FIELDS |= {"connected", "covered"}


class Crash(NamedTuple):
    where: str
    at: float
    image: bytes  # The database.
    party: Party


class Simulation:
    """One server plays each game, and the other recovers from each of its crashes."""

    def __init__(self, every: int = 1) -> None:
        self.counts: Counter[str] = Counter()
        self.crashes = 0
        self._every = every
        self._original, self._successor = MemoryServer(), MemoryServer()
        self._empty = self._original.store.connection.serialize()
        self._began = self._original.now()

    def problems(self, party: tuple[str | None, list], seed: int) -> Iterator[str]:
        """The party is a game and its players, as in `PARTIES`."""
        with _errors_logged() as errors:
            game, people = party
            try:
                crashes = self._play(game, people, seed)
            except AssertionError as error:
                yield f"{error} (seed {seed}, in the game itself)"
                return
            shown = {_key(view): view for view in self._original.views if view["you"] is not None}
            every = HEARTS_TO_THE_END_EVERY if game == "hearts" else TO_THE_END_EVERY
            for crash in crashes:
                self.crashes += 1
                self.counts[f"crashes, {game or 'solo'}"] += 1
                try:
                    found = list(self._recover(crash, shown, self.crashes % every == 0))
                except AssertionError as error:
                    found = [str(error)]
                yield from (f"{problem} (seed {seed}, {crash.where})" for problem in found + errors)
                errors.clear()

    def _play(self, game: str | None, people: list, seed: int) -> list[Crash]:
        server, random, crashes, commits = self._original, Random(seed), [], count(1)
        server.store.on_commit = None
        server.random.seed(seed)
        server.views.clear()
        server.restart(self._began, image := self._empty)
        party = Party(server, Ledger(), "p", game, people, random)

        def on_commit() -> None:
            nonlocal image
            number, before, image = next(commits), image, server.store.connection.serialize()
            if number % self._every == 0:
                for client in server.clients:
                    client.read()
                for when, stored in (("before", before), ("after", image)):
                    copy = deepcopy(party, {id(server): self._successor})
                    crashes.append(Crash(f"{when} commit {number}", server.now(), stored, copy))

        server.store.on_commit = on_commit
        rounds_left = ROUNDS_AFTER_THE_END
        for _ in _rounds(server, party):
            if random.random() < RESTART_CHANCE:
                server.restart(server.now() + 1)
                for player in party.players:
                    player.hang_up()
            if random.random() < PAUSE_CHANCE:
                server.advance(PAUSE_SECONDS)
            if not (rounds_left := rounds_left - party.has_finished):
                break
        self.counts += coverage(server.store.connection, party.ledger)
        return crashes

    def _recover(self, crash: Crash, shown: dict, to_the_end: bool) -> Iterator[str]:
        server, party = self._successor, crash.party
        server.random.seed(crash.at)
        server.restart(crash.at + 1, crash.image)
        database = server.store.connection
        stored = dict(database.execute(_LAST_SEQ))
        self.counts["crashes with a game asleep"] += len(database.execute(_ASLEEP).fetchall())
        for player in party.players:
            player.back_at = 0
            if (view := player.look())["you"] is None:
                continue  # They joined a game as it ended. A spectator is not stored.
            room, name, seq = _key(view)
            if room:
                seq = stored[room]
                if database.execute(_PLAY_SINCE, (room, seq, view["seq"])).fetchone():
                    continue  # A bot has moved already.
            if expected := shown.get((room, name, seq)):
                self.counts["views compared"] += 1
                if (now := _lasting(view)) != (then := _lasting(expected)):
                    changes = {key: (then[key], now[key]) for key in now if now[key] != then[key]}
                    yield f"changed: {name}'s view, from and to: {changes}"
        party.wind_up()
        enough = party.ledger.acknowledged + MOVES_AFTER_A_CRASH
        for _ in _rounds(server, party):
            if party.has_finished if to_the_end else party.ledger.acknowledged >= enough:
                break
        self.counts["games played to their end after a crash"] += to_the_end
        server.views.clear()
        yield from audit(database, party.ledger)


_ASLEEP = "SELECT code FROM rooms WHERE asleep_at IS NOT NULL"
_ROOM_EVENTS = f"FROM games JOIN {ALL_EVENTS} ON game = number WHERE room"
_LAST_SEQ = f"SELECT room, MAX(seq) {_ROOM_EVENTS} IS NOT NULL GROUP BY room"
_PLAY_SINCE = (
    f"SELECT 1 {_ROOM_EVENTS} = ? AND seq > ? AND seq <= ? AND type NOT IN {PRESENCE_EVENTS}"
)


def _rounds(server: MemoryServer, party: Party) -> Iterator[None]:
    for _ in range(MAX_ROUNDS):
        has_acted = sum(party.step(player) for player in party.players)
        if party.ledger.complaints:
            raise AssertionError(party.ledger.complaints[0])
        server.advance(0.03 if has_acted else 1)
        yield
    raise AssertionError(f"stuck: {party}")


def _key(view: dict) -> tuple[str | None, str | None, int]:
    return view["room"], view["players"][view["you"]]["name"], view["seq"]


def _lasting(view: dict) -> dict:
    kept = {key: value for key, value in view.items() if key not in PRESENCE_FIELDS}
    return kept | {"players": [*map(_lasting, view["players"])]} if "players" in view else kept


@contextmanager
def _errors_logged() -> Iterator[list[str]]:
    errors: list[str] = []

    def observe(event: dict) -> None:
        if event["log_level"] >= LogLevel.error:
            errors.append(f"log: {formatEvent(event)}: {event.get('log_failure')}")

    globalLogPublisher.addObserver(observe)
    try:
        yield errors
    finally:
        globalLogPublisher.removeObserver(observe)


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m tests.faults.simulation", description=__doc__.partition("\n")[0]
    )
    parser.add_argument("--crashes", type=int, default=10_000, help="at least so many")
    parser.add_argument("--seed", type=int, default=0, help="of the first game")
    flags = parser.parse_args()
    simulation, seed = Simulation(), flags.seed
    while simulation.crashes < flags.crashes:
        if problem := next(simulation.problems(ROTATION[seed % len(ROTATION)], seed), None):
            sys.exit(f"{problem}\n--seed {seed} --crashes 1 plays that game again.")
        seed += 1
    print(describe(+simulation.counts))
    print(
        f"{simulation.crashes:,} crashes in {seed - flags.seed} games lost nothing and doubled"
        f" nothing. They took {time.process_time():.0f} s of CPU."
    )


if __name__ == "__main__":
    main()
