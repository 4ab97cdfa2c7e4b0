"""The rules of Spelling Bee."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

from tlm.games import days
from tlm.games.bee import choosing, scoring, wording
from tlm.games.bee.events import BeeFields, Found, Missed, PuzzleSet, Reason, Revealed
from tlm.games.bee.hive import Puzzle, hive_of
from tlm.games.guess import PlayedWords, read_guess
from tlm.games.rules import Context, Event, ExportedMove, Move, OwnFields, Rules, View
from tlm.messages import Fields, Notice, Refusal, Reply

SEALED_SECONDS = 24 * 3600


class SpellingBee(Rules):
    """The state machine of one puzzle, which all of a room's players solve together."""

    events = (PuzzleSet, Found, Missed, Revealed)
    views_are_snapshots = seats_see_alike = True
    told_alike = (Found, Missed)

    def __init__(self, options: Fields) -> None:
        super().__init__(options)
        self.puzzle = PuzzleSet("", "", (), 0)
        self._letters: list[str] = []  # The puzzle's, as every view has them.
        self.found: dict[str, int] = {}  # Each word's finder.
        self.words = PlayedWords()  # The same words, in the order of finding.
        self._revealed_answers: list[str] = []
        self.guessed_at: dict[int, float] = {}
        self.board = options["date"]

    def begin(self, seats: int, context: Context) -> Sequence[Event]:
        day = self.options["date"] and date.fromisoformat(self.options["date"])
        day_ends = days.end_of(day, context) if day else None
        if served := self.served or (day and choosing.daily(day, context)):
            puzzle = Puzzle(served["letters"], served["center"])
            answers = choosing.answers_of(served, context)
        else:
            puzzle = choosing.puzzle_for(self.options, context)
            answers = hive_of(context.dictionary).answers(puzzle)
        return [PuzzleSet(*puzzle, answers, sum(map(scoring.points, answers)), day_ends)]

    def decide(self, seat: int, move: Move, context: Context) -> Sequence[Event]:
        if move.verb == "REVEAL":
            self.laid_open(context)
            return [Revealed(seat), self.ending("revealed", self.scores, range(len(self.scores)))]
        word = read_guess(move.text)
        if reason := self._reason(word, context):
            return [Missed(seat, word, reason, holder=self.found.get(word))]
        return [Found(seat, word, scoring.points(word), scoring.is_pangram(word))]

    def _reason(self, word: str, context: Context) -> Reason | None:
        if len(word) < scoring.SHORTEST:
            return "too short"
        if self.puzzle.center not in word:
            return "missing center"
        if not set(word).issubset(self.puzzle.letters):
            return "bad letters"
        if word not in context.dictionary and word not in self.puzzle.answers:
            return "not in dictionary"
        return "already found" if word in self.found else None

    def _is_todays(self, context: Context) -> bool:
        # The date is checked too, in case the dictionary has changed since the game began.
        still_its_day = context.wall < self.keep_until
        return still_its_day or self.puzzle.letters == choosing.todays_letters(context)

    def _is_in_a_tournament(self, context: Context) -> bool:
        return any(other.get("letters") == self.puzzle.letters for other in context.served_now())

    def expire(self, context: Context) -> Sequence[Event]:
        return [self.ending("time", self.scores)]

    def answer(self, viewer: int | None, question: Move, context: Context) -> Reply:
        view = self.view(viewer)
        if question.verb == "SHUFFLE":
            return wording.shuffled(context.random.sample(view["letters"], scoring.LETTERS), view)
        if viewer is None and self._is_todays(context):
            raise Refusal("daily_secret", "These are today's letters, so spectators see no words.")
        if question.verb == "FOUND":
            return wording.found(view)
        return wording.hints([word for word in self.puzzle.answers if word not in self.found])

    def apply(self, event: Event, at: float) -> None:
        match event:
            case PuzzleSet():
                self.puzzle, self._letters = event, list(event.letters)
                if seconds := self.options.get("seconds"):
                    self.deadline = at + seconds
                if day := self.options["date"]:
                    self.keep_until = self.board_closes = event.day_ends or _utc_midnight_after(day)
            case Found():
                self.found[event.word] = event.seat
                self.words = self.words.plus(event.word)
                self.scores[event.seat] += event.points
                self.guessed_at[event.seat] = at
            case Missed():
                self.guessed_at[event.seat] = at
            case Revealed():
                self._revealed_answers = list(self.puzzle.answers)

    def waiting_since(self, seat: int) -> float:
        return self.guessed_at.get(seat, self.joined_at.get(seat, 0))

    def final_score(self, seat: int) -> int:
        return sum(self.scores)

    def view(self, viewer: int | None) -> BeeFields:
        puzzle, score = self.puzzle, sum(self.scores)
        return {
            "letters": self._letters,
            "center": puzzle.center,
            "found": self.words,
            "found_count": len(self.found),
            "score": score,
            "max_score": puzzle.max_score,
            "rank": scoring.rank(score, puzzle.max_score),
            "ranks": scoring.thresholds(puzzle.max_score),
            "answers": self._revealed_answers,
            "veiled": False,
            "daily_secret": False,
        }

    def censor(self, view: OwnFields, viewer: int | None, context: Context) -> OwnFields:
        if not ((is_todays := self._is_todays(context)) or self.is_sealed):
            timed_out = self.puzzle.answers and "seconds" in self.options and self.deadline is None
            if timed_out and not self._is_in_a_tournament(context):
                return {**view, "answers": list(self.puzzle.answers)}
            return view
        veil = {"found": [], "answers": [], "veiled": True} if viewer is None else {}
        return {**view, **veil, "daily_secret": is_todays}

    def redact(self, event: Event, view: View) -> Event:
        match event:
            case PuzzleSet():
                return replace(event, answers=())
            case Found() if view.get("veiled"):
                return replace(event, word="")
        return event

    def laid_open(self, context: Context) -> Fields:
        if self._is_todays(context):
            raise choosing.todays_secret(context)
        if self._is_in_a_tournament(context):
            raise Refusal("in_race", "A tournament is playing these letters. Ask after its round.")
        return {}

    def tally(self, events: Sequence[Event]) -> dict[str, int]:
        if not isinstance(found := events[0], Found):
            return {}
        total = sum(self.scores) + found.points
        return {"valid_words": 1, "pangrams": int(found.pangram), "highest_score": total}

    def notices(self, events: Sequence[Event], context: Context) -> list[Notice]:
        if not (isinstance(found := events[0], Found) and found.pangram):
            return []
        until = days.end_of(days.today(context), context) if self._is_todays(context) else 0
        # Other tables have the same letters. Subscribers get the notice at once, so a day is more
        # than enough.
        if self.is_sealed:
            until = max(until, context.wall + SEALED_SECONDS)
        return [wording.pangram_notice(found.word, sum(self.scores) + found.points, until)]

    @staticmethod
    def export_move(event: Event, sent: bool, over: bool) -> ExportedMove | None:
        match event:
            case Found():
                return ExportedMove("submit", event.word, "valid")
            case Missed():
                return ExportedMove("submit", event.word, event.reason)
            case Revealed():
                return ExportedMove("reveal")
        return None


def _utc_midnight_after(day: str) -> float:
    """The end of the day, for an old daily that was stored without one. Its day was in UTC."""
    return (datetime.fromisoformat(day).replace(tzinfo=UTC) + timedelta(days=1)).timestamp()
