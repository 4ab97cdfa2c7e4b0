"""How a room changes: one thing at a time, and stored before anyone hears of it.

Whatever would change a room, a command or a timer, first takes the room's turn. Within it, it
decides on events and hands them to `commit`, which stores them, applies them and tells the
audience, in that order. So what anyone has been told is on disk, a move that cannot be stored
has changed nothing, and a word and its timeout cannot both count: one of them has the turn first.
"""

from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress

from twisted.internet.defer import Deferred
from twisted.logger import Logger

from tlm.games.rules import Event, View
from tlm.messages import Push, Refusal
from tlm.rooms import eventlog, listing
from tlm.rooms.broadcast import Broadcaster
from tlm.rooms.context import RoomContext
from tlm.rooms.eventlog import Moment
from tlm.rooms.events import Left, Seated
from tlm.rooms.state import RoomState
from tlm.rooms.timers import GameClock
from tlm.rooms.views import Views
from tlm.store.backend import Job, in_one_transaction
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
        venue: RoomContext,
        table: RoomState,
        on_due: Callable[[], object],
        on_seating: Callable[[], None],
    ) -> None:
        self.venue = venue
        self.table = table
        self.audience = Broadcaster()
        self.time = GameClock(venue, on_due)
        self.moves: Counter[str] = Counter()  # In this game, by player.
        self.closed = False
        self.suspended = False
        self._lost = False
        self._on_seating = on_seating  # Called when people come or go, and at the close.
        self._busy = False
        self._waiting: list[Deferred[None]] = []  # Each connection waits here at most once.

    # `async with engine:` takes the room's turn.

    async def __aenter__(self) -> None:
        if self._busy:
            self._waiting.append(Deferred())
            await self._waiting[-1]
        self._busy = True
        if self.closed:
            self._pass_turn()
            raise RoomMoved if self._lost else RoomClosed

    async def __aexit__(self, _: object, error: BaseException | None, __: object) -> None:
        try:
            if isinstance(error, Exception) and not isinstance(error, Refusal):
                raise error
            self._tidy()
        except Exception:
            # Its state can no longer be trusted, but no other room's depends on it.
            log.failure("Game {game} failed, and its room is closed", game=self.table.game_id)
            self.close("The server failed in this room, and closed it. Sorry.")
            raise Refusal("internal", "The server failed in this room. Open a NEW one.") from None
        finally:
            self._pass_turn()

    def _pass_turn(self) -> None:
        self._busy = bool(self._waiting)
        if self._busy:  # Later, so that this command's reply goes out first.
            self.venue.clock.callLater(0, self._waiting.pop(0).callback, None)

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
        table: RoomState | None = None,
        mover: int | None = None,
        also: Job[None] | None = None,
        actor: str | None = None,
        but: str | None = None,
    ) -> Views:
        """Store, apply, announce. Returns the views as they were announced.

        `table` is a new one that these events begin. `mover` is the seat whose move this is.
        `also` shares the transaction. `actor` is the player who awaits a reply, and `but` one
        who gets no push, since the reply says it all.
        """
        when, began = when or self.time.moment(self.table), self.venue.clock.seconds()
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
        self.time.excuse(self.venue.clock.seconds() - began)
        if table:
            self.table, self.moves = table, Counter()
        for event in events:
            self.table.apply(event, when.game)
        if any(isinstance(event, (Seated, Left)) for event in events):
            self._on_seating()
        was_stalled = self.time.stalled
        if was_stalled or table:
            self.time.run_on(self.table)
        if was_stalled:
            self._tell_players("unstalled", "The server can save again. Play goes on.", actor)
        self.time.stumped.clear()
        if self.table.phase == "lobby":
            self.plan()  # The view shows the countdown.
        views = self.views()
        if events:
            self.audience.announce(self.table, events, views, actor, but)
        elif was_stalled and self.table.phase == "playing":
            self.audience.refresh(self.table, views, but)
        return views

    async def _store(
        self,
        table: RoomState,
        events: Sequence[Event],
        when: Moment,
        mover: int | None,
        actor: str | None,
        also: Job[None] | None,
    ) -> None:
        """The events, their statistics and their notices, in one transaction."""
        venue = self.venue
        move = None if mover is None else (mover, actor, self.time.response(table, mover, when))
        figures = eventlog.tally(table, events)
        notices = table.rules.notices(events, venue.context(when.game)) if events else []
        await venue.database.run(
            in_one_transaction(
                also,
                eventlog.entry(table, events, when, move, venue.node),
                listing.entry(table, events) if venue.node else None,
                eventlog.publicity(table, figures, notices, venue.outbox)
                if figures or notices
                else None,
            )
        )
        if figures and table.game.key in venue.on_tally:
            venue.on_tally[table.game.key]()
        for trigger in venue.on_notice if notices else ():
            trigger()

    def _tell_players(self, event: str, text: str, actor: str | None) -> None:
        if self.table.phase == "playing":
            if actor and actor in self.audience:
                self.audience[actor].hold_pushes()
            self.audience.tell(Push(event, text))

    def views(self) -> Views:
        return self.time.views(self.table, list(self.audience.watchers.values()))

    def view(self, seat: int | None) -> View:
        return self.views()[seat]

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
        self.venue.database.run_eventually(eventlog.closing(self.table, self.venue.clock.seconds()))
        while self.audience:
            self.audience.show_out(next(iter(self.audience)), reason)


def in_background(work: Awaitable[None]) -> None:
    """For work that nobody awaits. If it is refused, the timekeeper brings it round again."""

    async def run() -> None:
        with suppress(Refusal):
            await work

    Deferred.fromCoroutine(run())
