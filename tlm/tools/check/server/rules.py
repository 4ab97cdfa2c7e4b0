"""The checks of scoring, rounds, LIST and QUIT."""

import re

from tlm.dictionary.spelling import fold
from tlm.tools.check.results import Failed, Group, Undecided
from tlm.tools.check.server.attempt import Attempt
from tlm.tools.check.server.scores import plain_text

RULES = Group[Attempt]("rules")
MAX_HEADING_WORDS = 25  # How many words a list may have besides its entries, as in a heading.


@RULES.check(
    "SET and SUBMIT are answered",
    "The server waits for something other than a line that ends in \\n, or its reply is still in"
    " a buffer: flush it.",
)
async def replies(attempt: Attempt) -> None:
    """Calibration decides this check's result, because it needs these same replies."""
    await attempt.start_game()


@RULES.check(
    "a valid word earns 1 point",
    "If no word is valid, the line or the dictionary's entries still end in \\n or \\r, or the"
    " dictionary was not found. If it lacks these words, give it with --words. Otherwise, start"
    " each score at 0 and add 1.",
)
async def valid_word(attempt: Attempt) -> None:
    game = await attempt.start_game()
    await game.submit(attempt.words.word(1))
    await game.expect_change(1, "for the second word")
    if not attempt.style.remembers and (score := await game.score()) != 2:
        raise Failed(f"Expected a score of 2 after two valid words, not {score}.")


@RULES.check(
    "a word without the substring costs 1 point",
    "Test both things: that the word contains the substring, and that it is in the dictionary.",
)
async def missing_substring(attempt: Attempt) -> None:
    game = await attempt.start_game()
    await game.submit(attempt.words.other_word)
    await game.expect_change(-1, "for a word without the substring")


@RULES.check(
    "a word that is not in the dictionary costs 1 point",
    "Look the whole word up. strstr() and strncmp() also match a part of an entry.",
)
async def not_a_word(attempt: Attempt) -> None:
    for word in (attempt.words.not_a_word, *attempt.words.parts_of_words):
        game = await attempt.start_game()
        await game.submit(word)
        await game.expect_change(-1, f'for "{word}", which is not a word')
        await attempt.next_client()


@RULES.check(
    "the score can go below zero",
    "The score is unsigned, or is held at 0.",
    needs="rules-missing-substring rules-not-a-word",
)
async def below_zero(attempt: Attempt) -> None:
    game = await attempt.start_game()
    await game.submit(attempt.words.other_word)
    await game.submit(attempt.words.not_a_word)
    await game.expect_change(-2, "for two wrong words")


@RULES.check(
    "a repeated word earns nothing more",
    "Keep the words that have scored, for each client, and compare them in one case.",
)
async def repeated_word(attempt: Attempt) -> None:
    word, game = attempt.words.word(0), await attempt.start_game()
    await game.submit(word.upper())
    await game.expect_no_gain("for the same word again")
    await attempt.next_client()
    game = await attempt.start_game()
    await game.submit(attempt.words.word(1))
    await game.submit(word)
    if await game.change() > attempt.gain:
        raise Failed(f'Expected no point for "{word}" the second time.')


@RULES.check(
    "the case of substrings and words is ignored",
    "Turn the substring, the word and the dictionary's entries into one case before comparing.",
    needs="rules-valid-word",
)
async def case_of_words(attempt: Attempt) -> None:
    game = await attempt.start_game()
    await game.submit(attempt.words.word(1).upper())
    await game.expect_change(1, "for a word in capitals")
    await attempt.next_client()
    game = await attempt.connect()
    await game.set(attempt.words.substring.upper())
    await game.submit(attempt.words.word(0))
    game.mark()
    await game.submit(attempt.words.word(1))
    await game.expect_change(1, "for the second word, with the substring in capitals")


@RULES.check(
    "the case of commands is ignored",
    "Compare the command with strcasecmp(), or turn it into capitals first.",
    needs="rules-valid-word",
)
async def case_of_commands(attempt: Attempt) -> None:
    game = await attempt.start_game()
    await game.ask(f"submit {attempt.words.word(1)}")
    await game.expect_change(1, "for a command in lower case")


@RULES.check(
    "a new SET begins a new round, and the score runs on",
    "SET replaces the substring, and leaves the score alone.",
    needs="rules-valid-word",
)
async def new_round(attempt: Attempt) -> None:
    game = await attempt.start_game()
    await game.set(attempt.words.other_substring)
    await game.submit(attempt.words.other_word)
    await game.expect_change(1, "for a valid word of the second round")


@RULES.check(
    "the three letters may stand anywhere in a word, but in a row",
    "Search for the substring as a whole, as strstr() does.",
    needs="rules-new-round rules-missing-substring",
)
async def in_a_row(attempt: Attempt) -> None:
    word = attempt.words.long_word
    for inside in (word[:3], word[1:4]):
        game = await attempt.start_game(other=True)
        await game.set(inside)
        await game.submit(word)
        await game.expect_change(1, f'for "{word}", which contains "{inside}"')
        await attempt.next_client()
    if (scattered := word[1:3] + word[4]) not in word:
        game = await attempt.start_game(other=True)
        await game.set(scattered)
        await game.submit(word)
        await game.expect_no_gain(f'for "{word}", where "{scattered}" is not in a row')


def _words_in(reply: bytes) -> set[str]:
    text = re.sub(r"\[(\w{3})\]", r"\1", fold(plain_text(reply)))  # As in "l[ate]".
    return set(re.findall(r"[^\W\d_]+(?:['-][^\W\d_]+)*", text))


def _some(words: set[str]) -> str:
    shown = ", ".join(ascii(word[:30])[1:-1] for word in sorted(words)[:5])
    return shown if len(words) <= 5 else f"{shown} and {len(words) - 5:,} more"


@RULES.check(
    "LIST shows words that contain the substring",
    "Go through the whole dictionary, and send each word that contains the substring, with"
    " something between them.",
)
async def list_(attempt: Attempt) -> None:
    game = await attempt.start_round()
    substring = attempt.words.substring
    listed = _words_in(await game.ask("LIST")) - {substring}
    if not any(substring in word for word in listed):
        raise Failed(f'Expected words that contain "{substring}", but saw none.')
    await game.set(attempt.words.other_substring)  # A crash may come after the first part.


@RULES.check(
    "LIST shows all of those words, and no others",
    "A list can be hundreds of kilobytes. It was cut off by a buffer of fixed size, or by one"
    " send(), which may take only a part: loop until all is sent.",
    needs="rules-list",
)
async def list_complete(attempt: Attempt) -> None:
    words, file = attempt.words, attempt.word_file
    game = await attempt.start_round()
    listed = _words_in(await game.ask("LIST"))
    known = file.words - file.respelled if file else {*words.valid, words.long_word}
    if missing := {word for word in known if words.substring in word} - listed:
        raise Failed(f"Expected the list to have {_some(missing)}.")
    wrong = {word for word in listed if words.substring not in word}
    if words.other_word in wrong or len(wrong) > MAX_HEADING_WORDS:
        shown = _some(wrong) if len(wrong) > MAX_HEADING_WORDS else words.other_word
        cause = "Test each word for the substring before sending it."
        raise Failed(f'Expected only words with "{words.substring}", but saw {shown}.', cause)
    if file:
        # A heading can have such a word too, as "candidates" has "ate". Every list then has it.
        await game.set(words.other_substring)
        heading = _words_in(await game.ask("LIST")) | {words.substring}
        skipped = " ".join(entry for entries in file.skipped.values() for entry in entries)
        if extra := listed - wrong - heading - file.words - _words_in(skipped.encode()):
            cause = "The server reads another dictionary than --words, or runs words together."
            raise Failed(f"Expected only words of the file, but saw {_some(extra)}.", cause)


@RULES.check(
    "after LIST, no word earns a point",
    "LIST shows the answers, so it must end the round: set a flag, and test it in SUBMIT.",
    needs="rules-list",
)
async def list_ends_round(attempt: Attempt) -> None:
    game = await attempt.start_game()
    await game.ask("LIST")
    await game.submit(attempt.words.word(1))
    await game.expect_no_gain("after LIST")


@RULES.check(
    "after LIST, a new SET lets words score again",
    "SET must clear the flag that LIST set, and neither may change the score.",
    needs="rules-list rules-new-round",
)
async def round_after_list(attempt: Attempt) -> None:
    game = await attempt.start_game()
    await game.ask("LIST")
    await game.set(attempt.words.other_substring)
    await game.submit(attempt.words.other_word)
    await game.expect_change(1, "for a valid word of the next round")


@RULES.check(
    "QUIT gives the final score",
    "Send the score before closing the socket.",
)
async def final_score(attempt: Attempt) -> None:
    style, farewells = attempt.style, []
    for more in ([], [attempt.words.word(1)]):
        game = await attempt.start_game()
        for word in more:
            await game.submit(word)
        farewells.append(await game.quit())
        await attempt.next_client()
    if not all(farewells):
        raise Failed("Expected a final score, but QUIT got no reply.")
    if style.final_score and style.shown_score:  # Calibration saw the two agree.
        return
    if style.unreadable and (style.remembers or farewells[0] != farewells[1]):
        raise Undecided(style.unreadable)
    if not style.final_score:
        raise Failed("Expected the reply to QUIT to have the score of the game.")
