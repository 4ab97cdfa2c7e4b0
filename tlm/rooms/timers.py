"""A room's clock, and its one timer."""

from collections.abc import Callable
from enum import StrEnum, auto
from typing import TypeAlias

from twisted.internet.interfaces import IDelayedCall, IReactorTime

from tlm.rooms import seating
from tlm.rooms.context import RoomContext
from tlm.rooms.state import RoomState
from tlm.rooms.views import Views

WARNING_SECONDS = 10
COUNTDOWN_SECONDS = 10
EMPTY_SECONDS = 60  # How long bots play on after the last person has left.
RELOAD_PACES = 5  # A bot's wait after a player drops, so that reloading a page costs no card.
RECONNECT_SECONDS = 30
LEAST_AFTER_RESTART = 5  # Seconds that whoever is on turn has, once everyone is back.
RETRY_SECONDS = 3
MAX_LAG_SECONDS = 1  # A commit or a timer that is later than this does not count as playing time.


class GameClock:
    """A game's own time, which stands still while the server is at fault.

    That is while the store refuses to write, and in the grace period after a restart, until the
    players are back. Rules see only this time, so downtime costs nobody a turn or a bonus.
    """

    def __init__(self, clock: IReactorTime) -> None:
        self._clock = clock
        self.zero = clock.seconds()  # The reactor's time at which the game's was 0.
        self.grace_ends = 0.0
        self.awaited: set[str] = set()  # Who was connected when the server went down.
        self.stalled = False
        self._interrupted_at = -1.0

    @property
    def in_grace(self) -> bool:
        return self._clock.seconds() < self.grace_ends

    @property
    def is_stopped(self) -> bool:
        return self.stalled or self.in_grace

    def game_time(self, state: RoomState, at: float | None = None) -> float:
        at = self._clock.seconds() if at is None else at
        return max(state.time, 0 if self.stalled else round(at - self.zero, 3))

    def response_time(self, state: RoomState, seat: int, moved_at: float) -> float | None:
        """The seconds that a move took; not known if the clock was stopped meanwhile."""
        since = state.rules.waiting_since(seat)
        return None if since <= self._interrupted_at else round(moved_at - since, 3)

    def add_pause(self, seconds: float) -> None:
        """The server kept everyone waiting for this long."""
        if seconds > MAX_LAG_SECONDS:
            self.zero += seconds

    def stall(self, state: RoomState) -> None:
        self.stalled, self._interrupted_at = True, state.time

    def resume(self, state: RoomState) -> None:
        """Let time go on from the last stored event, once any grace period is over."""
        self.stalled = False
        self._interrupted_at = min(
            self._interrupted_at, state.time if state.phase == "playing" else -1
        )
        self.zero = max(self._clock.seconds(), self.grace_ends) - state.time

    def begin_grace(self, state: RoomState) -> None:
        self.grace_ends = self._clock.seconds() + RECONNECT_SECONDS
        self._interrupted_at = state.time
        people = state.people
        # If all were away, that may be only because of a restart just before this one.
        self.awaited = {p for p in people if not state.seats[people[p]].away} or set(people)
        self.resume(state)

    def end_grace(self, state: RoomState) -> None:
        deadline = state.rules.deadline
        short_by = 0 if deadline is None else LEAST_AFTER_RESTART - (deadline - state.time)
        self.grace_ends = min(self.grace_ends, self._clock.seconds() + max(0, short_by))
        if not self.stalled:
            self.resume(state)


class TimerKind(StrEnum):  # A plain Enum is slow to hash.
    DEADLINE = auto()
    WARNING = auto()
    COUNTDOWN = auto()
    SYNC_PRESENCE = auto()
    DROP_ABSENT = auto()
    ABANDON = auto()  # No player is connected.
    EMPTY = auto()  # No player has a seat.


Task: TypeAlias = TimerKind | int  # A number is the seat of a bot that is due to move.


class RoomTimer:
    """All that a room is due to do by itself, behind one delayed call for the earliest."""

    def __init__(self, context: RoomContext, clock: GameClock, on_due: Callable[[], None]) -> None:
        self._context, self._clock, self._on_due = context, clock, on_due
        self._now = context.clock.seconds
        self._due: dict[Task, float] = {}
        self._call: IDelayedCall | None = None
        self._warning_for: float | None = None
        self._stopped = False
        self.searching_bots: set[int] = set()  # By seat. Their search is with a worker.
        self.idle_bots: set[int] = set()  # They have no move until something changes.

    def seconds_left(self, state: RoomState) -> float | None:
        """Of the countdown, the turn or the round."""
        if state.phase == "lobby" and TimerKind.COUNTDOWN in self._due:
            return self._due[TimerKind.COUNTDOWN] - self._now()
        if (deadline := state.rules.deadline) is None:
            return None
        return deadline - (state.time if self._clock.stalled else self._now() - self._clock.zero)

    def update(self, state: RoomState, attended: bool, views: Callable[[], Views]) -> None:
        """Set the timer for whatever comes next. Called after every change."""
        if self._stopped:
            return
        clock, running = self._clock, not self._clock.is_stopped
        kept = state.rules.keep_until - self._context.wall()
        self._set(TimerKind.ABANDON, not attended, max(kept, state.game.abandon_minutes * 60))
        self._set(TimerKind.EMPTY, not state.people, max(kept, EMPTY_SECONDS))
        self._set(TimerKind.SYNC_PRESENCE, clock.stalled, RETRY_SECONDS)
        if clock.in_grace:
            self._due.setdefault(TimerKind.SYNC_PRESENCE, clock.grace_ends)
        matchmaking = running and state.phase == "lobby" and state.opened.countdown
        self._set_countdown(state, matchmaking)
        self.cancel(TimerKind.DROP_ABSENT)
        if matchmaking and attended and (seat := seating.longest_away(state)):
            self._due[TimerKind.DROP_ABSENT] = clock.zero + seat.away_since + seating.ABSENT_SECONDS
        self._set_deadline(state.rules.deadline if running else None)
        for number in range(len(state.seats)):
            level = state.bot_at(number) if running and state.phase == "playing" else None
            if level is None or number in self.idle_bots or number in self.searching_bots:
                self._due.pop(number, None)
            else:
                seconds = self._bot_delay(state, number, level, views())
                self._set(number, seconds is not None, seconds or 0)
        self._schedule()

    def _set_countdown(self, state: RoomState, wanted: bool) -> None:
        ready = wanted and (
            state.is_full or sum(not seat.away for seat in state.seats) >= state.game.min_seats
        )
        self._set(TimerKind.COUNTDOWN, ready, COUNTDOWN_SECONDS)
        if ready and state.is_full:
            self._due[TimerKind.COUNTDOWN] = self._now()

    def _set_deadline(self, deadline: float | None) -> None:
        zero = self._clock.zero
        if deadline != self._warning_for:
            self._warning_for = deadline
            self.cancel(TimerKind.WARNING)
            if deadline and zero + deadline - WARNING_SECONDS > self._now() + 0.01:
                self._due[TimerKind.WARNING] = zero + deadline - WARNING_SECONDS
        self.cancel(TimerKind.DEADLINE)
        if deadline is not None:
            self._due[TimerKind.DEADLINE] = zero + deadline

    def _bot_delay(self, state: RoomState, seat: int, level: str, views: Views) -> float | None:
        paces = state.game.bots[level].patience(views[seat], self._context.random)
        if paces is None:
            return None
        pace, left = float(state.opened.options["pace"]), self.seconds_left(state)
        seconds = max(state.game.least_bot_seconds, paces * pace)
        if state.seats[seat].away:
            away_for = self._clock.game_time(state) - state.seats[seat].away_since
            seconds = max(seconds, RELOAD_PACES * pace - away_for)
        # However slow the pace is, a bot does not time out.
        return min(seconds, left * 0.8) if left and state.rules.awaits(seat) else seconds

    def _set(self, task: Task, wanted: bool, seconds: float) -> None:
        """Schedule a task, leave it as it is if it is scheduled already, or cancel it."""
        if wanted:
            self._due.setdefault(task, self._now() + seconds)
        else:
            self._due.pop(task, None)

    def cancel(self, task: Task) -> None:
        self._due.pop(task, None)

    def take_due(self, state: RoomState) -> Task | None:
        task = min(self._due, key=self._due.__getitem__, default=None)
        if task is None or self._due[task] > self._now() + 1e-4:  # A timer may fire a hair early.
            return None
        late = self._now() - self._due.pop(task)
        if task is TimerKind.DEADLINE and late > MAX_LAG_SECONDS:
            # The server was frozen, and a move that was sent in time may be waiting to be read.
            self._clock.add_pause(late + MAX_LAG_SECONDS)
        closes = task in (TimerKind.ABANDON, TimerKind.EMPTY)
        # The date may have been set back since this was scheduled.
        return None if closes and state.rules.keep_until > self._context.wall() + 1 else task

    def _schedule(self) -> None:
        due = min(self._due.values(), default=None)
        if self._call is not None and self._call.active():
            # Most moves put the deadline back. It is cheaper to wake once for nothing.
            if due is not None and self._call.getTime() <= due:
                return
            self._call.cancel()
        if due is not None:
            self._call = self._context.clock.callLater(max(0, due - self._now()), self._on_due)

    def stop(self) -> None:
        self._stopped = True
        self._due.clear()
        self._schedule()
