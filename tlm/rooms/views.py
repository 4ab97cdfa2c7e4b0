"""The one way out for a game's state."""

from collections.abc import Sequence

from tlm.games.rules import Context, View
from tlm.rooms.state import RoomState


class Views(dict[int | None, View]):
    """A table at one moment, by the viewer's seat (None: a spectator), each made on demand."""

    def __init__(
        self,
        table: RoomState,
        context: Context,
        seconds_left: float | None,
        paused: bool = False,
        chat: bool = True,
        watchers: Sequence[str] = (),
    ) -> None:
        self._rules = rules = table.rules
        self._context = context
        self._watchers = watchers
        self._shared = {
            "game": table.game.key,
            "room": table.code,
            "seq": table.seq,
            "phase": table.phase,
            "players": [
                {
                    "name": seat.name,
                    "score": table.score(number),
                    "bot": seat.bot is not None,
                    "connected": not seat.away and number not in rules.gone,
                    "left": number in rules.gone,
                    "place": table.places[number] if table.places else None,
                }
                for number, seat in enumerate(table.seats)
            ],
            "host": table.people.get(table.host or ""),
            "turn": rules.turn,
            "seconds_left": None if seconds_left is None else round(max(0, seconds_left), 1),
            "paused": paused,
            "chat": chat and table.chat,
            "rated": table.rated,
            "rematch": table.opened.rematch,
            "winners": list(table.winners),
            "options": table.shown_options,
        }

    def __missing__(self, viewer: int | None) -> View:
        is_host = viewer is not None and viewer == self._shared["host"]
        view = self[viewer] = {
            **self._shared,
            "you": viewer,
            "watchers": list(self._watchers) if is_host else [],
            **self._rules.censor(self._rules.view(viewer), viewer, self._context),
        }
        return view
