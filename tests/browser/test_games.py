"""Each game, played to its end."""

import re

from tests.browser.playing import (
    button,
    guess,
    hand_of,
    heading,
    open_room,
    results,
    room_of,
    tab_to,
    word_box,
)
from tests.browser.site import PHONE, expect


def announcements(page):
    return page.get_by_role("log", name="Announcements")


def test_three_letter_match_alone(site):
    page = site.visit("solo")
    expect(announcements(page)).to_contain_text("Find words that contain")
    page.get_by_label("Choose your own letters").fill("ana")
    page.keyboard.press("Enter")
    expect(page.get_by_role("img", name="The letters: A N A")).to_be_visible()
    guess(page, "canal")
    guess(page, "manage")
    guess(page, "anazzz", "is not in the dictionary")
    guess(page, "canal", "was already submitted")
    page.reload()
    expect(page.locator(".found li")).to_have_text(["canal", "manage"])
    expect(page.locator(".found mark")).to_have_text(["ana", "ana"])
    expect(page.locator(".total")).to_have_text("1")

    button(page, "Show the answers").click()
    expect(page.locator(".missed").get_by_text("banana", exact=True)).to_be_visible()
    expect(word_box(page)).to_be_hidden()
    button(page, "New game").click()
    button(page, "Start afresh").click()
    expect(page.get_by_text("That game ended on 1 point.")).to_be_visible()
    expect(page.locator(".total")).to_have_text("0")
    expect(word_box(page)).to_be_visible()


def test_a_race_gives_a_word_to_its_first_finder(site):
    ann = site.netcat("Ann")
    page = site.visit(ann.ask("NEW TLM substring=ear seconds=3600")["room"])
    ann.ask("START")
    ann.ask("SUBMIT pearl")
    expect(page.get_by_text('Ann found "pearl"')).to_be_visible()
    guess(page, "pearl", "was already submitted")
    guess(page, "heart")
    expect(page.locator(".found li")).to_have_text(["heart", "pearl"])


def test_a_race_ends_with_what_was_missed(site):
    page = site.visit()
    open_room(site, page, "TLM rounds=2 seconds=0.2 pace=0")
    button(page, "Start the game").click()
    expect(results(page)).to_be_visible()
    expect(heading(page, "Missed in round 2")).to_be_visible()


def test_word_chain_with_a_tcp_player_and_a_rematch(site):
    page, ann = site.visit(), site.netcat("Ann")
    button(page, "Word Chain with friends").click()
    page.get_by_label("25", exact=True).check()
    page.get_by_label("2 min").check()
    button(page, "Open a room").click()
    room = room_of(page)
    expect(page.get_by_label("Link to this room")).to_have_value(f"{site.url}#{room}")
    assert ann.ask(f"JOIN {room}")["view"]["options"]["target"] == 25
    button(page, "Start the game").click()

    guess(page, "orchard")
    expect(heading(page, "Ann\u2019s turn")).to_be_visible()
    word_box(page).fill("early")
    page.keyboard.press("Enter")
    expect(page.locator(".verdict")).to_have_text("Wait for your turn.")
    expect(word_box(page)).to_have_value("early")
    ann.ask("SUBMIT daze")
    expect(announcements(page)).to_contain_text(
        re.compile('Ann played "daze".*Your turn. Start with E')
    )
    expect(page).to_have_title(re.compile("^Your turn"))
    expect(page.get_by_role("timer")).to_be_visible()
    guess(page, "electroencephalogram")
    expect(heading(page, "You win!")).to_be_focused()
    expect(page.locator(".chain li")).to_have_text(["orchard", "daze", "electroencephalogram"])
    assert ann.view["winners"] == [0]

    button(page, "Rematch").click()
    expect(heading(page, "Ann\u2019s turn")).to_be_visible()
    expect(page.locator(".chain li")).to_have_count(0)
    expect(word_box(page)).to_be_focused()


def test_spelling_bee_by_touch(site):
    page = site.visit(viewport=PHONE, has_touch=True, is_mobile=True)
    open_room(site, page, "BEE pangram=playing center=a")
    cells = page.locator("button.cell")
    for letter in "playingg":
        cells.get_by_text(letter).tap()
    button(page, "Delete").tap()
    expect(word_box(page)).not_to_be_focused()  # The phone's keyboard would cover the comb.
    button(page, "Enter").tap()
    expect(page.locator(".found .pangram")).to_have_text("playing")
    expect(page.get_by_role("progressbar")).to_have_attribute("aria-valuenow", "14")

    before = cells.all_text_contents()
    button(page, "Shuffle").tap()
    after = cells.all_text_contents()
    assert after != before and after[0] == "a" and sorted(after) == sorted(before)

    page.get_by_text("Hints").tap()
    left = int(page.get_by_text("common words left").inner_text().split()[0])
    guess(page, "ping", "does not use the centre letter, A")
    guess(page, "plan")
    expect(page.get_by_text(f"{left - 1} common words left")).to_be_visible()

    button(page, "Show the answers").tap()
    button(page, "End the puzzle").tap()
    expect(results(page)).to_contain_text("with 15 points")
    expect(page.locator(".missed li")).to_have_count(left - 1)
    button(page, "New puzzle").tap()
    expect(heading(page, "0 words found")).to_be_visible()


def test_a_match_of_hearts_by_keyboard_alone(site):
    page = site.visit()
    open_room(site, page, "HEARTS pace=0 seconds=3600")
    keys, cards = page.keyboard, page.locator(".hand .card")
    tab_to(page, button(page, "Start the game"))
    keys.press("Enter")
    for level in (1, 2, 3):
        if level > 1:
            expect(heading(page, "Choose 2 cards")).to_be_visible()
            given = hand_of(page)[-2:]
            for key in ("End", "Space", "ArrowLeft", "Space", "Tab", "Enter"):
                keys.press(key)
            expect(page.locator(".hand .fresh")).to_have_count(2)
            assert not set(given) & set(hand_of(page))
        for left in range(13, 0, -1):
            # The focus stays in the hand, and is on a legal card when the turn comes.
            page.wait_for_selector(f".hand:has(.legal:focus) > :nth-child({left}):last-child")
            keys.press("Enter")
    expect(results(page).get_by_role("heading")).to_be_focused()
    expect(cards).to_have_count(0)
    expect(announcements(page)).to_contain_text("Your turn.")
    rows = ["Level I", "Level II", "Level III", "Total"]
    expect(page.get_by_role("rowheader")).to_have_text(rows)


def test_hearts_dims_illegal_cards_and_leaves_a_trick_up(site):
    others = [site.netcat(name) for name in ("Ann", "Bob", "Cyd")]
    room = others[0].ask("NEW HEARTS rules=standard pace=0 seconds=3600")["room"]
    for other in others[1:]:
        other.ask(f"JOIN {room}")
    page = site.visit(room)
    page.clock.install()
    others[0].ask("START")
    expect(heading(page, "Choose 3 cards")).to_be_visible()
    page.clock.pause_at("2100-01-01")
    for other in others:
        other.ask(f"PASS {' '.join(other.view['hand'][:3])}")
    for key in ("Home", "Space", "ArrowRight", "Space", "ArrowRight", "Space", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".hand .fresh")).to_have_count(3)

    for played in range(1, 5):
        if (turn := others[0].view["turn"]) < 3:
            others[turn].ask(f"PLAY {others[turn].view['legal'][0]}")
        else:
            expect(heading(page, "Your turn")).to_be_visible()
            dimmed = page.locator(".hand .dimmed")
            assert dimmed.count() + page.locator(".hand .legal").count() == 13
            if dimmed.count():
                dimmed.last.press("Enter")
                expect(page.get_by_text("You cannot play the")).to_be_visible()
            page.locator(".hand .legal").first.press("Enter")
        expect(page.locator(".trick .card")).to_have_count(played)

    expect(heading(page, re.compile("turn$"))).to_be_visible()  # The server has moved on.
    expect(page.locator(".trick .card")).to_have_count(4)
    expect(page.locator(".trick .winning")).to_have_count(1)
    page.clock.run_for(3000)
    expect(page.locator(".trick .card")).to_have_count(0)
    expect(page.locator(".previous .card")).to_have_count(4)


def test_word_games_by_keyboard_alone(site):
    page = site.visit()
    tab_to(page, button(page, "Play Word Chain"))
    page.keyboard.press("Enter")
    expect(word_box(page)).to_be_focused()
    tab_to(page, button(page, "Rules"))
    page.keyboard.type("leave\n")  # Letters find the box from anywhere, and are never a command.
    expect(page.locator(".chain li").first).to_have_text("leave")

    tab_to(page, button(page, "Leave"))
    page.keyboard.press("Enter")
    tab_to(page, button(page, "Leave the game"))
    page.keyboard.press("Enter")
    tab_to(page, button(page, "Play Spelling Bee"))
    page.keyboard.press("Enter")
    expect(word_box(page)).to_be_focused()
    page.keyboard.type("a b\n")
    expect(page.locator(".verdict")).to_contain_text("“ab” is too short")
