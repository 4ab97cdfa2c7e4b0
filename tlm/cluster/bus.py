"""Messages and calls between nodes.

The broker may lose messages, and nothing here retransmits them. Instead, each node numbers the
batches that it sends to each peer, and sends a heartbeat every second. After a gap in the numbers
or a silence, both sides *reset*: pending calls fail with `OutcomeUnknown`, and the `on_reset`
listeners reload their state from the store.
"""

from collections.abc import Awaitable, Callable, Collection
from dataclasses import dataclass, field
from inspect import isawaitable
from itertools import count
from typing import Any, Protocol

import orjson
from twisted.internet.defer import Deferred, gatherResults
from twisted.internet.interfaces import IDelayedCall, IReactorTime
from twisted.logger import Logger

from tlm.background import in_background
from tlm.messages import Refusal
from tlm.rooms import codec
from tlm.store.database import OutcomeUnknown
from tlm.store.games import RoomMoved

log = Logger()

SILENCE_SECONDS = 3
# The least time between batches. Most of a broker message's cost is fixed, so batching saves CPU.
BATCH_SECONDS = 0.003


class BusTransport(Protocol):
    """Carries bytes to another node, or loses them."""

    @property
    def is_connected(self) -> bool: ...

    def send(self, node: str, body: bytes) -> None: ...


@dataclass
class Peer:
    """What has been sent to one other node, and received from it."""

    heard_at: float
    silent: bool = False
    stream: str = field(default_factory=codec.new_id)  # A new stream id tells the peer to reset.
    sent: int = 0
    their_stream: str | None = None
    received: int = 0
    unsent: list[Any] = field(default_factory=list)
    # Calls that await an answer. Each client connection has at most one.
    calls: dict[int, Deferred[Any]] = field(default_factory=dict)


class NodeBus:
    """Sends messages and remote procedure calls to nodes, this one included."""

    def __init__(self, clock: IReactorTime, node: str) -> None:
        self.node = node
        self.handlers: dict[str, Callable[..., Any]] = {
            "ask": self._asked,
            "answer": self._answered,
        }
        self.on_reset: list[Callable[[str], None]] = []
        # Called on contact with a node whose messages this node may have missed.
        self.on_contact: list[Callable[[], None]] = []
        self._clock = clock
        self.transport: BusTransport | None = None  # Without one, this node is alone.
        self._peers: dict[str, Peer] = {}
        self._calls = count()
        self._sending: IDelayedCall | None = None
        self._sent_at = 0.0

    @property
    def is_cut_off(self) -> bool:
        return self.transport is not None and not self.transport.is_connected

    @property
    def others(self) -> list[str]:
        return [node for node in self._peers if self.can_reach(node)]

    def can_reach(self, node: str) -> bool:
        if node == self.node:
            return True
        return bool(node and self.transport and not self.is_cut_off and not self._peer(node).silent)

    def _peer(self, node: str) -> Peer:
        if node not in self._peers:
            self._peers[node] = Peer(self._clock.seconds())
        return self._peers[node]

    # Sending. A handler is given the sender's id, and then the arguments.

    def tell(self, node: str, topic: str, *arguments: Any) -> None:
        if node == self.node:
            self.handlers[topic](node, *arguments)
            return
        self._peer(node).unsent.append((topic, *arguments))
        if self._sending is None:
            wait = min(BATCH_SECONDS, max(0, self._sent_at + BATCH_SECONDS - self._clock.seconds()))
            self._sending = self._clock.callLater(wait, self._send)

    def tell_others(self, topic: str, *arguments: Any) -> None:
        for node in self.others:
            self.tell(node, topic, *arguments)

    async def ask(self, node: str, topic: str, *arguments: Any) -> Any:
        """Call a handler on a node. Return its result, or raise its `Refusal`."""
        if node == self.node:
            return await self._handle(node, topic, arguments)
        if not self.can_reach(node):
            raise RoomMoved
        number = next(self._calls)
        answer = self._peer(node).calls[number] = Deferred[Any]()
        self.tell(node, "ask", number, topic, *arguments)
        return await answer

    async def ask_all(self, topic: str, *arguments: Any) -> list[Any]:
        """Call a handler on every reachable node. A node whose call fails gives None."""
        own = await self.ask(self.node, topic, *arguments)
        asked = [in_background(topic, self.ask(node, topic, *arguments)) for node in self.others]
        return [own, *await gatherResults(asked)]

    def _send(self) -> None:
        self._sending, self._sent_at = None, self._clock.seconds()
        for node, peer in self._peers.items():
            messages, peer.unsent = peer.unsent, []
            if messages and self.transport:
                peer.sent += 1  # If this batch cannot be sent, the peer sees a gap and resets.
                batch = (self.node, peer.stream, peer.sent, messages)
                with log.failuresHandled("A message to another node could not be sent"):
                    self.transport.send(node, orjson.dumps(batch, tuple, orjson.OPT_NON_STR_KEYS))

    # Receiving.

    def receive(self, body: bytes) -> None:
        node, stream, number, messages = orjson.loads(body)
        peer = self._peer(node)
        if stream == peer.their_stream and number <= peer.received:
            return
        restarted = peer.silent or peer.their_stream not in (None, stream)
        missed = number != (peer.received if stream == peer.their_stream else 0) + 1
        if peer.silent or peer.their_stream is None:
            log.info("In touch with node {node}.", node=node)
        if restarted or missed or peer.their_stream is None:
            for listener in self.on_contact:
                listener()
        if peer.their_stream is None:
            self.tell(node, "hello")
        peer.their_stream, peer.received = stream, number
        peer.heard_at, peer.silent = self._clock.seconds(), False
        if restarted or missed:
            self._reset(node, tell_them=missed)
        for topic, *arguments in messages:
            if handler := self.handlers.get(topic):  # A newer version may send unknown topics.
                with log.failuresHandled("A message from another node failed"):
                    handler(node, *arguments)

    async def _handle(self, node: str, topic: str, arguments: Collection[Any]) -> Any:
        result: Awaitable[Any] | Any = self.handlers[topic](node, *arguments)
        return await result if isawaitable(result) else result

    def _asked(self, node: str, number: int, topic: str, *arguments: Any) -> None:
        async def answer() -> None:
            try:
                outcome = (None, await self._handle(node, topic, arguments))
            except Refusal as refusal:
                self.tell(node, "answer", number, refusal.code, refusal.text)
            except Exception:
                log.failure("A call from another node failed")
                self.tell(node, "answer", number, "internal", "The server failed at that.")
            else:
                self.tell(node, "answer", number, *outcome)

        in_background("Answering another node", answer())

    def _answered(self, node: str, number: int, error: str | None, result: Any) -> None:
        if (call := self._peers[node].calls.pop(number, None)) is None:
            return
        if error:
            call.errback(Refusal(error, result))
        else:
            call.callback(result)

    # Detecting failure.

    def heartbeat(self, live: Collection[str]) -> None:
        """Greet each node in `live` and detect silent peers. Called every second."""
        for node in {*live, *self._peers} - {self.node}:
            peer = self._peer(node)
            quiet_for = self._clock.seconds() - peer.heard_at
            if not peer.silent and (self.is_cut_off or quiet_for > SILENCE_SECONDS):
                # If this node is cut off, its transport has logged why.
                if node in live and peer.their_stream and not self.is_cut_off:
                    log.warn("Node {node} cannot be reached.", node=node)
                peer.silent = True
                self._reset(node, tell_them=True)
            if node in live:
                self.tell(node, "hello")
            elif peer.silent:
                del self._peers[node]

    def _reset(self, node: str, tell_them: bool) -> None:
        peer = self._peers[node]
        if tell_them:
            peer.stream, peer.sent, peer.unsent = codec.new_id(), 0, []
            self.tell(node, "hello")
        calls, peer.calls = peer.calls, {}
        for listener in self.on_reset:
            listener(node)
        for call in calls.values():
            call.errback(OutcomeUnknown("room's node"))
