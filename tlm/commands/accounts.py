"""Names, tokens and passwords. No reply to REGISTER or LOGIN repeats what was typed."""

from contextlib import suppress
from functools import partial

from twisted.internet.interfaces import IReactorTime

from tlm.dictionary.usernames import name_key
from tlm.games.match.rules import SoloMatch
from tlm.messages import Refusal, Reply
from tlm.ratelimit import TokenBucket
from tlm.rooms.context import RoomContext
from tlm.rooms.interfaces import RoomFinder, awaited
from tlm.session.access import AccessControl
from tlm.session.passwords import Passwords
from tlm.session.players import PlayerRegistry, hash_token, unknown_token
from tlm.session.session import Player, Session
from tlm.session.sololog import SoloLog
from tlm.store import ignores, quota
from tlm.store import players as stored
from tlm.store.backend import Job, in_one_transaction
from tlm.store.database import Database, OutcomeUnknown

SHORTEST_PASSWORD = 8
LONGEST_PASSWORD_BYTES = 400  # So that it still fits on a line after LOGIN and a name.
CHAT_BURST = 10
CHATS_PER_SECOND = 1


def introduction(player: Player) -> Reply:
    return Reply(
        f"You are {player.name}. To come back, keep this secret and send: RESUME {player.token}",
        {"name": player.name, "token": player.token, "registered": player.registered},
    )


def spend_chat(clock: IReactorTime, session: Session) -> None:
    """Apply the chat rate limit to a command that shows something on other people's screens."""
    session.chat_limit = session.chat_limit or TokenBucket(CHATS_PER_SECOND, CHAT_BURST)
    if not session.chat_limit.take(clock.seconds()):
        raise Refusal("chat_flood", "You are chatting too fast, so that was not sent. Wait.")


async def name(
    context: RoomContext, players: PlayerRegistry, session: Session, typed: str
) -> Reply:
    player = session.player
    wanted = players.read_name(typed, player.name if player else None)
    if player is None:
        player, create = players.new_player(wanted, session)
        try:
            await context.database.run(create)
        except OutcomeUnknown:  # Its token was never sent, so the name must not stay taken.
            context.database.run_eventually(stored.retire, player.id, "abandoned", context.wall())
            raise
        players.attach(session, player)
    elif wanted != player.name:
        if player.registered:
            raise Refusal(
                "name_registered", f"You are registered as {player.name}. LOGOUT to be someone new."
            )
        rename = partial(stored.rename, player_id=player.id, name=wanted)
        if session.room is None:
            await context.database.run(rename)
        else:
            spend_chat(context.clock, session)  # The room is told of a new name.
            await session.room.rename(player.id, wanted, rename)
        player.name = wanted
    return introduction(player)


async def resume(rooms: RoomFinder, players: PlayerRegistry, session: Session, token: str) -> Reply:
    return await _switch_to(rooms, players, session, await players.find(token))


async def _switch_to(
    rooms: RoomFinder, players: PlayerRegistry, session: Session, player: Player
) -> Reply:
    if player is not session.player:
        # This comes first, or two connections that resumed each other's players would deadlock.
        players.detach(session)
        while player.session is not None:
            await players.evict(player.session, player)
        if not player.token:
            raise unknown_token()
        players.attach(session, player)
    state = None
    try:
        if session.room is None and (room := await rooms.seat_of(player.id)):
            state = await room.resume(session.request_for(player))
    except Refusal as refusal:
        if refusal.code in ("store_unavailable", "outcome_unknown", "room_unavailable"):
            players.detach(session)  # The player may have a seat, and must not take a second one.
            raise
        # Otherwise the room has just closed, or they were removed from it.
    state = state or await awaited(session.state())
    text = f"Welcome back, {player.name}.\n{state.text}"
    return Reply(text, {"name": player.name, "registered": player.registered, **state.fields})


async def register(
    context: RoomContext, passwords: Passwords, session: Session, typed: str
) -> Reply:
    player = session.require_name()
    if player.registered and not session.gave_password:
        raise Refusal(
            "login_first", "You are registered. To change your password, LOGIN with it first."
        )
    if len(typed) < SHORTEST_PASSWORD or len(typed.encode()) > LONGEST_PASSWORD_BYTES:
        raise Refusal(
            "weak_password",
            f"A password has at least {SHORTEST_PASSWORD} characters, and at most"
            f" {LONGEST_PASSWORD_BYTES} bytes. A few words with spaces work well.",
        )
    still_signed_in = partial(stored.check_token, token_hash=hash_token(player.token))
    save = password_job(player.id, await passwords.hash(typed), context.wall())
    await context.database.run(in_one_transaction(still_signed_in, save))
    text = (
        "Your password is changed."
        if player.registered
        else f"The name {player.name} is yours. From any client: LOGIN {player.name} password"
    )
    player.registered = session.gave_password = True
    return Reply(text, {"name": player.name, "registered": True})


def password_job(player_id: str, password_hash: str | None, now: float) -> Job[None]:
    return partial(stored.set_password, player_id=player_id, password_hash=password_hash, now=now)


async def login(
    database: Database,
    rooms: RoomFinder,
    players: PlayerRegistry,
    access: AccessControl,
    passwords: Passwords,
    session: Session,
    typed: str,
) -> Reply:
    name, _, password = typed.partition(" ")
    if not (password := password.lstrip(" ")):
        raise Refusal("bad_arguments", "LOGIN needs a name, a space, and then the password.")
    by_address, by_name = access.logins_by_address, access.logins_by_name
    suspect = by_address.has_failed(session.origin)
    async with by_address.attempt(session.origin), by_name.attempt(name_key(name)):
        row = await database.run(stored.find_by_name, name)
        if not (
            row
            and row.password_hash
            and await passwords.verify(row.password_hash, password, suspect)
            and (player := await players.log_in(row))
        ):
            raise Refusal(
                "bad_login",
                "That name and password do not match an account."
                " Try again, or ask the operator for a new password.",
            )
    hello = introduction(player)
    guest, room = session.player, session.room
    if guest and room and not (guest.registered or room.has_started):
        # Free the lobby seat that the guest took by following a link before logging in.
        with suppress(Refusal):
            await room.leave(guest.id)
    reply = await _switch_to(rooms, players, session, player)
    session.gave_password = True
    return Reply(reply.text, hello.fields | reply.fields)


async def logout(context: RoomContext, players: PlayerRegistry, session: Session, _: str) -> Reply:
    player = session.require_name()
    if player.registered:
        await context.database.run(stored.revoke_token, player.id)
        player.token = ""
        text = f"Logged out. LOGIN {player.name} with your password brings you back."
    else:
        await _end_games(context, session, player)
        text = f"Logged out. {player.name} had no password, so that name is free again."
    players.detach(session)
    return Reply(text, session.solo_state().fields)


async def quit_(context: RoomContext, session: Session, _: str) -> Reply:
    player = session.player
    score = await _end_games(context, session, player) if player else session.match.score
    session.dispatcher.close_after_reply = True
    registered = bool(player and player.registered)
    return Reply(f"Final score: {score}", {"score": score, "registered": registered})


async def _end_games(context: RoomContext, session: Session, player: Player) -> int:
    """End the player's games, and free a name that is not registered.

    Returns their score in their room's game, or if they are playing none, in their solo game.
    """
    end = stored.end_solo_game if player.registered else stored.retire
    job = partial(end, player_id=player.id, outcome="finished", now=context.wall())
    solo, score = session.match, None
    if session.room is None:
        await context.database.run(job)
    else:
        score = await session.room.leave(player.id, job, for_good=not player.registered)
    player.solo = SoloLog(context, player.id, SoloMatch(solo.seq + 1))
    if not player.registered:
        player.token = ""
    return solo.score if score is None else score


async def ignore(context: RoomContext, session: Session, name: str) -> Reply:
    player, run = session.require_name(), context.database.run
    if name:
        context.quota.check(session.origin)
        context.quota.spend(session.origin, quota.ROW_BYTES)
    ignored = await (run(ignores.add, player.id, name) if name else run(ignores.read, player.id))
    return _ignoring(player, ignored)


async def unignore(database: Database, session: Session, name: str) -> Reply:
    player = session.require_name()
    return _ignoring(player, await database.run(ignores.remove, player.id, name))


def _ignoring(player: Player, ignored: dict[str, str]) -> Reply:
    player.ignored, names = ignored, list(ignored.values())
    text = f"You see no chat from: {', '.join(names)}." if names else "You ignore nobody."
    return Reply(text, {"ignored": names})
