"""The commands of rooms and games, each passed to wherever the session is."""

from collections.abc import Awaitable, Callable
from functools import partial
from itertools import count

from tlm.games.rules import Move
from tlm.messages import Push, Refusal, Reply, plural
from tlm.rooms.context import JoinRequest
from tlm.rooms.interfaces import Answer, awaited
from tlm.session.identity import introduction
from tlm.session.session import Session
from tlm.session.table import find_game

SOLO_VERBS = ("SET", "SUBMIT", "LIST")


async def new(session: Session, typed: str) -> Reply:
    hall = session.world.hall
    key, _, options = typed.partition(" ")
    game = find_game(hall.games, key)
    room, player = session.room, session.player
    if room and player and room.code == await hall.earlier_game(game, options, player.id):
        return await awaited(room.glance(player.id))
    _check_outside(session)
    return await _enter(session, partial(hall.open, game, options))


async def join(session: Session, typed: str) -> Reply:
    _check_outside(session)
    hall = session.world.hall
    if game := hall.games.get(typed.lower()):
        return await _enter(session, partial(hall.seat_anywhere, game))
    return await _enter(session, (await session.world.doorman.find(typed, session.origin)).join)


async def watch(session: Session, typed: str) -> Reply:
    _check_outside(session)
    return await _enter(session, (await session.world.doorman.find(typed, session.origin)).watch)


async def _enter(session: Session, go_in: Callable[[JoinRequest], Awaitable[Reply]]) -> Reply:
    """Go into a room, under a name made up on the spot if need be."""
    if player := session.player:
        return await go_in(JoinRequest(player.id, player.name, session))
    roster = session.world.roster
    digits = count(3)
    while True:
        guest, create_player = roster.draft(roster.guest_name(next(digits)), session.solo)
        try:
            reply = await go_in(JoinRequest(guest.id, guest.name, session, create_player))
        except Refusal as refusal:
            if session.room is not None:  # The outcome is unknown, and they may be in.
                session.become(guest)
                hello = introduction(guest)
                session.hold_pushes()
                session.push(Push("named", hello.text, hello.fields))
            if refusal.code not in ("name_taken", "banned"):
                raise
        else:
            session.become(guest)
            hello = introduction(guest)
            return Reply(f"{hello.text}\n{reply.text}", hello.fields | reply.fields)


def rooms(session: Session, _: str) -> Awaitable[Reply]:
    return session.world.hall.listing()


def start(session: Session, _: str) -> Awaitable[Reply]:
    room, player = session.inside()
    return room.start(player)


def bot(session: Session, level: str) -> Awaitable[Reply]:
    room, player = session.inside()
    return room.add_bot(player, level.lower() or "easy")


def say(session: Session, typed: str) -> Answer:
    room, player = session.inside()
    session.spend_chat()
    return room.say(player, session.name, typed)


async def leave(session: Session, _: str) -> Reply:
    room, player = session.inside()
    await room.leave(player)
    solo = session.solo.glance(session.name)
    return Reply(f"You left {room.code}. Back to {solo.text}", solo.fields)


async def again(session: Session, _: str) -> Reply:
    if session.room is not None:
        room, player = session.inside()
        return await room.again(player)
    score = session.solo.match.score
    session.solo = await session.solo.again()
    if session.player is not None:
        session.player.solo = session.solo
    text = f"That game ended on {plural(score, 'point')}. A new one begins: SET a substring."
    return Reply(text, {"score": score})


def move(verb: str, session: Session, typed: str) -> Answer:
    if session.room is None and verb in SOLO_VERBS:
        return session.solo.play(verb, typed)
    room, player = session.inside()
    if room.game.verb(verb).asks:
        return room.ask(player, Move(verb, typed))
    return room.play(player, Move(verb, typed))


def _check_outside(session: Session) -> None:
    if session.room is not None:
        code = session.room.code
        raise Refusal("already_in_room", f"You are already in room {code}. LEAVE it first.")
