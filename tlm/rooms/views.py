"""What each viewer may know of a room. Clients and bots get nothing else."""

from collections import Counter
from collections.abc import Collection
from copy import deepcopy
from typing import cast

from tlm.games.rules import NO_SEAT, Context, OwnFields, View
from tlm.messages import Fields
from tlm.rooms.state import RoomState


class CommonFields:
    """The fields that are the same for every viewer, kept from one change to the next.

    A move changes few of them. Reusing the rest saves building them, and comparing them for a
    patch. Earlier views hold these objects too, so they are replaced and never changed.
    """

    def __init__(self) -> None:
        self._made_for: object = None
        self._fields: Fields = {}
        self._scores: list[int] = []

    def of(self, state: RoomState) -> Fields:
        moment, scores = state.seating_version, state.rules.scores
        if moment != self._made_for:
            self._made_for, self._scores = moment, list(scores)
            self._fields = dict(_room_fields(state))
        elif scores != self._scores and state.phase != "lobby":
            self._scores = list(scores)
            self._fields["players"] = [
                player if player["score"] == score else {**player, "score": score}
                for player, score in zip(self._fields["players"], scores, strict=False)
            ]
        return self._fields.copy()


def _room_fields(state: RoomState) -> View:
    """A view with nothing filled in but the scores, and what only the room's own events change."""
    rules = state.rules
    # A leaver is recorded as last. If a bot played on for them, the view has the seat's real place.
    places = state.ended and state.places(leavers_last=not state.game.stand_in)
    covers = state.phase == "playing"
    bots_play_on = state.game.stand_in is not None
    view: View = {
        "game": state.game.key,
        "room": state.code,
        "seq": 0,
        "phase": state.phase,
        "players": [
            {
                "name": seat.name,
                "score": state.score(number),
                "bot": seat.bot is not None or seat.declared,
                "connected": not seat.away and number not in rules.gone,
                "left": number in rules.gone,
                "place": places[number] if places else None,
                "covered": covers and (seat.covered or (bots_play_on and number in rules.gone)),
            }
            for number, seat in enumerate(state.seats)
        ],
        "host": state.people.get(state.host or ""),
        "turn": None,
        "seconds_left": None,
        "paused": False,
        "chat": state.chat,
        "rated": state.rated,
        "rematch": state.opened.rematch,
        "winners": list(state.ended.winners) if state.ended else [],
        "options": state.shown_options,
        "you": None,
        "watchers": [],
        "hosting": False,
        "host_away": state.absent_host and state.seats[state.people[state.absent_host]].name,
        "free_seats": max(0, state.free_seats) if state.takes_newcomers else 0,
        "sit": None,
        "queued": [],
        "rated_seats": _rated_seats(state) if state.rated_seats else [],
        "played_for_you": [],
    }
    if state.opened.arranged:
        view["table"] = state.opened.arranged | {"sealed": rules.is_sealed}
    return view


class Views(dict[int | None, View]):
    """A room at one moment, by `RoomState.viewer`, each made on demand."""

    def __init__(
        self,
        state: RoomState,
        context: Context,
        seconds_left: float | None,
        paused: bool = False,
        chat: bool = True,
        watchers: Collection[str] = (),
        queued: Collection[str] = (),
        common: CommonFields | None = None,
    ) -> None:
        self.state, self._context, self._watchers = state, context, watchers
        self._seats_fields: OwnFields | None = None  # If every seat has the same.
        self._shared = shared = (common or CommonFields()).of(state)
        shared["seq"], shared["turn"], shared["paused"] = state.seq, state.rules.turn, paused
        if seconds_left is not None:
            shared["seconds_left"] = round(max(0, seconds_left), 1)
        if not chat:
            shared["chat"] = False
        if queued:
            shared["queued"] = list(queued)

    def __missing__(self, viewer: int | None) -> View:
        state, seat = self.state, None if viewer == NO_SEAT else viewer
        view = self[viewer] = cast(View, {**self._shared, "you": seat, **self._game_fields(seat)})
        if viewer is None or (viewer == NO_SEAT and state.host_may_sit):
            view["sit"] = state.chance_to_sit(len(view["queued"]))
        if viewer is not None and seat == view["host"]:
            view["hosting"] = True
            if self._watchers:
                view["watchers"] = list(self._watchers)
        if seat is not None and (played_for := state.seats[seat].played_for):
            view["played_for_you"] = list(played_for)
        return view

    def _game_fields(self, seat: int | None) -> OwnFields:
        if seat is not None and self._seats_fields is not None:
            return self._seats_fields
        rules = self.state.rules
        fields = rules.censor(rules.view(seat), seat, self._context)
        if not rules.views_are_snapshots:  # A view is kept, for the next patch to be made against.
            fields = deepcopy(dict(fields))
        if seat is not None and rules.seats_see_alike:
            self._seats_fields = fields
        return fields

    def of(self, player: str, is_queued: bool = False) -> View:
        view = self[self.state.viewer(player)]
        return {**view, "sit": None} if is_queued else view


def _rated_seats(state: RoomState) -> list[int]:
    seats = [n for n in state.rated_seats if not state.ended or state.seats[n].moves]
    # People are rated among people, and bots among bots.
    kinds = Counter(state.seats[n].declared for n in seats)
    return [n for n in seats if kinds[state.seats[n].declared] > 1] if state.rated else []
