"""A player who carries on through faults, and writes down every move."""

from tests.faults.client import Client
from tests.faults.ledger import Ledger, Move

MOVES = ("SET", "SUBMIT", "LIST", "PLAY", "PASS", "REVEAL")
# A view may be out of date by the time that its move arrives. No other refusal is expected.
RACES = {"round_over", "already_listed", "game_over", "not_your_turn", "no_pass", "not_host"}
RACES |= {"card_not_held", "illegal_card", "no_such_room", "already_started", "too_few_players"}


class Outage(Exception):
    """The server refused a command for a reason that a fault may cause. The connection stands."""


class Player:
    """One name, on a new connection whenever the last has gone."""

    races = RACES

    def __init__(self, server, ledger: Ledger, stem: str, registers: bool) -> None:
        self._server = server
        self._ledger = ledger
        self._stem, self._names_tried = stem, 0
        self._registers = registers
        self._registered = False
        self._client: Client | None = None
        self._token = self.name = ""
        self._seen: dict[str, int] = {}
        self._seat: str | None = None  # The room that must still hold a seat for this player.
        self._faults_at_leaving: int | None = None  # While they are away on purpose.
        self.back_at = 0.0
        self.has_woken_a_game = False
        self.view: dict = {}

    @staticmethod
    def seat_in(view: dict) -> str | None:
        """JOIN of a game that has just ended makes a spectator, who has no seat to lose."""
        return None if view["you"] is None else view["room"]

    @staticmethod
    def room_of_move(view: dict) -> str | None:
        return view["room"]

    @property
    def has_moved(self) -> bool:
        return any(move.acknowledged for move in self._ledger.moves[self.name])

    def look(self) -> dict:
        if self._client is None:
            try:
                self._connect()
            except Outage:
                self.hang_up()
                raise
        self.view = self._read_view("STATE")["view"]
        self._seat = self.seat_in(self.view)
        return self.view

    def _connect(self) -> None:
        self._client = self._server.connect()
        self._client.seen = self._seen
        self._resume() if self._token else self._enrol()
        if self._registers and not self._registered:
            self._ask("REGISTER a long password")
            self._registered = True

    def _enrol(self) -> None:
        for line in ("SET ate", "SUBMIT late"):  # NAME carries these over.
            self._ask(line)
        self._names_tried += 1  # The last one may be taken, with its token lost.
        self.name = f"{self._stem}_{self._names_tried}"
        self._token = self._ask(f"NAME {self.name}")["token"]
        self._ledger.moves[self.name] = []

    def _resume(self) -> None:
        was_asleep = self._faults_at_leaving is not None and self._is_unlisted()
        reply = self._read_view(f"RESUME {self._token}")
        if self._registered and not reply["registered"]:
            self._complain("their password")
        self._registered = reply["registered"]
        self._ledger.tally.append("resumes")
        if was_asleep:
            self.has_woken_a_game = True
            self._ledger.tally.append("sleeping games woken")
            if self._server.faults.total() > self._faults_at_leaving:
                self._ledger.tally.append("sleeping games woken after a fault")
        self._faults_at_leaving = None

    def _is_unlisted(self) -> bool:
        """ROOMS leaves out a room that is asleep."""
        return self._seat not in [room["room"] for room in self._ask("ROOMS")["rooms"]]

    def _read_view(self, line: str) -> dict:
        seen = dict(self._seen)
        reply = self._ask(line)
        room, seq = reply["view"]["room"], reply["view"]["seq"]
        if self._seat not in (None, room, self.seat_in(reply["view"])):
            self._complain(f"their seat in {self._seat}")
            self._seat = None
        if seq < seen.get(room, 0):  # This covers what pushes told of, such as bots' moves.
            self._complain(f"the events of {room} after {seq}")
        return reply

    def _complain(self, lost: str) -> None:
        self._ledger.complaints.append(f"missing: {self.name} lost {lost}")

    def _ask(self, line: str) -> dict:
        return self._check(line, self._client.ask(line))

    def _check(self, line: str, reply: dict) -> dict:
        if reply.get("error") in self._server.outages:
            self._ledger.tally.append(f"refusals, {reply['error']}")
            raise Outage
        if reply.get("error") in ("no_such_room", "too_many_guesses") and self._server.outages:
            # A LEAVE that was in doubt has closed the room, and its code now counts as a wrong
            # guess. The next view is checked.
            raise Outage
        if not reply["ok"]:
            raise AssertionError(f"refused: {self.name}'s {line.split()[0]}: {reply['text']}")
        return reply

    def do(self, line: str) -> None:
        if line == "LEAVE":
            self._seat = None
        record = self._ledger.moves[self.name] if line.startswith(MOVES) else []
        record.append(
            Move(self.view["game"], self.room_of_move(self.view), line, acknowledged=False)
        )
        reply = self._client.ask(line)
        if reply["ok"]:
            record[-1] = record[-1]._replace(acknowledged=True, points=reply.get("points"))
            self._seat = (
                self.seat_in(reply["view"]) if "view" in reply and "room" in reply else self._seat
            )
        elif reply["error"] != "outcome_unknown":  # Any other refusal must have stored nothing.
            record.pop()
        if reply.get("error") not in self.races:
            self._check(line, reply)

    def go_away(self, seconds: float) -> None:
        self.back_at = self._server.now() + seconds
        self._faults_at_leaving = self._server.faults.total()
        self.hang_up()

    def hang_up(self) -> None:
        client, self._client = self._client, None
        if client:
            client.close()
