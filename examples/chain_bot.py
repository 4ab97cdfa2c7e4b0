"""Plays one game of Word Chain: python examples/chain_bot.py [HOST] [PORT] [ROOM]"""

import json
import random
import socket
import sys
from pathlib import Path

host, port, room = sys.argv[1:] + ["127.0.0.1", "9000", "CHAIN"][len(sys.argv) - 1 :]
words = (Path(__file__).parents[1] / "words").read_text().split()
random.shuffle(words)

with socket.create_connection((host, int(port))) as server:
    server.sendall(f"MODE JSON\nJOIN {room}\n".encode())
    for line in server.makefile(encoding="utf-8"):
        message = json.loads(line)
        print(message["text"], flush=True)
        trouble = message.get("error") or message.get("event")
        if trouble in ("no_such_room", "room_full", "already_started", "room_closed"):
            sys.exit(1)
        view = message.get("view")  # Each change to the game brings one new view.
        if view is None:
            continue
        if view["phase"] == "over":
            server.sendall(b"QUIT\n")
        elif view["turn"] == view["you"]:
            fitting = (word for word in words if word.startswith(view["letter"] or ""))
            if word := next(fitting, None):
                words.remove(word)  # If the server won't have it, the next view asks again.
                server.sendall(f"SUBMIT {word}\n".encode())
