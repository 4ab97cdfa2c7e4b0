"""Who sits where, and the game between them: all of a room that its log can rebuild."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from tlm.games.game import Game
from tlm.games.rules import Ended, Event, Started
from tlm.rooms.events import (
    ChatSet,
    Dropped,
    HostChanged,
    Kicked,
    Left,
    Opened,
    Renamed,
    Returned,
    Seated,
)

NOBODY = "-"  # The player in a seat that callers without a name or a connection share.
SEATS_PER_PLACE = 4  # Leavers' seats are kept, so this bounds a game that takes newcomers.
MAX_BARRED = 200  # The latest to be kicked.


@dataclass(slots=True)
class Seat:
    player: str | None  # None for a bot.
    name: str
    bot: str | None
    away: bool
    away_since: float = 0


class RoomState:
    def __init__(
        self, code: str, game: Game, game_id: str, opened: Opened, seq: int = 0, epoch: int = 0
    ) -> None:
        self.epoch = epoch  # Of its room's owner. Only that epoch's changes can be stored.
        self.code = code
        self.game = game
        self.game_id = game_id
        self.opened = opened
        self.rules = game.rules(opened.options)
        self.phase: Literal["lobby", "playing", "over"] = "lobby"
        self.seats: list[Seat] = []
        self.people: dict[str, int] = {}  # The seat of each who has not left, in seat order.
        self.host: str | None = None
        self.winners: tuple[int, ...] = ()
        self.places: list[int] = []
        self.left_at: dict[int, int] = {}  # The seq at which each leaver went.
        self.chat = opened.chat
        self.barred = opened.barred
        self.rated = game.is_rated(opened.options)
        # Whether JOIN with the game's name may lead here.
        self.is_for_anyone = opened.options == game.default_options and (
            game.shared or not opened.rematch
        )
        self.shown_options = {
            option.name: opened.options.get(option.name, option.default)
            for option in game.options
            if not option.secret
        }
        self.first_seq = self.seq = seq
        self.time = 0.0  # Of the latest event, on the game's own clock.

    def apply(self, event: Event, at: float) -> None:
        self.seq += 1
        self.time = at
        match event:
            case Opened():
                pass
            case Seated():
                self._seat(event, at)
            case Left() if self.phase == "lobby":
                del self.seats[event.seat]
            case Left():
                self.rules.gone.add(event.seat)  # The seat stays: the game knows it by number.
                self.left_at[event.seat] = self.seq
            case Dropped() | Returned():
                self.seats[event.seat].away = isinstance(event, Dropped)
                self.seats[event.seat].away_since = at
            case Renamed():
                self.seats[event.seat].name = event.name
            case HostChanged():
                self.host = event.player
            case Kicked():
                self.rated = self.rated_after([event])
                if event.player:
                    bar = (event.player, event.name, event.origin)
                    self.barred = (*self.barred, bar)[-MAX_BARRED:]
            case ChatSet():
                self.chat = event.on
            case Started():
                self.phase = "playing"
                self.rules.scores = [0] * event.seats
            case Ended():
                self.phase, self.winners = "over", event.winners
                self.places = self.places_after(
                    [event], leavers_last=not (self.game.stand_in or self.game.shared)
                )
                self.rules.turn = self.rules.deadline = None
            case _:
                self.rules.apply(event, at)
        if isinstance(event, (Seated, Left)):
            self.people = self._people()

    def _seat(self, event: Seated, at: float) -> None:
        if self.host not in self.people:
            self.host = event.player or self.host
        number = self.seat_once_held(event.player)
        if number is None:
            number = len(self.seats)
            self.seats.append(Seat(event.player, event.name, event.bot, event.away))
        else:  # Back for more, with their share.
            self.seats[number] = Seat(event.player, event.name, event.bot, event.away)
            self.rules.gone.discard(number)
        if self.phase == "playing":
            self.rules.scores += [0] * (len(self.seats) - len(self.rules.scores))
            self.rules.joined_at[number] = at

    def seat_once_held(self, player: str | None) -> int | None:
        return next(
            (n for n, seat in enumerate(self.seats) if player and seat.player == player), None
        )

    def places_after(self, events: Sequence[Event], leavers_last: bool = True) -> list[int]:
        """Each seat's place, if these events end the game.

        On a player's record, leaving is last place. At the table, a seat that a bot played on
        has the place that it earned.
        """
        for ended in events:
            if isinstance(ended, Ended):
                gone = self.gone_after(events) if leavers_last else set()
                keys = [
                    (2, 0) if seat in gone else (seat not in ended.winners, self.rules.rank(score))
                    for seat, score in enumerate(ended.scores)
                ]
                return [1 + sum(other < key for other in keys) for key in keys]
        return []

    def rated_after(self, events: Sequence[Event]) -> bool:
        """A host must not be able to kick their way to a rating."""
        unseated = any(isinstance(event, Kicked) and event.seat is not None for event in events)
        return self.rated and not (unseated and self.phase == "playing")

    def ranks(self, places: Sequence[int]) -> list[int]:
        """For ratings, by seat. The first to leave is last, or leaving together would pay."""
        order = sorted(self.left_at, key=self.left_at.__getitem__, reverse=True)
        return [
            len(places) + 1 + order.index(n) if n in order else place
            for n, place in enumerate(places)
        ]

    def bars(self, player: str, name: str, origin: str | None) -> bool:
        return any(
            player == other or name.lower() == old.lower() or (origin and origin == address)
            for other, old, address in self.barred
        )

    def gone_after(self, events: Sequence[Event]) -> set[int]:
        back = {self.seat_once_held(e.player) for e in events if isinstance(e, Seated)}
        return self.rules.gone - back | {event.seat for event in events if isinstance(event, Left)}

    def _people(self) -> dict[str, int]:
        gone = self.rules.gone
        return {s.player: n for n, s in enumerate(self.seats) if s.player and n not in gone}

    @property
    def host_name(self) -> str:
        return next(seat.name for seat in self.seats if seat.player == self.host)

    @property
    def is_full(self) -> bool:
        return self.free_seats <= 0

    @property
    def taken_seats(self) -> int:
        return len(self.seats) - (len(self.rules.gone) if self.game.shared else 0)

    @property
    def free_seats(self) -> int:
        places = self.game.max_seats
        return min(places - self.taken_seats, SEATS_PER_PLACE * places - len(self.seats))

    @property
    def takes_newcomers(self) -> bool:
        return self.phase == "lobby" or (self.phase == "playing" and self.game.shared)

    @property
    def can_start(self) -> bool:
        return bool(self.game.stand_in) or len(self.seats) >= self.game.min_seats

    def bot_at(self, seat: int) -> str | None:
        """The level of the bot that plays this seat now, if one does."""
        if seat in self.rules.gone:
            return self.game.stand_in
        return self.seats[seat].bot or (self.game.stand_in if self.seats[seat].away else None)

    @property
    def is_private(self) -> bool:
        return bool(self.opened.options["private"])

    def score(self, seat: int) -> int:
        return 0 if self.phase == "lobby" else self.rules.scores[seat]
