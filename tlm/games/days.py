"""The days of a daily puzzle, which change at midnight in the server's time zone."""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta

from tlm.games.rules import Context
from tlm.messages import Refusal, quoted

_DAYS_AGO = {"today": 0, "yesterday": 1}


def today(context: Context) -> date:
    return datetime.fromtimestamp(context.wall, context.zone).date()


def start_of(day: date, context: Context) -> float:
    return datetime.combine(day, time(), context.zone).timestamp()


def end_of(day: date, context: Context) -> float:
    return start_of(day + timedelta(days=1), context)


def read_day(typed: str, context: Context, error: str = "bad_arguments") -> date:
    """Today or an earlier day. Anything else is refused with the code `error`."""
    now, day, typed = today(context), None, typed.lower().removeprefix("date=")
    if (ago := _DAYS_AGO.get(typed)) is not None:
        return now - timedelta(days=ago)
    if re.fullmatch(r"\d{4}-\d\d-\d\d", typed, re.ASCII):
        with suppress(ValueError):
            day = date.fromisoformat(typed)
    if day is None:
        raise Refusal(error, f"{quoted(typed)} is not a date. Write YYYY-MM-DD, or yesterday.")
    if day > now:
        raise Refusal(error, f"That day is in the future. Today is {now} in {context.zone}.")
    return day
