"""A game that nobody is connected to stops, and one with a single person sleeps in the store."""

from twisted.trial.unittest import SynchronousTestCase

from tests.harness import Server, bundled_words

DAY = 24 * 3600


def asleep(server):
    return [code for (code,) in server.query("SELECT code FROM rooms WHERE asleep_at IS NOT NULL")]


class StoppedClockTests(SynchronousTestCase):
    def setUp(self):
        self.server = Server()
        self.players = self.server.room("NEW CHAIN", "Ann", "Bob")

    def test_the_clock_stops_while_nobody_is_connected(self):
        self.server.advance(10)
        for player in self.players:
            player.drop()
        self.server.advance(240)
        ann = self.server.resume(self.players[0])
        self.assertEqual((ann.scores, ann.view["seconds_left"]), ([0, 0], 20))
        self.server.advance(20)
        self.assertEqual(ann.scores, [-2, 0])

    def test_a_turn_goes_on_with_time_enough_to_move(self):
        self.server.advance(29)
        for player in self.players:
            player.drop()
        view = self.server.resume(self.players[0]).view
        self.assertEqual((view["seconds_left"], view["paused"]), (5, False))

    def test_it_runs_for_as_long_as_someone_watches(self):
        watcher = self.server.player("Wes")
        watcher.ask(f"WATCH {self.server.code}")
        for player in self.players:
            player.drop()
        self.server.advance(31)
        watcher.drop()
        self.server.advance(240)
        self.assertEqual(self.server.resume(self.players[0]).scores, [-2, 0])


class SleepTests(SynchronousTestCase):
    def setUp(self):
        self.server = Server()
        (self.ann,) = self.server.room("NEW HEARTS", "Ann")
        self.server.advance(10)
        self.view, self.code = self.ann.view, self.server.code
        self.ann.drop()
        self.server.advance(240)

    def test_resume_wakes_it_as_it_was(self):
        self.assertEqual(asleep(self.server), [self.code])
        view = self.server.resume(self.ann).view
        self.assertEqual(view | {"seq": 0}, self.view | {"seq": 0})
        self.assertEqual(asleep(self.server), [])

    def test_so_does_its_code(self):
        guest = self.server.guest()
        self.assertEqual(guest.ask("ROOMS")["rooms"], [])
        self.assertEqual(guest.ask(f"WATCH {self.code}")["view"]["phase"], "playing")
        guest.ask("LEAVE")
        self.server.advance(3)
        self.assertEqual(asleep(self.server), [self.code])

    def test_two_who_wake_it_at_once_meet_in_one_room(self):
        ann, guest = self.server.guest(), self.server.guest()
        ann.write(f"RESUME {self.ann.token}\n".encode())
        guest.write(f"WATCH {self.code}\n".encode())
        self.server.advance(1)
        ann.read()
        self.assertEqual(len(ann.view["watchers"]), 1)

    def test_a_spelling_bee_outlasts_its_hour_even_with_a_spectator(self):
        server = Server(bundled_words())
        (bob,) = server.room("NEW BEE pangram=throwaway", "Bob", start=False)
        watcher = server.player("Wes")
        watcher.ask(f"WATCH {server.code}")
        bob.ask("SUBMIT throwaway")
        bob.drop()
        server.advance(3700)
        self.assertIn("room_closed", [push["event"] for push in watcher.pushes()])
        self.assertEqual(server.resume(bob).view["found"], ["throwaway"])


class OneServerTests(SynchronousTestCase):
    def sleeper(self, **settings):
        self.server = Server(**settings)
        (ann,) = self.server.room("NEW HEARTS", "Ann", registered=True)
        self.server.advance(65)  # A bot has moved by then, so the game is one to keep.
        ann.drop()
        return ann

    def test_it_costs_no_memory_timer_or_room(self):
        ann = self.sleeper(max_rooms=1)
        self.server.advance(3)
        self.assertEqual((self.server.registry.rooms, self.server.registry.seats), ({}, {}))
        self.assertEqual(len(self.server.clock.calls), self.server.standing_timers)
        self.server.random.seed(1)  # So that the next room's first code is the sleeping one's.
        self.assertNotEqual(self.server.guest().ask("NEW TLM")["room"], self.server.code)
        self.assertEqual(self.server.resume(ann).view["game"], "hearts")

    def test_it_sleeps_through_restarts_for_thirty_days(self):
        for days, room in ((29, True), (31, False)):
            ann = self.sleeper()
            self.server.advance(3)
            self.server.crash(downtime=days * DAY)
            self.assertEqual(self.server.registry.rooms, {})
            ann = self.server.resume(ann)
            self.assertEqual(bool(ann.view["room"]), room)
        self.assertEqual([game["place"] for game in ann.ask("HISTORY")["history"]], [None])

    def test_a_jump_of_the_date_is_not_time_asleep(self):
        ann = self.sleeper()
        self.server.advance(3)
        self.server.date_offset += 400 * DAY
        self.server.advance(1200)
        self.assertEqual(self.server.resume(ann).view["game"], "hearts")

    def test_a_player_who_returns_as_it_falls_asleep_has_their_seat(self):
        for tenths in range(30):
            ann = self.sleeper()
            self.server.commit_seconds = 0.5
            self.server.advance(tenths / 10)
            ann = self.server.resume(ann)
            self.server.advance(10)
            self.assertEqual(ann.pushes()[0]["view"]["game"], "hearts")
            self.assertEqual(asleep(self.server), [])

    def test_a_full_disk_keeps_it_awake_or_asleep_and_loses_nothing(self):
        ann = self.sleeper()
        with self.server.unwritable():
            self.server.advance(10)
            self.assertEqual(list(self.server.registry.rooms), [self.server.code])
        self.server.advance(10)
        with self.server.unwritable():
            self.assertIn("store_unavailable", self.server.resume(ann).welcome)
        self.assertEqual(self.server.resume(ann).view["game"], "hearts")

    def test_an_unseated_host_and_a_stand_in_survive_a_restart(self):
        server = Server()
        teacher, _ = server.room("NEW TLM spectate", "Tea", "Ann")
        bob, cy = server.room("NEW TLM", "Bob", "Cy")
        bob.drop()
        server.crash()
        self.assertEqual(server.resume(cy).view["host_away"], "Bob")
        self.assertEqual([server.resume(p).view["hosting"] for p in (teacher, bob)], [True, True])
