"""What each viewer may know of a room. Clients and bots get nothing else."""

from collections.abc import Sequence
from typing import cast

from tlm.games.rules import Context, View
from tlm.rooms.state import RoomState


class Views(dict[int | None, View]):
    """A room at one moment, by the viewer's seat (None: a spectator), each made on demand."""

    def __init__(
        self,
        state: RoomState,
        context: Context,
        seconds_left: float | None,
        paused: bool = False,
        chat: bool = True,
        watchers: Sequence[str] = (),
    ) -> None:
        self._rules = rules = state.rules
        self._context = context
        self._watchers = watchers
        # A leaver's record says last place, but a seat that a bot played on shows what it earned.
        places = state.ended and state.places(not (state.game.stand_in or state.game.shared))
        self._shared: View = {
            "game": state.game.key,
            "room": state.code,
            "seq": state.seq,
            "phase": state.phase,
            "players": [
                {
                    "name": seat.name,
                    "score": state.score(number),
                    "bot": seat.bot is not None,
                    "connected": not seat.away and number not in rules.gone,
                    "left": number in rules.gone,
                    "place": places[number] if places else None,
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
        }

    def __missing__(self, viewer: int | None) -> View:
        own = self._rules.censor(self._rules.view(viewer), viewer, self._context)
        view = self[viewer] = cast(View, {**self._shared, "you": viewer, **own})
        if viewer is not None and viewer == view["host"]:
            view["watchers"] = list(self._watchers)
        return view
