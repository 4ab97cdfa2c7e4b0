"""Coming back to a daily Spelling Bee: one's own game, its board, streaks and sharing."""

from zoneinfo import ZoneInfo

from twisted.trial.unittest import SynchronousTestCase

from tests.harness import PASSWORD, Server
from tlm.dictionary.lexicon import Dictionary

DAY = 24 * 3600
HOURS_LEFT = 16  # The fake clock starts at 08:00 UTC on 2027-01-15.


def words_of(letters):
    """A pangram, and 21 words of 5 points. Its first letter is in all of them."""
    pairs = [(b, c) for b in letters for c in letters if b < c]
    return [letters, *(letters[0] * 3 + b + c for b, c in pairs)]


# Three puzzles that take turns. Their words, such as "aaabc", are easy to make from a view.
WORDS = [word for letters in ("abcdefg", "hijklmn", "opqrtuv") for word in words_of(letters)]


def word(view, number=0):
    return words_of("".join(view["letters"]))[1 + number]


class DailyCase(SynchronousTestCase):
    settings = ()

    def setUp(self):
        self.server = Server(WORDS, **dict(self.settings))
        self.ann = self.server.account("Ann")

    def play(self, player, *numbers, which="daily", leave=True):
        """Find some words, and return them."""
        view = player.ask(f"NEW BEE {which}")["view"]
        words = [word(view, number) for number in numbers]
        for each in words:
            self.assertTrue(player.ask(f"SUBMIT {each}")["valid"])
        self.code = view["room"]
        if leave:
            player.ask("LEAVE")
        return words

    def later(self, seconds=DAY):
        """The server is off meanwhile, and closes yesterday's rooms as it starts."""
        self.server.advance(5)
        self.server.crash(downtime=seconds - 5)
        self.server.advance(1)
        self.ann = self.server.resume(self.ann)

    def streak(self):
        profile = self.ann.ask("PROFILE")
        return profile["streak"], profile["best_streak"]


class OwnGameTests(DailyCase):
    def test_yesterdays_game_comes_back_and_reveals_what_was_found_and_missed(self):
        found = self.play(self.ann, 0, 1)
        self.later()
        self.assertEqual(self.server.query("SELECT outcome FROM games"), [("abandoned",)])
        view = self.ann.ask("NEW BEE date=yesterday")["view"]
        self.assertEqual(
            (view["room"], view["options"]["date"], view["found"], view["score"], view["hosting"]),
            (self.code, "2027-01-15", found, 10, True),
        )
        listed, _, missed = self.ann.ask("REVEAL")["text"].partition("Not found:")
        self.assertIn(f"Found: {', '.join(found)}", listed)
        self.assertEqual((found[0] in missed, word(view, 2) in missed), (False, True))

    def test_it_counts_once_however_often_it_is_reopened(self):
        self.play(self.ann, 0)
        for number in (1, 2):
            self.later()
            self.play(self.ann, number, which="date=2027-01-15")
        self.server.advance(61)
        self.assertEqual([game["score"] for game in self.ann.ask("HISTORY")["history"]], [15])
        self.assertEqual(self.ann.ask("PROFILE")["games"][0]["played"], 1)
        self.assertEqual(self.ann.ask("TOTALGAMES")["games"], 1)

    def test_a_reopened_game_survives_a_crash(self):
        found = self.play(self.ann, 0)
        self.later(100 * DAY)
        found += self.play(self.ann, 1, which="date=2027-01-15", leave=False)
        self.later(10)
        self.assertEqual(self.ann.view["found"], found)

    def test_a_revealed_game_comes_back_as_it_ended_even_after_a_rematch(self):
        found = self.play(self.ann, 0, which="date=2027-01-13", leave=False)
        for line in ("REVEAL", "AGAIN", "SUBMIT zzzz", "LEAVE"):
            self.ann.ask(line)
        for _ in range(2):
            reply = self.ann.ask("NEW BEE date=2027-01-13")
            view = reply["view"]
            self.assertEqual((view["phase"], view["found"], view["you"]), ("over", found, 0))
            self.assertIn("Not found:", reply["text"])
            self.assertIn(found[0], self.ann.ask(f"REPLAY {view['room']}")["text"])
            self.assertIn("Ann", self.ann.ask("RESULTS")["csv"])
            self.ann.ask("LEAVE")
            self.server.advance(61)
            self.assertEqual(self.server.query("SELECT code FROM rooms"), [])
        self.assertEqual(self.server.query("SELECT DISTINCT room FROM games"), [(self.code,)])

    def test_a_friend_who_was_seated_when_it_closed_keeps_their_new_seat(self):
        bob = self.server.player("Bob")
        found = self.play(self.ann, 0, leave=False)
        bob.ask(f"JOIN {self.code}")
        self.later()
        self.ann.drop()
        self.server.advance(3700)
        self.assertEqual(self.server.query("SELECT code FROM rooms"), [])
        bob, self.ann = self.server.resume(bob), self.server.resume(self.ann)
        elsewhere = bob.ask("NEW CHAIN")["room"]
        view = self.ann.ask("NEW BEE date=yesterday")["view"]
        self.assertEqual([player["left"] for player in view["players"]], [False, True])
        self.assertEqual((bob := self.server.resume(bob)).view["room"], elsewhere)
        bob.ask("LEAVE")
        view = bob.ask("NEW BEE date=yesterday")["view"]
        self.assertEqual((view["room"], view["found"], view["you"]), (self.code, found, 1))

    def test_finds_in_a_friends_game_are_never_called_missed(self):
        self.play(bob := self.server.player("Bob"), 0, leave=False)
        friends = self.code
        self.play(self.ann, leave=False)
        words = [word(bob.view, number) for number in (1, 2)]
        for line in ("SUBMIT zzzz", "LEAVE", f"JOIN {friends}", f"SUBMIT {words[0]}", "LEAVE"):
            self.ann.ask(line)
        self.assertEqual(self.ann.ask("NEW BEE daily")["room"], friends)
        for line in ("LEAVE", f"JOIN {self.code}", f"SUBMIT {words[1]}", "LEAVE"):
            self.ann.ask(line)
        self.later()
        self.assertEqual(sorted(self.ann.ask("ANSWERS")["found"]), words)
        self.assertEqual(self.ann.ask("CALENDAR")["days"][0]["score"], 10)

    def test_two_friends_who_ask_at_once_meet_in_one_room(self):
        bob = self.server.player("Bob")
        self.play(self.ann, 0, leave=False)
        for player, line in ((bob, f"JOIN {self.code}"), (bob, "LEAVE"), (self.ann, "LEAVE")):
            player.ask(line)
        self.later()
        bob = self.server.resume(bob)
        for player in (self.ann, bob):
            player.write(b"NEW BEE date=yesterday\n")
        self.server.advance(1)
        self.ann.read()
        self.assertEqual([p["connected"] for p in self.ann.view["players"]], [True, True])

    def test_another_game_in_between_loses_nothing(self):
        for which in ("daily", "date=2027-01-14"):
            found = self.play(self.ann, 0, which=which)
            self.ann.ask("NEW CHAIN")
            self.server.advance(100)
            self.ann.ask("LEAVE")
            self.assertEqual(self.ann.ask(f"NEW BEE {which}")["view"]["found"], found)
            self.ann.ask("LEAVE")

    def test_a_full_disk_refuses_to_reopen_it_and_loses_nothing(self):
        found = self.play(self.ann, 0)
        self.later()
        with self.server.unwritable():
            self.assertEqual(self.ann.error("NEW BEE date=yesterday"), "store_unavailable")
        self.assertEqual(self.ann.ask("NEW BEE date=yesterday")["view"]["found"], found)


class RetentionTests(DailyCase):
    settings = {"keep_days": 2, "admin_token": "secret"}.items()

    def test_a_streak_outlasts_its_games(self):
        for _ in range(5):
            self.play(self.ann, 0)
            self.later()
        self.assertEqual(self.streak(), (5, 5))
        self.assertEqual(self.ann.ask("NEW BEE date=2027-01-15")["view"]["found"], [])

    def test_erase_takes_the_streak(self):
        self.play(self.ann, 0)
        self.server.operator().ask("ERASE Ann")
        self.assertEqual(self.server.query("SELECT * FROM streaks"), [])


class ServedTests(DailyCase):
    def test_a_day_that_was_served_never_changes(self):
        before = self.ann.ask("NEW BEE daily")["view"]
        self.ann.ask("LEAVE")
        self.server.dictionary = Dictionary(["cat"])
        self.later(10)
        bob = self.server.player("Bob")
        after = bob.ask("NEW BEE daily")["view"]
        for field in ("letters", "center", "max_score"):
            self.assertEqual(after[field], before[field])
        self.assertTrue(bob.ask(f"SUBMIT {word(before)}")["valid"])

    def test_but_it_loses_a_word_that_is_blocked(self):
        (blocked,) = self.play(self.ann, 0)
        self.server.dictionary = Dictionary(set(WORDS) - {blocked}, blocked=[blocked])
        self.later()
        bob = self.server.player("Bob")
        self.assertNotIn(blocked, bob.ask("ANSWERS")["answers"])
        bob.ask("NEW BEE date=yesterday")
        self.assertFalse(bob.ask(f"SUBMIT {blocked}")["valid"])

    def test_days_before_2000_are_played_but_not_stored(self):
        for day in ("0001-01-01", "1999-12-31", "2000-01-01"):
            self.play(self.ann, 0, which=f"date={day}")
        self.assertEqual(self.server.query("SELECT day FROM puzzles"), [("2000-01-01",)])


class BoardTests(DailyCase):
    def top(self, day):
        reply = self.ann.ask(f"TOP BEE {day}")
        return reply["date"], [(row["name"], row["value"]) for row in reply["top"]]

    def test_points_after_the_day_do_not_count_for_its_board(self):
        self.play(self.ann, 0, leave=False)
        self.later(HOURS_LEFT * 3600)
        late = self.ann.ask(f"SUBMIT {word(self.ann.view, 1)}")["text"]
        self.assertIn("That day is over, so this does not count for TOP. Score: 10", late)
        self.play(self.server.player("Bob"), 0, 1, 2, which="date=yesterday")
        for day in ("yesterday", "2027-01-15", "DATE=2027-01-15"):
            self.assertEqual(self.top(day), ("2027-01-15", [("Ann", 5)]))
        self.assertEqual(self.top(""), ("2027-01-16", []))

    def test_bad_dates(self):
        for line in ("BEE 2027-01-16", "BEE 15/01/2027", "BEE 2027-02-30", "CHAIN yesterday"):
            self.assertEqual(self.ann.error(f"TOP {line}"), "bad_arguments", line)
        for line in ("ANSWERS 2027-01-16", "SHARE soon", "CALENDAR 2027-13", "CALENDAR january"):
            self.assertEqual(self.ann.error(line), "bad_arguments", line)

    def test_a_streak_grows_daily_stands_for_a_day_and_cannot_be_made_up_later(self):
        self.assertEqual(self.streak(), (0, 0))
        for days in (1, 2, 3):
            self.play(self.ann, 0, 1)
            self.assertEqual(self.streak(), (days, days))
            self.later()
        self.assertEqual(self.streak(), (3, 3))
        self.ann.ask("NEW BEE daily")
        self.ann.ask("SUBMIT zzzz")
        self.ann.ask("LEAVE")
        self.later()
        self.play(self.ann, 0, which="date=yesterday")
        self.assertEqual(self.streak(), (0, 3))
        self.play(self.ann, 0)
        self.assertEqual(self.streak(), (1, 3))
        text = self.server.guest().ask("PROFILE Ann")["text"]
        self.assertIn("Daily streak: 1 day. Best: 3 days.", text)

    def test_the_calendar(self):
        self.play(self.ann, *range(15))
        self.play(self.ann, 0, which="date=2027-01-02")
        self.play(self.ann, 0, which="date=2026-12-31")
        reply = self.ann.ask("CALENDAR")
        self.assertEqual(
            [(day["date"], day["rank"], day["score"], day["on_time"]) for day in reply["days"]],
            [("2027-01-02", "Good Start", 5, False), ("2027-01-15", "Amazing", 75, True)],
        )
        self.assertEqual((reply["month"], reply["today"]), ("2027-01", "2027-01-15"))
        self.assertEqual(len(self.ann.ask("CALENDAR 2026-12")["days"]), 1)
        self.assertEqual(self.server.guest().ask("CALENDAR")["days"], [])


class ReadingTests(DailyCase):
    def test_answers_ends_nothing_and_keeps_todays_secret(self):
        found = self.play(self.ann, 3)
        self.assertEqual(self.ann.error("ANSWERS today"), "daily_secret")
        self.later()
        self.ann.ask("NEW CHAIN")
        reply = self.ann.ask("ANSWERS")
        self.assertEqual((reply["date"], reply["found"]), ("2027-01-15", found))
        self.assertEqual(reply["answers"], sorted(words_of("".join(reply["letters"]))))
        self.assertEqual(self.server.guest().ask("ANSWERS")["answers"], reply["answers"])
        self.assertEqual(self.ann.error("ANSWERS 2027-01-13"), "daily_secret")  # The same letters.
        self.ann.ask("LEAVE")
        self.assertEqual(self.ann.ask("NEW BEE date=yesterday")["view"]["phase"], "playing")

    def test_share_has_no_letter_or_word_of_the_puzzle(self):
        self.assertEqual(self.ann.error("SHARE"), "no_such_game")
        self.play(self.ann, 0)
        self.later()
        self.play(self.ann, 0, 1, leave=False)
        self.ann.ask(f"SUBMIT {''.join(self.ann.view['letters'])}")
        text = "Spelling Bee 2027-01-16\n[#####-----] Solid\n24 points, 3 words, 1 pangram"
        for _ in ("in the room", "outside it"):
            self.assertEqual(self.ann.ask("SHARE")["text"], f"{text}\n2 days in a row")
            self.ann.ask("LEAVE")
        self.assertEqual(self.ann.ask("SHARE yesterday")["score"], 5)

    def test_an_account_has_its_daily_on_any_connection(self):
        found = self.play(self.ann, 0, leave=False)
        self.ann.ask("QUIT")
        self.later()
        (elsewhere := self.server.guest()).ask(f"LOGIN Ann {PASSWORD}")
        self.assertEqual(elsewhere.ask("NEW BEE date=yesterday")["view"]["found"], found)


class TimeZoneTests(DailyCase):
    settings = {"zone": ZoneInfo("Pacific/Honolulu")}.items()  # It is 22:00 on the 14th there.

    def test_the_day_turns_at_the_zones_midnight(self):
        self.play(self.ann, 0, leave=False)
        self.assertEqual(self.ann.view["options"]["date"], "2027-01-14")
        self.assertIn("midnight Pacific/Honolulu", self.ann.ask("REVEAL")["text"])
        self.assertEqual(self.ann.error("TOP BEE 2027-01-15"), "bad_arguments")
        for number, seconds in ((1, 7140), (2, 60)):
            self.later(seconds)
            self.ann.ask(f"SUBMIT {word(self.ann.view, number)}")
        self.assertEqual(self.ann.ask("TOP BEE yesterday")["top"][0]["value"], 10)
        self.assertIsNone(self.ann.error("REVEAL"))
        self.assertEqual(self.streak(), (1, 1))
