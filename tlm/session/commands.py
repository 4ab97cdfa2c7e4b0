"""Every command of the game port."""

from collections.abc import Callable

from tlm.games.match.wording import RULES
from tlm.messages import Refusal, Reply, quoted
from tlm.session import wire
from tlm.session.help import help_reply
from tlm.session.session import Session
from tlm.session.table import Command, CommandTable, Topic


def _move(verb: str) -> Callable[[Session, str], Reply]:
    return lambda session, typed: session.solo.play(verb, typed)


def _help(session: Session, topic: str) -> Reply:
    return help_reply(COMMANDS, topic)


def _state(session: Session, _: str) -> Reply:
    return session.solo.glance(None)


def _mode(session: Session, typed: str) -> Reply:
    mode = typed.upper()
    if mode not in ("JSON", "TEXT"):
        raise Refusal("bad_arguments", f"{quoted(typed)} is no mode. Use MODE JSON or MODE TEXT.")
    session.encode = wire.as_json if mode == "JSON" else wire.as_text
    return Reply(f"Mode set to {mode}", {"mode": mode.lower()})


def _ping(session: Session, _: str) -> Reply:
    return Reply("PONG")


def _quit(session: Session, _: str) -> Reply:
    score = session.solo.match.score
    session.quitting = True
    return Reply(f"Final score: {score}", {"score": score})


COMMANDS: CommandTable[Session] = CommandTable(
    {
        "TLM": Topic(
            "Three Letter Match",
            (
                Command("SET", "abc", "choose the three letters", _move("SET"), "SET ate"),
                Command("SUBMIT", "word", "play a word", _move("SUBMIT"), "SUBMIT late"),
                Command("LIST", "", "show every answer, which ends the round", _move("LIST")),
            ),
            RULES,
        ),
        "GENERAL": Topic(
            "Anywhere",
            (
                Command("STATE", "", "show your game at a glance", _state),
                Command("HELP", "[topic]", "explain a game or a command", _help, "HELP TLM"),
                Command("MODE", "JSON|TEXT", "choose how the server answers", _mode, "MODE JSON"),
                Command("PING", "", "check that the server is there", _ping),
                Command("QUIT", "", "end your game and disconnect", _quit, aliases=("EXIT",)),
            ),
        ),
    }
)
