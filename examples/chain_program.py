"""Word Chain for the arena and the runner:
python -m tlm arena --game chain 'mine=python examples/chain_program.py' easy
"""

import json
import sys
from pathlib import Path

words = (Path(__file__).parents[1] / "words").read_text().split()
words = [word for word in words if len(word) == 7]
tried = set()

for line in sys.stdin:
    message = json.loads(line)
    if message.get("event") == "started":
        tried = set()
    view = message.get("view")
    if view and view["turn"] == view["you"]:
        tried.update(view["chain"])
        fitting = (w for w in words if w.startswith(view["letter"] or "") and w not in tried)
        word = next(fitting, None)
        tried.add(word)  # If the server does not know it, the next view asks again.
        print(f"SUBMIT {word}" if word else "WAIT", flush=True)
