"""A worker process: it reads a job on each line, and answers each on a line, in JSON."""

import json
import os
import signal
import sys
from random import Random
from typing import Any

from tlm.games.catalogue import GAMES
from tlm.games.rules import Move, View
from tlm.messages import Fields


def search(level: str, view: View) -> Move:
    """A bot's move in a live game."""
    find = GAMES[view["game"]].bots[level].search(view)
    assert find is not None
    return find(view, Random())


def judge(game: str, view: Any, move: list[str], work: int, seed: str) -> Fields:
    """A verdict on a past move. The seed makes it the same each time."""
    coach = GAMES[game].coach
    assert coach is not None
    return coach.judge(view, Move(*move), work, Random(seed))


def main() -> None:
    # The worker exits when its input closes, so it ends with the server even after a crash.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.nice(5)  # People's moves come first.
    for line in sys.stdin:
        kind, *arguments = json.loads(line)
        answer = search(*arguments) if kind == "search" else judge(*arguments)
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    main()
