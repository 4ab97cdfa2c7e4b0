"""Hearts' bots, as a room sees them."""

from dataclasses import dataclass
from random import Random

from tlm.games.game import Search
from tlm.games.hearts import easy, hard
from tlm.games.rules import Context, Move, View


def _search(view: View, random: Random) -> Move:
    if view["to_pass"]:
        return Move("PASS", " ".join(hard.choose_pass(view, random)))
    return Move("PLAY", hard.choose_card(view, random))


@dataclass(frozen=True)
class HeartsBot:
    searches: bool

    def patience(self, view: View, random: Random) -> float | None:
        return random.uniform(0.7, 1.3) if view["to_pass"] or view["legal"] else None

    def search(self, view: View) -> Search | None:
        return _search if self.searches and (view["to_pass"] or len(view["legal"]) > 1) else None

    def move(self, view: View, context: Context) -> Move | None:
        if view["to_pass"]:
            return Move("PASS", " ".join(easy.choose_pass(view)))
        return Move("PLAY", easy.choose_card(view)) if view["legal"] else None


EASY = HeartsBot(searches=False)
HARD = HeartsBot(searches=True)
