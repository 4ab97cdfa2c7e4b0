"""The owner's side: lets sessions on any node into this node's rooms."""

import secrets
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from twisted.internet.interfaces import IReactorTime

from tlm import patches
from tlm.cluster.bus import NodeBus
from tlm.games.rules import Move
from tlm.messages import Fields, Push, Refusal, Reply
from tlm.rooms.interfaces import JoinRequest, RoomHandle, awaited
from tlm.rooms.room import Room
from tlm.store.games import RoomMoved

RETURN_SECONDS = 2  # After a reset, for a proxy to reconnect before its player counts as away.

_PLAIN_CALLS = ("kick", "set_chat", "add_bot", "start", "again", "sit", "glance", "preview", "say")


class RemoteClient:
    """Listens to a room on behalf of a session, and forwards everything to its `RemoteRoom`.

    Another node is sent each view after the first as a patch. Views are numbered, so that it can
    tell if it has missed the one that a patch is against.
    """

    wants_views = True  # The proxy answers some questions from its latest view.

    def __init__(
        self,
        server: "RoomServer",
        node: str,
        proxy: int,
        room: Room,
        player: str,
        origin: str | None,
    ) -> None:
        self._server = server
        self.node, self.proxy = self.key = node, proxy
        self.room = room
        self.player = player
        self.origin = origin
        self._view: Fields | None = None  # The last that was pushed.
        self._view_number = secrets.randbits(48)  # At random, so that no other sender has it.

    def tell(self, news: str, *details: Any) -> None:
        self._server.bus.tell(self.node, "link", self.proxy, news, *details)

    def push(self, push: Push) -> None:
        if self.node == self._server.bus.node:
            self.tell("local", push)  # The object itself, so that its encodings are shared.
            return
        fields, number = push.fields, None
        if (view := fields.get("view")) is not None:
            number = self._view_number = self._view_number + 1
            if self._view is not None:
                fields = fields | {"patch": patches.diff(self._view, view)}
                del fields["view"]
            self._view = view
        self.tell("push", number, push.event, push.text, fields, push.redundant, push.speaker)

    def hold_pushes(self) -> None:
        self.tell("hold")

    def entered(self, room: RoomHandle) -> None:
        self._server.add(self)
        self.tell("in")

    def left(self) -> None:
        self._server.remove(self)
        self.tell("out")

    @property
    def is_current(self) -> bool:
        return self.room.listener_of(self.player) is self


class RoomServer:
    """Answers the calls that each `RemoteRoom` makes to a room that this node owns."""

    def __init__(self, clock: IReactorTime, bus: NodeBus, rooms: Mapping[str, Room]) -> None:
        self.bus = bus
        self._clock = clock
        self._rooms = rooms
        self._clients: dict[tuple[str, int], RemoteClient] = {}
        self._by_room: dict[str, set[RemoteClient]] = {}
        bus.handlers |= {"enter": self._enter, "call": self._call, "drop": self._drop}
        bus.on_reset.append(self._reset)

    def add(self, client: RemoteClient) -> None:
        if earlier := self._clients.get(client.key):
            self.remove(earlier)
        self._clients[client.key] = client
        self._by_room.setdefault(client.room.code, set()).add(client)

    def remove(self, client: RemoteClient) -> None:
        if self._clients.get(client.key) is client:
            del self._clients[client.key]
            self._by_room[client.room.code].remove(client)
            if not self._by_room[client.room.code]:
                del self._by_room[client.room.code]

    def room_lost(self, code: str) -> None:
        for client in list(self._by_room.get(code, ())):
            self.remove(client)
            client.tell("lost")

    def _room(self, code: str) -> Room:
        if code not in self._rooms:
            raise RoomMoved  # It may have closed instead. The caller finds out from the store.
        return self._rooms[code]

    async def _enter(
        self,
        node: str,
        proxy: int | None,
        code: str,
        how: str,
        player: str,
        name: str,
        origin: str | None,
        wanted: Fields | None,
        is_bot: bool,
    ) -> Any:
        room = self._room(code)
        client = None if proxy is None else RemoteClient(self, node, proxy, room, player, origin)
        request = JoinRequest(player, name, client, None, wanted, origin, is_bot)
        if client and room.is_member(player):
            reply = await room.resume(request)
            view = reply.fields["view"]
            if view["you"] is not None and view["players"][view["you"]]["name"] != name:
                with suppress(Refusal):
                    await room.rename(player, name, None)  # It changed while reconnecting.
        elif how == "return":
            raise Refusal("not_in_room", f"You have no seat in {code} any more.")
        elif how == "welcome" and not room.welcomes(request):
            raise Refusal("room_full", "That room is not taking players now.")
        else:
            reply = await (room.watch if how in ("watch", "queue") else room.join)(request)
            if how == "queue":
                with suppress(Refusal):  # The next game has filled meanwhile.
                    reply = await room.sit(player)
        return _packed(reply)

    async def _call(
        self, node: str, proxy: int | None, code: str, call: str, player: str, *given: Any
    ) -> Any:
        room = self._room(code)
        client = None if proxy is None else self._clients.get((node, proxy))
        if proxy is not None and not (client and client.is_current):
            raise RoomMoved
        match call:
            case "play":
                return _packed(await room.play(player, Move(*given)))
            case "ask":
                return _packed(await awaited(room.ask(player, Move(*given))))
            case "leave":
                return await room.leave(player, None, *given)
            case "rename":
                return await room.rename(player, given[0], None)
            case "check_name":
                return room.check_name(player, *given)
            case "standing":
                return await room.standing(player)
        assert call in _PLAIN_CALLS
        return _packed(await awaited(getattr(room, call)(player, *given)))

    def _drop(self, node: str, proxy: int) -> None:
        if client := self._clients.get((node, proxy)):
            self._dismiss([client])

    def _reset(self, node: str) -> None:
        if clients := [client for client in self._clients.values() if client.node == node]:
            self._clock.callLater(RETURN_SECONDS, self._dismiss, clients)

    def _dismiss(self, clients: list[RemoteClient]) -> None:
        for client in clients:
            self.remove(client)
            if client.is_current:
                client.room.disconnect(client.player)


def _packed(reply: Reply) -> Any:
    return reply.text, reply.fields
