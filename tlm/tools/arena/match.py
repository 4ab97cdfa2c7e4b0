"""Duplicate deals: each player holds each hand in turn, so the luck of the cards cancels out."""

from collections.abc import Sequence
from functools import partial
from random import Random
from statistics import fmean
from typing import cast

from tlm.dictionary.lexicon import Dictionary
from tlm.games.hearts.cards import SEATS
from tlm.games.hearts.events import HeartsView
from tlm.games.hearts.game import HEARTS
from tlm.games.hearts.rules import Hands, dealing, shuffled
from tlm.games.options import read_options
from tlm.games.rules import Context, Ended, Event, Started
from tlm.messages import Push, Refusal
from tlm.rooms import broadcast
from tlm.rooms.events import Opened, Seated
from tlm.rooms.state import RoomState
from tlm.rooms.views import Views
from tlm.tools.arena.players import BotError, BuiltIn, Program


class Arena:
    """Runs deals between four players, using a room's state and views but no server."""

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
