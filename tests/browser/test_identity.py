"""Who a tab is: shared computers, second tabs, accounts, and arriving by a link."""

import json

from tests.browser.playing import (
    account_button,
    button,
    guess,
    heading,
    log_in,
    room_of,
    submit,
    token_of,
)
from tests.browser.site import PASSWORD, expect

HOME = "What shall we play?"
KEEP = "Keep me signed in"
REMEMBERED = "JSON.stringify({...localStorage})"


def arrive(site, room, name, browser=None):
    page = site.visit(room, browser, named=False)
    submit(page, {"Your name": name})
    expect(account_button(page)).to_have_text(name)
    expect(page.locator(".room")).to_be_visible()  # The name shows before the page has joined.
    return page


def close(page):
    page.goto("about:blank")  # Unlike closing, this waits until the page has gone.


def test_the_next_person_at_a_shared_computer_starts_clean(site):
    browser, ann = site.browser(), site.netcat("Ann")
    room = ann.ask("NEW CHAIN seconds=3600")["room"]
    close(arrive(site, room, "Earlier", browser))

    page = site.visit(room, browser, named=False)
    expect(heading(page, "Continue as Earlier, or someone else?")).to_be_visible()
    expect(page.get_by_text("A game of Word Chain is waiting for Earlier.")).to_be_visible()
    page.reload()
    expect(heading(page, "Continue as Earlier")).to_be_visible()
    assert [player["connected"] for player in ann.view["players"]] == [True, False]
    button(page, "Someone else").click()
    submit(page, {"Your name": "Later"})
    expect(page.locator(".seats li")).to_have_count(3)
    assert [player["name"] for player in ann.view["players"]] == ["Ann", "Earlier", "Later"]
    page.reload()
    expect(page.get_by_text("Waiting for Ann")).to_be_visible()


def test_a_second_tab_takes_the_player_only_on_request(site):
    browser = site.browser()
    room = site.netcat("Ann").ask("NEW BEE pangram=playing center=a")["room"]
    first = arrive(site, room, "Twotabs", browser)
    second = site.visit(browser=browser)
    expect(second.get_by_text("this one takes over")).to_be_visible()
    guess(first, "plan")
    button(second, "Continue as Twotabs").click()
    guess(second, "gala")
    expect(first.get_by_text("playing in another window")).to_be_visible()


def test_a_page_that_anyone_may_read_asks_nothing_and_resumes_nobody(site):
    browser = site.browser()
    close(arrive(site, site.netcat("Ann").ask("NEW CHAIN")["room"], "Reader", browser))
    page = site.visit("/top", browser)
    expect(heading(page, "Leaderboards")).to_be_visible()
    assert token_of(page) is None
    page.get_by_role("link", name="Your games").click()
    expect(heading(page, "Continue as Reader")).to_be_visible()


def test_an_account_outlasts_its_tab_only_if_its_owner_asks(site):
    site.account("Keeper").close()
    browser = site.browser()
    page = site.visit(browser=browser)
    log_in(page, "Keeper")
    page.reload()
    expect(account_button(page)).to_have_accessible_name("Keeper: your account")
    assert "Keeper" not in page.evaluate(REMEMBERED)
    close(page)

    page = site.visit(browser=browser)
    expect(heading(page, HOME)).to_be_visible()
    account_button(page).click()
    expect(page.get_by_text("Or carry on as")).to_have_count(0)
    button(page, "Log in").click()
    page.get_by_label(KEEP).check()
    submit(page, {"Name": "Keeper", "Password": PASSWORD})
    expect(page.get_by_text("Welcome back")).to_be_visible()
    page.reload()
    close(page)

    page = site.visit(browser=browser)
    button(page, "Continue as Keeper").click()
    expect(account_button(page)).to_have_accessible_name("Keeper: your account")


def test_registering_asks_the_same(site):
    for name, keep in (("Forgotten", False), ("Remembered", True)):
        page = site.visit()
        account_button(page).click()
        button(page, "Register").click()
        expect(page.get_by_role("dialog")).to_have_count(1)
        page.get_by_label(KEEP).set_checked(keep)
        submit(page, {"Name": name, "Password": PASSWORD, "Password again": PASSWORD})
        expect(page.get_by_text(f"{name} is yours")).to_be_visible()
        assert (token_of(page) in page.evaluate(REMEMBERED)) == keep


def test_a_stored_token_opens_no_account_whose_owner_did_not_ask(site):
    def record(player, name, **more):
        token = player.ask(f"NAME {name}")["token"]
        return {"token": token, "name": name, "room": None, "heldUntil": 0, **more}

    old = record(site.account("OldPage"), "OldPage")
    since = record(site.account("OnceGuest"), "OnceGuest", registered=False)
    page = site.visit()
    page.evaluate("list => localStorage['tlm:/:players'] = list", json.dumps([old, since]))
    page = site.visit(browser=page.context)
    expect(page.get_by_text("OldPage")).to_have_count(0)
    button(page, "Continue as OnceGuest").click()
    expect(heading(page, "Log in again as OnceGuest")).to_be_visible()
    assert json.loads(page.evaluate("localStorage['tlm:/:players']")) == []
    assert token_of(page) is None
    button(page, "Someone else").click()
    expect(heading(page, HOME)).to_be_visible()
    expect(account_button(page)).to_have_text("Name or log in")


def test_after_a_login_elsewhere_playing_here_asks_for_the_password(site):
    room = site.account("Roamer").ask("NEW BEE pangram=playing center=a")["room"]
    page = site.visit()
    log_in(page, "Roamer")
    site.netcat("Phone").ask(f"LOGIN Roamer {PASSWORD}")
    button(page, "Play here instead").click()
    expect(page.get_by_label("Password", exact=True)).to_be_focused()
    page.keyboard.type(f"{PASSWORD}\n")
    guess(page, "plan")
    assert room_of(page) == room


def test_a_link_asks_for_a_name_in_any_script_before_it_takes_a_seat(site):
    ann = site.netcat("Ann")
    page = site.visit(ann.ask("NEW CHAIN")["room"], named=False)
    for name, complaint in (("ann", "taken"), ("Admin", "name")):
        submit(page, {"Your name": name})
        expect(page.get_by_role("alert")).to_contain_text(complaint)
    assert len(ann.view["players"]) == 1
    submit(page, {"Your name": "Zoë Ł"})
    assert ann.hear("seated")["view"]["players"][1]["name"] == "Zoë_Ł"
    page.goto(f"{site.url}#/player/Zoë_Ł")
    expect(page.get_by_text("A guest, here since")).to_be_visible()
    expect(heading(page, "Zoë_Ł")).to_be_visible()


def test_someone_who_arrives_by_a_link_may_log_in_and_still_goes_there(site):
    owner = site.account("Linked")
    owner.ask("NEW BEE")
    room = site.netcat("Ann").ask("NEW CHAIN")["room"]
    page = site.visit(room, named=False)
    button(page, "Log in").click()
    submit(page, {"Name": "Linked", "Password": PASSWORD})
    expect(page.locator(".seats .nameplate")).to_have_text(["Ann host", "Linked you"])
