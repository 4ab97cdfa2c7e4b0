"""Named players: who they are, and which connection speaks for each."""

import hashlib
import re
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from twisted.internet.defer import Deferred

from tlm.dictionary.names import NameFilter
from tlm.messages import Refusal
from tlm.rooms import codec
from tlm.rooms.registry import RoomRegistry
from tlm.rooms.solo import SoloGame
from tlm.store import ignores, players
from tlm.store.backend import Job, in_one_transaction

if TYPE_CHECKING:
    from tlm.session.session import Session

NAME_DAYS = 30
AUDIT_PLAYERS = 500  # In one query.

NAME = re.compile(r"[A-Za-z0-9_-]{2,20}")
_GUESTS = (
    *("Badger", "Finch", "Fox", "Gecko", "Heron", "Koala", "Lark", "Lemur", "Lynx", "Moose"),
    *("Newt", "Otter", "Owl", "Panda", "Puffin", "Raven", "Robin", "Seal", "Tiger", "Wren"),
)


@dataclass(eq=False)
class Player:
    id: str
    name: str
    token: str  # Only ever in memory. The store has its hash. Empty once it is revoked.
    solo: SoloGame | None = None  # None until it is loaded.
    session: "Session | None" = None
    has_renamed: bool = False
    registered: bool = False
    ignored: dict[str, str] = field(default_factory=dict)  # Names by id.

    def still_signed_in(self) -> Job[None]:
        return partial(players.check_token, token_hash=_hash(self.token))


def unknown_token() -> Refusal:
    return Refusal(
        "bad_token",
        "That token is not known. A token ends at LOGOUT or the next LOGIN; without a password,"
        f" at QUIT or after {NAME_DAYS} days unused. LOGIN, or take a new NAME.",
    )


def _new_token() -> str:
    return secrets.token_hex(18)


def _hash(token: str) -> str:
    # A token is 144 random bits, so a slow hash would protect nothing more.
    return hashlib.sha256(token.encode()).hexdigest()


class Roster:
    def __init__(self, hall: RoomRegistry, fetch: Callable[[str, str], Awaitable[None]]) -> None:
        """`fetch` has another node close a player's connection."""
        self._fetch = fetch
        self._hall = hall
        self._venue = hall.venue
        # One object per player, for as long as a session holds it or a command is at work on it.
        self._players: WeakValueDictionary[str, Player] = WeakValueDictionary()
        self._filter = NameFilter(self._venue.dictionary.blocked)

    def read_name(self, typed: str) -> str:
        if not NAME.fullmatch(typed):
            raise Refusal("bad_name", "A name is 2 to 20 letters, digits, _ or -, as in NAME Ann.")
        if self._filter.objects_to(typed):
            raise Refusal("bad_name", "That name has a word that is blocked here. Choose another.")
        return typed

    def guest_name(self, digits: int) -> str:
        random = self._venue.random
        return f"{random.choice(_GUESTS)}{random.randrange(10 ** (digits - 1), 10**digits)}"

    def draft(self, name: str, solo: SoloGame) -> tuple[Player, Job[None]]:
        """A new player who keeps this solo game, and the job that makes them real."""
        player = Player(codec.new_id(), name, _new_token(), solo)
        self._players[player.id] = player
        enrol = partial(
            players.enrol,
            player_id=player.id,
            name=name,
            token_hash=_hash(player.token),
            now=self._venue.clock.seconds(),
            node=self._venue.node,
        )
        return player, in_one_transaction(enrol, solo.carrying_over(player.id))

    async def find(self, token: str) -> Player:
        row = await self._venue.database.run(partial(players.find, token_hash=_hash(token)))
        if row is None:
            raise unknown_token()
        return await self._load(row, token)

    async def log_in(self, checked: players.PlayerRow) -> Player | None:
        """The player whose password was just checked, with a new token."""
        token = _new_token()
        row = await self._venue.database.run(
            partial(players.log_in, checked=checked, token_hash=_hash(token))
        )
        return await self._load(row, token) if row else None

    async def _load(self, row: players.PlayerRow, token: str) -> Player:
        if node := self._venue.node:
            run = self._venue.database.run
            old = await run(partial(players.move_to, player_id=row.id, node=node))
            if old != node:
                await self._fetch(old or "", row.id)
                # Whatever is known here is out of date. Its session may be the one that is asking.
                Deferred.fromCoroutine(self.shut_out(row.id, "resumed"))
                return await self.find(token)
        player = self._players.setdefault(row.id, Player(row.id, row.name, token))
        player.token, player.registered = token, row.password_hash is not None
        self.touch(player)
        if player.solo is None:
            ignored = await self._venue.database.run(partial(ignores.read, player_id=row.id))
            solo = await SoloGame.load(self._venue, row.id, row.solo_game)
            if player.solo is None:  # Another RESUME may have been quicker.
                player.solo, player.ignored = solo, ignored
        return player

    async def reload(self, player: Player) -> None:
        """After a commit whose outcome is unknown."""
        run = self._venue.database.run
        # The fence is passed only once that commit is decided.
        await run(partial(players.check_node, player_id=player.id, node=self._venue.node))
        if (row := await run(partial(players.find, token_hash=_hash(player.token)))) is None:
            raise unknown_token()
        player.ignored = await run(partial(ignores.read, player_id=row.id))
        player.solo = await SoloGame.load(self._venue, row.id, row.solo_game)
        player.name, player.registered = row.name, row.password_hash is not None

    async def audit(self) -> AsyncIterator[tuple[str, str]]:
        """Those whom another node has shut out, and why, in case its message was lost."""
        ids = list(self.in_use())
        for start in range(0, len(ids), AUDIT_PLAYERS):
            some = ids[start : start + AUDIT_PLAYERS]
            known = await self._venue.database.run(partial(players.whereabouts, ids=some))
            for verdict in [(id_, self._reason_to_go(id_, known.get(id_))) for id_ in some]:
                if verdict[1]:
                    yield verdict

    def _reason_to_go(self, player_id: str, known: players.Whereabouts | None) -> str:
        player = self._players.get(player_id)
        if player and not player.token:  # They are on their way out by themselves.
            return ""
        if known is None or known.banned:
            return "banned" if known else "erased"
        if player is None or player.session is None:
            return ""
        if known.node != self._venue.node:
            return "resumed"
        return "" if known.token_hash == _hash(player.token) else "reset"

    async def shut_out(self, player_id: str, reason: str) -> str | None:
        """Close the player's connection, if they have one. Returns its address."""
        player = self._players.pop(player_id, None)
        if player is None:
            return None
        player.token = ""
        if (session := player.session) is None:
            return None
        closed = session.give_way(player, reason)
        if not session.operator:  # An operator's command may be this one, or be waiting for it.
            await closed
        return session.host

    def touch(self, player: Player) -> None:
        now = self._venue.clock.seconds()
        self._venue.database.run_if_possible(
            partial(players.touch, player_ids=[player.id], now=now)
        )

    def in_use(self) -> set[str]:
        return {*self._hall.seats, *(p.id for p in self._players.values() if p.session)}
