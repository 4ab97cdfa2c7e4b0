"""The questions that finish a command whose password or token was left out."""

from typing import NamedTuple

from tlm.client.shorthand import argument_of, verb_of

LOCKED = "This server has a password."


class Question(NamedTuple):
    prompt: str
    secret: bool = True


SERVER_PASSWORD = Question("Server password: ")
_PASSWORD = Question("Password: ")
_AGAIN = Question("The same again: ")  # No e-mail can put a slip right.
_QUESTIONS = {
    "LOGIN": (Question("Name: ", secret=False), _PASSWORD),
    "REGISTER": (Question("New password: "), _AGAIN),
    "PASSWORD": (SERVER_PASSWORD,),
    "ADMIN": (Question("Operator's token: "),),
}


class Asking:
    def __init__(self, opening: str, *questions: Question, at_the_door: bool = False) -> None:
        self.at_the_door = at_the_door  # Whether the server asks, rather than the user.
        self.line = ""  # The whole command, once there is one.
        self.problem = ""  # Or why there is none.
        self._words = [opening]
        self._questions = list(questions)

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


def at_the_door() -> Asking:
    return Asking("PASSWORD", SERVER_PASSWORD, at_the_door=True)


def for_line(line: str) -> Asking | None:
    """What a command still lacks, if that includes a secret."""
    verb, given = verb_of(line), argument_of(line).split()
    if verb == "LOGIN" and len(given) == 1:
        return Asking(f"LOGIN {given[0]}", _PASSWORD)
    return Asking(verb, *_QUESTIONS[verb]) if verb in _QUESTIONS and not given else None
