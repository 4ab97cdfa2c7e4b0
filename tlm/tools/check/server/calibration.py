"""Plays a few short games, to learn how a server talks before any check judges it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from tlm.tools.check.peer import Transcript
from tlm.tools.check.results import Failed
from tlm.tools.check.server import scores
from tlm.tools.check.server.attempt import Attempt
from tlm.tools.check.server.style import Style
from tlm.tools.check.server.target import Target
from tlm.tools.check.server.vocabulary import RARE_OTHER_WORDS, Vocabulary

LEAST_SILENCE, LEAST_PATIENCE = 0.15, 1.0
_NEEDS_RESTARTS = (
    "Each game on this server depends on the games before it (see clients-fresh)."
    " With --run it would be restarted for each check."
)
_PROMPT = re.compile(rb"[ -~]{0,30}[>:?$#%] ?")


class Sample(NamedTuple):
    """The replies of one game."""

    moves: list[bytes]
    farewell: bytes


class Calibration:
    """Fills in a `Style`. It raises `Failed` if the server cannot play the simplest game."""

    def __init__(self, target: Target, words: Vocabulary) -> None:
        self._target = target
        self.style = Style(words)
        self._attempt = Attempt(target, self.style)
        self.after_first_game = ""  # The evidence, if the server then stopped.

    @property
    def transcript(self) -> Transcript:
        return self._attempt.transcript

    def close(self) -> None:
        self._attempt.close()

    async def keep_known_words(self) -> None:
        """Drop the words that the server lacks: those that get the same reply as a non-word."""
        style, words = self.style, self.style.words
        style.silence = LEAST_SILENCE
        game = await self._attempt.start_round()
        unknown = style.template(await game.submit(words.not_a_word))
        known = [word for word in words.valid if style.template(await game.submit(word)) != unknown]
        if len(known) < 2:
            await self._attempt.leave()
            raise Failed("Too few of the words are known.")
        for other in RARE_OTHER_WORDS:
            await game.set(other[:3])
            wrong, reply = await game.submit(f"{other}qx"), await game.submit(other)
            echoed = f"{other}qx", other, other[:3]
            if style.template(reply, *echoed) != style.template(wrong, *echoed):
                words = replace(words, other_substring=other[:3], other_word=other)
                break
        await self._attempt.leave()
        self.style = Style(replace(words, valid=tuple(known[:3])))
        self._attempt = Attempt(self._target, self.style)

    async def run(self) -> None:
        words = self.style.words
        first = await self._first_game([*words.valid, words.other_word, words.not_a_word])
        points = [1] * len(words.valid) + [-1, -1]
        try:
            began = self._target.clock.seconds()
            second = await self._play(2)
            self.style.game_seconds = self._target.clock.seconds() - began
        except Failed:
            self.style.serves_once = self.style.needs_restarts = True
            report = await self._target.crash_report()
            self.after_first_game = f"{self.transcript}\n{report}".rstrip()
            if not self._target.can_restart:
                return
            second = await self._play(2)
        await self._find_score(first, second, points)

    async def _first_game(self, moves: Sequence[str]) -> Sample:
        style = self.style
        game = await self._attempt.connect()
        style.greets = bool(style.templates["greeting"])
        if not await game.try_to_ask(f"SET {style.words.substring}"):
            if game.is_closed:
                raise game.no_reply(f"SET {style.words.substring}")
            style.silent_verbs.add("SET")
        replies = [await game.submit(moves[0])]
        style.silence = max(LEAST_SILENCE, 1.5 * game.longest_gap + 0.05)
        replies += [await game.submit(word) for word in moves[1:]]
        style.patience = max(LEAST_PATIENCE, 3 * max(game.delays[-len(moves) :]), *game.delays)
        tails = {reply.rstrip(b"\0").rpartition(b"\n")[2] for reply in replies}
        if len(tails) == 1 and _PROMPT.fullmatch(tail := tails.pop()):
            style.prompt = tail
        if not (farewell := await game.quit()):
            style.silent_verbs.add("QUIT")
        await self._attempt.leave()
        await game.pause()  # A server that ends with its first client has now ended.
        return Sample(replies, farewell)

    async def _play(self, valid_words: int) -> Sample:
        style = self.style
        await self._attempt.next_client()
        game = await self._attempt.start_round()
        replies = [await game.submit(word) for word in style.words.valid[:valid_words]]
        sample = Sample(replies, await game.quit())
        await self._attempt.leave()
        return sample

    async def _find_score(self, first: Sample, second: Sample, points: Sequence[int]) -> None:
        """Find the score in the replies: it is the number that changes as the rules say.

        If no number does, the server's scoring is wrong, so fall back on weaker evidence.
        """
        likely = scores.likely_reader(first.moves, points, first.farewell)
        # "You score 1 point" has a label too, but does not accumulate.
        accumulates = likely and likely.read(first.moves[0]) != likely.read(first.moves[1])
        if reader := scores.reader_by_changes(first.moves, points):
            await self._use_shown(reader, first, second)
        elif likely is scores.LABELLED and accumulates:
            await self._use_shown(likely, first, second)
        else:
            farewells = [first.farewell, second.farewell, (await self._play(1)).farewell]
            if reader := scores.reader_of(farewells, [sum(points), 2, 1]):
                self.style.final_score, self.style.scores = reader, [1, 2]
                self.style.unreadable = ""
            elif likely and (accumulates or not scores.readings(farewells)):
                await self._use_shown(likely, first, second)
            else:
                await self._use_wrong_final(first, second, farewells)

    async def _use_shown(self, reader: scores.ScoreReader, first: Sample, second: Sample) -> None:
        style = self.style
        shown = scores.readings(first.moves)[reader]
        again = scores.readings(second.moves).get(reader)
        style.shown_score, style.scores, style.unreadable = reader, shown[:2], ""
        if reader is not scores.LABELLED:
            style.fewest_numbers = min(map(scores.count_numbers, first.moves))
        style.remembers = again != shown[:2]
        # A score that carries over between clients can still be followed by its changes. If the
        # used words carry over too, the server must be restarted for each game.
        style.needs_restarts |= not again or again[1] - again[0] != shown[1] - shown[0]
        if style.remembers and style.needs_restarts and self._target.can_restart:
            second = await self._play(2)
            again = scores.readings(second.moves).get(reader)
        if again and again[1] - again[0] == shown[1] - shown[0]:
            farewells = first.farewell, second.farewell
            style.final_score = scores.reader_of(farewells, [shown[-1], again[-1]])
        else:  # A word that one client has played is used up for all.
            style.unreadable = _NEEDS_RESTARTS

    async def _use_wrong_final(self, first: Sample, second: Sample, farewells: list[bytes]) -> None:
        style, found = self.style, scores.readings(farewells)
        varying = (reader for reader, numbers in found.items() if len(set(numbers)) > 1)
        if not (reader := scores.LABELLED if scores.LABELLED in found else next(varying, None)):
            return
        is_used_up = style.template(first.moves[0]) != style.template(second.moves[0])
        once_more = reader.read((await self._play(1)).farewell)
        style.remembers = is_used_up or once_more != found[reader][2]
        style.needs_restarts |= style.remembers
        if style.remembers and not self._target.can_restart:
            style.unreadable = _NEEDS_RESTARTS
        elif numbers := scores.readings([(await self._play(n)).farewell for n in (1, 2)]).get(
            reader
        ):
            style.final_score, style.scores, style.unreadable = reader, numbers, ""
