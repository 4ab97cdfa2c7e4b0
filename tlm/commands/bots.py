"""DECLARE, BOTS and BOT: bot accounts, and seating a built-in bot or a user's bot."""

from collections.abc import Mapping

from tlm.commands.rooms import require_no_room
from tlm.dictionary.usernames import name_key
from tlm.games.game import Game
from tlm.messages import Refusal, Reply, plural
from tlm.rooms.interfaces import awaited
from tlm.session.command import find_game
from tlm.session.session import Session
from tlm.session.waiting import WaitingBots
from tlm.store import players
from tlm.store.database import Database

MAX_LISTED = 100


async def declare(
    database: Database,
    games: Mapping[str, Game],
    waiting: WaitingBots,
    session: Session,
    typed: str,
) -> Reply:
    match typed.upper().split():
        case ["BOT"]:
            return await _declare_bot(database, session)
        case ["READY", key]:
            game = find_game(games, key)
            if not session.require_name().is_bot:
                raise Refusal("not_a_bot", "Only a bot's account can DECLARE READY. See HELP BOTS.")
            waiting.add(session, game.key)
            text = f"Whenever you are in no room, hosts of {game.title} can invite you."
            return Reply(text, {"game": game.key})
    raise Refusal("bad_arguments", "Send DECLARE BOT, or DECLARE READY and a game. See HELP BOTS.")


async def _declare_bot(database: Database, session: Session) -> Reply:
    player = session.require_name()
    if not player.is_bot:
        if not player.registered:
            raise Refusal("not_registered", "Only an account can be a bot's. REGISTER first.")
        # A saved token is not enough, because the next user of a shared computer has it too.
        if not session.gave_password:
            raise Refusal("login_first", "This cannot be undone, so LOGIN with the password first.")
        require_no_room(session)
        await database.run(players.declare_bot, player.id)
        player.is_bot = True
    return Reply(f"{player.name} is a bot's account, for good.", {"name": player.name, "bot": True})


async def bots(
    waiting: WaitingBots, games: Mapping[str, Game], session: Session, typed: str
) -> Reply:
    wanted = find_game(games, typed).key if typed else None
    found = [(name, game) for name, game in await waiting.all() if wanted in (None, game)]
    shown = found[:MAX_LISTED]
    lines = [f"  {name:<20}  {games[game].title}" for name, game in shown]
    how = " A room's host seats one with BOT and its name." if found else ""
    lines.append(f"{plural(len(found), 'bot')} waiting.{how}")
    rows = [{"name": name, "game": game} for name, game in shown]
    return Reply("\n".join(lines), {"bots": rows, "total": len(found)})


async def bot(waiting: WaitingBots, session: Session, typed: str) -> Reply:
    room, player = session.require_room()
    level = typed.lower() or "easy"
    named = [] if level in room.game.bots or not typed else await waiting.all()
    if not (found := [each for each in named if name_key(each[0]) == name_key(typed)]):
        return await room.add_bot(player.id, level)
    name, game = found[0]
    if game != room.game.key:
        raise Refusal("wrong_game", f"{name} does not play {room.game.title}. See BOTS.")
    # A tournament's organiser may be at one of its tables.
    view = (await awaited(session.state())).fields["view"]
    if not (view["free_seats"] or "tournament" in view):
        code = "room_full" if view["phase"] == "lobby" else "already_started"
        raise Refusal(code, f"There is no seat for {name} now.")
    if not await waiting.invite(name, view.get("tournament", view)["room"], player.name):
        raise Refusal(
            "no_such_player", f"{name} did not join. BOTS lists the bots that are waiting."
        )
    return Reply(f"Added {name}.")
