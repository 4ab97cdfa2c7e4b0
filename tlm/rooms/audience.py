"""Everyone who is connected to a room, seated or watching, and what each is told."""

import re
from collections.abc import Sequence
from functools import cache

from tlm.games.rules import Ended, Event, Started, View
from tlm.messages import Push
from tlm.rooms import wording
from tlm.rooms.events import Opened
from tlm.rooms.table import Table
from tlm.rooms.venue import Listener


class Audience(dict[str, Listener]):
    """Listeners by their players' ids."""

    def tell(self, push: Push, but: str | None = None) -> None:
        for player, listener in list(self.items()):
            if player != but:
                listener.push(push)

    def announce(
        self,
        table: Table,
        events: Sequence[Event],
        seconds_left: float | None,
        actor: str | None,
        but: str | None,
    ) -> None:
        """One push each for a whole change, so that a program sees each view once."""
        name = _snake_case(type(events[-1 if isinstance(events[-1], Ended) else 0]).__name__)
        in_lobby = table.phase == "lobby"
        if isinstance(events[0], Opened):
            events = events[:1]  # It names the players, who need no announcing one by one.
            # A host's AGAIN starts the game next, so there is nothing to wait for.
            in_lobby = actor != table.host or len(table.seats) < table.game.min_seats
        view_for = table.views(seconds_left)
        people = table.people

        @cache  # Spectators share one.
        def push_for(seat: int | None) -> Push:
            view = view_for(seat)
            return Push(name, _story(table, events, view, in_lobby), {"view": view})

        for player, listener in list(self.items()):
            if player == but:
                continue
            push = push_for(people.get(player))
            if player == actor:
                listener.hold_pushes()
                if not isinstance(events[0], Started | Opened):  # The reply tells the first.
                    rest = _story(table, events[1:], push.fields["view"], in_lobby)
                    push = Push(name, rest or push.text, push.fields, redundant=not rest)
            listener.push(push)


def _story(table: Table, events: Sequence[Event], view: View, in_lobby: bool) -> str:
    lines = [wording.tell(event, view, table.game) for event in events]
    # What a lobby waits for is news to its host, and to everyone when a start is near.
    concerned = view["you"] == view["host"] or view["seconds_left"] is not None
    if in_lobby and view["host"] is not None and (concerned or table.opened.rematch):
        lines.append(wording.next_step(view, table.game))
    return "\n".join(filter(None, lines))


@cache
def _snake_case(name: str) -> str:
    return re.sub(r"(?<=.)([A-Z])", r"_\1", name).lower()
