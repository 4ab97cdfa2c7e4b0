"""Nobody can fill a game's log, or its players' screens, and a limit hits whoever reached it."""

from twisted.trial.unittest import SynchronousTestCase

from tests.harness import Server
from tlm.rooms import budget
from tlm.rooms.state import SEATS_PER_PLACE


class DroppingTests(SynchronousTestCase):
    def setUp(self):
        self.server = Server()
        self.ann, self.bob, self.cy = self.server.room("NEW CHAIN seconds=600", "Ann", "Bob", "Cy")

    def alternate(self, times):
        self.bob.drop()
        for player in (self.bob, self.ann) * times:
            self.assertIsNone(self.ann.error(f"RESUME {player.token}"))

    def connected(self):
        return [player["connected"] for player in self.cy.view["players"]]

    def test_others_hear_of_only_the_first_drops(self):
        self.alternate(25)
        self.cy.read()
        seq = self.cy.view["seq"]
        self.alternate(200)
        self.assertEqual((self.cy.read(), self.cy.view["seq"]), ([], seq))
        self.assertIsNone(self.ann.error("SUBMIT cat"))

    def test_a_drop_that_lasts_is_told_late(self):
        self.alternate(25)
        self.assertEqual(self.connected(), [True, True, True])
        self.server.advance(10)
        self.assertEqual(self.connected(), [True, False, True])

    def test_anyone_elses_drop_is_told_at_once(self):
        self.alternate(25)
        self.cy.drop()
        self.assertFalse(self.ann.view["players"][2]["connected"])

    def test_the_game_outlasts_any_number_of_changes(self):
        self.patch(budget, "MAX_ROOM_EVENTS", 20)
        self.patch(budget, "MAX_EVENTS", 30)
        self.alternate(25)
        self.ann.ask("CHAT OFF")
        for line in ("CHAT ON", "NAME Anne"):
            self.assertIn(self.ann.error(line), ("too_many_changes", "not_host"))
        self.server.advance(300)
        self.assertEqual([self.ann.error("SUBMIT cat"), self.cy.error("LEAVE")], [None, None])


class JoiningTests(SynchronousTestCase):
    def setUp(self):
        self.server = Server()
        self.server.room("NEW TLM", "Ann", start=False)
        self.join = f"JOIN {self.server.code}"

    def visits(self, client, leave, times):
        errors = []
        for _ in range(times):
            errors.append(client.error(self.join))
            client.ask(leave)
        return errors

    def test_a_player_who_keeps_leaving_must_wait(self):
        bob = self.server.player("Bob")
        self.assertEqual(self.visits(bob, "LEAVE", 21), [None] * 20 + ["too_many_changes"])
        self.assertIsNone(self.server.guest().error(self.join))
        self.server.advance(10)
        self.assertIsNone(bob.error(self.join))

    def test_so_must_an_address_that_keeps_sending_new_names(self):
        errors = self.visits(self.server.guest("192.0.2.7"), "LOGOUT", 251)
        self.assertEqual(errors, [None] * 250 + ["too_many_changes"])
        self.assertIsNone(self.server.guest("192.0.2.8").error(self.join))

    def test_one_address_cannot_use_up_the_seats_of_a_running_game(self):
        self.server.room("NEW TLM", "Cy", "Di")
        self.join = f"JOIN {self.server.code}"
        errors = self.visits(self.server.guest("192.0.2.7"), "LOGOUT", 200)
        self.assertEqual(errors, [None] * 100 + ["too_many_changes"] * 100)
        self.assertIsNone(self.server.guest("192.0.2.8").error(self.join))


class MovingTests(SynchronousTestCase):
    def setUp(self):
        self.server = Server()
        self.ann, self.bob = self.server.room("NEW TLM substring=ate", "Ann", "Bob")

    def test_neither_leaving_nor_a_restart_gives_more_moves(self):
        self.patch(budget, "MAX_MOVES", 1)
        for line in ("SUBMIT zz", "LEAVE", f"JOIN {self.server.code}"):
            self.assertIsNone(self.bob.error(line))
        self.server.crash()
        self.assertEqual(self.server.resume(self.bob).error("SUBMIT zz"), "too_many_moves")

    def test_in_a_crowded_log_only_those_who_filled_it_are_stopped(self):
        self.patch(budget, "CROWDED_EVENTS", 20)
        self.patch(budget, "CROWDED_MOVES", 5)
        errors = [self.bob.error("SUBMIT zz") for _ in range(20)]
        self.assertEqual((errors[10], errors[-1]), (None, "too_many_moves"))
        self.assertIsNone(self.ann.error("SUBMIT late"))

    def test_the_parts_leave_room_for_the_games_own_events(self):
        seats = SEATS_PER_PLACE * max(g.max_seats for g in self.server.registry.games.values())
        parts = budget.CROWDED_EVENTS + seats * budget.CROWDED_MOVES + budget.MAX_ROOM_EVENTS
        self.assertLessEqual(parts + 4 * seats, budget.MAX_EVENTS)
