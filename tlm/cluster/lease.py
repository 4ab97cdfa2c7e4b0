"""A node's lease on its rooms, and failover.

The lease only decides when a takeover may begin. Safety rests on a fencing token: every append
checks the epoch in its room's row, so no clock and no pause can give a room two owners.
"""

import hashlib
from collections.abc import Callable
from contextlib import suppress

from twisted.application.service import MultiService
from twisted.internet.defer import Deferred, gatherResults
from twisted.logger import Logger

from tlm.background import BackgroundJob, every, in_background
from tlm.cluster.bus import NodeBus
from tlm.dictionary.lexicon import Dictionary
from tlm.messages import Refusal, plural
from tlm.rooms.registry import RoomRegistry
from tlm.rooms.room import Room
from tlm.store import leases, statistics
from tlm.store.backend import Cursor
from tlm.store.games import LiveRoom

log = Logger()

BEAT_SECONDS = 1
LEASE_SECONDS = 5
# A database outage expires every lease. Nodes get this long to renew before any takeover begins.
GRACE_SECONDS = 3
AUDIT_SECONDS = 30
FORGET_SECONDS = 60
# Rooms are taken in batches, so that several nodes share a takeover and none blocks its reactor.
ROOMS_AT_ONCE = 50


def fingerprint(dictionary: Dictionary) -> str:
    words = "\n".join([*dictionary.words, "", *dictionary.common.words])
    return f"{len(dictionary):,} words, {hashlib.sha256(words.encode()).hexdigest()[:12]}"


def _give_up(room: Room) -> Deferred[None]:
    return in_background("Giving up a room", room.runtime.give_up())


class Lease(MultiService):
    """Renews this node's lease every second, and takes over the rooms of nodes that fail to."""

    def __init__(self, registry: RoomRegistry, bus: NodeBus) -> None:
        super().__init__()
        self.on_beat: list[Callable[[], None]] = []
        self.nodes: dict[str, str] = {}  # Each live node's dictionary fingerprint, by node id.
        self._registry, self._bus, self._node = registry, bus, bus.node
        self._clock, self._run = registry.context.clock, registry.context.database.run
        self._dictionary = fingerprint(registry.context.dictionary)
        self._renewed_at: float | None = None
        self._grace_ends = self._audit_due = 0.0
        self._has_deferred = False
        self._renewing = BackgroundJob(self._clock, "Renewing this node's lease", self._renew)
        self._takeover = BackgroundJob(self._clock, "Taking over rooms", self._take_over)
        self.addService(every(self._clock, BEAT_SECONDS, self.beat))
        bus.handlers |= {"resigned": lambda _: self._takeover.trigger(), "taken": self._taken}
        registry.context.on_lost.append(self._audit_soon)

    @property
    def is_first(self) -> bool:
        """Whether this node has the lowest id, and so does the cluster's shared jobs.

        Two nodes may briefly both think so, so such a job must be safe to run twice.
        """
        return min(self.nodes, default=self._node) == self._node

    def beat(self) -> None:
        self._bus.heartbeat(self.nodes)
        self._renewing.trigger()

    async def _renew(self) -> None:
        def renew(cursor: Cursor) -> tuple[bool, dict[str, str]]:
            was_running = leases.renew(cursor, self._node, self._dictionary, LEASE_SECONDS)
            # Without a broker there can be only one server, so any other node is dead.
            leases.forget_others(
                cursor, self._node, FORGET_SECONDS if self._bus.transport else -LEASE_SECONDS
            )
            statistics.absorb_former_nodes(cursor)
            return was_running, leases.live(cursor)

        was_running, nodes = await self._run(renew)
        now, new_nodes = self._clock.seconds(), nodes.keys() - self.nodes.keys()
        if self._renewed_at is not None and not was_running:
            self._grace_ends, self._audit_due = now + GRACE_SECONDS, 0
        self._renewed_at, self.nodes = now, nodes
        for node in sorted(new_nodes):
            if nodes[node] != self._dictionary:
                log.warn(
                    "This node's dictionary ({ours}) differs from that of node {node} ({theirs}),"
                    " so they may accept different words and choose different daily puzzles."
                    " Give every node the same word files.",
                    ours=self._dictionary,
                    node=node,
                    theirs=nodes[node],
                )
        if new_nodes:
            self._bus.heartbeat(nodes)
        self._takeover.trigger()
        for listener in self.on_beat:
            listener()

    def _audit_soon(self, code: str) -> None:
        self._audit_due = 0
        self._clock.callLater(0, self._takeover.trigger)

    def _taken(self, node: str, epochs: dict[str, int]) -> None:
        """Drop the rooms that another node has taken, even if the database is unreachable."""
        for code, epoch in epochs.items():
            if (room := self._registry.rooms.get(code)) and room.state.epoch < epoch:
                _give_up(room)

    async def _take_over(self) -> None:
        if self._clock.seconds() >= self._audit_due:
            self._audit_due = self._clock.seconds() + AUDIT_SECONDS
            try:
                await self._audit()
            except Exception:
                self._audit_due = 0
                raise
        # A node that is cut off from the broker could not serve other nodes' players, so it lets
        # those nodes take over first.
        if self._bus.is_cut_off and len(self.nodes) > 1:
            waiting = await self._run(leases.orphans, limit=1)
            if waiting and not self._has_deferred:
                self._grace_ends = self._clock.seconds() + GRACE_SECONDS
            self._has_deferred = bool(waiting)
        taken = 0
        while self.running and self._clock.seconds() >= self._grace_ends:
            owners, rooms = await self._run(self._take_orphans)
            if not rooms:
                break
            taken += len(rooms)
            await self._adopt(rooms)
            epochs = {room.code: room.epoch for room in rooms}
            for owner in set(self._bus.others).intersection(owners.values()):
                self._bus.tell(owner, "taken", epochs)
        if taken:
            log.info("Took over {rooms}.", rooms=plural(taken, "room"))

    def _take_orphans(self, cursor: Cursor) -> tuple[dict[str, str | None], list[LiveRoom]]:
        # Take nothing if this node's own lease has expired, as it does after an outage.
        owners = leases.orphans(cursor, ROOMS_AT_ONCE) if self._node in leases.live(cursor) else {}
        return owners, leases.take(cursor, self._node, list(owners))

    async def _audit(self) -> None:
        """Drop rooms that another node has taken, and reload owned rooms that are not in memory."""
        owned, rooms = await self._run(leases.owned, self._node), self._registry.rooms
        stale = [r for r in rooms.values() if r.state.seq and owned.get(r.code) != r.state.epoch]
        await gatherResults([_give_up(room) for room in stale])
        missing = [code for code in owned if code not in rooms]
        while missing and self.running:
            codes, missing = missing[:ROOMS_AT_ONCE], missing[ROOMS_AT_ONCE:]
            await self._adopt(await self._run(leases.take, self._node, codes, own=True))

    async def _adopt(self, rooms: list[LiveRoom]) -> None:
        for room in rooms:
            if stale := self._registry.rooms.get(room.code):
                await stale.runtime.give_up()
        if self.running:
            self._registry.recover(rooms)

    async def resign(self) -> None:
        """Hand every room over at once."""
        self.stopService()
        self._renewing.stopService()
        self._takeover.stopService()
        rooms = list(self._registry.rooms.values())
        await gatherResults([_give_up(room) for room in rooms])
        with suppress(Refusal):  # If this fails, the rooms move when the lease expires.
            await self._run(leases.resign, self._node)
            self._bus.tell_others("resigned")
            log.info("Handed over {rooms}.", rooms=plural(len(rooms), "room"))
