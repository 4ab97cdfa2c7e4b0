"""Decisions about seats. Like a game's, each gives events or a refusal, and changes nothing."""

from collections.abc import Collection, Sequence
from itertools import count, islice

from tlm.games.rules import Context, Event, Started
from tlm.messages import Refusal, plural, quoted
from tlm.rooms.broadcast import Broadcaster
from tlm.rooms.events import Dropped, HostChanged, Kicked, Left, Returned, Seated
from tlm.rooms.interfaces import JoinRequest
from tlm.rooms.state import NOBODY, RoomState, Seat

ABSENT_SECONDS = 60  # Away for longer, a player does not hold up a game that is yet to start.


def join(state: RoomState, arrival: Seated, context: Context) -> list[Event]:
    _check_room_for_one_more(state, f"WATCH {state.code}, or JOIN {state.game.key.upper()}.")
    if state.seq:
        return [arrival]
    return [state.opened, arrival, *_start_if_shared(state, 1, context)]


def _start_if_shared(state: RoomState, seats: int, context: Context) -> list[Event]:
    return [Started(seats), *state.rules.begin(seats, context)] if state.game.shared else []


def add_bot(state: RoomState, player: str, level: str) -> list[Event]:
    check_host(state, player, "add a bot")
    if not state.game.bots:
        raise Refusal("wrong_game", f"{state.game.title} has no bots. Invite a friend instead.")
    if level not in state.game.bots:
        levels = " or ".join(f"BOT {known}" for known in state.game.bots)
        raise Refusal("bad_arguments", f"No bot is called {quoted(level)}. Use {levels}.")
    _check_room_for_one_more(state, "Bots join a NEW room that has a free seat.")
    return _bots(state, level, 1)


def _bots(state: RoomState, level: str, number: int) -> list[Event]:
    taken = {seat.name.lower() for seat in state.seats}
    names = (f"{level.title()}Bot{n if n > 1 else ''}" for n in count(1))
    free = (name for name in names if name.lower() not in taken)
    return [Seated(None, name, level) for name in islice(free, number)]


def start(state: RoomState, player: str | None, context: Context) -> list[Event]:
    """Start the game, when its host says so or, with no player, at the end of the countdown."""
    if state.phase == "playing":
        raise Refusal("already_started", "The game has already started. STATE shows it.")
    if state.phase == "over":
        raise Refusal("game_over", "This game is over. AGAIN plays another.")
    if player is not None:
        check_host(state, player, "start the game")
    if not state.can_start:
        raise Refusal(
            "too_few_players",
            f"{state.game.title} needs at least {plural(state.game.min_seats, 'player')}."
            f" Add a BOT, or have a friend JOIN {state.code}.",
        )
    seats = max(len(state.seats), state.game.min_seats)
    fillers = _bots(state, state.game.stand_in or "", seats - len(state.seats))
    return [*fillers, Started(seats), *state.rules.begin(seats, context)]


def leave(state: RoomState, player: str, present: Collection[str], context: Context) -> list[Event]:
    seat = state.people[player]
    events: list[Event] = [Left(seat, state.seats[seat].name)]
    if player == state.host:
        candidates = _after_host(state)
        successor = next(
            (other for other in candidates if other in present),
            candidates[0] if candidates else None,
        )
        events += [HostChanged(successor)] if successor else []
    if state.phase == "playing":
        events += state.rules.resign(seat, context)
    return events


def kick(
    state: RoomState, host: str, name: str, present: Broadcaster, context: Context
) -> tuple[Kicked, list[Event]]:
    check_host(state, host, "remove someone")
    gone = state.rules.gone
    here = [(s.player, s.name, n) for n, s in enumerate(state.seats) if n not in gone]
    others = [(player, seen.name, None) for player, seen in reversed(present.visitors.items())]
    matches = [who for who in [*here, *others] if who[1].lower() == name.lower()]
    if not matches:
        raise Refusal("no_such_player", f"Nobody called {quoted(name)} has been here. See STATE.")
    player, name, seat = min(matches, key=lambda who: (who[0] == host, who[0] is None))
    if player == host:
        raise Refusal("bad_arguments", "That is you. LEAVE gives up your own seat.")
    if player is None and state.phase == "playing" and state.game.stand_in:
        raise Refusal("already_started", "This game needs every seat, so its bots play on.")
    origin = present.visitors[player].origin if player and player in present.visitors else None
    if any(other != player and present[other].origin == origin for other in present):
        origin = None  # Others here share that address, as a whole school may.
    events: list[Event] = []
    if seat is not None:
        events.append(Left(seat, name))
        events += state.rules.resign(seat, context) if state.phase == "playing" else []
    return Kicked(player, name, origin, seat), events


def check_not_kicked(state: RoomState, request: JoinRequest) -> None:
    if state.bars(request.player, request.name, request.origin):
        raise Refusal("kicked", f"The host of {state.code} removed you from it. Try another room.")


def presence_changes(state: RoomState, present: Collection[str]) -> list[Event]:
    """The events that bring the state up to date with who is connected."""
    return [
        Returned(seat) if player in present else Dropped(seat)
        for player, seat in state.people.items()
        if state.seats[seat].away == (player in present)
    ]


def replace_host(
    state: RoomState, present: Collection[str], newcomers: Sequence[str] = ()
) -> list[Event]:
    """If the host is not connected, the next person who is becomes host."""
    if (
        state.host not in state.people
        or state.host in present
        or state.opened.options.get("hosted")
    ):
        return []
    candidates = [*(player for player in _after_host(state) if player in present), *newcomers]
    return [HostChanged(candidates[0])] if candidates else []


def rematch(old: RoomState, new: RoomState, context: Context) -> list[Event]:
    """Seat the same players for a new game, under the same host, but for those long gone."""
    stayed = [
        seat
        for seat in map(old.seats.__getitem__, old.rules.remaining())
        if seat.player != NOBODY
        and (not seat.away or context.now < seat.away_since + ABSENT_SECONDS)
    ]
    events: list[Event] = [new.opened, *(Seated(s.player, s.name, s.bot, s.away) for s in stayed)]
    if old.host and old.host in [seat.player for seat in stayed if seat.player][1:]:
        events.append(HostChanged(old.host))
    return events + _start_if_shared(new, len(stayed), context._replace(now=0))


def longest_away(state: RoomState) -> Seat | None:
    return min((s for s in state.seats if s.away), key=lambda s: s.away_since, default=None)


def _after_host(state: RoomState) -> list[str]:
    people = list(state.people)
    position = people.index(state.host or "")
    return people[position + 1 :] + people[:position]


def check_host(state: RoomState, player: str, action: str) -> None:
    if player != state.host:
        raise not_host(action, state.host_name)


def not_host(action: str, host_name: str) -> Refusal:
    return Refusal("not_host", f"Only the host can {action}. Ask {host_name}.")


def _check_room_for_one_more(state: RoomState, advice: str) -> None:
    if state.is_full:
        seats = plural(state.game.max_seats, "player")
        raise Refusal("room_full", f"Room {state.code} is full ({seats}). {advice}")
    if not state.takes_newcomers:
        stage = "is over" if state.phase == "over" else "has already started"
        raise Refusal("already_started", f"The game in {state.code} {stage}. {advice}")
