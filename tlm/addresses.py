"""Clients' IP addresses."""

import ipaddress
from collections.abc import Iterable
from typing import TypeAlias

Address: TypeAlias = ipaddress.IPv4Address | ipaddress.IPv6Address
Network: TypeAlias = ipaddress.IPv4Network | ipaddress.IPv6Network

SUBNET_BITS = 64  # One home or phone has a whole IPv6 /64 to pick addresses from.


def read_address(host: str | None) -> Address | None:
    try:
        address = ipaddress.ip_address(host or "")
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def subnet_of(address: Address) -> Network:
    if address.version == 6 and not address.is_loopback:
        return ipaddress.IPv6Network((int(address), SUBNET_BITS), strict=False)
    return ipaddress.ip_network(address)


def origin_of(host: str | None) -> str | None:
    """The key under which per-address limits count a host, or None for this machine."""
    if (address := read_address(host)) is None:
        return None if host is None else "unknown"  # A PROXY header can say anything.
    if address.is_loopback:
        return None
    return str(subnet_of(address) if address.version == 6 else address)


class Networks:
    """A set of IP networks. A look-up takes one step for each prefix length in it."""

    def __init__(self, networks: Iterable[Network] = ()) -> None:
        self._starts: dict[tuple[int, int], set[int]] = {}
        for network in networks:
            size = (network.version, int(network.netmask))
            self._starts.setdefault(size, set()).add(int(network.network_address))

    def __contains__(self, host: object) -> bool:
        address = read_address(str(host)) if self._starts else None
        return address is not None and any(
            version == address.version and int(address) & mask in starts
            for (version, mask), starts in self._starts.items()
        )


def client_host(peer: str, forwarded_for: str, proxies: Networks) -> str:
    """The client's address, found by following X-Forwarded-For back through trusted proxies.

    Entries to the left of the first untrusted address may be forged, so they are ignored.
    """
    hops = [hop.strip() for hop in forwarded_for.split(",") if hop.strip()]
    while hops and peer in proxies:
        peer = hops.pop()
    return peer


def share_of(peer: str | None, proxies: Networks) -> str | None:
    """The origin to count a new connection under, before any header names its client.

    A trusted proxy gets None, because it carries the connections of many clients.
    """
    return None if peer in proxies else origin_of(peer)
