"""The command table: one list that feeds dispatch, permissions, suggestions and HELP."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from tlm.cluster.bus import NodeBus
from tlm.commands import (
    about,
    accounts,
    admin,
    bots,
    daily,
    define,
    general,
    records,
    results,
    rooms,
    solo,
    statistics,
    tournaments,
    usage,
)
from tlm.games.game import Game
from tlm.games.options import usage as options_usage
from tlm.notifications.subscriptions import Subscriptions
from tlm.rooms.coaching import Reviewer
from tlm.rooms.registry import RoomRegistry
from tlm.session.access import AccessControl
from tlm.session.command import Command, CommandTable, Permission, Topic
from tlm.session.passwords import Passwords
from tlm.session.players import PlayerRegistry
from tlm.session.session import Session
from tlm.session.waiting import WaitingBots
from tlm.store.database import Database
from tlm.tournaments.registry import TournamentRegistry

_anyone = Command[Session]
_before_password = partial(_anyone, permission=Permission.BEFORE_PASSWORD)
_host = partial(_anyone, permission=Permission.HOST)
_operator = partial(_anyone, permission=Permission.OPERATOR)

# These commands were added after games could declare verbs, so a game may reuse their names. In
# that game's rooms, its own verb is used.
_GAMES_MAY_USE = {
    *("SIT", "SUGGEST", "ABOUT", "USAGE", "CLOSE"),
    *("DEFINE", "ANSWERS", "CALENDAR", "SHARE"),
    *("TOURNAMENT", "STANDINGS", "DECLARE", "BOTS", "REVIEW"),
}


class VerbConflict(Exception):
    """One line that says why a game cannot be served."""


def game_port(
    registry: RoomRegistry,
    finder: TournamentRegistry,
    players: PlayerRegistry,
    access: AccessControl,
    passwords: Passwords,
    subscriptions: Subscriptions,
    bus: NodeBus,
    stop_soon: Callable[[], object],
    web_url: Callable[[bool], str | None],
) -> CommandTable[Session]:
    context, games = registry.context, registry.games
    clock, database, words = context.clock, context.database, context.dictionary
    waiting = WaitingBots(clock, bus)
    # The rows below read best one to a line, whatever the formatter thinks.
    # fmt: off
    alone = (
        _anyone("SET abc", "choose the three letters", solo.set_, "SET ate"),
        _anyone("SUBMIT word", "play a word", partial(solo.submit, words), "SUBMIT late"),
        _anyone("LIST", "show every answer, which ends the round",
                partial(solo.list_, words), costly=True),
    )
    again = _anyone("AGAIN", "play a rematch, or a new solo game", solo.again)
    topics = {
        "ROOMS": Topic("Rooms, to play with people and bots", (
            _anyone("NEW game [option ...]", "open a room",
                    partial(rooms.new, registry, players), "NEW CHAIN private", costly=True),
            _anyone("JOIN code|game", "join that room, or any for that game",
                    partial(rooms.join, registry, finder, players, access), "JOIN CHAIN"),
            _anyone("WATCH code", "follow a game without playing",
                    partial(rooms.watch, finder, players, access), "WATCH KTRWMB"),
            _anyone("SIT", "stop watching and play, now or next game", partial(rooms.sit, clock)),
            _anyone("ROOMS [code]", "list the public rooms, or check one",
                    partial(rooms.rooms, registry, finder, access), "ROOMS KTRWMB", costly=True),
            _host("BOT [easy|hard|name]", "add a bot (host)",
                  partial(bots.bot, waiting), "BOT hard"),
            _host("START", "start the game (host)", rooms.start),
            _anyone("SAY text", "chat to the room",
                    partial(rooms.say, clock), "SAY hello", free_text=True),
            again,
            _anyone("LEAVE", "leave the room, and go back to solo play", rooms.leave),
        ), (
            "Open a room, pass its code to friends or add bots, then START."
            " Every room takes these:\n"
            "private keeps it out of ROOMS, pace=SECONDS sets how slow its bots and pauses are,\n"
            "hosted keeps you its host while you are away, and spectate does so without a seat.\n"
            "JOIN with a game takes that game's options too, as in JOIN CHAIN target=20."
        )),
        "TOURNAMENTS": Topic("Tournaments", (
            _anyone("TOURNAMENT game [option ...]", "open a tournament, and organise it",
                    partial(tournaments.tournament, finder, players),
                    "TOURNAMENT HEARTS rounds=3 break=30", costly=True),
            _anyone("STANDINGS [code]", "show everyone's points, and the tables",
                    partial(tournaments.standings, context, finder, access),
                    "STANDINGS KTRWMB", costly=True),
        ), (
            "People JOIN its code, and are moved to a table for each round. LEAVE withdraws.\n"
            "It takes rounds=3, break=30 (seconds), play (you enter too) and the game's options.\n"
            "The organiser can START it, and with START end a break or a pause. TOURNAMENT PAUSE"
            " holds the next round, TOURNAMENT NEXT cuts this one short, and TOURNAMENT END ends"
            " it all. KICK, CHAT and RESULTS work as in a room.\n"
            "A round earns up to 100 points: the share of your rivals that you beat."
        )),
        "BOTS": Topic("People's own bots", (
            _anyone("BOTS [game]", "list the bots that wait for a game",
                    partial(bots.bots, waiting, games), "BOTS HEARTS", costly=True),
            _anyone("DECLARE BOT|READY [game]", "become a bot; wait to be seated",
                    partial(bots.declare, database, games, waiting), "DECLARE BOT"),
        ), (
            "A host seats a waiting bot with BOT and its name. TOP CHAIN BOTS ranks bots.\n"
            "DECLARE BOT marks a registered account as a bot's, for good. After DECLARE READY and a"
            " game, it is told of invitations. python -m tlm bot does all this for a program."
        )),
        "NAMES": Topic("Names", (
            _anyone("NAME name", "take a name and get its token",
                    partial(accounts.name, context, players), "NAME Ann"),
            _anyone("RESUME token", "come back to your game",
                    partial(accounts.resume, finder, players), "RESUME 3f9c..."),
            _anyone("REGISTER password", "keep your name with a password",
                    partial(accounts.register, context, passwords), "REGISTER my own words"),
            _anyone("LOGIN name password", "sign in to an account",
                    partial(accounts.login, database, finder, players, access, passwords),
                    "LOGIN Ann my own words"),
            _anyone("LOGOUT", "sign out, and cancel the token",
                    partial(accounts.logout, context, players)),
        ), (
            "With a name, every move is saved. If you are cut off, RESUME with the token from"
            " anywhere.\n"
            "QUIT frees the name, unless you REGISTER it. To change a password, LOGIN and REGISTER."
            "\nWithout TLS, others on the network can read a password, so use one only for this."
        )),
        "RECORDS": Topic("Records", (
            _anyone("TOP game [date] [BOTS]", "show the best players",
                    partial(records.top, context, games), "TOP CHAIN"),
            _anyone("PROFILE [name]", "show your record, or another's",
                    partial(records.profile, context, games), "PROFILE Ann"),
            _anyone("HISTORY [page]", "list your past games",
                    partial(records.history, database, games), "HISTORY 2"),
            _anyone("REPLAY code|id [page]", "go through a finished game",
                    partial(records.replay, context, finder, access), "REPLAY KTRWMB"),
            _anyone("REVIEW [code|id] [POLL]", "find your mistakes in a game of Hearts",
                    partial(records.review, context, finder, access, Reviewer(context)),
                    "REVIEW"),
        ), (
            "Word Chain and Hearts are rated between registered players, on default options.\n"
            "A player who leaves comes last."
            " TOP shows best scores for Three Letter Match and today's Bee."
        )),
        "DAILY": Topic("The daily Spelling Bee", (
            _anyone("ANSWERS [date]", "show yesterday's answers, or another day's",
                    partial(daily.answers, context), "ANSWERS 2026-12-01", costly=True),
            _anyone("CALENDAR [month]", "show your rank on each day, and your streak",
                    partial(daily.calendar, context), "CALENDAR 2026-12"),
            _anyone("SHARE [date]", "give your result, with no spoiler",
                    partial(daily.share, context, web_url), "SHARE yesterday"),
        ), (
            "NEW BEE daily opens today's puzzle, and NEW BEE date=yesterday or date=YYYY-MM-DD an"
            " earlier one. Each stays yours, so LEAVE and come back at any time.\n"
            "Only points made on the day count for your streak, and for that day's leaderboard."
            f" The day turns at midnight {context.zone}."
        )),
        "STATISTICS": Topic("Statistics", (
            *_figures(database, games),
            _anyone("SUBSCRIBE", "hear of every pangram",
                    partial(statistics.subscribe, subscriptions)),
            _anyone("UNSUBSCRIBE", "stop hearing of them", statistics.unsubscribe),
        ), "Figures for the whole server."),
        "MODERATION": Topic("Moderation", (
            _anyone("IGNORE [name]", "hide someone's chat from yourself",
                    partial(accounts.ignore, context), "IGNORE Ann"),
            _anyone("UNIGNORE name", "show their chat again",
                    partial(accounts.unignore, database), "UNIGNORE Ann"),
            _host("KICK name", "keep someone out of this room (host)", rooms.kick, "KICK Ann"),
            _host("CHAT ON|OFF", "allow or stop the room's chat (host)",
                  partial(rooms.chat, clock), "CHAT OFF"),
            _host("RESULTS", "show the results of the room's games (host)",
                  partial(results.results, database), costly=True),
        ), "Nobody is told that you ignore them. A kick in mid-game makes the game unrated."),
        "OPERATOR": Topic("For the server's operator", (
            _anyone("ADMIN token", "become the operator",
                    partial(admin.admin, access), "ADMIN 3f9c..."),
            _operator("BAN name|address", "ban a name or an address",
                      partial(admin.ban, context, bus), "BAN 192.0.2.0/24"),
            _operator("UNBAN name|address", "lift a ban",
                      partial(admin.unban, database, bus), "UNBAN Ann"),
            _operator("BANS", "list the bans", partial(admin.bans, database)),
            _operator("USAGE [address]", "show what each address uses",
                      partial(usage.usage, bus), "USAGE 192.0.2.7", costly=True),
            _operator("CLOSE code", "close a room",
                      partial(admin.close, finder, access, bus), "CLOSE KTRWMB"),
            _operator("ANNOUNCE text", "tell everyone",
                      partial(admin.announce, bus), "ANNOUNCE hi", free_text=True),
            _operator("RESET name", "make a new password",
                      partial(admin.reset, context, bus, passwords), "RESET Ann"),
            _operator("ERASE name", "delete a player's data",
                      partial(admin.erase, context, bus), "ERASE Ann"),
            _operator("SHUTDOWN", "stop the server cleanly", partial(admin.shutdown, stop_soon)),
        ), "The token is TLM_ADMIN_TOKEN, or in the --admin-token-file. ERASE cannot be undone."),
        "GENERAL": Topic("Anywhere", (
            _anyone("STATE", "show your game at a glance", general.state),
            _anyone("SUGGEST", "get three letters to SET",
                    partial(solo.suggest, context), costly=True),
            _anyone("DEFINE word", "say what a word means",
                    partial(define.define, words), "DEFINE geese", costly=True),
            _anyone("ABOUT", "describe this server's games",
                    partial(about.about, context, games, web_url), costly=True),
            _HELP,
            _before_password("MODE TEXT|JSON [PATCH]", "choose how the server answers",
                             general.mode, "MODE JSON"),
            _before_password("PING", "check that the server is there", general.ping),
            _password(access),
            _before_password("QUIT", "end your game and go",
                             partial(accounts.quit_, context), aliases=("EXIT",)),
        )),
    }
    # fmt: on
    own = [command for topic in topics.values() for command in topic.commands]
    reserved = {name for command in own for name in (command.name, *command.aliases)}
    reserved -= _GAMES_MAY_USE
    by_game = {key: _game_topic(game, reserved) for key, game in games.items()}
    verbs: dict[str, Command[Session]] = {}
    for topic in by_game.values():
        for command in topic.commands:
            verbs.setdefault(command.name, command)  # For a caller who is in none of its games.
    # In a room the solo commands do not apply: they are its game's verbs, or are refused.
    in_room = [replace(command, handler=partial(rooms.move, command.name)) for command in alone]
    in_room.append(replace(again, handler=rooms.again))
    return CommandTable(
        {key.upper(): topic for key, topic in by_game.items()} | topics,
        [*verbs.values(), *alone, *own],
        {key: [*in_room, *topic.commands] for key, topic in by_game.items()},
    )


def stats_port(
    database: Database, games: Mapping[str, Game], access: AccessControl
) -> CommandTable[Session]:
    quit_ = _before_password("QUIT", "disconnect", statistics.quit_, aliases=("EXIT",))
    commands = (*_figures(database, games), _password(access), _HELP, quit_)
    about = "Spelling Bee's figures. Every pangram that anyone finds is pushed to you."
    return CommandTable({"STATISTICS": Topic("Statistics", commands, about)}, commands)


_HELP = _before_password(
    "HELP [topic]", "explain a topic or a command", general.help_, "HELP STATS"
)


def _password(access: AccessControl) -> Command[Session]:
    summary, handler = "get in, if the server has a password", partial(general.password, access)
    return _before_password("PASSWORD secret", summary, handler, "PASSWORD open sesame")


def _figures(database: Database, games: Mapping[str, Game]) -> tuple[Command[Session], ...]:
    summary = "show Spelling Bee's figures, or another game's"
    stats = partial(statistics.stats, database, games)
    return (
        _anyone("STATS [game]", summary, stats, "STATS CHAIN", ("ALL",)),
        _anyone("TOTALGAMES", "total games started", partial(statistics.totalgames, database)),
        _anyone("VALIDWORDS", "total valid words", partial(statistics.validwords, database)),
        _anyone("PANGRAMS", "total pangrams", partial(statistics.pangrams, database)),
        _anyone("HIGHESTSCORE", "highest score so far", partial(statistics.highestscore, database)),
    )


def _game_topic(game: Game, reserved: set[str]) -> Topic[Session]:
    if taken := reserved.intersection(verb.name for verb in game.verbs):
        raise VerbConflict(
            f"{game.title} declares {min(taken)}, a command of the server. Rename that verb."
        )
    commands = tuple(
        (_host if verb.host_only else _anyone)(
            f"{verb.name} {verb.arguments}".rstrip(),
            verb.summary,
            partial(rooms.move, verb.name),
            verb.example,
            may_be_bare=verb.may_be_bare,
            costly=verb.costly,
        )
        for verb in game.verbs
    )
    key = game.key.upper()
    seats = f"{game.min_seats} to {game.max_seats}".removeprefix(f"{game.max_seats} to ")
    how = f"For {seats} players: JOIN {key}, or NEW {key} {options_usage(game.options)}"
    return Topic(f"{game.title} ({key})", commands, f"{game.wording.RULES}\n{how}")
