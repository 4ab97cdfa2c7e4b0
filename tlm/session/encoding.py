"""From the bytes of a line to its text, and from a message to bytes in each mode."""

import json
from typing import Any

import orjson

from tlm import patches
from tlm.messages import Fields, Push, Refusal, Reply
from tlm.net.telnet import ERASE_LINE
from tlm.snapshots import as_list

_AS_LINE = orjson.OPT_APPEND_NEWLINE | orjson.OPT_NON_STR_KEYS
_AFTER_A_GAP = ("refresh", "moved")  # These pushes always have the whole view.


def decode(line: bytes) -> str:
    if not line.isascii():
        line = line.rpartition(ERASE_LINE)[2]
    try:
        text = line.decode()
    except UnicodeDecodeError:
        raise Refusal("bad_encoding", "That line is not valid UTF-8. Send plain text.") from None
    if not text.isprintable():
        # A file that is piped in may begin with a byte-order mark.
        text = _erase(text.lstrip("\ufeff").replace("\t", " ").replace("\xa0", " "))
    return text.strip(" \r")


def _erase(text: str) -> str:
    """Apply backspace and DEL, which a terminal in character mode sends without applying."""
    if "\b" not in text and "\x7f" not in text:
        return text
    kept = ""
    for character in text:
        kept = kept[:-1] if character in "\b\x7f" else kept + character
    return kept


def as_text(message: Reply | Push | Refusal) -> bytes:
    if isinstance(message, Reply):
        text = message.text
        if "\n" in text:
            *first, last = text.split("\n")
            text = "".join(f"| {line}\n" for line in first) + last
    elif isinstance(message, Push):
        text = "* " + message.text.replace("\n", "\n* ")
    else:
        text = f"Error: {message.text}"
    return f"{text}\n".encode()


def as_json(message: Reply | Push | Refusal) -> bytes:
    if isinstance(message, Reply):
        return _json_line({"ok": True, "text": message.text, **message.fields})
    if isinstance(message, Push):
        return _json_line(_push_fields(message))
    return _json_line({"ok": False, "error": message.code, "text": f"Error: {message.text}"})


def _push_fields(push: Push) -> Fields:
    fields = {"event": push.event, "text": push.text, **push.fields}
    if push.redundant:
        fields["redundant"] = True
    return fields


def _json_line(fields: Fields) -> bytes:
    line = orjson.dumps(fields, as_list, _AS_LINE)
    if line.isascii():
        return line
    # Escape non-ASCII text, for clients that read bytes or also split lines at Unicode line breaks.
    return f"{json.dumps(fields, separators=(',', ':'), default=as_list)}\n".encode()


def push_as_text(push: Push) -> bytes:
    """It is empty if the push has nothing to say in words."""
    data: bytes | None = push.encoded.get("text")
    if data is None:
        data = push.encoded["text"] = as_text(push) if push.text and not push.redundant else b""
    return data


def push_as_json(push: Push) -> bytes:
    data: bytes | None = push.encoded.get("json")
    if data is None:
        data = push.encoded["json"] = as_json(push)
    return data


class PatchEncoder:
    """JSON for one connection, in which a push has a patch in place of its view.

    A patch is against the last view that the connection was sent. So this must be given every
    message, in the order in which they are sent.
    """

    def __init__(self) -> None:
        self._view: Any = None

    def reply(self, message: Reply | Refusal) -> bytes:
        data = as_json(message)
        if isinstance(message, Reply):
            self._view = message.fields.get("view", self._view)
        return data

    def push(self, push: Push) -> bytes:
        if (new := push.fields.get("view")) is None:
            return push_as_json(push)
        # If encoding fails, the push is not sent, and the next one has the whole view.
        old, self._view = self._view, None
        data: bytes
        if cached := push.encoded.get(id(old)):
            data = cached[0]
        elif push.event in _AFTER_A_GAP or not patches.is_patchable(old, new):
            data = push_as_json(push)
        else:
            fields = _push_fields(push)
            del fields["view"]
            fields["patch"] = patches.diff(old, new)
            data = _json_line(fields)
            push.encoded[id(old)] = data, old  # While `old` is kept, no other object has its id.
        self._view = new
        return data
