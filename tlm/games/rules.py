"""What a room asks of a game's rules.

Deciding and applying are kept apart. `decide` looks at the state and says what would happen, as
events; the room stores those; only then does `apply` change the state. So a move that cannot be
stored has changed nothing, and a game is rebuilt by applying its log. Events hold outcomes (the
verdict, the points) and `apply` consults nothing else, so a log still replays after the
dictionary or a rule has changed.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import Field, dataclass
from datetime import UTC, tzinfo
from random import Random
from typing import Any, ClassVar, Literal, NamedTuple, NotRequired, Protocol, TypeAlias, TypedDict

from tlm.dictionary.lexicon import Dictionary
from tlm.messages import Fields, Notice, Reply

Phase: TypeAlias = Literal["lobby", "playing", "over"]
OwnFields: TypeAlias = Mapping[str, object]  # A game's part of a view, usually a TypedDict.
Chance: TypeAlias = Literal["now", "next"] | None  # When a spectator could have a seat.

NO_SEAT = -1  # The seat given with a `host_only` verb, if the host does not play.


class Event(Protocol):
    """A frozen dataclass of JSON values and tuples. Its name and fields are a stored format."""

    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]


class PlayerView(TypedDict):
    name: str
    score: int
    bot: bool
    connected: bool
    left: bool
    place: int | None
    covered: bool


class MoveView(TypedDict):
    move: str
    text: str


class View(TypedDict):
    """What one viewer may know of a room (see docs/protocol.md). Each game adds its own fields."""

    game: str
    room: str | None
    seq: int
    phase: Phase
    players: list[PlayerView]
    you: int | None
    host: int | None
    turn: int | None
    seconds_left: float | None
    paused: bool
    chat: bool
    rated: bool
    rematch: bool
    winners: list[int]
    options: Fields
    watchers: list[str]
    hosting: bool
    host_away: str | None
    free_seats: int
    sit: Chance
    queued: list[str]
    rated_seats: list[int]
    played_for_you: list[MoveView]
    table: NotRequired[Fields]  # Which table of which tournament it is, if it is one.


class Move(NamedTuple):
    verb: str
    text: str = ""


class ExportedMove(NamedTuple):
    """The `move`, `text` and `verdict` columns of an export."""

    move: str
    text: str | None = None
    verdict: str | None = None


class Context(NamedTuple):
    """All that a decision may consult. `now` is in seconds of the game's own time."""

    now: float
    random: Random
    dictionary: Dictionary
    wall: float = 0  # Unix time, for what depends on the date.
    zone: tzinfo = UTC  # Its midnight is when the date changes.
    # The puzzles of the tournament tables now playing. No other game may reveal their answers.
    served_now: Callable[[], Iterable[Fields]] = tuple


@dataclass(frozen=True, slots=True)
class Started:
    seats: int


@dataclass(frozen=True, slots=True)
class Ended:
    scores: tuple[int, ...]
    winners: tuple[int, ...]
    reason: str


class Rules(ABC):
    """The base class of a game's state machine. An instance is one game, from its lobby on."""

    events: ClassVar[tuple[type, ...]]
    unsent_moves: ClassVar[tuple[type, ...]] = ()  # Moves that the server may make for a seat.
    # Events, such as a new deal, that clear each seat's `played_for_you`.
    fresh_starts: ClassVar[tuple[type, ...]] = ()

    # These three only save time, and their defaults are right for any game.
    # Nothing in a view is changed by a later `apply`, so the room need not copy the view.
    views_are_snapshots: ClassVar[bool] = False
    seats_see_alike: ClassVar[bool] = False  # `view` and `censor` give every seat the same fields.
    told_alike: ClassVar[tuple[type, ...]] = ()  # Every seat is told these in the same words.

    def __init__(self, options: Fields) -> None:
        self.options = options
        self.games_before = 0  # How many games this room has had. It is set before `begin`.
        self.served: Fields | None = None  # Its puzzle or cards, if other rooms have the same.
        # True if other rooms are playing the same puzzle or cards, so no answer may be shown.
        self.is_sealed = False
        self.scores: list[int] = []
        self.gone: set[int] = set()  # Seats whose players left.
        self.turn: int | None = None
        self.deadline: float | None = None
        self.joined_at: dict[int, float] = {}  # For seats that were taken in mid-game.
        self.keep_until = 0.0  # The Unix time before which its room stays, even with nobody in it.
        self.board: str | None = None  # The table of best scores that this game counts for.
        self.board_closes = math.inf  # The Unix time from which points no longer count for it.

    @abstractmethod
    def begin(self, seats: int, context: Context) -> Sequence[Event]:
        """The events that follow `Started`, such as the first turn."""

    @abstractmethod
    def decide(self, seat: int, move: Move, context: Context) -> Sequence[Event]:
        """The events that a move causes, its own event first.

        Raise a Refusal if it is not allowed.
        """

    @abstractmethod
    def expire(self, context: Context) -> Sequence[Event]:
        """The events when the deadline passes. They must move the deadline or end the game."""

    def resign(self, seat: int, context: Context) -> Sequence[Event]:
        """The events that a player's leaving causes."""
        return []

    def answer(self, viewer: int | None, question: Move, context: Context) -> Reply:
        """Answer a read-only verb (`Verb.asks`), in any phase."""
        raise NotImplementedError

    @abstractmethod
    def apply(self, event: Event, at: float) -> None: ...

    @abstractmethod
    def view(self, viewer: int | None) -> OwnFields:
        """This game's own fields, with no more than this seat (None: a spectator) may know."""

    def censor(self, view: OwnFields, viewer: int | None, context: Context) -> OwnFields:
        """Remove from a view what is temporarily secret, such as the words of today's puzzle."""
        return view

    def redact(self, event: Event, view: View) -> Event:
        """Remove from an event what this view's owner may not know, before it is put into words."""
        return event

    def laid_open(self, context: Context) -> Fields:
        """The extra fields that a replay shows, such as all hands.

        Refuse if they are still secret.
        """
        return {}

    def tally(self, events: Sequence[Event]) -> dict[str, int]:
        """What these events, not yet applied, add to the game's statistics."""
        return {}

    def notices(self, events: Sequence[Event], context: Context) -> list[Notice]:
        """The notifications that these events, not yet applied, send outside the room."""
        return []

    @staticmethod
    def export_move(event: Event, sent: bool, over: bool) -> ExportedMove | None:
        """A move's columns in an export. With None, a sent move is shown as its event's name."""
        return None

    def final_score(self, seat: int) -> int:
        return self.scores[seat]

    @abstractmethod
    def waiting_since(self, seat: int) -> float:
        """When this seat could first have made its next move."""

    def awaits(self, seat: int) -> bool:
        """Whether this seat must move before the deadline."""
        return seat == self.turn

    def rank(self, score: int) -> int:
        """A sort key that puts the best score first."""
        return -score

    def remaining(self) -> list[int]:
        return [seat for seat in range(len(self.scores)) if seat not in self.gone]

    def ending(self, reason: str, scores: Sequence[int], among: Iterable[int] = ()) -> Ended:
        """The `Ended` event, won by the best of `among`, or else of all who stayed. Ties share."""
        ranks = {seat: self.rank(scores[seat]) for seat in list(among) or self.remaining()}
        winners = tuple(seat for seat, rank in ranks.items() if rank == min(ranks.values()))
        return Ended(tuple(scores), winners, reason)

    def scores_with(self, seat: int, points: int) -> list[int]:
        return [score + points * (other == seat) for other, score in enumerate(self.scores)]
