"""One connection's place in a tournament.

To its session this is a room, so every command works as it does in one. It forwards moves to the
player's current table, and answers other commands for the tournament.
"""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace

from tlm.games.game import Game
from tlm.games.rules import Move
from tlm.messages import Fields, Push, Refusal, Reply
from tlm.rooms import chat
from tlm.rooms.interfaces import JoinRequest, RoomHandle, awaited
from tlm.store import quota, tournaments
from tlm.store.backend import Job
from tlm.store.games import SeatRow
from tlm.store.tournaments import Status, Table
from tlm.tournaments import steps
from tlm.tournaments.lobby import Lobby
from tlm.tournaments.views import Snapshot

MAX_SPECTATORS = 200  # On each node.
# The refusals that mean a table's seat is gone.
_GONE = ("no_such_room", "not_in_room", "watching")


class TableLink:
    """Forwards one table's pushes to a participant, until `is_cut` is set."""

    wants_views = True

    def __init__(self, participant: "Participant", game_id: str | None, origin: str | None) -> None:
        self._participant, self.game_id, self.origin = participant, game_id, origin
        self.room: RoomHandle | None = None
        self.is_cut = False

    def push(self, push: Push) -> None:
        if not self.is_cut and push.event != "room_closed":  # They go back to the lobby instead.
            self._participant.push(push)

    def hold_pushes(self) -> None:
        if not self.is_cut:
            self._participant.hold_pushes()

    def entered(self, room: RoomHandle) -> None:
        self.room = room

    def left(self) -> None:
        self.room = None
        if not self.is_cut:
            self._participant.back_from_table()


class Participant:
    """A `RoomHandle` for a tournament: of a player, its organiser or a spectator."""

    def __init__(self, find_lobby: Callable[[], Lobby]) -> None:
        self._find_lobby = find_lobby  # An empty lobby is dropped, so it is found again on entry.
        self.lobby = find_lobby()
        self._request = JoinRequest("", "", None)
        self._link: TableLink | None = None
        self._shown: Snapshot = self.lobby.now  # As the connection was last told of it.
        self._needs_view = False
        self._is_inside = self._is_entrant = self._has_renamed = False

    @property
    def _table(self) -> RoomHandle | None:
        return self._link.room if self._link else None

    @property
    def code(self) -> str:
        return self._table.code if self._table else self.lobby.code

    @property
    def game(self) -> Game:
        return self.lobby.game

    @property
    def has_started(self) -> bool:
        return self.lobby.now.header.phase != "lobby"

    @property
    def is_reconnecting(self) -> bool:
        return bool(self._table and self._table.is_reconnecting)

    def is_seated(self, player: str) -> bool:
        return self.lobby.now.status_of(player) == "playing"

    def check_host(self, player: str, action: str) -> None:
        if player != self.lobby.now.header.organiser:
            raise Refusal("not_host", f"Only the tournament's organiser can {action}.")

    # Coming and going.

    async def join(self, request: JoinRequest) -> Reply:
        """Enter the tournament. An organiser returns in their earlier role, and can SIT to play."""
        now = self.lobby.now
        if request.player == now.header.organiser:
            return await self.enter(
                request, "playing" if self.is_seated(request.player) else "organising"
            )
        return await self.enter(request, None if now.header.phase == "over" else "playing")

    async def watch(self, request: JoinRequest) -> Reply:
        if request.player == self.lobby.now.header.organiser:
            return await self.join(request)
        return await self.enter(request, None)

    async def enter(self, request: JoinRequest, status: Status | None) -> Reply:
        """Enter with this status, or with None as a spectator."""
        lobby = self.lobby
        if status is None:
            steps.check_entry(lobby.now.entrants, request.player, request.name, to_play=False)
            if sum(lobby.now.status_of(p) != "playing" for p in lobby.members) >= MAX_SPECTATORS:
                raise Refusal(
                    "room_full",
                    f"That tournament has {MAX_SPECTATORS} spectators. Try again later.",
                )
            create = request.create_player or (lambda cursor: None)
            return await self._arrive(request, lambda: lobby.context.database.run(create))
        self._is_entrant = True
        return await self._arrive(request, lambda: self._store_entry(request, status))

    async def _store_entry(self, request: JoinRequest, status: Status) -> None:
        lobby, player, name = self.lobby, request.player, request.name
        lobby.context.quota.check(request.origin)
        lobby.context.quota.spend(request.origin, quota.ROW_BYTES)
        await lobby.change(
            steps.enter, player, name, status, lobby.process.id, request.create_player
        )

    async def resume(self, request: JoinRequest) -> Reply:
        async def note() -> None:
            lobby, player = self.lobby, request.player
            with suppress(Refusal):  # A full disk must not stop a player from returning.
                await lobby.change(
                    lambda c, now: tournaments.set_present(c, now.code, player, lobby.process.id)
                )

        self._is_entrant = True
        return await self._arrive(request, note)

    async def _arrive(self, request: JoinRequest, store: Callable[[], Awaitable[None]]) -> Reply:
        if request.listener is None:
            raise Refusal("no_such_room", "That is a tournament, which gRPC cannot join.")
        lobby = self.lobby = self._find_lobby()
        self._request = request._replace(create_player=None)
        lobby.visitors += 1
        try:
            await store()
            await self._catch_up()
            reply = None
            if table := self._table_due(lobby.now):
                with suppress(Refusal):  # The lobby will try again.
                    reply = await self._go_to(table)
            lobby.members[request.player], self._is_inside = self, True
            request.listener.entered(self)
            return reply or self._lobby_glance()
        finally:
            lobby.visitors -= 1
            lobby.context.clock.callLater(0, lobby.trigger)

    async def sit(self, player: str) -> Reply:
        if self._table:
            return self._labelled(await self._table.sit(player))
        if self.is_seated(player):
            raise Refusal("already_seated", "You are playing in this tournament. See STATE.")
        self.hold_pushes()
        await self._store_entry(self._request, "playing")
        self._is_entrant = True
        await self.lobby.read()
        return self._lobby_glance()

    async def leave(
        self, player: str, extra_job: Job[None] | None = None, for_good: bool = False
    ) -> int | None:
        """Withdraw. Points so far stay in the standings, and JOIN enters again."""
        lobby, score = self.lobby, None
        if self._is_entrant:
            self._is_inside = False  # So that they are not told of their own going.
            try:
                await lobby.change(steps.withdraw, player, for_good, lobby.context.wall())
            finally:
                self._is_inside = True
        table = self._table
        self._exit()
        if table:
            try:
                score = await table.leave(player, for_good=for_good)
            except Refusal:  # They have withdrawn all the same, and the table does not wait.
                table.disconnect(player)
        if extra_job:
            try:
                await lobby.context.database.run(extra_job)
            except Refusal:  # They have left, so it is too late to refuse.
                lobby.context.database.run_eventually(extra_job)
        if self._request.listener:
            self._request.listener.left()
        return score

    def disconnect(self, player: str, replaced: bool = False) -> None:
        table, lobby = self._table, self.lobby
        self._exit()
        if table:
            table.disconnect(player, replaced)
        if self._is_entrant and not replaced:
            lobby.note_away(player)

    def _exit(self) -> None:
        self._is_inside = False
        if self._link:
            self._link.is_cut = True
        if self.lobby.members.get(self._request.player) is self:
            del self.lobby.members[self._request.player]
        self.lobby.context.clock.callLater(0, self.lobby.trigger)

    async def rename(self, player: str, name: str, extra_job: Job[None] | None) -> None:
        if self._has_renamed and not self.lobby.now.chat:
            raise Refusal("chat_off", "Chat is off here, so you can change your name only once.")
        if self._table:
            await self._table.rename(player, name, extra_job)
        elif extra_job:
            await self.lobby.context.database.run(extra_job)
        self._request, self._has_renamed = self._request._replace(name=name), True
        with suppress(Refusal):  # Others will see the name with the next change.
            await self.lobby.change(lambda cursor, now: None)

    # The `Member` interface, which the lobby calls.

    def _table_due(self, now: Snapshot) -> Table | None:
        table = now.table_of.get(player := self._request.player)
        if table is None or table.room is None or table.is_over or not self.is_seated(player):
            return None
        return None if self._link and self._link.game_id == table.game else table

    async def _go_to(self, table: Table) -> Reply | None:
        player, old = self._request.player, self._link
        link = TableLink(self, table.game, self._request.origin)
        link.is_cut = True  # Forward nothing until the player is in, and has a first view.
        try:
            room = await self.lobby.rooms.find(table.room or "")
            reply = await room.resume(self._request._replace(listener=link)) if room else None
        except Refusal as refusal:
            if refusal.code not in _GONE:
                raise
            reply = None
        if old:
            old.is_cut = True
            if old.room:
                old.room.disconnect(player)
        self._link, link.is_cut = link, False
        return self._labelled(reply) if reply else None

    async def follow(self, now: Snapshot) -> None:
        if not self._is_inside:
            return
        if now.status_of(self._request.player) == "kicked":
            await self._be_removed()
        elif (table := self._table_due(now)) and (reply := await self._go_to(table)):
            if not self._is_inside:  # They went while they were being moved.
                self.disconnect(self._request.player)
                return
            where = (
                f"Round {now.header.round} of {now.header.rounds}: you are at table {table.number}."
            )
            self._send(Push("moved", f"{where}\n{reply.text}", reply.fields))

    async def _be_removed(self) -> None:
        table, listener = self._table, self._request.listener
        self._exit()
        if listener:
            listener.push(Push("room_closed", "The organiser removed you from the tournament."))
            listener.left()
        if table:
            with suppress(Refusal):
                await table.leave(self._request.player)

    def show(self, now: Snapshot) -> bool:
        is_new = now.header.version != self._shown.header.version
        if self._table or not self._is_inside or not (is_new or self._needs_view):
            return False
        if self._table_due(now):  # It is about to be moved.
            return False
        player, wall = self._request.player, self.lobby.context.wall()
        text = now.news(self._shown, player, wall)
        if self._needs_view and not text:
            text = now.glance(player, wall).text
        event = "moved" if self._needs_view else "tournament"
        fields = {"room": now.header.code, "view": now.view(player, wall)}
        self._shown, self._needs_view = now, False
        self._send(Push(event, text, fields, redundant=not text))
        return True

    def hear(self, chat: Push) -> None:
        # Players at a table get no lobby chat, where those who have finished could reveal the
        # answers.
        if not self._table:
            self._send(chat)

    # For its `TableLink`.

    def push(self, push: Push) -> None:
        self._send(replace(push, fields=self._with_summary(push.fields)))

    def hold_pushes(self) -> None:
        if self._request.listener:
            self._request.listener.hold_pushes()

    def back_from_table(self) -> None:
        self._needs_view = True
        self.lobby.context.clock.callLater(0, self.lobby.trigger)

    def _send(self, push: Push) -> None:
        if self._request.listener:
            self._request.listener.push(push)

    def _with_summary(self, fields: Fields) -> Fields:
        if "view" not in fields:
            return fields
        summary = self.lobby.now.summary(self._request.player)
        self._shown = self.lobby.now if summary["phase"] == "playing" else self._shown
        return fields | {"view": fields["view"] | {"tournament": summary}}

    def _labelled(self, reply: Reply) -> Reply:
        return Reply(reply.text, self._with_summary(reply.fields))

    def _lobby_glance(self) -> Reply:
        self._shown, self._needs_view = self.lobby.now, False
        return self._shown.glance(self._request.player, self.lobby.context.wall())

    # The organiser's commands.

    async def start(self, player: str, cut_short: bool = False) -> Reply:
        self.hold_pushes()
        text = await self.lobby.change(steps.go_on, self.lobby.context.wall(), cut_short)
        await self._catch_up()
        return Reply(text)

    async def pause(self) -> Reply:
        self.hold_pushes()
        await self.lobby.change(steps.pause)
        await self._catch_up()
        return Reply("Paused: tables play on, but no new round begins until you type START.")

    async def end(self) -> Reply:
        self.hold_pushes()
        await self.lobby.change(steps.end, self.lobby.context.wall())
        await self._catch_up()
        return Reply("Ending the tournament.")

    async def _catch_up(self) -> None:
        """Reread, so the next command sees a change.

        It is already stored, so a failure is ignored.
        """
        with suppress(Refusal):
            await self.lobby.read()

    async def kick(self, player: str, name: str) -> Reply:
        self.hold_pushes()
        removed = await self.lobby.change(steps.kick, name)
        await self._catch_up()
        return Reply(f"Removed {removed.name}.")

    async def set_chat(self, player: str, on: bool) -> Reply:
        chat.check_on(self.lobby.context.chat or not on)
        self.hold_pushes()
        await self.lobby.change(lambda c, now: tournaments.update(c, now.code, chat=int(on)))
        await self._catch_up()
        return Reply(f"Chat is {'on' if on else 'off'}.", {"chat": on})

    async def add_bot(self, player: str, level: str) -> Reply:
        raise Refusal(
            "bad_arguments",
            "Bots fill a tournament's empty seats automatically. BOTS lists bots that you can"
            " invite.",
        )

    async def standing(self, player: str) -> tuple[str, list[SeatRow]]:
        return "", []

    # Playing.

    def _require_table(self, player: str) -> RoomHandle:
        if self._table:
            return self._table
        phase = self.lobby.now.header.phase
        if not self.is_seated(player):
            raise Refusal("watching", "You are not playing in this tournament. SIT enters you.")
        if phase == "over":
            raise Refusal("game_over", "The tournament is over. LEAVE leaves it.")
        code = "not_started" if phase == "lobby" else "round_over"
        raise Refusal(code, "You are not at a table now. Wait for the next round.")

    async def again(self, player: str) -> Reply:
        raise Refusal("not_over", "A tournament has no rematch. Its next round begins by itself.")

    async def play(self, player: str, move: Move) -> Reply:
        return await self._require_table(player).play(player, move)

    async def ask(self, player: str, question: Move) -> Reply:
        return await awaited(self._require_table(player).ask(player, question))

    async def glance(self, player: str) -> Reply:
        if table := self._table:
            try:
                return self._labelled(await awaited(table.glance(player)))
            except Refusal as refusal:
                if refusal.code not in _GONE:
                    raise
        return self.lobby.now.glance(player, self.lobby.context.wall())

    def preview(self, player: str, name: str, origin: str | None) -> Reply:
        now = self.lobby.now
        steps.check_entry(now.entrants, player, name, to_play=False)
        phase = {"lobby": "lobby", "over": "over"}.get(now.header.phase, "playing")
        row: Fields = {"room": now.header.code, "game": self.game.key, "phase": phase}
        row |= {"players": len(now.playing), "seats": steps.MAX_PLAYERS, "tournament": True}
        sit = "now" if phase != "over" and len(now.playing) < steps.MAX_PLAYERS else None
        text = f"{now.heading()} You can {'JOIN' if sit else 'WATCH'} it."
        return Reply(text, {"rooms": [row], "total": 1, "sit": sit})

    async def say(self, player: str, name: str, typed: str) -> Reply:
        now = self.lobby.now
        chat.check_on(self.lobby.context.chat, now.chat)
        if self._table:
            return await awaited(self._table.say(player, name, typed))
        is_member = self.is_seated(player) or player == now.header.organiser
        self.lobby.say(line := chat.line(player, name, typed, watching=not is_member))
        return Reply("Sent.", {"message": line.fields["message"]})
