"""A short run of the crash simulation, and faults planted in the server that it must find."""

from twisted.trial.unittest import SynchronousTestCase

from tests.faults.simulation import Simulation
from tlm.background import in_background
from tlm.rooms import eventlog
from tlm.store import statistics

SOLO, RACE, BEE = (None, [True]), ("tlm", [True, False]), ("bee", [False, True])
CHAIN, HEARTS = ("chain", [True, True]), ("hearts", [True, True])


class ShortRunTests(SynchronousTestCase):
    def check(self, party, every, seed=1):
        simulation = Simulation(every)
        self.assertEqual(list(simulation.problems(party, seed)), [])
        self.assertGreater(simulation.counts["views compared"], 0)
        self.assertIn(f"finished games, {party[0] or 'solo'}", simulation.counts)

    def test_named_solo(self):
        self.check(SOLO, every=3)

    def test_the_race(self):
        self.check(RACE, every=3)

    def test_word_chain(self):
        self.check(CHAIN, every=3)

    def test_spelling_bee(self):
        self.check(BEE, every=4)

    def test_hearts(self):
        self.check(HEARTS, every=50)


class PlantedFaultTests(SynchronousTestCase):
    def assertFinds(self, kind, party):
        self.assertEqual(next(Simulation().problems(party, 1), "").partition(":")[0], kind)

    def test_a_reply_that_does_not_wait_for_its_commit(self):
        append = eventlog.append

        async def hasty(*arguments, **more):
            in_background("Saving", append(*arguments, **more))

        self.patch(eventlog, "append", hasty)
        self.assertFinds("missing", CHAIN)

    def test_a_figure_that_is_counted_twice(self):
        add = statistics.add
        self.patch(statistics, "add", lambda *arguments: (add(*arguments), add(*arguments)))
        self.assertFinds("statistics", SOLO)

    def test_a_room_that_is_rebuilt_wrongly(self):
        replay = eventlog.replay

        def careless(*arguments):
            state = replay(*arguments)
            state.chat = False
            return state

        self.patch(eventlog, "replay", careless)
        self.assertFinds("changed", CHAIN)
