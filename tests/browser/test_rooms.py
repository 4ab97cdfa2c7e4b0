"""Finding a room, and sharing it."""

from tests.browser.playing import button, guess, heading, results, room_of, say, word_box
from tests.browser.site import expect

MARKUP = "<img src=x onerror=alert(1)><b>hi</b> &amp; é♥"


def messages(page):
    return page.get_by_role("log", name="Messages")


def test_chat_is_only_ever_text(site):
    ann = site.netcat("Ann")
    page = site.visit(ann.ask("NEW CHAIN")["room"])
    ann.ask(f"SAY {MARKUP}")
    say(page, MARKUP)
    assert ann.hear("chat")["message"] == MARKUP
    expect(messages(page).locator("bdi")).to_have_text([MARKUP, MARKUP])
    expect(page.locator("img")).to_have_count(0)

    say(page, "one\u2028QUIT")
    assert ann.hear("chat")["message"] == "one QUIT"
    say(page, "♥" * 200)
    expect(messages(page)).to_contain_text("too long")
    expect(page.get_by_role("textbox", name="Message")).to_have_value("♥" * 200)


def test_typing_survives_whatever_happens_meanwhile(site):
    ann = site.netcat("Ann")
    page = site.visit(ann.ask("NEW CHAIN seconds=3600")["room"])
    message = page.get_by_role("textbox", name="Message")
    message.press_sequentially("good l")
    ann.ask("START")
    expect(heading(page, "Ann\u2019s turn")).to_be_visible()
    page.keyboard.type("uck")
    expect(message).to_have_value("good luck")

    word_box(page).press_sequentially("eleph")
    ann.ask("SAY hello")
    ann.ask("SUBMIT apple")
    expect(heading(page, "Your turn")).to_be_visible()
    page.keyboard.type("ant")
    expect(word_box(page)).to_have_value("elephant")


def test_a_room_is_found_in_the_list_or_by_its_code(site):
    listed = site.netcat("Ann").ask("NEW HEARTS")["room"]
    private = site.netcat("Bob").ask("NEW CHAIN private")["room"]
    page = site.visit()
    page.get_by_role("link", name=f"Join {listed}").click()
    expect(page.get_by_text("Waiting for Ann")).to_be_visible()

    page.go_back()
    expect(page.get_by_text("You have a seat in Hearts")).to_be_visible()
    button(page, "Leave").click()
    expect(page.get_by_text("You have a seat in Hearts")).to_be_hidden()
    code = page.get_by_label("Have a room code?")
    code.fill("AAAAAA")
    code.press("Enter")
    expect(page.get_by_text("No room has that code")).to_be_visible()
    code.fill(f" {private.lower()} ")
    code.press("Enter")
    expect(page.get_by_text("Waiting for Bob")).to_be_visible()
    assert room_of(page) == private


def test_a_latecomer_watches_and_then_sits_for_the_rematch(site):
    ann, bob = site.netcat("Ann"), site.netcat("Bob")
    room = ann.ask("NEW CHAIN target=10 seconds=3600")["room"]
    bob.ask(f"JOIN {room}")
    ann.ask("START")
    page = site.visit(room)
    expect(page.get_by_text("Watching", exact=True)).to_be_visible()
    expect(word_box(page)).to_be_hidden()
    page.reload()
    expect(heading(page, "Ann\u2019s turn")).to_be_visible()
    ann.ask("SUBMIT abracadabra")
    expect(results(page)).to_contain_text("Ann wins")
    expect(button(page, "Rematch")).to_be_hidden()

    bob.ask("AGAIN")
    button(page, "Take a seat").click()
    expect(page.locator(".seats li")).to_have_count(3)
    assert room_of(page) == room


def test_a_name_can_be_changed(site):
    ann = site.netcat("Ann")
    page = site.visit(ann.ask("NEW BEE pangram=playing center=a")["room"])
    page.get_by_role("button", name="change name").click()
    page.keyboard.type("ann\n")
    expect(page.get_by_role("alert")).to_contain_text("taken")
    page.get_by_role("textbox", name="Name").fill("Mary Jo")
    button(page, "Save").click()
    expect(button(page, "Mary_Jo: change name or log in")).to_be_visible()
    guess(page, "plan")
    assert ann.hear("found")["text"].startswith("Mary_Jo found")


def test_a_spectator_goes_home_when_the_room_closes(site):
    ann = site.netcat("Ann")
    page = site.visit(f"{ann.ask('NEW CHAIN')['room']}/watch")
    ann.ask("LEAVE")
    expect(heading(page, "What shall we play?")).to_be_visible()


def test_a_link_followed_while_leaving_is_not_lost(site):
    page = site.visit(site.netcat("Ann").ask("NEW CHAIN")["room"])
    room = site.netcat("Bob").ask("NEW HEARTS")["room"]
    button(page, "Leave").evaluate(
        "(leave, room) => { leave.click(); location.hash = room; }", room
    )
    expect(page.get_by_text("Waiting for Bob")).to_be_visible()
