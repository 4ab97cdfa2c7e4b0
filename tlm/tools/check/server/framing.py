"""The checks of how bytes become lines, in both directions."""

import re

from tlm.tools.check.peer import excerpt
from tlm.tools.check.results import Failed, Group
from tlm.tools.check.server.attempt import Attempt, Game

FRAMING = Group[Attempt]("framing")
MAX_MESSAGE = 512  # Counting the newline, which is the most lenient reading of the limit.


async def _sample_replies(attempt: Attempt) -> list[bytes]:
    words, game = attempt.words, await attempt.start_round()
    lines = [f"SET {words.substring}", *(f"SUBMIT {w}" for w in (words.word(0), words.not_a_word))]
    # A reply that is missing or cut off is another check's failure.
    lines += ["JUMP"] * attempt.has_passed("errors-unknown-command")
    lines += ["LIST"] * attempt.has_passed("rules-list-complete")
    return [*[await game.ask(line) for line in lines], await game.quit()]


@FRAMING.check(
    "every reply ends in a newline",
    "TCP does not mark where a message ends. Without the \\n, a client cannot know that the reply"
    " is whole.",
)
async def newline(attempt: Attempt) -> None:
    for reply in await _sample_replies(attempt):
        text = re.sub(rb"\x1b\[[\d;]*m", b"", reply.partition(b"\0")[0])
        if text and not text.removesuffix(attempt.style.prompt).endswith(b"\n"):
            raise Failed(f"Expected a newline at the end of {excerpt(reply)}.")


@FRAMING.check(
    "replies are plain ASCII",
    "A \\x00 is the end of a C string or an unused part of a buffer: send strlen() bytes, not"
    " sizeof. A byte from \\x80 up belongs to an accent, a curly quote or an emoji.",
)
async def ascii_(attempt: Attempt) -> None:
    for reply in await _sample_replies(attempt):
        # A list is as ASCII as the dictionary that the course hands out.
        is_list = reply.lower().count(attempt.words.substring.encode()) > 3
        if found := re.search(rb"\0" if is_list else rb"[\0\x80-\xff]", reply):
            raise Failed(f"Expected only text, but there is {excerpt(found[0])} in a reply.")


async def _read_moves(attempt: Attempt, game: Game, points: int) -> None:
    if not (reply := await game.read(attempt.style.patience)):
        raise game.no_reply("those bytes")
    game.look_for_score(reply)
    # A second reply may be slow in coming.
    if not game.has_shown_change(points) and (more := await game.read(attempt.style.patience)):
        game.look_for_score(more)


@FRAMING.check(
    "two commands in one write are both carried out",
    "TCP is a stream: two commands arrived in one read. Add what recv() returns to a buffer, and"
    " take every whole line out of it.",
    needs="rules-valid-word",
)
async def joined(attempt: Attempt) -> None:
    game = await attempt.start_game()
    game.send(f"SUBMIT {attempt.words.word(1)}\nSUBMIT {attempt.words.word(2)}\n".encode())
    await _read_moves(attempt, game, 2)
    await game.expect_change(2, "for the two words")


@FRAMING.check(
    "a command that arrives in pieces is carried out",
    "TCP is a stream: one command arrived in three reads. Keep what recv() returns in a buffer"
    " until the newline has come.",
    needs="rules-valid-word",
)
async def split(attempt: Attempt) -> None:
    game, word = await attempt.start_game(), attempt.words.word(1).encode()
    for piece in (b"SUB", b"MIT " + word[:2]):
        game.send(piece)
        await game.pause()
    game.send(word[2:] + b"\n")
    await _read_moves(attempt, game, 1)
    await game.expect_change(1, "for the word")


@FRAMING.check(
    f"a message of {MAX_MESSAGE} bytes is taken as one command",
    f"A buffer is too small. The line needs {MAX_MESSAGE} bytes and one more for the \\0, and so"
    " does any array that the word or the reply is copied into.",
)
async def longest_message(attempt: Attempt) -> None:
    style, words = attempt.style, attempt.words
    game = await attempt.start_round()
    # The rest of a line that was cut in two would get the reply to an unknown command.
    unknown = b""
    if attempt.has_passed("errors-unknown-command"):
        unknown = await game.ask("z" * 30)
    game.send(b"SUBMIT ".ljust(MAX_MESSAGE - 1, b"z") + b"\n")
    if not (reply := await game.read(style.patience)):
        raise game.no_reply(f"a line of {MAX_MESSAGE} bytes")
    whole, part = (re.sub(r"z+\.*", "", style.template(text)) for text in (reply, unknown))
    if part and whole != part and whole.endswith(part):
        raise Failed("Expected one reply, but the end of the line was taken for another command.")
    await game.submit(words.word(0))
    if not attempt.has_passed("rules-valid-word"):
        return
    # If the server skips extra spaces, they can make a valid move as long as is allowed.
    for spaces in (3, MAX_MESSAGE - len(f"SUBMIT {words.word(1)}\n")):
        await attempt.next_client()
        game = await attempt.start_game()
        await game.try_to_ask(f"SUBMIT {' ' * spaces}{words.word(1)}")
        if spaces > 3:
            await game.expect_change(1, f"for a valid word on a line of {MAX_MESSAGE} bytes")
        elif game.is_closed or await game.change() != 1:
            return


@FRAMING.check(
    "a line that is far too long, or is not text, does not stop the server",
    "The bytes ran past the end of a buffer, or could not be decoded. Refuse such a line or close"
    " that connection, but go on serving the others.",
    needs="clients-one-after-another clients-dropped",
)
async def garbage(attempt: Attempt) -> None:
    for name, line in (("A", b"SUBMIT \xff\xfe\x00\x80"), ("B", b"SUBMIT " + b"z" * 5000)):
        game = await attempt.start_round(name)
        game.send(line + b"\n")
        await game.read(attempt.style.silence)
        await attempt.leave()
    await attempt.start_game("C")
