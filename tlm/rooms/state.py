"""Who sits where, and the game between them: all of a room that its log can rebuild."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass

from tlm.games.game import Game
from tlm.games.rules import Ended, Event, Phase, Started
from tlm.rooms import events

NOBODY = "-"  # The player in a seat that callers without a name or a connection share.
SEATS_PER_PLACE = 4  # Seats that were left are kept. This bounds them where newcomers may join.
MAX_BARRED = 200  # The latest to be kicked.


@dataclass(slots=True)
class Seat:
    player: str | None  # None for a bot.
    name: str
    bot: str | None
    away: bool
    away_since: float = 0


class RoomState:
    """The seats, the host and the game of a room. Only `apply` changes it."""

    def __init__(
        self,
        code: str,
        game: Game,
        game_id: str,
        opened: events.Opened,
        seq: int = 0,
        epoch: int = 0,
    ) -> None:
        self.epoch = epoch  # The fencing token of the node that owns the room.
        self.code = code
        self.game = game
        self.game_id = game_id
        self.opened = opened
        self.rules = game.rules(opened.options)
        self.phase: Phase = "lobby"
        self.seats: list[Seat] = []
        self.people: dict[str, int] = {}  # The seat of each who has not left, in seat order.
        self.host: str | None = None
        self.ended: Ended | None = None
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
            case events.Opened():
                pass
            case events.Seated():
                self._seat(event, at)
            case events.Left() if self.phase == "lobby":
                del self.seats[event.seat]
            case events.Left():
                self.rules.gone.add(event.seat)  # The seat stays: the game knows it by number.
                self.left_at[event.seat] = self.seq
            case events.Dropped() | events.Returned():
                self.seats[event.seat].away = isinstance(event, events.Dropped)
                self.seats[event.seat].away_since = at
            case events.Renamed():
                self.seats[event.seat].name = event.name
            case events.HostChanged():
                self.host = event.player
            case events.Kicked():
                if event.seat is not None and self.phase == "playing":
                    self.rated = False  # Or a host could kick their way to a rating.
                if event.player:
                    bar = (event.player, event.name, event.origin)
                    self.barred = (*self.barred, bar)[-MAX_BARRED:]
            case events.ChatSet():
                self.chat = event.on
            case Started():
                self.phase = "playing"
                self.rules.scores = [0] * event.seats
            case Ended():
                self.phase, self.ended = "over", event
                self.rules.turn = self.rules.deadline = None
            case _:
                self.rules.apply(event, at)
        if isinstance(event, (events.Seated, events.Left)):
            gone = self.rules.gone
            self.people = {
                s.player: n for n, s in enumerate(self.seats) if s.player and n not in gone
            }

    def after(self, pending: Sequence[Event]) -> "RoomState":
        """The seats and phase as these events will leave them, for storing before they are applied.

        It is a copy that has skipped the game's own events, or this state if there are no others.
        """
        if not (own := [event for event in pending if isinstance(event, events.ROOM_EVENTS)]):
            return self
        state = copy(self)
        state.seats, state.left_at = list(map(copy, self.seats)), copy(self.left_at)
        rules = state.rules = copy(self.rules)
        rules.scores, rules.gone = copy(rules.scores), copy(rules.gone)
        rules.joined_at = copy(rules.joined_at)
        for event in own:
            state.apply(event, self.time)
        return state

    def _seat(self, event: events.Seated, at: float) -> None:
        if self.host not in self.people:
            self.host = event.player or self.host
        number = self.seat_once_held(event.player)
        if number is None:
            number = len(self.seats)
            self.seats.append(Seat(event.player, event.name, event.bot, event.away))
        else:  # Someone who left has come back, and keeps their score.
            self.seats[number] = Seat(event.player, event.name, event.bot, event.away)
            self.rules.gone.discard(number)
        if self.phase == "playing":
            self.rules.scores += [0] * (len(self.seats) - len(self.rules.scores))
            self.rules.joined_at[number] = at

    def seat_once_held(self, player: str | None) -> int | None:
        return next(
            (n for n, seat in enumerate(self.seats) if player and seat.player == player), None
        )

    def places(self, leavers_last: bool) -> list[int]:
        """Each seat's place, once the game has ended."""
        if (ended := self.ended) is None:
            return []
        gone = self.rules.gone if leavers_last else set()
        keys = [
            (2, 0) if seat in gone else (seat not in ended.winners, self.rules.rank(score))
            for seat, score in enumerate(ended.scores)
        ]
        return [1 + sum(other < key for other in keys) for key in keys]

    def ranks(self, places: Sequence[int]) -> list[int]:
        """For ratings, by seat. Of two who leave, the first to go ranks lower."""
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
