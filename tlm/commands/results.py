"""Result rows, one per player per game, and the RESULTS command, which reports a room's."""

import io
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from tlm.messages import Reply, plural
from tlm.session.session import Session
from tlm.sheets.text import moment, write_csv
from tlm.store.database import Database
from tlm.store.results import Played, in_room, in_tournament
from tlm.tournaments.participant import Participant
from tlm.tournaments.views import Snapshot, tidy

MAX_ROWS = 1000  # The reply is built on the reactor, and is sent whole.


class Result(NamedTuple):
    """One player's result in one game. The field names are the columns of an export."""

    when: datetime
    game: str
    room: str | None
    name: str
    score: int | None
    place: int | None
    outcome: str
    bot: bool
    left_early: bool
    seat: int
    ended: datetime | None
    game_id: str
    tournament: str | None
    round: int | None
    round_points: float | None
    tournament_points: float | None
    tournament_rank: int | None


def result_rows(game: Played, tournament: Snapshot | None = None) -> Iterator[Result]:
    started = moment(game.started_at)
    ended = None if game.ended_at is None else moment(game.ended_at)
    for seat in game.seats:
        standing = tournament.standing_of(seat.player or "") if tournament else None
        yield Result(
            when=started,
            game=game.kind,
            room=game.room,
            name=seat.name,
            score=seat.score,
            place=seat.place,
            outcome=game.outcome or "running",
            bot=seat.bot is not None,
            left_early=bool(seat.left_early),
            seat=seat.seat,
            ended=ended,
            game_id=game.id,
            tournament=game.tournament,
            round=game.round,
            round_points=tournament.points.get((game.round, seat.player)) if tournament else None,
            tournament_points=tidy(standing.points) if standing else None,
            tournament_rank=standing.rank if standing else None,
        )


async def results(database: Database, session: Session, _: str) -> Reply:
    room, player = session.require_room()
    if isinstance(room, Participant):
        return await _of_tournament(database, session, room)
    games, complete = await database.read(session.origin, in_room, room.code, MAX_ROWS)
    current, seats = await room.standing(player.id)
    games = [g._replace(seats=seats) if g.id == current and not g.outcome else g for g in games]
    csv = io.StringIO()
    write_csv(csv, Result._fields, (row for game in games for row in result_rows(game)))
    if not games:
        summary = f"Room {room.code} has no results yet."
    elif complete:
        summary = f"{plural(len(games), 'game')} in room {room.code}."
    else:
        summary = (
            f"The last {plural(len(games), 'game')} in room {room.code}."
            " The server's operator can export them all."
        )
    fields = {"filename": f"results-{room.code}.csv", "csv": csv.getvalue(), "complete": complete}
    return Reply("\n".join([*_lines(games), summary]), fields)


async def _of_tournament(database: Database, session: Session, room: Participant) -> Reply:
    now, code = await room.lobby.read(), room.lobby.code
    games, complete = await database.read(session.origin, in_tournament, code, MAX_ROWS)
    csv = io.StringIO()
    write_csv(csv, Result._fields, (row for game in games for row in result_rows(game, now)))
    standings = now.full_standings(room.lobby.context.wall())
    cut = "" if complete else "\nThe CSV has the latest games. The operator can export them all."
    fields = {"filename": f"results-{code}.csv", "csv": csv.getvalue(), "complete": complete}
    return Reply(standings.text + cut, fields | {"standings": standings.fields["standings"]})


def _lines(games: Sequence[Played]) -> Iterator[str]:
    width = max((len(seat.name) for game in games for seat in game.seats), default=0)
    for game in games:
        yield f"Started {moment(game.started_at):%Y-%m-%d %H:%M} UTC, {game.outcome or 'running'}"
        yield f"  Place  {'Name':<{max(4, width)}}  Score"
        for seat in sorted(game.seats, key=lambda seat: seat.place or 0):
            note = "  bot" if seat.bot else "  left early" if seat.left_early else ""
            score = "-" if seat.score is None else seat.score
            yield f"  {seat.place or '-':>5}  {seat.name:<{max(4, width)}}  {score:>5}{note}"
