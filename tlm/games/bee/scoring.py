"""What a word is worth, and what a score is called."""

from functools import lru_cache

LETTERS = 7
SHORTEST = 4
PANGRAM_BONUS = 7

# Each rank needs this percentage of the maximum score.
RANKS = {
    "Beginner": 0,
    "Good Start": 2,
    "Moving Up": 5,
    "Good": 8,
    "Solid": 15,
    "Nice": 25,
    "Great": 40,
    "Amazing": 50,
    "Genius": 70,
    "Queen Bee": 100,
}


def is_pangram(word: str) -> bool:
    """Whether a word that fits the puzzle uses all of its letters."""
    return len(set(word)) == LETTERS


def points(word: str) -> int:
    return 1 if len(word) == SHORTEST else len(word) + PANGRAM_BONUS * is_pangram(word)


@lru_cache(1024)
def thresholds(max_score: int) -> dict[str, int]:
    # Integer arithmetic rounds a half up, whereas round() would round it to an even number.
    return {rank: (max_score * percent + 50) // 100 for rank, percent in RANKS.items()}


def rank(score: int, max_score: int) -> str:
    reached = [name for name, needed in thresholds(max_score).items() if score >= needed]
    # In a tiny puzzle, several ranks have a threshold of 0.
    return reached[-1] if score else reached[0]
