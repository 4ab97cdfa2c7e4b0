"""Opening and finding tournaments, beside the rooms."""

import secrets
from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import partial

from twisted.application.service import Service

from tlm.background import in_background
from tlm.cluster.node import Node
from tlm.games.game import Game
from tlm.messages import Fields, Push, Refusal, Reply
from tlm.rooms.interfaces import JoinRequest, RoomHandle
from tlm.store import quota, tournaments
from tlm.store.backend import Cursor
from tlm.store.games import CodeTaken, check_code
from tlm.store.tournaments import Header, Status, Tournament
from tlm.tournaments.director import Process
from tlm.tournaments.lobby import Lobby
from tlm.tournaments.options import read_plan
from tlm.tournaments.participant import Participant
from tlm.tournaments.views import Snapshot

MAX_UNFINISHED, MAX_UNFINISHED_PER_ADDRESS = 1_000, 20
RETURN_SECONDS = 3600  # After the end, RESUME leads to the final standings for this long.


class TournamentRegistry(Service):
    """A `RoomFinder` for rooms and tournaments alike, with a `Lobby` for each one in use here."""

    def __init__(self, node: Node) -> None:
        self._node, self._rooms, self._context = node, node.rooms, node.rooms.context
        self._run = self._context.database.run
        self._id = self._context.node or secrets.token_hex(6)
        self._process = Process(self._id, self._live_processes)
        self._lobbies: dict[str, Lobby] = {}
        self._context.on_end.append(self._table_ended)
        node.bus.handlers |= {"tournament_changed": self._changed, "tournament_chat": self._chat}
        if node.lease:  # In case a message was lost, or a node has died.
            node.lease.on_beat.append(self._look_again)

    @property
    def games(self) -> Mapping[str, Game]:
        return self._rooms.games

    def _live_processes(self) -> Collection[str] | None:
        lease = self._node.lease
        if lease is None:
            return [self._id]
        return {*lease.nodes, *self._node.bus.others} if self._id in lease.nodes else None

    async def find(self, code: str) -> RoomHandle | None:
        return await self._rooms.find(code) or await self._participant(code)

    async def seat_of(self, player: str) -> RoomHandle | None:
        since = self._context.wall() - RETURN_SECONDS
        code = await self._run(tournaments.code_for, player, since)
        return (code and await self._participant(code)) or await self._rooms.seat_of(player)

    async def _participant(self, code: str) -> Participant | None:
        if lobby := self._lobbies.get(code):
            stored = lobby.now.stored
        elif (found := await self._run(tournaments.load, code)) is None:
            return None
        else:
            stored = found
        return Participant(partial(self._lobby, stored))

    def _lobby(self, stored: Tournament) -> Lobby:
        if (code := stored.header.code) not in self._lobbies:
            self._lobbies[code] = Lobby(
                stored, self._rooms, self._node.bus, self._process, self._drop
            )
            self._context.clock.callLater(0, self._lobbies[code].trigger)
        return self._lobbies[code]

    def _drop(self, lobby: Lobby) -> None:
        lobby.stop()
        if self._lobbies.get(lobby.code) is lobby:
            del self._lobbies[lobby.code]

    async def snapshot(self, code: str) -> Snapshot | None:
        participant = await self._participant(code)
        return await participant.lobby.read() if participant else None

    async def open(self, game: Game, typed: str, request: JoinRequest) -> Reply:
        context = self._context
        plan = read_plan(game, typed, context.for_rules())
        context.quota.check(request.origin)
        status: Status = "playing" if plan.organiser_plays else "organising"

        def create(cursor: Cursor, new: Header) -> None:
            total, own = tournaments.count_unfinished(cursor, request.origin)
            if total >= MAX_UNFINISHED or own >= MAX_UNFINISHED_PER_ADDRESS:
                whose = "The server" if total >= MAX_UNFINISHED else "Your address"
                raise Refusal("too_many_rooms", f"{whose} has too many tournaments. End one first.")
            check_code(cursor, new.code)
            if request.create_player:
                request.create_player(cursor)
            tournaments.create(cursor, new)
            tournaments.enter(cursor, new, request.player, status, self._id)

        while True:
            new = Header(
                self._rooms.new_code(),
                game.key,
                plan.options,
                plan.rounds,
                plan.break_seconds,
                request.player,
                request.origin,
                context.wall(),
            )
            with suppress(CodeTaken):
                await self._run(create, new)
                break
        context.quota.spend(request.origin, quota.GAME_BYTES)
        participant = Participant(partial(self._lobby, Tournament(new, {}, [], [])))
        return await participant.resume(request)

    # News from rooms and from other nodes.

    def _table_ended(self, table: Fields) -> None:
        """Score a table. If nobody is connected to this node, a lobby is created just for that."""
        if self.running:
            in_background("Scoring a table", self._wake(table["tournament"]))

    async def _wake(self, code: str) -> None:
        if participant := await self._participant(code):
            participant.lobby.trigger()

    def _changed(self, node: str, code: str) -> None:
        if lobby := self._lobbies.get(code):
            lobby.trigger()

    def _look_again(self) -> None:
        for lobby in list(self._lobbies.values()):
            lobby.trigger()

    def _chat(self, node: str, code: str, text: str, fields: Fields, speaker: str) -> None:
        if lobby := self._lobbies.get(code):
            lobby.hear(Push("chat", text, fields, speaker=speaker))

    def stopService(self) -> None:
        super().stopService()
        for lobby in self._lobbies.values():
            lobby.stop()
