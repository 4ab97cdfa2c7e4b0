"""The commands of a room's players and spectators. `RoomRuntime` carries each change out."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from tlm.games.rules import NO_SEAT, Event, Move
from tlm.messages import Refusal, Reply
from tlm.rooms import budget, chat, codec, eventlog, hosting, listing, seating, wording
from tlm.rooms.coaching import Adviser
from tlm.rooms.context import RoomContext
from tlm.rooms.events import ChatSet, HostEntered, Opened, Renamed, Returned, Seated
from tlm.rooms.interfaces import Answer, JoinRequest, Listener
from tlm.rooms.runtime import RoomRuntime
from tlm.rooms.state import RoomState
from tlm.rooms.timers import TimerKind
from tlm.store import listings
from tlm.store.backend import Job, in_one_transaction
from tlm.store.games import SeatRow

MAX_SPECTATORS = 200


class Room:
    """Answers the commands of one room's players and spectators. It knows no game by name."""

    is_reconnecting = False  # Only a cluster's `RemoteRoom` can lose its room.

    def __init__(
        self, context: RoomContext, state: RoomState, on_seating: Callable[["Room"], None]
    ) -> None:
        self.runtime = RoomRuntime(context, state, partial(on_seating, self))
        self.code, self.game = state.code, state.game  # A rematch changes neither.
        self._context, self._listeners = context, self.runtime.listeners
        self._adviser = Adviser(context)
        self._joining = 0  # Players whose JOIN is waiting for the lock.

    @property
    def state(self) -> RoomState:
        return self.runtime.state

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
            async with self.runtime.locked():
                if not self.is_member(request.player):  # Two callers may ask for one seat at once.
                    await self._admit(request, to_play=True)
                return self.glance(request.player)
        finally:
            self._joining -= 1

    async def arrange(self, arrivals: Sequence[Seated | None], extra_job: Job[None]) -> None:
        """Store a room that the server has opened, and start its game. Its players `resume`."""
        async with self.runtime.locked():
            events = seating.arrange(self.state, arrivals, now := self._context.for_rules())
            await self.runtime.commit(events, now, extra_job=extra_job, is_exit=True)
            self.runtime.expect_players()

    async def watch(self, request: JoinRequest) -> Reply:
        async with self.runtime.locked():
            await self._admit(request, to_play=False)
            return self.glance(request.player)

    async def _admit(self, request: JoinRequest, to_play: bool) -> None:
        state, player = self.state, request.player
        seating.check_not_kicked(state, player, request.name, request.origin)
        self._listeners.check_name(player, request.name, self._allows_chat)
        plays = to_play and state.host_may_sit
        is_unseated_host = state.host_is_unseated and player == state.host
        if is_unseated_host and not (plays and state.chance_to_sit(0) == "now"):
            await self._enter(request, [HostEntered(player)])
            if plays and request.listener and state.chance_to_sit(len(self._listeners.queued)):
                self._queue(player)
        elif not to_play:
            await self._add_watcher(request)
        elif state.is_own_daily(player):  # Even when it is over, to see what they found.
            await self._seat(request)
        elif state.phase == "over" and request.listener and request.wanted is None:
            seating.check_next_game(state, len(self._listeners.queued))
            await self._add_watcher(request)
            self._queue(player)
        else:
            await self._seat(request)

    async def _seat(self, request: JoinRequest) -> None:
        away, matched = request.listener is None, request.wanted is not None
        arrival = Seated(request.player, request.name, None, away, matched, request.is_bot)
        events = seating.join(self.state, arrival, self._context.for_rules())
        if self.state.phase == "playing" and all(
            seat.player != request.player for seat in self.state.seats
        ):
            self.runtime.turnover.check_late_seat(self.state, request.origin)
        if not away and not self.runtime.clock.in_grace:
            events += hosting.stand_in(self.state, self.runtime.present, [request.player])
        await self._enter(request, events)

    async def _enter(self, request: JoinRequest, events: Sequence[Event]) -> None:
        budget.check_room_event(self.state)
        self.runtime.turnover.check_join(
            request.player, request.origin, self._context.clock.seconds()
        )
        job = request.create_player
        if self._context.node:
            unseated = partial(listings.check_unseated, player=request.player, room=self.code)
            job = in_one_transaction(unseated, job)
        await self.runtime.commit(events, extra_job=job, exclude=request.player, newcomer=request)
        self._add_listener(request)

    async def _add_watcher(self, request: JoinRequest) -> None:
        if len(self._listeners.watchers) >= MAX_SPECTATORS:
            raise Refusal(
                "room_full", f"That room has {MAX_SPECTATORS} spectators. Try again later."
            )
        if request.create_player:
            await self._context.database.run(request.create_player)
        self._add_listener(request)
        self._listeners.watchers[request.player] = request.name

    async def sit(self, player: str) -> Reply:
        """Give a spectator a seat: now, or else in the next game."""
        async with self.runtime.locked():
            present, seat = self._listeners, self.state.people.get(player)
            if seat is not None and self.state.seats[seat].covered:
                await self._uncover(seat, player)
                return self.glance(player)
            if not (
                player in present.watchers
                or (player == self.state.host and self.state.host_may_sit)
            ):
                raise Refusal("already_seated", "You are not a spectator here. See STATE.")
            if self.state.chance_to_sit(0) == "now":
                seen = present.visitors[player]
                await self._seat(
                    JoinRequest(player, seen.name, present[player], is_bot=seen.is_bot)
                )
            elif player not in present.queued:
                seating.check_next_game(self.state, len(present.queued))
                self._queue(player)
            return self.glance(player)

    async def _uncover(self, seat: int, player: str) -> None:
        budget.check_room_event(self.state)
        await self.runtime.commit([Returned(seat)], actor=player)

    def _queue(self, player: str) -> None:
        name = self._listeners.queued[player] = self._listeners.visitors[player].name
        self._listeners.push_views(wording.queue_changed(name, True), self.runtime.views(), player)

    async def resume(self, request: JoinRequest) -> Reply:
        async with self.runtime.locked():
            self._check_member(request.player)  # The host may have removed them meanwhile.
            self._add_listener(request)
            with suppress(Refusal):  # A full disk must not stop a player from returning.
                await self.runtime.sync_presence(exclude=request.player)
            return self.glance(request.player)

    def _add_listener(self, request: JoinRequest) -> None:
        if request.listener:
            self._listeners.add(request.player, request.name, request.listener, request.is_bot)
            self.runtime.clock.set_deserted(self.state, False)
            request.listener.entered(self)

    async def leave(
        self, player: str, extra_job: Job[None] | None = None, for_good: bool = False
    ) -> int | None:
        """Returns the player's score; None if they were watching, or no game had started."""
        async with self.runtime.locked():
            state, score = self.state, None
            if (seat := state.people.get(player)) is not None and self.has_started:
                score = state.rules.final_score(seat)
            if player in state.members:
                now = self.runtime.now()
                events = seating.leave(state, player, self._listeners, now, for_good)
                await self.runtime.commit(
                    events, now, extra_job=extra_job, exclude=player, is_exit=True
                )
            elif extra_job:
                await self._context.database.run(extra_job)
            self._remove_listener(player)
            if for_good and not state.members and [seat.player for seat in state.seats] == [player]:
                self.runtime.close("Its player has quit, so the room is closed.")  # Even a daily.
            return score

    def _remove_listener(self, player: str | None, reason: str | None = None) -> None:
        queued = self._listeners.queued.get(player or "")
        self._listeners.dismiss(player, reason)
        self._announce_unqueued(queued)
        if self.runtime.clock.in_grace:  # A restarted room may have been waiting only for them.
            self.runtime.sync_presence_soon()

    def disconnect(self, player: str, replaced: bool = False) -> None:
        """The player's connection is gone. Their seat waits for them."""
        if replaced and self.is_member(player):
            return
        queued = self._listeners.queued.get(player)
        if self._listeners.remove(player) and (self.is_member(player) or not self._listeners):
            self.runtime.sync_presence_soon()
        self._announce_unqueued(queued)

    def _announce_unqueued(self, name: str | None) -> None:
        if name:
            self._listeners.push_views(
                wording.queue_changed(name, False), self.runtime.views(), None
            )

    def check_name(self, player: str, name: str) -> None:
        self._listeners.check_name(player, name, self._allows_chat)

    @property
    def _allows_chat(self) -> bool:
        return self._context.chat and self.state.chat

    async def rename(self, player: str, name: str, extra_job: Job[None] | None) -> None:
        async with self.runtime.locked():
            self.check_name(player, name)
            if (seat := self.state.people.get(player)) is not None:
                budget.check_room_event(self.state)
                renamed = Renamed(seat, self.state.seats[seat].name, name)
                await self.runtime.commit([renamed], extra_job=extra_job, actor=player)
            elif extra_job:
                await self._context.database.run(extra_job)
            self._listeners.rename(player, name)

    async def close(self, reason: str) -> None:
        async with self.runtime.locked():
            self.runtime.close(reason)

    # The host's commands.

    async def kick(self, player: str, name: str) -> Reply:
        async with self.runtime.locked():
            now = self.runtime.now()
            kicked, results = seating.kick(self.state, player, name, self._listeners, now)
            if not (is_exit := kicked.seat is not None):
                budget.check_room_event(self.state)
            await self.runtime.commit(
                [kicked, *results], now, actor=player, exclude=kicked.player, is_exit=is_exit
            )
            self._remove_listener(kicked.player, "The host removed you from the room.")
            return Reply(f"Removed {kicked.name}.")

    async def set_chat(self, player: str, on: bool) -> Reply:
        async with self.runtime.locked():
            self.check_host(player, "turn chat on or off")
            if on:
                chat.check_on(self._context.chat)
            if on != self.state.chat:
                if on:  # A host can always silence the room.
                    budget.check_room_event(self.state)
                await self.runtime.commit([ChatSet(on)], actor=player)
                self._listeners.forget_renames()
            return Reply(f"Chat is {'on' if on else 'off'}.", {"chat": on})

    async def add_bot(self, player: str, level: str) -> Reply:
        async with self.runtime.locked():
            budget.check_room_event(self.state)
            await self.runtime.commit(seating.add_bot(self.state, player, level), actor=player)
            return Reply(f"Added {self.state.seats[-1].name}.")

    async def start(self, player: str) -> Reply:
        async with self.runtime.locked():
            await self.runtime.start(player)
            return Reply(f"Starting {self.game.title}.")

    # Playing.

    async def again(self, player: str) -> Reply:
        """Anyone may set up the rematch. It starts when the host says so."""
        async with self.runtime.locked():
            self._check_member(player)
            seating.check_not_arranged(old := self.state)
            if old.phase == "over":
                if old.game.shared and old.is_hosted:  # It would begin at once, for all.
                    self.check_host(player, "begin the next puzzle")
                options, played = old.game.afresh(old.opened.options), old.opened.games_before + 1
                opened = Opened(options, False, True, old.chat, old.barred, games_before=played)
                new = RoomState(
                    old.code, old.game, codec.new_id(), opened, old.seq, old.epoch, old.origin
                )
                events = seating.rematch(old, new, self._listeners, self.runtime.now())
                await self.runtime.commit(
                    events, self._context.for_rules(), new_game=new, actor=player
                )
            elif not (old.phase == "lobby" and old.opened.rematch):
                raise Refusal("not_over", "This game is not over. AGAIN works once it is.")
            if player == self.state.host and self.state.phase == "lobby":
                with suppress(Refusal):  # With too few players, the lobby waits for more.
                    await self.runtime.start(player)
            return Reply("The rematch is on." if self.has_started else "The rematch is set up.")

    async def play(self, player: str, move: Move) -> Reply:
        arrived = self._context.clock.seconds()  # The wait for the lock is not the player's time.
        async with self.runtime.locked():
            state = self.state
            if (seat := state.people.get(player, NO_SEAT)) == NO_SEAT:
                self._check_member(player)
            if state.game.verb(move.verb).host_only:
                self.check_host(player, move.verb)
                hosting.check_not_standing_in(state, move.verb)
            elif seat == NO_SEAT:
                raise Refusal("watching", "You host this room without a seat, so you have no move.")
            if seat != NO_SEAT:
                budget.check_move(state, seat)
                if state.seats[seat].covered and player in self._listeners:
                    # Any attempt to move shows that they are back, even if it is refused.
                    await self._uncover(seat, player)
            event, views = await self.runtime.move(seat, move, arrived, player)
            if player not in self._listeners:  # A gRPC caller moves without a connection.
                self.runtime.timer.cancel(TimerKind.ABANDON)
            return state.game.wording.reply(event, views[seat])

    def _check_member(self, player: str) -> None:
        if player not in self.state.members:
            is_queued = player in self._listeners.queued
            advice = "You play in the next game." if is_queued else "SIT asks for a seat."
            raise Refusal("watching", f"You are only watching. {advice}")

    # Commands that change nothing, and so need no lock.

    def glance(self, player: str) -> Reply:
        return wording.glance(
            self.runtime.views().of(player, player in self._listeners.queued), self.game
        )

    def preview(self, player: str, name: str, origin: str | None) -> Reply:
        state = self.state
        seating.check_not_kicked(state, player, name, origin)
        has_place = player in state.members or player == state.host
        chance = "now" if has_place else state.chance_to_sit(len(self._listeners.queued))
        return listing.preview(state, chance)

    def ask(self, player: str, question: Move) -> Answer:
        seat, rules = self.state.people.get(player), self.state.rules
        if seat is None and rules.is_sealed:
            raise Refusal(
                "watching", "Other tables are playing the same game, so you see only scores."
            )
        verb = self.game.verb(question.verb)
        if verb.advises:
            return self._adviser.advise(self.state, player, self.runtime.views().of(player))
        if verb.shows:
            return verb.shows(self.runtime.views().of(player))
        return rules.answer(seat, question, self.runtime.now())

    def say(self, player: str, name: str, typed: str) -> Reply:
        chat.check_on(self._context.chat, self.state.chat)
        if self.state.rules.is_sealed and not self.is_member(player):
            raise Refusal(
                "watching", "Other tables are playing the same game, so only players chat."
            )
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
            and (self._joining > 0 or self.runtime.attended)
        )

    def listener_of(self, player: str) -> Listener | None:
        return self._listeners.get(player)
