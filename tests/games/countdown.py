"""Countdown: take turns to take 1 to 3 stones. Whoever takes the last one wins."""

from dataclasses import dataclass

from tlm.games.game import Game, Verb
from tlm.games.options import number
from tlm.games.rules import Move, Rules
from tlm.messages import Refusal, Reply


@dataclass(frozen=True, slots=True)
class TurnBegan:
    seat: int


@dataclass(frozen=True, slots=True)
class Took:
    seat: int
    points: int


class Countdown(Rules):
    events = (TurnBegan, Took)

    def begin(self, seats, context):
        return [TurnBegan(context.random.randrange(seats))]

    def decide(self, seat, move, context):
        if seat != self.turn:
            raise Refusal("not_your_turn", "It is not your turn. Wait for it.")
        if move.text not in ("1", "2", "3"):
            raise Refusal("bad_arguments", "Take 1, 2 or 3 stones.")
        took = Took(seat, min(int(move.text), self.stones))
        if took.points < self.stones:
            return [took, TurnBegan(1 - seat)]
        return [took, self.ending("last stone", self.scores_with(seat, took.points), among=[seat])]

    def expire(self, context):
        return self.decide(self.turn, Move("TAKE", "1"), context)

    def resign(self, seat, context):
        return [self.ending("last player", self.scores, among=[1 - seat])]

    def apply(self, event, at):
        if isinstance(event, TurnBegan):
            self.turn, self.deadline = event.seat, at + 30
        else:
            self.scores[event.seat] += event.points

    def view(self, viewer):
        return {"stones": self.stones}

    def waiting_since(self, seat):
        return self.deadline - 30

    @property
    def stones(self):
        return self.options["stones"] - sum(self.scores)


class Wording:
    RULES = "Countdown: take turns to TAKE 1 to 3 stones. Whoever takes the last one wins."

    def reply(self, event, view):
        return Reply(f"You took {event.points}.", {"points": event.points})

    def tell(self, event, view):
        names = [player["name"] for player in view["players"]]
        if isinstance(event, TurnBegan):
            return f"{view['stones']} left. {names[event.seat]}'s turn."
        return self.recount(event, names)

    def glance(self, view):
        return [f"{view['stones']} left."]

    def recount(self, event, names):
        return f"{names[event.seat]} took {event.points}." if isinstance(event, Took) else None


class Bot:
    def patience(self, view, random):
        return 1 if view["turn"] == view["you"] else None

    def search(self, view):
        return None

    def move(self, view, context):
        return Move("TAKE", str(view["stones"] % 4 or 1))


COUNTDOWN = Game(
    key="countdown",
    title="Countdown",
    min_seats=2,
    max_seats=2,
    rules=Countdown,
    wording=Wording(),
    verbs=(Verb("TAKE", "number", "take 1 to 3 stones", "TAKE 2"),),
    own_options=(number("stones", 10, 1, 100, whole=True),),
    bots={"easy": Bot()},
    rated=True,
)
