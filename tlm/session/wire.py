"""From the bytes of a line to its text, and from a message to bytes in either mode."""

import json
import re

import orjson

from tlm.messages import Push, Refusal, Reply

# What may stand before a first command: the options that telnet and PuTTY offer unasked
# (RFC 854), or the byte-order mark of a file that was piped in.
_PREAMBLE = re.compile(rb"(?:\xff[\xfb-\xfe][\x00-\x31]|\xef\xbb\xbf)*")

_AS_LINE = orjson.OPT_APPEND_NEWLINE | orjson.OPT_NON_STR_KEYS


def decode(line: bytes) -> str:
    if not line.isascii() and (preamble := _PREAMBLE.match(line)):
        line = line[preamble.end() :]
    try:
        return line.decode().replace("\t", " ").replace("\xa0", " ").strip(" \r")
    except UnicodeDecodeError:
        raise Refusal("bad_encoding", "That line is not valid UTF-8. Send plain text.") from None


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
