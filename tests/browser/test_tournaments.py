"""A tournament, as its organiser, its players and its spectators see it."""

import re

from tests.browser.entering import take_over, unique, waiting_bot
from tests.browser.playing import button, confirm, guess, heading, rated_chain, room_of, submit
from tests.browser.site import expect
from tests.browser.test_projector import PROJECTORS
from tests.live.processes import wait_until

SLOW = "break=3600 seconds=3600"  # So that only the test moves things on.
SCROLLING = """() => [document.documentElement, ...document.querySelectorAll(
        ".tournament :is(.panel, .column, ol, ul)"
    )]
    .filter((node) => node.scrollHeight > node.clientHeight + 1)
    .map((node) => node.cloneNode().outerHTML)"""
# A table shows its result for a few seconds only, so the page notes it for the test.
NOTE_RESULTS = """() => new MutationObserver(() => {
    const results = document.querySelector(".results:not([hidden])");
    if (results) window.noted = results.innerText;
}).observe(document.body, {subtree: true, attributes: true})"""


def check_fit(page):
    for size in PROJECTORS:
        page.set_viewport_size(size)
        assert page.evaluate(SCROLLING) == [], size


def entrants(site, code, count):
    players = [site.netcat(unique("Pal")) for _ in range(count)]
    for player in players:
        player.ask(f"JOIN {code}")
    return players


def link(page, name):
    return page.get_by_role("link", name=name, exact=True)


def expect_table(page, code, where):
    expect(page.locator(".where")).to_contain_text(where)
    assert room_of(page) == code


def has_left(client, name):
    return next(row["left"] for row in client.ask("STANDINGS")["standings"] if row["name"] == name)


def test_an_organiser_runs_thirty_players_from_one_screen(site):
    page = site.visit()
    button(page, "Tournament").click()
    page.get_by_label("Five").check()
    submit(page, {"Rounds": "2", "Break, in seconds": "3600"})
    code = room_of(page)
    expect(button(page, "Start the tournament")).to_be_disabled()
    first, *_ = entrants(site, code, 30)
    assert (first.view["options"]["rounds"], first.view["tournament"]["rounds"]) == (5, 2)
    expect(heading(page, "30 players have entered")).to_be_visible()
    check_fit(page)

    button(page, "Start the tournament").click()
    expect(link(page, "Watch table 8")).to_be_visible()
    check_fit(page)
    link(page, "Watch table 1").click()
    expect(page.get_by_text("spectators see only the scores")).to_be_visible()
    page.reload()
    link(page, "Back to the standings").click()
    button(page, "Cut the round short").click()
    confirm(page, "Cut it short")
    expect(heading(page, "Round 2 of 2 is next")).to_be_visible()
    expect(page.get_by_role("timer")).to_be_visible()
    expect(page.get_by_text("Equal points are ranked by")).to_be_visible()
    check_fit(page)
    button(page, "Pause").click()
    expect(page.get_by_role("timer")).to_be_hidden()
    button(page, "Go on").click()
    expect(heading(page, re.compile("Round 2 of 2$"))).to_be_visible()
    button(page, "End the tournament").click()
    confirm(page, "End it")
    expect(page.get_by_role("list", name="Podium")).to_be_visible()
    check_fit(page)
    with page.expect_download() as download:
        button(page, "Download results").click()
    assert download.value.suggested_filename == f"results-{code}.csv"


def test_a_player_is_moved_about_and_leaves_only_on_purpose(site):
    chair, name = site.netcat(unique("Chair")), unique("Ann")
    code = chair.ask(f"TOURNAMENT BEE pangram=playing center=a {SLOW}")["room"]
    entrants(site, code, 1)
    chair.ask("START")
    page = site.visit(code, named=False)
    submit(page, {"Your name": name})
    expect(page.locator(".own-result")).to_contain_text("You play from round 2")

    # A table's own link, as someone might send it.
    expect(link(page, "Watch table 1")).to_be_visible()
    table = chair.ask("STANDINGS")["tables"][0]["room"]
    for place in (table, f"{table}/watch"):
        page.goto(f"{site.url}#{place}")
        link(page, "Back to the standings").click()
        assert room_of(page) == code
    link(page, "Watch table 1").click()
    expect(page.locator(".sealed")).to_be_visible()
    chair.ask("TOURNAMENT NEXT")
    expect(heading(page, "Round 2 of 3 is next")).to_be_visible()

    link(page, "Leaderboards").click()
    expect(heading(page, "Leaderboards")).to_be_visible()
    chair.ask("START")
    expect_table(page, code, "Round 2 of 3, table")
    expect(page.get_by_role("timer")).to_be_visible()
    expect(button(page, "Invite")).to_be_hidden()
    page.go_back()
    link(page, "Go back to it").click()
    page.reload()
    expect_table(page, code, "Round 2 of 3, table")
    button(page, "Leave").click()
    expect(page.get_by_role("dialog")).to_contain_text("0 points for this round")
    chair.ask("TOURNAMENT NEXT")
    expect(page.locator(".own-result")).to_contain_text("Round 2 earned you")
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert not has_left(chair, name)
    button(page, "Leave").click()
    confirm(page, "Leave the tournament")
    expect(heading(page, "What shall we play?")).to_be_visible()
    assert has_left(chair, name)


def test_an_organiser_who_plays_comes_back_after_a_crash_and_runs_it_from_the_table(own_site):
    page = own_site.visit()
    code = take_over(own_site, page, "Chair", f"TOURNAMENT TLM substring=ear play {SLOW}")
    entrants(own_site, code, 1)
    projector = own_site.visit(f"{code}/watch")
    button(page, "Start the tournament").click()
    guess(page, "heart")
    link(projector, "Watch table 1").click()
    expect(projector.locator(".sealed")).to_be_visible()
    own_site.server.kill()
    expect(page.get_by_text("Reconnecting")).to_be_visible()
    own_site.start()
    for each in (page, projector):
        each.evaluate("dispatchEvent(new Event('online'))")  # It then tries again at once.
        expect(each.locator("body")).to_have_attribute("data-connection", "open")
    expect_table(page, code, "Round 1 of 3, table 1")
    guess(page, "pearl")
    expect(projector.get_by_role("row", name="Chair")).to_contain_text("2")
    expect(projector.get_by_text("pearl")).to_have_count(0)

    button(page, "Manage").click()
    button(page, "Pause").click()
    expect(button(page, "Go on")).to_be_visible()
    button(page, "End the tournament").click()
    confirm(page, "End it")
    expect(heading(page, "You win the tournament!")).to_be_visible()
    expect(projector.get_by_role("list", name="Podium")).to_contain_text("Chair")
    assert projector.url.endswith(f"#{code}/watch")


def test_a_finished_table_offers_no_rematch(site):
    page = site.visit()
    code = take_over(site, page, unique("Chair"), f"TOURNAMENT CHAIN target=5 play {SLOW}")
    (rival,) = entrants(site, code, 1)
    button(page, "Start the tournament").click()
    expect(heading(page, "as many turns")).to_be_visible()
    rival.hear("moved")
    page.evaluate(NOTE_RESULTS)
    rival.ask("LEAVE")
    text = wait_until(lambda: page.evaluate("window.noted"))
    assert "The standings come next" in text
    assert not [offer for offer in ("Rematch", "Replay", "All games") if offer in text]


def test_a_player_whose_time_ran_out_takes_their_seat_back(site):
    page = site.visit()
    options = "HEARTS level=2 seconds=0.2 pace=10 play"  # Slow bots keep the game from ending.
    code = take_over(site, page, unique("Chair"), f"TOURNAMENT {options}")
    (rival,) = entrants(site, code, 1)
    button(page, "Start the tournament").click()
    button(page, "I\u2019m back").click()
    assert rival.hear("returned")


def test_a_host_seats_a_waiting_bot(site):
    name, page = unique("Robo"), site.visit()
    bot = waiting_bot(site, name, "CHAIN")
    button(page, "Word Chain with friends").click()
    button(page, "Open a room").click()
    button(page, "Add a waiting bot").click()
    button(page, f"Add {name}").click()
    bot.ask(f"JOIN {bot.hear('invited')['room']}")
    expect(page.get_by_text(f"You added {name}.")).to_be_visible()
    expect(page.locator(".seats .nameplate").last).to_have_text(f"{name} bot")
    page.goto(f"{site.url}#/player/{name}")
    expect(page.locator(".page .bot-badge")).to_be_visible()
    bot.ask("LEAVE")
    rated_chain(bot, waiting_bot(site, unique("Robo"), "CHAIN"))
    link(page, "Leaderboards").click()
    expect(page.get_by_role("table", name="Word Chain, among bots")).to_contain_text(name)
