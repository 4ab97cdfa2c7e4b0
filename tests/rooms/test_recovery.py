"""Crashes, and a store that will not write."""

from twisted.trial.unittest import SynchronousTestCase

from tests.harness import Server

WORDS = ["apple", "elephant", "egg", "tiger", "late"]


class CrashTests(SynchronousTestCase):
    def setUp(self):
        self.server = Server(WORDS)
        self.ann, self.bob = self.server.room("NEW CHAIN", "Ann", "Bob")
        self.ann.ask("SUBMIT apple")

    def test_the_word_stands_nobody_loses_points_and_the_clock_runs(self):
        self.server.advance(25)
        self.server.crash(downtime=60)
        ann, bob = self.server.resume(self.ann), self.server.resume(self.bob)
        view = bob.view
        self.assertEqual((view["last_word"], view["turn"], bob.scores), ("apple", 1, [7, 0]))
        self.assertEqual(view["seconds_left"], 30)
        self.server.advance(10)
        self.assertEqual(bob.view["seconds_left"], 20)
        self.server.advance(20)
        self.assertEqual(ann.scores, [7, -2])

    def test_someone_who_stays_away_has_thirty_seconds_more(self):
        self.server.crash(downtime=60)
        ann = self.server.resume(self.ann)
        self.server.advance(59)
        self.assertEqual((ann.scores, ann.view["seconds_left"]), ([7, 0], 1))
        self.server.advance(1)
        self.assertEqual(ann.scores, [7, -2])

    def test_nobody_waits_for_someone_who_was_away_before(self):
        self.bob.drop()
        self.server.crash()
        view = self.server.resume(self.ann).view
        self.assertEqual((view["paused"], view["seconds_left"]), (False, 30))

    def test_the_wait_is_explained_and_the_move_has_no_response_time(self):
        self.server.crash()
        bob = self.server.resume(self.bob)
        self.assertIn("The server was interrupted", bob.ask("STATE")["text"])
        bob.ask("SUBMIT egg")
        responses = self.server.query("SELECT response FROM events WHERE type = 'Played'")
        self.assertEqual(responses, [(0,), (None,)])

    def test_a_turn_that_was_nearly_over_has_five_seconds(self):
        self.server.advance(29)
        self.bob.ask("SUBMIT zzz")
        self.server.crash()
        self.server.resume(self.ann)
        self.assertEqual(self.server.resume(self.bob).view["seconds_left"], 5)

    def test_the_host_has_time_to_come_back(self):
        self.server.crash()
        bob = self.server.resume(self.bob)
        self.assertEqual(bob.view["host"], 0)
        self.server.advance(30)
        self.assertEqual(bob.view["host"], 1)

    def test_nothing_is_said_before_it_is_stored(self):
        self.ann.read(), self.bob.read()
        self.server.commit_seconds = 1
        self.assertEqual(self.bob.send("SUBMIT egg"), "")
        self.assertEqual((self.ann.read(), self.ann.view["last_word"]), ([], "apple"))
        self.server.commit_seconds = 0
        self.server.crash()
        self.assertEqual(self.server.resume(self.bob).view["last_word"], "apple")

    def test_a_game_replays_under_another_dictionary(self):
        self.server.dictionary = Server(["egg"]).dictionary
        self.server.crash()
        self.assertEqual(self.server.resume(self.ann).scores, [7, 0])

    def test_bots_wait_for_the_people(self):
        (cy,) = self.server.room("NEW TLM substring=ate", "Cy", start=False)
        cy.ask("BOT hard")
        cy.ask("START")
        self.server.crash()
        self.server.advance(29)
        cy = self.server.resume(cy)
        self.assertEqual(cy.scores, [0, 0])
        self.server.advance(4)
        self.assertEqual(cy.scores, [0, 1])

    def test_a_damaged_log_closes_only_its_room(self):
        (cy,) = self.server.room("NEW TLM", "Cy")
        self.server.query("UPDATE events SET data = '{' WHERE type = 'Played'")
        self.server.crash()
        self.assertEqual(len(self.flushLoggedErrors()), 1)
        self.assertIsNone(self.server.resume(self.ann).view["room"])
        self.assertEqual(self.server.resume(cy).view["phase"], "playing")


class UnwritableTests(SynchronousTestCase):
    def setUp(self):
        self.server = Server(WORDS)
        self.ann, self.bob = self.server.room("NEW CHAIN", "Ann", "Bob")

    def test_moves_are_refused_and_the_clock_stops_until_it_mends(self):
        with self.server.unwritable():
            self.assertEqual(self.ann.error("SUBMIT apple"), "store_unavailable")
            self.server.advance(300)
            self.assertEqual(self.ann.ask("SAY hm")["text"], "Sent.")
        self.server.advance(3)
        events = [push["event"] for push in self.bob.pushes()]
        self.assertEqual(events, ["stalled", "chat", "unstalled", "refresh"])
        self.assertEqual((self.bob.scores, self.bob.view["seconds_left"]), ([0, 0], 30))
        self.assertTrue(self.ann.ask("SUBMIT apple")["valid"])

    def test_replies_still_come_before_their_pushes(self):
        with self.server.unwritable():
            self.ann.write(b"SUBMIT apple\n")
            self.server.settle()
        self.ann.write(b"SUBMIT apple\n")
        self.server.settle()
        order = [message.get("event", "reply") for message in self.ann.pushes()]
        self.assertEqual(order, ["reply", "stalled", "reply", "unstalled", "played"])

    def test_a_room_that_closed_meanwhile_stays_closed(self):
        for wait in (0, 30):
            server = Server(WORDS)
            (ann,) = server.room("NEW CHAIN", "Ann", start=False)
            ann.drop()
            with server.unwritable():
                server.advance(601)
            ann = server.resume(ann)
            code = ann.ask("NEW TLM")["room"]
            server.advance(wait)
            self.assertEqual(len(server.query("SELECT * FROM rooms")), 1 if wait else 2)
            server.crash()
            self.assertEqual(server.query("SELECT code FROM rooms"), [(code,)])
            self.assertEqual(server.resume(ann).view["room"], code)

    def test_a_timeout_that_cannot_be_stored_is_not_charged(self):
        with self.server.unwritable():
            self.server.advance(100)
        self.server.advance(20)
        self.assertEqual(self.ann.scores, [0, 0])
        self.server.advance(15)
        self.assertEqual(self.ann.scores, [-2, 0])

    def test_every_refusal_changes_nothing(self):
        cy, stranger = self.server.player("Cy"), self.server.connect()
        stranger.send("MODE JSON")
        cy.ask("SET ate")
        attempts = [(cy, line) for line in ("SUBMIT late", "AGAIN", "NAME Cyd", "NEW TLM", "QUIT")]
        attempts += [(self.ann, line) for line in ("LEAVE", "QUIT", "NAME Anna")]
        attempts += [
            (stranger, line) for line in ("NAME Di", "JOIN TLM", f"WATCH {self.server.code}")
        ]
        with self.server.unwritable():
            for client, line in attempts:
                before = {**client.view, "paused": None}
                self.assertEqual(client.error(line), "store_unavailable", line)
                self.assertEqual({**client.view, "paused": None}, before)
        self.assertEqual(len(self.server.registry.rooms), 1)

    def test_resume_and_nameless_play_still_work(self):
        self.bob.drop()
        with self.server.unwritable():
            bob = self.server.resume(self.bob)
            self.assertEqual(bob.view["you"], 1)
            self.assertEqual(self.server.connect().send("SET ate"), 'Substring set to "ate"')
        self.server.advance(3)
        self.assertTrue(self.ann.view["players"][1]["connected"])


class HiccupTests(SynchronousTestCase):
    def setUp(self):
        self.server = Server()
        self.ann, self.bob = self.server.room("NEW CHAIN seconds=5", "Ann", "Bob")

    def test_a_very_slow_commit_is_not_charged_to_the_next_player(self):
        self.server.commit_seconds = 8
        self.ann.send("SUBMIT late")
        self.server.advance(8)
        self.assertEqual(self.bob.view["seconds_left"], 5)

    def test_a_word_that_waited_while_the_server_was_frozen_counts(self):
        self.server.clock.advance(9)
        self.assertTrue(self.ann.ask("SUBMIT late")["valid"])

    def test_a_restarted_room_stops_waiting_for_someone_who_is_kicked(self):
        cy, _ = self.server.room("NEW TLM", "Cy", "Di")
        self.server.crash()
        cy = self.server.resume(cy)
        self.assertTrue(cy.view["paused"])
        cy.ask("KICK Di")
        self.assertFalse(cy.view["paused"])
