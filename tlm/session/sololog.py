"""A named player's solo game in the store. An unnamed player's is only in their session."""

from collections.abc import Callable
from functools import partial

from twisted.internet.defer import Deferred

from tlm.games.match.rules import SoloEvent, SoloMatch
from tlm.messages import Refusal, Reply
from tlm.rooms import codec
from tlm.rooms.context import RoomContext
from tlm.store import gamelog, games, leaderboards, players, quota, statistics
from tlm.store.backend import Cursor, Job, in_one_transaction

MAX_STORED_MOVES = 100_000  # It bounds the time to rebuild a game.
PAGE = 500  # Events replayed at a time, so that a long game does not hold up the reactor.
PAGE_MS = 2


class SoloLog:
    """Saves the moves of one player's solo game. A game is in the store from its first move on."""

    def __init__(self, context: RoomContext, player_id: str, match: SoloMatch) -> None:
        self.match = match
        self._context = context
        self._player = player_id
        self._game_id: str | None = None
        self._moved_at: float | None = None
        self._moves = 0

    @classmethod
    async def load(cls, context: RoomContext, player_id: str, game_id: str | None) -> "SoloLog":
        log, run = cls(context, player_id, match := SoloMatch()), context.database.run
        log._game_id = game_id
        if game_id is None:
            match.seq = await run(games.seq_after_solo_games, player_id)
            return log
        replay_page, wanted = partial(log._replay_page, game_id), PAGE
        await replay_page()
        while log._moves == wanted:
            # RESUME is cheap to send and a long game is slow to replay, so all replays take turns
            # in one time share.
            await context.time_share.run("solo games", PAGE_MS, replay_page)
            wanted += PAGE
        return log

    async def _replay_page(self, game_id: str) -> None:
        match = self.match
        for row in await self._context.database.run(gamelog.after, game_id, match.seq, PAGE):
            match.apply(codec.SOLO.decode(row))
            match.seq = row.seq
            self._moves += 1

    def commit(
        self, event: SoloEvent, reply: Callable[[], Reply], origin: str | None
    ) -> Deferred[Reply]:
        """Save the event. Once it is on disk, apply it and make the reply."""
        if self._moves >= MAX_STORED_MOVES:
            raise Refusal(
                "too_many_moves",
                f"A game takes {MAX_STORED_MOVES:,} moves. AGAIN begins a new one.",
            )
        context, game_id = self._context, self._game_id or codec.new_id()
        context.quota.check(origin)
        now, points = context.clock.seconds(), getattr(event, "points", None)
        response = None if self._moved_at is None else round(now - self._moved_at, 3)
        seq = self.match.seq + 1
        row = codec.encode(event, seq, context.wall(), 0, 0, self._player, response, points)

        def apply(_: None) -> Reply:
            self._game_id, self._moved_at, self._moves = game_id, now, self._moves + 1
            self.match.apply(event)
            return reply()

        return context.database.run(self._job(game_id, row, event, origin)).addCallback(apply)

    def snapshot_job(self, origin: str | None) -> Job[None] | None:
        """A job that stores what was played before the player had a name, if anything was."""
        if self.match.substring is None:
            return None
        game_id, event = codec.new_id(), self.match.snapshot()
        at = self._context.wall()
        row = codec.encode(event, self.match.seq, at, 0, None, None, None, event.points)
        job, self._game_id = self._job(game_id, row, event, origin), game_id
        return job

    def _job(
        self, game_id: str, row: gamelog.EventRow, event: SoloEvent, origin: str | None
    ) -> Job[None]:
        player, node, tally = self._player, self._context.node, self.match.tally(event)
        first = self._game_id is None
        if origin is not None:
            self._context.quota.spend(origin, quota.size_of([row]) + first * quota.GAME_BYTES)

        def write(cursor: Cursor) -> None:
            players.check_node(cursor, player, node)
            if first:
                players.begin_solo_game(cursor, player, game_id, "tlm", row.at)
            gamelog.append(cursor, game_id, [row])
            best = tally.get("highest_score", 0)
            leaderboards.note_score(cursor, player, "tlm", "", best, row.at)
            statistics.add(cursor, "tlm", {**tally, "games": 1} if first else tally, node)

        return write

    async def end(self) -> "SoloLog":
        """End this game, and return the next."""
        context, player = self._context, self._player
        fence = partial(players.check_node, player_id=player, node=context.node)
        end = partial(
            players.end_solo_game, player_id=player, outcome="finished", now=context.wall()
        )
        await context.database.run(in_one_transaction(fence, end))
        return SoloLog(context, player, SoloMatch(self.match.seq + 1))
