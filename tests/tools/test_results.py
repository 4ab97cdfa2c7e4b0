"""RESULTS, for a room's host."""

import csv

from tests.tools.support import ToolCase, pick
from tlm.commands import results


def sheet(reply):
    return list(csv.DictReader(reply["csv"].splitlines()))


class ResultsTests(ToolCase):
    def race(self, mode="JSON"):
        """One game over, and a second running."""
        host, guest = self.server.room("NEW TLM substring=ate seconds=60", "Ann", "007", mode=mode)
        guest.send("SUBMIT late")
        self.server.advance(60)
        host.send("AGAIN")
        host.send("SUBMIT cat")
        return host, guest

    def test_as_text(self):
        host, _ = self.race("TEXT")
        self.assertEqual(
            host.send("RESULTS").splitlines(),
            [
                "| Started 2027-01-15 08:00 UTC, finished",
                "|   Place  Name  Score",
                "|       1  007       1",
                "|       2  Ann       0",
                "| Started 2027-01-15 08:01 UTC, running",
                "|   Place  Name  Score",
                "|       -  Ann      -1",
                "|       -  007       0",
                f"2 games in room {self.server.code}.",
            ],
        )

    def test_the_csv_is_the_export_of_this_room(self):
        self.server.room("NEW CHAIN", "Cy", "Di")
        host, _ = self.race()
        reply, code = host.ask("RESULTS"), self.server.code
        exported = self.tool("export", "a.csv", "--room", code).read_bytes().decode()
        self.assertEqual((reply["filename"], reply["csv"]), (f"results-{code}.csv", exported))
        self.assertEqual(pick(sheet(reply), "name"), [("Ann",), ("'007",)] * 2)

    def test_only_for_the_host(self):
        _, guest = self.race()
        self.assertEqual(guest.error("RESULTS"), "not_host")

    def test_an_earlier_room_with_the_same_code_is_not_shown(self):
        self.server.random.seed(1)
        for player in self.server.room("NEW CHAIN", "Cy", "Di"):
            player.send("LEAVE")
        code = self.server.code
        self.server.random.seed(1)
        host, _ = self.server.room("NEW CHAIN", "Ann", "Bob", start=False)
        reply = host.ask("RESULTS")
        self.assertEqual((reply["text"], sheet(reply)), (f"Room {code} has no results yet.", []))

    def test_over_the_bound_the_oldest_games_are_left_out_whole(self):
        host, _ = self.race()
        self.patch(results, "MAX_ROWS", 4)
        self.assertTrue(host.ask("RESULTS")["complete"])
        for bound in (2, 3):
            self.patch(results, "MAX_ROWS", bound)
            reply = host.ask("RESULTS")
            self.assertEqual(pick(sheet(reply), "outcome"), [("running",)] * 2)
            self.assertIn("The last 1 game", reply["text"])
