"""TOURNAMENT and STANDINGS."""

from functools import partial

from tlm.commands.rooms import enter_room, require_no_room
from tlm.messages import Refusal, Reply, quoted
from tlm.rooms.context import RoomContext
from tlm.rooms.interfaces import awaited
from tlm.session.access import AccessControl
from tlm.session.command import find_game
from tlm.session.players import PlayerRegistry
from tlm.session.session import Session
from tlm.tournaments.participant import Participant
from tlm.tournaments.registry import TournamentRegistry


async def tournament(
    registry: TournamentRegistry, players: PlayerRegistry, session: Session, typed: str
) -> Reply:
    key, _, options = typed.partition(" ")
    if key.upper() in ("PAUSE", "NEXT", "END") and key.lower() not in registry.games:
        if options:
            raise Refusal("bad_arguments", f"TOURNAMENT {key.upper()} takes nothing after it.")
        return await _control(session, key.upper())
    game = find_game(registry.games, key)
    require_no_room(session)
    return await enter_room(players, session, partial(registry.open, game, options))


async def _control(session: Session, action: str) -> Reply:
    room = session.room
    if not (isinstance(room, Participant) and session.player):
        raise Refusal("not_in_room", "You are in no tournament. JOIN its code first.")
    room.check_host(session.player.id, f"use TOURNAMENT {action}")
    if action == "NEXT":
        return await room.start(session.player.id, cut_short=True)
    return await (room.pause() if action == "PAUSE" else room.end())


async def standings(
    context: RoomContext,
    registry: TournamentRegistry,
    access: AccessControl,
    session: Session,
    code: str,
) -> Reply:
    if not code and isinstance(session.room, Participant):
        return (await session.room.lobby.read()).full_standings(context.wall())
    if not code and session.room:  # A spectator may be watching one of a tournament's tables.
        view = (await awaited(session.state())).fields["view"]
        code = view.get("table", {}).get("tournament", "")
    if not code:
        raise Refusal("not_in_room", "You are in no tournament. Give a code: STANDINGS KTRWMB")
    async with access.room_codes.attempt(session.origin):
        if now := await registry.snapshot(code.upper()):
            return now.full_standings(context.wall())
        raise Refusal("no_such_room", f"No tournament has the code {quoted(code)}.")
