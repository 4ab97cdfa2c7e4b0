"""Which puzzle a game's options ask for."""

import re
from dataclasses import replace
from datetime import date

from tlm.dictionary.spelling import fold, is_word
from tlm.games.bee.hive import GOOD_SIZE, Puzzle, hive_of
from tlm.games.bee.scoring import LETTERS
from tlm.games.days import read_day, today
from tlm.games.options import Option, number
from tlm.games.rules import Context
from tlm.messages import Fields, Refusal, quoted

TOURNAMENT_SECONDS = 300


def todays_letters(context: Context) -> str | None:
    puzzle = hive_of(context.dictionary).daily(today(context))
    return puzzle.letters if puzzle else None


def todays_secret(context: Context) -> Refusal:
    return Refusal("daily_secret", f"Today's answers are secret until midnight {context.zone}.")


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


OPTIONS = (
    Option("daily", False, "daily", label="Today's puzzle"),
    # `settle` reads the date, as only it knows which day "yesterday" is.
    Option("date", None, "date=YYYY-MM-DD", str, label="An earlier day's puzzle", kind="date"),
    Option("pangram", None, "pangram=WORD", read_letters, secret=True, label="Pangram"),
    Option("letters", None, "letters=abcdefg", read_letters, secret=True, label="Seven letters"),
    Option("center", None, "center=a", _read_center, secret=True, label="Centre letter"),
    replace(
        number("seconds", TOURNAMENT_SECONDS, 0.1, 3600, label="A time limit, in seconds"),
        default=None,
        usage="seconds=N",
        only_if_given=True,
    ),
)


def settle(options: Fields, context: Context) -> Fields:
    if sum(bool(options[name]) for name in ("daily", "date", "pangram", "letters")) > 1:
        raise Refusal("bad_option", "Give only one of daily, date, pangram and letters.")
    if options["center"] and options["center"] not in (
        options["pangram"] or options["letters"] or ""
    ):
        raise Refusal("bad_option", "center must be one of the letters of pangram= or letters=.")
    typed = "today" if options["daily"] and options["date"] is None else options["date"]
    if typed is None:
        return options
    if "seconds" in options:
        raise Refusal("bad_option", "A daily puzzle has no time limit. Leave out seconds=.")
    day = read_day(typed, context, "bad_option")
    return options | {"daily": True, "date": day.isoformat(), "private": True}


def afresh(options: Fields) -> Fields:
    """The options for a rematch, which needs a new puzzle because the old answers were shown."""
    return options | {option.name: option.default for option in OPTIONS if option.name != "seconds"}


def puzzle_for(options: Fields, context: Context) -> Puzzle:
    hive = hive_of(context.dictionary)
    if letters := options["pangram"] or options["letters"]:
        chosen = Puzzle(letters, options["center"] or hive.best_center(letters))
        if not hive.answers(chosen):
            raise Refusal("no_puzzle", "No common word fits that puzzle. Try other letters.")
        return chosen
    return _required(hive.random(context.random, unlike=todays_letters(context)))


def daily(day: date, context: Context) -> Fields:
    """A day's puzzle as the server stores it, for everyone who plays that day."""
    hive = hive_of(context.dictionary)
    puzzle = _required(hive.daily(day))
    return {**puzzle._asdict(), "answers": hive.answers(puzzle)}


def against_the_clock(options: Fields) -> Fields:
    if options["date"]:
        raise Refusal(
            "bad_option", "A tournament cannot use a daily, because anyone can play it beforehand."
        )
    return {"seconds": TOURNAMENT_SECONDS} | options


def shared_puzzle(options: Fields, number: int, context: Context) -> Fields:
    """The puzzle for all players in a tournament round. Chosen letters apply only to round 1."""
    puzzle = puzzle_for(options if number == 1 else afresh(options), context)
    return {**puzzle._asdict(), "answers": hive_of(context.dictionary).answers(puzzle)}


def answers_of(served: Fields, context: Context) -> tuple[str, ...]:
    """A stored puzzle's answers, without any words that the operator has since blocked."""
    return tuple(word for word in served["answers"] if word not in context.dictionary.blocked)


def _required(puzzle: Puzzle | None) -> Puzzle:
    if puzzle is None:
        raise Refusal(
            "no_puzzle",
            f"This dictionary has no pangram that makes a puzzle of {GOOD_SIZE[0]} to"
            f" {GOOD_SIZE[-1]} words without S. Choose the letters: NEW BEE pangram=WORD.",
        )
    return puzzle
