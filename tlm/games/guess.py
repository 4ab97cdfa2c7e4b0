"""What counts as a guess, in every word game."""

from tlm.dictionary.spelling import fold, is_word
from tlm.messages import Refusal, quoted


def read_guess(typed: str) -> str:
    """The word that a player means.

    What could not be a word in any dictionary is a slip of the fingers, so it is refused at no
    cost. Only a real attempt at a word can be penalised.
    """
    if is_word(typed):
        return typed
    word = fold(typed)
    if is_word(word):
        return word
    if " " in word:
        raise Refusal("bad_word", f"{quoted(typed)} is several words. Submit one word at a time.")
    raise Refusal("bad_word", f"{quoted(typed)} is not a word. Use only the letters a to z.")


WORD_STATISTICS = ("valid_words", "highest_score")


def word_tally(score: int, words: int = 1) -> dict[str, int]:
    """What valid words add to a game's statistics, given the score that they bring."""
    return {"valid_words": words, "highest_score": max(0, score)}
