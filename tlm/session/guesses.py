"""Bare guesses: in some games, a person need not type SUBMIT before each word."""

from tlm.messages import Refusal, Reply
from tlm.rooms.interfaces import RoomHandle

REMINDER = " Here a word alone is a guess; type commands in capitals or with /, as in /help."


def are_accepted(room: RoomHandle, player: str) -> bool:
    # This holds after the end too, as a word that was being typed then might be `leave`.
    return room.game.bare_guesses and room.has_started and room.is_seated(player)


def is_guess(typed: str) -> bool:
    return typed != "" and " " not in typed and not typed.isupper() and typed[0] != "/"


def with_reminder(message: Reply | Refusal, typed: str, is_command: bool) -> Reply | Refusal:
    """Add a reminder wherever a guess may have been meant as a command, or the reverse."""
    if isinstance(message, Refusal):
        if message.code == "unknown_command" or (
            is_guess(typed) and message.code != "store_unavailable"
        ):
            return Refusal(message.code, message.text + REMINDER)
    elif is_command and is_guess(typed):
        return Reply(f"{message.text} (for the command, type {typed.upper()})", message.fields)
    return message
