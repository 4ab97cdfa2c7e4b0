"""RabbitMQ, through aio-pika on an asyncio loop in a thread of its own.

The server stays on Twisted's default reactor, which is much faster than its asyncio one.
"""

import asyncio
import logging
import re
import threading
import uuid
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, TypeAlias

import aio_pika
from aio_pika.abc import (
    AbstractChannel,
    AbstractConnection,
    AbstractExchange,
    AbstractIncomingMessage,
)
from aio_pika.exceptions import AMQPError, ChannelInvalidStateError
from twisted.application.service import Service
from twisted.internet.defer import Deferred
from twisted.logger import Logger
from twisted.python.failure import Failure

from tlm.background import RETRY_SECONDS
from tlm.messages import Notice

log = Logger()

EXCHANGE = "bee.events"
TOPIC = "bee.pangram"
TIMEOUT_SECONDS = 10  # For the broker to connect or confirm.
ALARM = "RabbitMQ has a memory or disk alarm, and takes no messages (see `rabbitmqctl status`)"
BACKLOG = 10_000  # Messages that the broker holds for a consumer that has fallen behind.

_OUTAGES = (OSError, AMQPError, ChannelInvalidStateError, asyncio.CancelledError)

# Takes a connection, and a function to call once it is set up. Returns when the connection breaks.
Consumer: TypeAlias = Callable[[AbstractConnection, Callable[[], None]], Awaitable[None]]


class BrokerError(ConnectionError):
    """What went wrong, without the URL, which holds a password."""


class Broker(Service):
    """The RabbitMQ client. Its methods are called on the reactor, and never block."""

    def __init__(self, reactor: Any, url: str) -> None:
        self.reactor = reactor
        self._url = url
        self._connection: AbstractConnection | None = None  # For publishing notices.
        self._open: tuple[AbstractChannel, AbstractExchange] | None = None
        self._consumers: list[tuple[Consumer, str]] = []

    def startService(self) -> None:
        for name in ("aio_pika", "aiormq"):  # They would print a traceback at every retry.
            logging.getLogger(name).addHandler(logging.NullHandler())
        self.loop = asyncio.new_event_loop()
        self.loop.set_exception_handler(lambda _, context: self._report(context.get("exception")))
        threading.Thread(target=self.loop.run_forever, name="amqp", daemon=True).start()
        for consumer in self._consumers:
            asyncio.run_coroutine_threadsafe(self._reconnecting(*consumer), self.loop)

    def stopService(self) -> Deferred[None]:
        return self._in_loop(self._shut_down())

    def publish(self, notices: Sequence[Notice]) -> Deferred[None]:
        """Fires when the broker has confirmed them all."""
        return self._in_loop(self._publish(notices))

    def keep_connected(self, consumer: Consumer, warning: str) -> None:
        """Once started, run the consumer on its own connection, and reconnect whenever it fails."""
        self._consumers.append((consumer, warning))

    def consume(self, receive: Callable[[Notice], None]) -> None:
        async def deliver(message: AbstractIncomingMessage) -> None:
            self.reactor.callFromThread(receive, _to_notice(message))
            self.reactor.callFromThread(asyncio.run_coroutine_threadsafe, message.ack(), self.loop)

        async def listen(connection: AbstractConnection, connected: Callable[[], None]) -> None:
            channel, exchange = await _open_exchange(connection)
            await channel.set_qos(prefetch_count=100)
            limit: Any = {"x-max-length": BACKLOG}
            queue = await channel.declare_queue(exclusive=True, arguments=limit)
            await queue.bind(exchange, TOPIC)
            await queue.consume(deliver)
            connected()
            self.reactor.callFromThread(log.info, "Listening to RabbitMQ.")
            while not channel.is_closed:
                await asyncio.sleep(RETRY_SECONDS)

        self.keep_connected(listen, "Cannot reach RabbitMQ, and will keep trying: {why}")

    def _in_loop(self, work: Coroutine[Any, Any, None]) -> Deferred[None]:
        done: Deferred[None] = Deferred()

        def report(future: Future[None]) -> None:
            if error := (BrokerError("stopped") if future.cancelled() else future.exception()):
                error = BrokerError(_describe(error)) if isinstance(error, _OUTAGES) else error
                self.reactor.callFromThread(done.errback, error)
            else:
                self.reactor.callFromThread(done.callback, None)

        asyncio.run_coroutine_threadsafe(work, self.loop).add_done_callback(report)
        return done

    # The rest runs in the loop's thread.

    async def _reconnecting(self, consumer: Consumer, warning: str) -> None:
        failing: set[type] = set()  # Each kind of error is logged once for each outage.
        while True:
            connection = None
            try:
                connection = await aio_pika.connect(self._url, timeout=TIMEOUT_SECONDS)
                await consumer(connection, failing.clear)
                raise BrokerError("the connection closed")
            except Exception as error:
                if not failing:
                    self.reactor.callFromThread(log.warn, warning, why=_describe(error))
                if type(error) not in failing:
                    self._report(error)
                failing.add(type(error))
            finally:
                await _close(connection)
            await asyncio.sleep(RETRY_SECONDS)

    def _report(self, error: BaseException | None) -> None:
        if error and not isinstance(error, _OUTAGES):
            self.reactor.callFromThread(log.failure, "Using RabbitMQ failed", Failure(error))

    async def _disconnect(self) -> None:
        connection, self._connection, self._open = self._connection, None, None
        await _close(connection)

    async def _publish(self, notices: Sequence[Notice]) -> None:
        # Keep a blocked connection open. The broker is not reading from it and would not notice a
        # close, so reconnecting would pile up connections there.
        if self._open and not self._open[0].is_closed and await is_blocked(self._connection):
            raise BrokerError(ALARM)
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS):
                if self._open is None or self._open[0].is_closed:
                    await self._disconnect()
                    self._connection = await aio_pika.connect(self._url)
                    self._open = await _open_exchange(self._connection)
                _, exchange = self._open
                # Publish concurrently, or a distant broker could never confirm the batch in time.
                await asyncio.gather(
                    *(exchange.publish(_to_message(n), n.topic, mandatory=False) for n in notices)
                )
        except BaseException as error:
            if isinstance(error, TimeoutError) and await is_blocked(self._connection):
                raise BrokerError(ALARM) from None
            await self._disconnect()
            raise

    async def _shut_down(self) -> None:
        for task in asyncio.all_tasks() - {asyncio.current_task()}:
            task.cancel()
        await self._disconnect()


async def is_blocked(connection: AbstractConnection | None) -> bool:
    """Whether the broker has stopped reading from this connection, as it does in an alarm."""
    if connection and connection.transport:
        try:
            await asyncio.wait_for(connection.transport.ready(), 0.1)
        except TimeoutError:
            return True
    return False


def _describe(error: BaseException) -> str:
    return re.sub(r"//\S*@", "//", ascii(f"{type(error).__name__}: {error}")[1:-1])


async def _open_exchange(
    connection: AbstractConnection,
) -> tuple[AbstractChannel, AbstractExchange]:
    channel = await connection.channel(publisher_confirms=True)
    return channel, await channel.declare_exchange(EXCHANGE, "topic", durable=True)


async def _close(connection: AbstractConnection | None) -> None:
    if connection is not None:
        with suppress(Exception):
            await asyncio.wait_for(connection.close(), 1)


def _to_message(notice: Notice) -> aio_pika.Message:
    veil = {"veiled_text": notice.veiled_text, "veiled_until": int(notice.veiled_until)}
    return aio_pika.Message(
        notice.text.encode(),
        content_type="text/plain",
        delivery_mode=aio_pika.DeliveryMode.PERSISTENT,
        message_id=notice.id,
        headers=notice.fields | veil,
    )


def _to_notice(message: AbstractIncomingMessage) -> Notice:
    """Decode a message. Anyone on the broker may have sent it, so make it safe for a terminal."""
    headers = message.headers
    until = headers.get("veiled_until")
    return Notice(
        TOPIC,
        _printable(message.body.decode(errors="replace")),
        {k: v for k in ("game", "word", "score") if isinstance(v := headers.get(k), int | str)},
        _printable(str(headers.get("veiled_text", ""))),
        until if isinstance(until, int) else 0,
        message.message_id or uuid.uuid4().hex,
    )


def _printable(text: str) -> str:
    return re.sub("[^ -~]", "?", text[:1000].strip())
