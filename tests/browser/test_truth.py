"""A screen says only what is true, offers only what can work, and keeps its controls in sight."""

import re

from tests.browser.entering import take_over, unique
from tests.browser.playing import button, guess, heading, say, word_box
from tests.browser.site import DESKTOP, PHONE, expect
from tests.live.processes import ROOT

SIDEWAYS = {"width": 740, "height": 360}
COVERED_BY_TOAST = """() => {
    const toast = document.querySelector("#toast p").getBoundingClientRect();
    return [...document.querySelectorAll("a, button, input")].filter((node) => {
        const box = node.getBoundingClientRect();
        return box.left < toast.right - 1 && box.right > toast.left + 1
            && box.top < toast.bottom - 1 && box.bottom > toast.top + 1;
    }).map((node) => node.outerHTML);
}"""
SHOWN_AS_SENT = """async (codes) => {
    const {refusal} = await import("./js/wording.js");
    return codes.filter((error) => refusal({error, text: "Error: As sent."}) === "As sent.");
}"""


def verdict(page):
    return page.locator(".verdict span")


def test_wait_for_your_turn_goes_when_the_turn_comes(site):
    ann, page = site.netcat("Ann"), site.visit()
    take_over(site, page, unique("Bob"), f"JOIN {ann.ask('NEW CHAIN seconds=3600')['room']}")
    ann.ask("START")
    word_box(page).fill("eagle")
    word_box(page).press("Enter")
    expect(verdict(page)).to_have_text("Wait for your turn.")
    ann.ask("SUBMIT apple")
    expect(verdict(page)).to_have_text("")
    guess(page, "zebra", "does not start with E. \u22121 point.")


def test_not_connected_goes_on_reconnecting_and_no_chat_means_no_chat_button(own_site):
    page = own_site.visit()
    take_over(own_site, page, "Ann", "NEW BEE pangram=playing center=a")
    own_site.server.kill()
    expect(page.get_by_text("Reconnecting")).to_be_visible()
    word_box(page).fill("plan")
    word_box(page).press("Enter")
    say(page, "hello")
    page.get_by_text("Hints").click()
    shown = page.get_by_text("Not connected").filter(visible=True)
    expect(shown).to_have_count(3)
    own_site.start("--no-chat")
    expect(shown).to_have_count(0)
    expect(word_box(page)).to_have_value("plan")
    expect(page.get_by_text("common words left")).to_be_visible()

    button(page, "Manage").click()
    expect(button(page, "Download results")).to_be_visible()
    expect(page.get_by_role("button", name="Turn chat")).to_have_count(0)


def test_a_lobby_offers_only_what_can_work(site):
    page = site.visit()
    take_over(site, page, unique("Host"), "NEW CHAIN")
    expect(button(page, "Start the game")).to_be_disabled()
    expect(page.get_by_text("The game needs 1 more player.")).to_be_visible()
    for seats in range(2, 6):
        button(page, "Add an easy bot").click()
        expect(page.locator(".seats li")).to_have_count(seats)
    expect(page.get_by_role("button", name="Add")).to_have_count(0)
    expect(button(page, "Start the game")).to_be_focused()


def test_todays_daily_offers_neither_answers_nor_replay(site):
    page = site.visit()
    take_over(site, page, unique("Daily"), "NEW BEE daily")
    expect(word_box(page)).to_be_visible()
    expect(button(page, "Show the answers")).to_be_hidden()
    expect(button(page, "Replay")).to_be_hidden()


def test_an_announcement_lasts_until_it_is_dismissed(site):
    page = site.visit()
    site.operator().ask("ANNOUNCE Lunch is at noon.")
    expect(page.locator("#bulletin")).to_contain_text("Lunch is at noon.")
    page.reload()
    button(page, "Dismiss").click()
    page.reload()
    expect(page.get_by_role("heading", level=1)).to_be_visible()
    expect(page.locator("#bulletin")).to_be_empty()


def test_enter_sends_letters_that_were_clicked_wherever_the_focus_was(site):
    page = site.visit()
    take_over(site, page, unique("Ann"), "NEW BEE pangram=playing center=a")
    places = {
        "plan": button(page, "Rules"),
        "gala": page.get_by_role("textbox", name="Message"),
        "pail": page.get_by_role("heading", level=1),
    }
    for word, place in places.items():
        place.focus()
        for letter in word:
            page.locator("button.cell").get_by_text(letter).click()
        page.keyboard.press("Enter")
        expect(verdict(page)).to_contain_text(f"“{word}” is valid")
    guess(page, "wish", "does not use the centre letter")
    guess(page, "wasp", "uses W and S, which are not in this puzzle.")


def test_a_half_typed_word_stays_in_its_round(site):
    page = site.visit()
    take_over(site, page, unique("Ann"), "NEW TLM rounds=9 seconds=1.5 pace=0")
    button(page, "Start the game").click()
    word_box(page).fill("halfw")
    expect(word_box(page)).to_have_value("")
    expect(page.locator(".scoreboard b")).to_have_text("0")


def test_the_hand_is_in_sight_and_no_toast_covers_a_control(site):
    page = site.visit()
    take_over(site, page, unique("Ann"), "NEW HEARTS level=2 seconds=3600", "START")
    expect(heading(page, "Choose 2 cards")).to_be_visible()
    for size in (SIDEWAYS, PHONE, DESKTOP):
        page.set_viewport_size(size)
        button(page, "Pass 2 cards").click(force=True)
        expect(page.locator("#toast")).to_have_text("First choose 2 cards.")
        assert page.evaluate(COVERED_BY_TOAST) == [], size
        assert page.evaluate("scrollY") == 0
        for part in (".hand", ".felt", ".prompt"):
            expect(page.locator(part)).to_be_in_viewport(ratio=1)
    page.locator(".hand .card").last.click()
    assert page.locator("#toast").inner_text() == ""


def test_a_word_game_fits_a_phone_on_its_side(site):
    page = site.visit(viewport=SIDEWAYS)
    for commands, letters in [
        (["NEW BEE"], ".comb"),
        (["NEW CHAIN", "BOT", "START"], ".arena .tiles"),
        (["NEW TLM", "START"], ".arena .tiles"),
    ]:
        take_over(site, page, unique("Ann"), *commands)
        for part in (letters, ".guess"):
            expect(page.locator(part)).to_be_in_viewport(ratio=1)
        assert page.evaluate("scrollY") == 0


def test_the_page_words_every_documented_error_that_needs_no_detail(site):
    manual = (ROOT / "docs/protocol.md").read_text()
    table = manual.partition("### Errors")[2].partition("\n## ")[0]
    cells = re.findall(r"^\| (`.*?) \|", table, re.MULTILINE)[1:]
    codes = re.findall(r"`(\w+)`", " ".join(cells))
    assert len(codes) > 50
    as_sent = site.visit().evaluate(SHOWN_AS_SENT, codes)
    assert sorted(as_sent) == ["bad_arguments", "bad_option", "banned"]
