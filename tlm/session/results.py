"""RESULTS: a room's games, for its host."""

from tlm.messages import Reply
from tlm.session.session import Session


async def results(session: Session, _: str) -> Reply:
    return Reply("No game has started in this room.", {"filename": "results.csv", "csv": ""})
