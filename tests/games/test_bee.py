"""Spelling Bee, through the protocol."""

from datetime import UTC, date, datetime, timedelta
from hashlib import sha256
from random import Random

from twisted.trial.unittest import SynchronousTestCase

from tests.harness import Server, bundled_words
from tlm.dictionary.lexicon import Dictionary
from tlm.games.bee import fixed, scoring
from tlm.games.bee.hive import Hive, hive_of

COMMON = ["what", "arrow", "throwaway", "thaw", "wart", "hoot", "war", "water"]
WORDS = Dictionary([*COMMON, "wroot"], COMMON)
PUZZLE = "NEW BEE letters=ahortwy center=w"
TODAY = date(2027, 1, 15)  # On the fake clock, at 08:00 UTC.


def bee(server, *names, new=PUZZLE, mode="JSON"):
    return server.room(new, *names, start=False, mode=mode)


class WordTests(SynchronousTestCase):
    def setUp(self):
        self.server = Server(WORDS)
        self.ann, self.bob = bee(self.server, "Ann", "Bob")

    def test_points(self):
        replies = [self.ann.ask(f"SUBMIT {word}") for word in ("what", "ARROW", "throwaway")]
        self.assertEqual(
            [(reply["points"], reply["pangram"], reply["score"]) for reply in replies],
            [(1, False, 1), (5, False, 6), (16, True, 22)],
        )

    def test_the_five_reasons_in_their_order_and_at_no_cost(self):
        self.ann.ask("SUBMIT what")
        for word, reason in [
            ("zz", "too short"),
            ("zzzz", "missing center"),
            ("wzzz", "bad letters"),
            ("wwww", "not in dictionary"),
            ("what", "already found"),
        ]:
            reply = self.bob.ask(f"SUBMIT {word}")
            self.assertEqual(
                (reply["ok"], reply["valid"], reply["reason"], reply["points"], reply["score"]),
                (True, False, reason, 0, 1),
            )
        self.assertEqual(self.bob.error("SUBMIT wh4t"), "bad_word")

    def test_a_refusal_names_the_letter_at_fault_or_the_finder(self):
        self.ann.ask("SUBMIT what")
        for word, why in [
            ("war", "is too short: a word has 4 letters or more"),
            ("hoot", "does not use the centre letter, W"),
            ("water", "uses E, which is not in this puzzle"),
            ("wishes", "uses I, S and E, which are not in this puzzle"),
            ("wwww", "is not in the dictionary"),
            ("what", "was already found by Ann"),
        ]:
            reply = self.bob.ask(f"SUBMIT {word}")
            self.assertEqual(reply["text"], f'"{word}" {why}. Score: 1')
        self.assertEqual(reply["by"], "Ann")
        self.assertEqual(self.ann.ask("SUBMIT what")["text"], '"what" was already found. Score: 1')

    def test_two_players_who_send_one_word_at_once_score_it_once(self):
        self.ann.write(b"SUBMIT arrow\n")
        self.assertEqual(self.bob.ask("SUBMIT arrow")["reason"], "already found")
        self.assertEqual((self.bob.view["score"], self.bob.scores), (5, [5, 0]))

    def test_only_common_words_make_the_maximum_and_a_score_can_pass_it(self):
        for word in ("what", "arrow", "throwaway", "thaw", "wart", "wroot"):
            self.bob.ask(f"SUBMIT {word}")
        view = self.bob.view
        self.assertEqual((view["score"], view["max_score"], view["rank"]), (29, 24, "Queen Bee"))

    def test_hints_count_what_is_left(self):
        self.ann.ask("SUBMIT thaw")
        self.assertEqual(
            self.ann.ask("HINTS")["text"].split("\n"),
            [
                "Length   4   5   9",
                "     A   -   1   -",
                "     T   -   -   1",
                "     W   2   -   -",
                "Starts: AR-1, TH-1, WA-1, WH-1",
                "Left: 4 common words, 1 pangram.",
            ],
        )

    def test_found_and_shuffle(self):
        self.ann.ask("SUBMIT what")
        self.bob.ask("SUBMIT arrow")
        self.assertEqual(self.ann.ask("FOUND")["found"], ["arrow", "what"])
        orders = {"".join(self.ann.ask("SHUFFLE")["letters"]) for _ in range(5)}
        self.assertEqual({"".join(sorted(order)) for order in orders}, {"ahortwy"})
        self.assertGreater(len(orders), 1)

    def test_the_host_reveals(self):
        self.bob.ask("SUBMIT what")
        self.assertEqual((self.bob.error("REVEAL"), self.bob.view["answers"]), ("not_host", []))
        self.assertIn("Not found: arrow, thaw, throwaway, wart", self.ann.ask("REVEAL")["text"])
        self.assertEqual(
            (self.bob.view["phase"], self.bob.error("SUBMIT wart")), ("over", "game_over")
        )

    def test_it_keeps_its_puzzle_past_a_change_of_dictionary(self):
        self.server.dictionary = Dictionary(["worry"])
        self.server.crash()
        ann = self.server.resume(self.ann)
        self.assertEqual([ann.ask(f"SUBMIT {w}")["points"] for w in ("arrow", "worry")], [5, 5])
        self.assertEqual(ann.view["max_score"], 24)

    def test_a_leavers_share_stays_and_is_theirs_again(self):
        self.bob.ask("SUBMIT arrow")
        self.bob.ask("LEAVE")
        self.assertEqual(self.bob.ask(f"JOIN {self.server.code}")["view"]["you"], 1)
        self.assertEqual((self.ann.scores, self.ann.ask("QUIT")["score"]), ([0, 5], 5))
        self.assertEqual(self.server.query("SELECT name FROM seats"), [("Ann",), ("Bob",)])

    def test_fifty_players_at_most(self):
        errors = [self.server.player(f"P{n}").error(f"JOIN {self.server.code}") for n in range(49)]
        self.assertEqual(errors, [None] * 48 + ["room_full"])

    def test_bare_words_in_text_mode(self):
        (cy,) = bee(self.server, "Cy", mode="TEXT")
        self.assertEqual(cy.send("arrow"), '"arrow" is valid! +5 points. New rank: Solid! Score: 5')
        self.assertRegex(cy.send("hints"), "centre letter, W.*type HINTS")

    def test_an_hour_with_nobody_ends_it(self):
        self.ann.drop()
        self.bob.drop()
        self.server.advance(3599)
        self.assertEqual(len(self.server.registry.rooms), 1)
        self.server.advance(1)
        self.assertEqual(self.server.registry.rooms, {})


class RankTests(SynchronousTestCase):
    def test_thresholds_round_half_up(self):
        self.assertEqual(list(scoring.thresholds(50).values()), [0, 1, 3, 4, 8, 13, 20, 25, 35, 50])
        self.assertEqual([scoring.rank(n, 50) for n in (2, 3)], ["Good Start", "Moving Up"])

    def test_no_points_is_a_beginner_however_small_the_puzzle(self):
        self.assertEqual(scoring.rank(0, 1), "Beginner")


class PuzzleTests(SynchronousTestCase):
    def assertGood(self, puzzle):
        letters = set(puzzle.letters)
        answers = hive_of(bundled_words()).answers(puzzle)
        self.assertEqual((len(letters), "s" in letters), (7, False))
        self.assertIn(len(answers), range(20, 71))
        self.assertIn(letters, map(set, answers))

    def test_the_index_agrees_with_a_scan(self):
        hive, random = hive_of(bundled_words()), Random(3)
        for puzzle in (hive.random(random, None) for _ in range(10)):
            self.assertGood(puzzle)
            fits = set(puzzle.letters).issuperset
            scan = [
                w for w in bundled_words().common if puzzle.center in w and len(w) > 3 and fits(w)
            ]
            self.assertEqual(list(hive.answers(puzzle)), scan)

    def test_no_daily_repeats_its_letters_within_four_years(self):
        hive, last_seen = hive_of(bundled_words()), {}
        for days in range(-1461, 1832):
            puzzle = hive.daily(fixed.LAST_DAY + timedelta(days))
            self.assertGreater(days - last_seen.get(puzzle.letters, -9999), 1461, puzzle)
            last_seen[puzzle.letters] = days
            if days > 0:
                self.assertGood(puzzle)

    def test_the_fixed_dailies_are_those_of_the_first_release_whatever_the_words(self):
        days = [fixed.LAST_DAY - timedelta(n) for n in range(4000)]
        fewer = Dictionary(bundled_words().common.words[::2], bundled=True)
        for hive in (hive_of(bundled_words()), Hive(fewer)):
            text = " ".join("".join(hive.daily(day)) for day in days)
            self.assertEqual(sha256(text.encode()).hexdigest()[:16], "6cc85c8e4df44a41")

    def test_a_fixed_daily_gives_way_if_the_operator_blocks_its_pangrams(self):
        words = bundled_words().common
        blocked = {word for word in words if set(word) == set("dfilory")}
        hive = Hive(Dictionary(set(words) - blocked, blocked=blocked, bundled=True))
        self.assertEqual(hive_of(bundled_words()).daily(TODAY), ("dfilory", "f"))
        self.assertNotEqual(hive.daily(TODAY).letters, "dfilory")

    def test_a_small_change_of_dictionary_leaves_the_dailies_alone(self):
        old = hive_of(bundled_words())
        new = Hive(Dictionary(word for word in bundled_words().common if word != "throwaway"))
        days = [fixed.LAST_DAY + timedelta(days) for days in range(1, 100)]
        self.assertEqual([new.daily(d).letters for d in days], [old.daily(d).letters for d in days])

    def test_a_blocked_word_is_no_pangram_hint_or_part_of_the_maximum(self):
        (ann,) = bee(Server([word for word in COMMON if word != "throwaway"]), "Ann")
        self.assertEqual((ann.view["max_score"], ann.ask("HINTS")["pangrams"]), (8, 0))
        self.assertEqual(ann.ask("SUBMIT throwaway")["reason"], "not in dictionary")

    def test_a_dictionary_with_no_pangram(self):
        server = Server(["cat", "late"])
        ann = server.player("Ann")
        for line in ("NEW BEE", "NEW BEE daily", "JOIN BEE"):
            self.assertIn("no pangram", ann.ask(line)["text"])
        self.assertEqual((server.registry.rooms, ann.ask("TOTALGAMES")["games"]), ({}, 0))

    def test_a_pangram_gives_its_letters_and_is_not_shown(self):
        ann = Server(WORDS).player("Ann")
        reply = ann.send("NEW BEE pangram=Throwaway")
        self.assertNotIn("throwaway", reply.lower())
        self.assertEqual(ann.view["letters"], list("ahortwy"))

    def test_bad_options(self):
        ann = Server(WORDS).player("Ann")
        for options in (
            "pangram=arrow",
            "letters=abcdefgh",
            "letters=abcdef1",
            "letters=ahortwy center=z",
            "letters=ahortwy center=ah",
            "center=a",
            "daily pangram=throwaway",
            "date=2027-02-30",
            "date=20270101",
            "date=",
            "date=tomorrow",
            "date=2027-01-16",
        ):
            self.assertEqual(ann.error(f"NEW BEE {options}"), "bad_option", options)
        self.assertEqual(ann.error("NEW BEE letters=bcdfgjk center=b"), "no_puzzle")


class SharedTests(SynchronousTestCase):
    def setUp(self):
        self.server = Server(bundled_words())

    def test_join_bee_finds_a_running_public_game(self):
        bee(self.server, "Ann", new="NEW BEE daily")
        first, second = (self.server.player(name).ask("JOIN BEE") for name in ("Bob", "Cy"))
        self.assertNotEqual(first["room"], self.server.code)
        self.assertEqual((second["room"], second["view"]["phase"]), (first["room"], "playing"))

    def test_again_is_a_new_puzzle_at_once(self):
        ann, bob = bee(self.server, "Ann", "Bob")
        ann.ask("REVEAL")
        bob.ask("AGAIN")
        view = ann.view
        self.assertEqual((view["phase"], view["host"], ann.scores), ("playing", 0, [0, 0]))
        self.assertNotEqual(view["letters"], list("ahortwy"))
        self.assertEqual(self.server.player("Cy").ask("JOIN BEE")["room"], self.server.code)


class DailyTests(SynchronousTestCase):
    def setUp(self):
        self.server = Server(bundled_words())
        hive = hive_of(self.server.dictionary)
        self.puzzle = hive.daily(TODAY)
        self.word = hive.answers(self.puzzle)[0]
        self.pangram = next(filter(scoring.is_pangram, hive.answers(self.puzzle)))

    def go_to(self, *when):
        clock = self.server.clock
        clock.advance(datetime(*when, tzinfo=UTC).timestamp() - self.server.wall())

    def test_it_is_the_same_for_everyone_and_private(self):
        views = [bee(self.server, name, new="NEW BEE daily")[0].view for name in ("Ann", "Bob")]
        self.assertEqual([view["letters"] for view in views], [list(self.puzzle.letters)] * 2)
        self.assertEqual(self.server.player("Cy").ask("ROOMS")["total"], 0)

    def test_asking_again_that_day_gives_the_game_back(self):
        (ann,) = bee(self.server, "Ann", new="NEW BEE daily")
        ann.ask(f"SUBMIT {self.word}")
        self.assertEqual(ann.ask("NEW BEE daily")["room"], self.server.code)
        ann.ask("LEAVE")
        self.server.crash()
        self.go_to(2027, 1, 15, 23, 58)
        ann = self.server.resume(ann)
        reply = ann.ask("NEW BEE daily")
        self.assertEqual((reply["view"]["found"], reply["view"]["host"]), ([self.word], 0))
        self.assertEqual(ann.ask("TOTALGAMES")["games"], 1)
        ann.ask("LEAVE")
        self.server.advance(121)
        self.assertEqual(self.server.registry.rooms, {})
        self.assertEqual(ann.ask("NEW BEE daily")["view"]["found"], [])

    def test_ones_own_comes_back_before_a_friends(self):
        bee(self.server, "Bob", new="NEW BEE daily")
        friends = self.server.code
        (ann,) = bee(self.server, "Ann", new="NEW BEE daily")
        for line in ("SUBMIT zzzz", "LEAVE", f"JOIN {friends}", "LEAVE"):
            ann.ask(line)
        self.assertEqual(ann.ask("NEW BEE daily")["room"], self.server.code)

    def test_it_is_not_kept_for_someone_who_has_quit(self):
        bee(self.server, "Ann", new="NEW BEE daily")[0].ask("QUIT")
        self.assertEqual(self.server.registry.rooms, {})

    def test_a_game_begun_at_2359_is_scored_on_its_own_puzzle_at_0001(self):
        self.go_to(2027, 1, 15, 23, 59)
        (ann,) = bee(self.server, "Ann", new="NEW BEE daily")
        self.go_to(2027, 1, 16, 0, 1)
        self.assertTrue(ann.ask(f"SUBMIT {self.pangram}")["pangram"])
        self.assertIsNone(ann.error("REVEAL"))
        (bob,) = bee(self.server, "Bob", new="NEW BEE daily")
        (cy,) = bee(self.server, "Cy", new="NEW BEE date=2027-01-15")
        self.assertNotEqual(bob.view["letters"], ann.view["letters"])
        self.assertEqual(cy.view["letters"], ann.view["letters"])

    def test_todays_letters_are_kept_secret_however_they_were_chosen(self):
        for number, new in enumerate(["NEW BEE daily", f"NEW BEE pangram={self.pangram}"]):
            (ann,) = bee(self.server, f"Ann{number}", new=new)
            outsiders = [self.server.player(f"{mode}{number}", mode) for mode in ("JSON", "TEXT")]
            for outsider in outsiders:
                outsider.send(f"WATCH {self.server.code}")
                outsider.send("SUBSCRIBE")
            self.assertTrue(ann.ask(f"SUBMIT {self.pangram}")["valid"])
            self.assertEqual(ann.error("REVEAL"), "daily_secret")
            for outsider in outsiders:
                heard = " ".join(outsider.read())
                self.assertIn("found a pangram", heard)
                self.assertIn("Pangram '???' found in game", heard)
                asked = [outsider.send(line) for line in ("STATE", "FOUND", "HINTS", "SHUFFLE")]
                self.assertNotIn(self.pangram, " ".join([heard, *asked]))
