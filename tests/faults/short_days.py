"""Shortens a server's waits for expiry, so that a soak of minutes sees many of them end."""

from dataclasses import replace
from unittest.mock import patch

from tlm.games.catalogue import GAMES
from tlm.session import retention

DAY_SECONDS, MINUTE_SECONDS = 1, 0.5
KEEP_DAYS = 20


def shorten_days() -> None:
    """For the server's own process. Its clocks, and all other timers, are left as they are."""
    patch.multiple(retention, DAY=DAY_SECONDS, SWEEP_SECONDS=DAY_SECONDS).start()
    patch.object(retention, "start_of", lambda _, now: now.wall - now.wall % DAY_SECONDS).start()
    for key, game in GAMES.items():
        GAMES[key] = replace(game, abandon_minutes=game.abandon_minutes * MINUTE_SECONDS / 60)
