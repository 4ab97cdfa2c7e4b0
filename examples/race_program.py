"""A race of Three Letter Match for the arena and the runner:
python -m tlm arena --game tlm 'mine=python examples/race_program.py' hard
"""

import json
import sys
from pathlib import Path

words = (Path(__file__).parents[1] / "words").read_text().split()
substring, untried = None, []

for line in sys.stdin:
    message = json.loads(line)
    view = message.get("view")
    if not view or view["listed"]:  # `listed` is true between rounds.
        continue
    if message.get("event") == "started" or view["substring"] != substring:
        substring = view["substring"]
        untried = [word for word in words if substring in word]
    found = set(view["found"])
    untried = [word for word in untried if word not in found]
    print(f"SUBMIT {untried.pop()}" if untried else "WAIT", flush=True)
