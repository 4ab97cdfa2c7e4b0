"""A worker process: it reads a bot's view on each line, and answers with the searched move."""

import json
import os
import signal
import sys
from random import Random

from tlm.games.catalogue import GAMES


def main() -> None:
    # It ends when its input does, so it goes with the server however that ends.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.nice(5)  # People's moves come first.
    random = Random()
    for line in sys.stdin:
        level, view = json.loads(line)
        search = GAMES[view["game"]].bots[level].search(view)
        assert search is not None
        print(json.dumps(search(view, random)), flush=True)


if __name__ == "__main__":
    main()
