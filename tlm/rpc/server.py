"""gRPC's server, and the checks on every call: bans, the cap on calls and the rate limit.

This uses gRPC's asyncio server, in a thread of its own. The threaded server gives each call a
thread from its first byte, so a few callers that then send nothing would use up all its threads.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from threading import Thread
from typing import Any

import grpc
from google.protobuf.message import DecodeError
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection
from twisted.application.service import MultiService
from twisted.internet import threads
from twisted.internet.defer import Deferred

from tlm.addresses import client_host, origin_of
from tlm.application import Application
from tlm.background import every
from tlm.messages import Refusal
from tlm.net.flowcontrol import BURST
from tlm.net.shares import ConnectionShares
from tlm.proto import bee_pb2_grpc
from tlm.ratelimit import LONGEST_WAIT, TokenBuckets
from tlm.rpc.bee import CALLER_HOST, SERVICE, BeeService, status_of
from tlm.rpc.relay import LOOPBACK, Relay
from tlm.services import STOP_SECONDS
from tlm.session.access import AccessControl

MAX_CALLS, CALLS_PER_ADDRESS = 4000, 1000  # At once.
CALLS_PER_CONNECTION = 100  # The caller's library queues the rest. RFC 9113 advises no fewer.
MAX_MESSAGE_BYTES = 1024
HANDSHAKE_SECONDS = 10
BAN_CHECK_SECONDS = 2
GRACE_SECONDS = STOP_SECONDS - 1  # For the calls that are under way at a stop.


class _Call:
    """A call that is under way, which `ConnectionShares` can end as it would a connection."""

    def __init__(self) -> None:
        self.deadline = asyncio.timeout(None)

    def abortConnection(self) -> None:
        self.deadline.reschedule(0)


class CallLimits(grpc.aio.ServerInterceptor):
    """Applies the limits to every method, even unknown ones. Each message counts as a call.

    The rate is for each address, because a proxy may carry many callers on one connection, or open
    a connection for each call.
    """

    def __init__(
        self, relay: Relay, access: AccessControl, now: Callable[[], float] = time.monotonic
    ) -> None:
        self._relay, self._access, self._now = relay, access, now
        self._buckets = TokenBuckets(access.limits.rate, BURST)
        self._calls = ConnectionShares(MAX_CALLS, CALLS_PER_ADDRESS)

    async def intercept_service(self, continuation: Any, handler_call_details: Any) -> Any:
        handler = await continuation(handler_call_details)
        # Treat every call as a two-way byte stream, so that nothing is parsed before it is counted.
        return grpc.stream_stream_rpc_method_handler(
            partial(self._serve, handler), None, handler and handler.response_serializer
        )

    async def _serve(self, handler: Any, messages: AsyncIterator[bytes], context: Any) -> None:
        call = _Call()
        try:
            CALLER_HOST.set(host := self._host_of(context))
            async with call.deadline:
                # Unlike on the game port, loopback is not exempt from this cap.
                self._calls.add(call, origin_of(host) or LOOPBACK)
                await self._admit(host)
                await _dispatch(handler, self._paced(messages, host), context)
        except TimeoutError:
            text = "Too many calls are open at once, and this was your address's oldest."
            await context.abort(grpc.StatusCode.RESOURCE_EXHAUSTED, text)
        except (DecodeError, StopAsyncIteration):
            await context.abort(grpc.StatusCode.INTERNAL, "The request is missing or malformed.")
        except Refusal as refusal:
            await context.abort(status_of(refusal), refusal.text)
        finally:
            self._calls.remove(call)

    async def _paced(
        self, messages: AsyncIterator[bytes], host: str | None
    ) -> AsyncIterator[bytes]:
        async for message in messages:
            yield message
            await self._admit(host)

    def _host_of(self, context: Any) -> str | None:
        if (peer := self._relay.hosts.get(context.peer())) is None:
            raise Refusal("banned", "This port is internal. Call the one that --grpc names.")
        hops = [value for key, value in context.invocation_metadata() if key == "x-forwarded-for"]
        return client_host(peer, ",".join(hops), self._relay.proxies)

    async def _admit(self, host: str | None) -> None:
        if wait := self.reserve(host):
            # Delay a refusal too, or the caller would just retry faster.
            await asyncio.sleep(min(wait, LONGEST_WAIT))
        if wait > LONGEST_WAIT:
            raise Refusal(
                "too_many_calls", "Too many calls from your address (--rate). Wait a bit."
            )
        self._access.check_address(host)  # Safe in this thread: the bans are replaced whole.

    def reserve(self, host: str | None) -> float:
        """Reserve this address's next call, and return the seconds to wait for it.

        A call that would wait longer than LONGEST_WAIT is not counted, because it will be refused.
        """
        if not self._access.limits.rate:
            return 0
        origin, now = origin_of(host), self._now()
        if (wait := self._buckets.wait(origin, now)) <= LONGEST_WAIT:
            self._buckets.spend(origin, now)
        return wait


async def _dispatch(handler: Any, messages: AsyncIterator[bytes], context: Any) -> None:
    if handler is None:
        await context.abort(grpc.StatusCode.UNIMPLEMENTED, "Method not found!")
    elif handler.request_streaming:
        requests = (handler.request_deserializer(message) async for message in messages)
        async for response in handler.stream_stream(requests, context):
            await context.write(response)
    else:
        request = handler.request_deserializer(await anext(messages))
        if handler.response_streaming:
            await handler.unary_stream(request, context)
        else:
            await context.write(await handler.unary_unary(request, context))


class RpcService(MultiService):
    """Runs gRPC's server.

    It is created in `startService`, because threads do not survive a fork.
    """

    def __init__(self, app: Application, relay: Relay, tls: tuple[bytes, bytes] | None) -> None:
        """`tls` is a private key and its certificate chain, as PEM."""
        super().__init__()
        self._bee, self._limits = BeeService(app), CallLimits(relay, app.access)
        self._relay, self._tls = relay, tls
        self._stopping: Future[None] = Future()
        self.addService(every(relay.reactor, BAN_CHECK_SECONDS, relay.close_banned))

    def startService(self) -> None:
        super().startService()
        port: Future[int] = Future()
        self._thread = Thread(target=asyncio.run, args=[self._run(port)], name="grpc", daemon=True)
        self._thread.start()
        self._relay.server_port = port.result()  # The reactor is not running yet.

    def stopService(self) -> Deferred[Any]:
        """Calls that are under way need the reactor, so the wait for them is in a thread."""
        super().stopService()
        self._stopping.set_result(None)
        return threads.deferToThread(self._thread.join, STOP_SECONDS)

    async def _run(self, port: Future[int]) -> None:
        try:
            server, status = await self._make_server()
            address = f"{LOOPBACK}:0"
            if self._tls:
                number = server.add_secure_port(address, grpc.ssl_server_credentials([self._tls]))
            else:
                number = server.add_insecure_port(address)
            await server.start()
        except Exception as error:
            port.set_exception(error)
            return
        port.set_result(number)
        await asyncio.wrap_future(self._stopping)
        with suppress(TimeoutError):  # A watcher that does not read would hold this up.
            await asyncio.wait_for(status.enter_graceful_shutdown(), 0.5)
        await server.stop(GRACE_SECONDS)
        # Let the cancelled calls finish, or gRPC prints a traceback for each.
        if ending := asyncio.all_tasks() - {asyncio.current_task()}:
            await asyncio.wait(ending, timeout=0.5)

    async def _make_server(self) -> tuple[Any, Any]:
        options = {
            "grpc.so_reuseport": 0,
            "grpc.max_concurrent_streams": CALLS_PER_CONNECTION,
            "grpc.max_receive_message_length": MAX_MESSAGE_BYTES,
            "grpc.server_handshake_timeout_ms": HANDSHAKE_SECONDS * 1000,
            "grpc.max_connection_idle_ms": 30 * 60 * 1000,
            # Caps local programs that bypass the relay. The margin is for relay connections that
            # are still closing.
            "grpc.max_allowed_incoming_connections": self._relay.cap + 100,
        }
        server = grpc.aio.server(interceptors=[self._limits], options=list(options.items()))
        bee_pb2_grpc.add_BeeServiceServicer_to_server(self._bee, server)
        status = health.aio.HealthServicer()
        await status.set(SERVICE, health_pb2.HealthCheckResponse.SERVING)
        health_pb2_grpc.add_HealthServicer_to_server(status, server)
        names = (SERVICE, health.SERVICE_NAME, reflection.SERVICE_NAME)
        reflection.enable_server_reflection(names, server)
        return server, status
