"""REGISTER and LOGIN. No reply here repeats what was typed: any part may be a password."""

from contextlib import suppress
from functools import partial

from tlm.messages import Refusal, Reply
from tlm.rooms.context import RoomContext
from tlm.session import identity
from tlm.session.brake import FailedAttemptLimiter
from tlm.session.hasher import Hasher
from tlm.session.session import Session
from tlm.store import players
from tlm.store.backend import Job, in_one_transaction

SHORTEST_PASSWORD = 8
LONGEST_PASSWORD_BYTES = 400  # So that it still fits on a line after LOGIN and a name.
LONGEST_WAIT_BY_NAME = 3


class Accounts:
    def __init__(self, venue: RoomContext, hasher: Hasher) -> None:
        self._venue = venue
        self._hasher = hasher
        # A school has one address, so a few pupils' guessing must only delay the others.
        self._by_address = FailedAttemptLimiter(
            venue.clock, "bad_login", "passwords", longest=5, places=32
        )
        # It only ever delays, so a stranger who keeps guessing cannot lock the owner out.
        self._by_name = FailedAttemptLimiter(
            venue.clock, "bad_login", longest=LONGEST_WAIT_BY_NAME, places=None
        )

    async def register(self, session: Session, password: str) -> Reply:
        player = session.named()
        if player.registered and not session.gave_password:
            raise Refusal(
                "login_first", "You are registered. To change your password, LOGIN with it first."
            )
        if len(password) < SHORTEST_PASSWORD or len(password.encode()) > LONGEST_PASSWORD_BYTES:
            raise Refusal(
                "weak_password",
                f"A password has at least {SHORTEST_PASSWORD} characters, and at most"
                f" {LONGEST_PASSWORD_BYTES} bytes. A few words with spaces work well.",
            )
        await self.set_password(player.id, password, player.still_signed_in())
        text = (
            "Your password is changed."
            if player.registered
            else f"The name {player.name} is yours. From any client: LOGIN {player.name} password"
        )
        player.registered = session.gave_password = True
        return Reply(text, {"name": player.name, "registered": True})

    async def set_password(self, player_id: str, password: str, first: Job[None]) -> None:
        hashed, now = await self._hasher.hash(password), self._venue.clock.seconds()
        await self._venue.database.run(
            in_one_transaction(
                first,
                partial(players.set_password, player_id=player_id, password_hash=hashed, now=now),
            )
        )

    async def login(self, session: Session, typed: str) -> Reply:
        name, _, password = typed.partition(" ")
        if not (password := password.lstrip(" ")):
            raise Refusal("bad_arguments", "LOGIN needs a name, a space, and then the password.")
        suspect = self._by_address.has_missed(session.origin)
        async with self._by_address.attempt(session.origin), self._by_name.attempt(name.lower()):
            row = await self._venue.database.run(partial(players.find_by_name, name=name))
            if not (
                row
                and row.password_hash
                and await self._hasher.verify(row.password_hash, password, suspect)
                and (player := await session.world.roster.log_in(row))
            ):
                raise Refusal(
                    "bad_login",
                    "That name and password do not match an account."
                    " Try again, or ask the operator for a new password.",
                )
        hello = identity.introduction(player)
        guest, room = session.player, session.room
        if guest and room and not (guest.registered or room.has_started):
            with suppress(Refusal):  # They came in by a link, and nobody will want that seat back.
                await room.leave(guest.id)
        reply = await identity.welcome_back(session, player)
        session.gave_password = True
        return Reply(reply.text, hello.fields | reply.fields)
