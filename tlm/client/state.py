"""The states of the terminal client, and which of them a view means."""

from enum import Enum

from tlm.messages import Fields

_VIEW_FIELDS = {"game", "room", "seq", "phase", "players", "you", "turn", "seconds_left"}


class State(Enum):
    CONNECTING = "connecting"
    LOBBY = "lobby"
    WAITING = "waiting"
    YOUR_TURN = "your turn"
    PASSING = "passing"
    OVER = "over"
    RECONNECTING = "reconnecting"


def state_of(view: Fields) -> State:
    if not view.keys() >= _VIEW_FIELDS:
        raise ValueError("not a view")
    if view["phase"] != "playing":
        return State.LOBBY if view["phase"] == "lobby" else State.OVER
    if view.get("to_pass"):
        return State.PASSING
    if view["you"] is None:
        return State.WAITING
    if "legal" in view:
        return State.YOUR_TURN if view["legal"] else State.WAITING
    between_rounds = view["room"] is not None and view.get("listed")
    mine = view["turn"] in (None, view["you"]) and not between_rounds
    return State.YOUR_TURN if mine else State.WAITING
