"""Views have the fields that their types declare, and a game decides how its moves are exported."""

from dataclasses import replace

from twisted.trial.unittest import SynchronousTestCase

from tests.games.countdown import COUNTDOWN, Countdown, Took
from tests.harness import Server, bundled_words
from tests.tools.support import ToolCase, pick
from tlm.games.bee.events import BeeView
from tlm.games.catalogue import GAMES
from tlm.games.chain.rules import ChainView
from tlm.games.hearts.events import HeartsView
from tlm.games.match.race import RaceView
from tlm.games.rules import ExportedMove, PlayerView


class ViewTests(SynchronousTestCase):
    def test_a_view_has_exactly_the_fields_of_its_type(self):
        types = {"TLM": RaceView, "CHAIN": ChainView, "BEE": BeeView, "HEARTS": HeartsView}
        for game, declared in types.items():
            ann, _ = Server(bundled_words()).room(f"NEW {game}", "Ann", "Bob", start=False)
            self.assertEqual(set(ann.view), declared.__required_keys__, game)
            self.assertEqual(set(ann.view["players"][0]), PlayerView.__required_keys__)


class DescribedCountdown(Countdown):
    unsent_moves = (Took,)

    @staticmethod
    def export_move(event, sent, over):
        return ExportedMove("take", str(event.points), None if sent else "timed out")


class ExportTests(ToolCase):
    def export_a_move_and_a_timeout(self, game):
        self.addCleanup(GAMES.pop, game.key)
        GAMES[game.key] = game
        self.server = self.serve(self.folder / "countdown.sqlite")
        players = self.server.room("NEW COUNTDOWN", "Ann", "Bob")
        players[players[0].view["turn"]].send("TAKE 2")
        self.server.advance(31)
        return pick(self.rows("--moves"), "move", "text", "verdict", "points")

    def test_by_default_a_sent_move_is_named_after_its_event(self):
        self.assertEqual(self.export_a_move_and_a_timeout(COUNTDOWN), [("took", None, None, 2)])

    def test_a_game_can_describe_its_moves_and_those_that_the_server_makes(self):
        rows = self.export_a_move_and_a_timeout(replace(COUNTDOWN, rules=DescribedCountdown))
        self.assertEqual(rows, [("take", "2", None, 2), ("take", "1", "timed out", 1)])
