"""The text of a room's replies and pushes that are the same for every game."""

from tlm.games.game import Game, name_of, score_line
from tlm.games.rules import Ended, Event, View
from tlm.messages import Push, Reply, plural
from tlm.rooms import events


def tell(event: Event, view: View, game: Game) -> str | None:
    if type(event) in game.rules.events:
        return game.wording.tell(event, view)
    covered = " A bot plays that seat." if game.stand_in and view["phase"] == "playing" else ""
    match event:
        case events.Opened():
            return f"Rematch! {_player_list(view)}"
        case events.Seated():
            return f"{event.name}{' (a bot)' if event.declared else ''} joined."
        case events.Left():
            return f"{event.name} left.{covered}"
        case events.Kicked():
            if event.seat is None or view["phase"] != "playing":
                return f"The host removed {event.name}."
            is_void = view["host"] is not None and not game.shared
            unrated = " The game is not rated now." if game.is_rated(view["options"]) else ""
            void = " Nobody can win it." if is_void else ""
            return f"The host removed {event.name}.{covered}{unrated}{void}"
        case events.ChatSet():
            return f"The host turned chat {'on' if event.on else 'off'}."
        case events.Dropped():
            return f"{name_of(event.seat, view)} lost the connection."
        case events.Covered():
            name, how = (
                name_of(event.seat, view),
                " To go on, make a move, or SIT." * (event.seat == view["you"]),
            )
            if game.stand_in:
                return f"A bot plays for {name} until they are back.{how}"
            return f"{name}'s turns are skipped until they are back.{how}"
        case events.Rated():
            return None
        case events.Returned():
            return f"{name_of(event.seat, view)} is back."
        case events.Renamed():
            return f"{event.old} is now {event.name}."
        case events.HostChanged():
            who = "You are" if view["hosting"] else f"{name_of(view['host'], view)} is"
            absent = view["host_away"]
            until = f" {absent} has two minutes to come back and be host again." if absent else ""
            return f"{who} now the host.{until}"
        case events.HostKept():
            who = "You stay" if view["hosting"] else f"{name_of(view['host'], view)} stays"
            return f"{who} the host."
        case events.HostEntered():
            return "The host is back."
        case events.HostLeft():
            return "The host has left, and will be host again on returning."
        case Ended():
            return "\n".join(
                filter(None, [game.wording.tell(event, view), *_standings(view, game)])
            )
    return game.wording.tell(event, view)


def warning(view: View, seconds: int) -> Push:
    whose = "" if view["turn"] is None else f" for {name_of(view['turn'], view)}"
    fields = {"seconds_left": seconds, "turn": view["turn"]}
    return Push("warning", f"{seconds} seconds left{whose}!", fields)


def glance(view: View, game: Game) -> Reply:
    """The reply to STATE."""
    watchers = [f"Watching: {', '.join(view['watchers'])}."] if view["watchers"] else []
    queued = [f"Playing the next game: {', '.join(view['queued'])}."] if view["queued"] else []
    lines = [*_situation(view, game), *_played_for_you(view), *watchers, *queued]
    return Reply("\n".join(lines), {"room": view["room"], "view": view})


def _played_for_you(view: View) -> list[str]:
    moves = [f"{move['move'].upper()} {move['text']}" for move in view["played_for_you"]]
    return [f"Played for you since your last move: {', '.join(moves)}."] if moves else []


def queue_changed(name: str, joined: bool) -> Push:
    text = f"{name} will {'' if joined else 'not '}play the next game."
    return Push("queued", text, {"parts": [{"event": "queued", "seat": None, "text": text}]})


def _situation(view: View, game: Game) -> list[str]:
    role = " (hosting)" if view["hosting"] else " (watching)"
    heading = f"Room {view['room']}: {game.title}" + (role if view["you"] is None else "")
    if view["phase"] == "lobby":
        return [
            f"{heading}, {len(view['players'])}/{game.max_seats}.",
            _player_list(view),
            next_step(view, game),
        ]
    if view["phase"] == "over":
        return [f"{heading}.", *game.summary(view), *_standings(view, game)]
    absent = [player["name"] for player in view["players"] if not player["connected"]]
    not_here = f" Not here: {', '.join(absent)}." if absent else ""
    scores = score_line(view) + not_here
    if view["paused"]:
        heading += ". The server was interrupted, so the clock has extra time on it"
    if game.shared:
        alone = len(view["players"]) <= (view["you"] is not None)
        invite = f"Friends can JOIN {view['room']}."
        scores = invite if alone and "table" not in view else score_line(view, "Points by player")
    if view["you"] is None and view.get("table", {}).get("sealed"):
        return [
            f"{heading}.",
            "Other tables are playing the same game, so you see only scores.",
            scores,
        ]
    last = not_here.strip() if game.glance_has_scores else scores
    return [f"{heading}.", *game.wording.glance(view), *filter(None, [last])]


def next_step(view: View, game: Game) -> str:
    """What a lobby is waiting for."""
    if view["seconds_left"] is not None:
        return f"The game starts in {plural(round(view['seconds_left']), 'second')}."
    if not view["hosting"]:
        host = "the host" if view["host"] is None else name_of(view["host"], view)
        return f"Waiting for {host} to START."
    invite = f"Friends can JOIN {view['room']}; BOT adds a bot."
    missing = game.min_seats - len(view["players"])
    if missing > 0 and game.stand_in and view["players"]:
        return f"{invite} START fills the empty seats with bots."
    if missing > 0:
        missing = 1 if game.stand_in else missing
        return f"Waiting for {plural(missing, 'more player')}. {invite}"
    return "Type START when you are ready." + (
        f" {invite}" if len(view["players"]) < game.max_seats else ""
    )


def _player_list(view: View) -> str:
    names = [
        player["name"]
        + (" (host)" if seat == view["host"] else "")
        + (" (bot)" if player["bot"] and "Bot" not in player["name"] else "")
        + ("" if player["connected"] else " (away)")
        for seat, player in enumerate(view["players"])
    ]
    return f"Players: {', '.join(names) or 'none yet'}."


def _standings(view: View, game: Game) -> list[str]:
    winners = [name_of(seat, view) for seat in view["winners"]]
    verdict = f"{' and '.join(winners)} {'wins' if len(winners) == 1 else 'share the win'}!"
    if not winners:
        verdict = "Nobody wins."
    if game.shared:
        verdict = f"Score: {sum(player['score'] for player in view['players'])}."
    width = max((len(player["name"]) for player in view["players"]), default=0)
    rows = [
        f"  {_place(player['place'])} {player['name']:<{width}} {player['score']:>4}"
        + (" (left)" if player["left"] else "")
        for player in sorted(view["players"], key=lambda player: player["place"] or 0)
    ]
    onward = "AGAIN plays a rematch; LEAVE leaves."
    if view["you"] is None and not view["hosting"]:
        onward = (
            "SIT gets you into the next game; " if view["sit"] else ""
        ) + "LEAVE stops watching."
    elif game.coach and view["you"] is not None:
        onward = "REVIEW shows your mistakes; AGAIN plays a rematch; LEAVE leaves."
    if table := view.get("table"):
        onward = f"STANDINGS {table['tournament']} shows the tournament."
    heading = " Points by player:" if game.shared else " Final scores:"
    return [f"Game over. {verdict}{heading if rows else ''}", *rows, onward]


def _place(place: int | None) -> str:
    return " -" if place is None else f"{place}."
