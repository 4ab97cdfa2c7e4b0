"""One game between bots, with a room's state but no server, on simulated time."""

import math
from collections.abc import Hashable, Sequence
from random import Random
from typing import NamedTuple, TypeAlias, cast

import orjson

from tlm.games.game import Bot, Game
from tlm.games.rules import Context, Ended, Event, Move, Started, View
from tlm.messages import Fields, Push, Refusal, Reply
from tlm.rooms import broadcast
from tlm.rooms.budget import MAX_MOVES
from tlm.rooms.events import Opened, Seated
from tlm.rooms.state import RoomState
from tlm.rooms.views import Views
from tlm.session import encoding
from tlm.tools.bot.process import BotError
from tlm.tools.bot.program import WAIT, Program, gap_seconds, turn_of


class BuiltIn(NamedTuple):
    """One of the server's bots, with its own random numbers."""

    name: str
    bot: Bot[View]
    random: Random


Player: TypeAlias = BuiltIn | Program


class Setup(NamedTuple):
    """What one game begins with."""

    opened: Opened
    opening: Sequence[Event] = ()  # In place of the events with which its rules would begin.


class Table:
    """Plays one game, or one deal of Hearts. A bot's thinking takes no game time."""

    def __init__(
        self,
        game: Game,
        setup: Setup,
        players: Sequence[Player],
        context: Context,
        stop_at_fault: bool,
    ) -> None:
        self.names = [player.name for player in players]
        self.state = RoomState("ARENA", game, "", setup.opened)
        self.log: list[tuple[float, Event]] = []
        self.faults: dict[int, BotError] = {}  # By seat.
        self._game, self._setup, self._players = game, setup, list(players)
        self._context, self._stop_at_fault = context, stop_at_fault
        self._due: dict[int, tuple[Hashable, float]] = {}  # Each seat's turn, and when it moves.
        self._asked = [0] * len(players)
        self._is_over = False

    async def play(self) -> None:
        state, seats = self.state, len(self._players)
        for seat, player in enumerate(self._players):
            state.apply(Seated(str(seat), player.name, declared=True), 0)
            if isinstance(player, Program):
                player.end_game()
                try:
                    player.start()
                except BotError as error:
                    self._forfeit(seat, error)
        self._apply(
            [Started(seats), *(self._setup.opening or state.rules.begin(seats, self._context))]
        )
        while not self._is_over:
            deadline = math.inf if state.rules.deadline is None else state.rules.deadline
            at, seat = min(
                ((at, seat) for seat, (_, at) in self._due.items()), default=(deadline, 0)
            )
            self._context = self._context._replace(now=min(at, deadline))
            if at >= deadline:
                self._apply(state.rules.expire(self._context))
                continue
            try:
                await self._take_move(seat)
            except BotError as error:
                self._forfeit(seat, error)

    async def _take_move(self, seat: int) -> None:
        player, view = self._players[seat], self._views()[seat]
        move = await player.move() if isinstance(player, Program) else self._choose(player, view)
        self._asked[seat] += 1
        # Wrong guesses alone would never end a game of Word Chain, so the server's limit applies.
        if move == WAIT or self._asked[seat] > MAX_MOVES:
            self._due[seat] = turn_of(view), math.inf
            _reply(player, Reply("OK"))
            return
        self._due[seat] = turn_of(view), self._context.now + self._delay(seat, view, again=True)
        try:
            events = self.state.rules.decide(seat, move, self._context)
        except Refusal as refusal:
            if self._game.stand_in or not isinstance(player, Program):
                raise BotError(f"{player.name} played illegally. {refusal.text}") from None
            _reply(player, refusal)  # As on a server, a malformed word costs nothing.
            player.tell_again()
        else:
            self._apply(events, mover=seat)

    def _choose(self, player: BuiltIn, view: View) -> Move:
        if search := player.bot.search(view):
            return search(view, player.random)
        return player.bot.move(view, self._context._replace(random=player.random)) or WAIT

    def _delay(self, seat: int, view: View, again: bool = False) -> float:
        """The game time until a seat's first move in a turn, or its next, paced as on a server."""
        player = self._players[seat]
        if isinstance(player, Program):
            return math.inf if seat in self.faults else gap_seconds(view) * again
        paces = player.bot.patience(view, self._context.random) or 0
        seconds = max(self._game.least_bot_seconds, paces * float(view["options"]["pace"]))
        left = view["seconds_left"]
        return min(seconds, left * 0.8) if left and self.state.rules.awaits(seat) else seconds

    def _forfeit(self, seat: int, error: BotError) -> None:
        """Play on without this program. It is restarted for its next game."""
        player = self._players[seat]
        if self._stop_at_fault or not isinstance(player, Program):
            raise error
        player.kill()
        self.faults[seat] = error
        if level := self._game.stand_in:
            self._players[seat] = BuiltIn(player.name, self._game.bots[level], self._context.random)
        if self._due.pop(seat, None):
            self._schedule(self._views())

    def _apply(self, events: Sequence[Event], mover: int | None = None) -> None:
        stage = self._game.tournament.stage
        self._is_over = any(type(event) in (Ended, stage) for event in events)
        for event in events:
            self.state.apply(event, self._context.now)
            self.log.append((self._context.now, event))
        views = self._views()
        if mover is not None and isinstance(self._players[mover], Program):
            _reply(self._players[mover], self._game.wording.reply(events[0], views[mover]))
        for seat, player in enumerate(self._players):
            if isinstance(player, Program):
                player.tell(_as_sent(broadcast.news(self.state, events, views[seat])))
        self._schedule(views)

    def _schedule(self, views: Views) -> None:
        for seat in range(len(self._players)):
            if (turn := turn_of(views[seat])) is None:
                self._due.pop(seat, None)
            elif seat not in self._due or self._due[seat][0] != turn:
                self._due[seat] = turn, self._context.now + self._delay(seat, views[seat])

    def _views(self) -> Views:
        deadline = self.state.rules.deadline
        left = None if deadline is None else deadline - self._context.now
        return Views(self.state, self._context, left)


def _reply(player: Player, message: Reply | Refusal) -> None:
    if isinstance(player, Program):
        player.reply(_as_sent(message))


def _as_sent(message: Reply | Push | Refusal) -> Fields:
    """The message as a server would send it."""
    return cast(Fields, orjson.loads(encoding.as_json(message)))
