"""Hearts for the arena and the runner:
python -m tlm arena 'mine=python examples/hearts_program.py' easy
"""

import json
import sys

RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"]


def rank(card):
    return RANKS.index(card[:-1])


for line in sys.stdin:
    view = json.loads(line).get("view")
    if view and view["to_pass"]:
        print("PASS", *sorted(view["hand"], key=rank)[-view["to_pass"] :], flush=True)
    elif view and view["legal"]:
        # With no card of the suit that was led, it cannot win the trick, so it drops its highest.
        is_void = view["trick"] and view["trick"][0]["card"][-1] != view["legal"][0][-1]
        print("PLAY", (max if is_void else min)(view["legal"], key=rank), flush=True)
