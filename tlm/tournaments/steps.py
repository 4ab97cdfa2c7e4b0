"""Every change to a tournament. Each runs in one transaction, on the tournament as it then is."""

from collections.abc import Sequence

import orjson

from tlm.dictionary.usernames import name_key
from tlm.games.game import Game
from tlm.messages import Fields, Refusal, quoted
from tlm.store import gamelog, tournaments
from tlm.store.backend import Cursor, Job
from tlm.store.tournaments import Entrant, Header, SeatKey, Status, Table
from tlm.tournaments.pairing import Seats

MAX_PLAYERS = 256
MAX_ENTRANTS = 1_000  # With those who have withdrawn.


def _check_not_over(now: Header) -> None:
    if now.phase == "over":
        raise Refusal(
            "game_over", f"The tournament is over. STANDINGS {now.code} shows the results."
        )


def check_entry(entrants: dict[str, Entrant], player: str, name: str, to_play: bool) -> None:
    for other in entrants.values():
        if other.status == "kicked" and (other.player == player or other.name == name):
            raise Refusal("kicked", "The organiser removed you from that tournament.")
    others = sum(e.status == "playing" and e.player != player for e in entrants.values())
    is_new = player not in entrants
    if to_play and (others >= MAX_PLAYERS or (is_new and len(entrants) >= MAX_ENTRANTS)):
        raise Refusal(
            "room_full", f"That tournament is full ({MAX_PLAYERS} players), but you can WATCH it."
        )


# What people ask for.


def enter(
    cursor: Cursor,
    now: Header,
    player: str,
    name: str,
    status: Status,
    process: str,
    create_player: Job[None] | None,
) -> None:
    if status == "playing":
        _check_not_over(now)
    entrants = tournaments.entrants(cursor, now.code)
    check_entry(entrants, player, name, to_play=status == "playing")
    if create_player:
        create_player(cursor)
    tournaments.enter(cursor, now, player, status, process)


def withdraw(cursor: Cursor, now: Header, player: str, for_good: bool, wall: float) -> None:
    """Withdraw a player. An organiser keeps that role, unless they have left `for_good`."""
    tournaments.set_status(cursor, now.code, player, "withdrawn")
    entrants = tournaments.entrants(cursor, now.code).values()
    others = [entrant for entrant in entrants if entrant.status in ("playing", "organising")]
    if not (for_good and player == now.organiser):
        return
    if others:
        heir = min(others, key=lambda entrant: (entrant.bot, entrant.process is None))
        tournaments.update(cursor, now.code, organiser=heir.player)
    elif now.phase in ("lobby", "break"):
        tournaments.finish(cursor, now.code, wall)


def kick(cursor: Cursor, now: Header, name: str) -> Entrant:
    entrants = tournaments.entrants(cursor, now.code).values()
    found = [entrant for entrant in entrants if name_key(entrant.name) == name_key(name)]
    if not found:
        raise Refusal("no_such_player", f"Nobody called {quoted(name)} has entered. See STANDINGS.")
    if (entrant := found[-1]).player == now.organiser:
        raise Refusal("bad_arguments", "That is you. LEAVE gives up your own place.")
    tournaments.set_status(cursor, now.code, entrant.player, "kicked")
    return entrant


def go_on(cursor: Cursor, now: Header, wall: float, cut_short: bool) -> str:
    """Begin the next round now, or end a pause. Returns the text of the reply."""
    _check_not_over(now)
    if now.phase == "playing":
        if not (cut_short or now.paused):
            raise Refusal("already_started", "A round is under way. TOURNAMENT NEXT cuts it short.")
        tournaments.update(cursor, now.code, paused=0, stopping=int(cut_short or now.stopping))
        return (
            f"Round {now.round} is cut short."
            if cut_short
            else "The tournament is no longer paused."
        )
    if not any(e.status == "playing" for e in tournaments.entrants(cursor, now.code).values()):
        raise Refusal(
            "too_few_players", f"Nobody is playing. Have people JOIN {now.code}, or SIT yourself."
        )
    tournaments.update(cursor, now.code, phase="break", next_at=wall, paused=0)
    return f"Starting round {now.round + 1} of {now.rounds}."


def pause(cursor: Cursor, now: Header) -> None:
    _check_not_over(now)
    if now.phase == "lobby":
        raise Refusal(
            "not_started", "The tournament has not started, so there is nothing to pause."
        )
    tournaments.update(cursor, now.code, paused=1)


def end(cursor: Cursor, now: Header, wall: float) -> None:
    """A round that is under way is cut short, and counts as it stands."""
    _check_not_over(now)
    if now.phase == "playing":
        tournaments.update(cursor, now.code, rounds=now.round, stopping=1)
    else:
        tournaments.finish(cursor, now.code, wall)


# Automatic steps. Each does nothing if another node has already taken it.


def begin_round(
    cursor: Cursor, now: Header, number: int, tables: Sequence[Seats], served: Fields | None
) -> None:
    if (now.phase, now.round + 1, now.paused) == ("break", number, 0):
        tournaments.add_round(cursor, now.code, number, tables)
        changes = {"phase": "playing", "round": number, "served": served, "next_at": None}
        tournaments.update(cursor, now.code, stopping=0, **changes)


def record_tables(
    cursor: Cursor, now: Header, game: Game, number: int, tables: Sequence[Table]
) -> None:
    """Copy these tables' scores, as their games may be deleted before the tournament is."""
    if (now.phase, now.round) != ("playing", number):
        return
    for table in tables:
        if tournaments.close_table(cursor, now, table):
            seats = _scores(cursor, game, table.game) if table.game else {}
            tournaments.record_table(cursor, now, table.number, seats)


def _scores(cursor: Cursor, game: Game, game_id: str) -> dict[int, tuple[list[int], bool]]:
    seats = tournaments.seats_at_end(cursor, game_id)
    if (stage := game.tournament.stage) is None:
        return {seat: ([score], forfeited) for seat, (score, forfeited) in seats.items()}
    rows = gamelog.of_type(cursor, game_id, stage.__name__)
    stages = [orjson.loads(row.data)["points"] for row in rows]
    return {seat: ([s[seat] for s in stages], forfeited) for seat, (_, forfeited) in seats.items()}


def end_round(
    cursor: Cursor, now: Header, number: int, points: dict[SeatKey, float], wall: float
) -> None:
    if (now.phase, now.round) != ("playing", number):
        return
    tournaments.record_points(cursor, now, points)
    if number >= now.rounds:
        tournaments.finish(cursor, now.code, wall)
    else:
        tournaments.update(cursor, now.code, phase="break", next_at=wall + now.break_seconds)
