"""The few words that the checks play, chosen so that any English dictionary has them."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace

from tlm.tools.check.results import Undecided


@dataclass(frozen=True)
class Vocabulary:
    """The words of one run, by the role that each has in the checks."""

    substring: str
    valid: tuple[str, ...]  # Two or more words that contain it.
    long_word: str  # Of five letters or more.
    other_substring: str
    other_word: str  # It contains only the other substring, which none of the rest contains.
    not_a_word: str  # It contains the substring.
    parts_of_words: tuple[str, ...] = ()  # They contain it too, and are no words themselves.

    def word(self, number: int) -> str:
        if number >= len(self.valid):
            raise Undecided(f'It needs more words with "{self.substring}". Give --words FILE.')
        return self.valid[number]

    @property
    def texts(self) -> tuple[str, ...]:
        """All that a reply may echo."""
        substrings = self.substring, self.other_substring
        wrong = self.other_word, self.not_a_word, *self.parts_of_words
        return *self.valid, self.long_word, *wrong, *substrings


EXAMPLE = Vocabulary(
    "ate", ("late", "rate", "fate"), "create", "cat", "cat", "xate", ("categor", "pdate")
)

# For a server that crashes on "ate", which thousands of words contain. A small dictionary may lack
# some of these, so calibration keeps those that the server knows.
_RARER = {
    "upd": "update updated updates",
    "dat": "date update data dates",
    "lat": "late later plate flat",
    "eat": "create eat great heat",
    "rat": "rate rat crate",
}
RARE_OTHER_WORDS = ("zebra", "juice", "dog", "fate", "cat")  # Each begins with its substring.
FALLBACKS = [
    Vocabulary(substring, tuple(words.split()), "update", "fat", "fate", f"x{substring}q")
    for substring, words in _RARER.items()
]


def from_words(words: Collection[str]) -> Vocabulary | None:
    """The example's words if the list has them, or else others from it. None if it has too few."""
    if {*EXAMPLE.valid, EXAMPLE.long_word, EXAMPLE.other_word} <= set(words):
        parts = tuple(part for part in EXAMPLE.parts_of_words if part not in words)
        return replace(EXAMPLE, not_a_word=_not_in(words, EXAMPLE.substring), parts_of_words=parts)
    # Longer words are more often ordinary ones, and short enough for any student's buffer.
    usable = sorted((word for word in words if 4 <= len(word) <= 20), key=lambda w: (len(w), w))
    containing = defaultdict(list)
    for word in usable:
        for substring in dict.fromkeys(word[n : n + 3] for n in range(len(word) - 2)):
            containing[substring].append(word)
    long_word = next((word for word in usable if len(word) >= 5), None)
    for substring, valid in sorted(containing.items(), key=lambda item: len(item[1])):
        if len(valid) < 3 or long_word is None:
            continue
        played = " ".join([*valid[:3], long_word])
        for other in usable:
            if substring not in other and other[:3] not in played:
                not_a_word = _not_in(words, substring)
                return Vocabulary(
                    substring, tuple(valid[:3]), long_word, other[:3], other, not_a_word
                )
    return None


def _not_in(words: Collection[str], substring: str) -> str:
    word = f"x{substring}"
    while word in words:
        word += "x"
    return word
