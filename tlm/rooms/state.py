"""Who sits where, and the game between them: all of a room that its log can rebuild."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass

from tlm.dictionary.usernames import keys
from tlm.games.game import Game
from tlm.games.rules import NO_SEAT, Chance, Ended, Event, MoveView, Phase, Started
from tlm.rooms import events

NOBODY = "-"  # The player id of the seat that callers with no name or connection (gRPC) share.
# A seat that is left stays in the list, so a game with latecomers has at most this many seats for
# each of its `max_seats`.
SEATS_PER_PLACE = 4
MAX_BARRED = 200  # Only the latest kicks are remembered.
MAX_PLAYED_FOR = 20  # How many of the moves that the server made for a person are shown to them.


@dataclass(slots=True)
class Seat:
    player: str | None  # None for a bot.
    name: str
    bot: str | None
    away: bool
    away_since: float = 0
    matched: bool = False
    declared: bool = False
    covered: bool = False
    moves: int = 0  # How many moves its person has sent.
    # The moves made for the person since their own last move.
    played_for: tuple[MoveView, ...] = ()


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
        origin: str | None = None,
    ) -> None:
        self.origin = origin  # The address that opened the room.
        self.epoch = epoch  # The fencing token of the node that owns the room.
        self.code = code
        self.game = game
        self.game_id = game_id
        self.opened = opened
        self.rules = game.rules(opened.options)
        self.rules.games_before = opened.games_before
        self.rules.served = opened.served
        self.is_arranged = opened.arranged is not None
        self.rules.is_sealed = self.is_arranged and opened.served is not None
        self.day = game.day_of(opened.options)
        self.phase: Phase = "lobby"
        self.seats: list[Seat] = []
        self.people: dict[str, int] = {}  # The seat of each who has not left, in seat order.
        self.members: set[str] = set()  # Those people, and a host who is here without a seat.
        self.host: str | None = None
        self.absent_host: str | None = None  # The real host, while `host` is a stand-in.
        self.host_is_unseated = False
        self._host_is_inside = False
        self.is_hosted = bool(opened.options.get("hosted") or opened.options.get("spectate"))
        self.ended: Ended | None = None
        self.left_at: dict[int, int] = {}  # The seq at which each leaver went.
        # The seats that were left before the game ended.
        self._left_early: frozenset[int] = frozenset()
        self.chat = opened.chat
        self.barred = opened.barred
        self.rated = game.is_rated(opened.options) and not self.is_arranged
        self.rated_seats: tuple[int, ...] = ()
        self.is_void = False  # The host removed a rival, so nobody wins.
        self.shown_options = {
            option.name: opened.options.get(option.name, option.default)
            for option in game.options
            if not option.secret and (option.name in opened.options or not option.only_if_given)
        }
        self.first_seq = self.seq = seq
        self.room_events = 0  # Those of its events that are not the game's own.
        self.time = 0.0  # Of the latest event, on the game's own clock.

    def apply(self, event: Event, at: float, mover: str | None = None) -> None:
        """`mover` is the person who sent this move, if it is a move and a person did."""
        self.seq += 1
        self.time = at
        if type(event) in events.ROOM_EVENTS:
            self.room_events += 1
            self._apply_own(event, at)
            return
        self.rules.apply(event, at)
        if mover is not None:
            self.note_move(mover)
        elif isinstance(event, self.rules.unsent_moves):
            self._note_played_for(event)
        elif isinstance(event, self.rules.fresh_starts):
            for seat in self.seats:
                seat.played_for = ()

    def note_move(self, player: str) -> None:
        if (number := self.people.get(player)) is not None:
            self.seats[number].moves += 1
            self.seats[number].played_for = ()

    def _note_played_for(self, event: Event) -> None:
        number, made = getattr(event, "seat", None), self.rules.export_move(event, False, True)
        if number is not None and (seat := self.seats[number]).player and made and made.text:
            move = MoveView(move=made.move, text=made.text)
            seat.played_for = (*seat.played_for, move)[-MAX_PLAYED_FOR:]

    def _apply_own(self, event: Event, at: float) -> None:
        match event:
            case events.Seated():
                self._seat(event, at)
            case events.Left() if self.phase == "lobby":
                del self.seats[event.seat]
            case events.Left():
                self.rules.gone.add(event.seat)  # The seat stays: the game knows it by number.
                self.left_at[event.seat] = self.seq
            case events.Dropped() | events.Returned():
                seat = self.seats[event.seat]
                seat.away, seat.away_since = isinstance(event, events.Dropped), at
                seat.covered = False
            case events.Covered():
                self.seats[event.seat].covered = True
            case events.Renamed():
                self.seats[event.seat].name = event.name
            case events.HostChanged():
                self.host, self.absent_host = event.player, event.standing_in_for
                self.host_is_unseated = False
            case events.HostKept():
                self.absent_host = None
            case events.HostEntered() | events.HostLeft():
                self.host, self.host_is_unseated = event.player, True
                self._host_is_inside = isinstance(event, events.HostEntered)
            case events.Rated():
                self.rated_seats = event.seats
            case events.Kicked():
                if event.seat is not None and self.phase == "playing":
                    self.rated = False  # Or a host could kick their way to a rating.
                    self.is_void |= self.host_is_a_rival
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
                self._left_early = frozenset(self.rules.gone)
                self.rules.turn = self.rules.deadline = None
        if type(event) in events.MEMBER_EVENTS:
            self._count_members()

    def _count_members(self) -> None:
        gone = self.rules.gone
        self.people = {s.player: n for n, s in enumerate(self.seats) if s.player and n not in gone}
        self.members = set(self.people)
        if self.host and self.host_is_unseated and self._host_is_inside:
            self.members.add(self.host)
        if self.absent_host not in self.people:
            self.absent_host = None

    def after(self, pending: Sequence[Event]) -> "RoomState":
        """The seats and phase as these events will leave them, for storing before they are applied.

        It is a copy that has skipped the game's own events, or this state if there are no others.
        """
        if events.ROOM_EVENTS.isdisjoint(map(type, pending)):
            return self
        state = copy(self)
        state.seats, state.left_at = list(map(copy, self.seats)), copy(self.left_at)
        rules = state.rules = copy(self.rules)
        rules.scores, rules.gone = copy(rules.scores), copy(rules.gone)
        rules.joined_at = copy(rules.joined_at)
        for event in pending:
            if type(event) in events.ROOM_EVENTS:
                state.apply(event, self.time)
        return state

    def _seat(self, event: events.Seated, at: float) -> None:
        if self.host_is_unseated:
            self.host_is_unseated = event.player != self.host
        elif self.host not in self.people and not self.is_arranged:
            self.host = event.player or self.host
        seat = Seat(
            event.player, event.name, event.bot, event.away, 0, event.matched, event.declared
        )
        number = self.seat_once_held(event.player)
        if number is None:
            number = len(self.seats)
            self.seats.append(seat)
        else:  # Someone who left has come back, and keeps their score.
            seat.moves, self.seats[number] = self.seats[number].moves, seat
            self.rules.gone.discard(number)
            del self.left_at[number]
        if self.phase == "playing":
            self.rules.scores += [0] * (len(self.seats) - len(self.rules.scores))
            self.rules.joined_at[number] = at

    def seat_once_held(self, player: str | None) -> int | None:
        return next(
            (n for n, seat in enumerate(self.seats) if player and seat.player == player), None
        )

    def places(self, leavers_last: bool) -> list[int]:
        """Each seat's place, once the game has ended."""
        if (ended := self.ended) is None or (self.is_void and not ended.winners):
            return []
        gone = self._left_early if leavers_last and not self.game.shared else frozenset()
        keys = [
            (2, 0) if seat in gone else (seat not in ended.winners, self.rules.rank(score))
            for seat, score in enumerate(ended.scores)
        ]
        return [1 + sum(other < key for other in keys) for key in keys]

    def ranks(self, places: Sequence[int]) -> dict[int, int]:
        """Each seat's rank for ratings, if it made a move.

        Of two leavers, the first ranks lower.
        """
        order = sorted(self.left_at, key=self.left_at.__getitem__, reverse=True)
        return {
            n: len(places) + 1 + order.index(n) if n in order else place
            for n, place in enumerate(places)
            if self.seats[n].moves
        }

    def bars(self, player: str, name: str, origin: str | None) -> bool:
        return any(
            player == other or keys(name) & keys(old) or (origin and origin == address)
            for other, old, address in self.barred
        )

    def viewer(self, player: str) -> int | None:
        """Which view is this player's: a seat's, an unseated host's, or a spectator's."""
        return self.people.get(player, NO_SEAT if player in self.members else None)

    @property
    def length(self) -> int:
        """The number of events in this game's log."""
        return self.seq - self.first_seq

    @property
    def host_may_sit(self) -> bool:
        return self.host_is_unseated and not self.opened.options.get("spectate")

    @property
    def host_is_a_rival(self) -> bool:
        return self.host in self.people and not self.game.shared

    @property
    def is_full(self) -> bool:
        return self.free_seats <= 0

    @property
    def taken_seats(self) -> int:
        return len(self.seats) - (len(self.rules.gone) if self.game.takes_latecomers else 0)

    @property
    def free_seats(self) -> int:
        places = self.game.max_seats
        return min(places - self.taken_seats, SEATS_PER_PLACE * places - len(self.seats))

    @property
    def takes_newcomers(self) -> bool:
        is_open = self.game.takes_latecomers and not self.is_arranged
        return self.phase == "lobby" or (self.phase == "playing" and is_open)

    @property
    def is_yet_to_fill(self) -> bool:
        """Whether a newcomer would be at no disadvantage."""
        return self.phase == "lobby" or (self.phase == "playing" and self.game.shared)

    @property
    def is_open_to_anyone(self) -> bool:
        """Whether JOIN with the game's name may lead here."""
        is_new = self.game.shared or not self.opened.rematch
        return self.is_yet_to_fill and is_new and not (self.is_private or self.is_hosted)

    @property
    def bot_to_replace(self) -> int | None:
        """The bot seat that a person may take in a full rematch lobby, where people come first."""
        if not (self.phase == "lobby" and self.opened.rematch and self.is_full):
            return None
        return max((n for n, seat in enumerate(self.seats) if seat.bot), default=None)

    def chance_to_sit(self, queued: int) -> Chance:
        if (self.takes_newcomers and not self.is_full) or self.bot_to_replace is not None:
            return "now"
        if self.is_arranged:
            return None
        people = len(self.people) - (NOBODY in self.people)
        return "next" if people + queued < self.game.max_seats else None

    @property
    def can_sleep(self) -> bool:
        """Whether the game can be unloaded: it is running, and has at most one person."""
        is_alone = len(self.members) <= 1 and NOBODY not in self.members
        return self.phase == "playing" and is_alone and not self.is_arranged

    @property
    def deadline(self) -> float | None:
        """The game's deadline, or now if the turn is a covered seat's and no bot can play it."""
        turn = self.rules.turn
        if turn is not None and self.seats[turn].covered and not self.game.stand_in:
            return self.time
        return self.rules.deadline

    def is_kept(self, wall: float) -> bool:
        """Whether those who have left may yet come back to it, as to a daily puzzle."""
        return self.rules.keep_until > wall and any(seat.moves for seat in self.seats)

    @property
    def can_reopen(self) -> bool:
        """Whether it is a daily that has been played, and so stays its players' own."""
        return self.day is not None and any(seat.moves for seat in self.seats)

    def is_own_daily(self, player: str | None) -> bool:
        return self.can_reopen and self.seat_once_held(player) is not None

    @property
    def can_start(self) -> bool:
        return len(self.seats) >= (1 if self.game.stand_in else self.game.min_seats)

    @property
    def seating_version(self) -> object:
        """It changes whenever the seats or the phase may have, which few moves cause."""
        return self, self.room_events, len(self.rules.gone)

    def bot_at(self, seat: int) -> str | None:
        """The level of the bot that plays this seat now, if one does."""
        if seat in self.rules.gone:
            return self.game.stand_in
        return self.seats[seat].bot or (self.game.stand_in if self.seats[seat].covered else None)

    @property
    def is_private(self) -> bool:
        return bool(self.opened.options["private"])

    def score(self, seat: int) -> int:
        return 0 if self.phase == "lobby" else self.rules.scores[seat]
