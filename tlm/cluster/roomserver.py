"""The owner's side: lets sessions on any node into this node's rooms."""

from collections.abc import Mapping
from typing import Any

from twisted.internet.interfaces import IReactorTime

from tlm.cluster.bus import NodeBus
from tlm.games.rules import Move
from tlm.messages import Push, Refusal, Reply
from tlm.rooms.context import JoinRequest
from tlm.rooms.interfaces import RoomHandle, awaited
from tlm.rooms.room import Room
from tlm.store.games import RoomMoved

RETURN_SECONDS = 2  # After a reset, for a link to come back before its player counts as away.

_PLAIN_CALLS = ("kick", "set_chat", "add_bot", "start", "again", "glance", "say")


class RemoteClient:
    """Stands in a room's audience for a session, and passes all on to that session's link."""

    def __init__(
        self, desk: "RoomServer", node: str, link: int, room: Room, player: str, origin: str | None
    ) -> None:
        self._desk = desk
        self.node, self.link = self.key = node, link
        self.room = room
        self.player = player
        self.origin = origin

    def tell(self, news: str, *details: Any) -> None:
        self._desk.bus.tell(self.node, "link", self.link, news, *details)

    def push(self, push: Push) -> None:
        self.tell("push", push.event, push.text, push.fields, push.redundant, push.speaker)

    def hold_pushes(self) -> None:
        self.tell("hold")

    def show_in(self, room: RoomHandle) -> None:
        self._desk.add(self)
        self.tell("in")

    def show_out(self) -> None:
        self._desk.remove(self)
        self.tell("out")

    @property
    def is_current(self) -> bool:
        return self.room.listener_of(self.player) is self


class RoomServer:
    def __init__(self, clock: IReactorTime, bus: NodeBus, rooms: Mapping[str, Room]) -> None:
        self.bus = bus
        self._clock = clock
        self._rooms = rooms
        self._envoys: dict[tuple[str, int], RemoteClient] = {}
        self._by_room: dict[str, set[RemoteClient]] = {}
        bus.handlers |= {"enter": self._enter, "call": self._call, "drop": self._drop}
        bus.on_reset.append(self._reset)

    def add(self, client: RemoteClient) -> None:
        if earlier := self._envoys.get(client.key):
            self.remove(earlier)
        self._envoys[client.key] = client
        self._by_room.setdefault(client.room.code, set()).add(client)

    def remove(self, client: RemoteClient) -> None:
        if self._envoys.get(client.key) is client:
            del self._envoys[client.key]
            self._by_room[client.room.code].remove(client)
            if not self._by_room[client.room.code]:
                del self._by_room[client.room.code]

    def room_lost(self, code: str) -> None:
        for client in list(self._by_room.get(code, ())):
            self.remove(client)
            client.tell("lost")

    def _room(self, code: str) -> Room:
        if code not in self._rooms:
            raise RoomMoved  # Or closed, as the caller will see from the store.
        return self._rooms[code]

    async def _enter(
        self,
        node: str,
        link: int | None,
        code: str,
        how: str,
        player: str,
        name: str,
        origin: str | None,
    ) -> Any:
        room = self._room(code)
        client = None if link is None else RemoteClient(self, node, link, room, player, origin)
        request = JoinRequest(player, name, client)
        if client and room.is_seated(player):
            reply = await room.come_back(request)
            view = reply.fields["view"]
            if view["players"][view["you"]]["name"] != name:  # Renamed while out of touch.
                await room.rename(player, name, None)
        elif how == "return":
            raise Refusal("not_in_room", f"You have no seat in {code} any more.")
        elif how == "welcome" and not room.welcomes(request):
            raise Refusal("room_full", "That room takes nobody now.")
        else:
            reply = await (room.watch if how == "watch" else room.join)(request)
        return _packed(reply)

    async def _call(
        self, node: str, link: int | None, code: str, call: str, player: str, *given: Any
    ) -> Any:
        room = self._room(code)
        client = None if link is None else self._envoys.get((node, link))
        if link is not None and not (client and client.is_current):
            raise RoomMoved
        match call:
            case "play":
                return _packed(await room.play(player, Move(*given)))
            case "ask":
                return _packed(room.ask(player, Move(*given)))
            case "leave":
                return await room.leave(player, None, *given)
            case "rename":
                return await room.rename(player, given[0], None)
            case "standing":
                return await room.standing(player)
        assert call in _PLAIN_CALLS
        return _packed(await awaited(getattr(room, call)(player, *given)))

    def _drop(self, node: str, link: int) -> None:
        if client := self._envoys.get((node, link)):
            self._dismiss([client])

    def _reset(self, node: str) -> None:
        if clients := [client for client in self._envoys.values() if client.node == node]:
            self._clock.callLater(RETURN_SECONDS, self._dismiss, clients)

    def _dismiss(self, clients: list[RemoteClient]) -> None:
        for client in clients:
            self.remove(client)
            if client.is_current:
                client.room.drop(client.player)


def _packed(reply: Reply) -> Any:
    return reply.text, reply.fields
