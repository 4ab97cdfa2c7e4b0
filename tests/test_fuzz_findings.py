"""What fuzzing has found, and that each of its targets still runs and can still object."""

import importlib

from twisted.trial.unittest import SynchronousTestCase

from tests.faults.fuzz import TARGETS, cards, commands, framing, options, wordfiles
from tests.harness import Server
from tlm.dictionary import jsonlists
from tlm.games import options as game_options
from tlm.games.hearts import cards as deck
from tlm.messages import Refusal
from tlm.rooms import chat
from tlm.rooms.registry import RoomRegistry
from tlm.server import GameProtocol


class FindingTests(SynchronousTestCase):
    def test_a_long_line_that_waits_behind_a_commit_and_a_half_close(self):
        server = Server()
        client = server.player("Ann", "TEXT")
        client.write(b"SET ate\n" + b"x" * 600 + b"\nPING\nPING")
        client.protocol.readConnectionLost()
        server.settle()
        _, refusal, *rest = client.read()
        self.assertIn("512-byte limit", refusal)
        self.assertEqual(rest, ["PONG", "PONG"])
        self.assertTrue(client.closed)

    def test_a_long_s_is_no_spade(self):
        self.assertRaises(Refusal, deck.read_cards, "A\N{LATIN SMALL LETTER LONG S}")


class TargetTests(SynchronousTestCase):
    def run_seeds(self, target):
        for seed in target.SEEDS:
            target.check(seed)

    def assert_objects(self, target, error=AssertionError):
        self.assertRaises(error, self.run_seeds, target)

    def test_every_seed_passes(self):
        for name in TARGETS:
            self.run_seeds(importlib.import_module(f"tests.faults.fuzz.{name}"))

    def test_framing_sees_a_limit_that_is_one_out(self):
        self.patch(GameProtocol, "MAX_LENGTH", 513)
        self.assert_objects(framing)

    def test_commands_see_an_escape_get_through(self):
        self.patch(chat, "clean", str)
        self.assert_objects(commands)

    def test_commands_see_a_logged_failure(self):
        self.patch(RoomRegistry, "listing", lambda hall: 1 / 0)
        self.assert_objects(commands, ZeroDivisionError)
        self.flushLoggedErrors(ZeroDivisionError)

    def test_options_see_an_echo_that_is_not_escaped(self):
        self.patch(game_options, "quoted", str)
        self.assertRaises(AssertionError, options.check, b"\x1b[2J")

    def test_cards_see_a_wrong_number(self):
        self.patch(deck, "_SPELLINGS", deck._SPELLINGS | {"52": "KS"})
        self.assertRaises(AssertionError, cards.check, b"52")

    def test_word_files_see_a_word_that_is_made_up(self):
        self.patch(jsonlists, "_cell", str)
        self.assertRaises(AssertionError, wordfiles.check, b'\3[["cat", null]]')
