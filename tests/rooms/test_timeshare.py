"""Bots share a bounded part of the reactor's time. Here each move takes fake time."""

from collections import Counter
from dataclasses import replace

from twisted.internet.defer import ensureDeferred
from twisted.internet.task import Clock
from twisted.trial.unittest import SynchronousTestCase

from tests.harness import Server, bundled_words
from tlm.games.guess import PlayedWords
from tlm.games.match.game import RACE, RaceBot
from tlm.rooms.timeshare import BURST_MS, TURNS_A_PASS, TimeShare

MOVE_SECONDS = 0.02


class TimeShareTests(SynchronousTestCase):
    def setUp(self):
        self.moves, self.asked = moves, asked = Counter(), Counter()

        class SlowBot(RaceBot):
            def patience(self, view, random):
                asked[view["room"]] += 1
                return super().patience(view, random)

            def move(self, view, context):
                moves[view["room"]] += 1
                server.clock.rightNow += MOVE_SECONDS
                return super().move(view, context)

        games = {"tlm": replace(RACE, bots={"easy": SlowBot(6, (1, 1))})}
        self.server = server = Server(bundled_words(), games=games)

    def race(self, host, bots, pace=0):
        client = self.server.guest(host)
        client.ask(f"NEW TLM substring=ing seconds=3600 pace={pace}")
        for line in ["BOT"] * bots + ["START"]:
            client.ask(line)
        return client.view["room"]

    def test_together_they_take_a_quarter_of_the_time(self):
        for number in range(5):
            self.race(f"192.0.2.{number}", bots=10)
        self.server.advance(20)
        self.assertApproximates(self.moves.total() * MOVE_SECONDS / 20, 0.25, 0.02)

    def test_an_address_with_many_rooms_gets_no_more_than_one_with_few(self):
        greedy = [self.race("192.0.2.7", bots=10) for _ in range(10)]
        modest = [self.race("198.51.100.1", bots=10) for _ in range(2)]
        self.server.advance(40)
        shares = [sum(self.moves[code] for code in codes) for codes in (greedy, modest)]
        self.assertApproximates(shares[0] / shares[1], 1, 0.2)

    def test_an_ordinary_game_keeps_its_pace_beside_them(self):
        for _ in range(20):
            self.race("192.0.2.7", bots=10)
        self.server.advance(5)
        ordinary = self.race("198.51.100.1", bots=1, pace=1)
        self.server.advance(20)
        self.assertGreaterEqual(self.moves[ordinary], 17)

    def test_one_bots_move_does_not_make_the_others_think(self):
        code = self.race("192.0.2.7", bots=40)
        self.asked.clear()
        self.server.advance(5)
        self.assertLessEqual(self.asked[code], 2 * self.moves[code])


class BusyReactorTests(SynchronousTestCase):
    def test_a_long_pass_of_the_reactor_is_followed_by_several_turns(self):
        share, done = TimeShare(clock := Clock()), []

        async def work():
            done.append(clock.seconds())

        share._budget.spend(0, BURST_MS)
        for _ in range(100):
            ensureDeferred(share.run("room", 0.1, work))
        self.assertEqual(done, [])
        clock.rightNow += 0.05
        (call,) = clock.getDelayedCalls()
        call.func()  # One pass. Clock.advance would also run the calls that this one schedules.
        self.assertEqual(len(done), TURNS_A_PASS)


class PlayedWordsTests(SynchronousTestCase):
    def test_it_is_the_list_as_it_was_when_the_view_was_made(self):
        words = PlayedWords(["late", "ate"])
        self.assertIn("date", words.plus("date"))
        self.assertEqual(words, ["late", "ate"])
        self.assertEqual([word in words for word in ("ate", "date", "zz")], [True, False, False])

    def test_two_lists_made_from_one_do_not_see_each_others_words(self):
        words = PlayedWords(["late"])
        first, second = words.plus("date"), words.plus("gate").plus("rate")
        self.assertEqual([word in first for word in ("date", "gate", "rate")], [True, False, False])
        self.assertEqual([word in second for word in ("date", "gate", "rate")], [False, True, True])
