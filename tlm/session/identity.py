"""NAME, RESUME and QUIT."""

from contextlib import suppress
from functools import partial

from tlm.messages import Refusal, Reply
from tlm.session.roster import Player, read_name, unknown_token
from tlm.session.session import Session
from tlm.store import players
from tlm.store.backend import Job


def introduction(player: Player) -> Reply:
    return Reply(
        f"You are {player.name}. To come back, keep this secret and send: RESUME {player.token}",
        {"name": player.name, "token": player.token},
    )


async def name(session: Session, typed: str) -> Reply:
    wanted, player = read_name(typed), session.player
    database = session.world.venue.database
    if player is None:
        player, enrolment = session.world.roster.draft(wanted, session.solo)
        await database.run(enrolment)
        session.become(player)
    elif wanted != player.name:
        rename = partial(players.rename, player_id=player.id, name=wanted)
        if session.room is None:
            await database.run(rename)
        else:
            session.spend_chat()  # The room is told, so it would be a way round chat's limit.
            await session.room.rename(player.id, wanted, rename)
        player.name = wanted
    return introduction(player)


async def resume(session: Session, token: str) -> Reply:
    player = await session.world.roster.find(token)
    if player is not session.player:
        # First, or two connections that resumed each other's players would wait for ever.
        session.let_go()
        while player.session is not None:
            await player.session.give_way(player)
        if player.retired:
            raise unknown_token()
        session.become(player)
    glance = None
    if room := session.world.hall.seats.get(player.id):
        with suppress(Refusal):  # It closed meanwhile.
            glance = await room.come_back(player.id, session)
    glance = glance or state(session, "")
    text = f"Welcome back, {player.name}.\n{glance.text}"
    return Reply(text, {"name": player.name, **glance.fields})


def state(session: Session, _: str) -> Reply:
    if session.player is None:
        return session.solo.glance(None)
    if session.room is None:
        return session.solo.glance(session.player.name)
    return session.room.glance(session.player.id)


async def quit_(session: Session, _: str) -> Reply:
    player, room, score = session.player, session.room, session.solo.match.score
    if player is not None:
        retirement: Job[None] = session.world.roster.retirement(player)
        if room is None:
            await session.world.venue.database.run(retirement)
        elif (seat_score := await room.leave(player.id, retirement)) is not None:
            score = seat_score
        player.retired = True
    session.quitting = True
    return Reply(f"Final score: {score}", {"score": score})
