"""The full-screen client's state machine. It does no I/O, so tests can drive it directly."""

import json
from collections import deque
from enum import Enum
from typing import Protocol

from tlm.client.connection import Exit
from tlm.client.input import argument_of, card_problem, expand, guess_problem, verb_of
from tlm.client.prompts import PASSWORD_NEEDED, Dialog, dialog_for
from tlm.messages import TURNED_AWAY, Fields

MAX_TYPED_AHEAD = 1000

_VIEW_FIELDS = {"game", "room", "seq", "phase", "players", "you", "turn", "seconds_left"}
_STALE_VIEW_ERRORS = ("not_your_turn", "card_not_held", "illegal_card", "no_pass", "not_in_room")
# After these the token is void, or using it would take the player from another connection.
_REASONS_TO_FORGET_TOKEN = ("resumed", "erased", "reset")
_PUSH_KINDS = {"chat": "chat", "warning": "warning", "announcement": "warning"}


class State(Enum):
    CONNECTING = "connecting"
    LOBBY = "lobby"
    WAITING = "waiting"
    YOUR_TURN = "your turn"
    PASSING = "passing"
    OVER = "over"
    RECONNECTING = "reconnecting"


def state_of(view: Fields) -> State:
    """The state that a view from the server puts the client in."""
    if not view.keys() >= _VIEW_FIELDS:
        raise ValueError("not a view")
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


class Effects(Protocol):
    """The I/O that the state machine asks its owner to do."""

    def send(self, line: str) -> None: ...
    def display(self, text: str, kind: str = "notice") -> None: ...
    def save_token(self, token: str) -> None: ...
    def save_file(self, path: str, text: str) -> None: ...
    def reconnect(self) -> None: ...
    def finish(self, result: Exit) -> None: ...


class StateMachine:
    """Tracks the game from the server's lines, and turns the user's lines into commands."""

    def __init__(self, effects: Effects, token: str, password: str = "") -> None:
        self.state = State.CONNECTING
        self.view: Fields = {}
        self.commands: list[str] = []
        self.games: list[str] = []
        self.dialog: Dialog | None = None
        self._effects = effects
        self._token = token
        self._password = password  # The server's password, not an account's.
        self._needs_password = False  # Whether the open connection is waiting for that password.
        self._unanswered: deque[tuple[str, bool]] = deque()  # Pairs of (verb, by_user).
        self._typed: deque[str] = deque()  # Lines that the user has typed ahead.
        self._last = ""  # The line that was sent last, as it was typed.
        self._exit: Exit | None = None

    @property
    def is_connected(self) -> bool:
        return self.state not in (State.CONNECTING, State.RECONNECTING)

    # Events from the connection.

    def connected(self) -> None:
        """The connection is open, and in JSON mode."""
        if self._password:
            self._send(f"PASSWORD {self._password}")
        else:
            self._resume_session()

    def _resume_session(self) -> None:
        self._send("HELP")
        self._send(f"RESUME {self._token}" if self._token else "STATE")

    def ping(self) -> None:
        self._send("PING")

    def lost(self) -> bool:
        """Returns whether to reconnect."""
        if self._exit:
            self._effects.finish(self._exit)
            return False
        if self.is_connected:
            unsure = self._typed or any(by_user for _, by_user in self._unanswered)
            self._effects.display(
                "Connection lost. Reconnecting..."
                + (" Your last command may not have arrived." if unsure else "")
                + ("" if self._token else " Without a NAME, your game starts afresh.")
            )
        self._unanswered.clear()
        self._typed.clear()
        self._needs_password = False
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
                self._effects.display(line, "error")
            else:
                self._resync()
        self._send_typed()

    def _on_reply(self, reply: Fields, verb: str, by_user: bool) -> None:
        if reply.get("error") == "password_required" or (verb == "PASSWORD" and not by_user):
            self._on_password_reply(reply, verb)
            return
        if by_user or verb == "RESUME":
            self._effects.display(reply["text"], "reply" if reply["ok"] else "error")
        if by_user and verb == "SUBMIT" and self._last.upper() in self.commands:
            self._effects.display(f"That was a guess. For the command, type {self._last.upper()}.")
        if "token" in reply:
            self._set_token(reply["token"])
        if "commands" in reply:
            self.commands = [command["name"] for command in reply["commands"]]
            self.games = reply.get("games", [])
        if "csv" in reply:
            self._save_results(reply)
        if reply["ok"] and verb == "LOGOUT":
            self._set_token("")
        if not reply["ok"]:
            self._on_refusal(reply["error"], verb, by_user)
        elif verb in ("QUIT", "EXIT"):
            self._set_token(self._token if reply.get("registered") else "")
            self._exit = Exit(0)
        elif "view" in reply:
            self._set_view(reply["view"])
        elif verb == "SHUFFLE":
            self.view["letters"] = reply["letters"]
        elif by_user and self.view.get("room") is None:
            self._resync()  # A solo game sends no pushes.
        if verb == "RESUME" and by_user and reply["ok"]:
            self._set_token(self._last.split()[-1])

    def _on_password_reply(self, reply: Fields, verb: str) -> None:
        if reply["ok"]:
            self._resume_session()
            return
        if verb == "PASSWORD":
            self._effects.display(reply["text"], "error")
        else:
            self._effects.display(PASSWORD_NEEDED)
        self._password, self._needs_password = "", True
        self.dialog = Dialog("PASSWORD", from_server=True)

    def _save_results(self, reply: Fields) -> None:
        if path := argument_of(self._last):
            self._effects.save_file(path, reply["csv"])
        else:
            self._effects.display(f"RESULTS {reply['filename']} saves these for a spreadsheet.")

    def _on_refusal(self, error: str, verb: str, by_user: bool) -> None:
        if verb == "RESUME" and not by_user:
            if error == "bad_token":
                self._set_token("")
            elif error == "banned":
                self._token = ""  # The file keeps it, for when the ban is lifted.
            else:  # The database may be down. RESUME may work later, or on another node.
                self._effects.reconnect()
                return
            self._resync()
        elif error in _STALE_VIEW_ERRORS:
            self._resync()

    def _on_push(self, push: Fields) -> None:
        event = push["event"]
        if push["text"] and not push.get("redundant"):
            self._effects.display(push["text"], _PUSH_KINDS.get(event, "push"))
        if event == "closing" and push.get("reason") != "shutdown":
            if push.get("reason") in _REASONS_TO_FORGET_TOKEN:
                self._set_token("")
            self._exit = Exit(1)
        elif "view" in push:
            self._set_view(push["view"])
        elif event in ("room_closed", "stalled"):
            self._resync()

    def _set_view(self, view: Fields) -> None:
        state = state_of(view)
        if sorted(view.get("letters", [])) == sorted(self.view.get("letters", "?")):
            view["letters"] = self.view["letters"]  # Keep the order of the last SHUFFLE.
        self.view, self.state = view, state

    def _resync(self) -> None:
        if ("STATE", False) not in self._unanswered:
            self._send("STATE")

    def _set_token(self, token: str) -> None:
        self._token = token
        self._effects.save_token(token)

    # Events from the keyboard.

    def typed(self, typed: str) -> bool:
        """Returns whether the line was accepted."""
        if self.dialog:
            self._on_answer(self.dialog, typed)
            return True
        if self.state is State.RECONNECTING or len(self._typed) >= MAX_TYPED_AHEAD:
            self._effects.display(
                "The server is not answering, so that was not sent. Ctrl-C exits."
            )
            return False
        self.dialog = dialog_for(expand(typed.strip(), self.view, self.commands))
        if typed.strip() and not self.dialog:
            self._typed.append(typed.strip())
            self._send_typed()
        return True

    def _on_answer(self, dialog: Dialog, answer: str) -> None:
        if dialog.answer(answer):
            return
        self.dialog = None
        if dialog.from_server:
            self._password = argument_of(dialog.line)
            if self._needs_password:
                self._needs_password = False
                self.connected()
        elif dialog.line:
            self.typed(dialog.line)
        else:
            self._effects.display(dialog.problem)

    def _send_typed(self) -> None:
        """What a line means depends on the view, so each waits for the previous reply."""
        while self._typed and self.is_connected and not self._unanswered:
            self._last = self._typed.popleft()
            line = expand(self._last, self.view, self.commands)
            if problem := self._reason_not_to_send(line):
                self._effects.display(problem)
            else:  # The argument of RESULTS is a local path, which the server should not see.
                self._send("RESULTS" if verb_of(line) == "RESULTS" else line, by_user=True)

    def _reason_not_to_send(self, line: str) -> str | None:
        if verb_of(line) == "MODE":
            return "This client keeps to JSON mode. For the server's own lines, use --plain."
        if self.state in (State.YOUR_TURN, State.PASSING) and "legal" in self.view:
            return card_problem(line, self.view)
        return guess_problem(line, self.view, self.commands)

    def _send(self, line: str, by_user: bool = False) -> None:
        self._unanswered.append((verb_of(line), by_user))
        self._effects.send(line)
