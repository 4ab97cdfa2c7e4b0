"""ANSWERS, CALENDAR and SHARE: a player's daily Spelling Bees, read without entering a room."""

import re
from calendar import monthrange
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import date
from itertools import groupby
from typing import NamedTuple

from tlm.games import days
from tlm.games.bee import choosing, scoring, wording
from tlm.games.bee.events import Found, PuzzleSet
from tlm.games.bee.game import SPELLING_BEE
from tlm.messages import Fields, Refusal, Reply, plural, quoted
from tlm.rooms import codec
from tlm.rooms.context import RoomContext
from tlm.rooms.dailies import puzzle_of
from tlm.rooms.interfaces import awaited
from tlm.session.session import Session
from tlm.store import dailies, gamelog
from tlm.store.backend import Cursor
from tlm.store.dailies import OwnGame, Streak

KIND = SPELLING_BEE.key
_PUZZLES, _FINDS = codec.Decoder([PuzzleSet]), codec.Decoder([Found])


class Progress(NamedTuple):
    """How far a player has got in one puzzle."""

    found: list[str]
    max_score: int

    @property
    def fields(self) -> Fields:
        score = sum(map(scoring.points, self.found))
        rank = scoring.rank(score, self.max_score)
        return {
            "score": score,
            "max_score": self.max_score,
            "rank": rank,
            "step": list(scoring.RANKS).index(rank) + 1,
            "words": len(self.found),
            "pangrams": sum(map(scoring.is_pangram, self.found)),
        }


def _read_day(cursor: Cursor, own: Sequence[OwnGame]) -> tuple[PuzzleSet, Progress]:
    """A day's puzzle and the player's progress in it.

    This counts every word found in their main game, and their own finds in that day's other games.
    """
    (puzzle,) = map(_PUZZLES.decode, gamelog.of_type(cursor, own[0].id, PuzzleSet.__name__))
    found = dict.fromkeys(
        _FINDS.decode(row).word
        for game in own
        for row in gamelog.of_type(cursor, game.id, Found.__name__)
        if game is own[0] or row.player == game.player
    )
    return puzzle, Progress(list(found), puzzle.max_score)


async def _own_game(
    context: RoomContext, session: Session, day: date
) -> tuple[PuzzleSet, Progress] | None:
    def read(cursor: Cursor, player: str) -> tuple[PuzzleSet, Progress] | None:
        own = dailies.own_games(cursor, player, KIND, day.isoformat(), day.isoformat())
        return _read_day(cursor, own) if own else None

    player = _id_of(session)
    return await context.database.read(session.origin, read, player) if player else None


def _id_of(session: Session) -> str | None:
    return session.player.id if session.player else None


async def streak_of(context: RoomContext, origin: str | None, player: str | None) -> Streak:
    if player is None:
        return Streak()
    today = days.today(context.for_rules())
    return await context.database.read(origin, dailies.streak, player, KIND, today)


def streak_fields(streak: Streak) -> Fields:
    return {"streak": streak.days, "best_streak": streak.best}


def streak_line(streak: Streak) -> str:
    return f"Daily streak: {plural(streak.days, 'day')}. Best: {plural(streak.best, 'day')}."


async def answers(context: RoomContext, session: Session, typed: str) -> Reply:
    """Show an earlier daily's answers. Unlike REVEAL, this ends no game and needs no seat."""
    now = context.for_rules()
    day = days.read_day(typed or "yesterday", now)
    if day == days.today(now):
        raise choosing.todays_secret(now)
    if own := await _own_game(context, session, day):
        puzzle, progress = own
        letters, center, words = puzzle.letters, puzzle.center, puzzle.answers
    else:
        served = await puzzle_of(context, SPELLING_BEE, day)
        letters, center = served["letters"], served["center"]
        words = choosing.answers_of(served, now)
        progress = Progress([], sum(map(scoring.points, words)))
    # An earlier day may have had the same letters as today.
    if letters == choosing.todays_letters(now):
        raise choosing.todays_secret(now)
    fields = progress.fields
    lines = [
        f"The daily puzzle of {day}. {wording.letters_line(letters, center)}",
        *wording.found_and_missed(words, progress.found),
        f"Score: {fields['score']} of {fields['max_score']}. Rank: {fields['rank']}."
        if own
        else f"You have not played it. NEW BEE date={day} opens it.",
    ]
    shown = {"letters": list(letters), "center": center, "answers": words, "found": progress.found}
    return Reply("\n".join(lines), {"date": day.isoformat(), **shown, **fields})


async def calendar(context: RoomContext, session: Session, typed: str) -> Reply:
    today, player = days.today(context.for_rules()), _id_of(session)
    first = _read_month(typed) if typed else today.replace(day=1)
    last = first.replace(day=monthrange(first.year, first.month)[1])

    def read(cursor: Cursor, player: str) -> list[Fields]:
        month = dailies.own_games(cursor, player, KIND, first.isoformat(), last.isoformat())
        by_day = (list(own) for _, own in groupby(month, lambda game: game.day))
        rows = (
            {"date": own[0].day, **_read_day(cursor, own)[1].fields, "on_time": own[0].counted}
            for own in by_day
        )
        return [row for row in rows if row["words"]]

    played = await context.database.read(session.origin, read, player) if player else []
    streak, name = await streak_of(context, session.origin, player), first.isoformat()[:7]
    rows = [
        f"  {row['date']}  {row['rank']:<10} {row['score']:>4} of {row['max_score']}"
        + ("" if row["on_time"] else ", played later")
        for row in played
    ]
    lines = [
        f"Your dailies of {name}:" + ("" if rows else " none."),
        *rows,
        streak_line(streak),
        f"Today is {today} in {context.zone}. NEW BEE daily plays it.",
        "NEW BEE date=YYYY-MM-DD plays an earlier day.",
    ]
    fields = {"month": name, "today": today.isoformat(), "days": played}
    return Reply("\n".join(lines), fields | streak_fields(streak))


def _read_month(typed: str) -> date:
    if re.fullmatch(r"\d{4}-\d\d", typed, re.ASCII):
        with suppress(ValueError):
            return date.fromisoformat(f"{typed}-01")
    raise Refusal("bad_arguments", f"{quoted(typed)} is not a month. Write YYYY-MM.")


async def share(
    context: RoomContext, web_url: Callable[[bool], str | None], session: Session, typed: str
) -> Reply:
    """A spoiler-free result of the Spelling Bee that the player is in, or else of a daily."""
    room, player, now = session.room, session.player, context.for_rules()
    if not typed and room and player and room.game is SPELLING_BEE and room.is_seated(player.id):
        view = (await awaited(session.state())).fields["view"]
        day, progress = view["options"]["date"], Progress(view["found"], view["max_score"])
    else:
        asked = days.read_day(typed or "today", now)
        if not (own := await _own_game(context, session, asked)):
            raise Refusal(
                "no_such_game", f"You have not played that daily. NEW BEE date={asked} opens it."
            )
        day, progress = asked.isoformat(), own[1]
    streak, fields = await streak_of(context, session.origin, _id_of(session)), progress.fields
    pangrams = f", {plural(fields['pangrams'], 'pangram')}" if fields["pangrams"] else ""
    lines = [
        f"Spelling Bee {day}" if day else "Spelling Bee",
        f"[{'#' * fields['step']:-<{len(scoring.RANKS)}}] {fields['rank']}",
        f"{plural(fields['score'], 'point')}, {plural(fields['words'], 'word')}{pangrams}",
    ]
    if day == days.today(now).isoformat() and streak.days > 1:
        lines.append(f"{streak.days} days in a row")
    text = "\n".join(filter(None, [*lines, web_url(False)]))
    return Reply(text, {"lines": lines, "date": day, **fields, "streak": streak.days})
