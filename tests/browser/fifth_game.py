"""Runs the server with Countdown added, a game for which the page has no screen."""

from tests.games.countdown import COUNTDOWN
from tlm import cli
from tlm.games.catalogue import GAMES

if __name__ == "__main__":
    GAMES[COUNTDOWN.key] = COUNTDOWN
    cli.serve()
