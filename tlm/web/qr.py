"""QR codes of room links, for a projector."""

import io
from functools import lru_cache
from typing import Any

import segno
from twisted.internet.interfaces import IReactorTime
from twisted.web import http

from tlm.ratelimit import TokenBucket
from tlm.web.http import Page

MAX_BYTES = 200
CACHED = 64
PER_SECOND = 10  # New codes, from everyone together. Each holds the reactor for a few milliseconds.


def _draw(text: bytes) -> bytes:
    # Any mask scans, and choosing the best of the eight takes most of the time.
    code = segno.make_qr(text, error="L", mask=0)
    image = io.BytesIO()
    code.save(image, kind="svg", light="white", omitsize=True, xmldecl=False)
    return image.getvalue()


class _TooMany(Exception):
    """New codes are being asked for faster than PER_SECOND."""


class QRCode(Page):
    """/qr.svg?text=..., drawn at a bounded rate."""

    def __init__(self, clock: IReactorTime) -> None:
        super().__init__()
        self._clock = clock
        self._allowance = TokenBucket(PER_SECOND, burst=PER_SECOND)
        self._image = lru_cache(CACHED)(self._draw_within_limit)

    def render_GET(self, request: Any) -> bytes:
        text = request.args.get(b"text", [b""])[0]
        request.setHeader("content-type", "text/plain")
        if not 0 < len(text) <= MAX_BYTES:
            request.setResponseCode(http.BAD_REQUEST)
            return f"Give a text of 1 to {MAX_BYTES} bytes, as in qr.svg?text=hello\n".encode()
        try:
            image = self._image(text)
        except _TooMany:
            request.setResponseCode(http.SERVICE_UNAVAILABLE)
            request.setHeader("retry-after", "1")
            return b"Too many codes were asked for. Try again in a second.\n"
        request.setHeader("content-type", "image/svg+xml")
        return image

    def _draw_within_limit(self, text: bytes) -> bytes:
        now = self._clock.seconds()
        if self._allowance.wait(now):
            raise _TooMany
        self._allowance.spend(now)
        return _draw(text)
