"""Where a link leads, and what following it costs."""

import re
import time

from tests.browser.playing import button, confirm, guess, heading, results, room_of
from tests.browser.site import expect
from tests.browser.test_identity import HOME, arrive, close
from tests.browser.test_returning import chain_at_my_turn
from tests.live.processes import wait_until


def running_chain(site):
    ann, bob = site.netcat("Ann"), site.netcat("Bob")
    room = ann.ask("NEW CHAIN target=10 seconds=3600")["room"]
    bob.ask(f"JOIN {room}")
    ann.ask("START")
    return ann, room


def test_the_first_page_offers_a_sleeping_game_back(site):
    browser = site.browser()
    page = site.visit(browser=browser)
    button(page, "Play Spelling Bee").click()
    room = room_of(page)
    close(page)
    time.sleep(2.5)  # Asking the server whether it sleeps would wake it.
    page = site.visit(browser=browser)
    expect(page.get_by_text("A game of Spelling Bee is waiting")).to_be_visible()
    page.get_by_role("button", name="Continue as").click()
    assert room_of(page) == room
    page.get_by_role("link", name="tlm: all games").click()
    expect(page.get_by_text("Spelling Bee. The game is not finished.")).to_be_visible()
    page.get_by_role("link", name="Go back to it").click()
    assert room_of(page) == room


def test_a_link_is_checked_before_a_game_is_left_for_it(site):
    page, ann = chain_at_my_turn(site)
    room = room_of(page)
    page.goto(f"{site.url}#AAAAAA")
    expect(page.get_by_text("No room has that code")).to_be_visible()
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert room_of(page) == room

    cy = site.netcat("Cy")
    other = cy.ask("NEW HEARTS seconds=3600")["room"]
    cy.ask("START")
    page.goto(f"{site.url}#{other}")
    expect(page.get_by_role("dialog")).to_contain_text("The other room has no free seat now.")
    confirm(page, "Stay")
    guess(page, "eagle")
    assert ann.view["chain"] == ["apple", "eagle"]


def test_a_running_race_is_joined_from_the_list(site):
    ann = site.netcat("Ann")
    room = ann.ask("NEW TLM substring=ear seconds=3600")["room"]
    ann.ask("BOT")
    ann.ask("START")
    page = site.visit()
    page.get_by_role("link", name=f"Join {room}").click()
    guess(page, "rehearsals")


def test_a_link_to_a_finished_room_gets_a_bots_seat_in_the_rematch(site):
    ann = site.netcat("Ann")
    room = ann.ask("NEW CHAIN target=10 seconds=3600")["room"]
    for command in (*["BOT"] * 4, "START", "SUBMIT abracadabra"):
        ann.ask(command)
    page = site.visit()
    page.get_by_role("link", name=f"Join {room}").click()
    expect(results(page)).to_be_visible()
    page.reload()
    expect(results(page)).to_be_visible()
    ann.ask("AGAIN")
    assert [player["bot"] for player in ann.view["players"]].count(False) == 2
    assert room_of(page) == room


def test_a_latecomer_is_told_why_they_watch_and_stays_queued_after_a_reload(site):
    ann, room = running_chain(site)
    page = site.visit()
    expect(page.get_by_role("link", name=f"Watch {room}")).to_be_visible()
    expect(page.get_by_role("link", name=f"Join {room}")).to_have_count(0)
    page.goto(f"{site.url}#{room}")
    expect(page.get_by_text("This game has begun, so you are watching.")).to_be_visible()
    page.get_by_role("button", name=re.compile("Play next game")).click()
    wait_until(lambda: ann.view["queued"])
    page.reload()
    expect(heading(page, "Ann\u2019s turn")).to_be_visible()
    assert len(ann.view["queued"]) == 1


def test_a_watch_link_shows_no_hand_and_costs_no_seat(site):
    browser, ann = site.browser(), site.netcat("Ann")
    room = ann.ask("NEW HEARTS level=2 seconds=3600")["room"]
    page = arrive(site, room, "Holder", browser)
    ann.hear("seated")
    ann.ask("START")
    hand = page.locator(".hand .card")
    expect(hand).to_have_count(13)

    projector = site.visit(f"{room}/watch", browser, named=False)
    page.goto(f"{site.url}#{room}/watch")
    for act, tab in ((None, projector), (projector.reload, projector), (None, page)):
        if act:
            act()
        expect(tab.get_by_text("Watching", exact=True)).to_be_visible()
        expect(tab.locator(".hand .card")).to_have_count(0)
    assert not [push for push in ann.pushes if push["event"] == "dropped"]
    assert ann.view["players"][1]["connected"]

    page.reload()
    expect(page.get_by_text("Watching", exact=True)).to_be_visible()
    expect(hand).to_have_count(0)
    page.get_by_role("link", name="Go back to it").click()
    expect(hand).to_have_count(13)
    wait_until(lambda: len(ann.view["watchers"]) == 1)

    projector.get_by_role("link", name="tlm: all games").click()
    expect(heading(projector, "Continue as Holder")).to_be_visible()
    expect(projector.get_by_text("Or carry on as")).to_have_count(0)


def test_all_games_does_not_hand_a_hosted_room_to_a_pupil(site):
    page, pupil = site.visit(), site.netcat("Pupil1")
    button(page, "Word Chain with friends").click()
    page.get_by_text("More options").click()
    page.get_by_label("I stay the host").check()
    page.locator(".boxes [type=number]").first.fill("5")
    button(page, "Open a room").click()
    room = room_of(page)
    pupil.ask(f"JOIN {room}")
    button(page, "Start the game").click()
    guess(page, "abracadabra")
    button(page, "All games").click()
    expect(heading(page, HOME)).to_be_visible()
    assert not pupil.view["hosting"]
    page.get_by_role("link", name="Go back to it").click()
    expect(button(page, "Download results")).to_be_visible()
