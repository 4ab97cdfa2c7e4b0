"""The game that every connection starts in."""

from collections.abc import Awaitable
from functools import partial

from twisted.internet.defer import Deferred

from tlm.games.match import rules
from tlm.games.match.rules import SOLO_EVENTS, SoloEvent, SoloMatch
from tlm.games.match.wording import solo_state
from tlm.messages import Refusal, Reply
from tlm.rooms import codec
from tlm.rooms.context import RoomContext
from tlm.store import games, leaderboards, players, statistics
from tlm.store.backend import Cursor, Job, in_one_transaction

MAX_STORED_MOVES = 100_000  # It bounds the time to rebuild a game.
PAGE = 1000  # Events replayed at a time, so that a long game does not hold the reactor.

DECODER = codec.Decoder(SOLO_EVENTS)


class SoloGame:
    """It is in the store once it has both an owner and a move."""

    def __init__(self, venue: RoomContext, owner: str | None = None, game_id: str = "") -> None:
        self._venue = venue
        self._id = game_id
        self._moved_at: float | None = None
        self._stored_moves = 0
        self.owner = owner
        self.match = SoloMatch()
        self.seq = 0

    @classmethod
    async def load(cls, venue: RoomContext, owner: str, game_id: str | None) -> "SoloGame":
        game = cls(venue, owner, game_id or "")
        while game_id and (
            rows := await venue.database.run(
                partial(games.events_after, game_id=game_id, seq=game.seq, limit=PAGE)
            )
        ):
            for row in rows:
                game.match.apply(DECODER.decode(row))
            game.seq = rows[-1].seq
            game._stored_moves += len(rows)
        return game

    def play(self, verb: str, typed: str) -> Reply | Awaitable[Reply]:
        match, words = self.match, self._venue.dictionary
        event: SoloEvent = (
            match.set_substring(typed)
            if verb == "SET"
            else match.list_words(words)
            if verb == "LIST"
            else match.submit(typed, words)
        )
        # Without a name nobody could come back to this game, so it skips the store.
        return self._apply(event) if self.owner is None else self._commit(event, self.owner)

    def _apply(self, event: SoloEvent) -> Reply:
        self.match.apply(event)
        self.seq += 1
        if isinstance(event, rules.Submitted):
            return rules.verdict_reply(
                event.word, event.verdict, self.match.substring, self.match.score
            )
        if isinstance(event, rules.Listed):
            return rules.list_reply(event.substring, self._venue.dictionary)
        return Reply(f'Substring set to "{event.substring}"', {"substring": event.substring})

    def _commit(self, event: SoloEvent, owner: str) -> Deferred[Reply]:
        if self._stored_moves >= MAX_STORED_MOVES:
            raise Refusal(
                "too_many_moves",
                f"A game takes {MAX_STORED_MOVES:,} moves. AGAIN begins a new one.",
            )
        now = self._venue.clock.seconds()
        response = None if self._moved_at is None else round(now - self._moved_at, 3)
        points = getattr(event, "points", None)
        row = codec.encode(event, self.seq + 1, now, 0, 0, owner, response, points)
        job = self._entry(owner, row, self.match.tally(event), not self.seq)
        return self._venue.database.run(job).addCallback(self._landed, event, now)

    def _landed(self, _: None, event: SoloEvent, now: float) -> Reply:
        self._moved_at = now
        self._stored_moves += 1
        return self._apply(event)

    def _entry(
        self, owner: str, row: games.EventRow, tally: dict[str, int], first: bool
    ) -> Job[None]:
        if first:
            self._id = codec.new_id()
        game_id, node = self._id, self._venue.node

        def write(cursor: Cursor) -> None:
            players.check_node(cursor, owner, node)
            if first:
                players.begin_solo_game(cursor, owner, game_id, "tlm", row.at)
            games.append(cursor, game_id, [row])
            leaderboards.note_score(cursor, owner, "tlm", "", tally.get("highest_score", 0), row.at)
            statistics.add(cursor, "tlm", {**tally, "games": 1} if first else tally)

        return write

    def carrying_over(self, owner: str) -> Job[None] | None:
        """Stores the game so far for its new owner, if there is anything to store."""
        if not self.seq:
            return None
        now = self._venue.clock.seconds()
        carried = self.match.snapshot()
        row = codec.encode(carried, self.seq, now, 0, None, None, None, carried.points)
        return self._entry(owner, row, self.match.tally(carried), first=True)

    async def again(self) -> "SoloGame":
        """End this game, and return the next."""
        if not self.seq:
            return self
        fresh = SoloGame(self._venue, self.owner)
        fresh.seq = self.seq + 1
        if self.owner is not None:
            now = self._venue.clock.seconds()
            end = partial(players.end_solo_game, player_id=self.owner, outcome="finished", now=now)
            fence = partial(players.check_node, player_id=self.owner, node=self._venue.node)
            await self._venue.database.run(
                in_one_transaction(fence, end, fresh.carrying_over(self.owner))
            )
        return fresh

    def glance(self, name: str | None) -> Reply:
        self.match.seq = self.seq
        return solo_state(self.match, name)
