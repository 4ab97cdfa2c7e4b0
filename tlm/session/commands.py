"""Every command of the game port."""

from functools import partial
from typing import TYPE_CHECKING, Any

from tlm.games.game import Game
from tlm.games.options import usage
from tlm.messages import Refusal, Reply, quoted
from tlm.session import identity, moderation, records, visiting
from tlm.session.conversation import PASSWORD
from tlm.session.help import HELP
from tlm.session.results import results
from tlm.session.session import Session
from tlm.session.table import Command, CommandTable, Permission, Topic

if TYPE_CHECKING:
    from tlm.session.world import World

_for_strangers = partial(Command[Session], permission=Permission.STRANGER)
_for_hosts = partial(Command[Session], permission=Permission.HOST)
_for_operators = partial(Command[Session], permission=Permission.OPERATOR)


def _mode(session: Session, typed: str) -> Reply:
    mode = typed.upper()
    if mode not in ("JSON", "TEXT"):
        raise Refusal("bad_arguments", f"{quoted(typed)} is no mode. Use MODE JSON or MODE TEXT.")
    session.json = mode == "JSON"
    return Reply(f"Mode set to {mode}", {"mode": mode.lower()})


def _ping(session: Session, _: str) -> Reply:
    return Reply("PONG")


_ROOMS = Topic[Session](
    "Rooms, to play with people and bots",
    (
        Command("NEW", "game [option ...]", "open a room", visiting.new, "NEW CHAIN private"),
        Command(
            "JOIN", "code|game", "take a seat; by game, in any room", visiting.join, "JOIN CHAIN"
        ),
        Command("WATCH", "code", "follow a game without playing", visiting.watch, "WATCH KTRWMB"),
        Command("ROOMS", "", "list the public rooms", visiting.rooms, costly=True),
        _for_hosts("BOT", "[easy|hard]", "add a bot (host)", visiting.bot, "BOT hard"),
        _for_hosts("START", "", "start the game (host)", visiting.start),
        Command("SAY", "text", "chat to the room", visiting.say, "SAY hello", free_text=True),
        Command("AGAIN", "", "play a rematch, or a new solo game", visiting.again),
        Command("LEAVE", "", "give up your seat and go back to solo play", visiting.leave),
    ),
    "Open a room, pass its code to friends or add bots, then START. Every room takes these:\n"
    "private keeps it out of ROOMS, pace=SECONDS sets how slow its bots and pauses are,\n"
    "and hosted keeps you its host even while your connection is down.",
)
_RECORDS = Topic[Session](
    "Records",
    (
        Command("TOP", "game", "show the best players", records.top, "TOP CHAIN"),
        Command(
            "PROFILE", "[name]", "show your record, or another's", records.profile, "PROFILE Ann"
        ),
        Command("HISTORY", "[page]", "list your past games", records.history, "HISTORY 2"),
        Command(
            "REPLAY",
            "code|id [page]",
            "go through a finished game",
            records.replay,
            "REPLAY KTRWMB",
        ),
    ),
    "Word Chain and Hearts are rated between registered players, on default options.\n"
    "Leaving counts as last place. TOP shows best scores for Three Letter Match and today's Bee.",
    brief=True,
)
_MODERATION = Topic[Session](
    "Moderation",
    (
        Command(
            "IGNORE", "[name]", "hide someone's chat from yourself", moderation.ignore, "IGNORE Ann"
        ),
        Command("UNIGNORE", "name", "see it again", moderation.unignore, "UNIGNORE Ann"),
        _for_hosts("KICK", "name", "remove someone for good (host)", moderation.kick, "KICK Ann"),
        _for_hosts(
            "CHAT", "ON|OFF", "allow or stop the room's chat (host)", moderation.chat, "CHAT OFF"
        ),
        _for_hosts(
            "RESULTS", "", "show the results of the room's games (host)", results, costly=True
        ),
    ),
    "Nobody is told that you ignore them. A kick in mid-game makes the game unrated.",
    brief=True,
)
_ANYWHERE = Topic[Session](
    "Anywhere",
    (
        Command("STATE", "", "show your game at a glance", identity.state),
        HELP,
        _for_strangers("MODE", "JSON|TEXT", "choose how the server answers", _mode, "MODE JSON"),
        _for_strangers("PING", "", "check that the server is there", _ping),
        PASSWORD,
        _for_strangers("QUIT", "", "end your game and go", identity.quit_, aliases=("EXIT",)),
    ),
)


def _game_topic(game: Game) -> Topic[Session]:
    commands = tuple(
        Command[Session](
            verb.name,
            verb.arguments,
            verb.summary,
            partial(visiting.move, verb.name),
            verb.example,
            permission=Permission.HOST if verb.host_only else Permission.ANYONE,
            may_be_bare=verb.may_be_bare,
            costly=verb.costly,
        )
        for verb in game.verbs
    )
    key = game.key.upper()
    seats = f"{game.min_seats} to {game.max_seats}".removeprefix(f"{game.max_seats} to ")
    how = f"For {seats} players: JOIN {key}, or NEW {key} {usage(game.options)}"
    return Topic(f"{game.title} ({key})", commands, f"{game.wording.RULES}\n{how}")


def _subscribe(session: Session, _: str) -> Reply:
    session.subscribe(session.world.statistics.relay)
    return Reply("Subscribed. You will hear of every pangram that anyone finds.")


def _unsubscribe(session: Session, _: str) -> Reply:
    session.unsubscribe()
    return Reply("Unsubscribed.")


def _names_topic(world: "World") -> Topic[Session]:
    register, login = world.accounts.register, world.accounts.login
    return Topic(
        "Names",
        (
            Command("NAME", "name", "take a name and get its token", identity.name, "NAME Ann"),
            Command("RESUME", "token", "come back to your game", identity.resume, "RESUME 3f9c..."),
            Command("REGISTER", "password", "keep your name", register, "REGISTER my own words"),
            Command("LOGIN", "name password", "come back", login, "LOGIN Ann my own words"),
            Command("LOGOUT", "", "stop being this player, and end the token", identity.logout),
        ),
        "With a name, every move is saved. If you are cut off, RESUME with the token from anywhere."
        "\nQUIT frees the name, unless you REGISTER it. To change a password, LOGIN and REGISTER."
        "\nWithout TLS, others on the network can read a password, so use one only for this.",
    )


def _operator_topic(world: "World") -> Topic[Session]:
    operator = world.operator
    return Topic(
        "For the server's operator",
        (
            Command("ADMIN", "token", "become the operator", operator.admin, "ADMIN 3f9c..."),
            _for_operators("BAN", "name|address", "shut out", operator.ban, "BAN 192.0.2.0/24"),
            _for_operators("UNBAN", "name|address", "let in again", operator.unban, "UNBAN Ann"),
            _for_operators("BANS", "", "list the bans", operator.bans),
            _for_operators(
                "ANNOUNCE",
                "text",
                "tell everyone",
                operator.announce,
                "ANNOUNCE hi",
                free_text=True,
            ),
            _for_operators("RESET", "name", "make a new password", operator.reset, "RESET Ann"),
            _for_operators("ERASE", "name", "delete a player's data", operator.erase, "ERASE Ann"),
            _for_operators("SHUTDOWN", "", "stop the server cleanly", operator.shutdown),
        ),
        "The token is the server's TLM_ADMIN_TOKEN. ERASE cannot be undone.",
        brief=True,
    )


def command_table(world: "World") -> CommandTable[Session]:
    topics = {game.key.upper(): _game_topic(game) for game in world.hall.games.values()}
    figures: tuple[Command[Any], ...] = (
        *world.statistics.commands,
        Command("SUBSCRIBE", "", "hear of every pangram", _subscribe),
        Command("UNSUBSCRIBE", "", "stop hearing of them", _unsubscribe),
    )
    others = {
        "ROOMS": _ROOMS,
        "NAMES": _names_topic(world),
        "RECORDS": _RECORDS,
        "STATISTICS": Topic("Statistics", figures, "Figures for the whole server.", brief=True),
        "MODERATION": _MODERATION,
        "OPERATOR": _operator_topic(world),
        "GENERAL": _ANYWHERE,
    }
    return CommandTable(topics | others, games=topics)
