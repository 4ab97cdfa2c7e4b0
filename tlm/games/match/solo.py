"""Three Letter Match for one player."""

from dataclasses import dataclass, field
from typing import TypeAlias

from tlm.dictionary.lexicon import Dictionary
from tlm.games.guess import read_guess, word_tally
from tlm.games.match.scoring import POINTS, Verdict, judge, read_substring
from tlm.messages import Fields, Refusal


@dataclass(frozen=True, slots=True)
class SubstringSet:
    substring: str


@dataclass(frozen=True, slots=True)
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
    """All that was played before the log began, as when a player takes a name in mid-game."""

    substring: str | None
    points: int
    scored: tuple[str, ...]
    spent: tuple[str, ...]


SoloEvent: TypeAlias = SubstringSet | Submitted | Listed
SOLO_EVENTS = (SubstringSet, Submitted, Listed, Carried)


@dataclass(slots=True)
class SoloMatch:
    """One player's game. The dictionary bounds `scored`, and there are 17,576 substrings."""

    substring: str | None = None
    score: int = 0
    scored: set[str] = field(default_factory=set)
    spent: set[str] = field(default_factory=set)  # Substrings that were listed.

    def decide(self, verb: str, typed: str, dictionary: Dictionary) -> SoloEvent:
        if verb == "SET":
            return self._set(read_substring(typed))
        if self.substring is None:
            raise Refusal("no_substring", "No substring is set. Choose one first, as in SET ate.")
        if verb == "LIST":
            return Listed(self.substring, len(dictionary.containing(self.substring)))
        # LIST ends the round: otherwise the list could be typed back in for points.
        if self.substring in self.spent:
            raise Refusal(
                "round_over", "LIST ended this round. SET a new substring to keep playing."
            )
        word = read_guess(typed)
        verdict = judge(word, self.substring, dictionary, self.scored)
        return Submitted(word, verdict, POINTS[verdict])

    def _set(self, substring: str) -> SubstringSet:
        if substring in self.spent:
            raise Refusal(
                "already_listed",
                f'"{substring}" was already listed in this game. SET a different substring.',
            )
        return SubstringSet(substring)

    def tally(self, event: SoloEvent | Carried) -> dict[str, int]:
        if isinstance(event, Carried):
            return word_tally(event.points, len(event.scored))
        valid = isinstance(event, Submitted) and event.verdict == "valid"
        return word_tally(self.score + 1) if valid else {}

    def carry(self) -> Carried:
        return Carried(self.substring, self.score, tuple(self.scored), tuple(self.spent))

    def apply(self, event: SoloEvent | Carried) -> None:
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

    def view(self) -> Fields:
        substring = self.substring
        return {
            "substring": substring,
            "listed": substring in self.spent,
            "found": sorted(w for w in self.scored if substring in w) if substring else [],
        }
