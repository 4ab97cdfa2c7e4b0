"""The rows of a moves export, one per move."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from tlm.games.catalogue import GAMES
from tlm.games.match import rules as solo
from tlm.games.rules import ExportedMove
from tlm.rooms import codec
from tlm.sheets.text import moment
from tlm.store import results
from tlm.store.backend import Cursor


class MoveRow(NamedTuple):
    """One move. The field names are the columns of an export."""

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


def move_rows(
    cursor: Cursor, game: results.Played, since: float | None, before: float | None
) -> Iterator[MoveRow]:
    decode = (codec.decoder_for(GAMES[game.kind].rules) if game.room else codec.SOLO).decode
    names = {seat.seat: seat.name for seat in game.seats}
    rules, over = GAMES[game.kind].rules, game.outcome is not None
    # Nobody sends Carried: it holds the points that a solo player had before taking a name.
    unsent = [kind.__name__ for kind in (solo.Carried, *rules.unsent_moves)]
    for row in results.moves(cursor, game.number, unsent):
        if (since is not None and row.at < since) or (before is not None and row.at >= before):
            continue
        event, sent = decode(row), row.seat is not None
        exported = rules.export_move(event, sent, over)
        if not (exported or sent):
            continue
        move, text, verdict = exported or ExportedMove(type(event).__name__.lower())
        seat = getattr(event, "seat", row.seat or 0)
        yield MoveRow(
            when=moment(row.at),
            game=game.kind,
            room=game.room,
            name=names.get(seat, "(host)"),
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
