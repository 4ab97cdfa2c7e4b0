"""What a bot's program is told, and what it may say. The arena and the runner both use this.

A program sees only running games. A view that asks for a move is held back until its answer can
be used, and each such view gets one answer. So a program that acts on every view never moves twice.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any

from tlm.games.catalogue import GAMES
from tlm.games.rules import Move
from tlm.messages import Fields, quoted
from tlm.tools.bot.process import BotError, BotProcess

START_SECONDS = 10  # Extra time for a program's first move, so that it can start up.
LEAST_GAP_SECONDS = 0.1
WAIT = Move("WAIT")  # Sent by a program that has no word. It is not asked again in this turn.
# A program that makes one of these mistakes would only repeat it if it were asked again.
ILLEGAL = ("bad_card", "card_not_held", "illegal_card", "bad_pass", "no_pass")
# A bot written for the server sends these. Here they are just answered with OK.
_IGNORED = ("MODE", "NAME", "JOIN", "NEW", "START", "PING", "SAY")


def turn_of(view: Mapping[str, Any]) -> Hashable | None:
    """None if the view asks for no move, or else a value that is the same for one whole turn.

    A round of a race is one turn, and so is a Spelling Bee.
    """
    if view["phase"] != "playing" or view["you"] is None:
        return None
    match view["game"]:
        case "hearts":
            is_asked = view["to_pass"] or view["legal"]
            return (len(view["deals"]), len(view["hand"]), view["to_pass"]) if is_asked else None
        case "chain":
            return len(view["chain"]) if view["turn"] == view["you"] else None
        case "tlm":
            return None if view["listed"] else int(view["round"])
    return 0


def gap_seconds(view: Mapping[str, Any]) -> float:
    """The time between two guesses in one turn. Without it, the fastest computer wins a race."""
    return max(LEAST_GAP_SECONDS, float(view["options"]["pace"]))


class Program:
    """A user's bot. It follows the game even while its process is not running."""

    def __init__(
        self,
        reactor: Any,
        name: str,
        command: Sequence[str],
        seconds: float,
        on_exit: Callable[[], None] = lambda: None,
    ) -> None:
        self.name = name
        self.turns = 0  # A counter that grows whenever one of its turns begins or ends.
        self._reactor, self._command, self._seconds = reactor, command, seconds
        self._on_exit = on_exit
        self._process: BotProcess | None = None
        self._spare = 0
        self._view: Fields | None = None  # The latest, while a game runs.
        self._held: Fields | None = None  # The push that will ask for its next move.
        # True until this process has been sent a view of the current game.
        self._is_new_game = True
        self._seq = 0

    def start(self) -> None:
        """Start its process, unless it is running, and give it the view of any running game."""
        if self._process is None:
            self._process = BotProcess(self._reactor, self.name, self._command, self._on_exit)
            self._spare, self._is_new_game = START_SECONDS, True
            self.tell_again()

    def check(self) -> None:
        if self._process:
            self._process.check()

    async def stop(self) -> None:
        if process := self._process:
            self._process = None
            await process.stop()

    def kill(self) -> None:
        if process := self._process:
            self._process = None
            process.kill()

    @property
    def is_asked(self) -> bool:
        return self._held is not None

    def end_game(self) -> None:
        self._view, self._held, self._is_new_game = None, None, True
        self.turns += 1

    def tell(self, push: Fields) -> None:
        """Take a push that has a view."""
        view = push["view"]
        if self._view and self._view["room"] != view["room"]:
            self.end_game()
        if view["phase"] != "playing" or view["you"] is None:
            if self._view and view["phase"] == "over":
                self._tell_last(push)
            self.end_game()
            return
        turn = turn_of(view)
        if self._view is None or turn != turn_of(self._view):
            self._held = None
            self.turns += 1
        self._view = view
        if turn is None:
            self._show(push)
        else:  # The first push of a turn says what began it, such as a new deal.
            self._held = (self._held or push) | {"view": view}

    def tell_again(self) -> None:
        if self._view:
            self.tell({"event": "refresh", "text": "", "parts": [], "view": self._view})

    def _tell_last(self, push: Fields) -> None:
        # Show the last view as still playing, because a program may exit when it sees `over`, and
        # it must go on to the next game.
        view = push["view"] | {"phase": "playing"}
        if turn_of(view) is None:
            event = "played" if view["game"] == "hearts" else push["event"]
            self._show(push | {"event": event, "view": view})

    def _show(self, push: Fields) -> None:
        if self._process is None:
            return
        view = push["view"]
        if self._is_new_game:
            push = push | {"event": "dealt" if view["game"] == "hearts" else "started"}
            self._is_new_game = False
        # Each room counts from 0, but a program may rely on `seq` to grow.
        self._seq = max(self._seq + 1, view["seq"])
        self._process.send(push | {"view": view | {"seq": self._seq}})

    def reply(self, reply: Fields) -> None:
        """Send the reply to its move, and drop any push that arrived while it was choosing."""
        self._held = None
        self._send(reply)

    def reply_too_late(self) -> None:
        self._send({"ok": False, "error": "not_your_turn", "text": "Error: That came too late."})

    def _send(self, reply: Fields) -> None:
        if self._process:
            self._process.send(reply)

    async def move(self) -> Move:
        """Ask the program for its move. Any other command is answered here, not by the server."""
        assert self._process and self._held
        push, self._held, process = self._held, None, self._process
        game = GAMES[push["view"]["game"]]
        moves = [verb.name for verb in game.verbs if not (verb.asks or verb.host_only)]
        may_wait = game.stand_in is None
        self._show(push)
        deadline = self._reactor.seconds() + self._seconds + self._spare
        while (typed := await process.read_line(deadline)) is not None:
            verb, _, text = typed.removeprefix("/").partition(" ")
            if (verb := verb.upper()) in moves or (may_wait and verb == WAIT.verb):
                self._spare = 0
                return Move(verb, text.strip()) if verb in moves else WAIT
            self._send(self._answer(verb, typed, self._view or push["view"]))
            if self._reactor.seconds() > deadline:
                break
        advice = ", and send WAIT when it has no word" if may_wait else ""
        raise BotError(
            f"{self.name} hung: no move in {self._seconds:g} s."
            f" Does it flush its output{advice}? --seconds allows more time."
        )

    def _answer(self, verb: str, typed: str, view: Fields) -> Fields:
        reply: Fields = {"ok": True, "text": "OK"}
        if verb == "STATE":
            return reply | {"view": view | {"seq": self._seq}}
        if verb == "HAND" and "hand" in view:
            return reply | {"hand": view["hand"], "legal": view["legal"]}
        if verb in _IGNORED:
            return reply
        raise BotError(
            f"{self.name} sent {quoted(typed)}, which is not a move."
            " Its standard output is for commands; print anything else to standard error."
        )
