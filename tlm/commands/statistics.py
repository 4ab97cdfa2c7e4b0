"""The server's figures. Each is read from the store, so it is exact and current in any process."""

from collections.abc import Mapping

from tlm.games.game import Game
from tlm.messages import Push, Reply
from tlm.notifications.subscriptions import Subscriptions
from tlm.session.command import find_game
from tlm.session.session import Session
from tlm.store import statistics
from tlm.store.database import Database

DEFAULT_GAME = "bee"


class StatsSession(Session):
    """A client of the statistics port, which is subscribed even before it gives the password."""

    def push(self, push: Push) -> None:
        if self.admitted or push.event == "closing":
            super().push(push)


async def stats(
    database: Database, games: Mapping[str, Game], session: Session, typed: str
) -> Reply:
    game = find_game(games, typed or DEFAULT_GAME)
    stored = await database.read(session.origin, statistics.read, game.key)
    figures = {name: stored.get(name, 0) for name in ("games", *game.statistics)}
    parts = (f"{name.replace('_', ' ').capitalize()}: {n}" for name, n in figures.items())
    return Reply(" | ".join(parts), {"game": game.key, **figures})


async def totalgames(database: Database, session: Session, _: str) -> Reply:
    return await _figure(database, session, "games", "Total games started")


async def validwords(database: Database, session: Session, _: str) -> Reply:
    return await _figure(database, session, "valid_words", "Total valid words")


async def pangrams(database: Database, session: Session, _: str) -> Reply:
    return await _figure(database, session, "pangrams", "Total pangrams")


async def highestscore(database: Database, session: Session, _: str) -> Reply:
    return await _figure(database, session, "highest_score", "Highest score so far")


async def _figure(database: Database, session: Session, name: str, label: str) -> Reply:
    figure = (await database.read(session.origin, statistics.read, DEFAULT_GAME)).get(name, 0)
    return Reply(f"{label}: {figure}", {name: figure})


def subscribe(subscriptions: Subscriptions, session: Session, _: str) -> Reply:
    session.subscribe(subscriptions)
    return Reply("Subscribed. You will hear of every pangram that anyone finds.")


def unsubscribe(session: Session, _: str) -> Reply:
    session.subscribe(None)
    return Reply("Unsubscribed.")


def quit_(session: Session, _: str) -> Reply:
    """QUIT on the statistics port, where there is no game to end."""
    session.dispatcher.close_after_reply = True
    return Reply("Goodbye!")
