"""Hearts explains itself, gives advice, and reviews a game."""

import re

from tests.browser.playing import button, heading, open_room, results
from tests.browser.site import expect

CORNER = {"x": 12, "y": 30}  # The part of a card that its neighbour does not cover.


def begin(site, options):
    page = site.visit()
    open_room(site, page, f"HEARTS {options} pace=0 seconds=3600")
    button(page, "Start the game").click()
    return page


def turns(page):
    """Yields how many cards are left at each turn, and then plays the highest legal one."""
    for left in range(13, 0, -1):
        page.wait_for_selector(f".hand:has(.legal) > :nth-child({left}):last-child")
        expect(heading(page, "Your turn")).to_be_visible()
        yield left
        page.locator(".hand .legal").last.click(position=CORNER)
    expect(results(page)).to_be_visible()


def test_a_beginner_is_briefed_advised_and_told_why_a_card_is_refused(site):
    page = begin(site, "level=3")
    expect(page.locator(".briefing")).to_contain_text("queen of clubs counts -10")
    button(page, "Advice").click()
    advised = page.locator(".hand .advised")
    expect(advised).to_have_count(2)
    expect(page.locator(".advice")).to_contain_text("The hard bot would pass the")
    for place in (0, 1):
        page.locator(".hand .card").nth(place).click(position=CORNER)
    button(page, "Pass 2 cards").click()
    refusals = 0
    for left in turns(page):
        expect(advised).to_have_count(0)
        if page.locator(".hand .dimmed").count() and not refusals:
            refusals += 1
            page.locator(".hand .dimmed").first.dispatch_event("click")
            reason = re.compile("you must follow|hearts are not broken")
            expect(page.locator("#toast")).to_contain_text(reason)
        if left == 12:
            button(page, "Last trick").click()
            expect(page.locator(".last-trick .card")).to_have_count(4)
            page.keyboard.press("Escape")
    assert refusals


def test_the_dearest_mistakes_lead_into_the_replay_which_jumps_between_them(site):
    # The deals are random, and in some of them even playing high does no harm.
    for _ in range(12):
        page = begin(site, "level=1")
        assert len(list(turns(page))) == 13
        expect(page.locator(".review")).to_contain_text("Of your 13 moves")
        if lessons := page.locator(".mistakes li").all_inner_texts():
            break
        page.close()
    assert 1 <= len(lessons) <= 3
    page.locator(".mistakes a").first.click()
    expect(page.locator(".mistake")).to_have_text(f"A mistake: {lessons[0].partition(': ')[2]}")
    page.get_by_role("slider").fill("0")
    expect(page.locator(".mistake")).to_be_empty()
    button(page, "Next mistake").click()
    first = page.locator(".mistakes li").first.inner_text()
    expect(page.locator(".mistake")).to_have_text(f"A mistake: {first.partition(': ')[2]}")
