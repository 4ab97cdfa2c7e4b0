"""Decisions about seats. Like a game's, each gives events or a refusal, and changes nothing."""

from collections.abc import Collection, Sequence
from itertools import count, islice

from tlm.games.rules import Context, Event, Started
from tlm.messages import Refusal, plural, quoted
from tlm.rooms.broadcast import Broadcaster
from tlm.rooms.context import JoinRequest
from tlm.rooms.events import Dropped, HostChanged, Kicked, Left, Returned, Seated
from tlm.rooms.state import NOBODY, RoomState, Seat

GHOST_SECONDS = 60  # Away for longer, a player does not hold up a game that is yet to start.


def join(table: RoomState, arrival: Seated, context: Context) -> list[Event]:
    _check_room_for_one_more(table, f"WATCH {table.code}, or JOIN {table.game.key.upper()}.")
    if table.seq:
        return [arrival]
    return [table.opened, arrival, *_start_if_shared(table, 1, context)]


def _start_if_shared(table: RoomState, seats: int, context: Context) -> list[Event]:
    return [Started(seats), *table.rules.begin(seats, context)] if table.game.shared else []


def add_bot(table: RoomState, player: str, level: str) -> list[Event]:
    check_host(table, player, "add a bot")
    if not table.game.bots:
        raise Refusal("wrong_game", f"{table.game.title} has no bots. Invite a friend instead.")
    if level not in table.game.bots:
        levels = " or ".join(f"BOT {known}" for known in table.game.bots)
        raise Refusal("bad_arguments", f"No bot is called {quoted(level)}. Use {levels}.")
    _check_room_for_one_more(table, "Bots join a NEW room that has a free seat.")
    return _bots(table, level, 1)


def _bots(table: RoomState, level: str, number: int) -> list[Event]:
    taken = {seat.name.lower() for seat in table.seats}
    names = (f"{level.title()}Bot{n if n > 1 else ''}" for n in count(1))
    free = (name for name in names if name.lower() not in taken)
    return [Seated(None, name, level) for name in islice(free, number)]


def start(table: RoomState, player: str | None, context: Context) -> list[Event]:
    """Start the game, at its host's word or, with no player, at the end of the countdown."""
    if table.phase == "playing":
        raise Refusal("already_started", "The game has already started. STATE shows it.")
    if table.phase == "over":
        raise Refusal("game_over", "This game is over. AGAIN plays another.")
    if player is not None:
        check_host(table, player, "start the game")
    if not table.can_start:
        raise Refusal(
            "too_few_players",
            f"{table.game.title} needs at least {plural(table.game.min_seats, 'player')}."
            f" Add a BOT, or have a friend JOIN {table.code}.",
        )
    seats = max(len(table.seats), table.game.min_seats)
    fillers = _bots(table, table.game.stand_in or "", seats - len(table.seats))
    return [*fillers, Started(seats), *table.rules.begin(seats, context)]


def leave(table: RoomState, player: str, present: Collection[str], context: Context) -> list[Event]:
    seat = table.people[player]
    events: list[Event] = [Left(seat, table.seats[seat].name)]
    if player == table.host:
        heirs = _after_host(table)
        heir = next((other for other in heirs if other in present), heirs[0] if heirs else None)
        events += [HostChanged(heir)] if heir else []
    if table.phase == "playing":
        events += table.rules.resign(seat, context)
    return events


def kick(
    table: RoomState, host: str, name: str, present: Broadcaster, context: Context
) -> list[Event]:
    check_host(table, host, "remove someone")
    gone = table.rules.gone
    here = [(s.player, s.name, n) for n, s in enumerate(table.seats) if n not in gone]
    others = [(player, seen.name, None) for player, seen in reversed(present.visitors.items())]
    matches = [who for who in [*here, *others] if who[1].lower() == name.lower()]
    if not matches:
        raise Refusal("no_such_player", f"Nobody called {quoted(name)} has been here. See STATE.")
    player, name, seat = min(matches, key=lambda who: (who[0] == host, who[0] is None))
    if player == host:
        raise Refusal("bad_arguments", "That is you. LEAVE gives up your own seat.")
    if player is None and table.phase == "playing" and table.game.stand_in:
        raise Refusal("already_started", "This game needs every seat, so its bots play on.")
    origin = present.visitors[player].origin if player and player in present.visitors else None
    if any(other != player and present[other].origin == origin for other in present):
        origin = None  # It may be a whole school's.
    events: list[Event] = [Kicked(player, name, origin, seat)]
    if seat is not None:
        events.append(Left(seat, name))
        events += table.rules.resign(seat, context) if table.phase == "playing" else []
    return events


def check_welcome(table: RoomState, request: JoinRequest) -> None:
    if table.bars(request.player, request.name, request.origin):
        raise Refusal("kicked", f"The host of {table.code} removed you from it. Try another room.")


def roll_call(table: RoomState, present: Collection[str]) -> list[Event]:
    """Bring the table up to date with who is connected."""
    return [
        Returned(seat) if player in present else Dropped(seat)
        for player, seat in table.people.items()
        if table.seats[seat].away == (player in present)
    ]


def hand_over(
    table: RoomState, present: Collection[str], newcomers: Sequence[str] = ()
) -> list[Event]:
    """If the host is not connected, the next person who is becomes host."""
    if (
        table.host not in table.people
        or table.host in present
        or table.opened.options.get("hosted")
    ):
        return []
    heirs = [*(player for player in _after_host(table) if player in present), *newcomers]
    return [HostChanged(heirs[0])] if heirs else []


def rematch(old: RoomState, new: RoomState, context: Context) -> list[Event]:
    """Seat the same players for a new game, under the same host, but for those long gone."""
    stayed = [
        seat
        for seat in map(old.seats.__getitem__, old.rules.remaining())
        if seat.player != NOBODY
        and (not seat.away or context.now < seat.away_since + GHOST_SECONDS)
    ]
    events: list[Event] = [new.opened, *(Seated(s.player, s.name, s.bot, s.away) for s in stayed)]
    if old.host and old.host in [seat.player for seat in stayed if seat.player][1:]:
        events.append(HostChanged(old.host))
    return events + _start_if_shared(new, len(stayed), context._replace(now=0))


def longest_away(table: RoomState) -> Seat | None:
    return min((s for s in table.seats if s.away), key=lambda s: s.away_since, default=None)


def _after_host(table: RoomState) -> list[str]:
    people = list(table.people)
    position = people.index(table.host or "")
    return people[position + 1 :] + people[:position]


def check_host(table: RoomState, player: str, deed: str) -> None:
    if player != table.host:
        raise not_host(deed, table.host_name)


def not_host(deed: str, host_name: str) -> Refusal:
    return Refusal("not_host", f"Only the host can {deed}. Ask {host_name}.")


def _check_room_for_one_more(table: RoomState, advice: str) -> None:
    if table.is_full:
        seats = plural(table.game.max_seats, "player")
        raise Refusal("room_full", f"Room {table.code} is full ({seats}). {advice}")
    if not table.takes_newcomers:
        state = "is over" if table.phase == "over" else "has already started"
        raise Refusal("already_started", f"The game in {table.code} {state}. {advice}")
