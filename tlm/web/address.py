"""The address at which others on the local network can reach the web port."""

import ipaddress

import ifaddr

# Containers' and virtual machines' networks, which no other computer can reach.
_VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vboxnet", "podman", "cni", "lxc", "lxd")


def local_network_url(port: int, interface: str) -> str | None:
    """None if the port listens on loopback alone, or the machine is on no network."""
    if not ipaddress.ip_address(interface).is_unspecified:
        hosts = [interface]
    else:
        adapters = [a for a in ifaddr.get_adapters() if not a.name.startswith(_VIRTUAL)]
        hosts = [ip.ip for adapter in adapters for ip in adapter.ips if isinstance(ip.ip, str)]
    usable = [a for a in map(ipaddress.ip_address, hosts) if not (a.is_loopback or a.is_link_local)]
    if (best := min(usable, key=lambda address: not address.is_private, default=None)) is None:
        return None
    return f"http://{f'[{best}]' if best.version == 6 else best}:{port}"
