"""USAGE: the rooms, connections and storage quota that each address uses, over all nodes."""

from collections import Counter

from tlm.addresses import origin_of, read_address
from tlm.cluster.bus import NodeBus
from tlm.messages import Fields, Refusal, Reply, plural, quoted
from tlm.rooms.registry import RoomRegistry
from tlm.rooms.state import RoomState
from tlm.session.access import AccessControl
from tlm.session.session import Session

MAX_LISTED = 20  # The most addresses, or rooms of one address, in a reply.
LOOPBACK = "loopback"


async def usage(bus: NodeBus, session: Session, typed: str) -> Reply:
    wanted = _read_origin(typed) if typed else None
    rooms, connections, quota = Counter[str](), Counter[str](), Counter[str]()
    listed: list[Fields] = []
    for node in filter(None, await bus.ask_all("usage", wanted)):
        rooms.update(node["rooms"])
        connections.update(node["connections"])
        quota |= Counter(node["quota"])  # Each node keeps its own quotas, so show the highest.
        listed += node["listed"]
    addresses = [wanted] if wanted else _heaviest(quota, rooms, connections)
    rows = [
        {"address": a, "rooms": rooms[a], "connections": connections[a], "quota_percent": quota[a]}
        for a in addresses
    ]
    lines = [
        f"  {a}: {plural(rooms[a], 'room')}, {plural(connections[a], 'connection')},"
        f" {quota[a]}% of its quota"
        for a in addresses
    ]
    listed = listed[:MAX_LISTED]
    lines += [
        f"    {room['room']} {room['game'].upper()}, {room['phase']}: {room['host'] or 'no host'}"
        for room in listed
    ]
    lines.append("CLOSE code closes a room." if wanted else "USAGE address lists its rooms.")
    return Reply("\n".join(lines), {"addresses": rows, "rooms": listed})


def on_this_node(registry: RoomRegistry, access: AccessControl, wanted: str | None) -> Fields:
    states = [room.state for room in registry.rooms.values()]
    own = [state for state in states if (state.origin or LOOPBACK) == wanted]
    return {
        "rooms": Counter(state.origin or LOOPBACK for state in states),
        "connections": Counter(session.origin or LOOPBACK for session in access.sessions),
        "quota": registry.context.quota.percent_used(),
        "listed": [_describe(state) for state in own[-MAX_LISTED:]],
    }


def _heaviest(*measures: Counter[str]) -> list[str]:
    """The top few by each measure, so that an address which is heavy in only one is seen."""
    each = MAX_LISTED // len(measures)
    top = (address for m in measures for address, figure in m.most_common(each) if figure)
    return list(dict.fromkeys(top))


def _describe(state: RoomState) -> Fields:
    seat = state.people.get(state.host or "")
    host = None if seat is None else state.seats[seat].name
    return {"room": state.code, "game": state.game.key, "phase": state.phase, "host": host}


def _read_origin(typed: str) -> str:
    host = typed.removesuffix("/64")  # As USAGE itself shows an IPv6 address.
    if host.lower() == LOOPBACK:
        return LOOPBACK
    if "%" in host or read_address(host) is None:
        raise Refusal(
            "bad_arguments", f"{quoted(typed)} is not an address. USAGE alone lists them."
        )
    return origin_of(host) or LOOPBACK
