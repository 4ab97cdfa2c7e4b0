"""Getting the seat back."""

from tests.browser.playing import button, guess, hand_of, heading, room_of, token_of, word_box
from tests.browser.site import expect
from tests.live.processes import wait_until


def own_name(page):
    return page.get_by_role("button", name="change name").inner_text()


def chain_at_my_turn(site, browser=None):
    ann = site.netcat("Ann")
    page = site.visit(ann.ask("NEW CHAIN seconds=3600")["room"], browser)
    ann.ask("START")
    ann.ask("SUBMIT apple")
    expect(heading(page, "Your turn")).to_be_visible()
    return page, ann


def test_a_reload_keeps_the_seat(site):
    page, ann = chain_at_my_turn(site)
    page.reload()
    guess(page, "eagle")
    assert ann.view["chain"] == ["apple", "eagle"]


def test_a_killed_server_gives_back_the_seat_and_the_half_typed_word(own_site):
    page, _ = chain_at_my_turn(own_site)
    word_box(page).press_sequentially("eag")
    own_site.server.kill()
    expect(page.get_by_text("Reconnecting")).to_be_visible()
    own_site.start()
    expect(page.get_by_text("Reconnecting")).to_be_hidden()
    page.keyboard.type("le\n")
    expect(page.locator(".chain li")).to_have_text(["apple", "eagle"])


def test_a_restart_gives_back_the_hand_and_the_spectators_place(own_site):
    page = own_site.visit()
    button(page, "Hearts with friends").click()
    page.get_by_label("Level II", exact=True).check()
    page.get_by_label("5 min").check()
    button(page, "Open a room").click()
    button(page, "Start the game").click()
    watcher = own_site.visit(f"{room_of(page)}/watch")
    expect(heading(page, "Choose 2 cards")).to_be_visible()
    hand = hand_of(page)
    for key in ("Home", "Space", "End", "Space"):
        page.keyboard.press(key)

    own_site.server.process.terminate()
    own_site.server.finish()
    expect(page.get_by_text("Reconnecting")).to_be_visible()
    own_site.start()
    expect(page.get_by_text("Reconnecting")).to_be_hidden()
    assert hand_of(page) == hand
    button(page, "Pass 2 cards").click()
    expect(page.locator(".hand .fresh")).to_have_count(2)
    expect(watcher.get_by_text("Trick 1 of 13")).to_be_visible()


def test_a_network_that_goes_silent_is_noticed(site):
    browser, links = site.browser(), []

    def relay(socket):
        links.append(socket.connect_to_server())

    browser.clock.install()
    browser.route_web_socket("**/ws", relay)
    page, _ = chain_at_my_turn(site, browser)
    links[0].on_message(lambda _: None)  # From here on, nothing reaches the page.
    wait_until(lambda: page.clock.run_for(10_000) or len(links) > 1)
    expect(page.locator("body")).to_have_attribute("data-connection", "open")
    guess(page, "eagle")


def test_two_tabs_are_two_players(site):
    browser = site.browser()
    first = site.visit(browser=browser)
    button(first, "Play Spelling Bee").click()
    second = site.visit(room_of(first), browser)
    button(second, "Someone else").click()
    expect(second.locator(".scoreboard li")).to_have_count(2)
    names = own_name(first), own_name(second)
    assert names[0] != names[1]
    for page in (first, second):
        page.reload()
        expect(page.locator(".scoreboard li")).to_have_count(2)
    assert (own_name(first), own_name(second)) == names

    second.get_by_role("button", name="change name").click()
    button(second, names[0]).click()
    expect(first.get_by_text("playing in another window")).to_be_visible()
    expect(button(second, f"{names[0]}: change name or log in")).to_be_visible()
    button(first, "Be someone new").click()
    expect(first.locator(".scoreboard li")).to_have_count(3)


def test_a_closed_tab_leaves_its_daily_puzzle_to_the_next(site):
    browser = site.browser()
    page = site.visit(browser=browser)
    button(page, "Today\u2019s Spelling Bee").click()
    room, name = room_of(page), own_name(page)
    guess(page, "a", "is too short")  # A game with no move in it is not kept.
    page.goto("about:blank")  # Unlike closing, this waits until the page has gone.
    page = site.visit(browser=browser)
    button(page, f"Continue as {name}").click()
    assert (room_of(page), own_name(page)) == (room, name)

    button(page, "Leave").click()
    button(page, "Today\u2019s Spelling Bee").click()
    assert room_of(page) == room


def test_a_player_taken_elsewhere_is_taken_back_only_on_request(site):
    browser = site.browser()
    browser.clock.install()
    page, _ = chain_at_my_turn(site, browser)
    token = token_of(page)
    terminal = site.netcat("Terminal")
    terminal.ask(f"RESUME {token}")
    expect(page.get_by_text("playing in another window")).to_be_visible()
    page.clock.run_for(60_000)
    assert terminal.view["turn"] == 1
    button(page, "Play here instead").click()
    assert terminal.hear("closing")["reason"] == "resumed"
    guess(page, "eagle")


def test_a_token_that_the_server_has_forgotten_is_dropped(own_site):
    page, _ = chain_at_my_turn(own_site)
    own_site.server.kill()
    own_site.start("--db", "another.sqlite")
    expect(heading(page, "What shall we play?")).to_be_visible()
    expect(button(page, "Name or log in")).to_be_visible()


def test_a_full_server_is_tried_again(own_site):
    own_site.server.kill()
    own_site.start("--max-clients", "1")
    ann = own_site.netcat("Ann")
    page = own_site.browser().new_page()
    page.goto(own_site.url)
    expect(page.get_by_text("Connection refused")).to_be_visible()
    ann.close()
    expect(heading(page, "What shall we play?")).to_be_visible()


def test_a_page_closed_for_idling_wakes_when_it_is_used(site):
    browser, links = site.browser(), []

    def relay(socket):
        links.append(socket)
        socket.connect_to_server()

    browser.route_web_socket("**/ws", relay)
    page = site.visit(browser=browser)
    links[0].send('{"event": "closing", "reason": "idle", "text": "Idle for too long."}')
    expect(page.locator("body")).to_have_attribute("data-connection", "idle")
    button(page, "Play Word Chain").click()
    expect(heading(page, "Your turn")).to_be_visible()
    assert len(links) == 2
