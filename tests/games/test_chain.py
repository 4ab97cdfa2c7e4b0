"""Word Chain, through the protocol."""

from twisted.trial.unittest import SynchronousTestCase

from tests.harness import Server

WORDS = "apple elephant tiger rain nest egg eel leave help quit tea lake".split()  # noqa: SIM905


class ChainCase(SynchronousTestCase):
    def table(self, options="", names=("Ann", "Bob"), words=WORDS, mode="JSON"):
        self.server = Server(words)
        return self.server.room(f"NEW CHAIN {options}", *names, mode=mode)


class ScoringTests(ChainCase):
    def test_quick_words(self):
        ann, bob = self.table()
        points = []
        for player, word in [(ann, "apple"), (bob, "elephant"), (ann, "tiger"), (bob, "rain")]:
            self.server.advance(4.999)
            points.append(player.ask(f"SUBMIT {word}")["points"])
        self.assertEqual(points, [7, 10, 7, 6])
        self.assertEqual(ann.scores, [14, 16])

    def test_no_bonus_at_exactly_five_seconds(self):
        ann, bob = self.table()
        self.server.advance(0.3)
        ann.ask("SUBMIT apple")
        self.server.advance(5)
        self.assertEqual(bob.ask("SUBMIT elephant")["points"], 8)

    def test_a_slow_disk_does_not_cost_the_bonus(self):
        ann, bob = self.table()
        self.server.advance(4)
        self.server.commit_seconds = 2
        bob.write(b"NAME Robert\n")
        ann.write(b"SUBMIT apple\n")
        self.server.advance(4)
        ann.read()
        self.assertEqual(ann.scores, [7, 0])

    def test_a_miss_costs_one_and_the_clock_runs_on(self):
        ann, bob = self.table()
        ann.ask("SUBMIT leave")
        bob.ask("SUBMIT eel")
        self.server.advance(12)
        for word, reason in [
            ("apple", "wrong letter"),
            ("lzz", "not in dictionary"),
            ("leave", "already played"),
        ]:
            reply = ann.ask(f"SUBMIT {word}")
            self.assertEqual(
                (reply["valid"], reply["points"], reply["reason"]), (False, -1, reason)
            )
        view = ann.view
        self.assertEqual((view["turn"], view["seconds_left"], ann.scores), (0, 18, [4, 5]))

    def test_what_is_no_attempt_costs_nothing(self):
        ann, bob = self.table()
        self.assertEqual(bob.error("SUBMIT apple"), "not_your_turn")
        self.assertEqual(ann.error("SUBMIT two words"), "bad_word")
        self.assertEqual(ann.error("SET ate"), "wrong_game")
        self.assertEqual(ann.scores, [0, 0])

    def test_any_letter_will_do_when_none_is_left(self):
        ann, bob = self.table(words=["box", "cat"])
        ann.ask("SUBMIT box")
        self.assertIsNone(bob.view["letter"])
        self.assertTrue(bob.ask("SUBMIT cat")["valid"])

    def test_played_words_do_not_keep_a_letter_alive(self):
        ann, bob = self.table(words=["tent", "cat"])
        ann.ask("SUBMIT tent")
        self.assertIsNone(bob.view["letter"])


class TimeTests(ChainCase):
    def test_silence_costs_two_and_the_letter_stays(self):
        ann, bob = self.table()
        ann.ask("SUBMIT apple")
        self.server.advance(29.9)
        self.assertEqual(bob.scores, [7, 0])
        self.server.advance(0.1)
        self.assertEqual((bob.scores, bob.view["turn"], bob.view["letter"]), ([7, -2], 0, "e"))

    def test_one_warning_at_ten_seconds(self):
        ann, _ = self.table(mode="TEXT")
        self.server.advance(19.9)
        self.assertEqual(ann.read(), [])
        self.server.advance(0.1)
        self.assertEqual(ann.read(), ["* 10 seconds left for Ann!"])
        ann.send("zzz")
        self.server.advance(9)
        self.assertEqual(ann.read(), [])

    def test_a_word_just_before_the_timeout_counts_alone(self):
        ann, bob = self.table()
        self.server.advance(29.999)
        self.server.commit_seconds = 1  # The timer fires while the word is being stored.
        ann.write(b"SUBMIT apple\n")
        self.server.advance(3)
        self.assertEqual((bob.scores, bob.view["turn"]), ([5, 0], 1))

    def test_a_word_at_the_timeout_loses_to_it_whichever_runs_first(self):
        for timer_first in (True, False):
            ann, bob = self.table()
            self.server.commit_seconds = 1
            self.server.advance(30 if timer_first else 29)
            self.server.clock.rightNow += 0 if timer_first else 1
            ann.write(b"SUBMIT apple\n")
            self.server.advance(3)
            self.assertEqual(ann.pushes()[-1]["error"], "not_your_turn")
            self.assertEqual((bob.scores, bob.view["turn"]), ([-2, 0], 1))

    def test_three_silent_rounds_end_the_game(self):
        ann, _ = self.table()
        ann.ask("SUBMIT apple")
        self.server.advance(6 * 30 - 1)
        self.assertEqual(ann.view["phase"], "playing")
        self.server.advance(1)
        self.assertEqual(
            (ann.view["phase"], ann.view["winners"], ann.scores), ("over", [0], [1, -6])
        )

    def test_a_miss_is_not_silence(self):
        ann, bob = self.table()
        self.server.advance(5 * 30)
        bob.ask("SUBMIT zzz")
        self.server.advance(60)
        self.assertEqual(ann.view["phase"], "playing")


class EndTests(ChainCase):
    def test_the_target_wins_and_everyone_sees_the_standings(self):
        ann, bob = self.table("target=10", mode="TEXT")
        ann.send("apple")
        bob.send("elephant")
        standings = ["* Game over. Bob wins! Final scores:", "*   1. Bob   10", "*   2. Ann    7"]
        self.assertEqual(ann.read()[-4:-1], standings)
        self.assertEqual(bob.read()[-4:-1], standings)
        self.assertEqual(bob.send("QUIT"), "Final score: 10")

    def test_a_leavers_turn_passes_and_the_last_player_wins(self):
        ann, bob, cy = self.table(names=("Ann", "Bob", "Cy"))
        ann.ask("SUBMIT apple")
        bob.ask("LEAVE")
        self.assertEqual((cy.view["turn"], cy.view["letter"]), (2, "e"))
        cy.ask("SUBMIT egg")
        self.assertEqual(cy.view["turn"], 0)
        ann.ask("QUIT")
        view = cy.view
        self.assertEqual((view["winners"], [p["place"] for p in view["players"]]), ([2], [2, 2, 1]))


class TextModeTests(ChainCase):
    def test_what_players_see(self):
        server = Server(WORDS)
        ann, bob = server.room("NEW CHAIN", "Ann", "Bob", mode="TEXT", start=False)
        self.assertEqual(ann.send("start"), "Starting Word Chain.")
        self.assertEqual(bob.read()[0], "* Game starting! Ann goes first.")
        ann.read()
        ann.write(b"apple\n")
        server.settle()
        self.assertEqual(
            ann.read(),
            [
                '"apple" is valid! +7 points (2 for speed). Score: 7',
                "* Bob's turn (word must start with 'e'), 30 s left.",
            ],
        )
        server.advance(8)
        self.assertEqual(
            bob.send("STATE").split("\n")[1:],
            [
                '| Last word: "apple". First to 50 wins.',
                "| Bob's turn (word must start with 'e'), 22 s left. Type your word.",
                "Scores: Ann 7, Bob 0.",
            ],
        )

    def test_leave_help_and_quit_are_words(self):
        for word in ("leave", "help", "quit", "Quit"):
            ann, _ = self.table(mode="TEXT")
            self.assertRegex(ann.send(word), f'^"{word.lower()}" is valid!.*type {word.upper()}')
            self.assertFalse(ann.closed)

    def test_commands_are_capitals_or_slashed_or_several_words(self):
        ann, _ = self.table(mode="TEXT")
        self.assertEqual([ann.send(line) for line in ("PING", "/ping")], ["PONG", "PONG"])
        self.assertEqual(ann.send("say hi"), "Sent.")

    def test_refusals_remind_and_cost_nothing(self):
        ann, bob = self.table(mode="TEXT")
        for player, line in [(ann, "LEAV"), (bob, "leave"), (ann, "a1")]:
            self.assertRegex(player.send(line), "^Error: .* in capitals or with /")
        self.assertIn("Scores: Ann 0, Bob 0.", ann.send("STATE"))

    def test_a_late_word_is_still_no_command(self):
        ann, bob = self.table("target=5", mode="TEXT")
        ann.send("apple")
        self.assertRegex(bob.send("quit"), "^Error: The game is over")

    def test_spectators_and_programs_have_no_bare_guesses(self):
        ann, _ = self.table()
        self.assertEqual(ann.error("apple"), "unknown_command")
        watcher = self.server.connect()
        watcher.send(f"WATCH {self.server.code}")
        self.assertRegex(watcher.send("leave"), "^You left")
