"""The full-screen client's state machine. It does no I/O, so tests can drive it directly."""

import json
from collections import deque
from enum import Enum
from typing import Protocol

from tlm import patches
from tlm.client.answers import AnswerPages
from tlm.client.connection import Exit
from tlm.client.games import GameInfo, read_games
from tlm.client.identity import CONTINUE, Identity, SavedPlayers
from tlm.client.input import argument_of, card_problem, expand, for_server, guess_problem, verb_of
from tlm.client.prompts import PASSWORD_NEEDED, Dialog, Question, dialog_for
from tlm.client.tokens import Player
from tlm.messages import TURNED_AWAY, Fields
from tlm.typos import intended_command

MAX_TYPED_AHEAD = 1000

_VIEW_FIELDS = {"game", "room", "seq", "phase", "players", "you", "turn", "seconds_left"}
_STALE_VIEW_ERRORS = ("not_your_turn", "card_not_held", "illegal_card", "no_pass", "not_in_room")
_PASSING_ERRORS = ("store_unavailable", "room_unavailable", "outcome_unknown")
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
    if view["you"] is None:
        return State.WAITING
    if view["game"] == "hearts":
        if view["to_pass"]:
            return State.PASSING
        return State.YOUR_TURN if view["legal"] else State.WAITING
    between_rounds = view["game"] == "tlm" and view["room"] is not None and view["listed"]
    mine = view["turn"] in (None, view["you"]) and not between_rounds
    return State.YOUR_TURN if mine else State.WAITING


class Effects(Protocol):
    """The I/O that the state machine asks its owner to do."""

    def send(self, line: str) -> None: ...
    def display(self, text: str, kind: str = "notice") -> None: ...
    def save_file(self, path: str, text: str) -> None: ...
    def reconnect(self) -> None: ...
    def finish(self, result: Exit) -> None: ...


class StateMachine:
    """Tracks the game from the server's lines, and turns the user's lines into commands."""

    def __init__(self, effects: Effects, saved: SavedPlayers, password: str = "") -> None:
        self.state = State.CONNECTING
        self.view: Fields = {}
        self.commands: list[str] = []
        self.games: dict[str, GameInfo] = {}
        self.identity = Identity(saved, effects.display)
        self.dialog: Dialog | None = None
        self.is_stalled = False  # The server has stopped the game's clock.
        self._effects = effects
        self._sent_view: Fields | None = None  # As the server last sent it, for the next patch.
        self._password = password  # The server's password, not an account's.
        self._awaits_answer = False  # Whether the open connection is waiting for the user.
        self._unanswered: deque[tuple[str, bool]] = deque()  # Pairs of (verb, by_user).
        self._typed: deque[str] = deque()  # Lines that the user has typed ahead.
        self._last = ""  # The line that was sent last, as it was typed.
        # The date of the daily that was left so that this line could be sent again.
        self._left_daily: str | None = None
        self._answers: tuple[str, AnswerPages] | None = None  # The last LIST, by its substring.
        self._exit: Exit | None = None

    @property
    def is_connected(self) -> bool:
        return self.state not in (State.CONNECTING, State.RECONNECTING)

    @property
    def game(self) -> GameInfo:
        key = self.view.get("game", "")
        return self.games.get(key) or GameInfo(str(key).upper())

    @property
    def question(self) -> Question | None:
        """What the next typed line answers, if it is not a command."""
        return self.dialog.question if self.dialog else self.identity.question

    @property
    def is_queued(self) -> bool:
        return self.identity.player.name in self.view.get("queued", [])

    # Events from the connection.

    def connected(self) -> None:
        """The connection is open, and in JSON mode."""
        self._awaits_answer = self.identity.question is CONTINUE
        if self._awaits_answer:
            return
        if self._password:
            self._send(f"PASSWORD {self._password}")
        else:
            self._resume_session()

    def _resume_session(self) -> None:
        self._send("HELP")
        self._send("ABOUT")
        token = self.identity.player.token
        self._send(f"RESUME {token}" if token else "STATE")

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
                + (
                    ""
                    if self.identity.player.token
                    else " Without a NAME, your game starts afresh."
                )
            )
        self._unanswered.clear()
        self._typed.clear()
        self._awaits_answer = self.is_stalled = False
        self.state = State.RECONNECTING
        return True

    def received(self, line: str) -> None:
        try:
            message = json.loads(line)
            self._track_view(message)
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

    def _track_view(self, message: Fields) -> None:
        """Give a push the view that its patch leads to."""
        if "event" in message and "patch" in message:
            # After a patch that does not fit, no other is applied until a whole view has come.
            before, self._sent_view = self._sent_view, None
            if before is None:
                raise ValueError("a patch with no view before it")
            message["view"] = patches.apply(before, message["patch"])
        if "view" in message:
            self._sent_view = {**message["view"]}  # A copy, because SHUFFLE changes our own.

    def _on_reply(self, reply: Fields, verb: str, by_user: bool) -> None:
        if reply.get("error") == "password_required" or (verb == "PASSWORD" and not by_user):
            self._on_password_reply(reply, verb)
            return
        if reply["ok"] and not by_user and self._rejoin(reply, verb):
            return
        if by_user and self._leave_daily(reply):
            return
        if by_user or verb in ("RESUME", "WATCH", "SIT"):
            self._show_reply(reply, verb, by_user)
        if not reply["ok"]:
            self._on_refusal(reply["error"], verb, by_user)
            return
        was_queued = self.is_queued
        self._note_player(reply, verb, by_user)
        room = self.view.get("room")
        if verb == "RESUME" and not by_user and room and reply["view"]["room"] is None:
            self._effects.display(f"While you were away, you lost your place in room {room}.")
        if "commands" in reply:
            self.commands = [command["name"] for command in reply["commands"]]
        if "csv" in reply:
            self._save_results(reply)
        if verb == "ABOUT" and not by_user:
            self.games = read_games(reply)
        elif verb in ("QUIT", "EXIT"):
            if not reply.get("registered"):
                self.identity.forget()
            self._exit = Exit(0)
        elif "view" in reply:
            self._set_view(reply["view"])
        elif verb == "SHUFFLE" and self.view["game"] == "bee":
            self.view["letters"] = reply["letters"]
        elif by_user and (self.view.get("room") is None or (verb == "NAME" and was_queued)):
            self._resync()  # No push reports a change to a solo game, or a spectator's new name.

    def _rejoin(self, reply: Fields, verb: str) -> bool:
        """The server keeps no place for a spectator, so after a reconnection ask for it again.

        Returns whether a command was sent. The old view stays until the last of them is answered.
        """
        if not self.view.get("room") or self.view["you"] is not None:
            return False
        if verb == "RESUME" and reply["view"]["room"] is None:
            self._send(f"WATCH {self.view['room']}")
        elif verb in ("RESUME", "WATCH") and self.is_queued and reply["view"].get("sit"):
            self._effects.display(reply["text"], "reply")
            self._send("SIT")
        else:
            return False
        return True

    def _leave_daily(self, reply: Fields) -> bool:
        """Leave a daily and retry, if being in it stopped a command from entering another room.

        The daily is saved, so nothing is lost.

        Returns whether the last line will be sent again.
        """
        left, self._left_daily = self._left_daily, None
        if left and not reply["ok"]:  # The other room refused them, so go back to the daily.
            self._typed.appendleft(f"NEW BEE date={left}")
        day = self.view.get("game") == "bee" and self.view["options"].get("date")
        if reply.get("error") != "already_in_room" or not day or left:
            return False
        self._effects.display(f"Leaving the daily. NEW BEE date={day} comes back to it.")
        self._send("LEAVE")
        self._typed.appendleft(self._last)
        self._left_daily = day
        return True

    def _show_reply(self, reply: Fields, verb: str, by_user: bool) -> None:
        player, typed = self.identity.player, self._last
        if reply.get("error") == "bad_token" and not by_user:
            self._effects.display(_why_signed_out(player))
        elif not reply["ok"]:
            self._effects.display(reply["text"], "error")
        elif verb == "LIST" and "common" in reply:
            self._answers = self.view["substring"], (pages := AnswerPages(reply))
            wants_all = argument_of(typed).upper() == "ALL"
            text = pages.all() if wants_all else pages.first(self.view["substring"])
            self._effects.display(text, "reply")
        else:
            is_topic = verb == "HELP" and "commands" not in reply
            self._effects.display(reply["text"], "topic" if is_topic else "reply")
        if by_user and verb == "SUBMIT" and verb_of(typed) != verb:
            meant = typed.upper() if typed.upper() in self.commands else None
            if typed.isupper() and not reply.get("valid"):
                meant = intended_command(typed, self.commands)
            if meant:
                self._effects.display(f"That was a guess. For the command, type {meant}.")

    def _note_player(self, message: Fields, verb: str, by_user: bool) -> None:
        if verb == "LOGOUT":
            self.identity.forget()
        elif "token" in message or verb in ("RESUME", "REGISTER"):
            typed = argument_of(self._last) if verb == "RESUME" and by_user else ""
            token = message.get("token") or typed or self.identity.player.token
            player = Player(token, message["name"], message.get("registered", False))
            self.identity.update(player, by_login=verb == "LOGIN")

    def _on_password_reply(self, reply: Fields, verb: str) -> None:
        if reply["ok"]:
            self._resume_session()
            return
        if verb == "PASSWORD":
            self._effects.display(reply["text"], "error")
        else:
            self._effects.display(PASSWORD_NEEDED)
        self._password, self._awaits_answer = "", True
        self.dialog = Dialog("PASSWORD", from_server=True)

    def _save_results(self, reply: Fields) -> None:
        if path := argument_of(self._last):
            self._effects.save_file(path, reply["csv"])
        else:
            self._effects.display(f"RESULTS {reply['filename']} saves these for a spreadsheet.")

    def _on_refusal(self, error: str, verb: str, by_user: bool) -> None:
        if verb == "RESUME" and not by_user:
            if error == "bad_token":
                self.identity.forget()
            elif error == "banned":
                self.identity.set_aside()  # The ban may be lifted.
            else:  # The database may be down. RESUME may work later, or on another node.
                self._effects.reconnect()
                return
            self._resync()
        elif verb in ("WATCH", "SIT") and not by_user:
            if error in _PASSING_ERRORS:
                self._effects.reconnect()
            else:
                self._resync()
        elif error in _STALE_VIEW_ERRORS:
            self._resync()

    def _on_push(self, push: Fields) -> None:
        event = push["event"]
        if event == "closing":
            self._on_closing(push.get("reason"), push["text"])
            return
        if push["text"] and not push.get("redundant"):
            self._effects.display(_text_of(push), _PUSH_KINDS.get(event, "push"))
        if event in ("stalled", "unstalled", "room_closed"):
            self.is_stalled = event == "stalled"
        if event == "named":
            self._note_player(push, "", by_user=False)
        elif "view" in push and self.is_connected:  # Otherwise a reply will bring a later view.
            self._set_view(push["view"])
        elif event in ("room_closed", "stalled"):
            self._resync()

    def _on_closing(self, reason: str | None, text: str) -> None:
        player = self.identity.player
        if reason == "resumed":
            # Reconnecting would take the player back, and the two clients would fight over them.
            self._effects.display(
                f"{player.name} has signed in somewhere else, so this client has stopped."
                " To play here instead, run it again and "
                + (f"type LOGIN {player.name}." if player.registered else "continue.")
            )
        else:
            self._effects.display(text, "push")
        if reason in ("erased", "reset") or (reason == "resumed" and player.registered):
            self.identity.forget()
        if reason != "shutdown":
            self._exit = Exit(1)

    def _set_view(self, view: Fields) -> None:
        state = state_of(view)
        is_bee = view["game"] == self.view.get("game") == "bee"
        if is_bee and sorted(view["letters"]) == sorted(self.view["letters"]):
            view["letters"] = self.view["letters"]  # Keep the order of the last SHUFFLE.
        self.is_stalled &= view["room"] == self.view.get("room")
        self.view, self.state = view, state

    def _resync(self) -> None:
        if ("STATE", False) not in self._unanswered:
            self._send("STATE")

    # Events from the keyboard.

    def typed(self, typed: str) -> bool:
        """Returns whether the line was accepted."""
        if self.dialog:
            self._on_answer(self.dialog, typed)
            return True
        if self.identity.question and self.identity.answer(typed):
            self._carry_on()
            return True
        if self.state is State.RECONNECTING or len(self._typed) >= MAX_TYPED_AHEAD:
            self._effects.display(
                "The server is not answering, so that was not sent. Ctrl-C exits."
            )
            return False
        self.dialog = dialog_for(expand(typed.strip(), self.view, self.game, self.commands))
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
            self._carry_on()
        elif dialog.line:
            self.typed(dialog.line)
        else:
            self._effects.display(dialog.problem)

    def _carry_on(self) -> None:
        if self._awaits_answer:
            self.connected()

    def _send_typed(self) -> None:
        """Send typed lines one at a time, because what each means depends on the previous reply."""
        while self._typed and self.is_connected and not self._unanswered:
            self._last = self._typed.popleft()
            line = expand(self._last, self.view, self.game, self.commands)
            if problem := self._reason_not_to_send(line):
                self._effects.display(problem)
            elif page := self._next_answers(line):
                self._effects.display(page, "reply")
            else:
                self._send(for_server(line), by_user=True)

    def _next_answers(self, line: str) -> str | None:
        """LIST MORE and LIST ALL go on from the last LIST, if it was of this round."""
        if not (self._answers and verb_of(line) == "LIST" and self.view.get("listed")):
            return None
        substring, pages = self._answers
        show = {"MORE": pages.more, "ALL": pages.all}.get(argument_of(line).upper())
        return show() if show and substring == self.view["substring"] else None

    def _reason_not_to_send(self, line: str) -> str | None:
        if verb_of(line) == "MODE":
            return "This client keeps to JSON mode. For the server's own lines, use --plain."
        if self.state in (State.YOUR_TURN, State.PASSING) and self.view["game"] == "hearts":
            return card_problem(line, self.view)
        return guess_problem(line, self.view, self.commands)

    def _send(self, line: str, by_user: bool = False) -> None:
        self._unanswered.append((verb_of(line), by_user))
        self._effects.send(line)


def _text_of(push: Fields) -> str:
    """A push's text, without the hand and the choices that the panel shows on each turn."""
    text: str = push["text"]
    view = push.get("view", {})
    if view.get("game") == "hearts" and view["legal"]:
        for part in push.get("parts", []):
            if part["event"] == "turn_began":
                text = text.replace(part["text"], "Your turn.")
    return text


def _why_signed_out(player: Player) -> str:
    if player.registered:
        return (
            f"{player.name} is signed out here, perhaps by a LOGIN somewhere else."
            f" To come back, type LOGIN {player.name}."
        )
    return (
        f"The server no longer knows {player.name or 'the saved player'}, so you start afresh."
        " NAME takes a name, and LOGIN returns to an account."
    )
