"""What holds on every screen."""

import pytest

from tests.browser.playing import button, heading
from tests.browser.screens import LONGEST_NAME, WALKS
from tests.browser.site import DESKTOP, PHONE, expect

VIOLATIONS = """async () => {
    const {violations} = await axe.run({preload: false, resultTypes: ["violations"]});
    return violations
        .filter(({impact}) => impact === "serious" || impact === "critical")
        .flatMap(({id, nodes}) => nodes.map(({html}) => `${id}: ${html}`));
}"""
OVERFLOW = """() => Math.max(...[document.documentElement, ...document.querySelectorAll("dialog")]
    .map((node) => node.scrollWidth - node.clientWidth))"""

# The pictures of the games on the first page are not for reading.
SMALL_TEXT = """() => [...document.querySelectorAll("body :not(.picture *, .unseen, .unseen *)")]
    .filter((node) => [...node.childNodes].some(({data}) => data?.trim()))
    .filter((node) => node.checkVisibility() && parseFloat(getComputedStyle(node).fontSize) < 12)
    .map((node) => `${getComputedStyle(node).fontSize}: ${node.outerHTML}`)"""


def faults_of(page, axe):
    if not page.evaluate("'axe' in window"):
        page.evaluate(axe)
    faults = []
    for theme, size in (("dark", PHONE), ("light", DESKTOP)):
        page.set_viewport_size(size)
        page.emulate_media(color_scheme=theme)
        expect(page.locator("html")).to_have_attribute("data-theme", theme)
        if overflow := page.evaluate(OVERFLOW):
            faults.append(f"{overflow} px too wide at {size}")
        faults += [f"too small at {size}: {text}" for text in page.evaluate(SMALL_TEXT)]
        faults += [f"{theme}: {violation}" for violation in page.evaluate(VIOLATIONS)]
    return faults


@pytest.mark.parametrize("walk", WALKS)
def test_every_screen_is_accessible_and_fits_a_phone(axe, site, walk):
    page = site.visit()
    for screen in walk(site, page, site.netcat(LONGEST_NAME)):
        assert faults_of(page, axe) == [], screen


def test_so_is_the_door(axe, own_site):
    own_site.server.kill()
    own_site.start("--password", "sesame")
    page = own_site.visit()
    expect(heading(page, "has a password")).to_be_visible()
    assert faults_of(page, axe) == []


def test_the_chosen_theme_outlasts_a_reload(site):
    page = site.visit(color_scheme="light")
    button(page, "Dark theme").click()
    page.reload()
    expect(button(page, "Dark theme")).to_have_attribute("aria-pressed", "true")
    expect(page.locator("html")).to_have_css("color-scheme", "dark")


def test_each_game_starts_in_one_click_and_has_rules_without_commands(site):
    for title, sign, rule in [
        ("Three Letter Match", ".arena .tile", "Showing the answers ends the round"),
        ("Word Chain", ".mine", "Each word starts with the last letter"),
        ("Spelling Bee", "button.cell", "Every word uses the centre letter."),
        ("Hearts", ".hand .card", "The standard game passes 3 cards"),
    ]:
        page = site.visit()
        button(page, f"Play {title}").click()
        expect(page.locator(sign).first).to_be_visible()
        button(page, "Rules").click()
        expect(heading(page, f"How to play {title}")).to_be_visible()
        rules = page.locator(".rules").inner_text()
        assert rule in rules
        assert not [word for word in ("SUBMIT", "JOIN", "HELP", "=", "capitals") if word in rules]
