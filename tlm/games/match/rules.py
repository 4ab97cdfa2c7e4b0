"""The rules of Three Letter Match, for one player. The race scores words in the same way.

A move has two steps. A method such as `submit` decides what it does, and returns that as an event
without changing anything. `apply` then changes the game. In between, a named player's event is
saved, so a move that cannot be saved has not happened.
"""

from collections.abc import Container
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from tlm.dictionary.lexicon import Dictionary
from tlm.dictionary.spelling import fold, is_word
from tlm.games.guess import read_guess, word_tally
from tlm.messages import Refusal, Reply, quoted

Verdict: TypeAlias = Literal["valid", "missing substring", "not in dictionary", "already submitted"]

POINTS: dict[Verdict, int] = {
    "valid": 1,
    "missing substring": -1,
    "not in dictionary": -1,
    "already submitted": 0,
}
_SENTENCES: dict[Verdict, str] = {
    "valid": "is valid! +1 point.",
    "missing substring": 'does not contain "{substring}". -1 point.',
    "not in dictionary": "is not in the dictionary. -1 point.",
    "already submitted": "was already submitted. No points.{note}",
}


@dataclass(frozen=True, slots=True)
class SubstringSet:
    substring: str


@dataclass(slots=True)  # Not frozen, because a frozen one takes three times as long to make.
class Submitted:
    word: str
    verdict: Verdict
    points: int


@dataclass(frozen=True, slots=True)
class Listed:
    substring: str
    words: int


@dataclass(frozen=True, slots=True)
class Carried:
    """A snapshot of the game so far, which is saved when its player takes a name in mid-game."""

    substring: str | None
    points: int
    scored: tuple[str, ...]
    spent: tuple[str, ...]


SoloEvent: TypeAlias = SubstringSet | Submitted | Listed | Carried
SOLO_EVENTS = (SubstringSet, Submitted, Listed, Carried)


@dataclass(slots=True)
class SoloMatch:
    """One player's game. Its sets are bounded, by the dictionary and by the 17,576 substrings."""

    seq: int = 0  # Grows with each change.
    substring: str | None = None  # None until the first move.
    score: int = 0
    scored: set[str] = field(default_factory=set)
    spent: set[str] = field(default_factory=set)  # Substrings that were listed.

    def submit(self, typed: str, dictionary: Dictionary) -> Submitted:
        if self.substring is None:
            raise _no_substring()
        # LIST ends the round: otherwise the list could be typed back in for points.
        if self.substring in self.spent:
            raise Refusal(
                "round_over", "LIST ended this round. SET a new substring to keep playing."
            )
        word = read_guess(typed)
        verdict = judge(word, self.substring, dictionary, self.scored)
        return Submitted(word, verdict, POINTS[verdict])

    def set_substring(self, typed: str) -> SubstringSet:
        if (substring := read_substring(typed)) in self.spent:
            raise Refusal(
                "already_listed",
                f'"{substring}" was already listed in this game. SET a different substring.',
            )
        return SubstringSet(substring)

    def list_words(self, dictionary: Dictionary) -> Listed:
        if self.substring is None:
            raise _no_substring()
        return Listed(self.substring, len(dictionary.containing(self.substring)))

    def apply(self, event: SoloEvent) -> None:
        self.seq += 1
        if isinstance(event, Submitted):
            self.score += event.points
            if event.verdict == "valid":
                self.scored.add(event.word)
        elif isinstance(event, SubstringSet):
            self.substring = event.substring
        elif isinstance(event, Listed):
            self.spent.add(event.substring)
        else:
            self.substring, self.score = event.substring, event.points
            self.scored, self.spent = set(event.scored), set(event.spent)

    def tally(self, event: SoloEvent) -> dict[str, int]:
        """What an event, not yet applied, adds to the server's statistics."""
        if isinstance(event, Carried):
            return word_tally(event.points, len(event.scored))
        valid = isinstance(event, Submitted) and event.verdict == "valid"
        return word_tally(self.score + 1) if valid else {}

    def snapshot(self) -> Carried:
        return Carried(self.substring, self.score, tuple(self.scored), tuple(self.spent))


def judge(word: str, substring: str, dictionary: Container[str], scored: Container[str]) -> Verdict:
    if substring not in word:
        return "missing substring"
    if word not in dictionary:
        return "not in dictionary"
    if word in scored:
        return "already submitted"
    return "valid"


def read_substring(typed: str) -> str:
    # Refused, never trimmed or padded: the player would be scored on letters they didn't choose.
    substring = fold(typed)
    if not is_word(substring):
        cause = "has something other than the letters a to z"
    elif len(substring) != 3:
        cause = f"has {len(substring)}"
    else:
        return substring
    raise Refusal(
        "bad_substring",
        f"A substring is exactly three letters, such as ate; {quoted(typed)} {cause}.",
    )


def verdict_reply(
    word: str, verdict: Verdict, substring: str | None, score: int, note: str = ""
) -> Reply:
    fields = {"word": word, "valid": verdict == "valid", "points": POINTS[verdict], "score": score}
    sentence = _SENTENCES[verdict]
    if verdict != "valid":
        fields["reason"], sentence = verdict, sentence.format(substring=substring, note=note)
    return Reply(f'"{word}" {sentence} Score: {score}', fields)


def list_reply(substring: str, dictionary: Dictionary) -> Reply:
    words = dictionary.containing(substring)
    listing = ", ".join(words) or "(none)"
    fields = {"words": words, "common": dictionary.common.containing(substring)}
    return Reply(f'Words containing "{substring}": {listing}', fields)


def _no_substring() -> Refusal:
    return Refusal("no_substring", "No substring is set. Choose one first, as in SET ate.")
