"""Three Letter Match alone, which is the game that every connection starts in."""

from collections.abc import Callable

from tlm.dictionary.lexicon import Dictionary
from tlm.games.match.race import pick_substring
from tlm.games.match.rules import SoloEvent, SoloMatch, list_reply, verdict_reply
from tlm.messages import Refusal, Reply, plural
from tlm.rooms.context import RoomContext
from tlm.rooms.interfaces import Answer
from tlm.session.session import Session


def submit(dictionary: Dictionary, session: Session, typed: str) -> Answer:
    match = session.match
    move = match.submit(typed, dictionary)
    return _play(
        session, move, lambda: verdict_reply(move.word, move.verdict, match.substring, match.score)
    )


def set_(session: Session, typed: str) -> Answer:
    move = session.match.set_substring(typed)
    reply = Reply(f'Substring set to "{move.substring}"', {"substring": move.substring})
    return _play(session, move, lambda: reply)


def list_(dictionary: Dictionary, session: Session, _: str) -> Answer:
    move = session.match.list_words(dictionary)
    return _play(session, move, lambda: list_reply(move.substring, dictionary))


def suggest(context: RoomContext, session: Session, _: str) -> Reply:
    match = session.match
    used = {*match.spent, match.substring or ""}
    if any(len(word) >= 3 for word in context.dictionary.common):
        substring = pick_substring(used, context.for_rules())
        if substring not in used:
            return Reply(f"Try SET {substring}", {"substring": substring})
    raise Refusal("no_puzzle", "This dictionary suggests nothing new. SET letters of your own.")


def _play(session: Session, move: SoloEvent, reply: Callable[[], Reply]) -> Answer:
    """Commit before reply: a named player's move is on disk before it counts."""
    if session.player is None:  # Nobody could come back to this game, so it is not saved.
        session.match.apply(move)
        return reply()
    return session.player.solo.commit(move, reply, session.origin)


async def again(session: Session, _: str) -> Reply:
    match, player = session.match, session.player
    if match.substring is not None:  # A game with no move in it is new already.
        if player:
            player.solo = await player.solo.end()
        session.match = player.solo.match if player else SoloMatch(match.seq + 1)
    text = f"That game ended on {plural(match.score, 'point')}. A new one begins: SET a substring."
    return Reply(text, {"score": match.score})
