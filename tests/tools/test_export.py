"""Which rows an export has, and what they say."""

from tests.harness import bundled_words
from tests.tools.support import ToolCase, pick, play_hearts
from tlm.store import results
from tlm.tools import source

DAY = 86_400  # The harness begins at 2027-01-15 08:00 UTC.


class ResultTests(ToolCase):
    def test_a_finished_game(self):
        ann, _ = self.server.room("NEW CHAIN", "Ann", "Bob")
        ann.send("SUBMIT cat")
        self.server.advance(2.5)
        ann.send("LEAVE")
        game = {
            "when": "2027-01-15T08:00:00.000Z",
            "game": "chain",
            "room": self.server.code,
            "outcome": "finished",
            "bot": False,
            "ended": "2027-01-15T08:00:02.500Z",
            "game_id": self.server.query("SELECT id FROM games")[0][0],
            **dict.fromkeys(("tournament", "round", "round_points")),
            **dict.fromkeys(("tournament_points", "tournament_rank")),
        }
        self.assertEqual(
            self.rows(),
            [
                game | {"name": "Ann", "score": 5, "place": 2, "left_early": True, "seat": 0},
                game | {"name": "Bob", "score": 0, "place": 1, "left_early": False, "seat": 1},
            ],
        )

    def test_a_lobby_is_no_game(self):
        self.server.room("NEW CHAIN", "Ann", "Bob", start=False)
        self.assertEqual(self.rows(), [])

    def test_a_running_game_has_its_timeouts_leavers_and_new_names(self):
        ann, _, cy = self.server.room("NEW CHAIN seconds=10", "Ann", "Bob", "Cy")
        ann.send("SUBMIT cat")
        self.server.advance(10)
        ann.send("NAME Anna")
        cy.send("LEAVE")
        self.assertEqual(
            pick(self.rows(), "name", "score", "place", "outcome", "left_early", "ended"),
            [
                ("Anna", 5, None, "running", False, None),
                ("Bob", -2, None, "running", False, None),
                ("Cy", 0, None, "running", True, None),
            ],
        )

    def test_a_running_match_of_hearts_has_its_finished_deals(self):
        (ann,) = self.server.room("NEW HEARTS", "Ann")
        view = play_hearts(self.server, ann, until=lambda view: view["deals"])
        self.assertEqual(
            pick(self.rows(), "name", "score", "bot"), pick(view["players"], "name", "score", "bot")
        )
        self.assertNotEqual(ann.scores, [0] * 4)

    def test_a_bee_gives_each_player_their_share(self):
        self.server.dictionary = bundled_words()
        self.server.crash()
        ann, bob = self.server.room("NEW BEE letters=aeinrst", "Ann", "Bob", start=False)
        ann.send("SUBMIT retains")
        bob.send("SUBMIT rain")
        bob.send("SUBMIT rain")
        self.assertEqual(pick(self.rows(), "name", "score"), [("Ann", 14), ("Bob", 1)])
        self.assertEqual(
            pick(self.rows("--moves"), "name", "text", "verdict", "points"),
            [
                ("Ann", "retains", "valid", 14),
                ("Bob", "rain", "valid", 1),
                ("Bob", "rain", "already found", 0),
            ],
        )

    def test_solo_games_ended_and_running(self):
        self.solo("Ann", "late", "date").send("QUIT")
        self.solo("Bob", "cat").send("NAME Bobby")
        self.assertEqual(
            pick(self.rows(), "name", "room", "score", "outcome"),
            [("Ann", None, 2, "finished"), ("Bobby", None, -1, "running")],
        )

    def test_pages_may_end_anywhere(self):
        ann, *_ = self.server.room("NEW CHAIN", "Ann", "Bob", "Cy")
        ann.send("SUBMIT cat")
        self.solo("Di", "late", "date", "cat")
        whole = self.rows(), self.rows("--moves")
        self.assertEqual([len(rows) for rows in whole], [4, 5])
        for size in (1, 2, 3):
            self.patch(results, "PAGE", size)
            self.assertEqual((self.rows(), self.rows("--moves")), whole)

    def test_play_during_an_export_is_not_in_it(self):
        self.patch(results, "PAGE", 1)
        self.solo("Ann", "late")
        self.solo("Bob", "late")
        cy = self.solo("Cy", "late")
        replies, real = [], source.up_to_date

        def meanwhile(cursor, game):
            replies.append(cy.ask("SUBMIT cat")["score"])
            return real(cursor, game)

        self.patch(source, "up_to_date", meanwhile)
        self.assertEqual(pick(self.rows(), "score"), [(1,), (1,), (1,)])
        self.assertEqual(replies, [0, -1, -2])

    def test_no_token_or_hash_is_exported(self):
        (ann,) = self.server.room("NEW HEARTS", "Ann")
        play_hearts(self.server, ann, until=lambda view: view["tricks"])
        text = str(self.rows() + self.rows("--moves"))
        self.assertIn("Ann", text)
        for secret in (ann.token, *self.server.query("SELECT id, token_hash FROM players")[0]):
            self.assertNotIn(secret, text)


class MoveTests(ToolCase):
    def test_times_verdicts_and_timeouts(self):
        ann, _ = self.server.room("NEW CHAIN seconds=10", "Ann", "Bob")
        self.server.advance(1.25)
        ann.send("SUBMIT zzz")
        self.server.advance(5)
        ann.send("SUBMIT cat")
        self.server.advance(10)
        columns = "when", "name", "move", "text", "verdict", "points", "response_seconds"
        self.assertEqual(
            pick(self.rows("--moves"), *columns),
            [
                ("2027-01-15T08:00:01.250Z", "Ann", "submit", "zzz", "not in dictionary", -1, 1.25),
                ("2027-01-15T08:00:06.250Z", "Ann", "submit", "cat", "valid", 3, 6.25),
                ("2027-01-15T08:00:16.250Z", "Bob", "timeout", None, "timed out", -2, None),
            ],
        )

    def test_a_solo_game_adds_up_though_the_name_came_late(self):
        player = self.server.connect()
        for line in ("SET ate", "SUBMIT late", "NAME Ann", "SUBMIT date", "LIST", "SET ing"):
            player.send(line)
        self.assertEqual(
            pick(self.rows("--moves"), "move", "text", "points", "bot"),
            [
                ("carry", None, 1, False),
                ("submit", "date", 1, False),
                ("list", "ate", None, False),
                ("set", "ing", None, False),
            ],
        )

    def test_a_race(self):
        ann, bob = self.server.room("NEW TLM substring=ate", "Ann", "Bob")
        ann.send("SUBMIT late")
        bob.send("SUBMIT late")
        self.assertEqual(
            pick(self.rows("--moves"), "name", "verdict"),
            [("Ann", "valid"), ("Bob", "already submitted")],
        )

    def test_passed_cards_are_withheld_until_the_end(self):
        (ann,) = self.server.room("NEW HEARTS level=3", "Ann")
        passed = play_hearts(self.server, ann, until=lambda view: view["tricks"])["passed"]
        passes = [row for row in self.rows("--moves") if row["move"] == "pass"]
        self.assertEqual(pick(passes, "text"), [(None,)] * 4)
        play_hearts(self.server, ann, until=lambda view: view["phase"] == "over")
        rows = self.rows("--moves")
        self.assertIn(("Ann", " ".join(passed)), pick(rows, "name", "text"))
        self.assertEqual(len({row["text"] for row in rows if row["move"] == "play"}), 52)
        self.assertEqual({row["name"] for row in rows if not row["bot"]}, {"Ann"})

    def test_cards_that_the_server_chose(self):
        self.server.room("NEW HEARTS level=3 seconds=10", "Ann")
        self.server.advance(30)
        own = [row for row in self.rows("--moves") if row["name"] == "Ann"]
        self.assertEqual(
            pick(own[:2], "move", "verdict", "response_seconds"),
            [("pass", "timed out", None), ("play", "timed out", None)],
        )


class FilterTests(ToolCase):
    def names(self, *flags):
        return [row["name"] for row in self.rows(*flags)]

    def test_game_and_room_in_any_case(self):
        self.solo("Di")
        self.server.room("NEW CHAIN", "Ann", "Bob")
        self.server.room("NEW CHAIN", "Cy", "Ed")
        self.assertEqual(self.names("--game", "TLM"), ["Di"])
        self.assertEqual(self.names("--room", self.server.code.lower()), ["Cy", "Ed"])
        self.assertEqual(self.names("--room", self.server.code, "--game", "bee"), [])

    def test_both_days_are_included_whole(self):
        self.server.advance(16 * 3600 - 1)
        self.solo("Ann")
        self.server.advance(1)
        self.solo("Bob")
        self.assertEqual(self.names("--from", "2027-01-15", "--to", "2027-01-15"), ["Ann"])
        self.assertEqual(self.names("--from", "2027-01-16"), ["Bob"])
        self.assertEqual(self.names("--to", "2027-01-16T01:00+01:00"), ["Ann"])

    def test_moves_are_chosen_by_their_own_time(self):
        ann = self.solo("Ann", "late")
        for word in ("date", "plate"):
            self.server.advance(DAY)
            ann = self.server.resume(ann)  # The idle connection was closed.
            ann.send(f"SUBMIT {word}")
        ann.send("QUIT")
        rows = self.rows("--moves", "--from", "2027-01-16", "--to", "2027-01-16")
        self.assertEqual(pick(rows, "text"), [("date",)])
