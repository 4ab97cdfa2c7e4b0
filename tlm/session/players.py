"""Named players: finding them, and which connection each is on."""

import hashlib
import secrets
from contextlib import suppress
from weakref import WeakValueDictionary

from twisted.internet.defer import Deferred
from twisted.internet.task import deferLater

from tlm.background import RETRY_SECONDS, BackgroundJob, in_background, wait_at_most
from tlm.cluster.bus import NodeBus
from tlm.dictionary import usernames
from tlm.dictionary.names import NameFilter
from tlm.games.match.rules import SoloMatch
from tlm.messages import Push, Refusal
from tlm.rooms import codec
from tlm.rooms.context import RoomContext
from tlm.rooms.interfaces import awaited
from tlm.rooms.registry import RoomRegistry
from tlm.session.session import Player, Session
from tlm.session.sololog import SoloLog
from tlm.store import ignores, players, quota
from tlm.store.backend import Job, in_one_transaction

NAME_DAYS = 30
AUDIT_PLAYERS = 500  # In one query.
# How long to wait for another node to release a player. A slower node may be dead, and the store
# refuses its writes for that player anyway.
MOVE_SECONDS = 1

_GUESTS = (
    *("Badger", "Finch", "Fox", "Gecko", "Heron", "Koala", "Lark", "Lemur", "Lynx", "Moose"),
    *("Newt", "Otter", "Owl", "Panda", "Puffin", "Raven", "Robin", "Seal", "Tiger", "Wren"),
)
_GOODBYES = {
    "resumed": "You resumed on another connection, so this one is closing.",
    "banned": "The operator has banned your name.",
    "reset": "The operator has reset your password. Ask for the new one, and LOGIN.",
    "erased": "The operator has erased your name and your records.",
}


def unknown_token() -> Refusal:
    return Refusal(
        "bad_token",
        "That token is not known. A token ends at LOGOUT or the next LOGIN; without a password,"
        f" at QUIT or after {NAME_DAYS} days unused. LOGIN, or take a new NAME.",
    )


def hash_token(token: str) -> str:
    # A token is 144 random bits, so a slow hash would protect nothing more.
    return hashlib.sha256(token.encode()).hexdigest()


class PlayerRegistry:
    """Loads players from the store, and sees that each is attached to at most one session."""

    def __init__(self, context: RoomContext, rooms: RoomRegistry, bus: NodeBus) -> None:
        self._context, self._rooms, self._bus = context, rooms, bus
        self._run = context.database.run
        # One object per player, for as long as a session holds it or a command is at work on it.
        self._players: WeakValueDictionary[str, Player] = WeakValueDictionary()
        self._filter = NameFilter(context.dictionary.blocked)
        self.auditor = BackgroundJob(context.clock, "Catching up with other nodes", self._audit)

    def read_name(self, typed: str, own: str | None = None) -> str:
        if typed == own:  # A player's current name stays valid even if newer rules would refuse it.
            return typed
        if (name := usernames.normalised(typed)) is None:
            raise Refusal("bad_name", "A name is 2 to 20 letters, digits, _ or -, as in NAME Ann.")
        if usernames.is_reserved(name):
            raise Refusal("bad_name", "That name is reserved for the server. Choose another.")
        if self._filter.objects_to(name):
            raise Refusal("bad_name", "That name has a word that is blocked here. Choose another.")
        return name

    def guest_name(self, digits: int) -> str:
        random = self._context.random
        return f"{random.choice(_GUESTS)}{random.randrange(10 ** (digits - 1), 10**digits)}"

    def new_player(self, name: str, session: Session) -> tuple[Player, Job[None]]:
        """A player who keeps the session's solo game, and the job that stores them."""
        context, id_, match = self._context, codec.new_id(), session.match
        context.quota.check(session.origin)
        context.quota.spend(session.origin, quota.PLAYER_BYTES)
        player = Player(id_, name, secrets.token_hex(18), SoloLog(context, id_, match))
        self._players[id_] = player
        token, now = hash_token(player.token), context.wall()
        return player, in_one_transaction(
            lambda cursor: players.enrol(cursor, id_, name, token, now, context.node),
            player.solo.snapshot_job(session.origin),
        )

    async def find(self, token: str) -> Player:
        if (row := await self._run(players.find, hash_token(token))) is None:
            raise unknown_token()
        return await self._load(row, token)

    async def log_in(self, checked: players.PlayerRow) -> Player | None:
        """The player whose password was just checked, with a new token."""
        token = secrets.token_hex(18)
        row = await self._run(players.log_in, checked, hash_token(token))
        return await self._load(row, token) if row else None

    async def _load(self, row: players.PlayerRow, token: str) -> Player:
        if node := self._context.node:
            old = await self._run(players.move_to, row.id, node)
            if old != node:
                if old in self._bus.others:
                    asked = self._bus.ask(old, "revoke_token", row.id, "resumed")
                    await wait_at_most(self._context.clock, MOVE_SECONDS, "Moving a player", asked)
                # This node's copy of the player is stale. Dropping it is not awaited, because its
                # session may be the one that is running this command.
                in_background("Dropping a stale player", self.revoke_token(row.id, "resumed"))
                return await self.find(token)
        empty = SoloLog(self._context, row.id, SoloMatch())
        player = self._players.setdefault(row.id, Player(row.id, row.name, token, empty, False))
        player.token, player.registered = token, row.password_hash is not None
        player.is_bot = bool(row.bot)
        self._touch(player)
        if not player.is_loaded:
            ignored = await self._run(ignores.read, row.id)
            solo = await SoloLog.load(self._context, row.id, row.solo_game)
            if not player.is_loaded:  # Another RESUME may have been quicker.
                player.solo, player.ignored, player.is_loaded = solo, ignored, True
        return player

    def _touch(self, player: Player) -> None:
        now = self._context.wall()
        in_background("Noting a name's use", self._run(players.touch, [player.id], now))

    def in_use(self) -> set[str]:
        return {*self._rooms.seats, *(p.id for p in self._players.values() if p.session)}

    # Players and sessions.

    def attach(self, session: Session, player: Player) -> None:
        session.player, session.match, player.session = player, player.solo.match, session

    def detach(self, session: Session, replaced: bool = False) -> None:
        """Detach a session's player.

        If another session has `replaced` it, the room sees no absence.
        """
        player, room = session.player, session.room
        if player is None:
            return
        session.player = session.room = player.session = None
        session.match, session.gave_password = SoloMatch(), False
        if room is not None:
            room.disconnect(player.id, replaced)
        if not replaced:
            self._touch(player)

    def evict(self, session: Session, player: Player, reason: str = "resumed") -> Deferred[None]:
        """Close a player's connection, once the command that it has under way is done."""
        done: Deferred[None] = Deferred()

        def close() -> None:
            if session.player is player:
                self.detach(session, replaced=reason == "resumed")
                session.dismiss(reason, _GOODBYES[reason])
            done.callback(None)

        session.dispatcher.when_idle(close)
        return done

    async def revoke_token(self, player_id: str, reason: str) -> str | None:
        """Invalidate a player's token on this node, and disconnect them. Returns their address."""
        host = None
        if player := self._players.pop(player_id, None):
            player.token = ""
            if session := player.session:
                closed, host = self.evict(session, player, reason), session.host
                # An operator's session may be running this very command, so waiting for it could
                # deadlock.
                if not session.operator:
                    await closed
        if reason == "erased":
            self._rooms.erase(player_id)
        if reason in ("banned", "erased"):
            await self._rooms.unseat(player_id)
        return host

    # After a commit whose outcome is unknown, memory may differ from the store.

    def reload(self, session: Session) -> None:
        # A reconnecting room will send a fresh view itself.
        if session.room is None or not session.room.is_reconnecting:
            in_background("Reloading a player", self._reload_session(session))

    async def _reload_session(self, session: Session) -> None:
        """Reload the player once the store is back, and push their current state."""
        session.reloading = True
        while (player := session.player) and not session.connection.closed:
            try:
                await self._reload_player(player)
            except Refusal as refusal:
                if refusal.code in ("store_unavailable", "outcome_unknown"):
                    await deferLater(self._context.clock, RETRY_SECONDS)
                    continue
                self.detach(session)
            if session.player is player:
                self.attach(session, player)
            break
        session.reloading = False
        with suppress(Refusal):  # The room is out of reach, and sends a view when it is back.
            state = await awaited(session.state())
            session.push(Push("refresh", state.text, {"view": state.fields["view"]}))

    async def _reload_player(self, player: Player) -> None:
        # This waits for the row lock, which the commit with the unknown outcome holds until it has
        # committed or rolled back.
        await self._run(players.check_node, player.id, self._context.node)
        row = await self._run(players.find, hash_token(player.token))
        if row is None:
            raise unknown_token()
        player.ignored = await self._run(ignores.read, row.id)
        player.solo = await SoloLog.load(self._context, row.id, row.solo_game)
        player.name, player.registered = row.name, row.password_hash is not None

    async def _audit(self) -> None:
        """Apply the bans, resets and moves made on other nodes, in case a message was lost."""
        ids = list(self.in_use()) if self._context.node else []
        for start in range(0, len(ids), AUDIT_PLAYERS):
            some = ids[start : start + AUDIT_PLAYERS]
            stored = await self._run(players.whereabouts, some)
            for id_, reason in [(id_, self._reason_to_go(id_, stored.get(id_))) for id_ in some]:
                if reason:
                    await self.revoke_token(id_, reason)

    def _reason_to_go(self, player_id: str, stored: players.Whereabouts | None) -> str:
        player = self._players.get(player_id)
        if player and not player.token:  # They are logging out by themselves.
            return ""
        if stored is None or stored.banned:
            return "banned" if stored else "erased"
        if player is None or player.session is None:
            return ""
        if stored.node != self._context.node:
            return "resumed"
        return "" if stored.token_hash == hash_token(player.token) else "reset"
