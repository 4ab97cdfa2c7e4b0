"""What one address can add to the store."""

from itertools import count, cycle

from twisted.trial.unittest import SynchronousTestCase

from tests.harness import Server, bundled_words

GREEDY, OTHER = "192.0.2.7", "198.51.100.1"
MEGABYTES = 0.4
BIG_PUZZLE = "NEW BEE letters=aeinrst center=e"


def use_up(client, lines):
    for _, line in zip(range(20_000), cycle(lines)):
        if client.error(line() if callable(line) else line) == "over_quota":
            return
    raise AssertionError("the quota was never reached")


class SizeTests(SynchronousTestCase):
    def assertWithinQuota(self, setup, lines):
        """All in one instant, in which half of the day's quota is allowed."""
        server = Server(bundled_words(), daily_megabytes=MEGABYTES, rate=0)

        def size():
            ((pages, page_size),) = server.query(
                "SELECT * FROM pragma_page_count(), pragma_page_size()"
            )
            return pages * page_size

        client, before = server.guest(GREEDY), size()
        for line in setup:
            client.ask(line)
        use_up(client, lines)
        self.assertLess(size() - before, MEGABYTES * 1e6 / 2)
        self.assertGreater(size() - before, MEGABYTES * 1e6 / 8)

    def test_long_guesses(self):
        self.assertWithinQuota(["NAME Ann", "SET ate"], ["SUBMIT " + "z" * 500])

    def test_guesses_in_a_room(self):
        self.assertWithinQuota(["NEW BEE"], ["SUBMIT zzzz"])

    def test_solo_games(self):
        self.assertWithinQuota(["NAME Ann"], ["SET ate", "AGAIN"])

    def test_big_puzzles(self):
        self.assertWithinQuota([], [BIG_PUZZLE, "SUBMIT rain", "LOGOUT"])

    def test_short_games(self):
        self.assertWithinQuota([], ["NEW CHAIN", "BOT", "START", "SUBMIT cat", "LOGOUT"])

    def test_accounts(self):
        numbers = count(10**15)
        lines = [lambda: f"NAME Ann{next(numbers)}", "REGISTER a long password", "LOGOUT"]
        self.assertWithinQuota([], lines)


class QuotaTests(SynchronousTestCase):
    def setUp(self):
        self.server = Server(daily_megabytes=0.1)
        self.ann = self.server.player("Ann", host=GREEDY)

    def use_up(self):
        bob = self.server.player("Bob", host=GREEDY)
        use_up(bob, ["SET ate"])
        return bob

    def test_only_that_address_is_refused_and_only_what_is_saved(self):
        bob = self.use_up()
        for line in ("SUBMIT late", "NEW CHAIN", "IGNORE Ann"):
            self.assertEqual(bob.error(line), "over_quota")
        self.assertEqual(bob.scores, [0])
        guest = self.server.guest(GREEDY)
        self.assertEqual([guest.error("SET ate"), guest.error("NAME Cy")], [None, "over_quota"])
        self.assertIsNone(self.server.player("Di", host=OTHER).error("NEW CHAIN"))

    def test_it_comes_back_through_the_day(self):
        bob = self.use_up()
        self.server.advance(600)
        self.assertIsNone(bob.error("SUBMIT late"))

    def test_loopback_has_none(self):
        cy = self.server.player("Cy")
        self.assertEqual({cy.error("SET ate") for _ in range(500)}, {None})

    def test_a_game_against_bots_waits_and_can_be_left(self):
        for line in ("NEW TLM substring=ate seconds=3600", "BOT hard", "START"):
            self.ann.ask(line)
        self.use_up()
        self.server.advance(10)
        self.assertEqual(self.ann.pushes()[-1]["event"], "stalled")
        self.assertEqual((self.ann.view["paused"], self.ann.scores), (True, [0, 0]))
        self.assertIsNone(self.ann.error("LEAVE"))

    def test_a_game_with_others_goes_on(self):
        code = self.ann.ask("NEW CHAIN")["view"]["room"]
        cy = self.server.player("Cy", host=OTHER)
        cy.ask(f"JOIN {code}")
        self.ann.ask("START")
        self.use_up()
        self.assertEqual(self.ann.error("SUBMIT cat"), "over_quota")
        self.server.advance(30)
        self.assertIsNone(cy.error("SUBMIT cat"))
