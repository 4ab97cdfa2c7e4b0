"""Players who carry on through crashes, and write down every move."""

import time
from itertools import count
from random import Random
from threading import Event

from tests.faults import moves
from tests.faults.client import Client
from tests.faults.ledger import Ledger, Move
from tests.faults.server import Server

MOVES = ("SET", "SUBMIT", "LIST", "PLAY", "PASS", "REVEAL")
# A view may be out of date by the time that its move arrives. No other refusal is expected.
RACES = {"round_over", "already_listed", "game_over", "not_your_turn", "no_pass"}
RACES |= {"card_not_held", "illegal_card", "no_such_room", "already_started"}


class Player:
    def __init__(self, server: Server, ledger: Ledger, stem: str, registers: bool) -> None:
        self._server = server
        self._ledger = ledger
        self._names = (f"{stem}_{n}" for n in count())
        self._registers = registers
        self._registered = False
        self._client: Client | None = None
        self._token = self.name = ""
        self._seen: dict[str, int] = {}
        self._seat: str | None = None  # The room that must still hold a seat for this player.
        self.view: dict = {}

    @property
    def has_moved(self) -> bool:
        return any(move.acknowledged for move in self._ledger.moves[self.name])

    def look(self) -> dict:
        if self._client is None:
            if (port := self._server.port) is None:
                raise ConnectionRefusedError
            self._client = Client(port)
            self._client.seen = self._seen
            self._resume() if self._token else self._enrol()
            if self._registers and not self._registered:
                self._client.insist("REGISTER a long password")
                self._registered = True
        self.view = self._client.insist("STATE")["view"]
        self._seat = self.view["room"]
        return self.view

    def _enrol(self) -> None:
        for line in ("SET ate", "SUBMIT late"):  # NAME carries these over.
            self._client.insist(line)
        self.name = next(self._names)  # The last one may be taken, with its token lost.
        self._token = self._client.insist(f"NAME {self.name}")["token"]
        self._ledger.moves[self.name] = []

    def _resume(self) -> None:
        seen = dict(self._seen)
        reply = self._client.insist(f"RESUME {self._token}")
        room, seq = reply["view"]["room"], reply["view"]["seq"]
        lost = {
            "their password": self._registered and not reply["registered"],
            f"their seat in {self._seat}": self._seat not in (None, room),
            # This covers what pushes told of, such as bots' moves and timeouts.
            f"the events of {room} after {seq}": seq < seen.get(room, 0),
        }
        self._ledger.complaints += [f"missing: {self.name} lost {w}" for w in lost if lost[w]]
        self._ledger.resumes.append(self.name)
        self._registered = reply["registered"]

    def do(self, line: str) -> None:
        if line == "LEAVE":
            self._seat = None
        record = self._ledger.moves[self.name] if line.startswith(MOVES) else []
        record.append(Move(self.view["game"], self.view["room"], line, acknowledged=False))
        reply = self._client.ask(line)
        move = record.pop()
        if reply["ok"]:
            record.append(move._replace(acknowledged=True, points=reply.get("points")))
            self._seat = reply.get("room", self._seat)
        elif reply["error"] not in RACES:
            raise AssertionError(f"{self.name}'s {line} was refused: {reply['text']}")

    def hang_up(self) -> None:
        if self._client:
            self._client.close()
        self._client = None


class Party:
    """People who play one game again and again. Each step follows from their views alone."""

    def __init__(self, game: str | None, players: list[Player], random: Random) -> None:
        self._game = game  # None is the solo game.
        self._players = players
        self._random = random
        self._has_finished = False
        self._walks_out = 0.0

    def play(self, calm: Event, stop: Event) -> None:
        """Until the kills are over and it has seen a game to its end, or until it is stopped."""
        try:
            while not (stop.is_set() or (calm.is_set() and self._has_finished)):
                self._walks_out = 0 if calm.is_set() else 0.002
                try:
                    if not sum(self._step(player) for player in self._players):
                        time.sleep(0.01)
                except ConnectionError:
                    self._hang_up()
                    time.sleep(0.02)
        finally:
            self._hang_up()

    def _hang_up(self) -> None:
        for player in self._players:
            player.hang_up()

    def _step(self, player: Player) -> bool:
        view = player.look()
        if line := self._in_company(player, view) if self._game else self._alone(view):
            player.do(line)
        return bool(line)

    def _alone(self, view: dict) -> str | None:
        chance = self._random.random()
        self._has_finished |= view["substring"] is None  # Only AGAIN unsets it.
        if chance < 0.02 or view["listed"]:
            return "AGAIN"
        return "LIST" if chance < 0.03 and view["substring"] else moves.choose(view, self._random)

    def _in_company(self, player: Player, view: dict) -> str | None:
        random, host = self._random, self._players[0]
        if view["room"] is None:
            if player is host:
                apart = not any(other.view.get("room") for other in self._players)
                return moves.new_room(self._game, random) if apart else None
            is_open = host.view["phase"] == "lobby" or self._game == "bee"
            return f"JOIN {host.view['room']}" if host.view["room"] and is_open else None
        if view["room"] != host.view["room"]:
            return "LEAVE"
        if view["phase"] == "over":
            people = [seat for seat in view["players"] if not seat["bot"]]
            self._has_finished |= player.has_moved and not any(seat["left"] for seat in people)
            return "AGAIN" if view["you"] == view["host"] and random.random() < 0.3 else "LEAVE"
        if view["phase"] == "lobby":
            if view["you"] != view["host"] or len(view["players"]) < len(self._players):
                return None
            return "BOT" if len(view["players"]) < 3 and random.random() < 0.3 else "START"
        line = moves.choose(view, random)
        # After a restart a clock may stand for longer than the server has left to live.
        waits = view["paused"] and (self._game == "tlm" or (not line and view["turn"] is None))
        return "LEAVE" if random.random() < self._walks_out * (10 if waits else 1) else line
