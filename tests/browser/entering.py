"""Putting a page into a room as a player whom a test has prepared."""

import json
from itertools import count

from tests.browser.site import expect

AS_PLAYER = """([token, place, registered]) => {
    sessionStorage.clear();
    sessionStorage["tlm:/:token"] = token;
    sessionStorage["tlm:/:player"] = JSON.stringify({chosen: true, registered});
    history.replaceState(null, "", `#${place}`);
}"""
_numbers = count(1)


def take_over(site, page, name, *commands):
    """Send the commands as a new player, and then make the page that player. Returns the room."""
    player = site.netcat(name)
    token = token_for(player, name)
    for command in commands:
        player.ask(command)
    room = player.view["room"]
    resume(page, token, room, player.ask("PROFILE")["registered"])
    return room


def token_for(player, name):
    return player.ask(f"NAME {name}")["token"]


def resume(page, token, place, registered=False):
    page.evaluate(AS_PLAYER, [json.dumps(token), place, registered])
    page.reload()
    expect(page.locator(".room, .tournament")).to_be_visible()


def host_a_class(site, page, options):
    return take_over(site, page, unique("Teacher"), f"NEW {options} spectate")


def waiting_bot(site, name, game):
    bot = site.account(name)
    bot.ask("DECLARE BOT")
    bot.ask(f"DECLARE READY {game}")
    return bot


def unique(name):
    """A page does not QUIT, so its name stays taken on the shared server."""
    return f"{name}{next(_numbers)}"
