"""What players can do in a room. It knows no game by name."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress

from tlm.games.game import Game
from tlm.games.rules import Move
from tlm.messages import Refusal, Reply
from tlm.rooms import chat, chores, codec, journal, seating, wording
from tlm.rooms.engine import Engine, in_background
from tlm.rooms.events import ChatSet, Opened, Renamed, Seated
from tlm.rooms.journal import Moment
from tlm.rooms.table import NOBODY, Table
from tlm.rooms.venue import Entrant, Listener, Venue
from tlm.store.backend import Job
from tlm.store.games import SeatRow

MAX_SPECTATORS = 200
MAX_MOVES = 5_000  # By one player in one game, so that nobody can fill the game's log alone.


class Room:
    is_adrift = False  # Only a link to a room can lose touch with it.

    def __init__(
        self, venue: Venue, table: Table, seats: dict[str, "Room"], on_close: Callable[[], None]
    ) -> None:
        self._venue = venue
        self._engine = Engine(venue, table, self._on_due, self._index_seats)
        self._audience = self._engine.audience
        self._seats = seats  # The server's index of who is seated where.
        self._indexed: set[str] = set()
        self._unlist = on_close
        self._moves: Counter[str] = Counter()
        self._arriving = 0  # Players whose JOIN is waiting its turn.

    @property
    def table(self) -> Table:
        return self._engine.table

    @property
    def code(self) -> str:
        return self.table.code

    @property
    def game(self) -> Game:
        return self.table.game

    @property
    def has_started(self) -> bool:
        return self.table.phase != "lobby"

    def is_seated(self, player: str) -> bool:
        return player in self.table.people

    # Coming and going.

    async def join(self, entrant: Entrant) -> Reply:
        player = entrant.player
        self._arriving += 1
        try:
            async with self._engine:
                if player not in self.table.people:  # Two callers may ask for one seat at once.
                    await self._seat(entrant)
                return self.glance(player)
        finally:
            self._arriving -= 1

    async def _seat(self, entrant: Entrant) -> None:
        player, name, listener, enrolment = entrant
        seating.check_welcome(self.table, entrant)
        arrival = Seated(player, name, away=listener is None)
        events = seating.join(self.table, arrival, self._venue.context(0))
        if listener and not self._engine.time.in_grace:
            events += seating.hand_over(self.table, self._audience, [player])
        await self._engine.commit(events, also=enrolment)
        self._admit(entrant)

    async def watch(self, entrant: Entrant) -> Reply:
        async with self._engine:
            seating.check_welcome(self.table, entrant)
            if len(self._audience.watchers) >= MAX_SPECTATORS:
                raise Refusal("room_full", f"It has {MAX_SPECTATORS} spectators. Try again later.")
            if entrant.enrolment:
                await self._venue.database.run(entrant.enrolment)
            self._admit(entrant)
            self._audience.watchers[entrant.player] = entrant.name
            return self.glance(entrant.player)

    def _admit(self, entrant: Entrant) -> None:
        if entrant.listener:
            self._audience.admit(entrant.player, entrant.name, entrant.listener)
            entrant.listener.show_in(self)

    async def leave(
        self, player: str, also: Job[None] | None = None, for_good: bool = False
    ) -> int | None:
        """Returns the score that the player leaves with; None for a spectator."""
        async with self._engine:
            score = None
            if player in self.table.people:
                seat = self.table.people[player]
                score = self.table.rules.final_score(seat) if self.has_started else 0
                when = self._engine.time.moment(self.table)
                context = self._venue.context(when.game)
                events = seating.leave(self.table, player, self._audience, context)
                await self._engine.commit(events, when, also=also, but=player)
            elif also:
                await self._venue.database.run(also)
            self._audience.show_out(player)
            if for_good and [seat.player for seat in self.table.seats] == [player]:
                self._engine.close("Its player has quit, so the room is closed.")  # Even a daily.
            return score

    def drop(self, player: str, succeeded: bool = False) -> None:
        """The player's connection is gone. A seat waits, and sees no gap if another succeeds it."""
        if succeeded and player in self.table.people:
            return
        if self._audience.remove(player) and player in self.table.people:
            self._call_roll()

    async def come_back(self, entrant: Entrant) -> Reply:
        player = entrant.player
        async with self._engine:
            self._seat_of(player)  # The host may have been quicker.
            self._admit(entrant)
            with suppress(Refusal):  # A full disk keeps nobody from their seat.
                await chores.call_roll(self._engine, but=player)
            return self.glance(player)

    async def rename(self, player: str, name: str, also: Job[None] | None) -> None:
        async with self._engine:
            if (seat := self.table.people.get(player)) is None:
                if also:
                    await self._venue.database.run(also)
            else:
                renamed = Renamed(seat, self.table.seats[seat].name, name)
                await self._engine.commit([renamed], also=also, actor=player)
            self._audience.rename(player, name)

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
                table = Table(old.code, old.game, codec.new_id(), opened, old.seq, old.epoch)
                when = Moment(self._venue.clock.seconds(), 0)
                context = self._venue.context(self._engine.time.moment(old).game)
                events = seating.rematch(old, table, context)
                await self._engine.commit(events, when, table=table, actor=player)
                self._moves.clear()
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
            if self._moves[player] >= MAX_MOVES:
                raise Refusal(
                    "too_many_moves", f"A game takes {MAX_MOVES:,} moves each. Wait for its end."
                )
            event, view = await chores.make_move(self._engine, seat, move, arrived, player)
            self._moves[player] += 1
            self._engine.time.note_life()
            return self.table.game.wording.reply(event, view)

    def _seat_of(self, player: str) -> int:
        if (seat := self.table.people.get(player)) is None:
            raise Refusal("watching", "You are only watching. LEAVE, then JOIN a room to play.")
        return seat

    # What changes nothing, and so waits for no turn.

    def ask(self, player: str, question: Move) -> Reply:
        context = self._venue.context(self._engine.time.moment(self.table).game)
        return self.table.rules.answer(self.table.people.get(player), question, context)

    def glance(self, player: str) -> Reply:
        view = self._engine.view(self.table.people.get(player))
        text = "\n".join(wording.glance(view, self.table.game))
        return Reply(text, {"room": self.table.code, "view": view})

    def say(self, player: str, name: str, typed: str) -> Reply:
        chat.check_on(self._venue.chat, self.table.chat)
        push = chat.line(player, name, typed, watching=player not in self.table.people)
        self._audience.tell(push, but=player)
        return Reply("Sent.", {"message": push.fields["message"]})

    async def standing(self, player: str) -> tuple[str, list[SeatRow]]:
        """The game's id, and the names and scores that the store has only once it ends."""
        return self.table.game_id, journal.seats_so_far(self.table)

    # For the hall.

    def welcomes(self, entrant: Entrant) -> bool:
        """Whether to seat someone here who asked for the game by its name."""
        table = self.table
        return (
            table.takes_newcomers
            and table.is_for_anyone
            and self._arriving < table.free_seats
            and (self._arriving > 0 or self._engine.attended)
            and not table.bars(entrant.player, entrant.name, entrant.origin)
        )

    def listener_of(self, player: str) -> Listener | None:
        return self._audience.get(player)

    async def give_up(self) -> None:
        """Leave the room to another node, once what is under way is done."""
        with suppress(Refusal):
            async with self._engine:
                self._engine.lose()

    def recover(self) -> None:
        """Carry on after a restart, when nobody is connected yet."""
        self._index_seats()
        self._engine.time.begin_grace(self.table)
        self._call_roll()

    def suspend(self) -> None:
        """The server is stopping. The room stays in the store as it is."""
        self._engine.time.end()
        self._engine.suspended = True

    def _call_roll(self) -> None:
        async def call() -> None:
            async with self._engine:
                await chores.call_roll(self._engine)

        if not self._engine.suspended:
            in_background(call())

    def _on_due(self) -> None:
        in_background(chores.do_next(self._engine))

    def _index_seats(self) -> None:
        seated = set() if self._engine.closed else set(self.table.people) - {NOBODY}
        for player in self._indexed - seated:
            if self._seats.get(player) is self:
                del self._seats[player]
        self._seats.update(dict.fromkeys(seated, self))
        self._indexed = seated
        if self._engine.closed:
            self._unlist()
