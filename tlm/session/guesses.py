"""Bare guesses: in some games, a person need not type SUBMIT before each word."""

from collections.abc import Collection

from tlm.games.game import Game
from tlm.messages import Refusal, Reply
from tlm.rooms.interfaces import RoomHandle
from tlm.typos import intended_command

REMINDER = " Here a word alone is a guess; type commands in capitals or with /, as in /help."


def are_accepted(room: RoomHandle, player: str) -> bool:
    # This stays true after the game ends, because a guess that was being typed at that moment might
    # be a command, such as `leave`.
    return room.game.bare_guesses and room.has_started and room.is_seated(player)


def is_guess(typed: str, game: Game, commands: Collection[str]) -> bool:
    if typed == "" or " " in typed or typed[0] == "/":
        return False
    if not typed.isupper():
        return True
    if typed in commands or not typed.isalpha():
        return False
    # In a competitive game a wrong word costs a point, so a mistyped command is not a guess.
    return game.shared or intended_command(typed, commands) is None


def with_reminder(
    message: Reply | Refusal, typed: str, was_guess: bool, commands: Collection[str]
) -> Reply | Refusal:
    """Add a reminder wherever a guess may have been meant as a command, or the reverse."""
    if isinstance(message, Refusal):
        if message.code == "unknown_command" or (was_guess and message.code != "store_unavailable"):
            return Refusal(message.code, message.text + REMINDER)
    elif was_guess:
        meant = typed.upper() if typed.upper() in commands else None
        if typed.isupper() and not message.fields.get("valid"):
            meant = intended_command(typed, commands)
        if meant:
            return Reply(f"{message.text} (for the command, type {meant})", message.fields)
    return message
