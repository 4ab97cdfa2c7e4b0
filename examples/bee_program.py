"""Spelling Bee for the arena and the runner:
python -m tlm arena --game bee 'mine=python examples/bee_program.py'
"""

import json
import sys
from pathlib import Path

words = (Path(__file__).parents[1] / "words").read_text().split()
untried = []

for line in sys.stdin:
    message = json.loads(line)
    if not (view := message.get("view")):
        continue
    if message.get("event") == "started":
        letters, center = set(view["letters"]), view["center"]
        untried = [w for w in words if len(w) >= 4 and center in w and letters.issuperset(w)]
        untried.sort(key=len)  # The longest earn most, and time may run out.
    untried = [word for word in untried if word not in view["found"]]
    print(f"SUBMIT {untried.pop()}" if untried else "WAIT", flush=True)
