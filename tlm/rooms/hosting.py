"""Decisions about who is a room's host. Each gives events or a refusal, and changes nothing."""

from collections.abc import Collection, Sequence

from tlm.games.rules import Event
from tlm.messages import Refusal
from tlm.rooms.events import HostChanged, HostEntered, HostLeft
from tlm.rooms.state import RoomState

STAND_IN_SECONDS = 120  # A host who is back by then has the role again.


def check_host(state: RoomState, player: str, action: str) -> None:
    if player != state.host:
        seat = state.people.get(state.host or "")
        raise not_host(action, "the host" if seat is None else state.seats[seat].name)


def not_host(action: str, host_name: str) -> Refusal:
    return Refusal("not_host", f"Only the host can {action}. Ask {host_name}.")


def stand_in(
    state: RoomState, present: Collection[str], newcomers: Sequence[str] = ()
) -> list[Event]:
    """If the host is disconnected, the next connected person becomes the stand-in host."""
    if state.host not in state.people or state.host in present or state.is_hosted:
        return []
    candidates = [*(player for player in _after_host(state) if player in present), *newcomers]
    return [_pass_to(candidates[0], state.absent_host or state.host)] if candidates else []


def give_back(state: RoomState, present: Collection[str]) -> list[Event]:
    absent = state.absent_host
    return [HostChanged(absent)] if absent and absent in present else []


def check_not_standing_in(state: RoomState, action: str) -> None:
    """Refuse a stand-in host an action that the real host could not undo on returning."""
    if state.absent_host:
        name = state.seats[state.people[state.absent_host]].name
        raise Refusal(
            "not_host",
            f"You are only standing in as host for {name}. Wait two minutes before you {action}.",
        )


def on_leaving(
    state: RoomState, player: str, present: Collection[str], for_good: bool
) -> list[Event]:
    """Who is host after this player leaves. `for_good` means that they can never return."""
    if player != state.host:
        return []
    has_results = state.phase != "lobby" or state.opened.rematch
    if state.is_hosted and (has_results or state.host_is_unseated) and not for_good:
        return [HostLeft(player)]
    events: list[Event] = [HostLeft(player)] if state.host_is_unseated else []
    candidates = sorted(_after_host(state), key=lambda other: other not in present)
    return [_pass_to(candidates[0], state.absent_host)] if candidates else events


def in_rematch(old: RoomState, people: Sequence[str]) -> list[Event]:
    """The events that keep the same host in a rematch, where the first seated would be host."""
    if (host := old.host) is None:
        return []
    if old.is_hosted and host not in people:
        return [HostEntered(host) if host in old.members else HostLeft(host)]
    absent = old.absent_host if old.absent_host in people else None
    return [HostChanged(host, absent)] if host in people and (absent or host != people[0]) else []


def _pass_to(player: str, absent_host: str | None) -> HostChanged:
    return HostChanged(player, None if player == absent_host else absent_host)


def _after_host(state: RoomState) -> list[str]:
    people = list(state.people)
    if state.host not in people:
        return people
    position = people.index(state.host)
    return people[position + 1 :] + people[:position]
