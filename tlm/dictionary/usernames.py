"""What may be a player's name, and when two names count as the same."""

import re
import unicodedata
from contextlib import suppress

import precis_i18n
from confusable_homoglyphs.confusables import confusables_data

from tlm.dictionary.spelling import fold

# RFC 8265: letters and digits of any script, with nothing invisible and no mixed directions.
_PROFILE = precis_i18n.get_profile("UsernameCasePreserved")
# The profile allows all of ASCII's punctuation, which could pass for an address or for markup.
_SHAPE = re.compile(r"[A-Za-z0-9_\-\x80-\U0010ffff]{2,20}")
_RESERVED = re.compile(
    "(the)?(server|admin|administrator|operator|moderator|system|sysop|root|tlm"
    "|announcement|official|staff)[0-9]*".translate({ord("i"): "[il1]", ord("o"): "[o0]"})
)


def normalised(typed: str) -> str | None:
    """The name as it is stored and shown, or None if this is not a name."""
    with suppress(UnicodeError):
        name: str = _PROFILE.enforce(typed)
        if _SHAPE.fullmatch(name):
            return name
    return None


def name_key(name: str) -> str:
    """What a name is looked up by. Case and Latin accents do not count, so Zoë is zoe."""
    return fold(unicodedata.normalize("NFKC", name).casefold())


def look_key(name: str) -> str | None:
    """The key of the Latin name that this one looks like, or None if it is Latin already.

    An ASCII name gets no second key, so that names which are already stored cannot start to
    collide.
    """
    if name_key(name).isascii():
        return None
    looks = "".join(map(_lookalike, unicodedata.normalize("NFD", name)))
    return name_key(looks)


def keys(name: str) -> set[str]:
    """Two names are too alike if they have a key in common."""
    return {name_key(name), look_key(name) or name_key(name)}


def is_reserved(name: str) -> bool:
    """Whether the name could pass for the server's own voice."""
    return any(_RESERVED.fullmatch(re.sub("[_-]", "", key)) for key in keys(name))


def _lookalike(character: str) -> str:
    """The ASCII that Unicode's list of confusables (UTS 39) gives for a character, or itself."""
    if character.isascii():
        return character
    for entry in confusables_data.get(character, ()):
        like: str = entry["c"].strip("\N{LEFT-TO-RIGHT MARK}")
        if like.isascii() and like.isalnum():
            # The list maps capital I to lower-case l.
            return "I" if like == "l" and character.isupper() else like
    return character
