"""Accounts, and a server's own password."""

from tests.browser.playing import (
    account_button,
    button,
    confirm,
    guess,
    heading,
    log_in,
    room_of,
    submit,
    token_of,
)
from tests.browser.site import PASSWORD, expect

STORED = "JSON.stringify([{...localStorage}, {...sessionStorage}])"


def test_an_account_is_registered_changed_and_left(site):
    page = site.visit()
    account_button(page).click()
    button(page, "Register").click()
    expect(page.get_by_role("dialog")).to_have_count(1)
    for name, first, second, complaint in [
        ("Reg", "short", "short", "at least 8"),
        ("Reg", PASSWORD, PASSWORD.upper(), "differ"),
        ("R", PASSWORD, PASSWORD, "A name is 2 to 20 letters, digits, _ or -."),
    ]:
        submit(page, {"Name": name, "Password": first, "Password again": second})
        expect(page.get_by_role("alert")).to_contain_text(complaint)
    expect(page.locator("[type=password]")).to_have_count(2)
    submit(page, {"Name": "Reg"})
    expect(account_button(page)).to_have_accessible_name("Reg: your account")

    page.goto(f"{site.url}#solo")
    page.reload()
    button(page, "Reg: your account").click()
    button(page, "Change password").click()
    new = {"New password": "another one", "New password again": "another one"}
    submit(page, {"Current password": "not this one", **new})
    expect(page.get_by_role("alert")).to_contain_text("do not match")
    submit(page, {"Current password": PASSWORD})
    expect(page.get_by_text("Your password is changed")).to_be_visible()
    assert "another one" not in page.evaluate(STORED)

    account_button(page).click()
    expect(page.get_by_text("Or carry on as")).to_have_count(0)
    button(page, "Log out").click()
    expect(account_button(page)).to_have_text("Name or log in")
    assert "Reg" not in page.evaluate(STORED)
    log_in(page, "Reg", "another one")


def test_logging_in_finds_the_seat_and_logs_the_last_browser_out(site):
    lou = site.account("Lou")
    room = lou.ask("NEW BEE pangram=playing center=a")["room"]
    first, second = site.visit(), site.visit()
    log_in(first, "Lou")
    guess(first, "plan")
    log_in(second, "Lou")
    guess(second, "gala")
    assert room_of(second) == room
    button(first, "Play here instead").click()
    expect(heading(first, "Log in again as Lou")).to_be_visible()

    account_button(second).click()
    button(second, "Log out").click()
    expect(heading(second, "What shall we play?")).to_be_visible()


def test_a_guest_who_followed_a_link_logs_in_and_stays_in_the_room(site):
    site.account("Pupil").close()
    page = site.visit(site.netcat("Ann").ask("NEW CHAIN")["room"])
    log_in(page, "Pupil")
    expect(page.locator(".seats .nameplate")).to_have_text(["Ann host", "Pupil you"])


def test_a_guest_gives_up_a_name(site):
    page = site.visit(site.netcat("Ann").ask("NEW CHAIN")["room"])
    token = token_of(page)
    account_button(page).click()
    button(page, "Give up this name").click()
    confirm(page, "Give it up")
    expect(heading(page, "What shall we play?")).to_be_visible()
    assert token not in page.evaluate(STORED)


def test_a_servers_password_is_asked_for_once_a_tab_and_when_it_changes(own_site):
    def restart(password):
        own_site.server.kill()
        own_site.start("--password", password)

    restart("open Sesame")
    page = own_site.visit("solo")
    submit(page, {"Server password": "open sesame"})
    expect(page.get_by_role("alert")).to_contain_text("not the password")
    page.keyboard.type("open Sesame\n")
    expect(page.locator(".arena .tiles")).not_to_contain_text("?")
    name = account_button(page).inner_text()
    page.reload()
    expect(heading(page, "Three Letter Match")).to_be_visible()

    restart("another")
    expect(page.get_by_role("alert")).to_have_text("The password has changed.")
    submit(page, {"Server password": "another"})
    expect(heading(page, "Three Letter Match")).to_be_visible()
    expect(account_button(page)).to_have_text(name)
