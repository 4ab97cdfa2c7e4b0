"""Carries the bus through RabbitMQ: each node has a queue for as long as it is connected."""

import asyncio
from collections import deque
from collections.abc import Callable
from typing import Any

from aio_pika.abc import AbstractConnection
from twisted.logger import Logger

from tlm.cluster.node import Node
from tlm.notifications.amqp import ALARM, TIMEOUT_SECONDS, Broker, is_blocked

log = Logger()

# The oldest messages are dropped past these limits, which the receiver sees as a gap.
MAX_UNSENT = 1000
QUEUE_LIMITS: Any = {"x-max-length-bytes": 64 * 2**20, "x-message-ttl": 10_000}
CHECK_ALARM_SECONDS = 0.5


class RabbitTransport:
    """The `BusTransport` of a real cluster."""

    def __init__(self, broker: Broker, node: Node) -> None:
        self._broker, self._node = broker, node
        self._unsent: deque[tuple[str, bytes]] = deque(maxlen=MAX_UNSENT)
        self._has_work = asyncio.Event()
        self._is_open = self._in_alarm = False
        broker.keep_connected(self._run, "Cannot reach RabbitMQ or other nodes' rooms: {why}")

    @property
    def is_connected(self) -> bool:
        return self._is_open and not self._in_alarm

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
        self._is_open = True
        connected()
        on_reactor(self._node.greet)
        on_reactor(log.info, "Connected to RabbitMQ.")
        watching = asyncio.create_task(self._watch_for_alarms(connection))
        try:
            await self._publish(channel)
        finally:
            watching.cancel()
            self._is_open = self._in_alarm = False
            self._unsent.clear()

    async def _watch_for_alarms(self, connection: AbstractConnection) -> None:
        """Poll for a RabbitMQ resource alarm, which blocks publishing but closes nothing.

        Without this check, the other nodes would wrongly seem to be dead.
        """
        on_reactor = self._broker.reactor.callFromThread
        while True:
            await asyncio.sleep(CHECK_ALARM_SECONDS)
            if await is_blocked(connection) != self._in_alarm:
                self._in_alarm = not self._in_alarm
                if self._in_alarm:
                    on_reactor(log.warn, "Cannot reach other nodes' rooms: {why}.", why=ALARM)
                else:
                    on_reactor(log.info, "RabbitMQ's alarm is over.")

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
