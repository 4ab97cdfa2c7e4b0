"""Dailies as format 3 stored them.

In the fixture Ann scored on 15, 16, 17, 19 and 20 January 2027, and left each game to be closed as
abandoned. On the 16th she also began the 15th's puzzle afresh, and scored more in that game.
"""

import shutil
from datetime import UTC, datetime

from tests.harness import PASSWORD, Server
from tests.store.scratch import FolderCase
from tests.store.test_formats import FIXTURES

FIXTURE = FIXTURES / "dailies" / "format-3.sqlite"
NOW = datetime(2027, 1, 21, 12, tzinfo=UTC).timestamp()


def check_old_dailies(server):
    """The server's own dictionary has no puzzle, so each must come from the store."""
    server.crash(downtime=NOW - server.wall())
    (ann := server.guest()).ask(f"LOGIN Ann {PASSWORD}")
    profile = ann.ask("PROFILE")
    assert (profile["streak"], profile["best_streak"]) == (2, 3)
    assert [row["value"] for row in ann.ask("TOP BEE 2027-01-15")["top"]] == [2]
    assert [day["date"][-2:] for day in ann.ask("CALENDAR")["days"]] == [
        "15",
        "16",
        "17",
        "19",
        "20",
    ]
    view = ann.ask("NEW BEE date=2027-01-15")["view"]
    assert (view["found"], view["center"]) == (["fill", "fold"], "f")
    assert ann.ask("SUBMIT florid")["score"] == 8
    assert [row["value"] for row in ann.ask("TOP BEE 2027-01-15")["top"]] == [2]
    assert "Found: fill, florid, fold" in ann.ask("REVEAL")["text"]
    assert server.player("Cy").ask("NEW BEE date=2027-01-15")["view"]["letters"] == list("dfilory")


class OldDailyTests(FolderCase):
    def test_games_boards_streaks_and_puzzles_carry_over(self):
        server = Server(path=self.folder / shutil.copy(FIXTURE, self.folder))
        self.addCleanup(server.store.close)
        check_old_dailies(server)
