"""How a room changes: one thing at a time, and stored before anyone hears of it.

Whatever would change a room, a command or a timer, first takes the room's `turn`. Within it, it
decides on events and hands them to `commit`, which stores them, applies them and tells the
audience, in that order. So what anyone has been told is on disk, a move that cannot be stored
has changed nothing, and a word and its timeout cannot both count: one of them has the turn first.
"""

from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress

from twisted.internet.defer import Deferred, DeferredLock
from twisted.logger import Logger

from tlm.games.rules import Event, View
from tlm.messages import Push, Refusal
from tlm.rooms import journal, listing
from tlm.rooms.audience import Audience
from tlm.rooms.events import Left, Seated
from tlm.rooms.journal import Moment
from tlm.rooms.table import Table
from tlm.rooms.timekeeper import Timekeeper
from tlm.rooms.venue import Venue
from tlm.store.backend import Job, together
from tlm.store.database import OutcomeUnknown, StoreRefusal
from tlm.store.games import RoomMoved

log = Logger()

MAX_EVENTS = 100_000  # In one game's log. It bounds the time to rebuild a room.


class RoomClosed(Refusal):
    def __init__(self) -> None:
        super().__init__("no_such_room", "That room has closed. ROOMS lists the open ones.")


class Engine:
    def __init__(
        self,
        venue: Venue,
        table: Table,
        on_due: Callable[[], object],
        on_seating: Callable[[], None],
    ) -> None:
        self.venue = venue
        self.table = table
        self.audience = Audience()
        self.time = Timekeeper(venue, on_due)
        self.closed = False
        self.suspended = False
        self._lost = False
        self._on_seating = on_seating  # Called when people come or go, and at the close.
        self._lock = DeferredLock()  # Each connection waits here at most once.

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        await self._lock.acquire()
        try:
            if self.closed:
                raise RoomMoved if self._lost else RoomClosed
            try:
                yield
            finally:
                self._tidy()
        except Refusal:
            raise
        except Exception:
            # Its state can no longer be trusted, but no other room's depends on it.
            log.failure("Game {game} failed, and its room is closed", game=self.table.game_id)
            self.close("The server failed in this room, and closed it. Sorry.")
            raise Refusal("internal", "The server failed in this room. Open a NEW one.") from None
        finally:
            if self._lock.waiting:  # Later, so that this command's reply goes out first.
                self.venue.clock.callLater(0, self._lock.release)
            else:
                self._lock.release()

    def _tidy(self) -> None:
        table = self.table
        lives_on = table.game.stand_in or table.rules.keep_until > self.venue.clock.seconds()
        if not table.people and not (table.phase == "playing" and lives_on):
            self.close("The last player has left, so the room is closed.")
        elif table.seq - table.first_seq >= MAX_EVENTS:
            self.close(f"The room is closed: its game reached the limit of {MAX_EVENTS:,} events.")
        else:
            self.plan()

    def plan(self) -> None:
        self.time.plan(self.table, self.attended)

    @property
    def attended(self) -> bool:
        return not self.audience.keys().isdisjoint(self.table.people)

    async def commit(
        self,
        events: Sequence[Event],
        when: Moment | None = None,
        *,
        table: Table | None = None,
        mover: int | None = None,
        also: Job[None] | None = None,
        actor: str | None = None,
        but: str | None = None,
    ) -> None:
        """Store, apply, announce.

        `table` is a new one that these events begin. `mover` is the seat whose move this is.
        `also` shares the transaction. `actor` is the player who awaits a reply, and `but` one
        who gets no push, since the reply says it all.
        """
        when = when or self.time.moment(self.table)
        try:
            await self._store(table or self.table, events, when, mover, actor, also)
        except (RoomMoved, OutcomeUnknown):
            self.lose()
            raise
        except StoreRefusal:
            if not self.time.stalled:
                self.time.stall(self.table)
                self._tell_players(
                    "stalled", "The server cannot save. The clock is stopped.", actor
                )
            raise
        self.table = table or self.table
        for event in events:
            self.table.apply(event, when.game)
        if any(isinstance(event, Seated | Left) for event in events):
            self._on_seating()
        was_stalled = self.time.stalled
        if was_stalled or table:
            self.time.run_on(self.table)
        if was_stalled:
            self._tell_players("unstalled", "The server can save again. Play goes on.", actor)
        self.time.stumped.clear()
        if events:
            if self.table.phase == "lobby":
                self.plan()  # The view shows the countdown.
            self.audience.announce(self.table, events, self.views(), actor, but)
        elif was_stalled and self.table.phase == "playing":
            self.audience.refresh(self.table, self.views(), but)

    async def _store(
        self,
        table: Table,
        events: Sequence[Event],
        when: Moment,
        mover: int | None,
        actor: str | None,
        also: Job[None] | None,
    ) -> None:
        """The events, their statistics and their notices, in one transaction."""
        venue = self.venue
        move = None if mover is None else (mover, actor, self.time.response(table, mover, when))
        figures = journal.tally(table, events)
        notices = table.rules.notices(events, venue.context(when.game)) if events else []
        await venue.database.run(
            together(
                also,
                journal.entry(table, events, when, move, venue.node),
                listing.entry(table, events) if venue.node else None,
                journal.publicity(table, figures, notices, venue.outbox),
            )
        )
        if figures and table.game.key in venue.on_tally:
            venue.on_tally[table.game.key]()
        for nudge in venue.on_notice if notices else ():
            nudge()

    def _tell_players(self, event: str, text: str, actor: str | None) -> None:
        if self.table.phase == "playing":
            if actor and actor in self.audience:
                self.audience[actor].hold_pushes()
            self.audience.tell(Push(event, text))

    def views(self) -> Callable[[int | None], View]:
        view_for, watchers = self.time.views(self.table), list(self.audience.watchers.values())

        def with_watchers(seat: int | None) -> View:
            view = view_for(seat)
            view["watchers"] = watchers if seat is not None and seat == view["host"] else []
            return view

        return with_watchers

    def view(self, seat: int | None) -> View:
        return self.views()(seat)

    def lose(self) -> None:
        """The store may know more than this table does. The room goes on, rebuilt from there."""
        if not self.closed:
            self.closed = self._lost = True
            self.time.end()
            self._on_seating()
            for tell in self.venue.on_lost:
                tell(self.table.code)

    def close(self, reason: str) -> None:
        if self.closed:
            return
        self.closed = True
        self.time.end()
        self._on_seating()
        self.venue.database.run_eventually(journal.closing(self.table, self.venue.clock.seconds()))
        while self.audience:
            self.audience.show_out(next(iter(self.audience)), reason)


def in_background(work: Awaitable[None]) -> None:
    """For work that nobody awaits. If it is refused, the timekeeper brings it round again."""

    async def run() -> None:
        with suppress(Refusal):
            await work

    Deferred.fromCoroutine(run())
