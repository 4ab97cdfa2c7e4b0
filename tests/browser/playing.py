"""What a player does on the page."""

import re

from tests.browser.site import expect
from tests.live.processes import wait_until


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def heading(page, name):
    return page.get_by_role("heading", name=name)


def word_box(page):
    return page.get_by_role("textbox", name="Your word")


def results(page):
    return page.get_by_role("region", name="Results")


def guess(page, word, verdict="is valid"):
    word_box(page).fill(word)
    word_box(page).press("Enter")
    expect(page.locator(".verdict")).to_contain_text(f"“{word}” {verdict}")


def say(page, text):
    page.get_by_role("textbox", name="Message").fill(text)
    page.keyboard.press("Enter")


def room_of(page):
    expect(page).to_have_url(re.compile("#[A-Z]{6}$"))
    return page.url.partition("#")[2]


def token_of(page):
    return page.evaluate("JSON.parse(Object.values(sessionStorage)[0])")


def hand_of(page):
    return page.locator(".hand .card").evaluate_all("cards => cards.map(c => c.dataset.card)")


def open_room(site, page, options):
    """A room with options that the page does not offer, and the page as its host."""
    opener = site.netcat("Opener")
    room = opener.ask(f"NEW {options}")["room"]
    page.goto(f"{site.url}#{room}")
    wait_until(lambda: len(opener.view["players"]) == 2)
    opener.close()
    return room


def tab_to(page, target):
    expect(target).to_be_visible()
    for _ in range(40):
        if target.evaluate("node => node === document.activeElement"):
            return
        page.keyboard.press("Tab")
    raise AssertionError(f"Tab never reaches {target}")
