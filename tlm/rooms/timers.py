"""A room's clock, and its one timer."""

from collections.abc import Callable
from enum import StrEnum, auto
from typing import TypeAlias

from twisted.internet.interfaces import IDelayedCall, IReactorTime

from tlm.games.rules import NO_SEAT
from tlm.rooms import hosting, seating
from tlm.rooms.context import RoomContext
from tlm.rooms.state import RoomState
from tlm.rooms.views import Views

WARNING_SECONDS = 10
COUNTDOWN_SECONDS = 10
EMPTY_SECONDS = 60  # How long bots play on for spectators, after the last person has left.
SLEEP_SECONDS = 2  # So that a room is not put away between being found and being entered.
# Waking replays the log, so a long game stays awake for longer, and cannot be woken as often.
SLEEP_SECONDS_PER_EVENT = 0.02
RECONNECT_SECONDS = 30
ARRIVAL_SECONDS = 3
LEAST_AFTER_STOP = 5  # The least time left in a turn when a stopped clock restarts.
RETRY_SECONDS = 3
MAX_LAG_SECONDS = 1  # A commit or a timer that is later than this does not count as playing time.


class GameClock:
    """A game's own time, which stands still while nobody can play.

    That is while nobody is connected, while the store refuses to write, and in the grace period
    after a restart. Rules see only this time, so downtime costs nobody a turn or a bonus.
    """

    def __init__(self, clock: IReactorTime) -> None:
        self._clock = clock
        self.zero = clock.seconds()  # The reactor's time at which the game's was 0.
        self.grace_ends = 0.0
        self.awaited: set[str] = set()  # Who was connected when the server went down.
        self.stalled = False
        self.deserted = False  # Nobody is connected.
        self._interrupted_at = -1.0

    @property
    def in_grace(self) -> bool:
        return self._clock.seconds() < self.grace_ends

    @property
    def is_frozen(self) -> bool:
        """Whether it is stopped with no time set for it to go on."""
        return self.stalled or self.deserted

    @property
    def is_stopped(self) -> bool:
        return self.stalled or self.deserted or self._clock.seconds() < self.grace_ends

    def game_time(self, state: RoomState, at: float | None = None) -> float:
        at = self._clock.seconds() if at is None else at
        return state.time if self.is_frozen else max(state.time, round(at - self.zero, 3))

    def response_time(self, state: RoomState, seat: int, moved_at: float) -> float | None:
        """The seconds that a move took; not known if the clock was stopped meanwhile."""
        since = -1 if seat == NO_SEAT else state.rules.waiting_since(seat)
        return None if since <= self._interrupted_at else round(moved_at - since, 3)

    def add_pause(self, seconds: float) -> None:
        """The server kept everyone waiting for this long."""
        if seconds > MAX_LAG_SECONDS:
            self.zero += seconds

    def stall(self, state: RoomState) -> None:
        self.stalled, self._interrupted_at = True, state.time

    def set_deserted(self, state: RoomState, deserted: bool) -> None:
        if deserted == self.deserted:
            return
        self.deserted = deserted
        if deserted:
            self._interrupted_at = state.time
            return
        self._go_on(state)
        if any(map(state.rules.awaits, state.people.values())):
            self.zero = max(self.zero, self._after_least_turn(state) - state.time)

    def resume(self, state: RoomState) -> None:
        self.stalled = False
        self._go_on(state)

    def _go_on(self, state: RoomState) -> None:
        """Let time go on from the last stored event, once any grace period is over."""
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
        self.grace_ends = min(self.grace_ends, self._after_least_turn(state))
        self._go_on(state)

    def _after_least_turn(self, state: RoomState) -> float:
        """When to restart the clock so that the turn has at least LEAST_AFTER_STOP left."""
        deadline = state.rules.deadline
        short_by = 0 if deadline is None else LEAST_AFTER_STOP - (deadline - state.time)
        return self._clock.seconds() + max(0, short_by)


class TimerKind(StrEnum):  # A plain Enum is slow to hash.
    DEADLINE = auto()
    WARNING = auto()
    COUNTDOWN = auto()
    SYNC_PRESENCE = auto()
    LATE_DROP = auto()  # A player who drops too often has gone, and the room was not yet told.
    ARRIVAL = auto()  # The players of an arranged room have had time to come in.
    LINGER = auto()  # An arranged room's game is over.
    DROP_ABSENT = auto()
    KEEP_STAND_IN = auto()
    SLEEP = auto()  # Nobody is connected, and the game has at most one person.
    SURPLUS = auto()  # No player is connected, and its address is banned or over its share.
    ABANDON = auto()  # No player is connected.
    EMPTY = auto()  # No player has a seat.


# Only a room that waits has these: for its players, its host, its start, the store or its closing.
_WAITING_KINDS = frozenset(TimerKind) - {
    TimerKind.DEADLINE,
    TimerKind.WARNING,
    TimerKind.LATE_DROP,
    TimerKind.ARRIVAL,
}

Task: TypeAlias = TimerKind | int  # A number is the seat of a bot that is due to move.


class RoomTimer:
    """All that a room is due to do by itself, behind one delayed call for the earliest."""

    def __init__(self, context: RoomContext, clock: GameClock, on_due: Callable[[], None]) -> None:
        self._context, self._clock, self._on_due = context, clock, on_due
        self._now = context.clock.seconds
        self._due: dict[Task, float] = {}
        self._call: IDelayedCall | None = None
        self._warning_for: float | None = None
        self._bots_timed_for: object = None
        self._bots: dict[int, str] = {}  # The level of each bot that is playing, by seat.
        self._bots_found_for: object = None
        self._stopped = False
        self.is_surplus = False  # Its address is banned, or is over its share of rooms.
        self.searching_bots: set[int] = set()  # By seat. Their search is with a worker.
        self.idle_bots: set[int] = set()  # They have no move until something changes.

    def seconds_left(self, state: RoomState) -> float | None:
        """Of the countdown, the turn or the round."""
        if state.phase == "lobby" and TimerKind.COUNTDOWN in self._due:
            return self._due[TimerKind.COUNTDOWN] - self._now()
        if (deadline := state.rules.deadline) is None:
            return None
        return deadline - (state.time if self._clock.is_frozen else self._now() - self._clock.zero)

    def update(self, state: RoomState, attended: bool, views: Callable[[], Views]) -> None:
        """Set the timer for whatever comes next. Called after every change."""
        if self._stopped:
            return
        clock, running = self._clock, not self._clock.is_stopped
        playing = running and state.phase == "playing"
        if playing and attended:  # As after nearly every move, so it is worth a short cut.
            for kind in _WAITING_KINDS.intersection(self._due):
                del self._due[kind]
        else:
            self._set_waiting(state, attended, running)
        if running and state.absent_host:
            since = state.seats[state.people[state.absent_host]].away_since
            self._due[TimerKind.KEEP_STAND_IN] = clock.zero + since + hosting.STAND_IN_SECONDS
        self._set_deadline(state.deadline if running else None)
        if state.seating_version != self._bots_found_for:
            self._find_bots(state)
        if self._bots:
            self._set_bots(state, playing, views)
        self._schedule()

    def _set_waiting(self, state: RoomState, attended: bool, running: bool) -> None:
        """Set or cancel each of the `_WAITING_KINDS`."""
        clock = self._clock
        self.cancel(TimerKind.KEEP_STAND_IN)
        kept = state.rules.keep_until - self._context.wall()
        self._set(TimerKind.ABANDON, not attended, max(kept, state.game.abandon_minutes * 60))
        self._set(TimerKind.EMPTY, not state.members, max(kept, EMPTY_SECONDS))
        may_sleep = clock.deserted and state.can_sleep and not clock.in_grace
        awake = max(SLEEP_SECONDS, state.length * SLEEP_SECONDS_PER_EVENT)
        self._set(TimerKind.SLEEP, may_sleep and not clock.stalled, awake)
        self._set(TimerKind.SURPLUS, self.is_surplus and not attended, awake)
        is_done = state.is_arranged and state.phase == "over"
        self._set(TimerKind.LINGER, is_done, state.opened.linger)
        self._set(TimerKind.SYNC_PRESENCE, clock.stalled, RETRY_SECONDS)
        if clock.in_grace:
            self._due.setdefault(TimerKind.SYNC_PRESENCE, clock.grace_ends)
        waiting = running and state.phase == "lobby"
        self._set_countdown(state, waiting)
        self.cancel(TimerKind.DROP_ABSENT)
        if (
            waiting
            and state.opened.countdown
            and attended
            and (seat := seating.longest_away(state))
        ):
            self._due[TimerKind.DROP_ABSENT] = clock.zero + seat.away_since + seating.ABSENT_SECONDS

    def _find_bots(self, state: RoomState) -> None:
        levels = enumerate(map(state.bot_at, range(len(state.seats))))
        before, self._bots = self._bots, {seat: level for seat, level in levels if level}
        self._bots_found_for = state.seating_version
        for seat in before.keys() - self._bots.keys():
            self.cancel(seat)

    def _set_bots(self, state: RoomState, playing: bool, make_views: Callable[[], Views]) -> None:
        """A bot that is due to move is asked again only when the turn or the round changes."""
        moment, views = (state.rules.turn, state.rules.deadline), None
        is_same, self._bots_timed_for = moment == self._bots_timed_for, moment
        for number, level in self._bots.items():
            if not playing or number in self.idle_bots or number in self.searching_bots:
                self._due.pop(number, None)
            elif not (is_same and number in self._due):
                views = make_views() if views is None else views
                seconds = self._bot_delay(state, number, level, views)
                self._set(number, seconds is not None, seconds or 0)

    def _set_countdown(self, state: RoomState, waiting: bool) -> None:
        if not waiting:
            ready = False
        elif state.opened.countdown:
            ready = state.is_full or sum(not s.away for s in state.seats) >= state.game.min_seats
        # A full room starts by itself if matchmaking seated anyone, since they cannot contact an
        # absent host.
        else:
            ready = state.is_full and any(seat.matched for seat in state.seats)
        self._set(TimerKind.COUNTDOWN, ready, COUNTDOWN_SECONDS)
        if ready and state.is_full and state.opened.countdown:
            self._due[TimerKind.COUNTDOWN] = self._now()

    def _set_deadline(self, deadline: float | None) -> None:
        zero = self._clock.zero
        if deadline != self._warning_for:
            self._warning_for = deadline
            if deadline and zero + deadline - WARNING_SECONDS > self._now() + 0.01:
                self._due[TimerKind.WARNING] = zero + deadline - WARNING_SECONDS
            else:
                self.cancel(TimerKind.WARNING)
        if deadline is None:
            self.cancel(TimerKind.DEADLINE)
        else:
            self._due[TimerKind.DEADLINE] = zero + deadline

    def _bot_delay(self, state: RoomState, seat: int, level: str, views: Views) -> float | None:
        paces = state.game.bots[level].patience(views[seat], self._context.random)
        if paces is None:
            return None
        pace, left = float(state.opened.options["pace"]), self.seconds_left(state)
        seconds = max(state.game.least_bot_seconds, paces * pace)
        # However slow the pace is, a bot does not time out.
        return min(seconds, left * 0.8) if left and state.rules.awaits(seat) else seconds

    def _set(self, task: Task, wanted: bool, seconds: float) -> None:
        """Schedule a task, leave it as it is if it is scheduled already, or cancel it."""
        if wanted:
            self._due.setdefault(task, self._now() + seconds)
        else:
            self._due.pop(task, None)

    def start(self, task: Task, seconds: float) -> None:
        self._set(task, not self._stopped, seconds)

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
        due = min(self._due.values()) if self._due else None
        if self._call is not None and self._call.active():
            # Most moves make the deadline later. One early wake-up is cheaper than rescheduling.
            if due is not None and self._call.getTime() <= due:
                return
            self._call.cancel()
        if due is not None:
            self._call = self._context.clock.callLater(max(0, due - self._now()), self._on_due)

    def stop(self) -> None:
        self._stopped = True
        self._due.clear()
        self._schedule()
        # Both refer to the room. Without that cycle, it is freed as soon as it closes.
        self._call, self._on_due = None, lambda: None
