"""A room, which changes one step at a time, and stores each step before anyone hears of it.

Whatever would change a room, a command or a timer, first takes its lock. It then decides on events
and hands them to `_commit`, which stores, applies and broadcasts them, in that order. So what
anyone has been told is on disk, a move that cannot be stored has changed nothing, and a word and
its timeout cannot both count. One thread still needs the lock, because other commands run while
this one awaits the disk.
"""

from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial

from twisted.internet.defer import DeferredLock
from twisted.logger import Logger

from tlm.background import in_background
from tlm.games.game import Game
from tlm.games.rules import NO_SEAT, Context, Event, Move
from tlm.messages import Push, Refusal, Reply
from tlm.rooms import chat, codec, eventlog, hosting, listing, seating, wording
from tlm.rooms.broadcast import Broadcaster
from tlm.rooms.context import RoomContext
from tlm.rooms.events import (
    MEMBER_EVENTS,
    ChatSet,
    HostEntered,
    HostKept,
    Opened,
    Rated,
    Renamed,
    Seated,
)
from tlm.rooms.interfaces import JoinRequest, Listener, RoomClosed
from tlm.rooms.state import NOBODY, RoomState
from tlm.rooms.timers import WARNING_SECONDS, GameClock, RoomTimer, TimerKind
from tlm.rooms.views import Views
from tlm.store import listings, players, sleeping
from tlm.store.backend import Job, in_one_transaction
from tlm.store.database import OutcomeUnknown, StoreRefusal
from tlm.store.games import RoomMoved, SeatRow

log = Logger()

MAX_SPECTATORS = 200
MAX_EVENTS = 100_000  # In one game's log. It bounds the time to rebuild a room.
MAX_MOVES = 5_000  # By one player in one game, so that nobody can fill the game's log alone.


class Room:
    """Runs one room's games for its players and spectators. It knows no game by name."""

    is_reconnecting = False  # Only the way to a room on another node can break.

    def __init__(
        self, context: RoomContext, state: RoomState, on_seating: Callable[["Room"], None]
    ) -> None:
        self.state = state
        self.closed = False
        self.is_falling_asleep = False
        self._context = context
        self._on_seating = on_seating  # Called when people come or go, and at the close.
        self._lock = DeferredLock()  # Each connection waits for it at most once.
        self._listeners = Broadcaster()
        self._clock = GameClock(context.clock)
        self._timer = RoomTimer(context, self._clock, self._on_timer)
        self._moves: Counter[str] = Counter()  # In this game, by player.
        self._joining = 0  # Players whose JOIN is waiting for the lock.
        self._suspended = self._lost = False

    @property
    def code(self) -> str:
        return self.state.code

    @property
    def game(self) -> Game:
        return self.state.game

    @property
    def has_started(self) -> bool:
        return self.state.phase != "lobby"

    def is_seated(self, player: str) -> bool:
        return player in self.state.people

    def is_member(self, player: str) -> bool:
        return player in self.state.members

    def check_host(self, player: str, action: str) -> None:
        hosting.check_host(self.state, player, action)

    # Coming and going.

    async def join(self, request: JoinRequest) -> Reply:
        self._joining += 1
        try:
            async with self._locked():
                if not self.is_member(request.player):  # Two callers may ask for one seat at once.
                    await self._admit(request, to_play=True)
                return self.glance(request.player)
        finally:
            self._joining -= 1

    async def watch(self, request: JoinRequest) -> Reply:
        async with self._locked():
            await self._admit(request, to_play=False)
            return self.glance(request.player)

    async def _admit(self, request: JoinRequest, to_play: bool) -> None:
        state, player = self.state, request.player
        seating.check_not_kicked(state, player, request.name, request.origin)
        self._listeners.check_name(player, request.name, self._allows_chat)
        if player == state.host and state.host_is_unseated:
            may_play = not state.opened.options.get("spectate") and state.chance_to_sit(0) == "now"
            if not (to_play and may_play):
                return await self._enter(request, [HostEntered(player)])
        if not to_play:
            await self._add_watcher(request)
        elif state.phase == "over" and request.listener and request.wanted is None:
            seating.check_next_game(state, len(self._listeners.queued))
            await self._add_watcher(request)
            self._queue(player)
        else:
            await self._seat(request)
        return None

    async def _seat(self, request: JoinRequest) -> None:
        away, matched = request.listener is None, request.wanted is not None
        arrival = Seated(request.player, request.name, None, away, matched)
        events = seating.join(self.state, arrival, self._context.for_rules())
        if not away and not self._clock.in_grace:
            events += hosting.stand_in(self.state, self._listeners, [request.player])
        await self._enter(request, events)

    async def _enter(self, request: JoinRequest, events: Sequence[Event]) -> None:
        job = request.create_player
        if self._context.node:
            unseated = partial(listings.check_unseated, player=request.player, room=self.code)
            job = in_one_transaction(unseated, job)
        await self._commit(events, extra_job=job, exclude=request.player)
        self._add_listener(request)

    async def _add_watcher(self, request: JoinRequest) -> None:
        if len(self._listeners.watchers) >= MAX_SPECTATORS:
            raise Refusal("room_full", f"It has {MAX_SPECTATORS} spectators. Try again later.")
        if request.create_player:
            await self._context.database.run(request.create_player)
        self._add_listener(request)
        self._listeners.watchers[request.player] = request.name

    async def sit(self, player: str) -> Reply:
        """Give a spectator a seat: now, or else in the next game."""
        async with self._locked():
            present = self._listeners
            if player not in present.watchers:
                raise Refusal("already_seated", "You are not a spectator here. See STATE.")
            if self.state.chance_to_sit(0) == "now":
                await self._seat(JoinRequest(player, present.watchers[player], present[player]))
            elif player not in present.queued:
                seating.check_next_game(self.state, len(present.queued))
                self._queue(player)
            return self.glance(player)

    def _queue(self, player: str) -> None:
        name = self._listeners.queued[player] = self._listeners.watchers[player]
        self._listeners.push_views(wording.queue_changed(name, True), self._views(), player)

    async def resume(self, request: JoinRequest) -> Reply:
        async with self._locked():
            self._check_member(request.player)  # The host may have removed them meanwhile.
            self._add_listener(request)
            with suppress(Refusal):  # A full disk must keep nobody from their seat.
                await self._sync_presence(exclude=request.player)
            return self.glance(request.player)

    def _add_listener(self, request: JoinRequest) -> None:
        if request.listener:
            self._listeners.add(request.player, request.name, request.listener)
            self._clock.set_deserted(self.state, False)
            request.listener.entered(self)

    async def leave(
        self, player: str, extra_job: Job[None] | None = None, for_good: bool = False
    ) -> int | None:
        """Returns the player's score; None if they were watching, or no game had started."""
        async with self._locked():
            state, score = self.state, None
            if (seat := state.people.get(player)) is not None and self.has_started:
                score = state.rules.final_score(seat)
            if player in state.members:
                now = self._now()
                events = seating.leave(state, player, self._listeners, now)
                await self._commit(events, now, extra_job=extra_job, exclude=player)
            elif extra_job:
                await self._context.database.run(extra_job)
            self._remove_listener(player)
            if for_good and [seat.player for seat in state.seats] == [player]:
                self._close("Its player has quit, so the room is closed.")  # Even a daily.
            return score

    def _remove_listener(self, player: str | None, reason: str | None = None) -> None:
        queued = self._listeners.queued.get(player or "")
        self._listeners.dismiss(player, reason)
        self._announce_unqueued(queued)
        if self._clock.in_grace:  # They may be the last that a restarted room was waiting for.
            self._sync_presence_soon()

    def disconnect(self, player: str, replaced: bool = False) -> None:
        """The player's connection is gone. Their seat waits for them."""
        if replaced and self.is_member(player):
            return
        queued = self._listeners.queued.get(player)
        if self._listeners.remove(player) and (self.is_member(player) or not self._listeners):
            self._sync_presence_soon()
        self._announce_unqueued(queued)

    def _announce_unqueued(self, name: str | None) -> None:
        if name:
            self._listeners.push_views(wording.queue_changed(name, False), self._views(), None)

    def check_name(self, player: str, name: str) -> None:
        self._listeners.check_name(player, name, self._allows_chat)

    @property
    def _allows_chat(self) -> bool:
        return self._context.chat and self.state.chat

    async def rename(self, player: str, name: str, extra_job: Job[None] | None) -> None:
        async with self._locked():
            self.check_name(player, name)
            if (seat := self.state.people.get(player)) is not None:
                renamed = Renamed(seat, self.state.seats[seat].name, name)
                await self._commit([renamed], extra_job=extra_job, actor=player)
            elif extra_job:
                await self._context.database.run(extra_job)
            self._listeners.rename(player, name)

    # The host's commands.

    async def kick(self, player: str, name: str) -> Reply:
        async with self._locked():
            now = self._now()
            kicked, results = seating.kick(self.state, player, name, self._listeners, now)
            await self._commit([kicked, *results], now, actor=player, exclude=kicked.player)
            self._remove_listener(kicked.player, "The host removed you from the room.")
            return Reply(f"Removed {kicked.name}.")

    async def set_chat(self, player: str, on: bool) -> Reply:
        async with self._locked():
            self.check_host(player, "turn chat on or off")
            if on:
                chat.check_on(self._context.chat)
            if on != self.state.chat:
                await self._commit([ChatSet(on)], actor=player)
            return Reply(f"Chat is {'on' if on else 'off'}.", {"chat": on})

    async def add_bot(self, player: str, level: str) -> Reply:
        async with self._locked():
            await self._commit(seating.add_bot(self.state, player, level), actor=player)
            return Reply(f"Added {self.state.seats[-1].name}.")

    async def start(self, player: str) -> Reply:
        async with self._locked():
            await self._start(player)
            return Reply(f"Starting {self.game.title}.")

    async def _start(self, player: str | None) -> None:
        people, registered = self.state.people, set[str]()
        if self.state.rated and len(people) > 1 and not self.has_started:
            with suppress(Refusal):  # The commit will then say that the store is away.
                registered = await self._context.database.run(players.registered_among, [*people])
        events = seating.start(self.state, player, now := self._now())
        if len(registered) > 1:
            events.append(Rated(tuple(people[p] for p in people if p in registered)))
        await self._commit(events, now, actor=player)

    # Playing.

    async def again(self, player: str) -> Reply:
        """Anyone may set up the rematch. It starts when the host says so."""
        async with self._locked():
            self._check_member(player)
            old = self.state
            if old.phase == "over":
                options, played = old.game.afresh(old.opened.options), old.opened.games_before + 1
                opened = Opened(options, False, True, old.chat, old.barred, games_before=played)
                new = RoomState(old.code, old.game, codec.new_id(), opened, old.seq, old.epoch)
                events = seating.rematch(old, new, self._listeners.queued, self._now())
                await self._commit(events, self._context.for_rules(), new_game=new, actor=player)
            elif not (old.phase == "lobby" and old.opened.rematch):
                raise Refusal("not_over", "This game is not over. AGAIN works once it is.")
            if player == self.state.host and self.state.phase == "lobby":
                with suppress(Refusal):  # With too few players, the lobby waits for more.
                    await self._start(player)
            return Reply("The rematch is on." if self.has_started else "The rematch is set up.")

    async def play(self, player: str, move: Move) -> Reply:
        arrived = self._context.clock.seconds()  # The wait for the lock is not the player's time.
        async with self._locked():
            self._check_member(player)
            seat = self.state.people.get(player, NO_SEAT)
            if self.game.verb(move.verb).host_only:
                self.check_host(player, move.verb)
            elif seat == NO_SEAT:
                raise Refusal("watching", "You host this room without a seat, so you have no move.")
            if self._moves[player] >= MAX_MOVES:
                raise Refusal(
                    "too_many_moves", f"A game takes {MAX_MOVES:,} moves each. Wait for its end."
                )
            event, views = await self._move(seat, move, arrived, player)
            self._moves[player] += 1
            self._timer.cancel(TimerKind.ABANDON)  # A gRPC caller moves without a connection.
            return self.game.wording.reply(event, views[seat])

    async def _move(
        self, seat: int, move: Move, arrived: float, player: str | None = None
    ) -> tuple[Event, Views]:
        """Make a person's or a bot's move. Returns its event, and the views after it."""
        now = self._now(arrived)
        await self._expire(now)  # A busy reactor may get to a late move before the timer.
        if self.state.phase == "lobby":
            raise Refusal("not_started", "The game has not started. The host can START it.")
        if self.state.phase == "over":
            raise Refusal("game_over", "The game is over. AGAIN plays a rematch; LEAVE leaves.")
        events = self.state.rules.decide(seat, move, now)
        return events[0], await self._commit(events, now, mover=seat, actor=player)

    def _check_member(self, player: str) -> None:
        if player not in self.state.members:
            raise Refusal("watching", "You are only watching. SIT asks for a seat.")

    # What changes nothing, and so needs no lock.

    def glance(self, player: str) -> Reply:
        return wording.glance(self._views().of(player, player in self._listeners.queued), self.game)

    def preview(self, player: str, name: str, origin: str | None) -> Reply:
        state = self.state
        seating.check_not_kicked(state, player, name, origin)
        has_place = player in state.members or player == state.host
        chance = "now" if has_place else state.chance_to_sit(len(self._listeners.queued))
        return listing.preview(state, chance)

    def ask(self, player: str, question: Move) -> Reply:
        return self.state.rules.answer(self.state.people.get(player), question, self._now())

    def say(self, player: str, name: str, typed: str) -> Reply:
        chat.check_on(self._context.chat, self.state.chat)
        push = chat.line(player, name, typed, watching=not self.is_member(player))
        self._listeners.push(push, exclude=player)
        return Reply("Sent.", {"message": push.fields["message"]})

    async def standing(self, player: str) -> tuple[str, list[SeatRow]]:
        """The game's id, and the names and scores that the store has only once it ends."""
        return self.state.game_id, eventlog.seats_so_far(self.state)

    def welcomes(self, request: JoinRequest) -> bool:
        """Whether to seat someone here who asked for the game by its name."""
        return (
            seating.welcomes(self.state, request)
            and self._joining < self.state.free_seats
            and (self._joining > 0 or self._attended)
        )

    def listener_of(self, player: str) -> Listener | None:
        return self._listeners.get(player)

    @property
    def _attended(self) -> bool:
        return not self._listeners.keys().isdisjoint(self.state.members)

    def _now(self, at: float | None = None) -> Context:
        return self._context.for_rules(self._clock.game_time(self.state, at))

    def _views(self) -> Views:
        state, clock = self.state, self._clock
        return Views(
            state,
            self._context.for_rules(state.time),
            self._timer.seconds_left(state),
            paused=clock.is_stopped and state.rules.deadline is not None,
            chat=self._context.chat,
            watchers=list(self._listeners.watchers.values()),
            queued=list(self._listeners.queued.values()),
        )

    # What the room does by itself. If the store refuses it, the timer brings it round again.

    def _on_timer(self) -> None:
        in_background("A room's timer", self._do_what_is_due())

    async def _do_what_is_due(self) -> None:
        async with self._locked():
            match self._timer.take_due(self.state):
                case TimerKind.DEADLINE:
                    await self._expire(self._now())
                case TimerKind.WARNING:
                    self._listeners.push(wording.warning(self._views()[None], WARNING_SECONDS))
                case TimerKind.COUNTDOWN:
                    await self._start(None)
                case TimerKind.SYNC_PRESENCE:
                    await self._sync_presence()
                case TimerKind.DROP_ABSENT:
                    await self._drop_absent()
                case TimerKind.KEEP_STAND_IN:
                    await self._commit([HostKept()])
                case TimerKind.SLEEP | TimerKind.ABANDON if self.state.sleeper:
                    await self._sleep(self.state.sleeper)
                case TimerKind.ABANDON:
                    away = self.game.abandon_minutes
                    self._close(f"No player came back for {away} minutes, so the room is closed.")
                case TimerKind.EMPTY:
                    self._close("Every player has left, so the room is closed.")
                case int(seat):
                    await self._run_bot(seat)

    async def _expire(self, now: Context) -> None:
        rules = self.state.rules
        if rules.deadline is not None and now.now >= round(rules.deadline, 3):
            await self._commit(seating.expire(self.state, now), now)

    async def _drop_absent(self) -> None:
        seat = seating.longest_away(self.state)
        if seat and seat.player and seat.player not in self._listeners:
            now = self._context.for_rules()
            await self._commit(seating.leave(self.state, seat.player, self._listeners, now))

    async def _sync_presence(self, exclude: str | None = None) -> None:
        """Bring the stored state up to date with who is connected."""
        state, present, clock = self.state, self._listeners, self._clock
        if clock.in_grace and present.keys() >= clock.awaited & state.people.keys():
            clock.end_grace(state)
        events = seating.presence_changes(state, present)
        if returned := hosting.give_back(state, present):
            events += returned
        elif not clock.in_grace:  # A host who is slow to reconnect after a restart is still host.
            events += hosting.stand_in(state, present)
        if events or clock.stalled:  # With no events, this only asks whether the store is back.
            await self._commit(events, exclude=exclude)

    def _sync_presence_soon(self) -> None:
        async def sync() -> None:
            async with self._locked():
                await self._sync_presence()

        if not self._suspended:
            in_background("Noting who is connected", sync())

    async def _run_bot(self, seat: int) -> None:
        level, view = self.state.bot_at(seat) or "", self._views()[seat]
        if (pool := self._context.bot_pool) and self.game.bots[level].search(view):
            self._timer.searching_bots.add(seat)
            in_background("A bot's search", self._await_search(seat, pool.search(level, view)))
        else:
            await self._move_bot(seat, None)

    async def _await_search(self, seat: int, search: Awaitable[Move | None]) -> None:
        """The lock is not held during the search, so the game may have moved on."""
        state = self.state
        move = await search
        async with self._locked():
            self._timer.searching_bots.discard(seat)
            if self.state is state and not self._suspended:
                await self._move_bot(seat, move)

    async def _move_bot(self, seat: int, searched: Move | None) -> None:
        bot, arrived = self.game.bots[self.state.bot_at(seat) or ""], self._context.clock.seconds()
        self._timer.idle_bots.add(seat)  # Until the next change, such as this move.
        if searched is not None:
            with suppress(Refusal):  # It is stale if the seat timed out meanwhile.
                await self._move(seat, searched, arrived)
                return
        if move := bot.move(self._views()[seat], self._now()):
            await self._move(seat, move, arrived)

    # The lock, and the one way in which the state changes.

    @asynccontextmanager
    async def _locked(self) -> AsyncIterator[None]:
        await self._lock.acquire()
        try:
            if self.closed:
                raise RoomMoved if self._lost else RoomClosed
            try:
                yield
            except Refusal:
                self._close_or_set_timer()
                raise
            self._close_or_set_timer()
        except Refusal:
            raise
        except Exception:
            # Its state can no longer be trusted, but no other room's depends on it.
            log.failure("Game {game} failed, and its room is closed", game=self.state.game_id)
            self._close("The server failed in this room, and closed it. Sorry.")
            raise Refusal("internal", "The server failed in this room. Open a NEW one.") from None
        finally:
            if self._lock.waiting:  # Later, so that this command's reply goes out first.
                self._context.clock.callLater(0, self._lock.release)
            else:
                self._lock.release()

    def _close_or_set_timer(self) -> None:
        if self.closed:
            return
        state = self.state
        self._clock.set_deserted(state, not self._listeners and NOBODY not in state.members)
        plays_on = self.game.stand_in and self._listeners  # For its spectators.
        if not state.members and not (
            state.phase == "playing" and (plays_on or state.rules.keep_until > self._context.wall())
        ):
            self._close("The last player has left, so the room is closed.")
        elif state.seq - state.first_seq >= MAX_EVENTS:
            self._close(f"The room is closed: its game reached the limit of {MAX_EVENTS:,} events.")
        else:
            self._timer.update(state, self._attended, self._views)

    async def _commit(
        self,
        events: Sequence[Event],
        now: Context | None = None,
        *,
        new_game: RoomState | None = None,
        mover: int | None = None,
        extra_job: Job[None] | None = None,
        actor: str | None = None,
        exclude: str | None = None,
    ) -> Views:
        """Store, apply, broadcast. Returns the views as they were broadcast.

        `mover` is the seat whose move this is. `extra_job` shares the transaction. `actor` is the
        player who awaits a reply, and `exclude` one who gets no push, as the reply says it all.
        """
        state, clock, began = new_game or self.state, self._clock, self._context.clock.seconds()
        at = (now := now or self._now()).now
        move = None if mover is None else (mover, actor, clock.response_time(state, mover, at))
        if state.is_void:
            events = seating.without_winner(events)
        try:
            await eventlog.append(self._context, state, events, now, move, extra_job)
        except (RoomMoved, OutcomeUnknown):
            self._lose()
            raise
        except StoreRefusal:
            if not clock.stalled:
                clock.stall(self.state)
                self._push_news("stalled", "The server cannot save. The clock is stopped.", actor)
            raise
        clock.add_pause(self._context.clock.seconds() - began)
        if new_game:
            self.state, self._moves = new_game, Counter()
        for event in events:
            state.apply(event, at, actor if move and event is events[0] else None)
        if any(isinstance(event, MEMBER_EVENTS) for event in events):
            self._listeners.stop_watching(state.members)
            self._on_seating(self)
        if (was_stalled := clock.stalled) or new_game:
            clock.resume(state)
        if was_stalled:
            self._push_news("unstalled", "The server can save again. Play goes on.", actor)
        self._timer.idle_bots.clear()
        if state.phase == "lobby":  # The view shows the countdown.
            self._timer.update(state, self._attended, self._views)
        views = self._views()
        if events:
            self._listeners.announce(state, events, views, actor, exclude)
        elif was_stalled and state.phase == "playing":
            # So that a program whose move was refused makes it anew.
            refresh = Push("refresh", "The game as it stands.", redundant=True)
            self._listeners.push_views(refresh, views, exclude)
        return views

    def _push_news(self, event: str, text: str, actor: str | None) -> None:
        if self.state.phase == "playing":
            if actor and actor in self._listeners:
                self._listeners[actor].hold_pushes()
            self._listeners.push(Push(event, text))

    # Starting and stopping.

    def recover(self) -> None:
        """Carry on after a restart, when nobody is connected yet."""
        self._on_seating(self)
        self._clock.begin_grace(self.state)
        self._sync_presence_soon()

    def wake(self) -> None:
        """Carry on from a sleep. The clock stands until someone enters."""
        self._on_seating(self)
        self._clock.set_deserted(self.state, True)
        self._close_or_set_timer()

    async def _sleep(self, player: str) -> None:
        if self._lock.waiting:  # Someone is on their way in.
            return
        state, self.is_falling_asleep = self.state, True
        try:
            now = self._context.wall()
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
        self._timer.stop()
        self._suspended = True

    async def give_up(self) -> None:
        """Leave the room to another node, once what is under way is done."""
        with suppress(Refusal):
            async with self._locked():
                self._lose()

    def _lose(self) -> None:
        """The store may be ahead of this copy of the room, so it will be rebuilt from there."""
        if not self.closed:
            self._lost = True
            self._end()
            for callback in self._context.on_lost:
                callback(self.code)

    def _close(self, reason: str) -> None:
        if not self.closed:
            self._context.database.run_eventually(eventlog.close(self.state, self._context.wall()))
            self._end(reason)

    def _end(self, reason: str | None = None) -> None:
        """Stop running the room. Given a reason, send everyone out with it."""
        self.closed = True
        self._timer.stop()
        self._on_seating(self)
        for player in list(self._listeners) if reason else ():
            self._listeners.dismiss(player, reason)
