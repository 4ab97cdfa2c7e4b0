"""The daily puzzle's pages, definitions, and the answers of a solo round."""

from tests.browser.playing import bee_answers, button, guess, heading, open_room, results
from tests.browser.site import expect


def test_a_past_day_is_played_kept_and_shown_with_its_answers(site):
    page = site.visit("/daily/2026-03-14")
    button(page, "Play").click()
    answers = bee_answers(page)
    guess(page, answers[0], "is ")
    page.get_by_role("link", name="tlm: all games").click()
    button(page, "Play Word Chain").click()  # It leaves the daily, with no warning.
    expect(heading(page, "Your turn")).to_be_visible()

    page.goto(f"{site.url}#/daily/2026-03-14")
    day = page.locator(".day[aria-current]")
    expect(day).to_have_class("day later")
    expect(page.locator(".days li")).to_have_count(31)
    button(page, "Answers").click()
    expect(page.locator("dialog .found li")).to_contain_text([answers[0]])
    expect(page.locator("dialog .missed li")).to_have_count(len(answers) - 1)
    page.keyboard.press("Escape")
    button(page, "Open").click()
    button(page, "Leave the game").click()
    expect(page.locator(".found li")).to_contain_text([answers[0]])
    button(page, "Show the answers").click()
    button(page, "End the puzzle").click()
    button(page, "Today\u2019s puzzle").click()
    expect(button(page, "Yesterday\u2019s answers")).to_be_visible()


def test_todays_result_is_on_the_first_page_and_is_copied_without_a_spoiler(site):
    page = site.visit(permissions=["clipboard-read", "clipboard-write"])
    button(page, "Today\u2019s Spelling Bee").click()
    guess(page, word := bee_answers(page)[0], "is ")
    button(page, "Share").click()
    button(page, "Copy").click()
    expect(page.get_by_text("Copied.")).to_be_visible()
    copied = page.evaluate("navigator.clipboard.readText()")
    assert ("1 word" in copied, word in copied.split()) == (True, False)
    assert copied.endswith("#/daily")
    page.keyboard.press("Escape")
    button(page, "Leave").click()
    expect(page.locator(".daily-strip")).to_contain_text("Streak: 1 day. Best: 1 day.")


def test_a_day_to_come_says_so(site):
    page = site.visit("/daily/9999-01-01")
    expect(page.get_by_text("That day is in the future.")).to_be_visible()
    page.get_by_role("link", name="Go to today").click()
    expect(heading(page, "Today")).to_be_visible()


def test_list_shows_common_words_first_and_each_can_be_defined(site):
    page = site.visit("solo")
    expect(page.get_by_role("img", name="The letters: ? ? ?")).to_have_count(0)
    page.get_by_label("Choose your own letters").fill("ank")
    button(page, "Set").click()
    expect(page.get_by_role("img", name="The letters: A N K")).to_be_visible()
    button(page, "Show the answers").click()
    expect(button(page, "bank")).to_be_visible()
    expect(button(page, "tanka")).to_have_count(0)
    button(page, "bank").focus()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog", name="dank")).to_contain_text("adjective")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="rarer words").click()
    expect(button(page, "tanka")).to_be_visible()


def test_a_word_of_a_chain_is_defined_only_afterwards_and_in_its_replay(site):
    room, bob = open_room(site, page := site.visit(), "CHAIN target=9"), site.netcat("Bob")
    bob.ask(f"JOIN {room}")
    button(page, "Start the game").click()
    guess(page, "geese")
    bob.ask("SUBMIT eye")
    guess(page, "eye", "was already played by Bob")
    button(page, "geese").click()
    expect(page.locator("#toast")).to_contain_text("until the game or round is over")
    guess(page, "elephant")
    expect(results(page)).to_be_visible()
    button(page, "Replay").click()
    page.get_by_role("slider").fill("2")
    button(page, "geese").click()
    expect(page.get_by_role("dialog", name="geese")).to_contain_text("goose, noun")
