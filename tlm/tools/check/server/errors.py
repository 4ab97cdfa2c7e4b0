"""The checks of bad input. Any wording will do, and whether it costs a point is left open."""

from tlm.tools.check.peer import Transcript, excerpt
from tlm.tools.check.results import Failed, Group
from tlm.tools.check.server.attempt import Attempt, Game

ERRORS = Group[Attempt]("errors")
SET_SAMPLES = 20  # Enough to see every reply of a server that picks one of a few at random.


async def _sample_good_sets(attempt: Attempt) -> None:
    if len(attempt.style.set_replies) < SET_SAMPLES:
        game = await attempt.start_round()
        while len(attempt.style.set_replies) < SET_SAMPLES:
            await game.set(attempt.words.substring)
        await attempt.next_client()
        attempt.transcript = Transcript()


async def _expect_error(attempt: Attempt, game: Game, line: str) -> None:
    style, command = attempt.style, excerpt(line.encode() + b"\n")
    reply = await game.try_to_ask(line)
    if not reply:
        raise game.no_reply(command)
    if not reply.rstrip(b"\0").removesuffix(style.prompt).strip():
        raise Failed(f"Expected an error for {command}, but the reply says nothing.")
    # A server may echo what it was sent, or the three letters that it cut from it.
    echoed = [part for word in line.lower().split()[1:] for part in (word, word[:3])]
    if style.template(reply, *echoed) in {style.template(r, *echoed) for r in style.set_replies}:
        raise Failed(
            f"Expected an error for {command}, but the reply is the same as for a valid SET."
        )


async def _expect_errors(attempt: Attempt, *lines: str) -> None:
    """Each gets an error, and the connection stays in use."""
    await _sample_good_sets(attempt)
    game = await attempt.start_game()
    for line in lines:
        await _expect_error(attempt, game, line)
    await game.set(attempt.words.substring)


@ERRORS.check(
    "SUBMIT and LIST before any SET are answered, and earn nothing",
    "Test whether a substring has been set. Every word contains the empty string.",
)
async def before_set(attempt: Attempt) -> None:
    game = await attempt.connect("A")
    await game.ask("LIST")
    # If clients share the substring by mistake, this leaves one that B's word does not contain.
    await game.set(attempt.words.substring)
    await attempt.next_client()
    game = await attempt.connect("B")
    await _expect_error(attempt, game, f"SUBMIT {attempt.words.other_word}")
    await game.set(attempt.words.substring)
    await game.submit(attempt.words.word(0))
    style = attempt.style
    if attempt.can_follow_score and not style.remembers and await game.score() > style.scores[0]:
        raise Failed("Expected no point for a word that came before any SET.")


@ERRORS.check(
    "a substring that is too short or too long is refused",
    'Test that the length is exactly 3 before you keep it. sscanf("%3s") and strncpy() cut a longer'
    " one short silently.",
)
async def wrong_length(attempt: Attempt) -> None:
    await _sample_good_sets(attempt)
    word = attempt.words.word(0)
    for substring in (word[-2:], word.ljust(4, "s")[:4]):
        game = await attempt.start_game(other=True)
        await _expect_error(attempt, game, f"SET {substring}")
        await game.submit(word)
        if attempt.can_follow_score and attempt.has_passed("rules-missing-substring"):
            await game.expect_no_gain(f'for "{word}", as "{substring}" is not a valid substring')
        await attempt.next_client()


@ERRORS.check(
    "a substring or word with something other than letters is refused",
    "Test each character with isalpha(). isalnum() lets digits through.",
)
async def non_letters(attempt: Attempt) -> None:
    first, last = attempt.words.substring[0], attempt.words.substring[2]
    word = attempt.words.word(1)
    lines = f"SET {first}1{last}", f"SET {first}-{last}", f"SUBMIT {word[0]}4{word[1:]}"
    await _expect_errors(attempt, *lines)


@ERRORS.check(
    "an empty line gets an error",
    "An empty line has no first word, so strtok() returns NULL and split() an empty list. It"
    " needs a reply too, or a client that waits for one hangs.",
)
async def empty_line(attempt: Attempt) -> None:
    await _expect_errors(attempt, "")


@ERRORS.check(
    "SET or SUBMIT with nothing after it gets an error",
    "The argument is missing, so strtok() returns NULL, and sscanf() leaves the last one in place.",
)
async def no_argument(attempt: Attempt) -> None:
    await _expect_errors(attempt, "SUBMIT", "SET")


@ERRORS.check(
    "an unknown command gets an error",
    "The chain of ifs needs a last else, which replies and carries on.",
)
async def unknown_command(attempt: Attempt) -> None:
    await _expect_errors(attempt, "JUMP", f"JUMP {attempt.words.substring}")
