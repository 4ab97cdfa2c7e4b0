"""Advice in a running game, and the review of one that has ended. The bot workers do the work."""

from collections import OrderedDict
from random import Random
from typing import Any

from twisted.internet.defer import Deferred, DeferredList

from tlm.background import in_background
from tlm.games.game import Game
from tlm.games.rules import Move, View
from tlm.messages import Fields, Refusal, Reply
from tlm.ratelimit import TokenBuckets
from tlm.rooms import codec
from tlm.rooms.context import RoomContext
from tlm.rooms.events import Opened
from tlm.rooms.state import RoomState
from tlm.store import gamelog

# The most reviews at once. They share the workers, so more would make each too slow.
MAX_UNDER_WAY = 8
REVIEWS_KEPT = 100
EVENTS_AT_ONCE = 100  # Then other connections get a turn.


def _busy() -> Refusal:
    return Refusal("busy", "The bots are too busy just now. Try again shortly.")


class Adviser:
    """Gives one room's player the move of the game's best bot. It searches once for each move."""

    def __init__(self, context: RoomContext) -> None:
        self._context = context
        self._last: tuple[object, Reply] | None = None

    async def advise(self, state: RoomState, player: str, view: View) -> Reply:
        coach = state.game.coach
        assert coach is not None
        if view["you"] is None:
            raise Refusal("watching", "You are only watching, so you have no move to make.")
        own = state.seats[view["you"]]
        others = (state.seats[n] for other, n in state.people.items() if other != player)
        if state.is_arranged or any(own.declared or not seat.declared for seat in others):
            raise Refusal("not_alone", "Advice is only for a game with no other person in it.")
        if view["phase"] == "over":
            raise Refusal("game_over", "The game is over. REVIEW goes through your moves.")
        bot = state.game.bots[coach.bot]
        moment = state.game_id, state.rules.waiting_since(view["you"]), own.moves, own.played_for
        if view["phase"] != "playing" or bot.patience(view, self._context.random) is None:
            raise Refusal("not_your_turn", "You have no move to make now. Ask on your turn.")
        if self._last and self._last[0] == moment:
            return self._last[1]
        if bot.search(view) is None:
            move = bot.move(view, self._context.for_rules())
        else:
            pool = self._context.bot_pool
            move = await pool.search(coach.bot, view) if pool else None
        if move is None:
            raise _busy()
        self._last = moment, (reply := coach.advise(view, move))
        return reply


class Reviewer:
    """Reviews players' games, within limits for each player, each address and the whole node."""

    def __init__(self, context: RoomContext) -> None:
        self._context = context
        self._players = TokenBuckets(rate=1 / 30, burst=5)
        self._addresses = TokenBuckets(rate=1 / 10, burst=60)  # A class shares one.
        # Both are keyed by game and player. `_under_way` holds the Deferreds of those who are
        # waiting.
        self._under_way: dict[tuple[str, str], list[Deferred[None]]] = {}
        self._kept: OrderedDict[tuple[str, str], Reply | Refusal] = OrderedDict()

    async def review(
        self,
        game: Game,
        game_id: str,
        player: str,
        origin: str | None,
        give_up: Deferred[None] | None,
    ) -> Reply:
        """Start or fetch a review. Wait for it until `give_up` fires; with None, do not wait."""
        key = game_id, player
        if key not in self._kept and key not in self._under_way:
            self._admit(player, origin)
            self._under_way[key] = []
            in_background("A review", self._work(game, game_id, player, origin))
        if give_up and key in self._under_way:
            self._under_way[key].append(ready := Deferred[None]())
            await DeferredList([ready, give_up], fireOnOneCallback=True)
        outcome = self._kept.get(key)
        if isinstance(outcome, Refusal):
            del self._kept[key]
            raise outcome
        return outcome or Reply("The review is under way. Ask again.", {"id": game_id})

    def _admit(self, player: str, origin: str | None) -> None:
        now = self._context.clock.seconds()
        if self._players.wait(player, now) or self._addresses.wait(origin, now):
            raise Refusal(
                "too_many_calls",
                "You have asked for too many reviews in a row. Wait half a minute.",
            )
        if any(player == whose for _, whose in self._under_way):
            raise Refusal("busy", "Your review of another game is under way. Ask again after it.")
        if len(self._under_way) >= MAX_UNDER_WAY:
            raise _busy()
        self._players.spend(player, now)
        self._addresses.spend(origin, now)

    async def _work(self, game: Game, game_id: str, player: str, origin: str | None) -> None:
        outcome: Reply | Refusal = Refusal("internal", "The review failed. Tell the operator.")
        try:
            moves = await self._own_moves(game, game_id, player, origin)
            outcome = await self._judge(game, game_id, moves)
        except Refusal as refusal:
            outcome = refusal
        finally:
            self._kept[game_id, player] = outcome
            if len(self._kept) > REVIEWS_KEPT:
                self._kept.popitem(last=False)
            for ready in self._under_way.pop((game_id, player)):
                ready.callback(None)

    async def _own_moves(
        self, game: Game, game_id: str, player: str, origin: str | None
    ) -> dict[int, tuple[Any, Move]]:
        """The player's moves by `seq`, each with the view that they had before it."""
        decoder, moves, seq = codec.decoder_for(game.rules), {}, 0
        read = self._context.database.read
        while rows := await read(origin, gamelog.after, game_id, seq, EVENTS_AT_ONCE):
            for row in rows:
                if isinstance(event := decoder.decode(row), Opened):
                    state = RoomState("", game, game_id, event)
                made = row.player == player and state.rules.export_move(event, True, True)
                if made:
                    view = {**state.rules.view(row.seat), "you": row.seat}
                    moves[row.seq] = view, Move(made.move.upper(), made.text or "")
                state.apply(event, row.clock)
            seq = rows[-1].seq
        if not moves:
            raise Refusal("no_such_game", "You made no move in that game. HISTORY shows yours.")
        return moves

    async def _judge(self, game: Game, game_id: str, moves: dict[int, tuple[Any, Move]]) -> Reply:
        coach = game.coach
        assert coach is not None
        pool, verdicts = self._context.bot_pool, list[Fields]()
        works = coach.select(list(moves.values()))
        for (seq, (view, move)), work in zip(moves.items(), works, strict=True):
            if work is None:
                continue
            verdict: Fields | None = None
            if not work:
                verdict = coach.judge(view, move, 0, Random())
            elif pool:  # A move at a time, so that a live game never waits long for a worker.
                verdict = await pool.judge(game.key, view, move, work, f"{game_id} {seq}")
            if verdict is None:
                raise _busy()
            verdicts.append(verdict | {"seq": seq})
        is_complete = len(verdicts) == len(moves)
        text = coach.describe(verdicts) + ("" if is_complete else " Earlier deals are left out.")
        return Reply(text, {"id": game_id, "moves": verdicts, "complete": is_complete})
