"""Runs Hearts between built-in bots and users' programs, with a room's state but no server."""

import os
import select
import signal
import subprocess
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from random import Random
from statistics import fmean
from typing import cast

from tlm.dictionary.lexicon import Dictionary
from tlm.games.game import Bot
from tlm.games.hearts.cards import SEATS
from tlm.games.hearts.events import HeartsView
from tlm.games.hearts.game import HEARTS
from tlm.games.hearts.rules import Hands, dealing, shuffled
from tlm.games.options import read_options
from tlm.games.rules import Context, Ended, Event, Move, Started
from tlm.messages import Fields, Push, Refusal, Reply, quoted
from tlm.rooms import broadcast
from tlm.rooms.events import Opened, Seated
from tlm.rooms.state import RoomState
from tlm.rooms.views import Views
from tlm.session import encoding

MAX_LINE = 512
START_SECONDS = 10  # On top of a move's time, for the first.
# A bot written for the server opens with these. Here they need no more than an answer.
_IGNORED = ("MODE", "NAME", "JOIN", "NEW", "START", "PING", "SAY")


class BotError(Exception):
    """A bot crashed, hung or broke a rule. The message is one line that names it."""


class BuiltIn:
    """An adapter that gives one of the server's bots the same interface as a Program."""

    def __init__(self, name: str, bot: Bot[HeartsView], random: Random) -> None:
        self.name = name
        self._bot = bot
        self._context = Context(0, random, Dictionary([]))

    def send(self, message: Callable[[], Reply | Push]) -> None:
        """It needs no messages, since it is given the view when it moves."""

    def move(self, view: HeartsView) -> Move:
        search = self._bot.search(view)
        move = search(view, self._context.random) if search else self._bot.move(view, self._context)
        assert move is not None
        return move

    def close(self) -> None:
        """It has nothing to release."""


class Program:
    """A user's bot in a subprocess, which speaks the server's JSON protocol over pipes."""

    def __init__(self, name: str, command: list[str], seconds: float) -> None:
        self.name = name
        self._seconds = seconds
        self._spare = START_SECONDS
        self._unread = b""
        pipe = subprocess.PIPE
        try:
            # In a group of its own, so that what it starts can be ended with it.
            self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, process_group=0)
        except OSError as error:
            raise BotError(
                f"{name} could not be started: {command[0]}: {error.strerror}."
            ) from None
        assert self._process.stdin and self._process.stdout
        self._input, self._output = self._process.stdin.fileno(), self._process.stdout.fileno()
        os.set_blocking(self._input, False)

    def send(self, message: Callable[[], Reply | Push]) -> None:
        data = encoding.as_json(message())
        while data:
            if not select.select([], [self._input], [], self._seconds + self._spare)[1]:
                raise BotError(f"{self.name} hung: it is not reading its input.")
            try:
                data = data[os.write(self._input, data) :]
            except BrokenPipeError:
                raise self._crashed() from None

    def move(self, view: HeartsView) -> Move:
        deadline = time.monotonic() + self._seconds + self._spare
        while True:
            typed = self._read_line(deadline)
            verb, _, text = typed.removeprefix("/").partition(" ")
            verb = verb.upper()
            if verb in ("PLAY", "PASS"):
                self._spare = 0
                return Move(verb, text.strip())
            if verb not in ("STATE", "HAND", *_IGNORED):
                raise BotError(
                    f"{self.name} sent {quoted(typed)}, which is no move."
                    " Its standard output is for commands; print anything else to standard error."
                )
            hand = {"hand": view["hand"], "legal": view["legal"]}
            shown: dict[str, Fields] = {"STATE": {"view": view}, "HAND": hand}
            self.send(partial(Reply, "OK", shown.get(verb, {})))

    def _read_line(self, deadline: float) -> str:
        while b"\n" not in self._unread and len(self._unread) <= MAX_LINE:
            left = deadline - time.monotonic()
            if left <= 0 or not select.select([self._output], [], [], left)[0]:
                raise BotError(
                    f"{self.name} hung: no move in {self._seconds:g} s."
                    " Does it flush its output? --seconds allows more time."
                )
            if not (data := os.read(self._output, 4096)):
                raise self._crashed()
            self._unread += data
        line, _, self._unread = self._unread.partition(b"\n")
        if len(line) > MAX_LINE:
            raise BotError(f"{self.name} sent a line over the {MAX_LINE}-byte limit.")
        try:
            return encoding.decode(line)
        except Refusal:
            raise BotError(f"{self.name} sent a line that is not UTF-8.") from None

    def _crashed(self) -> BotError:
        with suppress(subprocess.TimeoutExpired):
            return BotError(f"{self.name} crashed: it ended with status {self._process.wait(1)}.")
        return BotError(f"{self.name} crashed: it closed its input or output.")

    def close(self) -> None:
        with suppress(subprocess.TimeoutExpired, OSError):
            self._process.communicate(timeout=1)  # The end of its input asks it to stop.
        with suppress(ProcessLookupError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()


class Arena:
    """Runs duplicate deals: each player holds each hand in turn, so that luck cancels out."""

    def __init__(
        self, players: Sequence[BuiltIn | Program], level: int | None, seconds: float, seed: int
    ) -> None:
        self._players = players
        self._level = level
        self._seconds = seconds
        self._context = Context(0, Random(seed), Dictionary([]))
        typed = "rules=standard" if level is None else f"level={level}"
        options = HEARTS.settle(read_options(HEARTS.options, typed), self._context)
        self._opened = Opened(options | {"seconds": seconds, "pace": 0}, False, False)
        self._state = self._new_state(0)

    def play_deal(self, number: int) -> list[float]:
        """Each player's mean points over the four ways to hold one deal."""
        hands = shuffled(self._context.random)
        results = [self._play(number, hands[turn:] + hands[:turn]) for turn in range(SEATS)]
        return [fmean(points) for points in zip(*results, strict=True)]

    def _new_state(self, seq: int) -> RoomState:
        state = RoomState("ARENA", HEARTS, "", self._opened, seq)
        for seat, player in enumerate(self._players):
            state.apply(Seated(str(seat), player.name), 0)
        state.apply(Started(SEATS), 0)
        return state

    def _play(self, number: int, hands: Hands) -> list[int]:
        self._state = state = self._new_state(self._state.seq)
        self._apply(dealing(self._level, number, hands))
        while not (public := self._view(None))["deals"]:
            if (seat := public["passing"][0] if public["passing"] else public["turn"]) is not None:
                self._take_move(seat)
            else:
                self._apply(state.rules.expire(self._context))
        return state.rules.scores

    def _take_move(self, seat: int) -> None:
        player = self._players[seat]
        move = player.move(self._view(seat))
        try:
            events = self._state.rules.decide(seat, move, self._context)
        except Refusal as refusal:
            raise BotError(f"{player.name} played illegally. {refusal.text}") from None
        self._apply(events, mover=seat)

    def _apply(self, events: Sequence[Event], mover: int | None = None) -> None:
        # To a bot it is all one game, so that it keeps running from deal to deal.
        events = [event for event in events if not isinstance(event, Ended)]
        for event in events:
            self._state.apply(event, 0)
        if mover is not None:
            self._players[mover].send(lambda: HEARTS.wording.reply(events[0], self._view(mover)))
        for seat, player in enumerate(self._players):
            player.send(partial(self._push, events, seat))

    def _push(self, events: Sequence[Event], seat: int) -> Push:
        return broadcast.news(self._state, events, self._view(seat))

    def _view(self, seat: int | None) -> HeartsView:
        return cast(HeartsView, Views(self._state, self._context, self._seconds)[seat])
