"""Users' bots that are waiting to be invited into a room, on any node."""

from weakref import WeakKeyDictionary

from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import deferLater

from tlm.cluster.bus import NodeBus
from tlm.dictionary.usernames import name_key
from tlm.messages import Push
from tlm.session.session import Session

ANSWER_SECONDS = 5
_POLL_SECONDS = 0.02


class WaitingBots:
    """The bots that have said which game they play. There is at most one for each connection."""

    def __init__(self, clock: IReactorTime, bus: NodeBus) -> None:
        self._clock, self._bus = clock, bus
        self._games: WeakKeyDictionary[Session, str] = WeakKeyDictionary()
        self._invited: set[Session] = set()
        bus.handlers |= {"waiting_bots": self._list_here, "invite_bot": self._invite_here}

    def add(self, session: Session, game: str) -> None:
        self._games[session] = game

    async def all(self) -> list[tuple[str, str]]:
        """The name and game of each waiting bot, on every node."""
        answers = await self._bus.ask_all("waiting_bots")
        return sorted((name, game) for bots in answers for name, game in bots or ())

    async def invite(self, name: str, room: str, host: str) -> bool:
        """Invite a bot into a room, and return whether it joined."""
        return any(await self._bus.ask_all("invite_bot", name, room, host))

    def _free(self) -> dict[str, Session]:
        return {
            session.player.name: session
            for session in self._games
            if session.player and session.player.is_bot
            if session.room is None and session not in self._invited
        }

    def _list_here(self, node: str) -> list[tuple[str, str]]:
        return [(name, self._games[session]) for name, session in self._free().items()]

    async def _invite_here(self, node: str, name: str, room: str, host: str) -> bool:
        """Push an invitation.

        The bot sends JOIN itself, so the join is ordered with its commands.
        """
        session = next((s for n, s in self._free().items() if name_key(n) == name_key(name)), None)
        if session is None:
            return False
        self._invited.add(session)
        try:
            text = f"{host} invites you to play. JOIN {room}"
            session.push(Push("invited", text, {"room": room, "name": host}))
            until = self._clock.seconds() + ANSWER_SECONDS
            while not session.room and session.player and self._clock.seconds() < until:
                await deferLater(self._clock, _POLL_SECONDS)
            return session.room is not None and session.room.code == room
        finally:
            self._invited.discard(session)
