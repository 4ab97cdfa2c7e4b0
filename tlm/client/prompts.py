"""Prompts for the password or token that was left out of a command."""

from typing import NamedTuple

from tlm.client.input import argument_of, verb_of

PASSWORD_NEEDED = "This server has a password."


class Question(NamedTuple):
    prompt: str
    secret: bool = True


SERVER_PASSWORD = Question("Server password: ")
_AGAIN = Question("The same again: ")  # Asked twice, because there is no password reset by e-mail.
_QUESTIONS = {
    "LOGIN": (Question("Name: ", secret=False), Question("Password: ")),
    "REGISTER": (Question("New password: "), _AGAIN),
    "PASSWORD": (SERVER_PASSWORD,),
    "ADMIN": (Question("Operator's token: "),),
}


class Dialog:
    """A series of questions whose answers complete one command."""

    def __init__(self, verb: str, *given: str, from_server: bool = False) -> None:
        self.from_server = from_server  # Whether the server demanded it, or the user began it.
        self.line = ""  # The complete command, once every question is answered.
        self.problem = ""  # Why the dialog ended without a command.
        self._words = [verb, *given]
        self._questions = list(_QUESTIONS[verb][len(given) :])

    @property
    def question(self) -> Question:
        return self._questions[0]

    def answer(self, typed: str) -> bool:
        """Returns whether there is another question."""
        question, answer = self._questions.pop(0), typed.strip()
        if not answer:
            self.problem = "Cancelled."
        elif question is not _AGAIN:
            self._words.append(answer)
        elif answer != self._words[-1]:
            self.problem = "The two passwords differ, so nothing was sent."
        if not (self.problem or self._questions):
            self.line = " ".join(self._words)
        return not (self.problem or self.line)


def dialog_for(line: str) -> Dialog | None:
    """The dialog that asks for a command's missing secret, or None if nothing is missing."""
    verb, given = verb_of(line), argument_of(line).split()
    is_incomplete = not given or (verb == "LOGIN" and len(given) == 1)
    return Dialog(verb, *given) if verb in _QUESTIONS and is_incomplete else None
