"""What players can do in a room. It knows no game by name."""

from contextlib import suppress

from tlm.games.rules import Move
from tlm.messages import Refusal, Reply
from tlm.rooms import chat, chores, codec, eventlog, seating
from tlm.rooms.attendance import Attendance
from tlm.rooms.eventlog import Moment
from tlm.rooms.events import ChatSet, Opened
from tlm.rooms.state import RoomState
from tlm.store.games import SeatRow

MAX_MOVES = 5_000  # By one player in one game, so that nobody can fill the game's log alone.


class Room(Attendance):
    # The host's part.

    def check_host(self, player: str, deed: str) -> None:
        seating.check_host(self.table, player, deed)

    async def kick(self, player: str, name: str) -> Reply:
        async with self._engine:
            when = self._engine.time.moment(self.table)
            context = self._venue.context(when.game)
            events = seating.kick(self.table, player, name, self._audience, context)
            await self._engine.commit(events, when, actor=player, but=events[0].player)
            self._audience.show_out(events[0].player, "The host removed you from the room.")
            self._wait_no_longer()
            return Reply(f"Removed {events[0].name}.")

    async def set_chat(self, player: str, on: bool) -> Reply:
        async with self._engine:
            self.check_host(player, "turn chat on or off")
            if on:
                chat.check_on(self._venue.chat)
            if on != self.table.chat:
                await self._engine.commit([ChatSet(on)], actor=player)
            return Reply(f"Chat is {'on' if on else 'off'}.", {"chat": on})

    async def add_bot(self, player: str, level: str) -> Reply:
        async with self._engine:
            await self._engine.commit(seating.add_bot(self.table, player, level), actor=player)
            return Reply(f"Added {self.table.seats[-1].name}.")

    async def start(self, player: str) -> Reply:
        async with self._engine:
            await chores.start(self._engine, player)
            return Reply(f"Starting {self.table.game.title}.")

    # Playing.

    async def again(self, player: str) -> Reply:
        """Anyone may set up the rematch. It starts at the host's word."""
        async with self._engine:
            self._seat_of(player)
            old = self.table
            if old.phase == "over":
                options = old.game.afresh(old.opened.options)
                opened = Opened(options, False, rematch=True, chat=old.chat, barred=old.barred)
                table = RoomState(old.code, old.game, codec.new_id(), opened, old.seq, old.epoch)
                when = Moment(self._venue.clock.seconds(), 0)
                context = self._venue.context(self._engine.time.moment(old).game)
                events = seating.rematch(old, table, context)
                await self._engine.commit(events, when, table=table, actor=player)
            elif not (old.phase == "lobby" and old.opened.rematch):
                raise Refusal("not_over", "This game is not over. AGAIN works once it is.")
            if player == self.table.host and self.table.phase == "lobby":
                with suppress(Refusal):  # With too few players, the lobby waits for more.
                    await chores.start(self._engine, player)
            return Reply(
                "The rematch is on." if self.table.phase == "playing" else "The rematch is set up."
            )

    async def play(self, player: str, move: Move) -> Reply:
        arrived = self._venue.clock.seconds()  # Time spent waiting here is not the player's.
        async with self._engine:
            seat = self._seat_of(player)
            if self.game.verb(move.verb).host_only:
                seating.check_host(self.table, player, move.verb)
            if self._engine.moves[player] >= MAX_MOVES:
                raise Refusal(
                    "too_many_moves", f"A game takes {MAX_MOVES:,} moves each. Wait for its end."
                )
            event, view = await chores.make_move(self._engine, seat, move, arrived, player)
            self._engine.moves[player] += 1
            self._engine.time.note_life()
            return self.table.game.wording.reply(event, view)

    # What changes nothing, and so waits for no turn.

    def ask(self, player: str, question: Move) -> Reply:
        context = self._venue.context(self._engine.time.moment(self.table).game)
        return self.table.rules.answer(self.table.people.get(player), question, context)

    def say(self, player: str, name: str, typed: str) -> Reply:
        chat.check_on(self._venue.chat, self.table.chat)
        push = chat.line(player, name, typed, watching=player not in self.table.people)
        self._audience.tell(push, but=player)
        return Reply("Sent.", {"message": push.fields["message"]})

    async def standing(self, player: str) -> tuple[str, list[SeatRow]]:
        """The game's id, and the names and scores that the store has only once it ends."""
        return self.table.game_id, eventlog.seats_so_far(self.table)
