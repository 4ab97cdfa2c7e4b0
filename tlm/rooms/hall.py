"""Every live room: opening, finding and listing them."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import partial

from twisted.logger import Logger

from tlm.games.game import Game
from tlm.games.options import read_options
from tlm.messages import Fields, Refusal, Reply, plural
from tlm.rooms import codec, journal
from tlm.rooms.engine import RoomClosed
from tlm.rooms.events import Opened
from tlm.rooms.room import Room
from tlm.rooms.table import NOBODY, Table
from tlm.rooms.venue import Entrant, Venue
from tlm.store import games as stored
from tlm.store.forgetting import ERASED

log = Logger()

MAX_ROOMS = 10_000
MAX_LISTED = 50
# No vowels, so a code spells nothing, and no letter that is easily misread. 47 million codes.
CODE_LETTERS = "BCDFGHJKMNPQRSTVWXZ"
CODE_LENGTH = 6

_STATUS = {"lobby": "waiting", "playing": "playing", "over": "finished"}


class Hall:
    def __init__(self, venue: Venue, games: Mapping[str, Game], max_rooms: int = MAX_ROOMS) -> None:
        self.venue = venue
        self.games = games
        self.rooms: dict[str, Room] = {}
        self.seats: dict[str, Room] = {}  # By player, connected or not.
        self._max_rooms = max_rooms
        for game in games.values():
            game.prepare(venue.dictionary)

    async def open(
        self, game: Game, typed: str, entrant: Entrant, countdown: bool = False
    ) -> Reply:
        """A new room. It is listed here at once, and stored with its first player."""
        if room := self.earlier_game(game, typed, entrant.player):
            return await room.join(entrant)
        options = self._options(game, typed)
        if len(self.rooms) >= self._max_rooms:
            raise Refusal(
                "too_many_rooms",
                f"The server is at its cap of {plural(self._max_rooms, 'room')} (--max-rooms)."
                " Join one from ROOMS, or try again later.",
            )
        opened = Opened(options, countdown and not game.shared, rematch=False)
        return await self._add(Table(self._new_code(), game, codec.new_id(), opened)).join(entrant)

    def _options(self, game: Game, typed: str) -> Fields:
        return game.settle(read_options(game.options, typed), self.venue.context(0))

    def earlier_game(self, game: Game, typed: str, player: str) -> Room | None:
        """The running game that this player got when they last asked for the same."""
        if game.once_per is None or (wanted := self._options(game, typed)[game.once_per]) is None:
            return None
        seats = {
            room: room.table.seat_once_held(player)
            for room in self.rooms.values()
            if room.table.game is game
            and room.table.phase == "playing"
            and not room.table.bars(player, "", None)
            and room.table.opened.options[game.once_per] == wanted
        }
        held = {room: seat for room, seat in seats.items() if seat is not None}
        return min(held, key=held.__getitem__, default=None)  # Their own before a friend's.

    async def seat_anywhere(self, game: Game, entrant: Entrant) -> Reply:
        """A seat in the oldest public room that is waiting for one, or in a new room."""
        defaults = game.default_options
        while room := next(
            (r for r in self.rooms.values() if _welcomes(r, game, defaults, entrant)), None
        ):
            try:
                return await room.join(entrant)
            except Refusal as refusal:
                # It may have filled, started or closed while this player waited their turn.
                if refusal.code not in ("room_full", "already_started", "no_such_room", "kicked"):
                    raise
        return await self.open(game, "", entrant, countdown=True)

    def listing(self) -> Reply:
        tables = [room.table for room in self.rooms.values() if room.table.seq]
        public = [table for table in tables if not table.is_private]
        public.sort(key=lambda table: (not table.takes_newcomers, table.phase == "over"))
        shown = public[:MAX_LISTED]
        lines = [
            f"{t.code}  {t.game.title}  {t.taken_seats}/{t.game.max_seats}  {_STATUS[t.phase]}"
            for t in shown
        ]
        lines.append(
            f"{plural(len(public), 'room')}."
            + (f" The first {MAX_LISTED} are shown." if shown != public else "")
            + ("" if public else " Open one with NEW and a game's name.")
        )
        rooms = [
            {
                "room": table.code,
                "game": table.game.key,
                "phase": table.phase,
                "players": table.taken_seats,
                "seats": table.game.max_seats,
            }
            for table in shown
        ]
        return Reply("\n".join(lines), {"rooms": rooms, "total": len(public)})

    async def unseat(self, player: str) -> None:
        if room := self.seats.get(player):
            with suppress(RoomClosed):
                await room.leave(player)

    def erase(self, player: str) -> None:
        """A seat keeps its name after its player has left, and would store it again at the end."""
        for room in self.rooms.values():
            room.table.barred = tuple(bar for bar in room.table.barred if bar[0] != player)
            if (seat := room.table.seat_once_held(player)) is not None:
                room.table.seats[seat].name = ERASED

    def recover(self, live: Iterable[stored.LiveRoom]) -> None:
        tables = []
        taken: set[str] = set()
        for room in sorted(live, key=lambda room: -room.events[-1].at):
            try:
                table = journal.replay(room, self.games[room.kind])
            except Exception:
                log.failure("Game {game} cannot be rebuilt, so it is closed", game=room.game_id)
            else:
                # If a player has sat down elsewhere since, it closed while the disk was full.
                if taken.isdisjoint(table.people):
                    taken.update(table.people.keys() - {NOBODY})
                    tables.append(table)
                    continue
            now = self.venue.clock.seconds()
            self.venue.database.run_eventually(
                partial(stored.close_room, code=room.code, game_id=room.game_id, now=now)
            )
        for table in reversed(tables):
            self._add(table).recover()

    def suspend(self) -> None:
        for room in self.rooms.values():
            room.suspend()

    def _add(self, table: Table) -> Room:
        code = table.code
        self.rooms[code] = Room(
            self.venue, table, self.seats, partial(self.rooms.__delitem__, code)
        )
        return self.rooms[code]

    def _new_code(self) -> str:
        while True:
            code = "".join(self.venue.random.choices(CODE_LETTERS, k=CODE_LENGTH))
            if code not in self.rooms:
                return code


def _welcomes(room: Room, game: Game, defaults: Fields, entrant: Entrant) -> bool:
    table = room.table
    return (
        table.game is game
        and table.takes_newcomers
        and (game.shared or not table.opened.rematch)
        and table.opened.options == defaults
        and room.arriving < table.free_seats
        and room.is_attended
        and not table.bars(entrant.player, entrant.name, entrant.origin)
    )
