"""Entering and leaving rooms, and the commands that a room answers."""

from collections.abc import Awaitable, Callable
from functools import partial
from itertools import count

from twisted.internet.interfaces import IReactorTime

from tlm.commands.accounts import introduction, spend_chat
from tlm.games.rules import Move
from tlm.messages import Push, Refusal, Reply, quoted
from tlm.rooms.interfaces import Answer, JoinRequest, RoomFinder, awaited
from tlm.rooms.registry import RoomRegistry
from tlm.session.access import AccessControl, find_room
from tlm.session.command import find_game
from tlm.session.players import PlayerRegistry
from tlm.session.session import Session


async def new(rooms: RoomRegistry, players: PlayerRegistry, session: Session, typed: str) -> Reply:
    key, _, options = typed.partition(" ")
    game = find_game(rooms.games, key)
    room, player = session.room, session.player
    if room and player and room.code == await rooms.earlier_game(game, options, player.id):
        return await awaited(room.glance(player.id))
    require_no_room(session)
    return await enter_room(players, session, partial(rooms.open, game, options))


async def join(
    rooms: RoomRegistry,
    finder: RoomFinder,
    players: PlayerRegistry,
    access: AccessControl,
    session: Session,
    typed: str,
) -> Reply:
    require_no_room(session)
    key, _, options = typed.partition(" ")
    if game := rooms.games.get(key.lower()):
        return await enter_room(players, session, partial(rooms.seat_anywhere, game, options))
    room = await find_room(finder, access, typed, session.origin)
    return await enter_room(players, session, room.join)


async def watch(
    rooms: RoomFinder, players: PlayerRegistry, access: AccessControl, session: Session, code: str
) -> Reply:
    require_no_room(session)
    room = await find_room(rooms, access, code, session.origin)
    return await enter_room(players, session, room.watch)


async def enter_room(
    players: PlayerRegistry, session: Session, enter: Callable[[JoinRequest], Awaitable[Reply]]
) -> Reply:
    """Go into a room, under a name that is made up if the session has none."""
    if player := session.player:
        return await enter(session.request_for(player))
    digits = count(3)
    while True:
        guest, create = players.new_player(players.guest_name(next(digits)), session)
        hello = introduction(guest)
        try:
            reply = await enter(JoinRequest(guest.id, guest.name, session, create))
        except Refusal as refusal:
            # The join's outcome is unknown, so the guest may be in the room.
            if session.room is not None:
                players.attach(session, guest)
                session.hold_pushes()
                session.push(Push("named", hello.text, hello.fields))
            if refusal.code not in ("name_taken", "banned"):
                raise
        else:
            players.attach(session, guest)
            return Reply(f"{hello.text}\n{reply.text}", hello.fields | reply.fields)


def require_no_room(session: Session) -> None:
    if session.room is not None:
        code = session.room.code
        raise Refusal("already_in_room", f"You are already in room {code}. LEAVE it first.")


async def rooms(
    registry: RoomRegistry, finder: RoomFinder, access: AccessControl, session: Session, code: str
) -> Reply:
    if not code:
        return await registry.listing()
    room = await find_room(finder, access, code, session.origin)
    who = (session.player.id, session.player.name) if session.player else ("", "")
    return await awaited(room.preview(*who, session.origin))


def sit(clock: IReactorTime, session: Session, _: str) -> Answer:
    room, player = session.require_room()
    # SIT is announced to the room, and is not stored, so no storage quota limits it.
    spend_chat(clock, session)
    return room.sit(player.id)


async def leave(session: Session, _: str) -> Reply:
    room, player = session.require_room()
    await room.leave(player.id)
    solo = session.solo_state()
    return Reply(f"You left {room.code}. Back to {solo.text}", solo.fields)


def start(session: Session, _: str) -> Answer:
    room, player = session.require_room()
    return room.start(player.id)


def again(session: Session, _: str) -> Answer:
    room, player = session.require_room()
    return room.again(player.id)


def kick(session: Session, name: str) -> Answer:
    room, player = session.require_room()
    return room.kick(player.id, name)


def say(clock: IReactorTime, session: Session, typed: str) -> Answer:
    room, player = session.require_room()
    spend_chat(clock, session)
    return room.say(player.id, player.name, typed)


def chat(clock: IReactorTime, session: Session, typed: str) -> Answer:
    room, player = session.require_room()
    if typed.upper() not in ("ON", "OFF"):
        raise Refusal(
            "bad_arguments", f"CHAT takes ON or OFF, not {quoted(typed)}. To talk, use SAY."
        )
    spend_chat(clock, session)  # The room is told, and the room's log grows.
    return room.set_chat(player.id, typed.upper() == "ON")


def move(verb: str, session: Session, typed: str) -> Answer:
    """Run any verb that a game declares, such as PLAY, or SUBMIT in a room."""
    room, player = session.require_room()
    send = room.ask if room.game.verb(verb).asks else room.play
    return send(player.id, Move(verb, typed))
