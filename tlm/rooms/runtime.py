"""How a room changes: one step at a time, each stored before anyone hears of it.

Whatever would change a room, a command or a timer, first takes its lock. It then decides on events
and hands them to `commit`, which stores, applies and broadcasts them, in that order. So what
anyone has been told is on disk, a move that cannot be stored has changed nothing, and a word and
its timeout cannot both count. One thread still needs the lock, because other commands run while
this one awaits the disk.
"""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import AbstractAsyncContextManager, suppress
from functools import partial

from twisted.internet.defer import DeferredLock
from twisted.logger import Logger

from tlm.background import in_background
from tlm.games.rules import Context, Ended, Event, Move, View
from tlm.messages import Push, Refusal
from tlm.rooms import budget, eventlog, hosting, seating, wording
from tlm.rooms.broadcast import Broadcaster
from tlm.rooms.context import RoomContext
from tlm.rooms.events import MEMBER_EVENTS, HostKept, Rated
from tlm.rooms.interfaces import JoinRequest, RoomClosed
from tlm.rooms.state import NOBODY, RoomState
from tlm.rooms.timers import ARRIVAL_SECONDS, WARNING_SECONDS, GameClock, RoomTimer, TimerKind
from tlm.rooms.timeshare import Work
from tlm.rooms.views import CommonFields, Views
from tlm.store import players, sleeping
from tlm.store.backend import Job
from tlm.store.database import OutcomeUnknown, StoreRefusal
from tlm.store.games import RoomMoved
from tlm.store.quota import OverQuota

log = Logger()


class RoomRuntime:
    """Commits a room's changes, and runs its timers and bots. It owns the state and the lock."""

    def __init__(
        self, context: RoomContext, state: RoomState, on_seating: Callable[[], None]
    ) -> None:
        self.state = state
        self.closed = False
        self.is_falling_asleep = False
        self._context = context
        self._on_seating = on_seating  # Called when people come or go, and at the close.
        self._lock = DeferredLock()  # Each connection waits for it at most once.
        self.listeners = Broadcaster()
        self._common_fields = CommonFields()
        self.clock = GameClock(context.clock)
        self.timer = RoomTimer(context, self.clock, self._on_timer)
        self.turnover = budget.TurnoverLimit()
        # Disconnected players whose drop is not yet stored, so they still count as connected.
        self._late_drops: set[str] = set()
        self._expected: set[str] = set()  # They are on their way in, and count as connected.
        self._last_cost_ms = 0.0  # The cost of its last timer or bot move.
        self._suspended = self._lost = self._timer_is_queued = False

    # The lock, and the one way in which the state changes.

    def locked(self) -> AbstractAsyncContextManager[None, None]:
        """Use as `async with runtime.locked():`. Leaving the block sets the room's timer."""
        return self

    async def __aenter__(self) -> None:
        await self._lock.acquire()
        if self.closed:
            self._unlock()
            raise RoomMoved if self._lost else RoomClosed

    async def __aexit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        try:
            if error is None or isinstance(error, Refusal):
                self._close_or_set_timer()
            elif isinstance(error, Exception):
                raise error
        except Exception:
            # Its state can no longer be trusted, but no other room's depends on it.
            log.failure("Game {game} failed, and its room is closed", game=self.state.game_id)
            self.close("The server failed in this room, and closed it. Sorry.")
            raise Refusal("internal", "The server failed in this room. Open a NEW one.") from None
        finally:
            self._unlock()

    def _unlock(self) -> None:
        if self._lock.waiting:  # Later, so that this command's reply goes out first.
            self._context.clock.callLater(0, self._lock.release)
        else:
            self._lock.release()

    def _close_or_set_timer(self) -> None:
        if self.closed:
            return
        state = self.state
        is_empty = not self.listeners and NOBODY not in state.members
        self.clock.set_deserted(state, is_empty and not state.is_arranged)
        if not (state.members or self._stays_without_players):
            self.close("The last player has left, so the room is closed.")
        elif state.length >= (most := budget.MAX_EVENTS):
            self.close(f"The room is closed: its game reached the limit of {most:,} events.")
        else:
            self.timer.update(state, self.attended, self.views)

    @property
    def _stays_without_players(self) -> bool:
        state = self.state
        plays_on = state.game.stand_in and self.listeners  # For its spectators.
        stays = state.phase == "playing" and (plays_on or state.is_kept(self._context.wall()))
        # A reopened daily is empty until its player enters, so it is closed by a timer instead.
        return bool(stays or state.can_reopen)

    async def commit(
        self,
        events: Sequence[Event],
        now: Context | None = None,
        *,
        new_game: RoomState | None = None,
        mover: int | None = None,
        extra_job: Job[None] | None = None,
        actor: str | None = None,
        exclude: str | None = None,
        newcomer: JoinRequest | None = None,
        is_exit: bool = False,
    ) -> Views:
        """Store, apply, broadcast. Returns the views as they were broadcast.

        `mover` is the seat whose move this is. `extra_job` shares the transaction. `actor` is the
        player who awaits a reply. `exclude` is a player who gets no push, because their reply
        covers it. `newcomer` is a player who is entering and is not yet a listener. `is_exit` skips
        the storage quota, so that a player can always leave.
        """
        state, clock, began = new_game or self.state, self.clock, self._context.clock.seconds()
        at = (now := now or self.now()).now
        move = None if mover is None else (mover, actor, clock.response_time(state, mover, at))
        if state.is_void:
            events = seating.without_winner(events)
        payer = newcomer.origin if newcomer else self._payer(actor)
        if not (is_exit or self._context.quota.allows(payer)):
            if not (newcomer or actor):
                self._stall("This address has used up its storage quota for now.", None)
            raise OverQuota
        try:
            await eventlog.append(self._context, state, events, now, move, extra_job, payer)
        except (RoomMoved, OutcomeUnknown):
            self._lose()
            raise
        except StoreRefusal:
            self._stall("The server cannot save.", actor)
            raise
        clock.add_pause(self._context.clock.seconds() - began)
        if new_game:
            self.state = new_game
        for event in events:
            state.apply(event, at, actor if move and event is events[0] else None)
        if not MEMBER_EVENTS.isdisjoint(map(type, events)):
            self.listeners.note_members(state)
            self._on_seating()
        if state.is_arranged and any(isinstance(event, Ended) for event in events):
            self._report_end()
        if (was_stalled := clock.stalled) or new_game:
            clock.resume(state)
        if was_stalled:
            self._push_news("unstalled", "The server can save again. Play goes on.", actor)
        self.timer.idle_bots.clear()
        if state.phase == "lobby":  # The view shows the countdown.
            self.timer.update(state, self.attended, self.views)
        views = self.views()
        if events:
            self.listeners.announce(state, events, views, actor, exclude)
        elif was_stalled and state.phase == "playing":
            # Push a view, so that a program whose move was refused sends it again.
            refresh = Push("refresh", "The game as it stands.", redundant=True)
            self.listeners.push_views(refresh, views, exclude)
        return views

    def _report_end(self) -> None:
        for callback in self._context.on_end:
            self._context.clock.callLater(0, callback, self.state.opened.arranged)

    def _payer(self, actor: str | None) -> str | None:
        """The address whose quota a change counts against.

        A change that no player caused is charged to any listener with quota left, so that one
        address which has used up its quota cannot stop a game for others.
        """
        if actor is not None and actor in self.listeners:
            return self.listeners[actor].origin
        origins = (listener.origin for listener in self.listeners.values())
        if actor is None and self.listeners:
            return max(origins, key=self._context.quota.allows)
        return self.state.origin

    def _stall(self, why: str, actor: str | None) -> None:
        if not self.clock.stalled:
            self.clock.stall(self.state)
            self._push_news("stalled", f"{why} The clock is stopped.", actor)

    def _push_news(self, event: str, text: str, actor: str | None) -> None:
        if self.state.phase == "playing":
            if actor and actor in self.listeners:
                self.listeners[actor].hold_pushes()
            self.listeners.push(Push(event, text))

    # The steps that both a command and a timer can cause.

    async def start(self, player: str | None) -> None:
        people, registered = self.state.people, set[str]()
        if self.state.rated and len(people) > 1 and self.state.phase == "lobby":
            with suppress(Refusal):  # If the store is down, the commit below reports it.
                registered = await self._context.database.run(players.registered_among, [*people])
        events = seating.start(self.state, player, now := self.now())
        if len(registered) > 1:
            events.append(Rated(tuple(people[p] for p in people if p in registered)))
        await self.commit(events, now, actor=player)

    async def move(
        self, seat: int, move: Move, arrived: float, player: str | None = None
    ) -> tuple[Event, Views]:
        """Make a person's or a bot's move. Returns its event, and the views after it."""
        now = self.now(arrived)
        if self._is_expired(now):  # A busy reactor may get to a late move before the timer.
            await self.commit(seating.expire(self.state, now), now)
        if self.state.phase == "lobby":
            raise Refusal("not_started", "The game has not started. The host can START it.")
        if self.state.phase == "over":
            raise Refusal("game_over", "The game is over. AGAIN plays a rematch; LEAVE leaves.")
        events = self.state.rules.decide(seat, move, now)
        return events[0], await self.commit(events, now, mover=seat, actor=player)

    @property
    def attended(self) -> bool:
        return not self.listeners.keys().isdisjoint(self.state.members)

    @property
    def present(self) -> set[str]:
        """Who counts as connected."""
        return self.listeners.keys() | self._late_drops | self._expected

    def now(self, at: float | None = None) -> Context:
        return self._context.for_rules(self.clock.game_time(self.state, at))

    def views(self) -> Views:
        state, clock = self.state, self.clock
        return Views(
            state,
            self._context.for_rules(state.time),
            self.timer.seconds_left(state),
            paused=clock.is_stopped and state.rules.deadline is not None,
            chat=self._context.chat,
            watchers=self.listeners.watchers.values(),
            queued=self.listeners.queued.values(),
            common=self._common_fields,
        )

    # Timer-driven work. If the store refuses a change, the timer tries it again.

    def _on_timer(self) -> None:
        if not self._timer_is_queued:
            self._timer_is_queued = True
            in_background("A room's timer", self._in_turn(self._do_what_is_due))

    async def _in_turn(self, work: Work) -> None:
        """Run timer or bot work in the time share, where an address's rooms count as one."""
        key = self.state.origin or self.state.code
        self._last_cost_ms = await self._context.time_share.run(key, self._last_cost_ms, work)

    async def _do_what_is_due(self) -> None:
        self._timer_is_queued = False
        async with self.locked():
            match self.timer.take_due(self.state):
                case TimerKind.DEADLINE if self._is_expired(now := self.now()):
                    await self.commit(seating.expire(self.state, now), now)
                case TimerKind.WARNING:
                    self.listeners.push(wording.warning(self.views()[None], WARNING_SECONDS))
                case TimerKind.COUNTDOWN:
                    await self.start(None)
                case TimerKind.SYNC_PRESENCE | TimerKind.LATE_DROP:
                    await self.sync_presence()
                case TimerKind.ARRIVAL:
                    self._expected.clear()
                    await self.sync_presence()
                case TimerKind.LINGER:
                    self.close("The game is over, so the table is closed.")
                case TimerKind.DROP_ABSENT:
                    await self._drop_absent()
                case TimerKind.KEEP_STAND_IN:
                    await self.commit([HostKept()])
                case TimerKind.SLEEP | TimerKind.SURPLUS | TimerKind.ABANDON if self._may_sleep:
                    await self._sleep()
                case TimerKind.SURPLUS:
                    self.close("No player is connected, so the room is closed.")
                case TimerKind.ABANDON:
                    away = self.state.game.abandon_minutes
                    self.close(f"No player came back for {away} minutes, so the room is closed.")
                case TimerKind.EMPTY | TimerKind.SLEEP:
                    self.close("Every player has left, so the room is closed.")
                case int(seat):
                    await self._run_bot(seat)

    def _is_expired(self, now: Context) -> bool:
        return (deadline := self.state.deadline) is not None and now.now >= round(deadline, 3)

    async def _drop_absent(self) -> None:
        seat = seating.longest_away(self.state)
        if seat and seat.player and seat.player not in self.listeners:
            now = self._context.for_rules()
            await self.commit(seating.leave(self.state, seat.player, self.listeners, now))

    async def sync_presence(self, exclude: str | None = None) -> None:
        """Bring the stored state up to date with who is connected."""
        state, clock = self.state, self.clock
        if clock.in_grace and self.listeners.keys() >= clock.awaited & state.people.keys():
            clock.end_grace(state)
        self._expected -= self.listeners.keys()
        self._put_off_drops()
        present = self.present
        events = seating.presence_changes(state, present)
        if returned := hosting.give_back(state, present):
            events += returned
        elif not clock.in_grace:  # A host who is slow to reconnect after a restart is still host.
            events += hosting.stand_in(state, present)
        if events or clock.stalled:  # With no events, this only asks whether the store is back.
            await self.commit(events, exclude=exclude)

    def _put_off_drops(self) -> None:
        """Delay the drop of a player who disconnects too often.

        It is never stored if they return.
        """
        state, visitors = self.state, self.listeners.visitors
        self._late_drops.clear()
        for player, seat in state.people.items():
            # A player who is not in `visitors` was disconnected by a restart, so the limit does not
            # apply.
            if state.seats[seat].away or player in self.listeners or player not in visitors:
                continue
            if state.room_events >= budget.MAX_ROOM_EVENTS:
                self._late_drops.add(player)
            elif wait := self.turnover.take(
                player, visitors[player].origin, self._context.clock.seconds()
            ):
                self._late_drops.add(player)
                self.timer.start(TimerKind.LATE_DROP, wait)

    def sync_presence_soon(self) -> None:
        async def sync() -> None:
            async with self.locked():
                await self.sync_presence()

        if not self._suspended:
            in_background("Noting who is connected", sync())

    async def _run_bot(self, seat: int) -> None:
        level, view = self.state.bot_at(seat) or "", self.views()[seat]
        bot = self.state.game.bots[level]
        # Another move came first, so the bot has none.
        if bot.patience(view, self._context.random) is None:
            return
        if (pool := self._context.bot_pool) and bot.search(view):
            self.timer.searching_bots.add(seat)
            in_background("A bot's search", self._await_search(seat, pool.search(level, view)))
        else:
            await self._move_bot(seat, None, view)

    async def _await_search(self, seat: int, search: Awaitable[Move | None]) -> None:
        """Wait for a bot's search. The lock is not held, so the game may change meanwhile."""
        state = self.state
        await self._in_turn(partial(self._after_search, state, seat, await search))

    async def _after_search(self, state: RoomState, seat: int, move: Move | None) -> None:
        async with self.locked():
            self.timer.searching_bots.discard(seat)
            if self.state is state and not self._suspended:
                await self._move_bot(seat, move)

    async def _move_bot(self, seat: int, searched: Move | None, view: View | None = None) -> None:
        bot, arrived = (
            self.state.game.bots[self.state.bot_at(seat) or ""],
            self._context.clock.seconds(),
        )
        self.timer.idle_bots.add(seat)  # Until the next change, such as this move.
        if searched is not None:
            with suppress(Refusal):  # It is stale if the seat timed out meanwhile.
                await self.move(seat, searched, arrived)
                return
        if move := bot.move(view or self.views()[seat], self.now()):
            await self.move(seat, move, arrived)

    # Starting and stopping.

    def expect_players(self) -> None:
        """Count every player as connected for a moment, so early arrivals see nobody as away."""
        self._expected = set(self.state.people)
        self.timer.start(TimerKind.ARRIVAL, ARRIVAL_SECONDS)

    def recover(self) -> None:
        """Carry on after a restart, when nobody is connected yet."""
        self._on_seating()
        self.clock.begin_grace(self.state)
        self.sync_presence_soon()

    def wake(self) -> None:
        """Resume after a sleep. The clock stays stopped until someone enters."""
        self._on_seating()
        self.clock.set_deserted(self.state, True)
        self._close_or_set_timer()

    def mark_surplus(self) -> None:
        """Make the room sleep or close as soon as no player is connected."""
        self.timer.is_surplus = True
        self.timer.update(self.state, self.attended, self.views)

    @property
    def _may_sleep(self) -> bool:
        state = self.state
        return state.can_sleep and (bool(state.members) or state.is_kept(self._context.wall()))

    async def _sleep(self) -> None:
        if self._lock.waiting:  # Someone is on their way in.
            return
        state, self.is_falling_asleep = self.state, True
        try:
            now, player = self._context.wall(), next(iter(state.members), None)
            await self._context.database.run(
                sleeping.put_to_sleep, state.code, state.epoch, player, now
            )
        except (RoomMoved, OutcomeUnknown):
            self._lose()
            raise
        finally:
            self.is_falling_asleep = False
        self._lost = True  # Whoever still holds this copy must find the room again.
        self._end("Its player is away, so the game is put aside until they are back.")

    def suspend(self) -> None:
        """The server is stopping. The room stays in the store as it is."""
        self.timer.stop()
        self._suspended = True

    async def give_up(self) -> None:
        """Leave the room to another node, once what is under way is done."""
        with suppress(Refusal):
            async with self.locked():
                self._lose()

    def _lose(self) -> None:
        """Drop this copy of the room.

        The store may be ahead of it, so it will be rebuilt from there.
        """
        if not self.closed:
            self._lost = True
            self._end()
            for callback in self._context.on_lost:
                callback(self.state.code)

    def close(self, reason: str) -> None:
        if not self.closed:
            self._context.database.run_eventually(eventlog.close(self.state, self._context.wall()))
            self._end(reason)
            if self.state.is_arranged and self.state.seq:
                self._report_end()

    def _end(self, reason: str | None = None) -> None:
        """Stop running the room. Given a reason, send everyone out with it."""
        self.closed = True
        self.timer.stop()
        self._on_seating()
        # The callback refers to the room. Without that cycle, the room is freed at once.
        self._on_seating = lambda: None
        for player in list(self.listeners) if reason else ():
            self.listeners.dismiss(player, reason)
