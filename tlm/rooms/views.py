"""What each viewer may know of a room. Clients and bots get nothing else."""

from collections import Counter
from collections.abc import Sequence
from typing import cast

from tlm.games.rules import NO_SEAT, Context, View
from tlm.rooms.state import RoomState


class Views(dict[int | None, View]):
    """A room at one moment, by `RoomState.viewer`, each made on demand."""

    def __init__(
        self,
        state: RoomState,
        context: Context,
        seconds_left: float | None,
        paused: bool = False,
        chat: bool = True,
        watchers: Sequence[str] = (),
        queued: Sequence[str] = (),
    ) -> None:
        self._rules = rules = state.rules
        self._context = context
        self._state, self._watchers = state, watchers
        # A leaver's record says last place, but a seat that a bot played on shows what it earned.
        places = state.ended and state.places(leavers_last=not state.game.stand_in)
        covers = state.phase == "playing"
        bots_play_on = state.game.stand_in is not None
        absent = state.absent_host and state.seats[state.people[state.absent_host]].name
        self._shared: View = {
            "game": state.game.key,
            "room": state.code,
            "seq": state.seq,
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
            "turn": rules.turn,
            "seconds_left": None if seconds_left is None else round(max(0, seconds_left), 1),
            "paused": paused,
            "chat": chat and state.chat,
            "rated": state.rated,
            "rematch": state.opened.rematch,
            "winners": list(state.ended.winners) if state.ended else [],
            "options": state.shown_options,
            "you": None,
            "watchers": [],
            "hosting": False,
            "host_away": absent,
            "free_seats": max(0, state.free_seats) if state.takes_newcomers else 0,
            "sit": None,
            "queued": list(queued),
            "rated_seats": _rated_seats(state) if state.rated_seats else [],
            "played_for_you": [],
        }
        if state.opened.arranged:
            self._shared["table"] = state.opened.arranged | {"sealed": rules.is_sealed}

    def __missing__(self, viewer: int | None) -> View:
        seat = None if viewer == NO_SEAT else viewer
        own = self._rules.censor(self._rules.view(seat), seat, self._context)
        view = self[viewer] = cast(View, {**self._shared, "you": seat, **own})
        if viewer is None or (viewer == NO_SEAT and self._state.host_may_sit):
            view["sit"] = self._state.chance_to_sit(len(view["queued"]))
        if viewer is not None and seat == view["host"]:
            view["hosting"], view["watchers"] = True, list(self._watchers)
        if seat is not None:
            view["played_for_you"] = list(self._state.seats[seat].played_for)
        return view

    def of(self, player: str, is_queued: bool = False) -> View:
        view = self[self._state.viewer(player)]
        return {**view, "sit": None} if is_queued else view


def _rated_seats(state: RoomState) -> list[int]:
    seats = [n for n in state.rated_seats if not state.ended or state.seats[n].moves]
    # People are rated among people, and bots among bots.
    kinds = Counter(state.seats[n].declared for n in seats)
    return [n for n in seats if kinds[state.seats[n].declared] > 1] if state.rated else []
