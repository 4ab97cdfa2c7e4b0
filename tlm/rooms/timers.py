"""A room's clock and its one timer.

A game has its own time, which stands still while the server is at fault: after a restart, until
the players are back, and while the store refuses to write. It then goes on from the last stored
event. Rules see only that time, so downtime costs nobody a turn or a bonus.
"""

from collections.abc import Callable, Sequence
from enum import StrEnum, auto
from typing import TypeAlias

from twisted.internet.interfaces import IDelayedCall

from tlm.rooms import seating
from tlm.rooms.context import RoomContext
from tlm.rooms.eventlog import Moment
from tlm.rooms.state import RoomState
from tlm.rooms.views import Views

WARNING_SECONDS = 10
COUNTDOWN_SECONDS = 10
DESERTED_SECONDS = 60  # How long stand-ins play on after the last person has left.
RELOAD_PACES = 5  # A stand-in's wait after a drop, so that reloading a page costs no card.
RECONNECT_SECONDS = 30
LEAST_AFTER_RESTART = 5  # Seconds that whoever is on turn has, once everyone is back.
RETRY_SECONDS = 3
HICCUP_SECONDS = 1  # A commit or a timer that is later than this does not count as playing time.


class Chore(StrEnum):  # A plain Enum is slow to hash.
    DEADLINE = auto()
    WARNING = auto()
    COUNTDOWN = auto()
    ROLL_CALL = auto()
    ABANDON = auto()
    DESERTED = auto()
    GHOST = auto()


Item: TypeAlias = Chore | int  # A number is the seat of a bot that is due to move.


class GameClock:
    def __init__(self, venue: RoomContext, on_due: Callable[[], object]) -> None:
        self._venue = venue
        self._clock = venue.clock
        self._on_due = on_due
        self._agenda: dict[Item, float] = {}
        self._timer: IDelayedCall | None = None
        self._zero = self._clock.seconds()  # When the game's clock read 0.
        self._grace_ends = 0.0
        self._warning_for: float | None = None
        self._interrupted_at = -1.0
        self._ended = False
        self.awaited: set[str] = set()  # Who was connected when the server went down.
        self.stalled = False
        self.thinking: set[int] = set()  # Bots whose search is with a worker.
        self.stumped: set[int] = set()  # Bots with no move until something changes.

    # The game's time.

    def moment(self, table: RoomState, wall: float | None = None) -> Moment:
        wall = self._clock.seconds() if wall is None else wall
        return Moment(wall, max(table.time, 0 if self.stalled else round(wall - self._zero, 3)))

    def seconds_left(self, table: RoomState) -> float | None:
        if table.phase == "lobby" and Chore.COUNTDOWN in self._agenda:
            return self._agenda[Chore.COUNTDOWN] - self._clock.seconds()
        if (deadline := table.rules.deadline) is None:
            return None
        if self.stalled:
            return deadline - table.time
        return self._zero + deadline - self._clock.seconds()

    @property
    def in_grace(self) -> bool:
        return self._clock.seconds() < self._grace_ends

    def views(self, table: RoomState, watchers: Sequence[str] = ()) -> Views:
        paused = (self.stalled or self.in_grace) and table.rules.deadline is not None
        context = self._venue.context(table.time)
        return Views(table, context, self.seconds_left(table), paused, self._venue.chat, watchers)

    def response(self, table: RoomState, seat: int, when: Moment) -> float | None:
        """The seconds that a move took; not known if the clock was stopped meanwhile."""
        since = table.rules.waiting_since(seat)
        return None if since <= self._interrupted_at else round(when.game - since, 3)

    def excuse(self, seconds: float) -> None:
        """The server kept everyone waiting for this long."""
        if seconds > HICCUP_SECONDS:
            self._zero += seconds

    def stall(self, table: RoomState) -> None:
        self.stalled, self._interrupted_at = True, table.time

    def run_on(self, table: RoomState) -> None:
        """Let time go on from the table's last event, once any grace is over."""
        self.stalled = False
        self._interrupted_at = min(
            self._interrupted_at, table.time if table.phase == "playing" else -1
        )
        self._zero = max(self._clock.seconds(), self._grace_ends) - table.time

    def begin_grace(self, table: RoomState) -> None:
        self._grace_ends = self._clock.seconds() + RECONNECT_SECONDS
        self._interrupted_at = table.time
        people = table.people
        # If all were away, that may be only from a restart just before this one.
        self.awaited = {p for p in people if not table.seats[people[p]].away} or set(people)
        self.run_on(table)

    def end_grace(self, table: RoomState) -> None:
        deadline = table.rules.deadline
        short_by = 0 if deadline is None else LEAST_AFTER_RESTART - (deadline - table.time)
        self._grace_ends = min(self._grace_ends, self._clock.seconds() + max(0, short_by))
        if not self.stalled:
            self.run_on(table)

    # What is due, and when.

    def plan(self, table: RoomState, attended: bool) -> None:
        """Set the timer for whatever comes next. Called after every change."""
        if self._ended:
            return
        kept = table.rules.keep_until - self._clock.seconds()
        self._keep(Chore.ABANDON, not attended, max(kept, table.game.abandon_minutes * 60))
        self._keep(Chore.DESERTED, not table.people, max(kept, DESERTED_SECONDS))
        self._keep(Chore.ROLL_CALL, self.stalled, RETRY_SECONDS)
        if self.in_grace:
            self._agenda.setdefault(Chore.ROLL_CALL, self._grace_ends)
        moving = not (self.stalled or self.in_grace)
        among_strangers = moving and table.phase == "lobby" and table.opened.countdown
        self._plan_countdown(table, among_strangers)
        self._agenda.pop(Chore.GHOST, None)
        if among_strangers and attended and (ghost := seating.longest_away(table)):
            self._agenda[Chore.GHOST] = self._zero + ghost.away_since + seating.GHOST_SECONDS
        self._plan_deadline(table.rules.deadline if moving else None)
        self._plan_bots(table, moving and table.phase == "playing")
        self._set_timer()

    def _plan_countdown(self, table: RoomState, wanted: bool) -> None:
        ready = wanted and (
            table.is_full or sum(not seat.away for seat in table.seats) >= table.game.min_seats
        )
        self._keep(Chore.COUNTDOWN, ready, COUNTDOWN_SECONDS)
        if ready and table.is_full:
            self._agenda[Chore.COUNTDOWN] = self._clock.seconds()

    def _plan_deadline(self, deadline: float | None) -> None:
        if deadline != self._warning_for:
            self._warning_for = deadline
            self._agenda.pop(Chore.WARNING, None)
            if deadline and self._zero + deadline - WARNING_SECONDS > self._clock.seconds() + 0.01:
                self._agenda[Chore.WARNING] = self._zero + deadline - WARNING_SECONDS
        self._agenda.pop(Chore.DEADLINE, None)
        if deadline is not None:
            self._agenda[Chore.DEADLINE] = self._zero + deadline

    def _plan_bots(self, table: RoomState, wanted: bool) -> None:
        for seat in range(len(table.seats)):
            level = table.bot_at(seat) if wanted else None
            if level is None or seat in self.stumped or seat in self.thinking:
                self._agenda.pop(seat, None)
            else:
                seconds = self._patience(table, seat, level)
                self._keep(seat, seconds is not None, seconds or 0)

    def _patience(self, table: RoomState, seat: int, level: str) -> float | None:
        left = self.seconds_left(table)
        paces = table.game.bots[level].patience(self.views(table)[seat], self._venue.random)
        if paces is None:
            return None
        pace = float(table.opened.options["pace"])
        seconds = max(table.game.least_bot_seconds, paces * pace)
        if table.seats[seat].away:
            away_for = self.moment(table).game - table.seats[seat].away_since
            seconds = max(seconds, RELOAD_PACES * pace - away_for)
        # However slow the pace, it doesn't time out.
        return min(seconds, left * 0.8) if left and table.rules.awaits(seat) else seconds

    def _keep(self, item: Item, wanted: bool, seconds: float) -> None:
        """Put an item on the agenda, leave it there if it is, or take it off."""
        if wanted:
            self._agenda.setdefault(item, self._clock.seconds() + seconds)
        else:
            self._agenda.pop(item, None)

    def note_life(self) -> None:
        """A move from someone with no connection shows that the room is not abandoned."""
        self._agenda.pop(Chore.ABANDON, None)

    def take_due(self) -> Item | None:
        item = min(self._agenda, key=self._agenda.__getitem__, default=None)
        # A timer may fire a hair early.
        if item is None or self._agenda[item] > self._clock.seconds() + 1e-4:
            return None
        late = self._clock.seconds() - self._agenda.pop(item)
        if item is Chore.DEADLINE and late > HICCUP_SECONDS:
            # The server was frozen, and a move that was sent in time may be waiting to be read.
            self.excuse(late + HICCUP_SECONDS)
        return item

    def _set_timer(self) -> None:
        due = min(self._agenda.values(), default=None)
        if self._timer is not None and self._timer.active():
            # Most moves put the deadline back. It is cheaper to wake once for nothing.
            if due is not None and self._timer.getTime() <= due:
                return
            self._timer.cancel()
        if due is not None:
            self._timer = self._clock.callLater(max(0, due - self._clock.seconds()), self._on_due)

    def end(self) -> None:
        self._ended = True
        self._agenda.clear()
        self._set_timer()
