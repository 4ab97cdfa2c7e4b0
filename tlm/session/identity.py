"""NAME, RESUME, QUIT and LOGOUT."""

from functools import partial

from tlm.messages import Refusal, Reply
from tlm.rooms.context import JoinRequest
from tlm.rooms.interfaces import Answer, awaited
from tlm.rooms.solo import SoloGame
from tlm.session.roster import Player, unknown_token
from tlm.session.session import Session
from tlm.store import players
from tlm.store.database import OutcomeUnknown


def introduction(player: Player) -> Reply:
    return Reply(
        f"You are {player.name}. To come back, keep this secret and send: RESUME {player.token}",
        {"name": player.name, "token": player.token, "registered": player.registered},
    )


async def name(session: Session, typed: str) -> Reply:
    roster, database = session.world.roster, session.world.venue.database
    wanted, player = roster.read_name(typed), session.player
    if player is None:
        player, create_player = roster.draft(wanted, session.solo)
        try:
            await database.run(create_player)
        except OutcomeUnknown:  # Its token was never sent, so the name must not stay taken.
            now = session.door.clock.seconds()
            database.run_eventually(
                partial(players.retire, player_id=player.id, outcome="abandoned", now=now)
            )
            raise
        session.become(player)
    elif wanted != player.name:
        if player.registered:
            raise Refusal(
                "name_registered", f"You are registered as {player.name}. LOGOUT to be someone new."
            )
        rename = partial(players.rename, player_id=player.id, name=wanted)
        if session.room is None:
            await database.run(rename)
        else:
            # The room is told, so it would be a way round the limits on chat.
            if (
                player.has_renamed
                and not (await awaited(state(session, ""))).fields["view"]["chat"]
            ):
                raise Refusal("chat_off", "Chat is off here, so a name changes only once. Keep it.")
            session.spend_chat()
            await session.room.rename(player.id, wanted, rename)
            player.has_renamed = True
        player.name = wanted
    return introduction(player)


async def resume(session: Session, token: str) -> Reply:
    return await welcome_back(session, await session.world.roster.find(token))


async def welcome_back(session: Session, player: Player) -> Reply:
    if player is not session.player:
        # First, or two connections that resumed each other's players would wait for ever.
        session.let_go()
        while player.session is not None:
            await player.session.give_way(player)
        if not player.token:
            raise unknown_token()
        session.become(player)
    glance = None
    try:
        if session.room is None and (room := await session.world.hall.seat_of(player.id)):
            glance = await room.come_back(JoinRequest(player.id, player.name, session))
    except Refusal as refusal:
        if refusal.code in ("store_unavailable", "outcome_unknown"):
            session.let_go()  # They may have a seat, and must not take a second.
            raise
        # Otherwise the room has just closed, or they were removed from it.
    glance = glance or await awaited(state(session, ""))
    text = f"Welcome back, {player.name}.\n{glance.text}"
    return Reply(text, {"name": player.name, "registered": player.registered, **glance.fields})


def state(session: Session, _: str) -> Answer:
    if session.player is None:
        return session.solo.glance(None)
    if session.room is None:
        return session.solo.glance(session.player.name)
    return session.room.glance(session.player.id)


async def quit_(session: Session, _: str) -> Reply:
    player = session.player
    score = await _finish(session, player) if player else session.solo.match.score
    session.quitting = True
    registered = bool(player and player.registered)
    return Reply(f"Final score: {score}", {"score": score, "registered": registered})


async def logout(session: Session, _: str) -> Reply:
    player = session.named()
    if player.registered:
        await session.world.venue.database.run(partial(players.revoke_token, player_id=player.id))
        player.token = ""
        text = f"Logged out. LOGIN {player.name} with your password brings you back."
    else:
        await _finish(session, player)
        text = f"Logged out. {player.name} had no password, so that name is free again."
    session.let_go()
    return Reply(text, session.solo.glance(None).fields)


async def _finish(session: Session, player: Player) -> int:
    """End the player's games, and free a name that is not registered. Returns the score."""
    venue, score = session.world.venue, session.solo.match.score
    end = players.end_solo_game if player.registered else players.retire
    job = partial(end, player_id=player.id, outcome="finished", now=venue.clock.seconds())
    if session.room is None:
        await venue.database.run(job)
    elif (share := await session.room.leave(player.id, job, not player.registered)) is not None:
        score = share
    player.solo = SoloGame(venue)
    if not player.registered:
        player.token = ""
    return score
