"""Three Letter Match as a race: one substring for all, and a word goes to its first finder."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import TypedDict

from tlm.games.guess import PlayedWords, read_guess, word_tally
from tlm.games.match import rules as solo
from tlm.games.match.rules import POINTS, Verdict, judge, list_reply
from tlm.games.rules import Context, Event, ExportedMove, Move, OwnFields, Rules, View
from tlm.messages import Fields, Refusal, Reply

# A good number of common words. A substring with more, such as -ing, is too easy.
PLENTY = range(40, 400)
LATE_SECONDS = 4
TRIES = 24
MISSED_SHOWN = 12
# These occur in many innocent words, but are unfit to show to a class as the substring.
_RUDE = frozenset({"ass", "cum", "fag", "jap", "nig", "sex", "tit"})


@dataclass(frozen=True, slots=True)
class RoundBegan:
    substring: str


@dataclass(frozen=True, slots=True)
class Guessed:
    seat: int
    word: str
    verdict: Verdict
    points: int
    holder: int | None = None  # The seat that has already submitted it.


@dataclass(frozen=True, slots=True)
class RoundEnded:
    missed: tuple[str, ...]


class RaceFields(TypedDict):
    substring: str | None
    listed: bool
    found: Sequence[str]
    missed: list[str]
    round: int


class RaceView(View, RaceFields): ...


def pick_substring(used: Collection[str], context: Context) -> str:
    """A substring with plenty of common words; in a small dictionary, the best one tried."""
    common = context.dictionary.common
    counts = {}
    for word in context.random.sample(common.words, min(TRIES, len(common))):
        if len(word) >= 3:
            start = context.random.randrange(len(word) - 2)
            substring = word[start : start + 3]
            fresh = substring not in used and substring not in _RUDE
            counts[substring] = len(common.containing(substring)) if fresh else 0
            if counts[substring] in PLENTY:
                return substring
    if counts:
        return max(counts, key=counts.__getitem__)
    return next(word[:3] for word in common if len(word) >= 3)


def settle(options: Fields, context: Context) -> Fields:
    if chosen := options["substring"]:
        if not context.dictionary.containing(chosen):
            raise Refusal("bad_option", f'No word contains "{chosen}". Choose another substring.')
        return options | {"rounds": 1}
    if all(len(word) < 3 for word in context.dictionary.common):
        raise Refusal(
            "no_puzzle",
            "This dictionary has no common word of 3 or more letters. Tell the operator.",
        )
    return options


def shared_substrings(options: Fields, number: int, context: Context) -> Fields:
    """The substrings for all tables of a tournament round. A chosen one applies only to round 1."""
    substrings = [options["substring"]] if options["substring"] and number == 1 else []
    while len(substrings) < options["rounds"]:
        substrings.append(pick_substring(substrings, context))
    return {"substrings": substrings}


class Race(Rules):
    """The state machine of one race: timed rounds, with a pause after each."""

    events = (RoundBegan, Guessed, RoundEnded)
    views_are_snapshots = seats_see_alike = True
    told_alike = events

    def __init__(self, options: Fields) -> None:
        super().__init__(options)
        self.board = ""
        self.substrings: list[str] = []
        self.running = False
        self.round_began = 0.0
        self.claimed: dict[str, int] = {}  # The seat that has each word.
        self.found = PlayedWords()  # The claimed words that contain this round's substring.
        self.missed: list[str] = []
        self.guessed_at: dict[int, float] = {}

    def begin(self, seats: int, context: Context) -> Sequence[Event]:
        if self.served:
            return [RoundBegan(self.served["substrings"][len(self.substrings)])]
        return [RoundBegan(self.options["substring"] or pick_substring(self.substrings, context))]

    def decide(self, seat: int, move: Move, context: Context) -> Sequence[Event]:
        if not self.running:
            raise Refusal("round_over", "This round is over. Wait for the next substring.")
        word = read_guess(move.text)
        if self._is_late(word, context.now):
            raise Refusal(
                "round_over",
                f'That word was for the last round. Now find words with "{self.substrings[-1]}".',
            )
        verdict = judge(word, self.substrings[-1], context.dictionary, self.claimed)
        holder = self.claimed[word] if verdict == "already submitted" else None
        return [Guessed(seat, word, verdict, POINTS[verdict], holder)]

    def _is_late(self, word: str, now: float) -> bool:
        """Whether the word was being typed as the round changed, and so should cost nothing."""
        *earlier, substring = self.substrings
        fits_the_last = bool(earlier) and earlier[-1] in word and substring not in word
        return fits_the_last and now < self.round_began + LATE_SECONDS

    def answer(self, viewer: int | None, question: Move, context: Context) -> Reply:
        if question.verb == "SET":
            raise Refusal("in_race", "A race chooses the substring. LEAVE to SET your own.")
        if not self.substrings:
            raise Refusal("in_race", "This race has had no round yet. Ask when one has ended.")
        if self.is_sealed:
            raise Refusal("in_race", "Other tables have the same letters, so there is no LIST.")
        if self.running:
            raise Refusal("in_race", "LIST would give the race away. Ask when a round has ended.")
        return list_reply(self.substrings[-1], context.dictionary)

    def expire(self, context: Context) -> Sequence[Event]:
        if not self.running:
            return self.begin(len(self.scores), context)
        common = context.dictionary.common.containing(self.substrings[-1])
        shortest = sorted((word for word in common if word not in self.claimed), key=len)
        ended = RoundEnded(() if self.is_sealed else tuple(sorted(shortest[:MISSED_SHOWN])))
        if len(self.substrings) < self.options["rounds"]:
            return [ended]
        return [ended, self.ending("rounds", self.scores)]

    def apply(self, event: Event, at: float) -> None:
        match event:
            case RoundBegan(substring):
                self.substrings.append(substring)
                self.running, self.round_began, self.missed = True, at, []
                self.found = PlayedWords(sorted(w for w in self.claimed if substring in w))
                self.deadline = at + self.options["seconds"]
            case Guessed():
                self.scores[event.seat] += event.points
                self.guessed_at[event.seat] = at
                if event.verdict == "valid":
                    self.claimed[event.word] = event.seat
                    self.found = self.found.plus(event.word)
            case RoundEnded():
                self.running, self.missed = False, list(event.missed)
                self.deadline = at + self.options["pace"]

    def view(self, viewer: int | None) -> RaceFields:
        return {
            "substring": self.substrings[-1] if self.substrings else None,
            "listed": bool(self.substrings) and not self.running,
            "found": self.found,
            "missed": self.missed,
            "round": len(self.substrings),
        }

    def censor(self, view: OwnFields, viewer: int | None, context: Context) -> OwnFields:
        return {**view, "found": []} if self.is_sealed and viewer is None else view

    def tally(self, events: Sequence[Event]) -> dict[str, int]:
        if not (isinstance(guess := events[0], Guessed) and guess.verdict == "valid"):
            return {}
        return word_tally(self.scores[guess.seat] + guess.points)

    def waiting_since(self, seat: int) -> float:
        return max(self.round_began, self.guessed_at.get(seat, 0), self.joined_at.get(seat, 0))

    @staticmethod
    def export_move(event: Event, sent: bool, over: bool) -> ExportedMove | None:
        match event:  # Solo games are stored as this kind of game too.
            case Guessed() | solo.Submitted():
                return ExportedMove("submit", event.word, event.verdict)
            case solo.SubstringSet():
                return ExportedMove("set", event.substring)
            case solo.Listed():
                return ExportedMove("list", event.substring)
            case solo.Carried() if event.points:
                return ExportedMove("carry")
        return None
