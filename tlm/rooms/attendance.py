"""Who is in a room: coming, going, and carrying on after a restart. `Room` adds the playing."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, cast

from tlm.games.game import Game
from tlm.messages import Refusal, Reply
from tlm.rooms import chores, seating, wording
from tlm.rooms.context import JoinRequest, Listener, RoomContext
from tlm.rooms.engine import Engine, in_background
from tlm.rooms.events import Renamed, Seated
from tlm.rooms.interfaces import RoomHandle
from tlm.rooms.state import NOBODY, RoomState
from tlm.store import listings
from tlm.store.backend import Job, in_one_transaction

MAX_SPECTATORS = 200


class Attendance:
    is_adrift = False  # Only a link to a room can lose touch with it.

    def __init__(
        self,
        venue: RoomContext,
        table: RoomState,
        seats: dict[str, Any],
        on_close: Callable[[], None],
    ) -> None:
        self._venue = venue
        self._engine = Engine(venue, table, self._on_due, self._index_seats)
        self._audience = self._engine.audience
        self._seats = seats  # The server's index of who is seated where.
        self._indexed: set[str] = set()
        self._unlist = on_close
        self._arriving = 0  # Players whose JOIN is waiting its turn.

    @property
    def table(self) -> RoomState:
        return self._engine.table

    @property
    def code(self) -> str:
        return self.table.code

    @property
    def game(self) -> Game:
        return self.table.game

    @property
    def has_started(self) -> bool:
        return self.table.phase != "lobby"

    def is_seated(self, player: str) -> bool:
        return player in self.table.people

    # Coming and going.

    async def join(self, request: JoinRequest) -> Reply:
        player = request.player
        self._arriving += 1
        try:
            async with self._engine:
                if player not in self.table.people:  # Two callers may ask for one seat at once.
                    await self._seat(request)
                return self.glance(player)
        finally:
            self._arriving -= 1

    async def _seat(self, request: JoinRequest) -> None:
        player, name, listener, create_player = request
        seating.check_welcome(self.table, request)
        arrival = Seated(player, name, away=listener is None)
        events = seating.join(self.table, arrival, self._venue.context(0))
        if listener and not self._engine.time.in_grace:
            events += seating.hand_over(self.table, self._audience, [player])
        if self._venue.node:  # There, the enrolment is stored already, and this is only a check.
            create_player = in_one_transaction(
                partial(listings.check_unseated, player=player, room=self.code), create_player
            )
        await self._engine.commit(events, also=create_player)
        self._admit(request)

    async def watch(self, request: JoinRequest) -> Reply:
        async with self._engine:
            seating.check_welcome(self.table, request)
            if len(self._audience.watchers) >= MAX_SPECTATORS:
                raise Refusal("room_full", f"It has {MAX_SPECTATORS} spectators. Try again later.")
            if request.create_player:
                await self._venue.database.run(request.create_player)
            self._admit(request)
            self._audience.watchers[request.player] = request.name
            return self.glance(request.player)

    def _admit(self, request: JoinRequest) -> None:
        if request.listener:
            self._audience.admit(request.player, request.name, request.listener)
            request.listener.show_in(cast(RoomHandle, self))

    async def leave(
        self, player: str, also: Job[None] | None = None, for_good: bool = False
    ) -> int | None:
        """Returns the score that the player leaves with; None for a spectator."""
        async with self._engine:
            score = None
            if player in self.table.people:
                seat = self.table.people[player]
                score = self.table.rules.final_score(seat) if self.has_started else 0
                when = self._engine.time.moment(self.table)
                context = self._venue.context(when.game)
                events = seating.leave(self.table, player, self._audience, context)
                await self._engine.commit(events, when, also=also, but=player)
            elif also:
                await self._venue.database.run(also)
            self._audience.show_out(player)
            self._wait_no_longer()
            if for_good and [seat.player for seat in self.table.seats] == [player]:
                self._engine.close("Its player has quit, so the room is closed.")  # Even a daily.
            return score

    def drop(self, player: str, succeeded: bool = False) -> None:
        """The player's connection is gone. A seat waits, and sees no gap if another succeeds it."""
        if succeeded and player in self.table.people:
            return
        if self._audience.remove(player) and player in self.table.people:
            self._call_roll()

    async def come_back(self, request: JoinRequest) -> Reply:
        player = request.player
        async with self._engine:
            self._seat_of(player)  # The host may have been quicker.
            self._admit(request)
            with suppress(Refusal):  # A full disk keeps nobody from their seat.
                await chores.call_roll(self._engine, but=player)
            return self.glance(player)

    async def rename(self, player: str, name: str, also: Job[None] | None) -> None:
        async with self._engine:
            if (seat := self.table.people.get(player)) is None:
                if also:
                    await self._venue.database.run(also)
            else:
                renamed = Renamed(seat, self.table.seats[seat].name, name)
                await self._engine.commit([renamed], also=also, actor=player)
            self._audience.rename(player, name)

    def glance(self, player: str) -> Reply:
        view = self._engine.view(self.table.people.get(player))
        text = "\n".join(wording.glance(view, self.table.game))
        return Reply(text, {"room": self.table.code, "view": view})

    def _seat_of(self, player: str) -> int:
        if (seat := self.table.people.get(player)) is None:
            raise Refusal("watching", "You are only watching. LEAVE, then JOIN a room to play.")
        return seat

    # For the hall.

    def welcomes(self, request: JoinRequest) -> bool:
        """Whether to seat someone here who asked for the game by its name."""
        table = self.table
        return (
            table.takes_newcomers
            and table.is_for_anyone
            and self._arriving < table.free_seats
            and (self._arriving > 0 or self._engine.attended)
            and not table.bars(request.player, request.name, request.origin)
        )

    def listener_of(self, player: str) -> Listener | None:
        return self._audience.get(player)

    async def give_up(self) -> None:
        """Leave the room to another node, once what is under way is done."""
        with suppress(Refusal):
            async with self._engine:
                self._engine.lose()

    def recover(self) -> None:
        """Carry on after a restart, when nobody is connected yet."""
        self._index_seats()
        self._engine.time.begin_grace(self.table)
        self._call_roll()

    def suspend(self) -> None:
        """The server is stopping. The room stays in the store as it is."""
        self._engine.time.end()
        self._engine.suspended = True

    def _wait_no_longer(self) -> None:
        """Whoever has gone may be the last one that a restarted room was waiting for."""
        if self._engine.time.in_grace:
            self._call_roll()

    def _call_roll(self) -> None:
        async def call() -> None:
            async with self._engine:
                await chores.call_roll(self._engine)

        if not self._engine.suspended:
            in_background(call())

    def _on_due(self) -> None:
        in_background(chores.do_next(self._engine))

    def _index_seats(self) -> None:
        seated = set() if self._engine.closed else set(self.table.people) - {NOBODY}
        for player in self._indexed - seated:
            if self._seats.get(player) is self:
                del self._seats[player]
        self._seats.update(dict.fromkeys(seated, self))
        self._indexed = seated
        if self._engine.closed:
            self._unlist()
