"""Every live room: opening, finding and listing them."""

from collections.abc import Iterable, Mapping
from contextlib import suppress

from twisted.logger import Logger

from tlm.games.game import Game
from tlm.games.options import read_options
from tlm.messages import Fields, Refusal, Reply, plural
from tlm.rooms import codec, eventlog, listing
from tlm.rooms.context import RoomContext
from tlm.rooms.events import Opened
from tlm.rooms.interfaces import JoinRequest, RoomClosed, RoomHandle
from tlm.rooms.room import Room
from tlm.rooms.state import NOBODY, RoomState
from tlm.store import games as stored
from tlm.store import listings
from tlm.store.retention import ERASED

log = Logger()

MAX_ROOMS = 10_000
# No vowels, so a code spells nothing, and no letter that is easily misread. 47 million codes.
CODE_LETTERS = "BCDFGHJKMNPQRSTVWXZ"
CODE_LENGTH = 6
# What can become of a room while a player waits for its lock.
TOO_LATE = ("room_full", "already_started", "no_such_room", "kicked")


class RoomRegistry:
    """The one registry of this node's live rooms, by code and by seated player."""

    def __init__(
        self, context: RoomContext, games: Mapping[str, Game], max_rooms: int = MAX_ROOMS
    ) -> None:
        self.context = context
        self.games = games
        self.rooms: dict[str, Room] = {}
        self.seats: dict[str, Room] = {}  # By player, connected or not.
        self._indexed: dict[Room, set[str]] = {}  # Who `seats` has in each room.
        self._max_rooms = max_rooms
        for game in games.values():
            game.prepare(context.dictionary)

    async def find(self, code: str) -> RoomHandle | None:
        return self.rooms.get(code)

    async def seat_of(self, player: str) -> RoomHandle | None:
        return self.seats.get(player)

    async def open(self, game: Game, typed: str, request: JoinRequest) -> Reply:
        options = self._options(game, typed)
        code = await self.earlier_game(game, typed, request.player)
        if code and (room := await self.find(code)):
            try:
                return await room.join(request)
            except Refusal as refusal:
                if refusal.code != "kicked":
                    raise
        return await self._open(game, Opened(options, countdown=False, rematch=False), request)

    async def _open(self, game: Game, opened: Opened, request: JoinRequest) -> Reply:
        return await self._new_room(game, opened).join(request)

    def _new_room(self, game: Game, opened: Opened) -> Room:
        """It is listed here at once, and stored with its first player."""
        if len(self.rooms) >= self._max_rooms:
            raise Refusal(
                "too_many_rooms",
                f"The server is at its cap of {plural(self._max_rooms, 'room')} (--max-rooms)."
                " Join one from ROOMS, or try again later.",
            )
        return self._add(RoomState(self._new_code(), game, codec.new_id(), opened))

    def _options(self, game: Game, typed: str) -> Fields:
        return game.settle(read_options(game.options, typed), self.context.for_rules())

    async def earlier_game(self, game: Game, typed: str, player: str) -> str | None:
        """The code of the running game that this player got when they last asked for the same."""
        if game.once_per is None or (wanted := self._options(game, typed)[game.once_per]) is None:
            return None
        games = await self.context.database.run(listings.once_sat_in, player, game.key)
        return next((code for code, options in games if options[game.once_per] == wanted), None)

    async def seat_anywhere(self, game: Game, request: JoinRequest) -> Reply:
        """A seat in the oldest public room that is waiting for one, or in a new room."""
        while room := next(
            (r for r in self.rooms.values() if r.game is game and r.welcomes(request)), None
        ):
            try:
                return await room.join(request)
            except Refusal as refusal:
                if refusal.code not in TOO_LATE:
                    raise
        return await self._open(game, self._for_anyone(game), request)

    def _for_anyone(self, game: Game) -> Opened:
        return Opened(self._options(game, ""), countdown=not game.shared, rematch=False)

    async def listing(self) -> Reply:
        public = [r.state for r in self.rooms.values() if r.state.seq and not r.state.is_private]
        public.sort(key=lambda state: (not state.takes_newcomers, state.phase == "over"))
        shown = [listing.describe(state) for state in public[: listing.MAX_LISTED]]
        return listing.reply(shown, len(public), self.games)

    async def unseat(self, player: str) -> None:
        if room := self.seats.get(player):
            with suppress(RoomClosed, stored.RoomMoved):
                await room.leave(player)

    def erase(self, player: str) -> None:
        """A seat keeps its name after its player has left, and would store it again at the end."""
        for room in self.rooms.values():
            room.state.barred = tuple(bar for bar in room.state.barred if bar[0] != player)
            if (seat := room.state.seat_once_held(player)) is not None:
                room.state.seats[seat].name = ERASED

    def recover(self, live: Iterable[stored.LiveRoom]) -> None:
        states = []
        taken: set[str] = set()
        for room in sorted(live, key=lambda room: -room.events[-1].at):
            try:
                state = eventlog.replay(room, self.games[room.kind])
            except Exception:
                log.failure("Game {game} cannot be rebuilt, so it is closed", game=room.game_id)
            else:
                # If a player has sat down elsewhere since, it closed while the disk was full.
                if self.context.node or taken.isdisjoint(state.people):
                    taken.update(state.people.keys() - {NOBODY})
                    states.append(state)
                    continue
            now = self.context.wall()
            self.context.database.run_eventually(
                stored.close_room, room.code, room.epoch, room.game_id, now
            )
        for state in reversed(states):
            self._add(state).recover()

    def suspend(self) -> None:
        for room in self.rooms.values():
            room.suspend()

    def _add(self, state: RoomState) -> Room:
        room = self.rooms[state.code] = Room(self.context, state, self._update_index)
        return room

    def _update_index(self, room: Room) -> None:
        seated = set() if room.closed else room.state.people.keys() - {NOBODY}
        for player in self._indexed.pop(room, set()) - seated:
            if self.seats.get(player) is room:
                del self.seats[player]
        self.seats.update(dict.fromkeys(seated, room))
        if room.closed:
            del self.rooms[room.code]
        else:
            self._indexed[room] = seated

    def _new_code(self) -> str:
        while True:
            code = "".join(self.context.random.choices(CODE_LETTERS, k=CODE_LENGTH))
            if code not in self.rooms:
                return code
