"""Decides, from a view alone, when a bot leaves a room and when it starts a game."""

from typing import NamedTuple

from tlm.messages import Fields

DROPPED_SECONDS = 120  # For people who have lost their connection.
REMATCH_SECONDS = 120
IDLE_SECONDS = 600
TOURNAMENT_IDLE_SECONDS = 5400  # Longer than the longest break.
START_SECONDS = 10


class Plan(NamedTuple):
    """What the command line asks for."""

    game: str
    code: str | None = None  # The one room or tournament to play in.
    seek: str | None = None  # The options of the games that it looks for by itself.
    games: int | None = None


def code_of(view: Fields) -> str:
    """The room's code, or at a tournament's table, the tournament's code."""
    return str(view["table"]["tournament"] if "table" in view else view["room"])


def in_tournament(view: Fields) -> bool:
    return "tournament" in view or "table" in view


def is_attended(view: Fields) -> bool:
    """Whether a person is in the room. A host without a seat is assumed to be connected."""
    people = (player for player in view["players"] if not player["bot"])
    return view["host"] is None or any(player["connected"] for player in people)


def reason_to_leave(
    view: Fields, plan: Plan, played: int, idle: float, unattended: float
) -> str | None:
    """Why the bot should leave, or None to stay.

    `idle` is the seconds since the view changed, and `unattended` the seconds since a person was
    last there.
    """
    if plan.code and code_of(view) != plan.code:
        return "another room was asked for"
    if view["game"] != plan.game:
        return "it is for another game"
    if in_tournament(view):
        if "table" not in view and view["phase"] == "over":
            return "the tournament is over"
        return "nothing happens there" if idle > TOURNAMENT_IDLE_SECONDS and not plan.code else None
    if plan.games and played >= plan.games:
        return "it has played its games"
    people = [player for player in view["players"] if not player["bot"]]
    # A game among bots alone is played to its end, and a bot that seeks one waits for the others.
    is_for_bots = not people and (
        view["phase"] == "playing" or (view["phase"] == "lobby" and plan.seek is not None)
    )
    if not (is_attended(view) or is_for_bots) and (
        all(player["left"] for player in people) or unattended > DROPPED_SECONDS
    ):
        return "no person is there"
    if view["phase"] == "over":
        return "nobody began a rematch" if idle > REMATCH_SECONDS else None
    is_awaited = view["seconds_left"] is not None or (plan.code and view["phase"] == "lobby")
    return "nothing happens there" if idle > IDLE_SECONDS and not is_awaited else None


def should_start(view: Fields, idle: float) -> bool:
    """Only the host can start a game, and a bot is the host if it came first or the host left."""
    if view["phase"] != "lobby" or not view["hosting"] or view["host_away"] or in_tournament(view):
        return False
    return idle > START_SECONDS and sum(player["connected"] for player in view["players"]) > 1


def is_covered(view: Fields) -> bool:
    """Whether a tournament's table has stopped waiting for this seat."""
    is_seated = "table" in view and view["phase"] == "playing" and view["you"] is not None
    return is_seated and bool(view["players"][view["you"]]["covered"])
