"""ABOUT: the server describes its games, so that a client need know none of them in advance."""

from collections.abc import Callable, Mapping

from tlm.games.game import Game, Verb
from tlm.games.options import Option, usage
from tlm.messages import Fields, Reply
from tlm.rooms.context import RoomContext
from tlm.session.session import Session


def about(
    context: RoomContext,
    games: Mapping[str, Game],
    web_url: Callable[[bool], str | None],
    session: Session,
    _: str,
) -> Reply:
    url, chat = web_url(session.origin is None), context.chat
    lines = [
        f"{game.title}: NEW {key.upper()} {usage(game.options)}" for key, game in games.items()
    ]
    lines += [f"In a browser: {url}"] if url else []
    lines.append(f"This server has {'chat' if chat else 'no chat'}.")
    fields = {"chat": chat, "url": url, "games": [_game(game) for game in games.values()]}
    return Reply("\n".join(lines), fields | {"timezone": str(context.zone)})


def _game(game: Game) -> Fields:
    return {
        "key": game.key,
        "title": game.title,
        "min_seats": game.min_seats,
        "max_seats": game.max_seats,
        "bots": list(game.bots),
        "fills_with_bots": game.stand_in is not None,
        "shared": game.shared,
        "late_join": game.takes_latecomers,
        "rated": game.rated,
        "bare_guesses": game.bare_guesses,
        "rules": game.wording.RULES,
        "verbs": [_verb(verb) for verb in game.verbs],
        "options": [_option(option) for option in game.options],
    }


def _verb(verb: Verb) -> Fields:
    names = ("name", "arguments", "summary", "example", "asks", "host_only")
    return {name: getattr(verb, name) for name in names}


def _option(option: Option) -> Fields:
    return {
        "name": option.name,
        "label": option.label or option.name.capitalize(),
        "kind": option.kind if option.read else "flag",
        "default": option.default,
        "usage": option.usage,
        "lowest": option.lowest,
        "highest": option.highest,
        "choices": option.choices and list(option.choices),
    }
