"""Everyone who is connected to a room, seated or watching, and what each is told."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple, TypeAlias

from tlm.games.rules import NO_SEAT, Ended, Event, Started, View
from tlm.messages import Fields, Push, Refusal
from tlm.rooms import wording
from tlm.rooms.events import (
    HostChanged,
    HostEntered,
    HostKept,
    HostLeft,
    Kicked,
    Left,
    Opened,
    Renamed,
    Seated,
)
from tlm.rooms.interfaces import Listener
from tlm.rooms.state import RoomState
from tlm.rooms.views import Views

PAST_VISITORS = 50

_HOST_EVENTS = (HostChanged, HostKept, HostEntered, HostLeft)
_STARTS = frozenset({Opened, Started})

# Those who share a view: a `RoomState.viewer`, and whether they are queued for the next game.
_Audience: TypeAlias = tuple[int | None, bool]
_Told: TypeAlias = tuple[Push, list[str | None]]  # A push, and its words for each event.
_NEXT_STEP: Fields = {"event": "next_step", "seat": None}


class Visitor(NamedTuple):
    name: str
    origin: str | None
    has_renamed: bool
    is_bot: bool


class Broadcaster(dict[str, Listener]):
    """The listeners of one room, by their players' ids."""

    def __init__(self) -> None:
        super().__init__()
        self.watchers: dict[str, str] = {}  # The names of the spectators.
        self.queued: dict[str, str] = {}  # Those of them who have asked to play the next game.
        # This includes recent leavers, so that leaving does not avoid a kick.
        self.visitors: dict[str, Visitor] = {}

    def add(self, player: str, name: str, listener: Listener, is_bot: bool) -> None:
        self[player] = listener
        seen = self.visitors.pop(player, None)
        has_renamed = seen is not None and (seen.has_renamed or seen.name != name)
        self.visitors[player] = Visitor(name, listener.origin, has_renamed, is_bot)
        gone = [visitor for visitor in self.visitors if visitor not in self]
        if len(gone) > PAST_VISITORS:
            del self.visitors[gone[0]]

    def rename(self, player: str, name: str) -> None:
        if player in self:
            self.add(player, name, self[player], self.visitors[player].is_bot)
        for names in (self.watchers, self.queued):
            if player in names:
                names[player] = name

    def is_new_name(self, player: str, name: str) -> bool:
        return player in self.visitors and self.visitors[player].name != name

    def check_name(self, player: str, name: str, chat: bool) -> None:
        """With chat off, allow only one change of name, or names could be used to chat."""
        if not chat and self.is_new_name(player, name) and self.visitors[player].has_renamed:
            old = self.visitors[player].name
            raise Refusal(
                "chat_off",
                f"Chat is off here, so you can change your name only once. Keep the name {old}.",
            )

    def forget_renames(self) -> None:
        for player, visitor in self.visitors.items():
            self.visitors[player] = visitor._replace(has_renamed=False)

    def note_members(self, state: RoomState) -> None:
        for player in state.members:
            self.watchers.pop(player, None)
        for player in state.people:
            self.queued.pop(player, None)

    def remove(self, player: str) -> Listener | None:
        self.watchers.pop(player, None)
        self.queued.pop(player, None)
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

    def push_views(self, push: Push, views: Views, exclude: str | None) -> None:
        """The same words to all, each with their own view."""
        made: dict[_Audience, Push] = {}
        for player, listener in list(self.items()):
            if player == exclude:
                continue
            if not listener.wants_views:
                listener.push(push)
                continue
            audience = views.state.viewer(player), player in self.queued
            if audience not in made:
                view = views.of(player, audience[1])
                made[audience] = replace(push, fields=push.fields | {"view": view})
            listener.push(made[audience])

    def announce(
        self,
        state: RoomState,
        events: Sequence[Event],
        views: Views,
        actor: str | None,
        exclude: str | None,
    ) -> None:
        """Send each listener one push for a whole change, so that a program sees each view once."""
        first, waiting = events[0], state.phase == "lobby"
        if isinstance(first, Opened):
            # `Opened` already names the players, so they are not announced one by one.
            events = [event for event in events if not isinstance(event, (Seated, *_HOST_EVENTS))]
            waiting &= not (actor == state.host and state.can_start)  # Or it is about to start.
        if isinstance(first, Kicked):
            events = [event for event in events if not isinstance(event, Left)]
        speaker = self._renamer(first, actor)
        kinds, (name, labels) = set(map(type, events)), _outline(events)
        is_alike = kinds.issubset(state.rules.told_alike)
        told: dict[_Audience, _Told] = {}
        to_seats: _Told | None = None  # Without a view, if every seat is told the same words.
        for player, listener in list(self.items()):
            if player == exclude:
                continue
            if to_seats and (seat := state.people.get(player)) is not None:
                push, lines = to_seats
                if listener.wants_views:
                    push = Push(push.event, push.text, {"view": views[seat], **push.fields})
            elif (audience := (state.viewer(player), player in self.queued)) in told:
                push, lines = told[audience]
            else:
                view = views.of(player, audience[1])
                lines = _lines(state, events, view, waiting)
                push = _push(name, labels, lines, view)
                told[audience] = push, lines
                if is_alike and view["you"] is not None:
                    to_seats = Push(push.event, push.text, {"parts": push.fields["parts"]}), lines
            if player == actor:
                listener.hold_pushes()
                if _STARTS.isdisjoint(kinds):  # The reply tells of the first event.
                    rest = "\n".join(filter(None, lines[1:]))
                    push = Push(push.event, rest or push.text, push.fields, redundant=not rest)
            elif speaker:
                push = (
                    replace(push, speaker=speaker) if push.fields["view"]["chat"] else push.muted()
                )
            listener.push(push)

    def _renamer(self, event: Event, actor: str | None) -> str | None:
        """The player whose new name this event shows, which is treated as chat.

        This includes a player who left, changed name and came back.
        """
        if isinstance(event, Seated) and self.is_new_name(event.player or "", event.name):
            return event.player
        return actor if isinstance(event, Renamed) else None


def news(state: RoomState, events: Sequence[Event], view: View) -> Push:
    """The push that tells one viewer of a change."""
    return _push(*_outline(events), _lines(state, events, view, waiting=False), view)


def _lines(
    state: RoomState, events: Sequence[Event], view: View, waiting: bool
) -> list[str | None]:
    """The text of each event, or None. If `waiting`, a line on the lobby's next step may follow."""
    rules, game, lines = state.rules, state.game, []
    hides_moves = rules.is_sealed and view["you"] is None
    for event in events:
        is_hidden = hides_moves and isinstance(event, rules.events)
        lines.append(None if is_hidden else wording.tell(rules.redact(event, view), view, game))
    # The host is always told the next step. Others are told only in a countdown or a rematch.
    if (
        waiting
        and state.members
        and (view["hosting"] or view["seconds_left"] is not None or state.opened.rematch)
    ):
        lines.append(wording.next_step(view, game))
    return lines


def _outline(events: Sequence[Event]) -> tuple[str, list[Fields]]:
    """What every viewer's push has in common: its name, and its `parts` without their text.

    A push is named for its `Started` or `Ended` event, or else for its first.
    """
    headline: type = type(events[0])
    labels: list[Fields] = []
    for event in events:
        if (kind := type(event)) is Started or kind is Ended:
            headline = kind
        seat = getattr(event, "seat", None)
        labels.append({"event": _push_name(kind), "seat": None if seat == NO_SEAT else seat})
    return _push_name(headline), [*labels, _NEXT_STEP]


def _push(name: str, labels: Sequence[Fields], lines: Sequence[str | None], view: View) -> Push:
    parts = [{**label, "text": text} for label, text in zip(labels, lines, strict=False) if text]
    return Push(name, "\n".join(filter(None, lines)), {"view": view, "parts": parts})


@cache
def _push_name(kind: type) -> str:
    name = (HostChanged if kind in _HOST_EVENTS else kind).__name__
    return re.sub(r"(?<=.)([A-Z])", r"_\1", name).lower()
