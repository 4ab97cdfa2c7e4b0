"""What players and hosts can do about each other."""

from collections.abc import Awaitable
from functools import partial

from tlm.messages import Refusal, Reply, quoted
from tlm.session.session import Session
from tlm.store import ignores
from tlm.store.backend import Job


def ignore(session: Session, name: str) -> Awaitable[Reply]:
    job = partial(ignores.add, name=name) if name else ignores.read
    return _list_ignored(session, partial(job, player_id=session.named().id))


def unignore(session: Session, name: str) -> Awaitable[Reply]:
    return _list_ignored(session, partial(ignores.remove, player_id=session.named().id, name=name))


async def _list_ignored(session: Session, job: Job[dict[str, str]]) -> Reply:
    player = session.named()
    player.ignored = await session.world.venue.database.run(job)
    names = list(player.ignored.values())
    text = f"You see no chat from: {', '.join(names)}." if names else "You ignore nobody."
    return Reply(text, {"ignored": names})


def kick(session: Session, name: str) -> Awaitable[Reply]:
    room, player = session.inside()
    return room.kick(player, name)


def chat(session: Session, typed: str) -> Awaitable[Reply]:
    room, player = session.inside()
    if typed.upper() not in ("ON", "OFF"):
        raise Refusal(
            "bad_arguments", f"CHAT takes ON or OFF, not {quoted(typed)}. To talk, use SAY."
        )
    session.spend_chat()  # The room is told, and the room's log grows.
    return room.set_chat(player, typed.upper() == "ON")
