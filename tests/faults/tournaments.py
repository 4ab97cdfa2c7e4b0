"""The crash test's tournaments: their players, and the audit of what was stored."""

import json
from collections import Counter
from collections.abc import Iterator
from random import Random

from tests.faults import moves
from tests.faults.ledger import ANY_TABLE, Ledger
from tests.faults.logs import Log
from tests.faults.players import RACES, Player

PLAYERS, ROUNDS = 6, 3
# None is on the defaults, under which the audit would expect ratings.
GAMES = ("chain target=12", "hearts level=1", "tlm game_rounds=1 seconds=0.3", "bee seconds=0.3")
CUT_SHORT_CHANCE = 0.05  # At each step while a clock stands, as it does after a restart.


class Entrant(Player):
    """Their place is the tournament, whichever table they are at."""

    races = RACES | {"not_started", "watching", "already_in_room", "not_in_room"}

    @staticmethod
    def seat_in(view: dict) -> str | None:
        return (
            view["tournament"]["room"] if "tournament" in view and view["you"] is not None else None
        )

    @staticmethod
    def room_of_move(view: dict) -> str:
        return ANY_TABLE  # They may be moved while the move is on its way.


class Club:
    """People who play one tournament after another. The first is the organiser."""

    def __init__(self, server, ledger: Ledger, random: Random) -> None:
        self.players = [Entrant(server, ledger, f"club_{n}", n % 2 == 0) for n in range(PLAYERS)]
        self._ledger, self._random = ledger, random
        self._is_winding_up = self._has_finished = False

    def __str__(self) -> str:
        return "a tournament" + "".join(f"\n  {p.name}: {p.view}" for p in self.players)

    def wind_up(self) -> None:
        self._is_winding_up, self._has_finished = True, False

    @property
    def is_done(self) -> bool:
        return self._is_winding_up and self._has_finished

    def step(self, player: Entrant) -> bool:
        if line := self._choose(player, player.look()):
            player.do(line)
        return bool(line)

    def _choose(self, player: Entrant, view: dict) -> str | None:
        organiser, own = self.players[0], view.get("tournament")
        current = organiser.view.get("tournament")
        if own is None:
            if player is organiser:
                return (
                    f"TOURNAMENT {self._random.choice(GAMES)} rounds={ROUNDS} break=0 pace=0 play"
                )
            return f"JOIN {current['room']}" if current and current["phase"] == "lobby" else None
        if own["phase"] == "over":
            if "table" not in view:
                points = {row["name"]: row["score"] for row in view["players"]}
                self._ledger.standings.append((own["room"], points))
                self._has_finished = True
            return None if "table" in view else "LEAVE"
        if own["phase"] == "lobby":
            return "START" if own["organising"] and len(view["players"]) == PLAYERS else None
        if own["organising"] and own["phase"] == "playing" and not self._is_winding_up:
            is_held_up = view["paused"] or "table" not in view
            if is_held_up and self._random.random() < CUT_SHORT_CHANCE:
                return "TOURNAMENT NEXT"
        return moves.choose(view, self._random)


def audit(database, logs: list[Log], ledger: Ledger) -> Iterator[str]:
    """`logs` include those of the games that were deleted because nobody moved."""
    tables = {
        (code, number, table): (room, is_over)
        for code, number, table, room, is_over in database.execute(
            "SELECT tournament, round, number, room, is_over FROM tournament_tables"
        )
    }
    scores, totals = {}, Counter()
    for code, number, table, seat, name, stages, points in database.execute(
        "SELECT tournament, round, table_number, seat, name, stages, points"
        " FROM pairings LEFT JOIN players ON id = player"
    ):
        scores[code, number, table, seat] = stages and sum(json.loads(stages))
        totals[code, name] += points or 0
    games: Counter[tuple] = Counter()
    for log in logs:
        if table := log.room and log.events and log.events[0].data.get("arranged"):
            games[key := (table["tournament"], table["round"], table["number"])] += 1
            room, is_over = tables.get(key, (None, False))
            if room != log.room:
                yield f"tournament: game {log.number} is not that of its table, {key}"
            ended = log.first("Ended") if is_over and log.first_move else None
            for seat, score in enumerate(ended.data["scores"] if ended else ()):
                if scores[*key, seat] != score:
                    yield f"tournament: {key} counted {scores[*key, seat]}, not {score}"
    for key, (room, _) in tables.items():
        if games[key] != bool(room):
            yield f"tournament: {key} had {games[key]} games"
    for code, told in ledger.standings:
        stored = {name: round(totals[code, name], 1) for name in told}
        if stored != told:
            yield f"tournament: {code} ended on {told}, but its rounds add up to {stored}"
