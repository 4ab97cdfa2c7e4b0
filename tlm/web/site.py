"""The web port: the page, its WebSocket and its QR codes."""

import hashlib
from pathlib import Path
from typing import Any

from autobahn.twisted.resource import WebSocketResource
from twisted.web import http

from tlm.addresses import Networks
from tlm.server import GameFactory
from tlm.web.http import Page
from tlm.web.qr import QRCode
from tlm.web.websocket import LineSocketFactory

STATIC = Path(__file__).with_name("static")

_TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
}


class Asset(Page):
    """A static file, read once at start, so no request waits for the disk or can name a path."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self._type = f"{_TYPES[path.suffix]}; charset=utf-8"
        self._body = path.read_bytes()
        self._tag = f'"{hashlib.sha256(self._body).hexdigest()[:20]}"'.encode()

    def render_GET(self, request: Any) -> bytes:
        request.setHeader("content-type", self._type)
        return b"" if request.setETag(self._tag) == http.CACHED else self._body


def routes(game: GameFactory, proxies: Networks) -> dict[str, Any]:
    files = {
        f"/{path.relative_to(STATIC)}": Asset(path)
        for path in STATIC.rglob("*")
        if path.suffix in _TYPES
    }
    socket = WebSocketResource(LineSocketFactory(game, proxies))
    return {
        **files,
        "/": files["/index.html"],
        "/ws": socket,
        "/qr.svg": QRCode(game.connections.clock),
    }
