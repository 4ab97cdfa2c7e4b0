"""The operator's commands."""

import ipaddress
import secrets
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from twisted.logger import Logger

from tlm.addresses import Networks, household, read_address
from tlm.messages import Refusal, Reply, plural, quoted
from tlm.ratelimit import TokenBucket
from tlm.rooms import chat
from tlm.session.brake import FailedAttemptLimiter
from tlm.session.door import is_same_secret
from tlm.session.roster import NAME
from tlm.session.session import Session
from tlm.store import bans, players, retention
from tlm.store.backend import in_one_transaction

if TYPE_CHECKING:
    from tlm.session.world import World

log = Logger(namespace="tlm")


class Operator:
    def __init__(self, world: "World", token: str | None, shut_down: Callable[[], object]) -> None:
        self._world = world
        self._clock = world.venue.clock
        self._run = world.venue.database.run
        self._token = token
        self._shut_down = shut_down
        self._brake = FailedAttemptLimiter(self._clock, "bad_admin_token", "tokens")
        self._complaints = TokenBucket(rate=1 / 60, burst=10)

    async def admin(self, session: Session, given: str) -> Reply:
        if self._token is None:
            raise Refusal("no_admin", "This server has no operator. Start it with TLM_ADMIN_TOKEN.")
        async with self._brake.attempt(session.origin):
            if not is_same_secret(given, self._token):
                if not self._complaints.wait(self._clock.seconds()):
                    self._complaints.spend(self._clock.seconds())
                    log.warn("A wrong ADMIN token came from {where}.", where=_where(session))
                raise Refusal("bad_admin_token", "That is not the operator's token. Check it.")
        session.operator = True
        _note(session, "ADMIN")
        return Reply("You are the operator. HELP OPERATOR lists what you can do.")

    async def ban(self, session: Session, typed: str) -> Reply:
        target = _read_target(typed)
        await self._run(partial(bans.add, target=target, now=self._clock.seconds()))
        _note(session, f"BAN {target}")
        text = f"Banned {target}."
        if "/" in target:
            await self._world.everywhere("read_bans")
            if session.host in Networks([ipaddress.ip_network(target)]):
                text += " That covers your own address: UNBAN it before you disconnect."
        elif player := await self._run(partial(players.find_by_name, name=target)):
            hosts = await self._world.everywhere("shut_out", player.id, "banned")
            address = read_address(next(filter(None, hosts), None))
            text += f" They were connected from {address}." if address else ""
        else:
            text += " Nobody has that name at present."
        return Reply(text, {"target": target})

    async def unban(self, session: Session, typed: str) -> Reply:
        target = _read_target(typed)
        await self._run(partial(bans.remove, target=target))
        _note(session, f"UNBAN {target}")
        await self._world.everywhere("read_bans")
        return Reply(f"Unbanned {target}.", {"target": target})

    async def bans(self, session: Session, _: str) -> Reply:
        targets = await self._run(bans.targets)
        lines = [*(f"  {target}" for target in targets), f"{plural(len(targets), 'ban')}."]
        return Reply("\n".join(lines), {"bans": targets})

    async def announce(self, session: Session, typed: str) -> Reply:
        message = chat.clean(typed)
        session.hold_pushes()
        await self._world.everywhere("announce", message)
        _note(session, "ANNOUNCE")
        return Reply("Announced.", {"message": message})

    async def reset(self, session: Session, name: str) -> Reply:
        player = await self._run(partial(players.holder_of, name=name))
        password = "-".join(secrets.token_hex(2) for _ in range(3))
        revoke = partial(players.revoke_token, player_id=player.id)
        await self._world.accounts.set_password(player.id, password, revoke)
        await self._world.everywhere("shut_out", player.id, "reset")
        _note(session, f"RESET {player.name}")
        return Reply(
            f"Tell {player.name} to send this, then REGISTER a password of their own:"
            f" LOGIN {player.name} {password}",
            {"name": player.name, "password": password},
        )

    async def erase(self, session: Session, name: str) -> Reply:
        """The name goes last, so that an ERASE that was cut short can be sent again."""
        row = await self._run(partial(players.holder_of, name=name))
        player, now = row.id, self._clock.seconds()
        await self._run(
            in_one_transaction(
                partial(players.revoke_token, player_id=player),
                partial(players.set_password, player_id=player, password_hash=None, now=now),
            )
        )
        await self._world.everywhere("shut_out", player, "erased")
        while await self._run(partial(retention.erase_solo_games, player=player)):
            pass
        done: int | None = 0
        while done is not None:
            done = await self._run(partial(retention.erase_name, player=player, after=done))
        await self._run(
            in_one_transaction(
                partial(players.retire, player_id=player, outcome="abandoned", now=now),
                partial(players.delete, player_id=player),
            )
        )
        _note(session, "ERASE")
        return Reply(f"Erased {row.name}. That name is free again.", {"name": row.name})

    def shutdown(self, session: Session, _: str) -> Reply:
        _note(session, "SHUTDOWN")
        self._clock.callLater(0, self._shut_down)
        return Reply("Shutting down. Every game is saved, and goes on at the next start.")


def _read_target(typed: str) -> str:
    if NAME.fullmatch(typed):
        return typed.lower()
    try:
        if "%" in typed:  # An IPv6 zone, which may be any text.
            raise ValueError
        address = read_address(typed)
        return str(household(address) if address else ipaddress.ip_network(typed, strict=False))
    except ValueError:
        raise Refusal(
            "bad_arguments",
            f"{quoted(typed)} is not a name, an address, or a network such as 192.0.2.0/24.",
        ) from None


def _where(session: Session) -> str:
    return session.origin or "this machine"


def _note(session: Session, deed: str) -> None:
    log.info("The operator, from {where}: {deed}", where=_where(session), deed=deed)
