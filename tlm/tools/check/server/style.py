"""What calibration has learned about one server's replies and timing."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from tlm.tools.check.server.scores import ScoreReader, plain_text
from tlm.tools.check.server.vocabulary import Vocabulary

MAX_TEMPLATE_BYTES = 2000


@dataclass
class Style:
    """Calibration fills this in. The default waits are long, to suit any server."""

    words: Vocabulary
    greets: bool = True
    prompt: bytes = b""  # What follows the last line of every reply, such as "> ".
    silence: float = 0.6  # This many seconds without a byte end a reply.
    patience: float = 3  # Seconds to wait for the first byte of a reply.
    silent_verbs: set[str] = field(default_factory=set)  # They get no reply when they work.
    game_seconds: float = 0  # To connect, SET, SUBMIT twice and QUIT.

    shown_score: ScoreReader | None = None  # Reads the reply to SUBMIT.
    fewest_numbers: int = 0  # A reply with fewer numbers than this does not hold the score.
    final_score: ScoreReader | None = None  # Reads the reply to QUIT.
    scores: list[int] = field(default_factory=list)  # After one valid word, and after two.
    # Why the score cannot be read, or "" if it can.
    unreadable: str = "No number in its replies moves like a score."
    set_replies: list[bytes] = field(default_factory=list)  # To a good SET. They may vary.

    remembers: bool = False  # A client's game depends on those before it.
    serves_once: bool = False  # It stops when its first client leaves.
    needs_restarts: bool = False  # Restart it before each game, for either reason above.

    # By verb, the replies that have been seen whole. Each run sends a bounded number of commands.
    templates: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))

    def template(self, reply: bytes, *echoed: str) -> str:
        """A reply without what differs from move to move: the words played, and numbers."""
        played = "|".join(map(re.escape, (*echoed, *self.words.texts)))
        text = re.sub(rf"(?<!\w)(?:{played})(?!\w)", "", plain_text(reply[:MAX_TEMPLATE_BYTES]))
        text = re.sub(r"(?m)^(\d{3})\b|-?\d+", lambda number: number[1] or "0", text)  # 404 stays.
        return text.replace("points", "point").replace(" ", "")

    def learn(self, verb: str, reply: bytes) -> None:
        if 0 < len(reply) < MAX_TEMPLATE_BYTES:
            self.templates[verb].add(self.template(reply))

    def silence_after(self, verb: str, reply: bytes) -> float:
        """How long to wait for more. Knowing the usual replies makes a run quicker and surer."""
        so_far, known = self.template(reply), self.templates[verb]
        may_go_on = any(whole != so_far and whole.startswith(so_far) for whole in known)
        if so_far in known:
            return self.silence if may_go_on else 0.01
        return self.patience if may_go_on else self.silence
