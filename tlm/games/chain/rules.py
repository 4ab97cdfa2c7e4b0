"""The rules of Word Chain."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias, TypedDict

from tlm.dictionary.lexicon import Dictionary
from tlm.games.guess import PlayedWords, read_guess, word_tally
from tlm.games.rules import Context, Event, ExportedMove, Move, Rules, View
from tlm.messages import Fields, Refusal

QUICK_SECONDS = 5
QUICK_BONUS = 2
MISS_POINTS = -1
TIMEOUT_POINTS = -2
SILENT_ROUNDS = 3

Fault: TypeAlias = Literal["wrong letter", "not in dictionary", "already played"]


@dataclass(frozen=True, slots=True)
class TurnBegan:
    seat: int
    letter: str | None


@dataclass(frozen=True, slots=True)
class Played:
    seat: int
    word: str
    points: int
    quick: bool


@dataclass(frozen=True, slots=True)
class Missed:
    seat: int
    word: str
    points: int
    fault: Fault
    holder: int | None = None  # The seat that has already played it.


@dataclass(frozen=True, slots=True)
class TimedOut:
    seat: int
    points: int


class ChainFields(TypedDict):
    last_word: str | None
    letter: str | None
    chain: Sequence[str]


class ChainView(View, ChainFields): ...


class WordChain(Rules):
    """The state machine of one game: whose turn it is, and the words so far."""

    events = (TurnBegan, Played, Missed, TimedOut)
    unsent_moves = (TimedOut,)
    views_are_snapshots = seats_see_alike = True
    told_alike = (Missed,)

    def __init__(self, options: Fields) -> None:
        super().__init__(options)
        self.played = PlayedWords()
        self.initials: Counter[str] = Counter()  # How many of them start with each letter.
        self.holders: dict[str, int] = {}  # The seat that played each word.
        self.letter: str | None = None
        self.turn_began = 0.0
        self.timeouts_in_a_row = 0
        self.turns: Counter[int] = Counter()  # How many turns each seat has begun.

    def begin(self, seats: int, context: Context) -> Sequence[Event]:
        # Going first is a large advantage, so it passes round the table.
        return [TurnBegan(self.games_before % seats, None)]

    def decide(self, seat: int, move: Move, context: Context) -> Sequence[Event]:
        if seat != self.turn:
            raise Refusal("not_your_turn", "It is not your turn. Wait for it, or SAY something.")
        word = read_guess(move.text)
        if fault := self._fault(word, context.dictionary):
            holder = self.holders[word] if fault == "already played" else None
            return [Missed(seat, word, MISS_POINTS, fault, holder)]
        quick = round(context.now - self.turn_began, 3) < QUICK_SECONDS
        played = Played(seat, word, len(word) + QUICK_BONUS * quick, quick)
        scores = self.scores_with(seat, played.points)
        if self.options.get("even"):
            if self._ends_evenly(scores, self.remaining()):
                return [played, self.ending("target", scores)]
        elif scores[seat] >= self.options["target"]:
            return [played, self.ending("target", scores, among=[seat])]
        return [played, TurnBegan(self._after(seat), self._letter_after(word, context.dictionary))]

    def _ends_evenly(self, scores: Sequence[int], seats: Sequence[int]) -> bool:
        """Whether an `even` game ends: the target is reached, and these seats' turns are equal."""
        is_reached = max(scores[seat] for seat in seats) >= self.options["target"]
        is_even = len({self.turns[seat] for seat in seats}) == 1
        return bool(self.options.get("even")) and is_reached and is_even

    def expire(self, context: Context) -> Sequence[Event]:
        assert self.turn is not None
        timeout = TimedOut(self.turn, TIMEOUT_POINTS)
        scores, seats = self.scores_with(self.turn, timeout.points), self.remaining()
        if self._ends_evenly(scores, seats):
            return [timeout, self.ending("target", scores)]
        may_end = not self.options.get("even") or len({self.turns[seat] for seat in seats}) == 1
        if may_end and self.timeouts_in_a_row + 1 >= SILENT_ROUNDS * len(seats):
            return [timeout, self.ending("silence", scores)]
        return [timeout, TurnBegan(self._after(self.turn), self.letter)]

    def resign(self, seat: int, context: Context) -> Sequence[Event]:
        others = [other for other in self.remaining() if other != seat]
        if len(others) == 1:
            return [self.ending("last player", self.scores, among=others)]
        if seat == self.turn and self._ends_evenly(self.scores, others):
            return [self.ending("target", self.scores, among=others)]
        return [TurnBegan(self._after(seat), self.letter)] if seat == self.turn else []

    def _fault(self, word: str, dictionary: Dictionary) -> Fault | None:
        if self.letter and word[0] != self.letter:
            return "wrong letter"
        if word not in dictionary:
            return "not in dictionary"
        return "already played" if word in self.played else None

    def _letter_after(self, word: str, dictionary: Dictionary) -> str | None:
        """The word's last letter, or None if every word that starts with it has been played."""
        letter = word[-1]
        # Usually the dictionary has more such words than were played, and none need be looked at.
        if dictionary.initials[letter] > self.initials[letter] + 1:
            return letter
        others = (other for other in dictionary.starting_with(letter) if other != word)
        return letter if any(other not in self.played for other in others) else None

    def _after(self, seat: int) -> int:
        remaining = self.remaining()
        return next((other for other in remaining if other > seat), remaining[0])

    def apply(self, event: Event, at: float) -> None:
        match event:
            case TurnBegan():
                self.turn, self.letter = event.seat, event.letter
                self.turns[event.seat] += 1
                self.turn_began, self.deadline = at, at + self.options["seconds"]
            case Played() | Missed():
                self.scores[event.seat] += event.points
                self.timeouts_in_a_row = 0
                if isinstance(event, Played):
                    self.played = self.played.plus(event.word)
                    self.initials[event.word[0]] += 1
                    self.holders[event.word] = event.seat
            case TimedOut():
                self.scores[event.seat] += event.points
                self.timeouts_in_a_row += 1

    def view(self, viewer: int | None) -> ChainFields:
        return {
            "last_word": self.played[-1] if self.played else None,
            "letter": self.letter,
            "chain": self.played,
        }

    def tally(self, events: Sequence[Event]) -> dict[str, int]:
        if not isinstance(played := events[0], Played):
            return {}
        return word_tally(self.scores[played.seat] + played.points)

    def waiting_since(self, seat: int) -> float:
        return self.turn_began

    @staticmethod
    def export_move(event: Event, sent: bool, over: bool) -> ExportedMove | None:
        match event:
            case Played():
                return ExportedMove("submit", event.word, "valid")
            case Missed():
                return ExportedMove("submit", event.word, event.fault)
            case TimedOut():
                return ExportedMove("timeout", None, "timed out")
        return None
