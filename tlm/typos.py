"""Tells a mistyped command from a word, in the same way for the server and the client."""

from collections.abc import Collection
from difflib import get_close_matches

LIKENESS = 0.7  # LEAV is this much like LEAVE, but PAINT is not this much like PING.


def intended_command(word: str, commands: Collection[str]) -> str | None:
    """The command that a word is, or nearly is."""
    word = word.upper()
    if nearest := get_close_matches(word, list(commands), 1, LIKENESS):
        return nearest[0]
    # Two swapped letters make a short command less alike than that, as in SYA.
    swaps = (word[:n] + word[n + 1] + word[n] + word[n + 2 :] for n in range(len(word) - 1))
    return next((swapped for swapped in swaps if swapped in commands), None)
