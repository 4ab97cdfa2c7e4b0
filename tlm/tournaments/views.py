"""What a tournament shows and says, outside its tables."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, groupby
from random import Random

from tlm.dictionary.lexicon import Dictionary
from tlm.games.game import Game
from tlm.games.rules import Context
from tlm.messages import Fields, Reply, plural
from tlm.rooms.events import Opened
from tlm.rooms.state import RoomState
from tlm.rooms.views import Views
from tlm.store.tournaments import Entrant, Pairing, Table, Tournament
from tlm.tournaments import scoring
from tlm.tournaments.scoring import Standing
from tlm.tournaments.steps import MAX_PLAYERS

LEADERS_TOLD = 5
NAMES_TOLD = 8
_NO_CONTEXT = Context(0, Random(), Dictionary([]))  # An empty lobby has nothing to hide.


class Snapshot:
    """A tournament as it was read at one moment, with all that is worked out from it."""

    def __init__(self, tournament: Tournament, game: Game, chat: bool = True) -> None:
        self.header, self.entrants, self.tables, self.pairings = self.stored = tournament
        self.game = game
        self.chat = chat and bool(self.header.chat)

    @cached_property
    def standings(self) -> list[Standing]:
        return scoring.standings(self.game, self.stored)

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {row.entrant.player: position for position, row in enumerate(self.standings)}

    def standing_of(self, player: str) -> Standing | None:
        position = self._positions.get(player)
        return None if position is None else self.standings[position]

    @cached_property
    def points(self) -> dict[tuple[int | None, str | None], float]:
        """By round and player."""
        return {(p.round, p.player): tidy(p.points) for p in self.pairings if p.points is not None}

    def status_of(self, player: str) -> str | None:
        return entrant.status if (entrant := self.entrants.get(player)) else None

    @cached_property
    def playing(self) -> list[Entrant]:
        return [entrant for entrant in self.entrants.values() if entrant.status == "playing"]

    @cached_property
    def seats(self) -> dict[int, list[Pairing]]:
        """Of the latest round, by table."""
        latest = (pairing for pairing in self.pairings if pairing.round == self.header.round)
        return {table: list(seats) for table, seats in groupby(latest, lambda p: p.table)}

    @cached_property
    def table_of(self) -> dict[str, Table]:
        """Each player's table in the latest round."""
        return {p.player: t for t in self.tables for p in self.seats[t.number] if p.player}

    def seconds_left(self, wall: float) -> float | None:
        """The seconds left of the break.

        More than a whole break means that the date was set back.
        """
        header = self.header
        if header.phase != "break" or header.paused or header.next_at is None:
            return None
        left = header.next_at - wall
        return round(left, 3) if 0 < left <= header.break_seconds + 1 else 0

    # In JSON.

    def summary(self, player: str) -> Fields:
        """What every view says of the tournament, at a table too."""
        header = self.header
        return {
            "room": header.code,
            "phase": header.phase,
            "round": header.round,
            "rounds": header.rounds,
            "paused": bool(header.paused),
            "organising": player == header.organiser,
        }

    @cached_property
    def _tables(self) -> list[Fields]:
        return [
            {
                "table": table.number,
                "room": None if table.is_over else table.room,
                "over": table.is_over,
                "players": [self._seat(pairing) for pairing in self.seats[table.number]],
            }
            for table in self.tables
        ]

    def _seat(self, pairing: Pairing) -> Fields:
        return {
            "name": self.entrants[pairing.player].name if pairing.player else None,
            "score": None if pairing.stages is None else sum(pairing.stages),
            "points": None if pairing.points is None else tidy(pairing.points),
        }

    @cached_property
    def _shared_view(self) -> Fields:
        """The common view. It starts from an empty lobby's, so it has every usual field."""
        header, is_over = self.header, self.header.phase == "over"
        empty = RoomState(header.code, self.game, "", Opened(header.options, False, False))
        players = [
            {
                "name": row.entrant.name,
                "score": tidy(row.points),
                "bot": row.entrant.bot,
                "connected": row.entrant.process is not None,
                "left": row.entrant.status != "playing" and not is_over,
                "place": row.rank if row.played else None,
                "covered": False,
                "played": row.played,
                "tie_break": [*map(tidy, row.tie_break)],
            }
            for row in self.standings
        ]
        return {
            **Views(empty, _NO_CONTEXT, None)[None],
            "seq": header.version,
            "phase": "over" if is_over else "lobby",
            "players": players,
            "host": self._positions.get(header.organiser),
            "chat": self.chat,
            "rated": False,
            "winners": [n for n, p in enumerate(players) if is_over and p["place"] == 1],
            "free_seats": 0 if is_over else MAX_PLAYERS - len(self.playing),
        }

    def view(self, player: str, wall: float) -> Fields:
        is_playing, left = self.status_of(player) == "playing", self.seconds_left(wall)
        return {
            **self._shared_view,
            "you": self._positions[player] if is_playing else None,
            "hosting": player == self.header.organiser,
            "sit": "now" if self._shared_view["free_seats"] and not is_playing else None,
            "seconds_left": None if left is None else round(left, 1),
            "tournament": self.summary(player)
            | {"tables": self._tables, "result": self._own_result(player)},
        }

    # In words.

    def glance(self, player: str, wall: float) -> Reply:
        """The reply to STATE."""
        lines = [self.heading(), *self._leaders(player), self._next_step(player, wall)]
        return Reply("\n".join(lines), {"room": self.header.code, "view": self.view(player, wall)})

    def full_standings(self, wall: float) -> Reply:
        rows = [
            {
                "rank": row.rank,
                "name": row.entrant.name,
                "points": tidy(row.points),
                "played": row.played,
                "bot": row.entrant.bot,
                "left": shown["left"],
                "tie_break": shown["tie_break"],
            }
            for row, shown in zip(self.standings, self._shared_view["players"], strict=True)
        ]
        lines = [self.heading(), *self._rows(self.standings), *self._running_tables()]
        lines.append(f"Equal points are ranked by {scoring.TIE_BREAK}.")
        fields = {key: value for key, value in self.summary("").items() if key != "organising"}
        more = {"game": self.game.key, "seconds_left": self.seconds_left(wall)}
        last = {"standings": rows, "tables": self._tables, "tie_break": scoring.TIE_BREAK}
        return Reply("\n".join(lines), fields | more | last)

    def heading(self) -> str:
        header = self.header
        stage = {
            "lobby": f"{plural(header.rounds, 'round')}, {plural(len(self.playing), 'player')}",
            "playing": f"round {header.round} of {header.rounds}",
            "break": f"before round {header.round + 1} of {header.rounds}",
            "over": f"over after {plural(header.round, 'round')}",
        }[header.phase]
        return f"Tournament {header.code}: {self.game.title}, {stage}."

    def _rows(self, standings: Sequence[Standing]) -> list[str]:
        width = max((len(row.entrant.name) for row in standings), default=0)
        return [
            f"  {row.rank:>3}. {row.entrant.name:<{width}} {row.points:>6g}"
            f"  ({', '.join(self._notes(row))})"
            for row in standings
        ]

    def _notes(self, row: Standing) -> Iterator[str]:
        yield plural(row.played, "round")
        if row.tie_break:
            yield "tie-break " + " / ".join(f"{figure:g}" for figure in row.tie_break)
        if row.entrant.bot:
            yield "bot"
        if self.header.phase != "over" and row.entrant.status != "playing":
            yield "left"
        elif self.header.phase != "over" and row.entrant.process is None:
            yield "away"

    def _running_tables(self) -> Iterator[str]:
        for table in self._tables:
            if table["room"]:
                names = ", ".join(seat["name"] or "a bot" for seat in table["players"])
                yield f"Table {table['table']} (WATCH {table['room']}): {names}."

    def _leaders(self, player: str) -> list[str]:
        """The first few, and this player. STANDINGS has everyone."""
        if not any(row.played for row in self.standings):
            return [f"Players: {_some([entrant.name for entrant in self.playing]) or 'none yet'}."]
        shown = self.standings[:LEADERS_TOLD]
        if self._positions.get(player, 0) >= LEADERS_TOLD:
            shown.append(self.standings[self._positions[player]])
        rest = ["STANDINGS lists everyone."] if len(shown) < len(self.standings) else []
        return self._rows(shown) + rest

    def _next_step(self, player: str, wall: float) -> str:
        header, is_organiser = self.header, player == self.header.organiser
        is_playing = self.status_of(player) == "playing"
        match header.phase:
            case "lobby" if is_organiser:
                sit = "" if is_playing else " SIT enters you too."
                return f"People can JOIN {header.code}.{sit} Type START when all are in."
            case "lobby":
                return "Waiting for the organiser to START." + (
                    "" if is_playing else " SIT enters you."
                )
            case "playing":
                running = plural(sum(not table.is_over for table in self.tables), "table")
                is_late = (
                    is_playing and player not in self.table_of and header.round < header.rounds
                )
                return f"{running} still playing." + (" You play in the next round." * is_late)
            case "break" if header.paused:
                return "The tournament is paused. " + (
                    "START resumes it." if is_organiser else "Wait, or chat."
                )
            case "break":
                left = round(self.seconds_left(wall) or 0)
                return f"The next round begins {f'in {left} s' if left else 'shortly'}."
        winners = [row.entrant.name for row in self.standings if row.rank == 1 and row.played]
        verdict = f"{_some(winners)} {'wins' if len(winners) == 1 else 'share the win'}!"
        return f"{verdict if winners else 'No round was played.'} LEAVE leaves."

    def news(self, before: "Snapshot", player: str, wall: float) -> str:
        """What has changed for someone who is not at a table. It is empty if little has."""
        old, new = before.header, self.header
        if new.phase == "playing" and new.round != old.round:
            return f"Round {new.round} of {new.rounds} has begun. {self._next_step(player, wall)}"
        has_scored = (
            new.phase != "playing"
            and new.round > 0
            and (old.phase == "playing" or old.round != new.round)
        )
        if has_scored or (new.phase == "over" != old.phase):
            return f"{self._own_result(player)}\n{self.glance(player, wall).text}".lstrip("\n")
        lines = []
        was_in, is_in = ({e.player: e.name for e in each.playing} for each in (before, self))
        for these, those, verb in ((is_in, was_in, "entered"), (was_in, is_in, "left")):
            names = [name for key, name in these.items() if key not in those and key != player]
            if names and new.phase != "over":
                lines.append(f"{_some(names)} {verb}: {plural(len(is_in), 'player')}.")
        if new.paused != old.paused:
            lines.append(f"The organiser {'paused' if new.paused else 'resumed'} the tournament.")
        if new.organiser != old.organiser and player == new.organiser:
            lines.append("You are now the organiser. HELP TOURNAMENTS lists what you can do.")
        if self.chat != before.chat:
            lines.append(f"The organiser turned chat {'on' if self.chat else 'off'}.")
        return "\n".join(lines)

    def _own_result(self, player: str) -> str:
        """What the latest round earned them, and why. It is empty until that is scored."""
        seats = self.seats[table.number] if (table := self.table_of.get(player)) else ()
        own = next((pairing for pairing in seats if pairing.player == player), None)
        if own is None or own.points is None:
            return ""
        earned = f"Round {own.round} earned you {own.points:g} of 100 points"
        if own.forfeited:
            return f"{earned}, as you left or made no move."
        rivals, score = self._rivals.of(own), sum(own.stages or [])
        if len(rivals) not in range(1, NAMES_TOLD + 1):
            return f"{earned}. You scored {score}, and had {plural(len(rivals), 'rival')}."
        where = "At your table" if rivals[0].table == own.table else "In your seat at other tables"
        scores = ", ".join(self._rival(own, rival) for rival in rivals)
        return f"{earned}. You scored {score}. {where}: {scores}."

    @cached_property
    def _rivals(self) -> scoring.Rivals:
        return scoring.Rivals(self.game, chain.from_iterable(self.seats.values()))

    def _rival(self, own: Pairing, rival: Pairing) -> str:
        name = self.entrants[rival.player].name if rival.player else "a bot"
        if rival.forfeited and rival.table == own.table:
            return f"{name} did not finish"
        ours, theirs = scoring.compared(own, rival)
        is_whole = len(own.stages or []) == len(rival.stages or [])
        return f"{name} {theirs}" + (
            "" if is_whole else f" (to your {ours}, over the part that both finished)"
        )


def tidy(points: float) -> float:
    """A whole number as an int, so that JSON has 50 and not 50.0."""
    return int(points) if points == int(points) else points


def _some(names: Sequence[str]) -> str:
    more = f" and {len(names) - NAMES_TOLD} more" if len(names) > NAMES_TOLD else ""
    return ", ".join(names[:NAMES_TOLD]) + more
