"""Carries the bus through RabbitMQ: each node has a queue for as long as it is connected."""

import asyncio
from collections import deque
from collections.abc import Callable
from typing import Any

from aio_pika.abc import AbstractConnection
from twisted.logger import Logger

from tlm.cluster.node import Node
from tlm.notifications.amqp import TIMEOUT_SECONDS, Broker

log = Logger()

# The oldest messages are dropped past these limits, which the receiver sees as a gap.
MAX_UNSENT = 1000
QUEUE_LIMITS: Any = {"x-max-length-bytes": 64 * 2**20, "x-message-ttl": 10_000}


class RabbitTransport:
    """The `BusTransport` of a real cluster."""

    def __init__(self, broker: Broker, node: Node) -> None:
        self._broker, self._node = broker, node
        self._unsent: deque[tuple[str, bytes]] = deque(maxlen=MAX_UNSENT)
        self._has_work = asyncio.Event()
        self.is_connected = False
        broker.keep_connected(self._run, "RabbitMQ is away, so other nodes' rooms are too: {why}")

    def send(self, node: str, body: bytes) -> None:
        if self.is_connected:
            self._unsent.append((node, body))
            self._broker.loop.call_soon_threadsafe(self._has_work.set)

    # The rest runs in the broker's thread.

    async def _run(self, connection: AbstractConnection, connected: Callable[[], None]) -> None:
        on_reactor, bus = self._broker.reactor.callFromThread, self._node.bus

        async def deliver(message: Any) -> None:
            on_reactor(bus.receive, message.body)

        async with asyncio.timeout(TIMEOUT_SECONDS):
            opened = await connection.channel(publisher_confirms=False)
            channel = await opened.get_underlay_channel()
            # A new queue, because the broker may not yet know that our last connection is dead.
            queue = await opened.declare_queue(exclusive=True, arguments=QUEUE_LIMITS)
            await queue.bind("amq.direct", _key(bus.node))
            await channel.basic_consume(queue.name, deliver, no_ack=True)
        opened.close_callbacks.add(lambda *_: self._has_work.set())
        self.is_connected = True
        connected()
        on_reactor(self._node.greet)
        on_reactor(log.info, "Connected to RabbitMQ.")
        try:
            await self._publish(channel)
        finally:
            self.is_connected = False
            self._unsent.clear()

    async def _publish(self, channel: Any) -> None:
        while not channel.is_closed:
            self._has_work.clear()
            while self._unsent:
                node, body = self._unsent.popleft()
                async with asyncio.timeout(TIMEOUT_SECONDS):
                    await channel.basic_publish(body, exchange="amq.direct", routing_key=_key(node))
            await self._has_work.wait()


def _key(node: str) -> str:
    return f"tlm.node.{node}"
