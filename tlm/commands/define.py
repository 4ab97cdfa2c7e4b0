"""DEFINE."""

from tlm.dictionary import definitions
from tlm.dictionary.lexicon import Dictionary
from tlm.dictionary.names import slurs
from tlm.games.guess import read_guess
from tlm.messages import Refusal, Reply
from tlm.rooms.interfaces import awaited
from tlm.session.session import Session


async def define(dictionary: Dictionary, session: Session, typed: str) -> Reply:
    await _check_allowed(session)
    word = read_guess(typed)

    def is_shown(word: str) -> bool:
        return word in dictionary or not (word in dictionary.blocked or word in slurs())

    # `definitions.define` strips any regular ending, so it would accept "gooses" unless the
    # dictionary is checked first.
    is_known = word in dictionary or (not dictionary.bundled and is_shown(word))
    senses = [s for s in definitions.define(word) if is_shown(s.word)] if is_known else []
    lines = [
        f"{'' if sense.word == word else f'{sense.word}, '}{sense.part}: {sense.meaning}"
        for sense in senses
    ]
    if senses:
        text = "\n".join([f"{word}:", *(f"  {line}" for line in lines)])
    elif word in dictionary:
        text = f'"{word}" is a word, but this server has no definition of it.'
    else:
        text = f'"{word}" is not in the dictionary.'
    fields = {"word": word, "accepted": word in dictionary}
    return Reply(text, fields | {"senses": [sense._asdict() for sense in senses]})


async def _check_allowed(session: Session) -> None:
    room, player = session.room, session.player
    if room and player and not room.game.allows_lookups and room.is_seated(player.id):
        view = (await awaited(session.state())).fields["view"]
        if view["phase"] == "playing":
            raise Refusal(
                "in_race", "DEFINE is off during this game, because it could test a guess."
            )
