"""The terminal client's state machine. It does no I/O: it is told things, and tells its `Desk`."""

import json
from collections import deque
from typing import Protocol

from tlm.client import asking, shorthand
from tlm.client.server import Ending
from tlm.client.state import State, state_of
from tlm.messages import TURNED_AWAY, Fields


class Desk(Protocol):
    def send(self, line: str) -> None: ...
    def say(self, kind: str, text: str) -> None: ...
    def keep_token(self, token: str) -> None: ...
    def save(self, path: str, text: str) -> None: ...
    def redial(self) -> None: ...
    def finish(self, ending: Ending) -> None: ...


# The server knows better than our view did.
_SURPRISES = ("not_your_turn", "card_not_held", "illegal_card", "no_pass", "not_in_room")
# The token is void, or else the next run would take the player back from another connection.
_PARTINGS = ("resumed", "erased", "reset")
_PUSH_KINDS = {"chat": "chat", "warning": "warning", "announcement": "warning"}
MAX_TYPED_AHEAD = 1000


class Flow:
    def __init__(self, desk: Desk, token: str, password: str = "") -> None:
        self.state = State.CONNECTING
        self.view: Fields = {}
        self.commands: list[str] = []
        self.games: list[str] = []
        self.asking: asking.Asking | None = None
        self._desk = desk
        self._token = token
        self._password = password  # The server's.
        self._locked = False  # Whether an open connection is waiting to be given it.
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
        if self._password:
            self._send(f"PASSWORD {self._password}")
        else:
            self._enter()

    def _enter(self) -> None:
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
        self._locked = False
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
        if reply.get("error") == "password_required" or (verb == "PASSWORD" and not by_user):
            self._at_the_door(reply, verb)
            return
        if by_user or verb == "RESUME":
            self._desk.say("reply" if reply["ok"] else "error", reply["text"])
        if by_user and verb == "SUBMIT" and self._last.upper() in self.commands:
            self._desk.say("own", f"That was a guess. For the command, type {self._last.upper()}.")
        if "token" in reply:
            self._keep(reply["token"])
        if "commands" in reply:
            self.commands = [command["name"] for command in reply["commands"]]
            self.games = reply.get("games", [])
        if "csv" in reply:
            self._offer(reply)
        if reply["ok"] and verb == "LOGOUT":
            self._keep("")
        if not reply["ok"]:
            self._on_refusal(reply["error"], verb, by_user)
        elif verb in ("QUIT", "EXIT"):
            self._keep(self._token if reply.get("registered") else "")
            self._ending = Ending(0)
        elif "view" in reply:
            self._show(reply["view"])
        elif verb == "SHUFFLE":
            self.view["letters"] = reply["letters"]
        elif by_user and self.view.get("room") is None:
            self._resync()  # A solo game sends no pushes.
        if verb == "RESUME" and by_user and reply["ok"]:
            self._keep(self._last.split()[-1])

    def _at_the_door(self, reply: Fields, verb: str) -> None:
        if reply["ok"]:
            self._enter()
            return
        if verb == "PASSWORD":
            self._desk.say("error", reply["text"])
        else:
            self._desk.say("own", asking.LOCKED)
        self._password, self._locked, self.asking = "", True, asking.at_the_door()

    def _offer(self, reply: Fields) -> None:
        if path := shorthand.argument_of(self._last):
            self._desk.save(path, reply["csv"])
        else:
            self._desk.say("own", f"RESULTS {reply['filename']} saves these for a spreadsheet.")

    def _on_refusal(self, error: str, verb: str, by_user: bool) -> None:
        if verb == "RESUME" and not by_user:
            if error == "bad_token":
                self._keep("")
            elif error == "banned":
                self._token = ""  # The file keeps it, for when the ban is lifted.
            else:  # Such as a database that is away. It may work later, or on another node.
                self._desk.redial()
                return
            self._resync()
        elif error in _SURPRISES:
            self._resync()

    def _on_push(self, push: Fields) -> None:
        event = push["event"]
        if push["text"] and not push.get("redundant"):
            self._desk.say(_PUSH_KINDS.get(event, "push"), push["text"])
        if event == "closing" and push.get("reason") != "shutdown":
            if push.get("reason") in _PARTINGS:
                self._keep("")
            self._ending = Ending(1)
        elif "view" in push:
            self._show(push["view"])
        elif event in ("room_closed", "stalled"):
            self._resync()

    def _show(self, view: Fields) -> None:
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
        if self.asking:
            self._answered(self.asking, typed)
            return True
        if self.state is State.RECONNECTING or len(self._typed) >= MAX_TYPED_AHEAD:
            self._desk.say(
                "own", "The server is not answering, so that was not sent. Ctrl-C exits."
            )
            return False
        self.asking = asking.for_line(shorthand.expand(typed.strip(), self.view, self.commands))
        if typed.strip() and not self.asking:
            self._typed.append(typed.strip())
            self._send_typed()
        return True

    def _answered(self, asked: asking.Asking, answer: str) -> None:
        if asked.answer(answer):
            return
        self.asking = None
        if asked.at_the_door:
            self._password = shorthand.argument_of(asked.line)
            if self._locked:
                self._locked = False
                self.connected()
        elif asked.line:
            self.typed(asked.line)
        else:
            self._desk.say("own", asked.problem)

    def _send_typed(self) -> None:
        """What a line means depends on the view, so each waits for the answer to the last."""
        while self._typed and self.is_connected and not self._unanswered:
            self._last = self._typed.popleft()
            line = shorthand.expand(self._last, self.view, self.commands)
            if objection := self._objection(line):
                self._desk.say("own", objection)
            else:
                saving = shorthand.verb_of(line) == "RESULTS"  # The file is no news for the server.
                self._send("RESULTS" if saving else line, by_user=True)

    def _objection(self, line: str) -> str | None:
        if shorthand.verb_of(line) == "MODE":
            return "This client keeps to JSON mode. For the server's own lines, use --plain."
        if self.state in (State.YOUR_TURN, State.PASSING) and "legal" in self.view:
            return shorthand.objection(line, self.view)
        return shorthand.stray_word(line, self.view, self.commands)

    def _send(self, line: str, by_user: bool = False) -> None:
        self._unanswered.append((shorthand.verb_of(line), by_user))
        self._desk.send(line)
