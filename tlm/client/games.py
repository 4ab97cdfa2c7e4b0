"""What the client knows of each game, which is what the server's ABOUT says."""

from typing import NamedTuple

from tlm.messages import Fields


class Move(NamedTuple):
    name: str
    arguments: str
    summary: str = ""
    example: str = ""


class GameInfo(NamedTuple):
    """What the client knows of one game. The defaults are for a server that has no ABOUT."""

    title: str
    move: Move | None = Move("SUBMIT", "word")  # The verb that bare words go to.
    bare_guesses: bool = True  # A word in lower case is a guess even if it is a command too.
    shared: bool = False
    min_seats: int = 1
    max_seats: int | None = None
    has_bots: bool = True
    fills_with_bots: bool = False
    host_verbs: tuple[str, ...] = ()


def read_games(about: Fields) -> dict[str, GameInfo]:
    return {game["key"]: _read_game(game) for game in about["games"]}


def _read_game(game: Fields) -> GameInfo:
    moves = (
        Move(verb["name"], verb["arguments"], verb["summary"], verb["example"])
        for verb in game["verbs"]
        if verb["arguments"] and not (verb["asks"] or verb["host_only"])
    )
    return GameInfo(
        title=game["title"],
        move=next(moves, None),
        bare_guesses=game["bare_guesses"],
        shared=game["shared"],
        min_seats=game["min_seats"],
        max_seats=game["max_seats"],
        has_bots=bool(game["bots"]),
        fills_with_bots=game["fills_with_bots"],
        host_verbs=tuple(verb["name"] for verb in game["verbs"] if verb["host_only"]),
    )


def is_hosting(view: Fields) -> bool:
    return bool(view.get("hosting", view["you"] is not None and view["you"] == view.get("host")))
