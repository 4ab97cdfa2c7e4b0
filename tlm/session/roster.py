"""Named players: who they are, and which connection speaks for each."""

import hashlib
import re
import secrets
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from twisted.internet.task import LoopingCall

from tlm.messages import Refusal
from tlm.rooms import codec
from tlm.rooms.hall import Hall
from tlm.rooms.solo import SoloGame
from tlm.store import players
from tlm.store.backend import Job, together

if TYPE_CHECKING:
    from tlm.session.session import Session

NAME_DAYS = 30
SWEEP_SECONDS = 10 * 60
SWEEP_NAMES = 1000  # At a time, so that moves never wait long behind a sweep.

_NAME = re.compile(r"[A-Za-z0-9_-]{2,20}")
_GUESTS = (
    *("Badger", "Finch", "Fox", "Gecko", "Heron", "Koala", "Lark", "Lemur", "Lynx", "Moose"),
    *("Newt", "Otter", "Owl", "Panda", "Puffin", "Raven", "Robin", "Seal", "Tiger", "Wren"),
)


@dataclass(eq=False)
class Player:
    id: str
    name: str
    token: str  # Only ever in memory. The store has its hash.
    solo: SoloGame | None = None  # None until it is loaded.
    session: "Session | None" = None
    retired: bool = False


def read_name(typed: str) -> str:
    if not _NAME.fullmatch(typed):
        raise Refusal("bad_name", "A name is 2 to 20 letters, digits, _ or -, as in NAME Ann.")
    return typed


def unknown_token() -> Refusal:
    return Refusal(
        "bad_token",
        f"That token is not known. A token ends at QUIT, or after {NAME_DAYS} days unused."
        " Check it, or take a new NAME.",
    )


def _hash(token: str) -> str:
    # A token is 144 random bits, so a slow hash would protect nothing more.
    return hashlib.sha256(token.encode()).hexdigest()


class Roster:
    def __init__(self, hall: Hall) -> None:
        self._hall = hall
        self._venue = hall.venue
        # One object per player, for as long as a session holds it or a command is at work on it.
        self._players: WeakValueDictionary[str, Player] = WeakValueDictionary()
        self._sweep = LoopingCall(self._free_unused_names)
        self._sweep.clock = self._venue.clock

    def start(self) -> None:
        self._sweep.start(SWEEP_SECONDS)

    def stop(self) -> None:
        self._sweep.stop()

    def guest_name(self, digits: int) -> str:
        random = self._venue.random
        return f"{random.choice(_GUESTS)}{random.randrange(10 ** (digits - 1), 10**digits)}"

    def draft(self, name: str, solo: SoloGame) -> tuple[Player, Job[None]]:
        """A new player who keeps this solo game, and the job that makes them real."""
        player = Player(codec.new_id(), name, secrets.token_hex(18), solo)
        self._players[player.id] = player
        enrol = partial(
            players.enrol,
            player_id=player.id,
            name=name,
            token_hash=_hash(player.token),
            now=self._venue.clock.seconds(),
        )
        return player, together(enrol, solo.carrying_over(player.id))

    async def find(self, token: str) -> Player:
        row = await self._venue.database.run(partial(players.find, token_hash=_hash(token)))
        if row is None:
            raise unknown_token()
        player = self._players.setdefault(row.id, Player(row.id, row.name, token))
        self.touch(player)
        if player.solo is None:
            solo = await SoloGame.load(self._venue, row.id, row.solo_game)
            player.solo = player.solo or solo  # Another RESUME may have been quicker.
        return player

    def touch(self, player: Player) -> None:
        now = self._venue.clock.seconds()
        self._venue.database.run_if_possible(
            partial(players.touch, player_ids=[player.id], now=now)
        )

    def retirement(self, player: Player) -> Job[None]:
        now = self._venue.clock.seconds()
        return partial(players.retire, player_id=player.id, outcome="finished", now=now)

    def _free_unused_names(self) -> None:
        now = self._venue.clock.seconds()
        in_use = {*self._hall.seats, *(p.id for p in self._players.values() if p.session)}
        since = now - NAME_DAYS * 24 * 3600
        self._venue.database.run_if_possible(
            together(
                partial(players.touch, player_ids=in_use, now=now),
                partial(players.retire_unused, since=since, now=now, limit=SWEEP_NAMES),
            )
        )
