"""Where a peer is."""

import ipaddress
from collections.abc import Iterable
from typing import TypeAlias

Address: TypeAlias = ipaddress.IPv4Address | ipaddress.IPv6Address
Network: TypeAlias = ipaddress.IPv4Network | ipaddress.IPv6Network

HOUSEHOLD_BITS = 64  # One household has a whole IPv6 /64 to pick addresses from.


def read_address(host: str | None) -> Address | None:
    try:
        address = ipaddress.ip_address(host or "")
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def household(address: Address) -> Network:
    if address.version == 6 and not address.is_loopback:
        return ipaddress.IPv6Network((int(address), HOUSEHOLD_BITS), strict=False)
    return ipaddress.ip_network(address)


def origin_of(host: str | None) -> str | None:
    """What the limits per address count by; None for a peer on this machine."""
    if (address := read_address(host)) is None:
        return None if host is None else "unknown"  # A PROXY header can say anything.
    if address.is_loopback:
        return None
    return str(household(address) if address.version == 6 else address)


class Networks:
    """Tests an address once for each size of network, however many networks there are."""

    def __init__(self, networks: Iterable[Network] = ()) -> None:
        self._starts: dict[tuple[int, int], set[int]] = {}
        for network in networks:
            size = (network.version, int(network.netmask))
            self._starts.setdefault(size, set()).add(int(network.network_address))

    def __contains__(self, host: str | None) -> bool:
        address = read_address(host) if self._starts else None
        return address is not None and any(
            version == address.version and int(address) & mask in starts
            for (version, mask), starts in self._starts.items()
        )
