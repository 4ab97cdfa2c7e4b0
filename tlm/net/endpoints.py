"""Opening ports, with errors that an operator can act on."""

import errno
import os
import re
import socket
from pathlib import Path
from typing import Any, cast

from twisted.internet import endpoints, tcp
from twisted.internet.error import CannotListenError
from twisted.internet.interfaces import IListeningPort, IProtocolFactory
from twisted.python.failure import Failure

from tlm.extras import MissingExtra
from tlm.net.proxy import behind_proxy

BACKLOG = 4096  # Twisted's default of 50 drops connections when a whole class joins at once.
ACCEPTS_PER_TURN = 4  # One can take most of a millisecond, as for TLS.


class ListenError(Exception):
    """One line that says why a port could not be opened."""


def listen_on_port(
    reactor: Any, port: int, interface: str | None, factory: IProtocolFactory
) -> IListeningPort:
    # The socket is made here, because listenTCP cannot open one that takes both IPv4 and IPv6.
    with _take(port, interface) as listener:
        listener.setblocking(False)
        opened: IListeningPort = reactor.adoptStreamPort(
            listener.fileno(), listener.family, factory
        )
        return _accept_in_turns(opened)


def _accept_in_turns(port: Any) -> IListeningPort:
    """Accept only a few connections in each reactor turn, and leave the rest in the backlog.

    Twisted would accept up to thousands in one turn, and serve nobody meanwhile.
    """
    accept = port.doRead

    def accept_a_few() -> None:
        port.numberAccepts = ACCEPTS_PER_TURN
        accept()

    port.doRead = accept_a_few
    return cast(IListeningPort, port)


def _take(port: int, interface: str | None) -> socket.socket:
    try:
        return _bind(port, interface)
    except (OSError, UnicodeError) as error:
        where = f"port {port}" + (f" of {interface}" if interface else "")
        raise ListenError(f"Cannot listen on {where}: {_explain(error)}") from None


def _bind(port: int, interface: str | None) -> socket.socket:
    if interface:
        found = socket.getaddrinfo(interface, port, type=socket.SOCK_STREAM)
        family, *_, address = min(found, key=lambda entry: entry[0])  # IPv4 first.
        return socket.create_server(address, family=family, backlog=BACKLOG)
    if socket.has_dualstack_ipv6():
        return socket.create_server(
            ("", port), family=socket.AF_INET6, backlog=BACKLOG, dualstack_ipv6=True
        )
    return socket.create_server(("", port), backlog=BACKLOG)


def listen_on_endpoint(
    reactor: Any, description: str, interface: str | None, factory: IProtocolFactory
) -> IListeningPort:
    """Listen at once. StreamServerEndpointService would log a taken port and carry on."""
    outcome: list[IListeningPort | Failure] = []
    try:
        plain = re.sub("(?i)^haproxy:", "", description)
        if unix := re.match(r"unix:(?:address=)?([^:]+)", plain, re.IGNORECASE):
            _clear_stale_socket(Path(unix[1]))
        endpoint = endpoints.serverFromString(reactor, _with_defaults(plain, interface))
        if plain != description:
            endpoint = behind_proxy(reactor, endpoint)
        endpoint.listen(factory).addBoth(outcome.append)
        if not outcome:
            raise ValueError("this kind of endpoint does not open at once")
        if isinstance(outcome[0], Failure):
            outcome[0].raiseException()
        return _accept_in_turns(outcome[0]) if isinstance(outcome[0], tcp.Port) else outcome[0]
    except Exception as error:  # Each kind of endpoint has errors of its own.
        raise ListenError(f"Cannot listen on {description}: {_explain(error)}") from None


def _with_defaults(description: str, interface: str | None) -> str:
    """Give an endpoint the server's backlog and interface, unless it has its own."""
    if re.match(r"unix:", description, re.IGNORECASE) and ":lockfile=" not in description:
        # A lock file would hold this process's id, which changes when twistd daemonizes.
        description += ":lockfile=0"
    if re.match(r"(tcp6?|ssl):", description, re.IGNORECASE):
        if ":backlog=" not in description:
            description += f":backlog={BACKLOG}"
        if interface and ":interface=" not in description:
            description += f":interface={endpoints.quoteStringArgument(interface)}"
    return description


def _clear_stale_socket(path: Path) -> None:
    """Remove the socket file that a killed server left behind, if nobody is listening on it."""
    if path.is_socket():
        with socket.socket(socket.AF_UNIX) as probe:
            probe.setblocking(False)
            if probe.connect_ex(str(path)) == errno.ECONNREFUSED:
                path.unlink()


def _explain(error: BaseException) -> str:
    if isinstance(error, CannotListenError):
        error = error.socketError
    if isinstance(error, ImportError):
        return str(MissingExtra("tls", "TLS", error))
    if isinstance(error, socket.gaierror | UnicodeError):
        return "that is not an address or a known name. Check --interface."
    if isinstance(error, OSError) and error.errno:
        advice = {
            errno.EADDRINUSE: " Stop the program that has it, or choose another.",
            errno.EADDRNOTAVAIL: " Give an address of this machine.",
        }
        cause = os.strerror(error.errno).lower() + (f": {error.filename}" if error.filename else "")
        return f"{cause}.{advice.get(error.errno, '')}"
    detail = " ".join(str(error).split())
    return f"{detail}. An endpoint looks like tcp:9001 or unix:/run/tlm.sock."


def describe(port: IListeningPort) -> str:
    address: Any = port.getHost()
    if not hasattr(address, "port"):
        return os.fsdecode(address.name)
    host = "every interface" if address.host in ("::", "0.0.0.0") else address.host
    return f"port {address.port} of {host}"


def url(port: IListeningPort) -> str:
    address: Any = port.getHost()
    host = "localhost" if address.host in ("::", "0.0.0.0") else address.host
    return f"http://[{host}]:{address.port}/" if ":" in host else f"http://{host}:{address.port}/"
