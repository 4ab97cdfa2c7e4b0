"""Which puzzle a game's options ask for."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta

from tlm.dictionary.spelling import fold, is_word
from tlm.games.bee.hive import GOOD_SIZE, Puzzle, hive_of
from tlm.games.bee.scoring import LETTERS
from tlm.games.options import Option
from tlm.games.rules import Context
from tlm.messages import Fields, Refusal, quoted


def today(context: Context) -> date:
    return datetime.fromtimestamp(context.wall, UTC).date()


def midnight_after(day: date) -> float:
    return datetime.combine(day + timedelta(days=1), time(), UTC).timestamp()


def todays_letters(context: Context) -> str | None:
    puzzle = hive_of(context.dictionary).daily(today(context))
    return puzzle.letters if puzzle else None


def read_letters(typed: str) -> str:
    letters = fold(typed)
    if not is_word(letters) or len(set(letters)) != LETTERS:
        raise Refusal(
            "bad_option", f"A puzzle needs exactly seven different letters, unlike {quoted(typed)}."
        )
    return "".join(sorted(set(letters)))


def _read_center(typed: str) -> str:
    if not re.fullmatch("[a-z]", center := fold(typed)):
        raise Refusal("bad_option", "center takes one letter, as in center=a.")
    return center


def _read_date(typed: str) -> str:
    if re.fullmatch(r"\d{4}-\d\d-\d\d", typed, re.ASCII):
        with suppress(ValueError):
            return date.fromisoformat(typed).isoformat()
    raise Refusal("bad_option", "date takes a real date, written as YYYY-MM-DD.")


OPTIONS = (
    Option("daily", False, "daily", label="Today's puzzle"),
    Option(
        "date", None, "date=YYYY-MM-DD", _read_date, label="An earlier day's puzzle", kind="date"
    ),
    Option("pangram", None, "pangram=WORD", read_letters, secret=True, label="Pangram"),
    Option("letters", None, "letters=abcdefg", read_letters, secret=True, label="Seven letters"),
    Option("center", None, "center=a", _read_center, secret=True, label="Centre letter"),
)


def settle(options: Fields, context: Context) -> Fields:
    if sum(bool(options[name]) for name in ("daily", "date", "pangram", "letters")) > 1:
        raise Refusal("bad_option", "Give only one of daily, date, pangram and letters.")
    if options["center"] and options["center"] not in (
        options["pangram"] or options["letters"] or ""
    ):
        raise Refusal("bad_option", "center must be one of the letters of pangram= or letters=.")
    day = today(context).isoformat() if options["daily"] else options["date"]
    if day is None:
        return options
    if day > today(context).isoformat():
        raise Refusal("bad_option", f"That day is yet to come. It is {today(context)} in UTC.")
    return options | {"daily": True, "date": day, "private": True}


def afresh(options: Fields) -> Fields:
    """A rematch is a new puzzle: the answers to the old one have just been shown."""
    return options | {option.name: option.default for option in OPTIONS}


def puzzle_for(options: Fields, context: Context) -> Puzzle:
    hive = hive_of(context.dictionary)
    if letters := options["pangram"] or options["letters"]:
        chosen = Puzzle(letters, options["center"] or hive.best_center(letters))
        if not hive.answers(chosen):
            raise Refusal("no_puzzle", "No common word fits that puzzle. Try other letters.")
        return chosen
    if options["date"]:
        puzzle = hive.daily(date.fromisoformat(options["date"]))
    else:
        puzzle = hive.random(context.random, unlike=todays_letters(context))
    if puzzle is None:
        raise Refusal(
            "no_puzzle",
            f"This dictionary has no pangram that makes a puzzle of {GOOD_SIZE[0]} to"
            f" {GOOD_SIZE[-1]} words without S. Choose the letters: NEW BEE pangram=WORD.",
        )
    return puzzle
