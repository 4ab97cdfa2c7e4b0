"""The interface between the server and a game, and phrases for any game's wording."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from random import Random
from typing import Any, Protocol, TypeAlias, TypeVar

from tlm.dictionary.lexicon import Dictionary
from tlm.games.options import EVERY_ROOM, Option, read_options
from tlm.games.rules import NO_SEAT, Context, Event, Move, Rules, View
from tlm.messages import Fields, Refusal, Reply


@dataclass(frozen=True)
class Verb:
    """A command that goes to the game."""

    name: str
    arguments: str
    summary: str
    example: str = ""
    asks: bool = False  # True for a read-only verb, which a spectator may send too.
    host_only: bool = False
    # True if the rules handle a missing argument, by refusing it and listing the legal choices.
    may_be_bare: bool = False
    costly: bool = False  # It searches the dictionary, or has a long reply.
    # Answers a read-only verb from the view alone, in place of `Rules.answer`.
    shows: Callable[[Any], Reply] | None = None
    advises: bool = False  # It asks the game's `Coach` for a move.


SUBMIT = Verb("SUBMIT", "word", "play a word", "SUBMIT late")

GameView = TypeVar("GameView", contravariant=True)  # A View with one game's own fields added.
MoveEvent = TypeVar("MoveEvent", bound=Event, contravariant=True)  # An event that a player caused.
Search: TypeAlias = Callable[[GameView, Random], Move]


class Bot(Protocol[GameView]):
    """A player that sees only its view, and remembers nothing."""

    def patience(self, view: GameView, random: Random) -> float | None:
        """The delay before the bot's next move, in units of `pace`; None if it has no move."""

    def search(self, view: GameView) -> Search[GameView] | None:
        """A slow search for a better move, to be run in a worker process; None to use `move`."""

    def move(self, view: GameView, context: Context) -> Move | None:
        """A quick move, for when there is no search or no worker is free to run it."""


class Wording(Protocol[MoveEvent, GameView]):
    """A presenter: a module or object that puts a game into text. It gets views, not the state."""

    RULES: str

    def reply(self, event: MoveEvent, view: GameView) -> Reply:
        """The reply to the player who made this move."""

    def tell(self, event: Event, view: GameView) -> str | None:
        """What this viewer is told of an event. The view is from after the whole change."""

    def glance(self, view: GameView) -> Sequence[str]:
        """The lines that STATE shows while the game runs."""

    def recount(self, event: Event, names: Sequence[str]) -> str | None:
        """The text for an event in a replay, where nothing is secret any more."""


@dataclass(frozen=True)
class Coach:
    """What a game needs for advice and for REVIEW. Like a bot, it sees only one seat's views."""

    bot: str  # The level of the bot that advises.
    advise: Callable[[Any, Move], Reply]  # Puts that bot's move into words.
    # Takes a player's moves, each with the view before it. Returns the search budget for each move,
    # or None to leave it out of the review.
    select: Callable[[Sequence[tuple[Any, Move]]], list[int | None]]
    # Judges one move within a budget, and returns JSON values. It runs in a worker process unless
    # the budget is 0.
    judge: Callable[[Any, Move, int, Random], Fields]
    describe: Callable[[Sequence[Fields]], str]


@dataclass(frozen=True)
class TournamentFormat:
    """How a game is played in a tournament. The defaults suit any game with no hidden luck."""

    # The most players at a table. The game's own limits on seats take priority.
    table_size: int = 4
    # Completes the organiser's options, after `Game.settle` has checked them.
    settle: Callable[[Fields], Fields] = lambda options: options
    # Makes what all tables of a round share, such as a puzzle, from the options and the round's
    # number. The rules receive it as `served`.
    share: Callable[[Fields, int, Context], Fields] | None = None
    duplicate: bool = False  # A score is compared with those of the same seat at other tables.
    # The type of the event that ends a stage, such as a deal, with each seat's `points` for it. If
    # this is set, two tables are compared over the stages that both have finished.
    stage: type | None = None


@dataclass(frozen=True)
class Game:
    """One kind of game, as the catalogue lists it: its rules, wording, commands and bots."""

    key: str
    title: str
    min_seats: int
    max_seats: int
    rules: type[Rules]
    wording: Wording[Any, Any]
    verbs: tuple[Verb, ...]
    own_options: tuple[Option, ...]
    bots: Mapping[str, Bot[Any]]
    statistics: tuple[str, ...] = ()  # The keys that `Rules.tally` returns.
    prepare: Callable[[Dictionary], object] = lambda dictionary: None  # Slow work, done at start.
    # Checks options against each other and the dictionary, and may complete them.
    settle: Callable[[Fields, Context], Fields] = lambda options, context: options
    afresh: Callable[[Fields], Fields] = lambda options: options  # The options of a rematch.
    # The name of an option. A player who asks for the same value again returns to the same game.
    once_per: str | None = None
    # Makes a day's puzzle, if the `once_per` option is a date. The server stores the puzzle when it
    # is first played, and a player can reopen that day's game for as long as it is stored.
    daily: Callable[[date, Context], Fields] | None = None
    # True for a cooperative game, which starts at once and takes players while it runs.
    shared: bool = False
    rated: bool = False  # Otherwise TOP shows the best scores on its `board`.
    board: Callable[[Context], str] = lambda context: ""  # The leaderboard that TOP shows now.
    abandon_minutes: int = 10
    bare_guesses: bool = False
    summary: Callable[[Any], Sequence[str]] = lambda view: ()  # For STATE, once it is over.
    allows_lookups: bool = True  # False where DEFINE would be a free check of a guess.
    # The least delay between a bot's moves. In a game without turns, a bot at pace=0 would
    # otherwise never pause.
    least_bot_seconds: float = 0
    # For a game that needs every seat: the bot that fills one, or plays for an absent person.
    stand_in: str | None = None
    late_join: bool = False  # True if players may join while the game runs.
    coach: Coach | None = None
    glance_has_scores: bool = False  # True if `glance` shows scores, so STATE adds none.
    tournament: TournamentFormat = TournamentFormat()

    @property
    def takes_latecomers(self) -> bool:
        return self.late_join or self.shared

    @property
    def options(self) -> tuple[Option, ...]:
        return self.own_options + EVERY_ROOM

    def verb(self, name: str) -> Verb:
        for verb in self.verbs:
            if verb.name == name:
                return verb
        raise Refusal("wrong_game", f"{self.title} has no {name}. See HELP {self.key.upper()}.")

    def day_of(self, options: Fields) -> str | None:
        """The date of the daily puzzle that these settled options ask for, if they ask for one."""
        return options.get(self.once_per) if self.daily and self.once_per else None

    def is_rated(self, options: Fields) -> bool:
        return self.rated and all(
            options.get(o.name, o.default) == o.default for o in self.own_options
        )

    @cached_property
    def default_options(self) -> Fields:
        return read_options(self.options, "")


def name_of(seat: int | None, view: View) -> str:
    assert seat is not None  # A view's `turn` or `host`, say, which the caller knows to be set.
    return "The host" if seat == NO_SEAT else view["players"][seat]["name"]


def signed_points(points: int) -> str:
    return f"{points:+} point" + ("" if abs(points) == 1 else "s")


def score_line(view: View, label: str = "Scores") -> str:
    return f"{label}: " + ", ".join(f"{p['name']} {p['score']}" for p in view["players"]) + "."
