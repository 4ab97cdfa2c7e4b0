"""What we ask of the operating system, and of the socket under a transport."""

import contextlib
import os
import resource
import socket
from collections.abc import Iterator
from typing import Any

from twisted.internet import tcp
from twisted.protocols.policies import ProtocolWrapper

_TCP_OPTIONS = {
    "TCP_NODELAY": 1,  # A reply is small, and someone is waiting for it.
    # A peer that vanished is noticed in two minutes: 60 s of silence, then 4 probes 15 s apart.
    "TCP_KEEPIDLE": 60,
    "TCP_KEEPALIVE": 60,  # The same option on macOS.
    "TCP_KEEPINTVL": 15,
    "TCP_KEEPCNT": 4,
    # Needed too, because no keepalive probes are sent while data is unacknowledged.
    "TCP_USER_TIMEOUT": 120_000,
}
# By default the kernel buffers megabytes for a peer that never reads.
SEND_BUFFER_BYTES = 128 * 1024


def set_file_limit(most: int) -> int:
    """Set the limit on open files as near to `most` as is allowed, and return it."""
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = most if hard == resource.RLIM_INFINITY else min(most, hard)
    while True:
        try:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
        except (OSError, ValueError):
            wanted //= 2  # macOS says that there is no hard limit, but has one.
        else:
            return wanted


def layers(transport: Any) -> Iterator[Any]:
    """A transport and those under it: TLS and the PROXY protocol each wrap the socket's own."""
    yield transport
    while isinstance(transport, ProtocolWrapper):
        transport = transport.transport
        yield transport


def tune(transport: Any) -> None:
    *_, stream = layers(transport)
    if not isinstance(stream, tcp.Connection):
        return
    handle = stream.getHandle()
    # The peer may be gone already, and a Unix socket has no TCP options.
    with contextlib.suppress(OSError):
        handle.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SEND_BUFFER_BYTES)
        handle.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        handle.setsockopt(socket.SOL_SOCKET, socket.SO_OOBINLINE, 1)  # Telnet sends urgent data.
        for name, value in _TCP_OPTIONS.items():
            if hasattr(socket, name):
                handle.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)


def _is_tls(wrapper: ProtocolWrapper) -> bool:
    # Look on the class, because a wrapper forwards unknown attributes to its transport.
    return hasattr(type(wrapper), "getPeerCertificate")


def can_half_close(transport: Any) -> bool:
    """Whether the transport can close only its sending half. Twisted's TLS cannot."""
    *wrappers, stream = layers(transport)
    return isinstance(stream, tcp.Connection) and not any(map(_is_tls, wrappers))


def host_of(transport: Any) -> str | None:
    """None for a Unix socket."""
    host = getattr(transport.getPeer(), "host", None)
    return None if host is None else os.fsdecode(host)
