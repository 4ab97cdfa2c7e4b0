"""The checks of a client."""

from itertools import islice, product
from string import ascii_lowercase

from tlm.tools.check.client.script import PAUSE, Script
from tlm.tools.check.peer import excerpt
from tlm.tools.check.results import Failed, Group

RULES, FRAMING, ERRORS = Group[Script]("rules"), Group[Script]("framing"), Group[Script]("errors")


@RULES.check(
    "a line of standard input is sent to the server",
    "Read a line from standard input, and send() it. Output to a socket's FILE needs fflush().",
)
async def sends(script: Script) -> None:
    script.type("SET ate")
    if not await script.has_spoken():
        script.greets = True  # The client may be waiting for a greeting, so send one.
        script.send(b"Welcome\n")
    await script.expect_command("SET ate")


@RULES.check(
    "each reply is shown",
    "Print what recv() returned, and flush it. Without a \\0 after those bytes, the end of an"
    " earlier reply is printed too.",
    needs="rules-sends",
)
async def shows_replies(script: Script) -> None:
    await script.begin()
    await script.exchange("SUBMIT late", b'"late" is valid! +1 point. Score: 1')
    await script.exchange("SET cat", b'Substring set to "cat"')
    await script.pause()
    if script.program.output.data.count(b"Score: 1") > 1:
        raise Failed("Expected each reply once, but a part of an earlier one was shown again.")


@RULES.check(
    "the server judges the words, not the client",
    "The client looks words up or keeps the score. It should only pass lines on.",
    needs="rules-shows-replies",
)
async def no_dictionary(script: Script) -> None:
    await script.begin()
    await script.exchange("SUBMIT xate", b'"xate" is valid! +1 point. Score: 41')
    await script.exchange("SUBMIT late", b'"late" is not in the dictionary. -1 point. Score: 40')
    script.type("LIST")
    await script.expect_command("LIST")
    script.send(b'Words containing "ate": zzate\n')
    await script.expect_shown(b"zzate")


@RULES.check(
    "QUIT shows the final score, and ends the client",
    "Send QUIT, read the reply, and only then close the socket and return.",
    needs="rules-shows-replies",
)
async def quit_(script: Script) -> None:
    await script.begin()
    script.type("QUIT")
    await script.expect_command("QUIT")
    script.send(b"Final score: 7\n")
    script.close()
    await script.expect_shown(b"Final score: 7")
    await script.expect_end("after QUIT")


@FRAMING.check(
    "each command ends in a newline, with nothing after it",
    "Send the \\n, which input() and readLine() leave out. Send strlen() bytes, not the whole"
    " buffer.",
    needs="rules-sends",
)
async def newline(script: Script) -> None:
    script.type("SET ate")
    line = await script.expect_command("SET ate") + await script.receive(PAUSE)
    if line.lower() not in (b"set ate\n", b"set ate\r\n"):
        raise Failed(f"Expected 'SET ate\\n', but got {excerpt(line)}.")


@FRAMING.check(
    "a reply that arrives in pieces is shown whole",
    "TCP is a stream: one reply arrived in three reads. Read on until its newline has come.",
    needs="rules-shows-replies",
)
async def split(script: Script) -> None:
    await script.begin()
    script.type("SUBMIT late")
    await script.expect_command("SUBMIT late")
    pieces = b'"late" is va', b"lid! +1 poi", b"nt. Score: 1\n"
    for piece in pieces:
        script.send(piece)
        await script.pause()
    await script.expect_shown(b"".join(pieces).strip())


@FRAMING.check(
    "two replies in one read are both shown",
    "TCP is a stream: two replies arrived in one read. Keep what follows the first newline.",
    needs="rules-shows-replies",
)
async def joined(script: Script) -> None:
    await script.begin()
    script.type("SUBMIT late")
    await script.expect_command("SUBMIT late")
    script.send(b'"late" is valid! +1 point. Score: 1\n"rate" is valid! +1 point. Score: 2\n')
    await script.expect_shown(b"Score: 1")
    script.type("SUBMIT rate")  # A client that takes one reply for each command now wants another.
    await script.expect_shown(b'"rate" is valid! +1 point. Score: 2')


@FRAMING.check(
    "a long LIST is shown whole",
    "A list can be hundreds of kilobytes, and one recv() returns only a part. Read on until the"
    " newline has come.",
    needs="rules-shows-replies",
)
async def long_list(script: Script) -> None:
    await script.begin()
    script.type("LIST")
    await script.expect_command("LIST")
    words = [f"{''.join(start)}ate" for start in islice(product(ascii_lowercase, repeat=4), 12_000)]
    script.send(f'Words containing "ate": {", ".join(words)}\n'.encode())
    await script.shows(words[-1].encode())
    # A client may print something of its own between two reads, and so break a few words.
    if (shown := script.program.output.data.count(b"ate")) < 0.98 * len(words):
        raise Failed(f"Expected {len(words):,} words, but the client showed about {shown:,}.")


@ERRORS.check(
    "the client ends when the server closes the connection",
    "recv() returns 0 once the server has closed: say so, and end. A send() after that raises"
    " SIGPIPE.",
    needs="rules-shows-replies",
)
async def early_close(script: Script) -> None:
    await script.begin()
    script.type("SUBMIT late")
    await script.expect_command("SUBMIT late")
    script.close()
    if not await script.program.wait(PAUSE):
        script.type("SUBMIT rate")  # A client with two threads may be waiting for the keyboard.
    await script.expect_end("once the server had closed")


@ERRORS.check(
    "at the end of its input, the client shows the last reply and ends",
    "At the end of input, fgets() returns NULL and read() returns 0. Stop reading there, but wait"
    " for the replies that are due.",
    needs="rules-shows-replies",
)
async def end_of_input(script: Script) -> None:
    await script.begin()
    script.type("SUBMIT late")
    script.end_input()
    await script.expect_command("SUBMIT late")
    await script.pause()
    script.send(b'"late" is valid! +1 point. Score: 1\n')
    await script.expect_shown(b"Score: 1")
    if line := (await script.receive()).strip(b"\0"):
        if line.strip().upper() != b"QUIT":
            raise Failed(f"Expected nothing more, or QUIT, but the client sent {excerpt(line)}.")
        script.send(b"Final score: 1\n")
    if line or script.has_stopped_sending:
        script.close()
    await script.expect_end("at the end of its input")


CHECKS = [*RULES, *FRAMING, *ERRORS]
BY_ID = {check.id: check for check in CHECKS}
