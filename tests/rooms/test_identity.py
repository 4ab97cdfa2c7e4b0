"""NAME, RESUME and QUIT."""

import json

from twisted.trial.unittest import SynchronousTestCase

from tests.harness import Server
from tlm.session import sololog

DAY = 24 * 3600


class IdentityCase(SynchronousTestCase):
    def setUp(self):
        self.server = Server()
        self.stranger = self.server.connect()
        self.stranger.send("MODE JSON")


class NameTests(IdentityCase):
    def test_a_name_is_unique_without_regard_to_case(self):
        self.server.player("Ann").drop()
        self.assertEqual(self.stranger.error("NAME aNN"), "name_taken")

    def test_two_claims_at_once(self):
        other = self.server.connect()
        other.write(b"NAME ann\n")
        self.assertEqual(self.stranger.error("NAME Ann"), "name_taken")
        self.assertRegex(other.read()[0], "^You are ann")

    def test_bad_names(self):
        for name in ("A", "a" * 21, "Ann Lee", "a.b"):
            self.assertEqual(self.stranger.error(f"NAME {name}"), "bad_name")
        self.assertEqual(self.stranger.ask("NAME -_9" + "a" * 17)["name"], "-_9" + "a" * 17)

    def test_the_store_holds_no_token(self):
        token = self.server.player("Ann").token
        self.assertNotIn(token, repr(self.server.query("SELECT * FROM players")))

    def test_a_new_name_keeps_the_token_and_frees_the_old(self):
        ann, bob = self.server.room("NEW CHAIN", "Ann", "Bob")
        self.assertEqual(ann.error("NAME bob"), "name_taken")
        self.assertEqual(ann.ask("NAME Anna")["token"], ann.token)
        self.assertEqual([push["text"] for push in bob.pushes()], ["Ann is now Anna."])
        self.assertIsNone(self.stranger.error("NAME Ann"))

    def test_quit_frees_the_name_and_its_next_holder_inherits_nothing(self):
        ann = self.server.player("Ann")
        ann.ask("SET ate")
        ann.ask("SUBMIT late")
        self.assertEqual(ann.ask("QUIT")["text"], "Final score: 1")
        self.assertEqual(self.stranger.error(f"RESUME {ann.token}"), "bad_token")
        self.assertEqual(self.server.player("Ann").scores, [0])

    def test_thirty_days_unused_free_a_name(self):
        ann = self.server.player("Ann")
        ann.ask("SET ate")
        ann.drop()
        (bob,) = self.server.room("NEW CHAIN", "Bob", start=False)
        self.server.clock.advance(29 * DAY)
        self.assertIn("is taken", self.server.connect().send("NAME Ann"))
        self.server.clock.advance(1 * DAY)
        self.assertIn("not known", self.server.resume(ann).welcome)
        self.assertIn("You are Ann", self.server.connect().send("NAME Ann"))
        self.assertEqual(json.loads(self.server.resume(bob).welcome)["name"], "Bob")


class ResumeTests(IdentityCase):
    def test_name_keeps_the_solo_game_and_resume_brings_it_back(self):
        for line in ("SET ing", "LIST", "SET ate", "SUBMIT late"):
            self.stranger.ask(line)
        self.stranger.token = self.stranger.ask("NAME Ann")["token"]
        self.stranger.ask("SUBMIT date")
        before = self.stranger.view
        self.server.crash()
        ann = self.server.resume(self.stranger)
        self.assertEqual((json.loads(ann.welcome)["view"], ann.scores), (before, [2]))
        self.assertEqual(ann.ask("SUBMIT late")["reason"], "already submitted")
        self.assertEqual(ann.error("SET ing"), "already_listed")

    def test_a_long_solo_game_is_read_in_pages_and_bounded(self):
        self.patch(sololog, "PAGE", 2)
        self.patch(sololog, "MAX_STORED_MOVES", 6)
        ann = self.server.player("Ann")
        for line in ["SET ate"] + ["SUBMIT cat"] * 5:
            ann.ask(line)
        self.server.crash()
        ann = self.server.resume(ann)
        self.assertEqual((ann.scores, ann.error("SUBMIT late")), ([-5], "too_many_moves"))
        ann.ask("AGAIN")
        self.server.crash()
        self.assertEqual(self.server.resume(ann).scores, [0])

    def test_resume_replaces_the_game_in_progress_and_a_bad_token_does_not(self):
        ann = self.server.player("Ann")
        self.stranger.ask("SET ate")
        self.stranger.ask("SUBMIT late")
        self.assertEqual(self.stranger.error("RESUME nonsense"), "bad_token")
        self.assertEqual(self.stranger.scores, [1])
        self.stranger.ask(f"RESUME  {ann.token} ")
        self.assertEqual(self.stranger.scores, [0])

    def test_others_see_a_player_drop_and_return(self):
        ann, bob = self.server.room("NEW CHAIN", "Ann", "Bob")
        ann.ask("SUBMIT cat")
        ann.read()
        bob.drop()
        view = json.loads(self.server.resume(bob).welcome)["view"]
        self.assertEqual((view["you"], view["turn"], view["last_word"]), (1, 1, "cat"))
        self.assertEqual(
            [(push["text"], push["view"]["players"][1]["connected"]) for push in ann.pushes()],
            [("Bob lost the connection.", False), ("Bob is back.", True)],
        )

    def test_the_new_connection_wins_and_the_room_sees_no_gap(self):
        ann, bob = self.server.room("NEW CHAIN", "Ann", "Bob")
        new = self.server.resume(ann)
        self.assertEqual((ann.pushes()[-1]["event"], ann.closed), ("closing", True))
        ann.drop()
        self.assertEqual((bob.read(), new.view["host"]), ([], 0))
        self.assertTrue(new.ask("SUBMIT cat")["valid"])

    def test_a_move_under_way_on_the_old_connection_is_finished_first(self):
        ann = self.server.player("Ann")
        ann.ask("SET ate")
        self.stranger.write(f"RESUME {ann.token}\n".encode())
        ann.write(b"SUBMIT late\nSUBMIT date\nSUBMIT plate\n")
        self.server.settle()
        *replies, goodbye = ann.pushes()
        self.assertEqual(goodbye["event"], "closing")
        self.assertEqual(self.stranger.pushes()[0]["view"]["players"][0]["score"], len(replies))

    def test_a_quit_under_way_wins(self):
        ann = self.server.player("Ann")
        self.stranger.write(f"RESUME {ann.token}\n".encode())
        ann.ask("QUIT")
        self.assertEqual(self.stranger.pushes()[0]["error"], "bad_token")

    def test_two_connections_that_swap_players_do_not_wait_for_each_other(self):
        ann, bob = self.server.player("Ann"), self.server.player("Bob")
        ann.write(f"RESUME {bob.token}\n".encode())
        self.assertEqual(bob.ask(f"RESUME {ann.token}")["name"], "Ann")
        self.assertEqual(ann.pushes()[0]["name"], "Bob")

    def test_resuming_someone_else_drops_the_seat_one_had(self):
        ann, bob = self.server.room("NEW CHAIN", "Ann", "Bob")
        self.assertIsNone(ann.ask(f"RESUME {self.server.player('Cy').token}")["view"]["room"])
        self.assertFalse(bob.view["players"][0]["connected"])


class SoloEndTests(SynchronousTestCase):
    def setUp(self):
        self.server = Server()

    def play(self, client, *lines):
        return [client.ask(line) for line in lines][-1]

    def test_quit_from_a_lobby_gives_the_score_of_the_solo_game(self):
        for client in (self.server.guest(), self.server.account("Ann")):
            lines = ("SET ate", "SUBMIT late", "SUBMIT date", "NEW CHAIN", "QUIT")
            self.assertEqual(self.play(client, *lines)["text"], "Final score: 2")

    def test_a_game_with_no_move_is_not_stored(self):
        ann = self.server.account("Ann")
        self.play(ann, "AGAIN", "SET ate", "SUBMIT late", "AGAIN", "AGAIN", "AGAIN")
        self.assertEqual([game["score"] for game in ann.ask("HISTORY")["history"]], [1])
        ann.ask("QUIT")
        self.play(self.server.guest(), "SET ate", "AGAIN", "NAME Bob", "QUIT")
        self.assertEqual(self.server.query("SELECT COUNT(*) FROM games"), [(1,)])
        self.assertEqual(self.server.guest().ask("STATS TLM")["games"], 1)

    def test_seq_does_not_go_back_after_again_and_a_crash(self):
        ann = self.server.player("Ann")
        self.play(ann, "SET ate", "SUBMIT late", "AGAIN")
        before = ann.view
        self.server.crash()
        ann = self.server.resume(ann)
        self.assertEqual(ann.view, before)
        self.play(ann, "SET ate", "SUBMIT date")
        self.server.crash()
        view = self.server.resume(ann).view
        self.assertEqual((view["seq"], view["found"]), (before["seq"] + 2, ["date"]))
