"""Everyone who is connected to a room, seated or watching, and what each is told."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from tlm.games.rules import Ended, Event, Started, View
from tlm.messages import Push
from tlm.rooms import wording
from tlm.rooms.events import HostChanged, Kicked, Left, Opened, Seated
from tlm.rooms.interfaces import Listener
from tlm.rooms.state import RoomState
from tlm.rooms.views import Views

PAST_VISITORS = 50


class Visitor(NamedTuple):
    name: str
    origin: str | None


class Broadcaster(dict[str, Listener]):
    """The listeners of one room, by their players' ids."""

    def __init__(self) -> None:
        super().__init__()
        self.watchers: dict[str, str] = {}  # The names of those who have no seat.
        # Also those who have gone, so that leaving first is no way round a kick.
        self.visitors: dict[str, Visitor] = {}

    def add(self, player: str, name: str, listener: Listener) -> None:
        self[player] = listener
        self.visitors.pop(player, None)
        self.visitors[player] = Visitor(name, listener.origin)
        gone = [visitor for visitor in self.visitors if visitor not in self]
        if len(gone) > PAST_VISITORS:
            del self.visitors[gone[0]]

    def rename(self, player: str, name: str) -> None:
        if player in self:
            self.add(player, name, self[player])
        if player in self.watchers:
            self.watchers[player] = name

    def remove(self, player: str) -> Listener | None:
        self.watchers.pop(player, None)
        return self.pop(player, None)

    def push(self, push: Push, exclude: str | None = None) -> None:
        for player, listener in list(self.items()):
            if player != exclude:
                listener.push(push)

    def dismiss(self, player: str | None, reason: str | None = None) -> None:
        if listener := player and self.remove(player):
            if reason:
                listener.push(Push("room_closed", reason))
            listener.left()

    def refresh(self, state: RoomState, views: Views, exclude: str | None) -> None:
        """The view again, so that a program whose move was refused makes it anew."""
        people = state.people
        for player, listener in list(self.items()):
            if player != exclude:
                fields = {"view": views[people.get(player)]}
                listener.push(Push("refresh", "The game as it stands.", fields, redundant=True))

    def announce(
        self,
        state: RoomState,
        events: Sequence[Event],
        views: Views,
        actor: str | None,
        exclude: str | None,
    ) -> None:
        """One push each for a whole change, so that a program sees each view once."""
        waiting = state.phase == "lobby"
        if isinstance(events[0], Opened):
            # It names the players, who need no announcing one by one.
            events = [event for event in events if not isinstance(event, Seated | HostChanged)]
            waiting &= not (
                actor == state.host and state.can_start
            )  # Otherwise it is about to start.
        if isinstance(events[0], Kicked):
            events = [event for event in events if not isinstance(event, Left)]
        reply_covers_first = not any(isinstance(event, (Opened, Started)) for event in events)
        told: dict[int | None, Push] = {}  # Spectators share one.
        for player, listener in list(self.items()):
            if player == exclude:
                continue
            view = views[seat := state.people.get(player)]
            if seat not in told:
                told[seat] = news(state, events, view, waiting)
            push = told[seat]
            if player == actor:
                listener.hold_pushes()
                if reply_covers_first:
                    rest = _text(state, events[1:], view, waiting)
                    push = Push(push.event, rest or push.text, push.fields, redundant=not rest)
            listener.push(push)


def news(state: RoomState, events: Sequence[Event], view: View, waiting: bool = False) -> Push:
    """A change as one viewer is told it, named for the event that matters most."""
    headline = events[0]
    for event in events:
        if isinstance(event, (Started, Ended)):
            headline = event
    name = _snake_case(type(headline).__name__)
    return Push(name, _text(state, events, view, waiting), {"view": view})


def _text(state: RoomState, events: Sequence[Event], view: View, waiting: bool) -> str:
    known = (state.rules.redact(event, view) for event in events)
    lines = [wording.tell(event, view, state.game) for event in known]
    # What a lobby waits for is news to its host, and to everyone when a start is near.
    concerned = view["you"] == view["host"] or view["seconds_left"] is not None
    if waiting and view["host"] is not None and (concerned or state.opened.rematch):
        lines.append(wording.next_step(view, state.game))
    return "\n".join(filter(None, lines))


@cache
def _snake_case(name: str) -> str:
    return re.sub(r"(?<=.)([A-Z])", r"_\1", name).lower()
