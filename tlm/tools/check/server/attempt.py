"""What a check works with: fresh connections to the server, each playing one game."""

from collections.abc import Callable
from contextlib import suppress

from twisted.internet.task import deferLater

from tlm.dictionary.wordfile import WordFile
from tlm.tools.check.peer import Peer, Transcript, excerpt
from tlm.tools.check.results import Failed, Undecided
from tlm.tools.check.server.scores import count_numbers
from tlm.tools.check.server.style import Style
from tlm.tools.check.server.target import Target, Unreachable

REPLY_SECONDS = 4  # From a reply's first byte to its last.
LONG_SILENCE = 0.35  # For a reply that may come in parts, as a list does.
GREETING_SECONDS = 0.5
PAUSE_SECONDS = 0.15

_CLOSED_CAUSE = (
    "The code that serves this client crashed or returned. In C, look for an array that is too"
    " small for the data, or a NULL from strtok() or strchr()."
)


class Closed(Failed):
    """The server closed the connection, when a reply was due."""


class Game:
    """One connection to the server, as a player would use it."""

    def __init__(self, attempt: "Attempt", peer: Peer, label: str) -> None:
        self._attempt, self._style, self._clock = attempt, attempt.style, attempt.target.clock
        self._peer, self._inbox, self._label = peer, peer.inbox, label
        self._shown: int | None = None  # The score in the latest reply that had one.
        self._is_shown_last = self._has_round = False
        self._baseline: int | None = None
        self._farewell: bytes | None = None
        self.delays: list[float] = []  # Before each reply.
        self.longest_gap = 0.0  # Within a reply.

    def note(self, event: str, data: bytes | None = None) -> None:
        self._attempt.transcript.add(self._label + event, data)

    def send(self, data: bytes) -> None:
        if late := self._inbox.take():
            self.note("received", late)
        self.note("sent", data)
        self._is_shown_last = False
        self._peer.transport.write(data)

    async def pause(self) -> None:
        """Long enough for the server to read what was sent, before more comes."""
        await deferLater(self._clock, PAUSE_SECONDS)

    async def read(self, patience: float, verb: str | None = None) -> bytes:
        """Read until the server is silent.

        If `verb` is not given, allow for a long reply in parts.
        """
        inbox, style, began = self._inbox, self._style, self._clock.seconds()
        if await inbox.wait_until(lambda: inbox.data, patience):
            first = last = self._clock.seconds()
            self.delays.append(first - began)
            long_silence = max(LONG_SILENCE, style.silence, 1.5 * max(self.delays))
            while await inbox.wait(
                style.silence_after(verb, bytes(inbox.data[:4096])) if verb else long_silence
            ):
                now = self._clock.seconds()
                self.longest_gap, last = max(self.longest_gap, now - last), now
                if inbox.is_full or now - first > REPLY_SECONDS:
                    break
            if inbox.is_full or last - first > REPLY_SECONDS:
                is_endless = inbox.is_full
                self.note("received", inbox.take())
                self.drop()
                if verb is None and not is_endless:
                    raise Undecided(f"The reply was still coming after {REPLY_SECONDS} seconds.")
                raise Failed(
                    "The server's output does not end, so it was cut off.",
                    "A loop that sends does not stop, or goes on after recv() has returned 0.",
                )
        if reply := inbox.take():
            self.note("received", reply)
        if verb:
            style.learn(verb, reply)
        return reply

    async def try_to_ask(self, line: str) -> bytes:
        """Send a command, and return its reply, which may be empty."""
        verb, style = line.partition(" ")[0].upper(), self._style
        self.send(line.encode() + b"\n")
        if verb == "LIST":
            return await self._read_list()
        reply = await self.read(
            style.silence if verb in style.silent_verbs else style.patience, verb
        )
        if verb == "SUBMIT":
            self.look_for_score(reply)
        return reply

    async def _read_list(self) -> bytes:
        reply, words = await self.read(2 * self._style.patience), self._style.words
        has_word = any(word.encode() in reply.lower() for word in (*words.valid, words.other_word))
        if reply and self._has_round and not has_word and len(reply) < 200:
            reply += await self.read(self._style.patience)  # So far it has only said "Searching".
        return reply

    async def ask(self, line: str) -> bytes:
        reply = await self.try_to_ask(line)
        is_silent = line.partition(" ")[0].upper() in self._style.silent_verbs
        if not reply and (self.is_closed or not is_silent):
            raise self.no_reply(excerpt(line.encode() + b"\n"))
        return reply

    def no_reply(self, command: str) -> Failed:
        if self.is_closed:
            self.note("closed by the server")
            what = f"Expected a reply to {command}, but the connection was closed."
            return Closed(what, _CLOSED_CAUSE)
        return Failed(f"Expected a reply to {command}, but none came.")

    def look_for_score(self, reply: bytes) -> None:
        reader = self._style.shown_score
        if reader and count_numbers(reply) >= self._style.fewest_numbers:
            self._is_shown_last = (shown := reader.read(reply)) is not None
            self._shown = self._shown if shown is None else shown

    async def set(self, substring: str) -> bytes:
        reply = await self.ask(f"SET {substring}")
        self._has_round = True
        if substring == self._style.words.substring:
            self._style.set_replies.append(reply)
        return reply

    async def submit(self, word: str) -> bytes:
        return await self.ask(f"SUBMIT {word}")

    async def quit(self) -> bytes:
        if self._farewell is None:
            self._farewell = b""
            self._farewell = await self.try_to_ask("QUIT")
        return self._farewell

    def mark(self) -> None:
        """Set the baseline for `change`. Call it just after the game's first valid word."""
        self._baseline = self._shown

    def has_shown_change(self, points: int) -> bool:
        return self._baseline is not None and self._shown == self._baseline + points

    async def score(self) -> int:
        """The current score. If only QUIT shows it, this ends the game."""
        style = self._style
        if style.unreadable:
            raise Undecided(style.unreadable)
        if style.final_score and not self._is_shown_last:
            if (final := style.final_score.read(farewell := await self.quit())) is not None:
                return final
            if not farewell:
                raise self.no_reply("QUIT")
        if self._shown is None:
            raise Undecided("The score could not be found in the reply.")
        return self._shown

    async def change(self) -> int:
        score = await self.score()
        return score - (self._style.scores[0] if self._baseline is None else self._baseline)

    async def expect_change(self, points: int, why: str) -> None:
        if (change := await self.change()) != points:
            raise Failed(f"Expected the score to change by {points:+} {why}, not by {change:+}.")

    async def expect_no_gain(self, why: str) -> None:
        if (change := await self.change()) > 0:
            raise Failed(f"Expected no point {why}, but the score changed by {change:+}.")

    @property
    def is_closed(self) -> bool:
        return self._inbox.ended

    async def wait_for_close(self) -> bool:
        return await self._inbox.wait_until(lambda: self.is_closed, self._style.patience)

    def send_and_drop(self, data: bytes) -> None:
        """The server finds the connection closed when it answers."""
        self._peer.cork()
        self.send(data)
        self.note("closed, without reading")
        self.drop()

    def drop(self) -> None:
        """Close with no QUIT, as when a client is killed."""
        self._farewell = b""
        self._peer.transport.loseConnection()


class Attempt:
    """One run of one check: its connections, and the transcript of them all."""

    def __init__(
        self,
        target: Target,
        style: Style,
        has_passed: Callable[[str], bool] = lambda id_: False,
        word_file: WordFile | None = None,
    ) -> None:
        self.target, self.style, self.words = target, style, style.words
        self.has_passed, self.word_file = has_passed, word_file
        self.transcript = Transcript()
        self._games: list[Game] = []

    @property
    def can_follow_score(self) -> bool:
        return not self.style.unreadable

    @property
    def gain(self) -> int:
        """The points that this server gives for a valid word.

        Only one check requires them to be 1.
        """
        if self.style.unreadable:
            raise Undecided(self.style.unreadable)
        return self.style.scores[1] - self.style.scores[0]

    async def connect(self, name: str = "") -> Game:
        try:
            peer = await self.target.connect()
        except Unreachable as error:
            raise Failed(str(error)) if self._games else error from None
        self._games.append(game := Game(self, peer, f"{name} " if name else ""))
        if self.style.greets:
            is_known = bool(self.style.templates["greeting"])
            await game.read(self.style.patience if is_known else GREETING_SECONDS, "greeting")
        return game

    async def start_round(self, name: str = "", substring: str = "") -> Game:
        game = await self.connect(name)
        try:
            await game.set(substring or self.words.substring)
        except Failed as failure:
            if substring or game is not self._games[0]:
                raise
            # The same steps worked in calibration, so an earlier check must have broken the server.
            raise Unreachable(str(failure)) from None
        return game

    async def start_game(self, name: str = "", other: bool = False) -> Game:
        """A game with one valid word in it, so that there is a score to compare with."""
        game = await self.start_round(name, self.words.other_substring if other else "")
        await game.submit(self.words.other_word if other else self.words.word(0))
        game.mark()
        return game

    async def leave(self) -> None:
        """End each game with QUIT, because some servers crash if a client just disconnects."""
        for game in self._games:
            if not game.is_closed:
                with suppress(Failed):
                    await game.quit()
                game.drop()

    async def next_client(self) -> None:
        """End the open games, and restart the server if it carries state from game to game."""
        await self.leave()
        if self.style.needs_restarts:
            await self.target.stop()

    def close(self) -> None:
        for game in self._games:
            game.drop()
