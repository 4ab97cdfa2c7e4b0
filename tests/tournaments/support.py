"""A tournament on the in-memory server, and players who know nothing of it but their views."""

from twisted.trial.unittest import SynchronousTestCase

from tests.games.test_hearts_table import next_move
from tests.harness import Server, bundled_words
from tlm.games.bee.hive import Puzzle, hive_of


def move_for(view, skill=1):
    """A move for whoever has this view, or None. Skill is how many words a racer finds."""
    if view["phase"] != "playing" or view["you"] is None:
        return None
    words = bundled_words().common
    match view["game"]:
        case "hearts":
            return next_move(view) if view["to_pass"] or view["legal"] else None
        case "chain" if view["turn"] == view["you"]:
            fitting = words.starting_with(view["letter"] or "")
            fits = (w for w in fitting if w not in view["chain"] and len(w) >= 3 + skill)
            return f"SUBMIT {next(fits)}"
        case "tlm" if not view["listed"] and view["players"][view["you"]]["score"] < skill:
            fitting = words.containing(view["substring"])
            return f"SUBMIT {next(word for word in fitting if word not in view['found'])}"
        case "bee" if view["found_count"] < skill:
            puzzle = Puzzle("".join(view["letters"]), view["center"])
            return f"SUBMIT {hive_of(bundled_words()).answers(puzzle)[view['found_count']]}"
    return None


class TournamentCase(SynchronousTestCase):
    """Player number n is P{n}, and has the skill n + 1."""

    def open(self, options, players, start=True, **settings):
        self.server = Server(bundled_words(), **settings)
        self.organiser = self.server.player("Org")
        self.code = self.organiser.ask(f"TOURNAMENT {options}")["room"]
        self.players = [self.server.player(f"P{n}") for n in range(players)]
        for player in self.players:
            self.assertEqual(player.ask(f"JOIN {self.code}")["room"], self.code)
        if start:
            self.start()

    def start(self):
        self.assertIsNone(self.organiser.error("START"))
        self.server.advance(0.1)

    @property
    def standings(self):
        return self.organiser.ask("STANDINGS")

    def points(self):
        return {row["name"]: row["points"] for row in self.standings["standings"]}

    def tables(self):
        return [[seat["name"] for seat in t["players"]] for t in self.standings["tables"]]

    def step(self, players=None, seconds=0.5):
        """Each makes the moves that they have, and then some time passes."""
        for skill, player in enumerate(self.players, 1):
            while player in (players or self.players) and (move := move_for(player.view, skill)):
                self.assertIsNone(player.error(move), move)
            player.read()
        self.server.advance(seconds)

    def play_until(self, *phases, players=None, seconds=0.5, most=600):
        for _ in range(most):
            if self.standings["phase"] in phases:
                return
            self.step(players, seconds)
        self.fail(f"It never reached {phases}: {self.standings['text']}")
