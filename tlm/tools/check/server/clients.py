"""The checks of several clients, at once and one after another."""

from tlm.tools.check.results import Failed, Group
from tlm.tools.check.server.attempt import Attempt

CLIENTS = Group[Attempt]("clients")


@CLIENTS.check(
    "three clients are served at once",
    "The server serves one client to the end before it calls accept() again. Give each a thread or"
    " a process, or watch all the sockets with select() or poll().",
)
async def at_once(attempt: Attempt) -> None:
    games = [await attempt.start_round(name) for name in "ABC"]
    await games[0].submit(attempt.words.not_a_word)


@CLIENTS.check(
    "the server goes on after its client has left",
    "accept() belongs in a loop, and QUIT must close one socket, not end the program.",
)
async def one_after_another(attempt: Attempt) -> None:
    await (await attempt.start_game("A")).quit()
    await attempt.leave()
    await attempt.start_game("B")


@CLIENTS.check(
    "a new client begins a new game",
    "The score or the used words are global, or a client's slot is used again without being"
    " cleared.",
    needs="clients-one-after-another",
)
async def fresh(attempt: Attempt) -> None:
    style = attempt.style
    first = await attempt.start_game("A")
    await first.submit(attempt.words.word(1))
    await attempt.leave()
    second = await attempt.start_game("B")
    if style.remembers:
        raise Failed("Expected the same moves to give each new client the same score.")
    if (score := await second.score()) != style.scores[0]:
        raise Failed(f"Expected B's first word to give {style.scores[0]}, as A's did, not {score}.")


@CLIENTS.check(
    "one client's QUIT does not disturb another",
    "QUIT ends the whole program, or closes the wrong socket after the list of clients has moved.",
    needs="clients-at-once clients-one-after-another",
)
async def quit_(attempt: Attempt) -> None:
    first, second = await attempt.start_round("A"), await attempt.start_round("B")
    await first.quit()
    first.drop()
    await second.pause()
    await second.submit(attempt.words.word(0))


@CLIENTS.check(
    "each client has its own score and used words",
    "They are global or static, so all clients share them. Keep them in a struct for each"
    " connection.",
    needs="clients-quit",
)
async def own_score(attempt: Attempt) -> None:
    words, gain = attempt.words, attempt.gain
    first, second = await attempt.start_round("A"), await attempt.start_round("B")
    await first.submit(words.word(0))
    await first.submit(words.word(1))
    await second.submit(words.word(0))
    scores = await first.score(), await second.score()
    if scores[0] - scores[1] != gain:
        raise Failed(
            f"Expected A, with two words, to be {gain} ahead of B, with one. Their scores are"
            f" {scores[0]} and {scores[1]}."
        )


@CLIENTS.check(
    "each client has its own substring and round",
    "The substring, or the flag that LIST sets, is shared by all clients.",
    needs="clients-at-once",
)
async def own_round(attempt: Attempt) -> None:
    words, gain = attempt.words, attempt.gain
    second = await attempt.start_round("B")
    first = await attempt.start_game("A")
    await second.set(words.other_substring)
    if attempt.has_passed("rules-list"):
        await second.ask("LIST")
    await first.submit(words.word(1))
    await first.expect_change(gain, "for A's second word, whatever B does")


@CLIENTS.check(
    "a client that stops in mid-line does not hold up the others",
    "The server reads on until it has a whole line, and serves nobody meanwhile. After select(),"
    " read once, and keep the part in that client's buffer.",
    needs="clients-at-once",
)
async def slow_client(attempt: Attempt) -> None:
    first, second = await attempt.start_round("A"), await attempt.start_round("B")
    first.send(b"SUBMIT ")
    await first.pause()
    try:
        await second.submit(attempt.words.word(0))
    finally:
        first.send(attempt.words.word(1).encode() + b"\n")
    await first.read(attempt.style.patience)


@CLIENTS.check(
    "the server survives clients that go without QUIT",
    "recv() returns 0 when a client has closed, and -1 after a reset: close that socket and go on."
    " A send() to a closed socket raises SIGPIPE, which ends a C program unless it is ignored.",
    needs="clients-one-after-another",
)
async def dropped(attempt: Attempt) -> None:
    game = await attempt.start_round("A")
    game.note("closed")
    game.drop()
    await game.pause()
    game = await attempt.start_round("B")
    listing = "LIST\n" if attempt.has_passed("rules-list") else ""
    game.send_and_drop(f"SUBMIT {attempt.words.word(0)}\n{listing}".encode())
    await game.pause()
    await game.pause()
    await attempt.start_game("C")
