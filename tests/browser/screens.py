"""A walk through every screen, which stops at each."""

from tests.browser.entering import host_a_class, take_over, unique, waiting_bot
from tests.browser.playing import (
    account_button,
    be_operator,
    bee_answers,
    button,
    guess,
    heading,
    log_in,
    open_room,
    rated_chain,
    results,
    say,
    submit,
    token_of,
)
from tests.browser.site import PASSWORD, expect

LONGEST_NAME = "W" * 20


def _dialog(page, opener, name):
    button(page, opener).click()
    expect(page.get_by_role("dialog")).to_be_visible()
    yield name
    page.keyboard.press("Escape")


def home(site, page, friend):
    room = friend.ask("NEW HEARTS")["room"]
    site.netcat("Bea").ask("NEW BEE")
    page.reload()
    expect(page.get_by_role("link", name=f"Watch {room}")).to_be_visible()
    yield "home"
    for game in ("Hearts", "Spelling Bee"):
        button(page, f"{game} with friends").click()
        page.get_by_text("More options").click()
        yield f"{game} setup"
        page.keyboard.press("Escape")
    yield from _dialog(page, "Name or log in", "name")
    for way in ("Register", "Log in"):
        account_button(page).click()
        yield from _dialog(page, way, way)


def arriving(site, page, friend):
    room = friend.ask("NEW CHAIN")["room"]
    page.remove_locator_handler(page.locator("#your-name"))
    page.goto(f"{site.url}#{room}")
    expect(heading(page, "What is your name?")).to_be_visible()
    yield "your name"
    submit(page, {"Your name": "N" * 20})
    expect(heading(page, "Gather")).to_be_visible()
    page.goto(f"{site.url}#{room}/watch")
    expect(page.get_by_role("link", name="Go back to it")).to_be_visible()
    yield "watching one's own room"
    page.evaluate("sessionStorage.clear()")
    page.goto(site.url)
    expect(page.get_by_text("is waiting for")).to_be_visible()
    yield "continue as"
    site.account("L" * 20)
    log_in(page, "L" * 20)
    site.netcat(unique("Elsewhere")).ask(f"LOGIN {'L' * 20} {PASSWORD}")
    button(page, "Play here instead").click()
    expect(heading(page, "Log in again")).to_be_visible()
    yield "log in again"


def match(site, page, friend):
    button(page, "Play Three Letter Match").click()
    expect(page.get_by_role("img", name="The letters: ? ? ?")).to_have_count(0)
    page.get_by_label("Choose your own letters").fill("ate")
    button(page, "Set").click()
    expect(page.get_by_role("img", name="The letters: A T E")).to_be_visible()
    for word in ("water", "plate", "caterpillar", "strategy"):
        guess(page, word)
    yield "solo"
    button(page, "Show the answers").click()
    expect(button(page, "Show more")).to_be_visible()
    yield "solo-answers"
    yield from _dialog(page, "water", "definition")
    room = friend.ask("NEW TLM substring=ear seconds=3600")["room"]
    page.goto(f"{site.url}#{room}")
    expect(heading(page, "Gather")).to_be_visible()
    friend.ask("START")
    guess(page, "heart")
    friend.ask("SUBMIT pearl")
    guess(page, "eer", "does not contain")
    yield "race"


def chain(site, page, friend):
    room = open_room(site, page, "CHAIN seconds=3600 target=30")
    friend.ask(f"JOIN {room}")
    expect(page.locator(".seats li")).to_have_count(2)
    yield "lobby"
    button(page, "Start the game").click()
    guess(page, "orchard")
    friend.ask("SUBMIT dazzle")
    guess(page, "echo")
    friend.ask("SUBMIT otter")
    friend.ask("SAY Good luck with R")
    say(page, "Watch me")
    expect(heading(page, "Your turn")).to_be_visible()
    yield "chain"
    yield from _dialog(page, "Leave", "leaving")
    yield from _dialog(page, "Manage", "manage")
    guess(page, "representatives")
    expect(results(page)).to_be_visible()
    yield "chain-over"


def bee(site, page, friend):
    room = open_room(site, page, "BEE pangram=playing center=a")
    friend.ask(f"JOIN {room}")
    friend.ask("SUBMIT align")
    for word in ("plan", "gala", "pagan"):
        guess(page, word)
    guess(page, "playing", "is a pangram")
    page.get_by_text("Hints").click()
    expect(page.get_by_role("table")).to_be_visible()
    yield "bee"
    yield from _dialog(page, "Invite", "invite")
    button(page, "Show the answers").click()
    button(page, "End the puzzle").click()
    expect(results(page)).to_be_visible()
    yield "bee-over"


def daily(site, page, friend):
    button(page, "Today\u2019s Spelling Bee").click()
    guess(page, bee_answers(page)[0], "is ")
    yield from _dialog(page, "Share", "share")
    yield from _dialog(page, "Yesterday\u2019s answers", "answers")
    page.get_by_role("link", name="Calendar").click()
    expect(page.locator(".day.on-time")).to_be_visible()
    yield "calendar"


def hearts(site, page, friend):
    room = open_room(site, page, "HEARTS level=2 pace=0 seconds=3600")
    friend.ask(f"JOIN {room}")
    button(page, "Start the game").click()
    for place in (3, 11):
        page.locator(".hand .card").nth(place).click()
    yield "hearts-pass"
    yield from _dialog(page, "Rules", "rules")
    button(page, "Pass 2 cards").click()
    friend.ask("LEAVE")
    for left in range(13, 0, -1):
        expect(page.locator(".hand .card")).to_have_count(left)
        expect(heading(page, "Your turn")).to_be_visible()
        if left == 11:
            button(page, "Advice").click()
            expect(page.locator(".advised")).to_be_visible()
            yield "hearts"
            yield from _dialog(page, "Last trick", "last trick")
        page.locator(".hand .legal").last.click(position={"x": 12, "y": 30})
    expect(results(page)).to_be_visible()
    expect(page.locator(".review")).to_contain_text("Of your")
    yield "hearts-over"
    button(page, "Replay").click()
    page.get_by_role("slider").fill("8")
    yield "hearts-replay"
    page.go_back()
    button(page, "All games").click()
    room = friend.ask("NEW HEARTS pace=0 seconds=3600")["room"]
    friend.ask("START")
    page.goto(f"{site.url}#{room}/watch")
    expect(page.get_by_text("Watching", exact=True)).to_be_visible()
    yield "hearts-watching"
    site.netcat(unique("Elsewhere")).ask(f"RESUME {token_of(page)}")
    expect(button(page, "Play here instead")).to_be_visible()
    yield "banner"


def records(site, page, friend):
    longest = site.account("M" * 20)
    rated_chain(longest, site.account("Runner-up"))
    log_in(page, "M" * 20)
    yield from _dialog(page, f"{'M' * 20}: your account", "account")
    page.get_by_role("link", name="Leaderboards").click()
    page.get_by_role("link", name="M" * 20).wait_for()
    yield "leaderboards"
    page.get_by_role("link", name="Your games").click()
    replay = page.get_by_role("link", name="Replay Word Chain")
    replay.wait_for()
    yield "profile"
    replay.click()
    page.get_by_role("slider").fill("3")
    yield "replay"
    page.goto(f"{site.url}#/operator")
    be_operator(page)
    operator = site.operator()
    operator.ask("ANNOUNCE The server restarts at noon, and every game goes on afterwards.")
    expect(button(page, "Dismiss")).to_be_visible()
    yield "operator"


def classroom(site, page, friend):
    room = host_a_class(site, page, "TLM substring=ear seconds=3600")
    friend.ask(f"JOIN {room}")
    expect(heading(page, "1 player here")).to_be_visible()
    yield "projector-lobby"
    button(page, "Start the game").click()
    friend.hear("started")
    friend.ask("SUBMIT pearl")
    expect(page.locator(".found li")).to_have_count(1)
    yield "projector"


def latecomer(site, page, friend):
    ann = site.netcat("Ann")
    room = friend.ask("NEW CHAIN target=10 seconds=3600")["room"]
    ann.ask(f"JOIN {room}")
    friend.ask("START")
    page.goto(f"{site.url}#{room}/watch")
    expect(button(page, "Play next game")).to_be_visible()
    yield "latecomer"
    friend.ask("SUBMIT abracadabra")
    expect(results(page)).to_be_visible()
    ann.ask("AGAIN")
    expect(button(page, "Go to the rematch")).to_be_visible()
    yield "results-kept"


def tournament(site, page, friend):
    yield from _dialog(page, "Tournament", "tournament setup")
    options = "BEE pangram=playing center=a seconds=3600 break=3600"
    code = take_over(site, page, unique("Chair"), f"TOURNAMENT {options}")
    friend.ask(f"JOIN {code}")
    waiting_bot(site, "B" * 20, "BEE").ask(f"JOIN {code}")
    expect(heading(page, "2 players have entered")).to_be_visible()
    yield "tournament-gathering"
    button(page, "Start the tournament").click()
    friend.hear("moved")
    friend.ask("SUBMIT playing")
    watch = page.get_by_role("link", name="Watch table 2")
    expect(watch).to_be_visible()
    button(page, "Play too").click()
    expect(page.locator(".own-result")).to_contain_text("You play from round 2")
    yield "tournament-round"
    watch.click()
    expect(page.locator(".sealed")).to_be_visible()
    yield "sealed table"
    page.go_back()
    button(page, "Cut the round short").click()
    button(page, "Cut it short").click()
    button(page, "Start round 2 now").click()
    expect(page.locator(".hive")).to_be_visible()
    button(page, "Manage").click()
    expect(button(page, "End the tournament")).to_be_visible()
    yield "organising from a table"
    button(page, "End the tournament").click()
    button(page, "End it").click()
    expect(page.get_by_role("list", name="Podium")).to_be_visible()
    yield "podium"


WALKS = [
    *(home, arriving, match, chain, bee, daily, hearts),
    *(records, classroom, latecomer, tournament),
]
