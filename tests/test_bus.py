"""Messages and calls between nodes, over a wire in memory."""

from twisted.internet.defer import Deferred
from twisted.internet.task import Clock
from twisted.trial.unittest import SynchronousTestCase

from tlm.cluster.bus import SILENCE_SECONDS, NodeBus
from tlm.messages import Refusal


class NodeBusTests(SynchronousTestCase):
    is_connected = True

    def send(self, node, body):
        self.in_flight.append((node, body))

    def setUp(self):
        self.clock, self.in_flight, self.heard, self.resets = Clock(), [], [], []
        self.buses = {name: NodeBus(self.clock, name) for name in "ab"}
        self.a, self.b = self.buses.values()
        for bus in self.buses.values():
            bus.transport = self
            bus.handlers |= {
                "note": lambda _, n: self.heard.append(n),
                "slow": lambda _: Deferred(),
            }
            bus.on_reset.append(self.resets.append)
        self.beat()

    def deliver(self, lose=False):
        self.clock.advance(0.01)
        while self.in_flight:
            node, body = self.in_flight.pop(0)
            if not lose:
                self.buses[node].receive(body)
            self.clock.advance(0.01)

    def beat(self, lose=False):
        self.clock.advance(1)
        for bus in self.buses.values():
            bus.heartbeat(self.buses)
        self.deliver(lose)

    def ask(self, topic):
        return Deferred.fromCoroutine(self.a.ask("b", topic))

    def test_messages_share_a_batch_and_arrive_once_in_order(self):
        for number in range(3):
            self.a.tell("b", "note", number)
        self.clock.advance(0.01)
        self.assertEqual(len(self.in_flight), 1)
        self.in_flight *= 2
        self.deliver()
        self.assertEqual((self.heard, self.resets), ([0, 1, 2], []))

    def test_a_refusal_comes_back_as_one(self):
        def refuse(node):
            raise Refusal("not_now", f"Not for {node}.")

        self.b.handlers["refuse"] = refuse
        call = self.ask("refuse")
        self.deliver()
        self.assertEqual(self.failureResultOf(call, Refusal).value.text, "Not for a.")

    def test_a_lost_message_resets_both_sides_once(self):
        call = self.ask("slow")
        self.deliver(lose=True)
        for _ in range(3):
            self.beat()
        self.assertEqual(self.failureResultOf(call).value.code, "outcome_unknown")
        self.assertEqual(sorted(self.resets), ["a", "b"])

    def test_after_a_silence_calls_are_refused_until_the_node_speaks(self):
        call = self.ask("slow")
        for _ in range(SILENCE_SECONDS + 1):
            self.beat(lose=True)
        self.assertEqual(self.failureResultOf(call).value.code, "outcome_unknown")
        self.assertEqual(self.failureResultOf(self.ask("slow")).value.code, "room_unavailable")
        self.beat()
        self.assertEqual(self.a.others, ["b"])
