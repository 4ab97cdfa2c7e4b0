"""Statistics, pangram pushes and the outbox."""

from twisted.internet.defer import Deferred, fail, succeed
from twisted.trial.unittest import SynchronousTestCase

from tests.harness import Server
from tlm.notifications.outbox import outbox_job
from tlm.store import notices

WORDS = ["what", "arrow", "throwaway", "late", "eat"]
PUZZLE = "NEW BEE letters=ahortwy center=w"


class StatisticsCase(SynchronousTestCase):
    def setUp(self):
        self.server = Server(WORDS, outbox=True)
        self.reader = self.server.connect()

    def play(self, name, *words):
        (player,) = self.server.room(PUZZLE, name, start=False)
        for word in words:
            player.ask(f"SUBMIT {word}")
        return player


class FigureTests(StatisticsCase):
    def test_each_command(self):
        self.play("Ann", "what", "throwaway", "what", "zzzz")
        self.play("Bob", "arrow")
        self.server.crash()
        reader = self.server.connect()
        for command, reply in [
            ("TOTALGAMES", "Total games started: 2"),
            ("VALIDWORDS", "Total valid words: 3"),
            ("PANGRAMS", "Total pangrams: 1"),
            ("HIGHESTSCORE", "Highest score so far: 17"),
            ("STATS", "Games: 2 | Valid words: 3 | Pangrams: 1 | Highest score: 17"),
            ("all", "Games: 2 | Valid words: 3 | Pangrams: 1 | Highest score: 17"),
            ("STATS bee", "Games: 2 | Valid words: 3 | Pangrams: 1 | Highest score: 17"),
        ]:
            self.assertEqual(reader.send(command), reply)

    def test_a_move_that_is_not_stored_is_not_counted(self):
        ann = self.play("Ann")
        with self.server.unwritable():
            ann.ask("SUBMIT throwaway")
            self.assertEqual(self.reader.send("PANGRAMS"), "Total pangrams: 0")

    def test_the_other_games(self):
        ann, bob = self.server.room("NEW CHAIN", "Ann", "Bob")
        ann.ask("SUBMIT late")
        bob.ask("SUBMIT eat")
        (cy,) = self.server.room("NEW HEARTS pace=0", "Cy")
        self.server.player("Wes").ask(f"WATCH {self.server.code}")
        cy.ask("LEAVE")
        self.server.room("NEW TLM substring=ate", "Di")[0].ask("SUBMIT late")
        solo = self.server.connect()
        for line in ("SET ate", "SUBMIT late", "NAME Ed", "SET eat", "SUBMIT eat"):
            solo.send(line)
        self.assertEqual(
            [self.reader.send(f"STATS {game}") for game in ("CHAIN", "HEARTS", "TLM")],
            [
                "Games: 1 | Valid words: 2 | Highest score: 6",
                "Games: 1 | Deals: 3 | Moons shot: 0",
                "Games: 2 | Valid words: 3 | Highest score: 2",
            ],
        )
        self.assertRegex(self.reader.send("STATS poker"), "^Error: No game is called")


class PushTests(StatisticsCase):
    def test_only_subscribers_hear_and_they_hear_the_games_number(self):
        other = self.server.connect()
        self.reader.send("SUBSCRIBE")
        self.play("Ann", "what")
        self.play("Bob", "what", "throwaway")
        self.assertEqual(
            self.reader.read(), ["* Pangram 'throwaway' found in game 2 (new total score: 17)"]
        )
        self.reader.send("UNSUBSCRIBE")
        self.play("Cy", "throwaway")
        self.assertEqual((self.reader.read(), other.read()), ([], []))

    def test_a_restart_does_not_repeat_old_news(self):
        self.play("Ann", "throwaway")
        self.server.crash()
        reader = self.server.player("Reader")
        reader.ask("SUBSCRIBE")
        self.play("Bob", "throwaway")
        self.assertEqual(
            [(push["event"], push["game"]) for push in reader.pushes()], [("pangram", 2)]
        )

    def test_a_subscriber_is_never_idle(self):
        self.reader.send("SUBSCRIBE")
        self.server.advance(3600)
        self.assertFalse(self.reader.closed)

    def test_notices_are_bounded(self):
        self.patch(notices, "KEPT", 2)
        for name in ("Ann", "Bob", "Cy"):
            self.play(name, "throwaway")
        self.assertEqual(self.server.query("SELECT number FROM notices"), [(2,), (3,)])


class OutboxTests(StatisticsCase):
    """Its bookkeeping. The broker itself is tested for real, in tests/live."""

    def start(self, publish):
        context = self.server.app.context
        context.on_notice.append(outbox_job(context.clock, context.database, publish).trigger)
        context.on_notice[-1]()
        self.server.settle()

    def test_a_notice_is_offered_until_it_is_confirmed_even_across_a_crash(self):
        offered = []

        def publish(batch, outcome):
            offered.extend(notice.id for notice in batch)
            return outcome() if batch else succeed(None)

        self.start(lambda batch: publish(batch, lambda: fail(ConnectionError())))
        self.play("Ann", "throwaway")
        self.server.advance(1)
        self.server.crash()
        self.start(lambda batch: publish(batch, Deferred))
        for _ in range(2):
            self.server.crash()
            self.start(lambda batch: publish(batch, lambda: succeed(None)))
        self.assertEqual((len(offered), len(set(offered))), (4, 1))
