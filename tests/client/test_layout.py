"""The server's real replies, on screens of 80 and 60 columns."""

import re
from itertools import pairwise

from tests.client.test_state_machine import StateMachineCase, plain
from tests.harness import Server, bundled_words
from tlm.client import layout, render
from tlm.client.layout import width_of


class LayoutTests(StateMachineCase):
    def setUp(self):
        super().setUp()
        self.server = Server(bundled_words())
        self.start()

    def shown(self, command, width):
        self.type(command)
        return plain(render.message(self.kinds[-1], self.displayed[-1], width))

    def assert_filled(self, lines, width):
        """No line ends where the next word would have fitted."""
        self.assertGreater(len(lines), 2)
        for line, following in pairwise(lines):
            self.assertLess(len(line), width)
            self.assertGreaterEqual(len(f"{line} {following.split()[0]}"), width, line)

    def test_a_list_that_the_server_wrapped_is_wrapped_once(self):
        self.type("NEW BEE pangram=painter center=a")
        self.type("REVEAL")
        (text,) = [text for text in self.displayed if "Not found:" in text]
        for width in (80, 60):
            lines = plain(render.message("reply", text, width))
            start = next(n for n, line in enumerate(lines) if "Not found:" in line)
            self.assert_filled(lines[start:-1], width)

    def test_the_rules_are_wrapped_once(self):
        for width in (80, 60):
            lines = self.shown("HELP HEARTS", width)
            end = next(n for n, line in enumerate(lines) if "PLAY card" in line)
            self.assert_filled(lines[:end], width)

    def test_a_wide_grid_keeps_its_columns(self):
        self.type("NEW BEE pangram=painter center=a")
        for width in (80, 60, 45):
            header, *rows = self.shown("HINTS", width)
            grid = [row for row in rows if re.fullmatch(r" +[A-Z]( +(\d+|-))+", row)]
            self.assertEqual([len(row) for row in grid], [len(header)] * 7)

    def test_a_summary_hangs_in_its_column(self):
        lines = self.shown("HELP", 60)
        number = next(n for n, line in enumerate(lines) if "LIST" in line)
        self.assertEqual(len(lines[number + 1]) - len(lines[number + 1].lstrip()), 33)
        self.assertEqual(lines[number].index("show"), 33)

    def test_nothing_overflows_and_no_word_is_lost(self):
        self.type("NAME 山田太郎", "SET ate", "late", "LIST", "AGAIN", "HISTORY", "PROFILE")
        self.type("TOP TLM", "STATS", "NEW HEARTS level=2 pace=0 seconds=1", "ROOMS", "START")
        self.pump(200)
        self.type("RESULTS", f"REPLAY {self.machine.view['room']}", "HELP", "HELP ROOMS")
        for kind, text in zip(self.kinds, self.displayed, strict=True):
            for width in (80, 60):
                lines = plain(render.message(kind, text, width))
                self.assertLess(max(map(width_of, lines)), width)
                self.assertEqual(" ".join(line[8:] for line in lines).split(), text.split())

    def test_wide_names_stay_in_line(self):
        table = "  1. 山田太郎   16\n  2. Zoë     5\n  3. Anna    4"
        self.assertEqual({width_of(line) for line in layout.fit(table, 60)}, {18})

    def test_only_a_word_wider_than_the_screen_is_split(self):
        self.assertEqual(layout.fit("a 山田太郎山田 b", 9), ["a", "山田太郎", "山田 b"])

    def test_help_and_the_panel_fit_on_one_screen(self):
        host = self.server.player("Host")
        for commands in [
            [],
            ["NEW BEE", "LEAVE"],
            *([f"NEW {key}", "BOT", "START", "LEAVE"] for key in ("TLM", "CHAIN", "HEARTS")),
            *(
                [f"{enter} {code}", "LEAVE"]
                for code in [host.ask("NEW BEE")["room"]]
                for enter in ("WATCH", "JOIN")
            ),
        ]:
            for command in commands or ["PING"]:
                self.type(command)
                # The other three are the command's echo, the rule and the prompt.
                rows = len(self.shown("HELP", 80)) + len(self.screen().splitlines()) + 3
                self.assertLessEqual(rows, 24, (commands, command))
