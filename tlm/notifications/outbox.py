"""Publishes stored notices. A move never waits for this, so it never waits for the broker."""

from collections.abc import Awaitable, Callable, Sequence

from twisted.internet.interfaces import IReactorTime

from tlm.background import BackgroundJob
from tlm.messages import Notice
from tlm.store import notices
from tlm.store.database import Database


def outbox_job(
    clock: IReactorTime,
    database: Database,
    publish: Callable[[Sequence[Notice]], Awaitable[None]],
    is_ours: Callable[[], bool] = lambda: True,
) -> BackgroundJob:
    async def drain() -> None:
        await publish([])  # Declares the exchange, so that consumers can bind before any notice.
        while is_ours() and (batch := await database.run(notices.unpublished)):
            await publish(list(batch.values()))
            # A crash here sends the batch again, with the same ids: delivery is at least once.
            await database.run(notices.mark_published, list(batch))

    return BackgroundJob(clock, "Publishing to RabbitMQ", drain)
