"""Decisions about seats. Like a game's, each gives events or a refusal, and changes nothing."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import count, islice

from tlm.dictionary.usernames import name_key
from tlm.games.rules import Context, Ended, Event, Started
from tlm.messages import Refusal, plural, quoted
from tlm.rooms import hosting
from tlm.rooms.broadcast import Broadcaster
from tlm.rooms.events import Covered, Dropped, HostEntered, Kicked, Left, Returned, Seated
from tlm.rooms.interfaces import JoinRequest
from tlm.rooms.state import NOBODY, RoomState, Seat

ABSENT_SECONDS = 60  # Away for longer, a player does not hold up a game that is yet to start.


def join(state: RoomState, arrival: Seated, context: Context) -> list[Event]:
    if not state.seq:
        if arrival.player and state.opened.options.get("spectate"):
            return [state.opened, HostEntered(arrival.player), *_start_if_shared(state, 0, context)]
        return [state.opened, arrival, *_start_if_shared(state, 1, context)]
    check_not_arranged(state)
    if (seat := state.bot_to_replace) is not None:
        return [Left(seat, state.seats[seat].name), arrival]
    advice = f"WATCH {state.code}, or JOIN {state.game.key.upper()}."
    if state.chance_to_sit(queued=0) == "next":
        advice = f"WATCH {state.code}, then SIT to play the next game."
    may_sit = state.is_open_to_anyone if arrival.matched else state.takes_newcomers
    _check_room_for_one_more(state, may_sit or state.is_own_daily(arrival.player), advice)
    return [arrival]


def arrange(state: RoomState, arrivals: Sequence[Seated | None], context: Context) -> list[Event]:
    """Open a room with these seats, and start. None is a seat for a bot."""
    level = state.game.stand_in or next(iter(state.game.bots), "")
    names = [arrival.name for arrival in arrivals if arrival]
    bots = iter(_named_bots(names, level, len(arrivals) - len(names)))
    seats = [arrival or next(bots) for arrival in arrivals]
    return [state.opened, *seats, Started(len(seats)), *state.rules.begin(len(seats), context)]


def check_not_arranged(state: RoomState) -> None:
    if state.opened.arranged:
        code = state.opened.arranged["tournament"]
        raise Refusal("already_started", f"This is a tournament's table. To play, JOIN {code}.")


def _start_if_shared(state: RoomState, seats: int, context: Context) -> list[Event]:
    return [Started(seats), *state.rules.begin(seats, context)] if state.game.shared else []


def check_next_game(state: RoomState, queued: int) -> None:
    check_not_arranged(state)
    if state.chance_to_sit(queued) is None:
        raise _full(state, "Its next game is full too. Try another of ROOMS.")


def add_bot(state: RoomState, player: str, level: str) -> list[Event]:
    hosting.check_host(state, player, "add a bot")
    if not state.game.bots:
        raise Refusal("wrong_game", f"{state.game.title} has no bots. Invite a friend instead.")
    if level not in state.game.bots:
        levels = " or ".join(f"BOT {known}" for known in state.game.bots)
        raise Refusal(
            "bad_arguments", f"No bot is called {quoted(level)}. Use {levels}, or see BOTS."
        )
    advice = "Bots join a NEW room that has a free seat."
    _check_room_for_one_more(state, state.is_yet_to_fill, advice)
    return _bots(state, level, 1)


def _bots(state: RoomState, level: str, number: int) -> list[Event]:
    return _named_bots([seat.name for seat in state.seats], level, number)


def _named_bots(others: Sequence[str], level: str, number: int) -> list[Event]:
    taken = set(map(name_key, others))
    names = (f"{level.title()}Bot{n if n > 1 else ''}" for n in count(1))
    free = (name for name in names if name_key(name) not in taken)
    return [Seated(None, name, level) for name in islice(free, number)]


def start(state: RoomState, player: str | None, context: Context) -> list[Event]:
    """Start the game, when its host says so or, with no player, at the end of the countdown."""
    if state.phase == "playing":
        raise Refusal("already_started", "The game has already started. STATE shows it.")
    if state.phase == "over":
        raise Refusal("game_over", "This game is over. AGAIN plays another.")
    if player is not None:
        hosting.check_host(state, player, "start the game")
    if not state.can_start:
        least = 1 if state.game.stand_in else state.game.min_seats
        raise Refusal(
            "too_few_players",
            f"{state.game.title} needs at least {plural(least, 'player')}."
            f" Add a BOT, or have a friend JOIN {state.code}.",
        )
    seats = max(len(state.seats), state.game.min_seats)
    fillers = _bots(state, state.game.stand_in or "", seats - len(state.seats))
    return [*fillers, Started(seats), *state.rules.begin(seats, context)]


def leave(
    state: RoomState,
    player: str,
    present: Collection[str],
    context: Context,
    for_good: bool = False,
) -> list[Event]:
    role = hosting.on_leaving(state, player, present, for_good)
    if (seat := state.people.get(player)) is None:
        return role
    results = state.rules.resign(seat, context) if state.phase == "playing" else []
    return [Left(seat, state.seats[seat].name), *role, *results]


def kick(
    state: RoomState, host: str, name: str, present: Broadcaster, context: Context
) -> tuple[Kicked, list[Event]]:
    hosting.check_host(state, host, "remove someone")
    gone = state.rules.gone
    here = [(s.player, s.name, n) for n, s in enumerate(state.seats) if n not in gone]
    others = [(player, seen.name, None) for player, seen in reversed(present.visitors.items())]
    matches = [who for who in [*here, *others] if name_key(who[1]) == name_key(name)]
    if not matches:
        raise Refusal("no_such_player", f"Nobody called {quoted(name)} has been here. See STATE.")
    player, name, seat = min(matches, key=lambda who: (who[0] == host, who[0] is None))
    if player == host:
        raise Refusal("bad_arguments", "That is you. LEAVE gives up your own seat.")
    if player and player == state.absent_host:
        hosting.check_not_standing_in(state, "remove them")
    if player is None and state.phase == "playing" and state.game.stand_in:
        raise Refusal("already_started", "This game needs every seat, so its bots play on.")
    origin = present.visitors[player].origin if player and player in present.visitors else None
    if any(other != player and present[other].origin == origin for other in present):
        origin = None  # Others here share that address, as a whole school may.
    events: list[Event] = []
    if seat is not None:
        events.append(Left(seat, name))
        events += state.rules.resign(seat, context) if state.phase == "playing" else []
    kicked = Kicked(player, name, origin, seat)
    return kicked, without_winner(events) if state.host_is_a_rival else events


def without_winner(events: Sequence[Event]) -> list[Event]:
    return [replace(e, winners=()) if isinstance(e, Ended) else e for e in events]


def check_not_kicked(state: RoomState, player: str, name: str, origin: str | None) -> None:
    if player != state.host and state.bars(player, name, origin):
        raise Refusal("kicked", f"The host of {state.code} removed you from it. Try another room.")


def welcomes(state: RoomState, request: JoinRequest) -> bool:
    """Whether `JOIN game` with this request's options may lead to this room."""
    return (
        state.is_open_to_anyone
        and state.opened.options == request.wanted
        and not state.bars(request.player, request.name, request.origin)
    )


def presence_changes(state: RoomState, present: Collection[str]) -> list[Event]:
    """The events that bring the state up to date with who is connected."""
    return [
        Returned(seat) if player in present else Dropped(seat)
        for player, seat in state.people.items()
        if state.seats[seat].away == (player in present)
    ]


def expire(state: RoomState, context: Context) -> Sequence[Event]:
    """The events at the deadline. A player who missed it while away is not waited for again."""
    events = state.rules.expire(context)
    may_cover = state.game.stand_in or state.is_arranged
    if not may_cover or any(isinstance(event, Ended) for event in events):
        return events
    late = {n: state.seats[n] for n in state.people.values() if state.rules.awaits(n)}
    absent = (n for n, seat in late.items() if seat.away or _holds_up_others(state, seat))
    return [*events, *(Covered(n) for n in absent if not late[n].covered)]


def _holds_up_others(state: RoomState, seat: Seat) -> bool:
    """Whether a player at a tournament's table is idle, which would keep other tables waiting."""
    return state.is_arranged and bool(seat.played_for or not seat.moves)


def rematch(old: RoomState, new: RoomState, present: Broadcaster, context: Context) -> list[Event]:
    """Seat the same players, except those long absent, and then the queued spectators."""
    seats = [
        Seated(seat.player, seat.name, seat.bot, seat.away, declared=seat.declared)
        for seat in map(old.seats.__getitem__, old.rules.remaining())
        if seat.player != NOBODY and not _is_long_gone(old, seat, context.now)
    ]
    for player, name in present.queued.items():
        bots = [seat for seat in seats if seat.bot]
        if len(seats) == old.game.max_seats and bots:
            seats.remove(bots[-1])
        if len(seats) < old.game.max_seats:
            seats.append(Seated(player, name, declared=present.visitors[player].is_bot))
    host = hosting.in_rematch(old, [seat.player for seat in seats if seat.player])
    return [new.opened, *seats, *host, *_start_if_shared(new, len(seats), context._replace(now=0))]


def _is_long_gone(state: RoomState, seat: Seat, now: float) -> bool:
    is_awaited = seat.player == state.absent_host
    return seat.away and now >= seat.away_since + ABSENT_SECONDS and not is_awaited


def longest_away(state: RoomState) -> Seat | None:
    return min((s for s in state.seats if s.away), key=lambda s: s.away_since, default=None)


def _check_room_for_one_more(state: RoomState, may_sit: bool, advice: str) -> None:
    if state.is_full:
        raise _full(state, advice)
    if not may_sit:
        stage = "is over" if state.phase == "over" else "has already started"
        raise Refusal("already_started", f"The game in {state.code} {stage}. {advice}")


def _full(state: RoomState, advice: str) -> Refusal:
    seats = plural(state.game.max_seats, "player")
    return Refusal("room_full", f"Room {state.code} is full ({seats}). {advice}")
