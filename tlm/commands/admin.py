"""The operator's commands. Those that affect every node are sent over the node bus."""

import ipaddress
import secrets
from collections.abc import Callable
from functools import partial

from twisted.logger import Logger

from tlm.addresses import Networks, read_address, subnet_of
from tlm.cluster.bus import NodeBus
from tlm.commands.accounts import password_job
from tlm.dictionary import usernames
from tlm.messages import Refusal, Reply, plural, quoted
from tlm.rooms import chat
from tlm.rooms.context import RoomContext
from tlm.rooms.interfaces import RoomFinder
from tlm.session.access import AccessControl, find_room
from tlm.session.passwords import Passwords
from tlm.session.session import Session
from tlm.store import bans as stored_bans
from tlm.store import players, retention
from tlm.store.backend import in_one_transaction
from tlm.store.database import Database
from tlm.store.games import RoomMoved
from tlm.tournaments.participant import Participant

log = Logger(namespace="tlm")


async def admin(access: AccessControl, session: Session, token: str) -> Reply:
    await access.check_admin_token(token, session.origin)
    session.operator = True
    _log(session, "ADMIN")
    return Reply("You are the operator. HELP OPERATOR lists what you can do.")


async def ban(context: RoomContext, bus: NodeBus, session: Session, typed: str) -> Reply:
    target, run = _read_target(typed), context.database.run
    await run(stored_bans.add, target, context.wall())
    _log(session, f"BAN {target}")
    text = f"Banned {target}."
    if "/" in target:
        await bus.ask_all("read_bans")
        if session.host in Networks([ipaddress.ip_network(target)]):
            text += " That covers your own address: UNBAN it before you disconnect."
    elif player := await run(players.find_by_name, target):
        hosts = await bus.ask_all("revoke_token", player.id, "banned")
        address = read_address(next(filter(None, hosts), None))
        text += f" They were connected from {address}." if address else ""
    else:
        text += " Nobody has that name at present."
    return Reply(text, {"target": target})


async def unban(database: Database, bus: NodeBus, session: Session, typed: str) -> Reply:
    target = _read_target(typed)
    await database.run(stored_bans.remove, target)
    _log(session, f"UNBAN {target}")
    await bus.ask_all("read_bans")
    return Reply(f"Unbanned {target}.", {"target": target})


async def bans(database: Database, session: Session, _: str) -> Reply:
    targets = await database.run(stored_bans.targets)
    lines = [*(f"  {target}" for target in targets), f"{plural(len(targets), 'ban')}."]
    return Reply("\n".join(lines), {"bans": targets})


async def close(
    rooms: RoomFinder, access: AccessControl, bus: NodeBus, session: Session, typed: str
) -> Reply:
    code = (room := await find_room(rooms, access, typed, session.origin)).code
    if isinstance(room, Participant):
        await room.end()
    elif not any(await bus.ask_all("close_room", code, "The operator has closed the room.")):
        raise RoomMoved
    _log(session, f"CLOSE {code}")
    return Reply(f"Closed room {code}.", {"room": code})


async def announce(bus: NodeBus, session: Session, typed: str) -> Reply:
    message = chat.clean(typed)
    session.hold_pushes()
    await bus.ask_all("announce", message)
    _log(session, "ANNOUNCE")
    return Reply("Announced.", {"message": message})


async def reset(
    context: RoomContext, bus: NodeBus, passwords: Passwords, session: Session, name: str
) -> Reply:
    player = await context.database.run(players.holder_of, name)
    password = "-".join(secrets.token_hex(2) for _ in range(3))
    await _replace_password(context, player.id, await passwords.hash(password))
    await bus.ask_all("revoke_token", player.id, "reset")
    _log(session, f"RESET {player.name}")
    return Reply(
        f"Tell {player.name} to send this, then REGISTER a password of their own:"
        f" LOGIN {player.name} {password}",
        {"name": player.name, "password": password},
    )


async def erase(context: RoomContext, bus: NodeBus, session: Session, name: str) -> Reply:
    """Erase a player. The name is deleted last, so an interrupted ERASE can be sent again."""
    run = context.database.run
    row = await run(players.holder_of, name)
    await _replace_password(context, row.id, None)
    await bus.ask_all("revoke_token", row.id, "erased")
    while await run(retention.erase_solo_games, row.id):
        pass
    done: int | None = 0
    while done is not None:
        done = await run(retention.erase_name, row.id, done)
    retire = partial(players.retire, player_id=row.id, outcome="abandoned", now=context.wall())
    await run(in_one_transaction(retire, partial(players.delete, player_id=row.id)))
    _log(session, "ERASE")
    return Reply(f"Erased {row.name}. That name is free again.", {"name": row.name})


async def _replace_password(context: RoomContext, player: str, password_hash: str | None) -> None:
    revoke = partial(players.revoke_token, player_id=player)
    save = password_job(player, password_hash, context.wall())
    await context.database.run(in_one_transaction(revoke, save))


def shutdown(stop_soon: Callable[[], object], session: Session, _: str) -> Reply:
    _log(session, "SHUTDOWN")
    stop_soon()
    return Reply("Shutting down. Every game is saved, and goes on at the next start.")


def _read_target(typed: str) -> str:
    if name := usernames.normalised(typed):
        return usernames.name_key(name)
    try:
        if "%" in typed:  # An IPv6 zone, which may be any text.
            raise ValueError
        address = read_address(typed)
        return str(subnet_of(address) if address else ipaddress.ip_network(typed, strict=False))
    except ValueError:
        raise Refusal(
            "bad_arguments",
            f"{quoted(typed)} is not a name, an address, or a network such as 192.0.2.0/24.",
        ) from None


def _log(session: Session, action: str) -> None:
    where = session.origin or "this machine"
    log.info("The operator, from {where}: {action}", where=where, action=action)
