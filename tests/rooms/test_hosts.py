"""Who is the host: after a drop, after leaving, and with no seat."""

from twisted.trial.unittest import SynchronousTestCase

from tests.harness import Server, bundled_words


def names(client):
    return [player["name"] for player in client.view["players"]]


class StandInTests(SynchronousTestCase):
    def setUp(self):
        self.server = Server()
        self.ann, self.bob, self.cy = self.server.room(
            "NEW CHAIN target=3 seconds=3600", "Ann", "Bob", "Cy", start=False
        )

    def test_the_role_returns_within_two_minutes(self):
        self.ann.drop()
        self.server.advance(119)
        self.assertEqual((self.bob.view["hosting"], self.cy.view["host_away"]), (True, "Ann"))
        ann = self.server.resume(self.ann)
        self.assertEqual((ann.view["hosting"], ann.view["host_away"]), (True, None))
        self.assertIn("Ann is now the host.", self.bob.pushes()[-1]["text"])
        self.assertEqual(self.bob.error("START"), "not_host")

    def test_and_not_later(self):
        self.ann.drop()
        self.server.advance(120)
        self.assertEqual(self.bob.pushes()[-1]["event"], "host_changed")
        self.assertEqual(self.server.resume(self.ann).view["host"], 1)

    def test_it_returns_through_a_second_stand_in_and_a_rematch(self):
        self.ann.ask("START")
        self.ann.ask("SUBMIT cat")
        self.ann.drop()
        self.bob.drop()
        self.server.advance(90)
        self.cy.ask("AGAIN")
        self.assertEqual(names(self.cy), ["Ann", "Cy"])
        self.assertTrue(self.server.resume(self.ann).view["hosting"])

    def test_a_stand_in_cannot_remove_the_host(self):
        self.ann.drop()
        self.assertEqual(self.bob.error("KICK Ann"), "not_host")
        self.server.advance(120)
        self.assertIsNone(self.bob.error("KICK Ann"))

    def test_or_end_the_hosts_puzzle(self):
        server = Server(bundled_words())
        ann, bob = server.room("NEW BEE pangram=throwaway", "Ann", "Bob", start=False)
        ann.drop()
        self.assertEqual(bob.error("REVEAL"), "not_host")
        server.advance(120)
        self.assertIsNone(bob.error("REVEAL"))

    def test_leaving_after_the_end_changes_no_place(self):
        self.ann.ask("START")
        self.ann.ask("SUBMIT cat")
        self.ann.ask("LEAVE")
        self.assertEqual([player["place"] for player in self.bob.view["players"]], [1, 2, 2])


class HostedTests(SynchronousTestCase):
    def setUp(self):
        self.server = Server()

    def test_leaving_after_a_game_hands_nobody_the_results(self):
        for enter in ("JOIN", "WATCH"):
            ann, bob = self.server.room("NEW CHAIN hosted target=3", f"A{enter}", f"B{enter}")
            ann.ask("SUBMIT cat")
            ann.ask("LEAVE")
            self.assertEqual((bob.view["host"], bob.error("RESULTS")), (None, "not_host"))
            self.assertTrue(ann.ask(f"{enter} {self.server.code}")["view"]["hosting"])
            self.assertIn(f"B{enter}", ann.ask("RESULTS")["csv"])

    def test_nor_does_a_rematch_and_the_host_can_sit_in_it(self):
        ann, bob = self.server.room("NEW CHAIN hosted target=3", "Ann", "Bob")
        ann.ask("SUBMIT cat")
        ann.ask("LEAVE")
        bob.ask("AGAIN")
        self.assertIn("Waiting for the host", bob.ask("STATE")["text"])
        self.assertEqual(bob.error("START"), "not_host")
        view = ann.ask(f"JOIN {self.server.code}")["view"]
        self.assertEqual((view["you"], view["host"], ann.error("START")), (1, 1, None))

    def test_a_host_who_comes_back_to_the_results_plays_the_rematch(self):
        for enter in (["JOIN {}"], ["WATCH {}", "SIT"]):
            host, guest = f"A{len(enter)}", f"B{len(enter)}"
            ann, _ = self.server.room("NEW CHAIN hosted target=3", host, guest)
            for line in ("SUBMIT cat", "LEAVE", *enter, "AGAIN"):
                self.assertIsNone(ann.error(line.format(self.server.code)))
            view = ann.view
            self.assertEqual((view["phase"], view["you"], view["host"]), ("playing", 1, 1))

    def test_a_host_who_can_never_come_back_hands_it_on(self):
        for option in ("hosted", "spectate"):
            new = f"NEW CHAIN {option} target=3"
            host, ann, _ = self.server.room(new, "Tea", f"A{option}", f"B{option}")
            host.ask("QUIT")
            self.assertTrue(ann.view["hosting"])
            self.assertEqual(len(self.server.registry.rooms[self.server.code].state.members), 2)

    def test_a_pupil_does_not_begin_the_next_puzzle(self):
        server = Server(bundled_words())
        host, ann = server.room("NEW BEE spectate pangram=throwaway", "Tea", "Ann", start=False)
        host.ask("REVEAL")
        self.assertEqual([ann.error("AGAIN"), host.error("AGAIN")], ["not_host", None])

    def test_before_the_first_game_leaving_hands_it_on(self):
        ann, bob = self.server.room("NEW CHAIN hosted", "Ann", "Bob", start=False)
        ann.ask("LEAVE")
        self.assertTrue(bob.view["hosting"])


class SpectateTests(SynchronousTestCase):
    def setUp(self):
        self.server = Server()

    def test_the_host_runs_a_game_and_is_in_no_ranking(self):
        teacher, ann, bob = self.server.room("NEW CHAIN spectate target=3", "Tea", "Ann", "Bob")
        view = teacher.view
        self.assertEqual((view["you"], view["host"], view["hosting"]), (None, None, True))
        self.assertEqual(
            [teacher.error("SUBMIT cat"), ann.error("KICK Bob")], ["watching", "not_host"]
        )
        ann.ask("SUBMIT cat")
        self.assertEqual(teacher.pushes()[-1]["view"]["winners"], [0])
        self.assertNotIn("Tea", teacher.ask("RESULTS")["csv"])
        self.assertEqual(teacher.ask("HISTORY")["history"], [])
        teacher.ask("AGAIN")
        self.assertEqual((names(bob), bob.view["phase"]), (["Ann", "Bob"], "playing"))
        self.assertTrue(teacher.view["hosting"])

    def test_the_host_keeps_the_room_however_long_they_are_away(self):
        teacher, ann = self.server.room("NEW TLM spectate", "Tea", "Ann", start=False)
        teacher.drop()
        self.server.advance(500)
        self.assertEqual(ann.error("START"), "not_host")
        teacher = self.server.resume(teacher)
        self.assertIsNone(teacher.error("START"))

    def test_a_game_needs_someone_in_a_seat(self):
        for game in ("TLM", "CHAIN", "HEARTS"):
            (teacher,) = self.server.room(f"NEW {game} spectate", f"T{game}", start=False)
            self.assertEqual(teacher.error("START"), "too_few_players")
            self.assertEqual(teacher.error("SIT"), "already_seated")
            teacher.ask("LEAVE")
        self.assertEqual(self.server.query("SELECT * FROM rooms"), [])

    def test_the_host_sees_no_hand(self):
        teacher, ann = self.server.room("NEW HEARTS spectate", "Tea", "Ann")
        self.assertEqual((teacher.view["hand"], len(ann.view["hand"])), ([], 13))
        self.assertEqual(teacher.error("HAND"), "watching")

    def test_a_teachers_kick_leaves_the_game_its_winner(self):
        teacher, ann, _ = self.server.room("NEW CHAIN spectate", "Tea", "Ann", "Bob")
        teacher.ask("KICK Bob")
        self.assertEqual(ann.view["winners"], [0])

    def test_the_room_outlasts_its_last_pupil(self):
        teacher, ann = self.server.room("NEW TLM spectate seconds=5 rounds=1", "Tea", "Ann")
        ann.ask("QUIT")
        self.server.advance(5)
        self.assertEqual((teacher.view["phase"], teacher.view["winners"]), ("over", []))

    def test_a_spelling_bee_with_and_without_pupils(self):
        self.server = Server(bundled_words())
        (teacher,) = self.server.room("NEW BEE spectate pangram=throwaway", "Tea", start=False)
        code = self.server.code
        for pupils in ([], ["Ann"]):
            for name in pupils:
                self.assertEqual(self.server.player(name).ask(f"JOIN {code}")["view"]["you"], 0)
            self.assertTrue(teacher.ask("REVEAL")["answers"])
            self.assertIn("The host revealed", teacher.ask(f"REPLAY {code}")["text"])
            self.assertEqual((names(teacher), teacher.error("RESULTS")), (pupils, None))
            teacher.ask("AGAIN")

    def test_matchmaking_sends_no_stranger_there(self):
        self.server.room("NEW CHAIN spectate", "Tea", "Ann", start=False)
        self.assertNotEqual(self.server.guest().ask("JOIN CHAIN")["room"], self.server.code)
