"""Makes one user's text safe on another's screen."""

import re
import unicodedata

from tlm.messages import Refusal

# Whole escape sequences, so that their printable remains are not left behind as litter.
_ESCAPES = re.compile(r"(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)")
_JOINERS = "\u200c\u200d"  # Invisible, but emoji and several scripts need them.


def clean(typed: str) -> str:
    """Without control characters, escapes, direction overrides or line breaks."""
    kept = (
        character
        for character in _ESCAPES.sub("", typed)
        if character.isspace()
        or character in _JOINERS
        or unicodedata.category(character) not in ("Cc", "Cf")
    )
    text = " ".join("".join(kept).split())
    if not text.strip(_JOINERS + " "):
        raise Refusal("bad_arguments", "There is nothing to say in that. Try SAY hello.")
    return text
