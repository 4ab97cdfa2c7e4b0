"""A plausible next move in any game, from a player's view. Some are wrong on purpose."""

from functools import cache
from random import Random

from tlm.dictionary.lexicon import WordList
from tlm.dictionary.load import load_dictionary

SUBSTRINGS = ("ate", "ion", "ran", "ell", "ack", "ost", "ine", "und")
# With an S, so none is ever the daily puzzle, whose answers cannot be revealed.
PANGRAMS = ("planets", "stormed", "holster", "strange", "plaster", "monster")
BEE_WORDS = 12  # Then the host reveals the rest.


@cache
def words() -> WordList:
    """No long ones, because a long wrong guess is not stored whole."""
    return WordList(word for word in load_dictionary().common if len(word) <= 12)


@cache
def _within(letters: frozenset[str]) -> list[str]:
    return [word for word in words() if len(word) > 3 and letters.issuperset(word)]


def new_room(game: str, random: Random) -> str:
    """Word Chain and Hearts keep their own options at the defaults, so that they are rated."""
    options = {
        "tlm": f"rounds=1 seconds=0.3 substring={random.choice(SUBSTRINGS)}",
        "bee": f"pangram={random.choice(PANGRAMS)}",
    }
    return f"NEW {game} pace=0 {options.get(game, '')}"


def choose(view: dict, random: Random) -> str | None:
    """None if this player has nothing to do."""
    if view["phase"] != "playing":
        return None
    if view["game"] == "hearts":
        if view["to_pass"]:
            return "PASS " + " ".join(random.sample(view["hand"], view["to_pass"]))
        return f"PLAY {random.choice(view['legal'])}" if view["legal"] else None
    if view["game"] == "chain":
        if view["turn"] != view["you"]:
            return None
        fitting = words().starting_with(view["letter"] or "a")
    elif view["game"] == "bee":
        if view["found_count"] >= BEE_WORDS and view["hosting"] and not view["host_away"]:
            return "REVEAL"
        fitting = _within(frozenset(view["letters"]))
    elif view["room"] is None and (not view["substring"] or random.random() < 0.05):
        return f"SET {random.choice(SUBSTRINGS)}"
    else:
        fitting = words().containing(view["substring"])
    return f"SUBMIT {random.choice(fitting if random.random() < 0.9 else words().words)}"
