"""Opening a room from what the server describes, and inviting people to it."""

import json
from urllib.parse import quote

from tests.browser.playing import button, heading, room_of, word_box
from tests.browser.site import expect

LINK = "Link to this room"


def games_of(site):
    return {game["key"]: game for game in site.netcat("Asker").ask("ABOUT")["games"]}


def box(page, game, name):
    label = next(option["label"] for option in game["options"] if option["name"] == name)
    return (
        page.locator(".boxes label")
        .filter(has=page.get_by_text(label, exact=True))
        .locator("input, select")
    )


def browser_told(site, change):
    """A browser for which `change` edits each message from the server."""
    browser = site.browser()

    def relay(socket):
        def forward(line):
            if line.startswith("{"):
                change(message := json.loads(line))
                line = json.dumps(message)
            socket.send(line)

        socket.connect_to_server().on_message(forward)

    browser.route_web_socket("**/ws", relay)
    return browser


def test_the_form_has_every_option_that_the_server_describes(site):
    page = site.visit()
    for game in games_of(site).values():
        button(page, f"{game['title']} with friends").click()
        page.get_by_text("More options").click()
        for name in (option["name"] for option in game["options"]):
            shortcut = page.locator(f"[type=radio][value={name}]")
            expect(box(page, game, name).or_(shortcut)).to_be_visible()
        page.keyboard.press("Escape")


def test_a_refused_form_keeps_its_values(site):
    game = games_of(site)["tlm"]
    page, ann = site.visit(), site.netcat("Ann")
    button(page, "Three Letter Match with friends").click()
    page.get_by_label("Five").check()
    page.get_by_text("More options").click()
    box(page, game, "seconds").fill("45")
    expect(page.get_by_label("60 s")).not_to_be_checked()
    box(page, game, "substring").fill("ab")
    button(page, "Open a room").click()
    expect(page.get_by_role("alert")).to_contain_text("letters")
    expect(page.get_by_label("Five")).to_be_checked()

    box(page, game, "substring").fill("ear")
    button(page, "Open a room").click()
    options = ann.ask(f"JOIN {room_of(page)}")["view"]["options"]
    assert (options["rounds"], options["seconds"]) == (1, 45)  # Chosen letters mean one round.
    button(page, "Start the game").click()
    assert ann.hear("started") and ann.view["substring"] == "ear"


def test_join_anyone_keeps_to_the_chosen_rules(site):
    site.netcat("Ann").ask("NEW CHAIN")
    room = site.netcat("Bob").ask("NEW CHAIN target=25")["room"]
    page = site.visit()
    button(page, "Word Chain with friends").click()
    page.get_by_label("People with the link").check()
    expect(button(page, "Join anyone")).to_be_hidden()
    page.get_by_label("Anyone", exact=True).check()
    page.get_by_label("25", exact=True).check()
    button(page, "Join anyone").click()
    assert room_of(page) == room


def test_a_teachers_link_and_qr_code_have_the_address_that_the_server_offers(site):
    def offer(message):
        if "url" in message:
            message["url"] = "https://games.example/class/"

    page = site.visit(browser=browser_told(site, offer))
    button(page, "Three Letter Match with friends").click()
    page.get_by_label("Only host").check()
    button(page, "Open a room").click()
    link = f"https://games.example/class/#{room_of(page)}"
    expect(page.get_by_label(LINK)).to_have_value(link)
    code = page.get_by_role("img", name="QR code")
    expect(code).to_have_attribute("src", f"qr.svg?text={quote(link, safe='')}")
    code.evaluate("image => image.decode()")


def test_a_game_that_the_page_does_not_know_is_offered_and_listed(site):
    def add_game(message):
        if "url" in message:
            message["games"].append(message["games"][1] | {"key": "nim", "title": "Nim"})
        elif "since" in message:
            message["games"] = [{"game": "nim", "played": 1, "won": 1, "best": 3, "rating": None}]

    site.netcat("Ann")
    page = site.visit(browser=browser_told(site, add_game))
    expect(button(page, "Play Nim")).to_be_visible()
    button(page, "Nim with friends").click()
    expect(page.get_by_text("More options")).to_be_visible()
    page.keyboard.press("Escape")
    page.goto(f"{site.url}#/top")
    expect(heading(page, "Nim")).to_be_visible()
    page.goto(f"{site.url}#/player/Ann")
    expect(page.get_by_role("cell").first).to_have_text("Nim")


def test_solo_play_has_only_letters_that_the_dictionary_answers(own_site, tmp_path):
    (words := tmp_path / "few.txt").write_text("\n".join(f"{c}zyx" for c in "bcdfghjklmnpqrtvw"))
    own_site.server.kill()
    own_site.start("--words", words)
    page = own_site.visit("solo")
    expect(page.locator(".arena .tiles")).not_to_contain_text("?")
    assert page.locator(".arena .tiles").text_content() in words.read_text()


def test_solo_play_carries_nothing_into_the_next_round(site):
    page = site.visit("solo")
    expect(page.locator(".arena .tiles")).not_to_contain_text("?")
    word_box(page).fill("half")
    button(page, "Show the answers").click()
    expect(button(page, "Show the answers")).to_be_hidden()
    page.reload()
    button(page, "Show the answers").click()
    button(page, "Next letters").click()
    word_box(page).fill("half")
    button(page, "Surprise me").click()
    expect(word_box(page)).to_have_value("")


def test_not_connected_goes_when_the_connection_is_back(own_site):
    page = own_site.visit()
    button(page, "Word Chain with friends").click()
    own_site.server.kill()
    expect(page.get_by_text("Reconnecting")).to_be_visible()
    button(page, "Open a room").click()
    expect(page.get_by_role("alert")).to_contain_text("Not connected")
    own_site.start()
    expect(page.get_by_text("Not connected")).to_have_count(0)
    button(page, "Open a room").click()
    assert room_of(page)
