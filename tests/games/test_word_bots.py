"""The bots of Word Chain and the race."""

from twisted.trial.unittest import SynchronousTestCase

from tests.harness import Server, bundled_words


class BotCase(SynchronousTestCase):
    def against(self, new, *levels, words=None):
        self.server = Server(words or bundled_words())
        (ann,) = self.server.room(new, "Ann", start=False)
        for level in levels:
            ann.ask(f"BOT {level}")
        ann.ask("START")
        return ann


class ChainBotTests(BotCase):
    def play_slowly(self, ann):
        """A child: five-letter words, twenty seconds each."""
        common = self.server.dictionary.common
        while (view := ann.view)["phase"] == "playing":
            self.server.advance(20 if view["turn"] == 0 else 1)
            if view["turn"] == 0:
                words = common.starting_with(view["letter"] or "")
                ann.ask(
                    "SUBMIT " + next(w for w in words if len(w) == 5 and w not in view["chain"])
                )
        return view

    def test_a_child_beats_easy_which_plays_short_common_words(self):
        view = self.play_slowly(self.against("NEW CHAIN", ""))
        self.assertEqual(view["winners"], [0])
        words = view["chain"][1::2]
        self.assertEqual([word for word in words if word not in self.server.dictionary.common], [])
        self.assertLess(sum(map(len, words)) / len(words), 5)

    def test_hard_beats_the_child(self):
        self.assertEqual(self.play_slowly(self.against("NEW CHAIN", "HARD"))["winners"], [1])

    def test_easy_takes_a_human_time(self):
        ann = self.against("NEW CHAIN", "easy")
        ann.ask("SUBMIT apple")
        self.server.advance(5)
        self.assertEqual(ann.view["turn"], 1)
        self.server.advance(3)
        self.assertEqual(ann.view["turn"], 0)

    def test_a_slow_pace_does_not_time_it_out(self):
        ann = self.against("NEW CHAIN seconds=10 pace=10", "easy")
        ann.ask("SUBMIT apple")
        self.server.advance(10)
        self.assertEqual(ann.scores, [7, 4])

    def test_with_no_word_left_it_times_out(self):
        ann = self.against("NEW CHAIN pace=0", "hard", words=["box"])
        ann.ask("SUBMIT box")
        self.server.advance(30)
        self.assertEqual(ann.scores, [5, -2])

    def test_bots_have_names_of_their_own(self):
        players = self.against("NEW CHAIN", "easy", "easy", "hard").view["players"]
        self.assertEqual(
            [p["name"] for p in players if p["bot"]], ["EasyBot", "EasyBot2", "HardBot"]
        )


class RaceBotTests(BotCase):
    def test_words_a_minute(self):
        ann = self.against("NEW TLM rounds=1", "easy", "hard")
        self.server.advance(60)
        _, easy, hard = ann.scores
        self.assertIn(easy, range(3, 7))
        self.assertIn(hard, range(15, 31))

    def test_unpaced_it_finds_every_word_and_then_rests(self):
        ann = self.against("NEW TLM substring=ate pace=0", "hard", words=["ate", "late", "cat"])
        self.server.advance(1)
        self.assertEqual(ann.scores, [0, 2])
