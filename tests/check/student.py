"""A server such as a student might write, in several wordings, with faults that can be planted.

It shares no code with tlm, and does no I/O: `in_memory.py` connects it to the checker.
"""

from dataclasses import dataclass, field, replace
from itertools import cycle

WORDS = ["Kate", "ate", "cat", "create", "dog", "fate", "gate", "late", "plate", "rate", "water"]
WORDS += ["update", "updated", "updates"]
_PRAISE = cycle(["Great!", "Good.", "Fine.", "Right.", "Super!", "Nice.", "Yes!"])


@dataclass(frozen=True)
class Wording:
    """A | stands between two writes."""

    greeting: str = ""
    set: str = 'Substring set to "{substring}"\n'
    valid: str = '"{word}" is valid! +1 point. Score: {score}\n'
    missing: str = '"{word}" does not contain "{substring}". -1 point. Score: {score}\n'
    unknown: str = '"{word}" is not in the dictionary. -1 point. Score: {score}\n'
    repeat: str = '"{word}" was already submitted. No points. Score: {score}\n'
    list: str = 'Words containing "{substring}": {words}\n'
    between: str = ", "
    quit: str = "Final score: {score}\n"
    error: str = "Error: {why}\n"
    prompt: str = ""
    closes: bool = True
    bad_input_costs: int = 0
    shouts: bool = False  # Its list is in capitals.
    delay: float = 0.001  # Before a reply.
    gap: float = 0.0  # Between the writes of one reply.


EXAMPLE = Wording()
CHATTY = Wording(
    greeting="Welcome to Three Letter Match!\n|Commands: SET, SUBMIT, LIST, QUIT (512 bytes)\n",
    set="New round!\n|Your 3 letters: {substring}\n",
    valid="Correct!\n|Your score: {score}\n",
    missing="Wrong!\n|Your score: {score}\n",
    unknown="Wrong!\n|Your score: {score}\n",
    repeat="You used that one.\n",
    list="{count} candidates:\n|{words}\n|END\n",
    between="\n",
    quit="Thanks for playing!\n|You found {found} words and finish on {score} points.\n",
    error="Oops!\n|{why}\n",
    closes=False,
    bad_input_costs=1,
    shouts=True,
    gap=0.04,
)
TERSE = Wording(
    set="200 OK\r\n",
    valid="201 {found} {score}\r\n",
    missing="401 {found} {score}\r\n",
    unknown="402 {found} {score}\r\n",
    repeat="403\r\n",
    list="210 {words}\r\n",
    between=" ",
    quit="221 {score}\r\n",
    error="500 NO\r\n",
)
WORDINGS = {
    "example": EXAMPLE,
    "chatty": CHATTY,
    "terse": TERSE,
    "prompting": replace(CHATTY, prompt="> ", greeting="Hello.\n", closes=True),
    "score only at the end": replace(
        EXAMPLE, valid="You score 1 point.\n", missing="You score -1.\n", unknown="No.\n"
    ),
    "numbered moves": replace(
        EXAMPLE,
        valid="Move {moves}: yes, so you have {score} (+1)\n",
        missing="Move {moves}: no (-1), so you have {score}\n",
        unknown="Move {moves}: no (-1), so you have {score}\n",
    ),
    "coloured": replace(EXAMPLE, valid="\x1b[32mGood\x1b[0m, total \x1b[1m{score}\x1b[0m\n"),
    "praising": replace(EXAMPLE, set="{praise}\n", valid="{praise} Score: {score}\n"),
    "searching": replace(EXAMPLE, list="Searching...\n|{words}\n", gap=0.6),
    "unsigned at the end": replace(EXAMPLE, quit="You won or lost {size} points.\n"),
    "silent SET": replace(TERSE, set=""),
    "slow": replace(EXAMPLE, delay=0.25),
    "slow between lines": replace(CHATTY, gap=0.15),
}


class Crash(Exception):
    """The server's process dies."""


@dataclass
class State:
    substring: str | None = None
    score: int = 0
    used: set = field(default_factory=set)
    listed: bool = False
    moves: int = 0


class Connection:
    """`shared` is what the process's global variables hold."""

    def __init__(self, wording, faults, shared, words=WORDS):
        self.wording, self.faults, self.shared = wording, faults, shared
        self.words = [word.lower() for word in words]
        self.state, self.buffer, self.has_quit = State(), b"", False

    def _owner(self, name):
        return self.shared if f"shared {name}" in self.faults else self.state

    def _say(self, kind, **values):
        text = getattr(self.wording, kind).format(
            substring=self._owner("substring").substring,
            score=self._owner("score").score,
            found=len(self._owner("words").used),
            moves=self.state.moves,
            size=abs(self.state.score),
            praise=next(_PRAISE),
            roman="I" * self.state.score or "nil",
            **values,
        )
        if "no final newline" in self.faults:
            text = text.rstrip()
        elif text and kind != "quit":
            text += self.wording.prompt
        if "padded" in self.faults:
            text += "\0"
        return [part.encode() for part in text.split("|") if part]

    def greet(self):
        return self._say("greeting") if self.wording.greeting else []

    def feed(self, data):
        """The writes that answer these bytes."""
        if "one command a read" in self.faults:
            lines = [data.partition(b"\n")[0]]
        else:
            *lines, self.buffer = (self.buffer + data).split(b"\n")
        if "forgets a partial line" in self.faults:
            self.buffer = b""
        if "short buffer" in self.faults:
            lines = [line[n : n + 255] for line in lines for n in range(0, len(line) or 1, 255)]
        if "overflows" in self.faults and any(len(line) > 1024 for line in lines):
            raise Crash
        return [write for line in lines for write in self._line(line.decode(errors="replace"))]

    def _error(self, why):
        self._owner("score").score -= self.wording.bad_input_costs
        return self._say("error", why=why)

    def _line(self, line):
        if "low limit" in self.faults and len(line) > 200:
            return self._error("too long")
        verb, _, argument = line.strip().partition(" ")
        argument = argument.strip()
        if "case of commands" not in self.faults:
            verb = verb.upper()
        if "case of words" not in self.faults:
            argument = argument.lower()
        if not verb:
            if "crashes on empty" in self.faults:
                raise Crash
            return [] if "ignores empty" in self.faults else self._error("empty")
        if verb in ("SET", "SUBMIT") and not argument:
            if "crashes without argument" in self.faults:
                raise Crash
            return self._error("nothing after it")
        if verb in ("SET", "SUBMIT", "LIST", "QUIT"):
            return getattr(self, verb.lower())(argument)
        return [] if "ignores unknown" in self.faults else self._error("unknown command")

    def set(self, substring):
        if "truncates" in self.faults:
            substring = substring[:3]
        if len(substring) != 3 and "any length" not in self.faults:
            return self._error("it needs 3 letters")
        if not substring.isalpha() and "any characters" not in self.faults:
            return self._error("only letters")
        if substring == "ate" and "crashes on ate" in self.faults:
            raise Crash
        self._owner("substring").substring = substring
        if "stays listed" not in self.faults:
            self.state.listed = False
        if "resets the score" in self.faults:
            self.state.score = 0
        return self._say("set")

    def submit(self, word):
        substring, used, faults = (
            self._owner("substring").substring,
            self._owner("words").used,
            self.faults,
        )
        if substring is None and "no substring needed" not in faults:
            return self._error("SET first")
        if self.state.listed and "scores after list" not in faults:
            return self._error("the round is over")
        if not word.isalpha():
            return self._error("only letters")
        self.state.moves += 1
        letters = iter(word)
        if "scattered" in faults:
            contains = all(letter in letters for letter in substring)
        else:
            contains = (substring or "") in word or "any word" in faults
        if not contains:
            kind, points = "missing", -1
        elif not self._is_word(word):
            kind, points = "unknown", -1
        elif word in used and "repeats score" not in faults:
            kind, points = "repeat", 0
        else:
            kind, points = "valid", 2 if "two points" in faults else 1
            if "only the last word" in faults:
                used.clear()
            used.add(word)
        owner = self._owner("score")
        owner.score += max(points, 0) if "no penalty" in faults else points
        if "never negative" in faults:
            owner.score = max(0, owner.score)
        return self._say(kind, word=word)

    def _is_word(self, word):
        if "part of a word" in self.faults:
            return word in " ".join(self.words)
        return word in self.words or "no dictionary" in self.faults

    def list(self, _):
        if (substring := self._owner("substring").substring) is None:
            return self._error("SET first")
        if "crashes on list" in self.faults:
            raise Crash
        self.state.listed = True
        words = [w for w in self.words if substring in w or "lists everything" in self.faults]
        text = self.wording.between.join(words[:5] if "short list" in self.faults else words)
        return self._say(
            "list", words=text.upper() if self.wording.shouts else text, count=len(words)
        )

    def quit(self, _):
        self.has_quit = True
        if "wrong final score" in self.faults:
            self.state.score = 0
        return [b"Bye\n"] if "no final score" in self.faults else self._say("quit")
