"""A Hearts bot for the arena: python -m tlm arena 'mine=python examples/hearts_bot.py' easy"""

import json
import sys

RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"]


def rank(card):
    return RANKS.index(card[:-1])


asked = False  # While others pass, new views still show our pass as due until it is taken.
for line in sys.stdin:
    message = json.loads(line)
    view = message.get("view")
    if "ok" in message:
        asked = False
    elif view and view["to_pass"] and not asked:
        print("PASS", *sorted(view["hand"], key=rank)[-view["to_pass"] :], flush=True)
        asked = True
    elif view and view["legal"]:
        print("PLAY", min(view["legal"], key=rank), flush=True)
