"""What a substring is, and what a word earns against it."""

from collections.abc import Container
from typing import Literal, TypeAlias

from tlm.dictionary.spelling import fold, is_word
from tlm.messages import Refusal, quoted

Verdict: TypeAlias = Literal["valid", "missing substring", "not in dictionary", "already submitted"]

POINTS: dict[Verdict, int] = {
    "valid": 1,
    "missing substring": -1,
    "not in dictionary": -1,
    "already submitted": 0,
}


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


def judge(word: str, substring: str, dictionary: Container[str], scored: Container[str]) -> Verdict:
    if substring not in word:
        return "missing substring"
    if word not in dictionary:
        return "not in dictionary"
    if word in scored:
        return "already submitted"
    return "valid"
