"""Runs a tournament: looks at what is stored, and takes whichever step is due.

It keeps no state in memory, so after a crash it simply reads the store again. Every node that has
someone in the tournament runs a director. The store lets only one of them take each step.
"""

from collections.abc import Callable, Collection
from contextlib import suppress
from typing import Any, Concatenate, NamedTuple, ParamSpec

from twisted.internet.defer import Deferred, gatherResults
from twisted.internet.task import deferLater

from tlm.background import in_background
from tlm.cluster.bus import NodeBus
from tlm.messages import Refusal
from tlm.rooms.events import Opened, Seated
from tlm.rooms.registry import RoomRegistry
from tlm.rooms.timers import RECONNECT_SECONDS
from tlm.store import tournaments
from tlm.store.backend import Cursor, Job, T
from tlm.store.tournaments import Header, Table, TableTaken
from tlm.tournaments import pairing, scoring, steps
from tlm.tournaments.views import Snapshot

ABSENT_SECONDS = 60  # Away for longer, a player is left out of the next round.
LINGER_SECONDS = 5  # How long a table shows its result, if the break is long enough.
TABLES_AT_ONCE = 8  # Then other connections get a turn.

P = ParamSpec("P")


class Process(NamedTuple):
    """This server process, as tournaments need to know it."""

    id: str
    live: Callable[[], Collection[str] | None]  # The ids of all that are running, if known.


class Director:
    """Pairs the rounds of one tournament, opens its tables and scores them."""

    def __init__(self, code: str, rooms: RoomRegistry, bus: NodeBus, process: Process) -> None:
        self._code, self._rooms, self._bus, self._process = code, rooms, bus, process
        self._context = rooms.context

    async def change(
        self, step: Callable[Concatenate[Cursor, Header, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        def bound(cursor: Cursor, header: Header) -> T:
            return step(cursor, header, *args, **kwargs)

        context = self._context
        result = await context.database.run(tournaments.change, self._code, context.wall(), bound)
        self._bus.tell_others("tournament_changed", self._code)
        return result

    async def step(self, now: Snapshot, connected: Collection[str]) -> bool:
        """Takes the step that is due. `connected` is the players who are in it on this node.

        Returns whether it changed anything, so another may be due.
        """
        if now.header.phase == "over":
            return False
        if await self._note_lost_connections(now) or await self._note_returns(now, connected):
            return True
        if now.header.phase == "playing":
            return await self._tend_tables(now)
        if self.seconds_to_next_round(now) == 0:
            await self._begin_round(now)
            return True
        return False

    async def _note_lost_connections(self, now: Snapshot) -> bool:
        """Mark as away the players of a dead process, which could not do so itself."""
        if (live := self._process.live()) is None:
            return False
        gone = {e.player: e.process for e in now.playing if e.process and e.process not in live}
        if gone:
            # They need a moment to find the server again, so they count as away only after that.
            wall = self._context.wall() + RECONNECT_SECONDS
            await self.change(lambda c, header: tournaments.set_away(c, header.code, gone, wall))
        return bool(gone)

    async def _note_returns(self, now: Snapshot, connected: Collection[str]) -> bool:
        """Mark as present those who are stored as away, but are connected here.

        That happens if the store refused their RESUME, or if this node was taken for dead.
        """
        back = [e.player for e in now.playing if e.process is None and e.player in connected]
        if not back or self._process.live() is None:
            return False
        process = self._process.id
        await self.change(lambda c, header: tournaments.set_back(c, header.code, back, process))
        return True

    def seconds_to_next_round(self, now: Snapshot) -> float | None:
        """None if it is waiting for the organiser, or for any player to be connected."""
        left = now.seconds_left(wall := self._context.wall())
        if left is None or not any(entrant.process for entrant in now.playing):
            return None
        waits = (round((entrant.away_since or 0) - wall, 3) for entrant in now.playing)
        return max([left, *(wait for wait in waits if wait <= RECONNECT_SECONDS)])

    async def _begin_round(self, now: Snapshot) -> None:
        context, header = self._context.for_rules(), now.header
        points = {
            row.entrant.player: row.points
            for row in now.standings
            if row.entrant.status == "playing"
            and (row.entrant.away_since or context.wall) > context.wall - ABSENT_SECONDS
        }
        await self._next_turn()
        tables = pairing.pair(now.game, points, now.pairings, context.random)
        await self._next_turn()
        share, number = now.game.tournament.share, header.round + 1
        served = share(header.options, number, context) if share else None
        await self.change(steps.begin_round, number, tables, served)

    async def _tend_tables(self, now: Snapshot) -> bool:
        header, running = now.header, [table for table in now.tables if not table.is_over]
        if not running:
            points = scoring.round_points(now.game, [p for t in now.seats.values() for p in t])
            await self.change(steps.end_round, header.round, points, self._context.wall())
        elif ended := [t for t in running if t.has_ended or (header.stopping and not t.room)]:
            await self.change(steps.record_tables, now.game, header.round, ended)
        elif header.stopping:
            reason = "The organiser has ended the round."
            closed = [self._bus.ask_all("close_room", table.room, reason) for table in running]
            answers = await gatherResults([in_background("Closing a table", c) for c in closed])
            if not all(any(answer or ()) for answer in answers):
                raise Refusal("room_unavailable", "A table is out of reach.")  # It is tried again.
            return False  # Each room's node reports its end.
        elif unopened := [table for table in running if table.room is None]:
            await self._open_tables(now, unopened[:TABLES_AT_ONCE])
        else:
            return False
        return True

    async def _open_tables(self, now: Snapshot, tables: list[Table]) -> None:
        opening = [in_background("Opening a table", self._open(now, table)) for table in tables]
        opened = await gatherResults(opening)
        if not all(opened):
            raise Refusal("room_unavailable", "A table could not be opened.")
        await self.change(lambda cursor, header: None)  # So that every node looks again.

    async def _open(self, now: Snapshot, table: Table) -> bool:
        header = now.header
        label = {"tournament": header.code, "round": header.round, "number": table.number}
        linger = min(LINGER_SECONDS, header.break_seconds / 2)
        opened = Opened(
            header.options,
            False,
            False,
            now.chat,
            served=header.served,
            arranged=label,
            linger=linger,
        )
        seated = (now.entrants.get(seat.player or "") for seat in now.seats[table.number])
        arrivals = [e and Seated(e.player, e.name, declared=e.bot) for e in seated]

        def claim(room: str, game_id: str) -> Job[None]:
            return lambda c: tournaments.claim_table(c, header, table.number, room, game_id)

        with suppress(TableTaken):
            await self._rooms.arrange(now.game, opened, arrivals, header.origin, claim)
        return True

    def _next_turn(self) -> Deferred[Any]:
        return deferLater(self._context.clock, 0)
