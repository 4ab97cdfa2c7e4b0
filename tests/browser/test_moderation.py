"""What a player, a host and the operator can do about other people."""

import csv
import os

from tests.browser.playing import (
    account_button,
    be_operator,
    button,
    confirm,
    heading,
    log_in,
    open_room,
    submit,
)
from tests.browser.site import ADMIN_TOKEN, expect
from tests.browser.test_rooms import MARKUP, messages


def test_anyone_can_ignore_but_only_a_host_can_do_more(site):
    ann = site.netcat("Ann")
    page = site.visit(ann.ask("NEW CHAIN")["room"])
    button(page, "People").click()
    button(page, "Ignore Ann").click()
    expect(button(page, "Unignore Ann")).to_be_focused()
    expect(page.get_by_role("dialog").get_by_role("button")).to_have_count(2)  # And Close.
    ann.ask("SAY unheard")
    page.keyboard.press("Enter")
    expect(button(page, "Ignore Ann")).to_be_visible()
    ann.ask("SAY heard")
    expect(messages(page).locator("bdi")).to_have_text(["heard"])

    ann.ask(f"KICK {account_button(page).inner_text()}")
    expect(page.get_by_text("The host removed you")).to_be_visible()
    expect(heading(page, "What shall we play?")).to_be_visible()
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_a_host_stops_the_chat_removes_people_and_downloads_the_results(site):
    page = site.visit()
    room = open_room(site, page, "CHAIN seconds=3600")
    ann, bob, eve = map(site.netcat, ("Ann", "Bob", "Eve"))
    for guest, way in ((ann, "JOIN"), (bob, "JOIN"), (eve, "WATCH")):
        guest.ask(f"{way} {room}")
    button(page, "Manage").click()
    button(page, "Turn chat off").click()
    assert ann.hear("chat_set")["view"]["chat"] is False
    expect(page.get_by_label("Message", exact=True)).to_be_disabled()
    expect(page.get_by_text("Chat is off here.")).to_be_visible()
    button(page, "Turn chat on").click()
    expect(page.get_by_label("Message", exact=True)).to_be_enabled()

    button(page, "Remove Bob").click()
    confirm(page, "Remove")
    expect(button(page, "Remove Bob")).to_have_count(0)
    button(page, "Remove Eve").click()
    confirm(page, "Remove")
    assert all("removed you" in gone.hear("room_closed")["text"] for gone in (bob, eve))

    page.keyboard.press("Escape")
    button(page, "Start the game").click()
    ann.hear("started")
    ann.ask("LEAVE")
    with page.expect_download() as download:
        button(page, "Download results").click()
    assert download.value.suggested_filename == f"results-{room}.csv"
    rows = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert [(row["name"], row["place"]) for row in rows] == [
        (account_button(page).inner_text(), "1"),
        ("Ann", "2"),
    ]


def test_the_operator_announces_resets_bans_and_erases(site):
    site.account("Olive").close()
    olive, page = site.visit(), site.visit("/operator")
    log_in(olive, "Olive")
    submit(page, {"Operator\u2019s token": "wrong"})
    expect(page.get_by_role("alert")).to_contain_text("not the operator's token")
    be_operator(page)

    submit(page, {"Message": MARKUP})
    expect(olive.locator("#bulletin bdi")).to_have_text(MARKUP)
    button(olive, "Dismiss").click()
    expect(olive.locator("#bulletin")).to_be_empty()

    submit(page, {"Player": "Olive"})
    confirm(page, "Reset")
    password = page.get_by_label("New password").input_value()
    page.keyboard.press("Escape")
    expect(account_button(page)).to_have_text("Name or log in")
    button(olive, "Log in").click()
    submit(olive, {"Name": "Olive", "Password": password})
    expect(account_button(olive)).to_have_text("Olive")

    submit(page, {"Name or address": "Olive"})
    expect(olive.get_by_text("banned your name")).to_be_visible()
    button(page, "Unban olive").click()
    expect(page.get_by_role("list", name="Bans")).to_have_text("Nobody is banned.")
    button(olive, "Try again").click()
    expect(olive.locator("body")).to_have_attribute("data-connection", "open")
    expect(account_button(olive)).to_have_text("Olive")

    page.get_by_label("Player").fill("Olive")
    button(page, "Erase player").click()
    confirm(page, "Erase")
    button(olive, "Start afresh").click()
    expect(account_button(olive)).to_have_text("Name or log in")


def test_the_operator_outlasts_a_restart_and_a_banned_address_is_not_retried(own_site):
    def restart():
        own_site.server.kill()
        own_site.start(env=os.environ | {"TLM_ADMIN_TOKEN": ADMIN_TOKEN})

    restart()
    page = own_site.visit("/operator")
    be_operator(page)
    restart()
    expect(page.locator("body")).to_have_attribute("data-connection", "open")
    submit(page, {"Name or address": "127.0.0.1"})
    expect(page.get_by_text("That covers your own address")).to_be_visible()
    banned = own_site.browser().new_page()
    banned.goto(own_site.url)
    expect(banned.get_by_text("your address is banned")).to_be_visible()
    expect(banned.locator("body")).to_have_attribute("data-connection", "banned")

    button(page, "Shut down the server").click()
    confirm(page, "Shut down")
    assert own_site.server.finish() == 0
