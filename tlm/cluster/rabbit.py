"""Carries the post through RabbitMQ: a queue for each node, as long as it is connected."""

import asyncio
from collections import deque
from collections.abc import Callable
from typing import Any

import aio_pika
from twisted.logger import Logger

from tlm.background import RETRY_SECONDS
from tlm.notifications.amqp import PATIENCE, Broker, close_quietly, describe

log = Logger()

# The oldest are dropped past these, which the receiver sees as a gap.
MAX_UNSENT = 1000
QUEUE_LIMITS: Any = {"x-max-length-bytes": 64 * 2**20, "x-message-ttl": 10_000}


class RabbitWire:
    def __init__(self, reactor: Any, broker: Broker) -> None:
        self._reactor = reactor
        self._broker = broker
        self._unsent: deque[tuple[str, bytes]] = deque(maxlen=MAX_UNSENT)
        self._has_work = asyncio.Event()
        self.is_connected = False

    def start(self, node: str, receive: Callable[[bytes], None], greet: Callable[[], None]) -> None:
        asyncio.run_coroutine_threadsafe(self._run(node, receive, greet), self._broker.loop)

    def send(self, node: str, body: bytes) -> None:
        if self.is_connected:
            self._unsent.append((node, body))
            self._broker.loop.call_soon_threadsafe(self._has_work.set)

    # The rest runs in the broker's thread.

    async def _run(
        self, node: str, receive: Callable[[bytes], None], greet: Callable[[], None]
    ) -> None:
        async def deliver(message: Any) -> None:
            self._reactor.callFromThread(receive, message.body)

        complained = False
        while True:
            connection = None
            try:
                async with asyncio.timeout(PATIENCE):
                    connection = await aio_pika.connect(self._broker.url)
                    opened = await connection.channel(publisher_confirms=False)
                    channel = await opened.get_underlay_channel()
                    # Named for this connection: the broker may not yet know that the last is dead.
                    queue = await opened.declare_queue(exclusive=True, arguments=QUEUE_LIMITS)
                    await queue.bind("amq.direct", _key(node))
                    await channel.basic_consume(queue.name, deliver, no_ack=True)
                opened.close_callbacks.add(lambda *_: self._has_work.set())
                self.is_connected, complained = True, False
                self._reactor.callFromThread(greet)
                self._reactor.callFromThread(log.info, "Connected to RabbitMQ.")
                await self._publish(channel)
            except Exception as error:
                if not complained:
                    text = "RabbitMQ is away, so other nodes' rooms are too: {why}"
                    self._reactor.callFromThread(log.warn, text, why=describe(error))
                complained = True
            finally:
                self.is_connected = False
                self._unsent.clear()
                await close_quietly(connection)
            await asyncio.sleep(RETRY_SECONDS)

    async def _publish(self, channel: Any) -> None:
        while not channel.is_closed:
            self._has_work.clear()
            while self._unsent:
                node, body = self._unsent.popleft()
                async with asyncio.timeout(PATIENCE):
                    await channel.basic_publish(body, exchange="amq.direct", routing_key=_key(node))
            await self._has_work.wait()
        raise ConnectionError("the connection closed")


def _key(node: str) -> str:
    return f"tlm.node.{node}"
