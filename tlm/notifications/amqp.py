"""RabbitMQ, through aio-pika on an asyncio loop in a thread of its own.

The server stays on Twisted's default reactor, which is much faster than its asyncio one.
"""

import asyncio
import logging
import re
import threading
import uuid
from collections.abc import Callable, Coroutine, Sequence
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

import aio_pika
from aio_pika.abc import (
    AbstractChannel,
    AbstractConnection,
    AbstractExchange,
    AbstractIncomingMessage,
)
from twisted.internet.defer import Deferred
from twisted.logger import Logger

from tlm.background import RETRY_SECONDS
from tlm.messages import Notice

log = Logger()

EXCHANGE = "bee.events"
TOPIC = "bee.pangram"
PATIENCE = 10  # Seconds for the broker to connect or confirm.
BACKLOG = 10_000  # Messages that the broker holds for a consumer that has fallen behind.


class BrokerError(ConnectionError):
    """What went wrong, without the URL, which holds a password."""


class Broker:
    def __init__(self, reactor: Any, url: str) -> None:
        self._reactor = reactor
        self.url = url
        self._connection: AbstractConnection | None = None
        self._open: tuple[AbstractChannel, AbstractExchange] | None = None

    def start(self) -> None:
        for name in ("aio_pika", "aiormq"):  # They would print a traceback at every retry.
            logging.getLogger(name).addHandler(logging.NullHandler())
        self.loop = asyncio.new_event_loop()
        self.loop.set_exception_handler(lambda loop, context: None)
        threading.Thread(target=self.loop.run_forever, name="amqp", daemon=True).start()

    def stop(self) -> Deferred[None]:
        return self._in_loop(self._shut_down())

    def publish(self, notices: Sequence[Notice]) -> Deferred[None]:
        """Fires when the broker has confirmed them all."""
        return self._in_loop(self._publish(notices))

    def consume(self, receive: Callable[[Notice], None]) -> None:
        asyncio.run_coroutine_threadsafe(self._consume(receive), self.loop)

    def _in_loop(self, work: Coroutine[Any, Any, None]) -> Deferred[None]:
        done: Deferred[None] = Deferred()

        def report(future: Future[None]) -> None:
            if error := (BrokerError("stopped") if future.cancelled() else future.exception()):
                self._reactor.callFromThread(done.errback, BrokerError(describe(error)))
            else:
                self._reactor.callFromThread(done.callback, None)

        asyncio.run_coroutine_threadsafe(work, self.loop).add_done_callback(report)
        return done

    # The rest runs in the loop's thread.

    async def _connect(self) -> tuple[AbstractChannel, AbstractExchange]:
        if self._open is None or self._open[0].is_closed:
            await self._disconnect()
            self._connection = await aio_pika.connect(self.url, timeout=PATIENCE)
            channel = await self._connection.channel(publisher_confirms=True)
            self._open = channel, await channel.declare_exchange(EXCHANGE, "topic", durable=True)
        return self._open

    async def _disconnect(self) -> None:
        connection, self._connection, self._open = self._connection, None, None
        await close_quietly(connection)

    async def _publish(self, notices: Sequence[Notice]) -> None:
        try:
            async with asyncio.timeout(PATIENCE):
                _, exchange = await self._connect()
                # Together, or a distant broker could never confirm a whole batch in time.
                await asyncio.gather(
                    *(exchange.publish(_to_message(n), n.topic, mandatory=False) for n in notices)
                )
        except BaseException:
            await self._disconnect()
            raise

    async def _consume(self, receive: Callable[[Notice], None]) -> None:
        async def deliver(message: AbstractIncomingMessage) -> None:
            self._reactor.callFromThread(receive, _to_notice(message))
            self._reactor.callFromThread(asyncio.run_coroutine_threadsafe, message.ack(), self.loop)

        complained = False
        while True:
            try:
                channel, exchange = await self._connect()
                await channel.set_qos(prefetch_count=100)
                limit: Any = {"x-max-length": BACKLOG}
                queue = await channel.declare_queue(exclusive=True, arguments=limit)
                await queue.bind(exchange, TOPIC)
                await queue.consume(deliver)
                self._reactor.callFromThread(log.info, "Listening to RabbitMQ.")
                complained = False
                while not channel.is_closed:
                    await asyncio.sleep(RETRY_SECONDS)
                raise BrokerError("the connection closed")
            except Exception as error:
                if not complained:
                    text = "RabbitMQ is away and will be retried: {why}"
                    self._reactor.callFromThread(log.warn, text, why=describe(error))
                complained = True
                await self._disconnect()
                await asyncio.sleep(RETRY_SECONDS)

    async def _shut_down(self) -> None:
        for task in asyncio.all_tasks() - {asyncio.current_task()}:
            task.cancel()
        await self._disconnect()


def describe(error: BaseException) -> str:
    return re.sub(r"//\S*@", "//", ascii(f"{type(error).__name__}: {error}")[1:-1])


async def close_quietly(connection: AbstractConnection | None) -> None:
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
    """Anyone with access to the broker may have sent it, so it is made safe for a terminal."""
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
