"""Leaderboards, profiles and replays."""

import re

from tests.browser.playing import (
    account_button,
    button,
    heading,
    log_in,
    rated_chain,
    token_of,
)
from tests.browser.site import expect
from tests.games.test_hearts_table import next_move


def scores(page):
    return page.get_by_role("list", name="Scores").locator("b")


def test_a_rated_game_leads_from_the_leaderboard_to_its_replay(site):
    rated_chain(site.account("Winnie"), site.account("Second"))
    page = site.visit()
    log_in(page, "Second")
    expect(page.get_by_text("Rated", exact=True)).to_be_visible()
    page.get_by_role("link", name="Leaderboards").click()
    board = page.get_by_role("table", name="Word Chain")
    expect(board.locator("[aria-current]")).to_contain_text("Second")
    board.get_by_role("link", name="Winnie").click()
    expect(page.get_by_role("cell")).to_have_text(["Word Chain", "1", "1", "61", re.compile(r"\d")])
    expect(account_button(page)).to_have_text("Second")  # Looking at someone is not being them.

    account_button(page).click()
    button(page, "Your games").click()
    expect(page.get_by_role("listitem")).to_contain_text("Place 2 of 2 · 9 points · rating -")
    page.get_by_role("link", name="Replay Word Chain").click()
    plot = page.get_by_role("img", name="ending with Winnie 61 and Second 9")
    expect(plot.locator(".line")).to_have_count(2)
    for act, expected in [
        (lambda: None, ["0", "0"]),
        (button(page, "Next step").click, ["22", "0"]),
        (lambda: page.keyboard.press("ArrowRight"), ["22", "4"]),
        (lambda: page.keyboard.press("End"), ["61", "9"]),
        (lambda: page.get_by_role("slider").fill("4"), ["42", "9"]),
        (lambda: page.keyboard.press("ArrowLeft"), ["42", "4"]),
        (lambda: plot.click(position={"x": 5, "y": 20}), ["0", "0"]),
    ]:
        act()
        expect(scores(page)).to_have_text(expected)

    browser = site.browser()
    browser.clock.install()
    stranger = site.visit(page.url.partition("#")[2], browser)
    button(stranger, "Play").click()
    stranger.clock.run_for(60_000)
    expect(stranger.locator(".move")).to_contain_text("Won by Winnie")
    expect(button(stranger, "Play")).to_be_visible()


def test_hearts_is_replayed_with_every_hand_but_only_once_it_is_over(site):
    ann = site.netcat("Ann")
    room = ann.ask("NEW HEARTS level=1 pace=0 seconds=3600")["room"]
    ann.ask("START")
    dealt = ann.view["hand"]
    page = site.visit(f"/replay/{room}")
    expect(page.get_by_text("That game is not over.")).to_be_visible()
    while (view := ann.view)["phase"] != "over":
        if move := next_move(view):
            ann.ask(move)

    page.goto(f"{site.url}#{room}/watch")
    button(page, "Replay").click()
    expect(page).to_have_url(re.compile("#/replay/[0-9a-f]{20}$"))
    expect(page.locator(".held .card")).to_have_count(52)
    held = page.get_by_role("group", name="Ann\u2019s hand").locator(".held .card")
    assert held.evaluate_all("cards => cards.map(card => card.dataset.card)") == dealt
    page.get_by_role("slider").fill("4")
    expect(page.locator(".played .card")).to_have_count(4)
    button(page, "Last step").click()
    expect(scores(page)).to_have_text([str(player["score"]) for player in view["players"]])


def test_a_long_history_and_a_long_game_come_in_pages(site):
    page = site.visit("solo")
    expect(page.locator(".arena .tiles")).not_to_contain_text("?")
    page.goto(f"{site.url}#/player")
    player = site.netcat("Borrower")
    player.ask(f"RESUME {token_of(page)}")
    for guesses in [1] * 20 + [510]:
        for command in ("SET ate", *["SUBMIT atex"] * guesses, "AGAIN"):
            player.ask(command)
    page.reload()
    games = page.get_by_role("list", name="Finished games").get_by_role("link")
    expect(games).to_have_count(20)
    button(page, "Show older games").click()
    expect(games).to_have_count(21)
    games.first.click()
    button(page, "Last step").click()
    expect(scores(page)).to_have_text(["-510"])


def test_a_link_to_nothing_says_so(site):
    page = site.visit()
    for place, text in [
        ("/replay/0123456789", "No finished game is here"),
        ("/player/Nobody", "Nobody has that name"),
        ("/player", "Play a game, and it will be kept here"),
    ]:
        page.goto(f"{site.url}#{place}")
        expect(page.get_by_role("main")).to_contain_text(text)
    page.goto(f"{site.url}#/constructor")
    expect(heading(page, "What shall we play?")).to_be_visible()
