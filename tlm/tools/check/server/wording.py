"""The checks of the example's exact replies, which count only under --strict."""

import re

from tlm.games.match.rules import Verdict, verdict_reply
from tlm.tools.check.peer import excerpt
from tlm.tools.check.results import ADVICE_GROUP, Failed, Group
from tlm.tools.check.server.attempt import Attempt

WORDING = Group[Attempt](ADVICE_GROUP)
_CAUSE = "The wording is the server's own, which is fine unless the course asks for the example's."


def _expect(reply: bytes, text: str) -> None:
    if reply.rstrip(b"\r\n") != text.encode():
        raise Failed(f"Expected {excerpt(text.encode())}.")


@WORDING.check("SET is answered as in the example", _CAUSE)
async def set_(attempt: Attempt) -> None:
    game, substring = await attempt.start_round(), attempt.words.other_substring
    _expect(await game.set(substring), f'Substring set to "{substring}"')


@WORDING.check("SUBMIT is answered as in the example", _CAUSE)
async def submit(attempt: Attempt) -> None:
    game, words = await attempt.start_round(), attempt.words
    moves: list[tuple[str, Verdict, int]] = [
        (words.word(0), "valid", 1),
        (words.other_word, "missing substring", 0),
        (words.not_a_word, "not in dictionary", -1),
        (words.word(0), "already submitted", -1),
    ]
    for word, verdict, score in moves:
        _expect(await game.submit(word), verdict_reply(word, verdict, words.substring, score).text)


@WORDING.check("LIST is answered as in the example", _CAUSE, needs="rules-list")
async def list_(attempt: Attempt) -> None:
    game = await attempt.start_round()
    heading = f'Words containing "{attempt.words.substring}": '.encode()
    if not re.fullmatch(re.escape(heading) + rb"[^\s,]+(, [^\s,]+)*\r?\n?", await game.ask("LIST")):
        raise Failed(f"Expected one line: {excerpt(heading)}, then the words with commas between.")


@WORDING.check("QUIT is answered as in the example, and closes the connection", _CAUSE)
async def quit_(attempt: Attempt) -> None:
    game = await attempt.start_game()
    _expect(await game.quit(), "Final score: 1")
    if not await game.wait_for_close():
        raise Failed("Expected the connection to be closed.", "Call close() after the final score.")
