"""TOP, PROFILE, HISTORY, REPLAY and REVIEW."""

import re
from collections.abc import Mapping

from tlm.commands import daily
from tlm.games.days import read_day
from tlm.games.game import Game
from tlm.messages import Fields, Refusal, Reply, plural
from tlm.rooms import replay as replaying
from tlm.rooms.coaching import Reviewer
from tlm.rooms.context import RoomContext
from tlm.rooms.interfaces import RoomFinder
from tlm.rooms.registry import CODE_LENGTH
from tlm.session.access import AccessControl, find_room
from tlm.session.command import find_game
from tlm.session.session import Session
from tlm.sheets.text import moment
from tlm.store import history as stored
from tlm.store import leaderboards, players, totals, tournaments
from tlm.store.database import Database

HISTORY_PAGE = 20


async def top(
    context: RoomContext, games: Mapping[str, Game], session: Session, typed: str
) -> Reply:
    key, *rest = typed.split()
    bots = "BOTS" in map(str.upper, rest)
    day = " ".join(word for word in rest if word.upper() != "BOTS")
    game, now = find_game(games, key), context.for_rules()
    if day and not game.daily:
        raise Refusal("bad_arguments", f"{game.title} has no daily. Leave the date out.")
    board = read_day(day, now).isoformat() if day else game.board(now)
    if game.rated:
        found = await context.database.read(session.origin, leaderboards.by_rating, game.key, bots)
        title = f"{game.title}: ratings"
        empty = (
            "Nobody is rated yet. A rated game needs two registered players and default options."
        )
    else:
        found = await context.database.read(
            session.origin, leaderboards.by_score, game.key, board, bots
        )
        title = f"{game.title}: best scores" + (f" in the daily of {board}" if board else "")
        empty = "Nobody has scored yet. Take a name with NAME to be listed."
        if board != game.board(now):
            empty = "Nobody scored on that day."
    title += ", among bots" if bots else ""
    rows = [
        {"rank": 1 + sum(other.value > leader.value for other in found), **leader._asdict()}
        for leader in found
    ]
    lines = [
        f"{row['rank']:>3}. {row['name']:<20} {row['value']:>5}"
        + (f"  ({plural(row['games'], 'game')})" if row["games"] else "")
        for row in rows
    ]
    fields = {"game": game.key, "measure": "rating" if game.rated else "score", "bots": bots}
    return Reply(
        "\n".join([title, *(lines or [empty])]), fields | {"date": board or None, "top": rows}
    )


async def profile(
    context: RoomContext, games: Mapping[str, Game], session: Session, typed: str
) -> Reply:
    name = typed or session.require_name().name
    player, played, ratings, bests = await context.database.read(
        session.origin,
        lambda cursor: (
            holder := players.holder_of(cursor, name),
            totals.read(cursor, holder.id),
            leaderboards.ratings_of(cursor, holder.id),
            leaderboards.bests_of(cursor, holder.id),
        ),
    )
    registered = player.password_hash is not None
    lines = [
        f"Profile of {player.name}: {'registered' if registered else 'not registered'},"
        f"{' a bot,' if player.bot else ''} here since {moment(player.created_at):%Y-%m-%d}."
    ]
    rows = []
    for key, game in games.items():
        if key in played or key in ratings or key in bests:
            row = _record(game, played.get(key, totals.Totals()), bests.get(key), ratings.get(key))
            rows.append(row)
            figures = (f"{name} {n}" for name, n in row.items() if name != "game" and n is not None)
            lines.append(f"{game.title}: {', '.join(figures)}")
    streak = await daily.streak_of(context, session.origin, player.id)
    if streak.best:
        lines.append(daily.streak_line(streak))
    elif not rows:
        lines.append("No games yet.")
    fields = {"name": player.name, "registered": registered, "since": player.created_at}
    fields["bot"] = bool(player.bot)
    return Reply("\n".join(lines), fields | {"games": rows} | daily.streak_fields(streak))


def _record(game: Game, games: totals.Totals, best: int | None, rating: int | None) -> Fields:
    scores = [score for score in (games.lowest, games.highest, best) if score is not None]
    return {
        "game": game.key,
        "played": games.played,
        "won": games.won,
        "best": min(scores, key=game.rules(game.default_options).rank, default=None),
        "rating": rating,
    }


async def history(
    database: Database, games: Mapping[str, Game], session: Session, typed: str
) -> Reply:
    page, player = _read_page(typed), session.require_name()
    found = await database.read(
        session.origin, stored.results, player.id, HISTORY_PAGE + 1, (page - 1) * HISTORY_PAGE
    )
    shown, more = found[:HISTORY_PAGE], len(found) > HISTORY_PAGE
    lines = [
        f"{moment(result.ended_at):%Y-%m-%d %H:%M}  {result.id}  {games[result.game].title}:"
        f" {plural(result.score, 'point')}"
        + (", unfinished" if result.place is None else "")
        + (f", place {result.place} of {result.players}" if result.place and result.room else "")
        + ("" if result.rating_change is None else f", rating {result.rating_change:+}")
        for result in shown
    ]
    if shown:
        older = f" Older: HISTORY {page + 1}" if more else ""
        lines.append(f"Times are UTC. REPLAY and an id shows that game.{older}")
    else:
        lines.append("No games here. A game is listed once it has ended.")
    fields = {"history": [result._asdict() for result in shown], "page": page, "more": more}
    return Reply("\n".join(lines), fields)


async def replay(
    context: RoomContext, rooms: RoomFinder, access: AccessControl, session: Session, typed: str
) -> Reply:
    key, _, page = typed.partition(" ")
    number = _read_page(page.strip())
    past = await _ended_game(context, rooms, access, session.origin, key)
    game, wait_turn = rooms.games[past.kind], session.connection.wait_turn
    return await replaying.replay(context, game, past, number, session.origin, wait_turn)


async def review(
    context: RoomContext,
    rooms: RoomFinder,
    access: AccessControl,
    reviewer: Reviewer,
    session: Session,
    typed: str,
) -> Reply:
    """Review a game. With no id, review the player's latest game that supports reviews."""
    player, origin = session.require_name(), session.origin
    keys = [word for word in typed.split() if word.upper() != "POLL"]
    if len(keys) > 1:
        raise Refusal("bad_arguments", "REVIEW takes a game's id. HISTORY shows yours.")
    if not (key := "".join(keys)):
        latest = await context.database.read(origin, stored.results, player.id, HISTORY_PAGE, 0)
        if not (key := next((game.id for game in latest if rooms.games[game.game].coach), "")):
            raise Refusal("no_such_game", "You have no recent game of Hearts that has ended.")
    past = await _ended_game(context, rooms, access, origin, key)
    if (game := rooms.games[past.kind]).coach is None:
        raise Refusal("wrong_game", f"{game.title} has no review. REPLAY shows that game.")
    give_up = None if "POLL" in typed.upper().split() else session.dispatcher.when_awaited()
    return await reviewer.review(game, past.id, player.id, origin, give_up)


async def _ended_game(
    context: RoomContext, rooms: RoomFinder, access: AccessControl, origin: str | None, key: str
) -> stored.PastGame:
    """Find a finished game by its id, or by the code of its room."""
    if len(key) == CODE_LENGTH:
        room = await find_room(rooms, access, key, origin)
        past = await context.database.read(origin, stored.latest_in_room, room.code)
    elif not (past := await context.database.read(origin, stored.find, key.lower())):
        raise Refusal("no_such_game", "No stored game has that id. HISTORY shows yours.")
    if past is None or past.ended_at is None:
        raise Refusal("not_over", "That game is not over. Ask again once it is.")
    if await context.database.read(origin, tournaments.is_in_running_round, past.id):
        raise Refusal("not_over", "That game's tournament round is not over. Ask again once it is.")
    return past


def _read_page(typed: str) -> int:
    if not re.fullmatch("[1-9][0-9]{0,3}", typed or "1"):
        raise Refusal("bad_arguments", "A page is a number from 1 to 9999. Try it without one.")
    return int(typed or 1)
