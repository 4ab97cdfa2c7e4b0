"""A game that has no screen of its own."""

import os
import sys
from contextlib import closing

import pytest

from tests.browser.entering import take_over
from tests.browser.playing import button, heading, results
from tests.browser.site import Site, expect
from tests.browser.test_screens import faults_of
from tests.live.processes import ROOT


@pytest.fixture
def site(chromium, launch):
    command = [sys.executable, "-m", "tests.browser.fifth_game", 0, "--web", 0]
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    server = launch(*command, "--interface", "127.0.0.1", env=environment)
    with closing(Site(chromium, server)) as site:
        yield site
    assert site.faults == []


def test_it_is_played_explained_and_replayed_from_its_verbs_and_text(axe, site):
    page, ann = site.visit(), site.netcat("Ann")
    room = take_over(site, page, "Bob", "NEW COUNTDOWN stones=5")
    expect(heading(page, "Countdown")).to_be_visible()
    expect(page.locator(".lobby")).to_contain_text("tones: 5")
    expect(page.get_by_role("button", name="bot")).to_have_text(
        ["Add an easy bot", "Add a waiting bot"]
    )
    ann.ask(f"JOIN {room}")
    expect(page.get_by_role("button", name="bot")).to_have_count(0)
    button(page, "Rules").click()
    expect(page.get_by_role("dialog")).to_contain_text("Whoever takes the last one wins.")
    page.keyboard.press("Escape")
    button(page, "Start the game").click()

    box, left = page.get_by_label("Take: number"), 5
    expect(page.locator(".plain-game")).to_contain_text("5 left.")
    if ann.view["turn"] == 1:
        left -= ann.ask("TAKE 1")["points"]
    expect(heading(page, "Your turn")).to_be_visible()
    box.fill("9")
    box.press("Enter")
    expect(page.get_by_text("Take 1, 2 or 3 stones.", exact=True)).to_be_visible()
    box.fill(str(left - 2))
    button(page, "Take").click()
    expect(page.get_by_text(f"You took {left - 2}.")).to_be_visible()
    assert faults_of(page, axe) == []

    box.fill("1")
    box.press("Enter")
    expect(page.get_by_text("Wait for your turn.")).to_be_visible()
    ann.ask("TAKE 1")
    expect(page.get_by_role("log", name="Moves")).to_contain_text("Ann took 1.")
    expect(page.get_by_text("Wait for your turn.")).to_be_hidden()
    box.press("Enter")
    expect(results(page)).to_contain_text("You win!")

    button(page, "Replay").click()
    expect(heading(page, "Countdown replay")).to_be_visible()
    button(page, "Last step").click()
    expect(page.locator(".earlier")).to_contain_text("Bob took 1.")
