"""What a player does on the page."""

import re
from itertools import cycle

from tests.browser.site import ADMIN_TOKEN, PASSWORD, expect
from tests.harness import bundled_words
from tests.live.processes import wait_until
from tlm.games.bee.hive import Puzzle, hive_of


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


def bee_answers(page):
    """The common words of the puzzle that the page shows."""
    cells = page.locator("button.cell")
    expect(cells.first).not_to_be_empty()
    letters = cells.all_text_contents()
    return hive_of(bundled_words()).answers(Puzzle("".join(letters), letters[0]))


def say(page, text):
    page.get_by_role("textbox", name="Message").fill(text)
    page.keyboard.press("Enter")


def room_of(page):
    expect(page).to_have_url(re.compile("#[A-Z]{6}$"))
    return page.url.partition("#")[2]


def token_of(page):
    return page.evaluate("JSON.parse(sessionStorage['tlm:/:token'])")


def hand_of(page):
    return page.locator(".hand .card").evaluate_all("cards => cards.map(c => c.dataset.card)")


def open_room(site, page, options):
    """A room with options that the page does not offer, and the page as its host."""
    opener = site.netcat("Opener")
    room = opener.ask(f"NEW {options}")["room"]
    page.goto(f"{site.url}#{room}")
    expect(page.locator(".room")).to_be_visible()
    wait_until(lambda: len(opener.view["players"]) == 2)
    opener.close()
    return room


def submit(page, fields):
    """Fill the boxes with these labels, and press Enter in the last."""
    for label, text in fields.items():
        box = page.get_by_label(label, exact=True).and_(page.locator("input"))
        box.fill(text)
    box.press("Enter")


def account_button(page):
    return page.locator("#tools button").first


def log_in(page, name, password=PASSWORD):
    account_button(page).click()
    button(page, "Log in").last.click()
    expect(page.get_by_role("dialog")).to_have_count(1)
    submit(page, {"Name": name, "Password": password})
    expect(account_button(page)).to_have_accessible_name(f"{name}: your account")


def be_operator(page):
    submit(page, {"Operator\u2019s token": ADMIN_TOKEN})
    expect(heading(page, "Bans")).to_be_visible()


def confirm(page, answer):
    page.get_by_role("dialog").last.get_by_role("button", name=answer, exact=True).click()


def rated_chain(winner, loser):
    """A game on default options, played to its end. Returns its room."""
    room = winner.ask("NEW CHAIN")["room"]
    loser.ask(f"JOIN {room}")
    winner.ask("START")
    words = ["internationalization", "no", "overgeneralization", "nun", "nationalistically"]
    for player, word in zip(cycle([winner, loser]), words, strict=False):
        assert player.ask(f"SUBMIT {word}")["valid"]
    assert winner.view["phase"] == "over"
    return room


def tab_to(page, target):
    expect(target).to_be_visible()
    for _ in range(40):
        if target.evaluate("node => node === document.activeElement"):
            return
        page.keyboard.press("Tab")
    raise AssertionError(f"Tab never reaches {target}")
