"""From the bytes of a line to its text, and from a message to bytes in either mode."""

import json

import orjson

from tlm.messages import Push, Refusal, Reply
from tlm.net.telnet import ERASE_LINE

_AS_LINE = orjson.OPT_APPEND_NEWLINE | orjson.OPT_NON_STR_KEYS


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
    """Apply backspace and DEL, which a terminal that sends each key leaves to the server."""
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
        fields = {"ok": True, "text": message.text, **message.fields}
    elif isinstance(message, Push):
        fields = {"event": message.event, "text": message.text, **message.fields}
        if message.redundant:
            fields["redundant"] = True
    else:
        fields = {"ok": False, "error": message.code, "text": f"Error: {message.text}"}
    line = orjson.dumps(fields, option=_AS_LINE)
    # Chat is escaped, for clients that read bytes, or split lines at more than LF.
    return line if line.isascii() else f"{json.dumps(fields, separators=(',', ':'))}\n".encode()
