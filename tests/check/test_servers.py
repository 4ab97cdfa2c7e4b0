"""Right servers pass in any wording, and each planted fault fails its own checks and no others."""

import json
from dataclasses import replace

from twisted.trial.unittest import SynchronousTestCase

from tests.check import student
from tests.check.in_memory import StudentTarget, TlmTarget, check, with_outcome
from tests.check.student import CHATTY, EXAMPLE, TERSE, WORDINGS, WORDS
from tests.store.scratch import FolderCase
from tlm.dictionary.wordfile import read_word_file
from tlm.tools.check.formats import FORMATS
from tlm.tools.check.server.runner import BY_ID
from tlm.tools.check.server.vocabulary import from_words

FAULTS = {
    "two points": "rules-valid-word",
    "any word": "rules-missing-substring",
    "no dictionary": "rules-not-a-word",
    "part of a word": "rules-not-a-word",
    "only the last word": "rules-repeated-word",
    "no penalty": "rules-missing-substring rules-not-a-word",
    "never negative": "rules-below-zero",
    "repeats score": "rules-repeated-word",
    "case of words": "rules-case-of-words",
    "case of commands": "rules-case-of-commands",
    "resets the score": "rules-new-round",
    "scattered": "rules-in-a-row",
    "crashes on ate": "rules-replies",
    "mute": "rules-replies",
    "crashes on list": "rules-list",
    "short list": "rules-list-complete",
    "lists everything": "rules-list-complete",
    "scores after list": "rules-list-ends-round",
    "stays listed": "rules-round-after-list",
    "no final score": "rules-final-score",
    "wrong final score": "rules-final-score",
    "no substring needed": "errors-before-set",
    "truncates": "errors-wrong-length",
    "any length": "errors-wrong-length",
    "any characters": "errors-non-letters",
    "ignores empty": "errors-empty-line",
    "crashes on empty": "errors-empty-line",
    "crashes without argument": "errors-no-argument",
    "ignores unknown": "errors-unknown-command",
    "one at a time": "clients-at-once",
    "ends at quit": "clients-one-after-another",
    "shared score": "clients-fresh clients-own-score",
    "shared words": "clients-fresh clients-own-score",
    "shared substring": "clients-own-round",
    "others quit too": "clients-quit",
    "waits for a whole line": "clients-slow-client",
    "dies at a drop": "clients-dropped",
    "no final newline": "framing-newline",
    "padded": "framing-ascii",
    "one command a read": "framing-joined framing-split",
    "forgets a partial line": "framing-split",
    "short buffer": "framing-longest-message",
    "low limit": "framing-longest-message",
    "overflows": "framing-garbage",
}


def detail(report, id_):
    return next(result.detail for result in report.results if result.id == id_)


class RightServerTests(SynchronousTestCase):
    def test_tlm_passes_even_the_wording(self):
        report = check(TlmTarget())
        report.strict = True
        self.assertEqual(with_outcome(report, True), set(BY_ID))

    def test_every_wording_passes_in_time(self):
        for name, wording in WORDINGS.items():
            report = check(target := StudentTarget(wording, restarts=False))
            self.assertTrue(report.succeeded, (name, FORMATS["text"](report)))
            self.assertLess(target.clock.seconds(), 30)

    def test_wording_counts_only_if_strict(self):
        report = check(StudentTarget(CHATTY))
        self.assertTrue(report.succeeded)
        report.strict = True
        self.assertEqual(with_outcome(report, False), {i for i in BY_ID if "wording" in i})


class FaultTests(SynchronousTestCase):
    def test_each_fault_fails_its_own_checks(self):
        for wording in (EXAMPLE, CHATTY, TERSE):
            for fault, ids in FAULTS.items():
                report = check(StudentTarget(wording, fault))
                self.assertEqual(with_outcome(report, False), set(ids.split()), fault)

    def test_every_check_has_a_fault_that_it_catches(self):
        caught = set(" ".join(FAULTS.values()).split())
        self.assertEqual(caught, {id_ for id_ in BY_ID if not id_.startswith("wording")})

    def test_bad_framing_and_a_crash_on_ate_leave_nothing_unjudged(self):
        faults = "one command a read", "no final newline", "crashes on ate", "repeats score"
        report = check(StudentTarget(CHATTY, *faults))
        self.assertEqual(with_outcome(report, None), set())
        self.assertEqual(
            with_outcome(report, False),
            {"rules-replies", "rules-repeated-word"}
            | {"framing-newline", "framing-joined", "framing-split"},
        )
        self.assertIn("The server crashed.", detail(report, "rules-replies"))
        self.assertIn('"upd"', report.notes[0])

    def test_after_a_crash_with_no_restart_the_rest_is_not_judged(self):
        for wording in (EXAMPLE, CHATTY):
            report = check(StudentTarget(wording, "crashes on empty", restarts=False))
            self.assertEqual(with_outcome(report, False), {"errors-empty-line"})
            self.assertIn("rules-repeated-word", with_outcome(report, True))
            self.assertIn("at errors-empty-line. With --run", detail(report, "framing-garbage"))

    def test_random_praise_does_not_hide_a_fault(self):
        praising = replace(EXAMPLE, set="{praise} Play {substring}.\n")
        report = check(StudentTarget(praising, "any characters"), chosen=["errors-non-letters"])
        self.assertEqual(with_outcome(report, False), {"errors-non-letters"})

    def test_a_score_that_cannot_be_read_is_not_guessed(self):
        wording = replace(EXAMPLE, valid="Yes\n", missing="No\n", unknown="No\n", quit="{roman}\n")
        report = check(StudentTarget(wording))
        self.assertEqual(with_outcome(report, False), set())
        self.assertLessEqual({"rules-valid-word", "rules-final-score"}, with_outcome(report, None))
        self.assertIn("errors-empty-line", with_outcome(report, True))
        self.assertFalse(report.succeeded)

    def test_a_very_slow_server_is_cut_off_and_not_failed(self):
        report = check(target := StudentTarget(replace(EXAMPLE, delay=1.5)))
        self.assertEqual(with_outcome(report, False), set())
        self.assertIn("--seconds", detail(report, "framing-garbage"))
        self.assertLess(target.clock.seconds(), 30)

    def test_a_failure_shows_the_bytes_what_was_expected_and_the_cause(self):
        report = check(StudentTarget(EXAMPLE, "one command a read"), chosen=["framing-joined"])
        (result,) = report.results
        self.assertIn("Expected the score to change by +2", result.detail)
        self.assertIn(r"sent     'SUBMIT rate\nSUBMIT fate\n'", result.detail)
        self.assertIn(r"""received '"rate" is valid! +1 point. Score: 2\n'""", result.detail)
        self.assertIn("TCP is a stream: two commands arrived in one read.", result.detail)

    def test_any_check_can_be_chosen_alone(self):
        for id_ in BY_ID:
            report = check(StudentTarget(), chosen=[id_])
            self.assertEqual([(r.id, r.passed) for r in report.results], [(id_, True)])


class WordFileTests(FolderCase):
    def check(self, in_file, in_server, wording=CHATTY):
        path = self.folder / "words"
        path.write_text("\n".join(in_file))
        file = read_word_file(path, keep_names=True)
        words = from_words(file.words - file.respelled)
        return check(StudentTarget(wording, words=in_server), words, file)

    def test_the_list_is_held_to_the_file(self):
        report = self.check([*WORDS, "slate"], WORDS)
        self.assertIn("to have slate.", detail(report, "rules-list-complete"))
        report = self.check(WORDS, [*WORDS, "slate"])
        self.assertIn("but saw slate.", detail(report, "rules-list-complete"))

    def test_accents_and_apostrophes_may_be_listed_or_not(self):
        odd = ["Kate's", "pâté", "up-to-date"]
        for in_server in (WORDS, WORDS + odd):
            self.assertTrue(self.check(WORDS + odd, in_server).succeeded)

    def test_words_come_from_a_file_that_lacks_the_usual_ones(self):
        words = ["Ring", "sing", "thing", "wings", "house", "mouse"]
        self.assertTrue(self.check(words, words).succeeded)
        self.assertIsNone(from_words(["ring", "sing", "house"]))


class FormatTests(SynchronousTestCase):
    def setUp(self):
        nasty = replace(student.TERSE, error="\x1b]0;title\x07\u202e<b>\r", repeat="\x1b[2J\x08")
        self.report = check(StudentTarget(nasty, "one at a time", "repeats score"))

    def test_what_a_server_sends_stays_harmless_text(self):
        self.assertIn(r"\x1b]0;title\x07\xe2\x80\xae", FORMATS["text"](self.report))
        for result in self.report.results:
            self.assertRegex(result.detail, r"\A[ -~\n]*\Z")

    def test_json_has_null_for_what_cannot_be_told(self):
        checks = {c["id"]: c for c in json.loads(FORMATS["json"](self.report))["checks"]}
        outcomes = [checks[i]["passed"] for i in ("rules-list", "clients-at-once", "clients-quit")]
        self.assertEqual(outcomes, [True, False, None])
        self.assertEqual(checks["clients-quit"]["group"], "clients")
        self.assertEqual(
            checks["clients-quit"]["detail"], "Not run, because clients-at-once failed."
        )

    def test_gradescope_gives_a_point_for_each_pass_that_counts(self):
        results = json.loads(FORMATS["gradescope"](self.report))
        tests = results["tests"]
        self.assertEqual(results["score"], sum(test["score"] for test in tests))
        self.assertEqual(results["score"], len(with_outcome(self.report, True)))
        self.assertEqual({t["max_score"] for t in tests if t["tags"] == ["wording"]}, {0})
        self.assertEqual(results["test_output_format"], "text")
