"""The screen of a host who has no seat."""

import pytest

from tests.browser.entering import host_a_class
from tests.browser.playing import button, confirm, heading, results, word_box
from tests.browser.site import expect

PROJECTORS = [{"width": 1280, "height": 720}, {"width": 1920, "height": 1080}]
OUT_OF_SIGHT = """() => [...document.querySelectorAll(
        ".large > *, .seats li, .live-standings li, .stage .button, .arena, .comb, .felt"
    )]
    .filter((node) => node.getBoundingClientRect().bottom > innerHeight)
    .map((node) => node.outerHTML)"""


def check_fit(page):
    for size in PROJECTORS:
        page.set_viewport_size(size)
        assert page.evaluate(OUT_OF_SIGHT) == [], size


def pupils_in(site, room, count):
    pupils = [site.netcat(f"Pupil{number}") for number in range(count)]
    for pupil in pupils:
        pupil.ask(f"JOIN {room}")
    return pupils


def standings(page):
    return page.get_by_role("list", name="Standings").get_by_role("listitem")


def test_a_full_class_races_on_one_screen(site):
    page = site.visit()
    room = host_a_class(site, page, "TLM substring=ear seconds=3600")
    expect(button(page, "Start the game")).to_be_disabled()
    expect(page.get_by_role("img", name=f"Room code: {' '.join(room)}")).to_be_visible()
    expect(page.get_by_role("img", name="QR code")).to_be_visible()
    expect(page.locator(".address")).to_contain_text(f"#{room}")
    pupils = pupils_in(site, room, 50)
    expect(heading(page, "50 players here")).to_be_visible()
    expect(button(page, "Add an easy bot")).to_be_hidden()
    check_fit(page)

    button(page, "Start the game").click()
    expect(page.get_by_role("img", name="The letters: E A R")).to_be_visible()
    pupils[41].ask("SUBMIT pearl")
    expect(standings(page).first).to_have_text("1Pupil411")
    expect(standings(page)).to_have_count(50)
    expect(word_box(page)).to_be_hidden()
    expect(page.get_by_text("Watching")).to_be_hidden()
    check_fit(page)
    page.reload()
    expect(standings(page)).to_have_count(50)


def test_the_host_reveals_the_answers_and_sets_a_new_puzzle(site):
    page = site.visit()
    room = host_a_class(site, page, "BEE pangram=playing center=a")
    pupils = pupils_in(site, room, 40)
    pupils[2].ask("SUBMIT playing")
    for word in ("plan", "gala", "pagan", "plain", "pail", "nail", "gain", "pain", "lain"):
        pupils[3].ask(f"SUBMIT {word}")
    expect(heading(page, "10 words found")).to_be_visible()
    expect(standings(page).nth(1)).to_have_text("2Pupil214")
    check_fit(page)
    button(page, "Show the answers").click()
    confirm(page, "End the puzzle")
    expect(page.locator(".missed")).to_contain_text("align")
    check_fit(page)
    expect(button(page, "Download results")).to_be_visible()
    button(page, "New puzzle").click()
    expect(heading(page, "0 words found")).to_be_visible()


@pytest.mark.parametrize(("game", "sign"), [("CHAIN", ".arena"), ("HEARTS", ".felt")])
def test_the_host_adds_bots_and_starts_a_game_of_turns(site, game, sign):
    page = site.visit()
    room = host_a_class(site, page, f"{game} seconds=3600")
    expect(button(page, "Start the game")).to_be_disabled()
    (pupil,) = pupils_in(site, room, 1)
    button(page, "Add a hard bot").click()
    button(page, "Start the game").click()
    expect(page.locator(sign)).to_be_visible()
    expect(page.locator(".hand .card")).to_have_count(0)
    check_fit(page)
    button(page, "Manage").click()
    expect(button(page, "Remove Pupil0")).to_be_visible()
    if game == "HEARTS":
        expect(page.get_by_role("button", name="Remove")).to_have_count(1)  # It needs its bots.
    else:
        page.keyboard.press("Escape")
        pupil.ask("LEAVE")
        expect(results(page)).to_contain_text("HardBot wins")
        expect(button(page, "Rematch")).to_be_visible()
        button(page, "All games").click()
        expect(heading(page, "What shall we play?")).to_be_visible()
        page.go_back()
        expect(button(page, "Download results")).to_be_visible()
