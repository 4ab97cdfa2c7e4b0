"""Word lists in memory, and the questions that games ask of them."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby
from string import ascii_lowercase

# The size of each list's cache. Results point at the list's own strings, at 8 bytes a word.
CACHED_SEARCHES = 32
_BLOCK_WORDS = 128


class WordList:
    """An immutable, sorted set of words in a to z, with an LRU cache of substring searches."""

    def __init__(self, words: Iterable[str]) -> None:
        self.words: tuple[str, ...] = tuple(word for word, _ in groupby(sorted(words)))
        self._set = frozenset(self.words)
        self._blocks = {
            start: "\n".join(self.words[start : start + _BLOCK_WORDS])
            for start in range(0, len(self.words), _BLOCK_WORDS)
        }
        # How many words start with each letter.
        self.initials = {letter: len(self.starting_with(letter)) for letter in ascii_lowercase}
        self._cached_search = lru_cache(CACHED_SEARCHES)(self._search)

    def __contains__(self, word: object) -> bool:
        return word in self._set

    def __len__(self) -> int:
        return len(self.words)

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    def containing(self, substring: str) -> tuple[str, ...]:
        """The words that contain substring, sorted."""
        return self._cached_search(substring)

    def starting_with(self, prefix: str, most: int | None = None) -> tuple[str, ...]:
        """The words that start with prefix, sorted."""
        first = bisect_left(self.words, prefix)
        end = bisect_left(self.words, prefix + "~", first)
        return self.words[first : end if most is None else min(end, first + most)]

    def _search(self, substring: str) -> tuple[str, ...]:
        # Most substrings are rare, so one test of a joined block usually rules out all its words.
        return tuple(
            word
            for start, block in self._blocks.items()
            if substring in block
            for word in self.words[start : start + _BLOCK_WORDS]
            if substring in word
        )


class Dictionary(WordList):
    """Every accepted word, and in `common` those that puzzles and bots may rely on."""

    def __init__(
        self,
        words: Iterable[str],
        common: Iterable[str] | None = None,
        blocked: Iterable[str] = (),
        *,
        bundled: bool = False,
    ) -> None:
        super().__init__(words)
        self.bundled = bundled  # Whether it starts from the bundled lists, not from --words.
        # The words that the operator has blocked. Names may not use them either.
        self.blocked = frozenset(blocked)
        self.common: WordList = self
        if common is not None:
            self.common = WordList(filter(set(common).__contains__, self.words))
