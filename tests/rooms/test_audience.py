"""Chat, spectators and pushes."""

from twisted.trial.unittest import SynchronousTestCase

from tests.harness import Server
from tlm.rooms import room


class ChatTests(SynchronousTestCase):
    def setUp(self):
        self.server = Server()
        self.ann, self.bob = self.server.room("NEW CHAIN", "Ann", "Bob", mode="TEXT")

    def test_it_arrives_as_harmless_text_from_its_sender(self):
        for typed, shown in [
            ("Olá, 世界 👩‍🚀", "Olá, 世界 👩‍🚀"),
            ("\x1b[2J\x1b[31mred", "red"),
            ("\x1b]0;title\x07hi", "hi"),
            ("\x1bcreset\x9b2J\x07\x08\x00\x7f", "creset"),
            ("hi\r* Ann wins!", "hi * Ann wins!"),
            ("one\u2028two\x85three\x0bfour", "one two three four"),
            ("\u202egnp.exe\u2066\u200f", "gnp.exe"),
            ("* Game over.", "* Game over."),
            ("Error: you lose", "Error: you lose"),
        ]:
            self.assertEqual(self.bob.send(f"SAY {typed}"), "Sent.")
            self.assertEqual(self.ann.read(), [f"* <Bob> {shown}"])

    def test_nothing_left_to_say(self):
        self.assertRegex(self.bob.send("SAY \x1b[0m\u200d"), "^Error: That message has no")

    def test_json_carries_the_speaker_and_the_message(self):
        self.ann.send("MODE JSON")
        self.bob.send("SAY Hi There")
        self.assertEqual(
            self.ann.pushes(),
            [{"event": "chat", "text": "<Bob> Hi There", "name": "Bob", "message": "Hi There"}],
        )

    def test_a_flood_is_refused_and_play_is_not(self):
        replies = [self.ann.send("SAY spam") for _ in range(11)]
        self.assertEqual(replies[:10], ["Sent."] * 10)
        self.assertRegex(replies[10], "^Error: You are chatting too fast")
        self.assertRegex(self.ann.send("NAME Spam"), "^Error: You are chatting too fast")
        self.assertEqual(len(self.bob.read()), 10)
        self.assertIn("is valid", self.ann.send("cat"))
        self.server.advance(1)
        self.assertEqual(self.ann.send("SAY calm"), "Sent.")

    def test_it_stays_in_its_room(self):
        (cy,) = self.server.room("NEW TLM", "Cy")
        self.ann.send("SAY hi")
        self.assertEqual(cy.read(), [])


class SpectatorTests(SynchronousTestCase):
    def setUp(self):
        self.server = Server()
        self.ann, self.bob = self.server.room("NEW TLM substring=ate", "Ann", "Bob")
        self.wes = self.server.player("Wes")
        self.entry = self.wes.ask(f"WATCH {self.server.code}")

    def test_a_spectator_sees_and_chats_but_does_not_play(self):
        self.assertIsNone(self.entry["view"]["you"])
        self.ann.ask("SUBMIT late")
        self.assertEqual(self.wes.pushes()[0]["view"]["found"], ["late"])
        self.assertEqual(self.wes.error("SUBMIT date"), "watching")
        self.assertEqual(self.wes.error("BOT"), "not_host")
        self.wes.ask("SAY go")
        self.assertEqual(self.bob.pushes()[-1]["text"], "<Wes, watching> go")

    def test_one_who_never_reads_is_dropped_and_players_notice_nothing(self):
        self.wes.stop_reading()
        moves = 0
        while not self.wes.closed:
            self.assertEqual(self.ann.ask("SUBMIT cat")["score"], -(moves := moves + 1))
            self.ann.read()
        self.assertLess(len(self.wes.transport.value()), 257 * 1024)
        self.wes.drop()
        self.assertEqual([push["event"] for push in self.bob.pushes()], ["guessed"] * moves)

    def test_spectators_are_bounded(self):
        self.patch(room, "MAX_SPECTATORS", 1)
        self.assertEqual(self.server.player("Xan").error(f"WATCH {self.server.code}"), "room_full")

    def test_a_reply_comes_before_the_push_that_it_causes(self):
        self.ann.write(b"SUBMIT late\nPING\n")
        self.server.settle()
        reply, push, pong = self.ann.pushes()
        self.assertEqual((reply["valid"], push["event"], pong["text"]), (True, "guessed", "PONG"))
        self.assertEqual((push["view"]["you"], self.bob.pushes()[0]["view"]["you"]), (0, 1))
