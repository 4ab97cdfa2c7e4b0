"""Chat: whether it is allowed, and how one user's text is made safe on another's screen."""

import re
import unicodedata

from tlm.messages import Push, Refusal

# Whole escape sequences, so that their printable remains are not left behind as litter.
_ESCAPES = re.compile(r"(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)")
_JOINERS = "\u200c\u200d"  # Invisible, but emoji and several scripts need them.


def check_on(on_server: bool, in_room: bool = True) -> None:
    if not on_server:
        raise Refusal("chat_off", "This server has no chat. Only its operator can change that.")
    if not in_room:
        raise Refusal("chat_off", "Chat is off in this room. Its host can type CHAT ON.")


def line(player: str, name: str, typed: str, watching: bool) -> Push:
    message = clean(typed)
    text = f"<{name}{', watching' if watching else ''}> {message}"
    return Push("chat", text, {"name": name, "message": message}, speaker=player)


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
        raise Refusal("bad_arguments", "That message has no printable text. Use plain words.")
    return text
