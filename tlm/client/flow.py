"""The terminal client's state machine. It does no I/O: it is told things, and tells its `Desk`."""

import json
from collections import deque
from enum import Enum
from typing import Protocol

from tlm.client import shorthand
from tlm.client.server import Ending
from tlm.messages import TURNED_AWAY, Fields


class State(Enum):
    CONNECTING = "connecting"
    LOBBY = "lobby"
    WAITING = "waiting"
    YOUR_TURN = "your turn"
    PASSING = "passing"
    OVER = "over"
    RECONNECTING = "reconnecting"


class Desk(Protocol):
    def send(self, line: str) -> None: ...
    def say(self, kind: str, text: str) -> None: ...
    def keep_token(self, token: str) -> None: ...
    def finish(self, ending: Ending) -> None: ...


_VIEW_FIELDS = {"game", "room", "seq", "phase", "players", "you", "turn", "seconds_left"}
# The server knows better than our view did.
_SURPRISES = ("not_your_turn", "card_not_held", "illegal_card", "no_pass", "not_in_room")
MAX_TYPED_AHEAD = 1000


def state_of(view: Fields) -> State:
    if view["phase"] != "playing":
        return State.LOBBY if view["phase"] == "lobby" else State.OVER
    if view.get("to_pass"):
        return State.PASSING
    if view["you"] is None:
        return State.WAITING
    if "legal" in view:
        return State.YOUR_TURN if view["legal"] else State.WAITING
    between_rounds = view["room"] is not None and view.get("listed")
    mine = view["turn"] in (None, view["you"]) and not between_rounds
    return State.YOUR_TURN if mine else State.WAITING


class Flow:
    def __init__(self, desk: Desk, token: str) -> None:
        self.state = State.CONNECTING
        self.view: Fields = {}
        self.commands: list[str] = []
        self.games: list[str] = []
        self._desk = desk
        self._token = token
        self._unanswered: deque[tuple[str, bool]] = deque()  # Each verb, and if the user sent it.
        self._typed: deque[str] = deque()
        self._last = ""  # The line that was sent last, as it was typed.
        self._ending: Ending | None = None

    @property
    def is_connected(self) -> bool:
        return self.state not in (State.CONNECTING, State.RECONNECTING)

    # From the connection.

    def connected(self) -> None:
        """The connection is open, and in JSON mode."""
        self._send("HELP")
        self._send(f"RESUME {self._token}" if self._token else "STATE")

    def ping(self) -> None:
        self._send("PING")

    def lost(self) -> bool:
        """Returns whether to reconnect."""
        if self._ending:
            self._desk.finish(self._ending)
            return False
        if self.is_connected:
            unsure = self._typed or any(by_user for _, by_user in self._unanswered)
            self._desk.say(
                "own",
                "Connection lost. Reconnecting..."
                + (" Your last command may not have arrived." if unsure else "")
                + ("" if self._token else " Without a NAME, your game starts afresh."),
            )
        self._unanswered.clear()
        self._typed.clear()
        self.state = State.RECONNECTING
        return True

    def received(self, line: str) -> None:
        try:
            message = json.loads(line)
            if "ok" in message:
                self._on_reply(message, *self._unanswered.popleft())
            else:
                self._on_push(message)
        except (ValueError, TypeError, LookupError):
            if line.startswith(f"Error: {TURNED_AWAY}"):
                self._desk.say("error", line)
            else:
                self._resync()
        self._send_typed()

    def _on_reply(self, reply: Fields, verb: str, by_user: bool) -> None:
        if by_user or verb == "RESUME":
            self._desk.say("reply" if reply["ok"] else "error", reply["text"])
        if by_user and verb == "SUBMIT" and self._last.upper() in self.commands:
            self._desk.say("own", f"That was a guess. For the command, type {self._last.upper()}.")
        if "token" in reply:
            self._keep(reply["token"])
        if "commands" in reply:
            self.commands = [command["name"] for command in reply["commands"]]
            self.games = reply.get("games", [])
        if not reply["ok"]:
            self._on_refusal(reply["error"], verb, by_user)
        elif verb in ("QUIT", "EXIT"):
            self._keep("")
            self._ending = Ending(0)
        elif "view" in reply:
            self._show(reply["view"])
        elif verb == "SHUFFLE":
            self.view["letters"] = reply["letters"]
        elif by_user and self.view.get("room") is None:
            self._resync()  # A solo game sends no pushes.
        if verb == "RESUME" and by_user and reply["ok"]:
            self._keep(self._last.split()[-1])

    def _on_refusal(self, error: str, verb: str, by_user: bool) -> None:
        if verb == "RESUME" and not by_user:
            if error != "bad_token":  # It may work later, so the token is kept.
                self._desk.finish(Ending(1, "Your game cannot be resumed now. Try again soon."))
                return
            self._keep("")
            self._resync()
        elif error in _SURPRISES:
            self._resync()

    def _on_push(self, push: Fields) -> None:
        event = push["event"]
        if push["text"] and not push.get("redundant"):
            self._desk.say({"chat": "chat", "warning": "warning"}.get(event, "push"), push["text"])
        if event == "closing" and push.get("reason") != "shutdown":
            if push.get("reason") == "resumed":
                self._keep("")  # Or the next run would take the player back.
            self._ending = Ending(1)
        elif "view" in push:
            self._show(push["view"])
        elif event in ("room_closed", "stalled"):
            self._resync()

    def _show(self, view: Fields) -> None:
        if not view.keys() >= _VIEW_FIELDS:
            raise ValueError("not a view")
        state = state_of(view)
        if sorted(view.get("letters", [])) == sorted(self.view.get("letters", "?")):
            view["letters"] = self.view["letters"]  # As last shuffled.
        self.view, self.state = view, state

    def _resync(self) -> None:
        if ("STATE", False) not in self._unanswered:
            self._send("STATE")

    def _keep(self, token: str) -> None:
        self._token = token
        self._desk.keep_token(token)

    # From the keyboard.

    def typed(self, typed: str) -> bool:
        """Returns whether the line was taken."""
        if self.state is State.RECONNECTING or len(self._typed) >= MAX_TYPED_AHEAD:
            self._desk.say(
                "own", "The server is not answering, so that was not sent. Ctrl-C exits."
            )
            return False
        if typed.strip():
            self._typed.append(typed.strip())
            self._send_typed()
        return True

    def _send_typed(self) -> None:
        """What a line means depends on the view, so each waits for the answer to the last."""
        while self._typed and self.is_connected and not self._unanswered:
            self._last = self._typed.popleft()
            line = shorthand.expand(self._last, self.view, self.commands)
            if objection := self._objection(line):
                self._desk.say("own", objection)
            else:
                self._send(line, by_user=True)

    def _objection(self, line: str) -> str | None:
        if shorthand.verb_of(line) == "MODE":
            return "This client keeps to JSON mode. For the server's own lines, use --plain."
        if self.state in (State.YOUR_TURN, State.PASSING) and "legal" in self.view:
            return shorthand.objection(line, self.view)
        return shorthand.stray_word(line, self.view, self.commands)

    def _send(self, line: str, by_user: bool = False) -> None:
        self._unanswered.append((shorthand.verb_of(line), by_user))
        self._desk.send(line)
