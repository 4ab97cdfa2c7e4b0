"""Every live room: opening, finding and listing them."""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import date
from functools import partial

from twisted.logger import Logger

from tlm.games.game import Game
from tlm.games.options import read_options
from tlm.messages import Fields, Refusal, Reply
from tlm.rooms import codec, dailies, eventlog, listing
from tlm.rooms.caps import RoomCaps
from tlm.rooms.context import RoomContext
from tlm.rooms.events import Opened, Seated
from tlm.rooms.interfaces import JoinRequest, RoomClosed, RoomHandle
from tlm.rooms.room import Room
from tlm.rooms.state import NOBODY, RoomState
from tlm.store import games as stored
from tlm.store import listings, sleeping
from tlm.store.backend import Job
from tlm.store.dailies import own_game
from tlm.store.retention import ERASED

log = Logger()

ROOMS_AT_ONCE = 20
RETURN_TRIES = 4  # A room can close, or be reopened by a friend, while its player is on the way.
# No vowels, so a code spells nothing, and no letter that is easily misread. 47 million codes.
CODE_LETTERS = "BCDFGHJKMNPQRSTVWXZ"
CODE_LENGTH = 6
# The refusals that mean that a room changed while a player waited for its lock.
TOO_LATE = ("room_full", "already_started", "no_such_room", "kicked")


class RoomRegistry:
    """The one registry of this node's live rooms, by code and by seated player."""

    def __init__(self, context: RoomContext, games: Mapping[str, Game], caps: RoomCaps) -> None:
        self.context = context
        self.games = games
        self.rooms: dict[str, Room] = {}
        self.seats: dict[str, Room] = {}  # By member, connected or not.
        self._indexed: dict[Room, set[str]] = {}  # Who `seats` has in each room.
        self._caps = caps
        for game in games.values():
            game.prepare(context.dictionary)
        context.served_by.append(self._served_now)

    def _served_now(self) -> list[Fields]:
        states = (room.state for room in self.rooms.values() if room.state.is_arranged)
        return [s.opened.served for s in states if s.opened.served and s.phase == "playing"]

    async def find(self, code: str) -> RoomHandle | None:
        if _may_be_asleep(self.rooms.get(code)):
            await self.wake(code)
        return self.rooms.get(code)

    async def seat_of(self, player: str) -> RoomHandle | None:
        if _may_be_asleep(self.seats.get(player)):
            await self._wake(partial(sleeping.wake_for, player=player, node=self.context.node))
        return self.seats.get(player)

    async def wake(self, code: str) -> None:
        await self._wake(partial(sleeping.wake, code=code, node=self.context.node))

    async def _wake(self, job: Job[list[stored.LiveRoom]]) -> None:
        """Wake stored rooms.

        Jobs run in order, so a room that was going to sleep is asleep by then.
        """
        for room in await self.context.database.run(job):
            if state := self._rebuild(room):
                # Waking is never refused, so a room over its address's share is marked to close or
                # sleep again once nobody is connected.
                is_surplus = self._caps.has_full_share(state.origin)
                woken = self._add(state)
                if is_surplus:
                    self._mark_surplus(woken)
                woken.runtime.wake()

    def _mark_surplus(self, room: Room) -> None:
        self._caps.remove(room.code)
        room.runtime.mark_surplus()

    def release_rooms_of(self, banned: Container[str]) -> None:
        for room in self.rooms.values():
            # An IPv6 origin is a network.
            if (origin := room.state.origin) and origin.partition("/")[0] in banned:
                self._mark_surplus(room)

    async def close(self, code: str, reason: str) -> bool:
        """Returns whether this node had the room."""
        if room := self.rooms.get(code):
            await room.close(reason)
        return room is not None

    async def close_asleep(self, before: float, midnight: float) -> bool:
        """Close some of the rooms that have slept for too long. Returns whether there were any."""
        run = self.context.database.run
        rooms = await run(sleeping.asleep_since, before, midnight, ROOMS_AT_ONCE)
        for state in filter(None, map(self._rebuild, rooms)):
            await run(eventlog.close(state, self.context.wall()))
        return bool(rooms)

    async def open(self, game: Game, typed: str, request: JoinRequest) -> Reply:
        options = self._options(game, typed) | _kind_of(request)
        if reply := await self._return_to(game, options, request):
            return reply
        served = None
        if day := game.day_of(options):
            served = await dailies.puzzle_of(self.context, game, date.fromisoformat(day))
        opened = Opened(options, countdown=False, rematch=False, served=served)
        return await self._open(game, opened, request)

    async def _return_to(self, game: Game, options: Fields, request: JoinRequest) -> Reply | None:
        """Seat the player in the game that they got when they last asked for the same, if any."""
        for _ in range(RETURN_TRIES):
            code, game_id = await self._earlier_game(game, options, request.player)
            try:
                if code and (room := await self.find(code)):
                    return await room.join(request)
                if game_id is None:
                    return None
                if code is None:
                    self._caps.check(request.origin)
                    with suppress(stored.CodeTaken):
                        await dailies.reopen(
                            self.context, game, game_id, request.origin, self.new_code
                        )
            except Refusal as refusal:
                if refusal.code == "kicked":
                    return None
                if refusal.code not in ("no_such_room", "room_unavailable"):
                    raise
        raise stored.RoomMoved

    async def _open(self, game: Game, opened: Opened, request: JoinRequest) -> Reply:
        while True:
            with suppress(stored.CodeTaken):
                return await self._new_room(game, opened, request.origin).join(request)

    async def arrange(
        self,
        game: Game,
        opened: Opened,
        arrivals: Sequence[Seated | None],
        origin: str | None,
        claim: Callable[[str, str], Job[None]],
    ) -> None:
        """Open a room for a tournament's table. The caps on rooms do not apply.

        `claim` is given the room's code and the game's id, and its job shares the transaction.
        """
        while True:
            state = RoomState(self.new_code(), game, codec.new_id(), opened, origin=origin)
            with suppress(stored.CodeTaken):
                return await self._add(state).arrange(arrivals, claim(state.code, state.game_id))

    def _new_room(self, game: Game, opened: Opened, origin: str | None) -> Room:
        """It is listed here at once, and stored with its first player."""
        self._caps.check(origin)
        return self._add(RoomState(self.new_code(), game, codec.new_id(), opened, origin=origin))

    def _options(self, game: Game, typed: str) -> Fields:
        return game.settle(read_options(game.options, typed), self.context.for_rules())

    async def earlier_game(self, game: Game, typed: str, player: str) -> str | None:
        """The room of the game that this player got when they last asked for the same."""
        if game.once_per is None:
            return None
        return (await self._earlier_game(game, self._options(game, typed), player))[0]

    async def _earlier_game(
        self, game: Game, asked: Fields, player: str
    ) -> tuple[str | None, str | None]:
        """Its room's code if it has a room, and its id if it could be reopened."""
        run, name = self.context.database.run, game.once_per
        if name is None or asked[name] is None or asked.get("spectate"):
            return None, None
        if day := game.day_of(asked):
            own = await run(own_game, player, game.key, day)
            return (own.room, own.id) if own else (None, None)
        games = await run(listings.once_sat_in, player, game.key)
        return next((code for code, options in games if options[name] == asked[name]), None), None

    async def seat_anywhere(self, game: Game, typed: str, request: JoinRequest) -> Reply:
        """A seat in the oldest public room that has these options, or in a new room."""
        options = self._options(game, typed) | _kind_of(request)
        if any(options.get(name) for name in ("private", "hosted", "spectate")):
            key = game.key.upper()
            raise Refusal(
                "bad_option", f"JOIN cannot take private, hosted or spectate. Use NEW {key}."
            )
        opened = Opened(options, countdown=not game.shared, rematch=False)
        return await self._match(game, opened, request._replace(wanted=options))

    async def _match(self, game: Game, opened: Opened, request: JoinRequest) -> Reply:
        while room := next(
            (r for r in self.rooms.values() if r.game is game and r.welcomes(request)), None
        ):
            try:
                return await room.join(request)
            except Refusal as refusal:
                if refusal.code not in TOO_LATE:
                    raise
        return await self._open(game, opened, request)

    async def listing(self) -> Reply:
        public = [r.state for r in self.rooms.values() if r.state.seq and not r.state.is_private]
        public.sort(key=lambda state: (not state.is_yet_to_fill, state.phase == "over"))
        shown = [listing.describe(state) for state in public[: listing.MAX_LISTED]]
        return listing.reply(shown, len(public), self.games)

    async def unseat(self, player: str) -> None:
        if room := self.seats.get(player):
            with suppress(RoomClosed, stored.RoomMoved):
                await room.leave(player, for_good=True)

    def erase(self, player: str) -> None:
        """Erase a name from live rooms, which would otherwise store it again at the game's end."""
        for room in self.rooms.values():
            room.state.barred = tuple(bar for bar in room.state.barred if bar[0] != player)
            if (seat := room.state.seat_once_held(player)) is not None:
                room.state.seats[seat].name = ERASED

    def recover(self, live: Iterable[stored.LiveRoom]) -> None:
        states = []
        taken: set[str] = set()
        for room in sorted(live, key=lambda room: -room.events[-1].at):
            if (state := self._rebuild(room)) is None:
                continue
            if self.context.node or taken.isdisjoint(state.members):
                taken.update(state.members - {NOBODY})
                states.append(state)
            # One of its players has a newer seat, so this room must have closed when the close
            # could not be saved, as on a full disk.
            else:
                self._close_stored(room)
        for state in reversed(states):
            was_surplus = self._caps.has_full_share(state.origin)
            self._add(state).runtime.recover()
            # It stays outside the caps, but its players get the usual time to reconnect.
            if was_surplus:
                self._caps.remove(state.code)

    def _rebuild(self, room: stored.LiveRoom) -> RoomState | None:
        try:
            return eventlog.replay(room, self.games[room.kind])
        except Exception:
            log.failure("Game {game} cannot be rebuilt, so it is closed", game=room.game_id)
            self._close_stored(room)
            return None

    def _close_stored(self, room: stored.LiveRoom) -> None:
        self.context.database.run_eventually(
            stored.close_room, room.code, room.epoch, room.game_id, self.context.wall()
        )

    def suspend(self) -> None:
        for room in self.rooms.values():
            room.runtime.suspend()

    def _add(self, state: RoomState) -> Room:
        room = self.rooms[state.code] = Room(self.context, state, self._update_index)
        self._caps.add(state.code, state.origin)
        return room

    def _update_index(self, room: Room) -> None:
        seated = set() if room.runtime.closed else room.state.members - {NOBODY}
        for player in self._indexed.pop(room, set()) - seated:
            if self.seats.get(player) is room:
                del self.seats[player]
        self.seats.update(dict.fromkeys(seated, room))
        if room.runtime.closed:
            del self.rooms[room.code]
            self._caps.remove(room.code)
        else:
            self._indexed[room] = seated

    def new_code(self) -> str:
        while True:
            code = "".join(self.context.random.choices(CODE_LETTERS, k=CODE_LENGTH))
            if code not in self.rooms:
                return code


def _kind_of(request: JoinRequest) -> Fields:
    """A hidden option for a bot's room. Matchmaking compares options, so bots match only bots."""
    return {"for_bots": True} if request.is_bot else {}


def _may_be_asleep(room: Room | None) -> bool:
    return room is None or room.runtime.is_falling_asleep
