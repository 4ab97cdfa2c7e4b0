"""A tournament on one node: its members who are connected here, and keeping them up to date."""

from collections.abc import Callable
from typing import Concatenate, ParamSpec, Protocol

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IDelayedCall
from twisted.internet.task import deferLater
from twisted.python.failure import Failure

from tlm.background import BackgroundJob, in_background
from tlm.cluster.bus import NodeBus
from tlm.messages import Push, Refusal
from tlm.rooms.registry import RoomRegistry
from tlm.store import tournaments
from tlm.store.backend import Cursor, T
from tlm.store.tournaments import Header, Tournament
from tlm.tournaments.director import Director, Process
from tlm.tournaments.views import Snapshot

MEMBERS_AT_ONCE = 16  # Then other connections get a turn.
# Each view lists every player, so a large tournament sends them less often: once a second at 256.
REST_PER_PERSON = 1 / 256
PEOPLE_WITHOUT_REST = 32

P = ParamSpec("P")


class Member(Protocol):
    """A connection that is in the tournament."""

    async def follow(self, now: Snapshot) -> None:
        """Go to the table that `now` gives its player, if they are not there."""

    def show(self, now: Snapshot) -> bool:
        """Returns whether it sent a view."""

    def hear(self, chat: Push) -> None: ...


class Lobby:
    """Holds this node's latest copy of a tournament, and passes each change on to its members."""

    def __init__(
        self,
        stored: Tournament,
        rooms: RoomRegistry,
        bus: NodeBus,
        process: Process,
        on_empty: Callable[["Lobby"], None],
    ) -> None:
        self.code, self.rooms, self.process = stored.header.code, rooms, process
        self.context, self.game = rooms.context, rooms.games[stored.header.kind]
        self.members: dict[str, Member] = {}
        self.visitors = 0  # How many joins or changes are under way.
        self.now = self._snapshot(stored)
        self._bus, self._on_empty = bus, on_empty
        self._director = Director(self.code, rooms, bus, process)
        self._job = BackgroundJob(self.context.clock, "Running a tournament", self._catch_up)
        self._timer: IDelayedCall | None = None
        self._readers: list[Deferred[Snapshot]] = []  # Callers that wait for the next read.
        self._is_reading = self._is_stopped = False
        self._rest_until = 0.0

    def _snapshot(self, stored: Tournament) -> Snapshot:
        return Snapshot(stored, self.game, self.context.chat)

    def trigger(self) -> None:
        self._job.trigger()

    def stop(self) -> None:
        self._is_stopped = True
        self._set_timer(None)
        self._job.stopService()

    async def change(
        self, step: Callable[Concatenate[Cursor, Header, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        self.visitors += 1
        try:
            return await self._director.change(step, *args, **kwargs)
        finally:  # Also if its outcome is unknown.
            self.visitors -= 1
            self.context.clock.callLater(0, self.trigger)

    def note_away(self, player: str) -> None:
        if self._is_stopped:  # The server is going down, which is not the player's doing.
            return
        gone, wall = {player: self.process.id}, self.context.wall()
        noted = self.change(lambda c, now: tournaments.set_away(c, now.code, gone, wall))
        in_background("Noting who is connected", noted)

    def read(self) -> Deferred[Snapshot]:
        """The tournament with every change so far. Concurrent callers share one read."""
        self._readers.append(done := Deferred[Snapshot]())
        if not self._is_reading:
            self._read_for_readers()
        return done

    def _read_for_readers(self) -> None:
        readers, self._readers = self._readers, []
        self._is_reading = bool(readers)
        if readers:
            reading = self.context.database.run(tournaments.load, self.code)
            reading.addCallback(self._keep).addBoth(self._answer, readers)

    def _keep(self, stored: Tournament | None) -> Snapshot:
        if stored is None:
            raise Refusal("no_such_room", "That tournament is no longer kept.")
        if stored != self.now.stored:
            self.now = self._snapshot(stored)
        return self.now

    def _answer(self, outcome: Snapshot | Failure, readers: list[Deferred[Snapshot]]) -> None:
        for reader in readers:
            if isinstance(outcome, Failure):
                reader.errback(outcome)
            else:
                reader.callback(outcome)
        self._read_for_readers()

    async def _catch_up(self) -> None:
        has_stepped = True
        while has_stepped:
            now = await self.read()
            # Players go to each table as soon as it is open, because its clock is running.
            await self._move_members(now)
            has_stepped = await self._director.step(now, self.members)
        wait = self._director.seconds_to_next_round(now)
        if (rest := self._rest_until - self.context.clock.seconds()) > 0:
            wait = rest if wait is None else min(wait, rest)
        else:
            await self._show_members()
        self._set_timer(wait)
        if not (self.members or self.visitors):
            self._on_empty(self)

    async def _move_members(self, now: Snapshot) -> None:
        for member in list(self.members.values()):
            await member.follow(now)

    async def _show_members(self) -> None:
        sent = 0
        for member in list(self.members.values()):
            if member.show(self.now) and (sent := sent + 1) % MEMBERS_AT_ONCE == 0:
                await deferLater(self.context.clock, 0)
        # Many views hold up the reactor. A burst of long ones gets a slow reader dropped.
        people = max(sent, len(self.now.standings))
        if sent and people > PEOPLE_WITHOUT_REST:
            self._rest_until = self.context.clock.seconds() + people * REST_PER_PERSON

    def _set_timer(self, seconds: float | None) -> None:
        if self._timer and self._timer.active():
            self._timer.cancel()
        if seconds is not None and not self._is_stopped:
            self._timer = self.context.clock.callLater(seconds, self.trigger)

    def say(self, chat: Push) -> None:
        self.hear(chat)
        self._bus.tell_others("tournament_chat", self.code, chat.text, chat.fields, chat.speaker)

    def hear(self, chat: Push) -> None:
        for player, member in list(self.members.items()):
            if player != chat.speaker:
                member.hear(chat)
