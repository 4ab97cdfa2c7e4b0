"""What a room shows of people who drop, come back or come late."""

import socket

from tests.browser.entering import resume, take_over, token_for, unique
from tests.browser.playing import button, confirm, heading, results
from tests.browser.site import PASSWORD, expect


def drop(player):
    player.socket.shutdown(socket.SHUT_RDWR)


def chain_against(site, ann, page):
    room = ann.ask("NEW CHAIN target=10 seconds=3600")["room"]
    take_over(site, page, unique("Bob"), f"JOIN {room}")
    return room


def test_whoever_returns_is_shown_what_was_played_for_them(site):
    name, other = unique("Away"), site.visit()
    away = site.netcat(name)
    room = away.ask("NEW HEARTS level=2 pace=0 seconds=3")["room"]
    token = token_for(away, name)
    take_over(site, other, unique("Stayer"), f"JOIN {room}")
    away.ask("START")
    hand = away.view["hand"]
    drop(away)
    seat = other.locator(".seat", has_text=name)
    expect(seat.locator(".nameplate small")).to_have_text("away")
    expect(seat.locator(".nameplate small")).to_have_text("away, a bot plays")

    page = site.visit()
    resume(page, token, room)
    note = page.locator(".played-for-you")
    expect(note).to_contain_text("Played for you: a pass of")
    symbols = [card[:-1] + "♣♦♥♠"["CDHS".index(card[-1])] for card in hand]
    assert sum(symbol in note.inner_text() for symbol in symbols) >= 2
    expect(seat.locator(".nameplate small")).to_have_count(0)


def test_a_stand_in_host_is_told_that_the_role_will_return(site):
    name, page = unique("Host"), site.visit()
    host = site.netcat(name)
    token = token_for(host, name)
    chain_against(site, host, page)
    drop(host)
    note = page.locator(".note", has_text=f"The role returns to {name}")
    expect(note).to_be_visible()
    button(page, "Manage").click()
    expect(button(page, f"Ignore {name}")).to_be_visible()
    expect(button(page, f"Remove {name}")).to_be_hidden()
    page.keyboard.press("Escape")
    site.netcat("Again").ask(f"RESUME {token}")
    expect(note).to_be_hidden()
    expect(button(page, "Start the game")).to_be_hidden()


def test_a_spectator_queues_and_the_players_see_it(site):
    ann, player, late = site.netcat("Ann"), site.visit(), site.visit()
    room = chain_against(site, ann, player)
    ann.ask("START")
    name = unique("Late")
    resume(late, token_for(site.netcat(name), name), f"{room}/watch")
    expect(button(late, "Take a seat")).to_be_hidden()
    button(late, "Play next game").click()
    expect(late.get_by_text("You have a seat in the next game.")).to_be_visible()
    expect(button(late, "Play next game")).to_be_hidden()
    expect(player.get_by_text(f"Waiting for the next game: {name}.")).to_be_visible()
    ann.ask("SUBMIT abracadabra")
    ann.ask("AGAIN")
    expect(late.locator(".scoreboard li")).to_have_count(3)
    expect(late.get_by_text("Watching", exact=True)).to_be_hidden()


def test_no_seat_is_offered_at_a_full_table(site):
    players = [site.netcat(name) for name in ("Ann", "Bob", "Cyd", "Dee")]
    room = players[0].ask("NEW HEARTS")["room"]
    for player in players[1:3]:
        player.ask(f"JOIN {room}")
    page = site.visit(f"{room}/watch")
    expect(button(page, "Take a seat")).to_be_visible()
    players[3].ask(f"JOIN {room}")
    expect(page.locator(".seating")).to_be_hidden()


def test_no_seat_is_offered_to_a_tab_that_watches_its_own_room(site):
    page = site.visit()
    room = take_over(site, page, unique("Ann"), "NEW CHAIN")
    page.goto(f"{site.url}#{room}/watch")
    expect(page.get_by_text("Watching", exact=True)).to_be_visible()
    expect(button(page, "Take a seat")).to_be_hidden()


def test_a_guests_rematch_leaves_the_results_on_other_screens(site):
    ann, cyd, page = site.netcat("Ann"), site.netcat("Cyd"), site.visit()
    cyd.ask(f"JOIN {chain_against(site, ann, page)}")
    ann.ask("START")
    ann.ask("SUBMIT abracadabra")
    expect(results(page)).to_contain_text("Ann wins")
    cyd.ask("AGAIN")
    expect(button(page, "Go to the rematch")).to_be_visible()
    page.reload()
    expect(results(page)).to_contain_text("Ann wins")
    expect(button(page, "Rematch")).to_be_hidden()
    button(page, "Replay").click()
    expect(heading(page, "Word Chain replay")).to_be_visible()
    page.go_back()
    button(page, "Go to the rematch").click()
    page.reload()
    expect(page.get_by_text("Waiting for Ann")).to_be_visible()

    ann.ask("START")
    cyd.ask("LEAVE")
    ann.ask("LEAVE")
    button(page, "Rematch").click()  # Whoever asks goes straight on.
    expect(heading(page, "Gather your players")).to_be_visible()


def test_kept_results_give_way_to_a_game_with_a_clock(site):
    ann, page = site.netcat("Ann"), site.visit()
    chain_against(site, ann, page)
    ann.ask("START")
    ann.ask("SUBMIT abracadabra")
    expect(results(page)).to_be_visible()
    ann.ask("AGAIN")
    expect(heading(page, "Your turn")).to_be_visible()
    expect(results(page)).to_be_hidden()


def test_a_new_puzzle_leaves_the_answers_on_other_screens(site):
    ann, page = site.netcat("Ann"), site.visit()
    room = ann.ask("NEW BEE pangram=playing center=a")["room"]
    take_over(site, page, unique("Bob"), f"JOIN {room}")
    ann.ask("REVEAL")
    ann.ask("AGAIN")
    expect(button(page, "Go to the new puzzle")).to_be_visible()
    page.reload()
    expect(page.locator(".missed .pangram").first).to_be_visible()
    expect(page.locator(".missed")).to_contain_text("align")
    button(page, "Go to the new puzzle").click()
    expect(page.locator(".missed")).to_be_hidden()
    expect(page.get_by_role("textbox", name="Your word")).to_be_focused()


def test_a_game_with_no_winner_says_why(site):
    page, ann = site.visit(), site.netcat("Ann")
    ann.ask(f"JOIN {take_over(site, page, unique('Host'), 'NEW CHAIN seconds=3600')}")
    button(page, "Start the game").click()
    button(page, "Manage").click()
    button(page, "Remove Ann").click()
    warning = page.get_by_role("dialog", name="Remove Ann?")
    expect(warning).to_contain_text("they could under a new one. This game will have no winner.")
    confirm(page, "Remove")
    expect(results(page)).to_contain_text("Nobody winsThe host removed a player")
    expect(results(page).locator(".place")).to_have_text(["\u2013", "\u2013"])


def test_rated_shows_only_to_those_whose_rating_can_move(site):
    member, guest = site.visit(), site.visit()
    room = take_over(site, member, unique("Member"), f"REGISTER {PASSWORD}", "NEW CHAIN")
    take_over(site, guest, unique("Guest"), f"JOIN {room}")
    rival = site.account(unique("Rival"))
    rival.ask(f"JOIN {room}")
    button(member, "Start the game").click()
    expect(member.get_by_text("Rated", exact=True)).to_be_visible()
    expect(guest.locator(".arena")).to_be_visible()
    expect(guest.get_by_text("Rated", exact=True)).to_be_hidden()

    room = take_over(site, member, unique("Member"), f"REGISTER {PASSWORD}", "NEW CHAIN")
    site.netcat("Ann").ask(f"JOIN {room}")
    button(member, "Start the game").click()
    expect(heading(member, "Your turn")).to_be_visible()
    expect(member.get_by_text("Rated", exact=True)).to_be_hidden()
