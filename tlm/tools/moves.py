"""A row per move."""

from collections.abc import Iterator
from datetime import datetime
from functools import cache
from typing import NamedTuple

from tlm.games.bee import events as bee
from tlm.games.catalogue import GAMES
from tlm.games.chain import rules as chain
from tlm.games.hearts import events as hearts
from tlm.games.match import race
from tlm.games.match import rules as solo
from tlm.games.rules import Event
from tlm.rooms.codec import Decoder
from tlm.rooms.events import ROOM_EVENTS
from tlm.sheets.cells import moment
from tlm.store import results
from tlm.store.backend import Cursor

# Nobody sent these, so the log names no mover, but they count: a turn that ran out, the cards
# that the server then chose, and the points that a solo player brought to their name.
_UNSENT = [kind.__name__ for kind in (chain.TimedOut, hearts.Passed, hearts.Played, solo.Carried)]


class MoveRow(NamedTuple):
    """The names are the columns of an export."""

    when: datetime
    game: str
    room: str | None
    name: str
    move: str
    text: str | None
    verdict: str | None
    points: int | None
    response_seconds: float | None
    bot: bool
    seat: int
    seq: int
    game_id: str


@cache
def decoder(kind: str, in_room: bool) -> Decoder:
    return Decoder([*ROOM_EVENTS, *GAMES[kind].rules.events] if in_room else solo.SOLO_EVENTS)


def move_rows(
    cursor: Cursor, game: results.Played, since: float | None, before: float | None
) -> Iterator[MoveRow]:
    decode = decoder(game.kind, game.room is not None).decode
    names = {seat.seat: seat.name for seat in game.seats}
    for row in results.moves(cursor, game.number, _UNSENT):
        if (since is not None and row.at < since) or (before is not None and row.at >= before):
            continue
        event, sent = decode(row), row.seat is not None
        if (described := _describe(event, sent, over=game.outcome is not None)) is None:
            continue
        move, text, verdict = described
        seat = getattr(event, "seat", row.seat or 0)
        yield MoveRow(
            when=moment(row.at),
            game=game.kind,
            room=game.room,
            name=names[seat],
            move=move,
            text=text,
            verdict=verdict,
            points=getattr(event, "points", None),
            response_seconds=row.response,
            bot=sent and row.player is None and game.room is not None,
            seat=seat,
            seq=row.seq,
            game_id=game.id,
        )


def _describe(event: Event, sent: bool, over: bool) -> tuple[str, str | None, str | None] | None:
    """The move, its word or cards, and its verdict; None if it is no move after all."""
    lateness = None if sent else "timed out"
    match event:
        case solo.Submitted() | race.Guessed():
            return "submit", event.word, event.verdict
        case chain.Played() | bee.Found():
            return "submit", event.word, "valid"
        case chain.Missed():
            return "submit", event.word, event.fault
        case bee.Missed():
            return "submit", event.word, event.reason
        case hearts.Played():
            return "play", event.card, lateness
        case hearts.Passed():
            # As with REPLAY: an export may be handed round while the cards still matter.
            return "pass", " ".join(event.cards) if over else None, lateness
        case solo.SubstringSet():
            return "set", event.substring, None
        case solo.Listed():
            return "list", event.substring, None
        case bee.Revealed():
            return "reveal", None, None
        case chain.TimedOut():
            return "timeout", None, lateness
        case solo.Carried() if event.points:
            return "carry", None, None
    # A game that is not known here still gets its rows.
    return (type(event).__name__.lower(), None, None) if sent else None
