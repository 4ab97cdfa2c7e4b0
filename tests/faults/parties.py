"""Groups of players, and what each of them does next."""

from random import Random

from tests.faults import moves
from tests.faults.ledger import Ledger
from tests.faults.players import Player

# A game (None is solo), and for each player whether they register.
PARTIES = (
    (None, [False]),
    (None, [True]),
    ("tlm", [True, False]),
    ("bee", [False, True]),
    ("chain", [True, True]),
    ("chain", [True, False, True]),
    ("hearts", [True, True]),
    ("hearts", [True, True, False, True]),
    # A game with one person in it sleeps while they are away.
    ("bee", [False]),
    ("chain", [True]),
    ("hearts", [False]),
)
# The chance at each step that the first player goes away, and for how many seconds.
HOST_AWAY_CHANCE, HOST_AWAY_SECONDS = 0.03, (0.02, 0.4)
SLEEP_CHANCE, SLEEP_SECONDS = 0.2, (2.5, 7)
FIRST_ABSENCE_CHANCE = 0.4  # Until the room has acted on one, so that a short run has one too.
WALK_OUT_CHANCE = 0.002


class Party:
    """People who play one game again and again. Each step follows from their views alone."""

    def __init__(
        self, server, ledger: Ledger, stem: str, game: str | None, people: list, random: Random
    ) -> None:
        self.players = [
            Player(server, ledger, f"{stem}_{n}", registers) for n, registers in enumerate(people)
        ]
        self.ledger = ledger
        self.random = random
        self.has_finished = False  # It has played a game to its end.
        self._now = server.now
        self._game = game
        self._sleeps = game is not None and len(people) == 1
        self._is_winding_up = self._has_had_a_stand_in = False

    def __str__(self) -> str:
        views = "".join(f"\n  {player.name}: {player.view}" for player in self.players)
        return f"a game of {self._game or 'solo'}, in which the players last saw{views}"

    def wind_up(self) -> None:
        """The faults are over. The party is done once it has seen another game to its end."""
        self._is_winding_up, self.has_finished = True, False

    @property
    def is_done(self) -> bool:
        return self._is_winding_up and self.has_finished and self._has_been_missed

    @property
    def _has_been_missed(self) -> bool:
        """Whether an absence of the first player has led to a sleep, or to a stand-in as host."""
        if self._sleeps:
            return self.players[0].has_woken_a_game
        return self._has_had_a_stand_in or self._game is None

    def step(self, player: Player) -> bool:
        """Returns whether the player did anything."""
        if self._now() < player.back_at:
            return False
        view = player.look()
        self._has_had_a_stand_in |= bool(view.get("host_away"))
        if seconds := self._absence(player, view):
            player.go_away(seconds)
            return True
        if line := self._in_room(player, view) if self._game else self._alone(view):
            player.do(line)
        return bool(line)

    def _absence(self, player: Player, view: dict) -> float:
        if not view["room"] or view["phase"] != "playing" or player is not self.players[0]:
            return 0
        chance, seconds = HOST_AWAY_CHANCE, HOST_AWAY_SECONDS
        if self._sleeps:
            chance, seconds = SLEEP_CHANCE, SLEEP_SECONDS
        if not self._has_been_missed:
            chance = FIRST_ABSENCE_CHANCE
        elif self._is_winding_up:
            return 0
        return self.random.uniform(*seconds) if self.random.random() < chance else 0

    def _alone(self, view: dict) -> str | None:
        chance = self.random.random()
        self.has_finished |= view["substring"] is None  # Only AGAIN unsets it.
        if chance < 0.04 or view["listed"]:
            return "AGAIN"
        return "LIST" if chance < 0.06 and view["substring"] else moves.choose(view, self.random)

    def _in_room(self, player: Player, view: dict) -> str | None:
        random, opener = self.random, self.players[0]
        code = opener.view.get("room")
        if view["room"] is None:
            if player is opener:
                apart = not any(other.view.get("room") for other in self.players)
                return moves.new_room(self._game, random) if apart else None
            is_open = opener.view.get("phase") == "lobby" or self._game == "bee"
            return f"JOIN {code}" if code and is_open else None
        if view["room"] != code:
            return "LEAVE"
        if view["phase"] == "over":
            people = [seat for seat in view["players"] if not seat["bot"]]
            self.has_finished |= player.has_moved and not any(seat["left"] for seat in people)
            # A rematch leaves out whoever has long been away.
            all_here = all(seat["connected"] or seat["left"] for seat in people)
            return "AGAIN" if view["hosting"] and all_here and random.random() < 0.3 else "LEAVE"
        if view["phase"] == "lobby":
            seats = len(view["players"])
            if not view["hosting"] or seats < len(self.players):
                return None
            return "BOT" if seats < 2 or (seats < 3 and random.random() < 0.3) else "START"
        line = moves.choose(view, random)
        # After a restart a clock may stand for longer than the server has left to live.
        waits = view["paused"] and (self._game == "tlm" or (not line and view["turn"] is None))
        chance = 0 if self._is_winding_up else WALK_OUT_CHANCE * (10 if waits else 1)
        return "LEAVE" if random.random() < chance else line
