"""Real nodes on a real PostgreSQL and a real RabbitMQ, and what happens when any of them fails."""

import os
import re
import signal
from contextlib import closing

import psycopg
import pytest

from tests.live.players import Player
from tests.live.postgres import PASSWORD
from tests.live.processes import PATIENCE, wait_until, wait_until_in_touch
from tests.live.relay import Relay
from tests.live.test_grpc import Caller
from tests.live.test_web import Web, send

WORDS = "apple elephant tiger rain nest tea late date plate throwaway throw worth"
LONG_GAME = "NEW CHAIN target=1000"


@pytest.fixture
def database(postgres):
    return postgres.new_database()


@pytest.fixture
def lone_node(serve, database, tmp_path):
    (tmp_path / "words").write_text(WORDS.replace(" ", "\n"))

    def start(*flags, db=database):
        secrets = {"TLM_DB": db, "TLM_ADMIN_TOKEN": "token"}
        return serve("--words", "words", *flags, env=os.environ | secrets)

    return start


@pytest.fixture
def nodes(lone_node, rabbit):
    everyone = []

    def start(count, *flags):
        started = [lone_node("--amqp", rabbit.url, *flags) for _ in range(count)]
        everyone.extend(started)
        wait_until_in_touch([node for node in everyone if node.process.poll() is None])
        return started

    return start


def table(owner, other, new=LONG_GAME):
    """Ann, on the room's own node, has played. It is the turn of Bob, who is on the other."""
    ann = Player(owner, "NAME Ann", new)
    bob = Player(other, "NAME Bob", f"JOIN {ann.room}")
    ann.ask("START")
    assert ann.ask("SUBMIT apple")["valid"]
    bob.push("played")
    return ann, bob


def scores(player):
    return [seat["score"] for seat in player.view["players"]]


def until_ok(player, line):
    return wait_until(lambda: (reply := player.ask(line))["ok"] and reply)


def test_one_node_needs_no_broker_and_is_back_at_once_after_a_kill(lone_node):
    first = lone_node()
    ann, _ = table(first, first)
    second = lone_node()
    assert second.finish() == 1
    assert "all need --amqp" in second.log
    first.kill()
    assert ann.resume_on(lone_node()).last["view"]["chain"] == ["apple"]
    assert PASSWORD not in first.log + second.log


@pytest.mark.parametrize("url", ["tlm:hun@ter2@127.0.0.1:{}/", "tlm:hunter3@127.0.0.1:{}/postgres"])
def test_a_url_that_does_not_work_gives_one_line_without_its_password(lone_node, postgres, url):
    node = lone_node(db="postgresql://" + url.format(postgres.port))
    assert node.finish() == 1
    assert "--db" in node.log.splitlines()[-1]
    assert "hun" not in node.log and "ter2" not in node.log


def test_a_database_that_is_newer_or_not_ours_is_left_alone(lone_node, postgres):
    for sql, cause in [("tlm_format AS SELECT 99 AS version", "newer"), ("pets ()", "another")]:
        url = postgres.new_database()
        postgres.query(f"CREATE TABLE {sql}", url)
        node = lone_node(db=url)
        assert (node.finish(), cause in node.log) == (1, True)
        assert postgres.query("SELECT to_regclass('games')", url) == [(None,)]


def test_nodes_that_start_together_are_one_server(nodes):
    a, b, c = nodes(3, "--web", "0", "--grpc", "0")
    strangers = [Player(node, f"NAME P{number}") for number, node in enumerate((a, b, c))]
    for player in strangers:
        player.send("JOIN HEARTS")
    assert len({player.reply()["room"] for player in strangers}) == 1
    assert [room["players"] for room in Player(b).ask("ROOMS")["rooms"]] == [3]
    strangers[0].ask("SAY hello")
    assert [player.push("chat")["message"] for player in strangers[1:]] == ["hello"] * 2

    rivals = [Player(node) for node in (a, b, c)]
    for player in rivals:
        player.send("NAME Ann")
    assert sorted(player.reply()["ok"] for player in rivals) == [False, False, True]

    subscriber, callers = Player(c, "SUBSCRIBE"), [Caller(a), Caller(b)]
    with callers[0].channel, callers[1].channel, Web(c).socket() as browser:
        game = callers[0].start().game_id
        send(browser, "MODE JSON")
        assert '"letters"' in send(browser, f"JOIN {game}")
        assert callers[1].submit(game, "throwaway")[0]
        assert "throwaway" in browser.recv(PATIENCE)
    assert subscriber.push("pangram")["word"] == "throwaway"
    assert subscriber.ask("PANGRAMS")["pangrams"] == 1

    operator = Player(a, "ADMIN token", "ANNOUNCE hi", "BAN P1")
    assert subscriber.push("announcement")["message"] == "hi"
    assert strangers[1].push("closing")["reason"] == "banned"
    assert Player(c).ask(f"RESUME {strangers[1].token}")["error"] == "banned"
    operator.ask("BAN 127.0.0.1")
    assert subscriber.push("closing")["reason"] == "banned"


def test_a_solo_game_follows_its_player_from_node_to_node(nodes):
    a, b = nodes(2)
    here = Player(a, "NAME Ann", "SET ate", "SUBMIT late")
    for node, word, score in ((b, "date", 2), (a, "plate", 3)):
        here, there = here.resume_on(node), here
        assert there.push("closing")["reason"] == "resumed"
        assert here.ask(f"SUBMIT {word}")["score"] == score


def test_a_killed_nodes_rooms_are_taken_over_with_no_timeout_for_the_gap(nodes):
    a, b = nodes(2)
    ann, bob = table(a, b, f"{LONG_GAME} seconds=3")
    a.kill()
    assert bob.ask("SUBMIT elephant")["error"] == "outcome_unknown"
    view = bob.push("refresh")["view"]
    assert (view["chain"], view["turn"]) == (["apple"], 1)
    ann = ann.resume_on(b)
    assert bob.ask("SUBMIT elephant")["valid"]
    assert scores(ann) == [7, 10]


def test_a_rolling_restart_interrupts_no_game(nodes):
    a, b = nodes(2)
    ann, bob = table(a, b)
    a.process.terminate()
    a.wait_for_log("Handed over 1 room")
    assert bob.ask("SUBMIT elephant")["valid"]
    assert ann.push("closing")["reason"] == "shutdown"
    a.finish()
    (c,) = nodes(1)
    ann = ann.resume_on(c)
    b.process.terminate()
    assert ann.ask("SUBMIT tiger")["valid"]
    assert bob.resume_on(c).ask("SUBMIT rain")["valid"]
    assert ann.view["chain"] == ["apple", "elephant", "tiger", "rain"]


def test_a_frozen_node_can_commit_nothing_to_the_rooms_that_it_lost(nodes, postgres, database):
    a, b = nodes(2)
    ann = Player(a, "NAME Ann", "NEW TLM substring=ate seconds=600")
    bob = Player(b, "NAME Bob", f"JOIN {ann.room}")
    ann.ask("START")
    a.freeze()
    ann.send("SUBMIT late")
    bob.push("refresh")
    assert bob.ask("SUBMIT late")["valid"]
    a.process.send_signal(signal.SIGCONT)
    # Its own copy of the room would have let her score. The move goes to the new owner instead.
    assert ann.reply()["reason"] == "already submitted"
    assert scores(ann) == scores(bob) == [0, 1]
    assert postgres.query("SELECT SUM(points) FROM events", database) == [(1,)]


def test_a_node_that_froze_in_mid_transaction_does_not_block_the_takeover(
    nodes, postgres, database
):
    a, b = nodes(2)
    ann, bob = table(a, b, "NEW CHAIN")
    with psycopg.connect(database) as blocker:
        blocker.execute("SELECT 1 FROM rooms FOR UPDATE")
        ann.send("LEAVE")  # The end of a rated game reads from the store while it holds the room.
        wait_until(lambda: postgres.query("SELECT 1 FROM pg_locks WHERE NOT granted"))
        a.freeze()
    assert bob.push("refresh")["view"]["phase"] == "playing"
    assert bob.ask("SUBMIT elephant")["valid"]


@pytest.mark.parametrize("landed", [True, False])
def test_a_commit_that_is_cut_off_is_answered_as_unknown(lone_node, postgres, database, landed):
    with closing(Relay(postgres.port)) as relay:
        node = lone_node(db=database.replace(f":{postgres.port}", f":{relay.port}"))
        _, bob = table(node, node)
        solo = Player(node, "NAME Cy", "SET ate")
        for player, word in ((bob, "elephant"), (solo, "late")):
            before = player.view
            relay.cut_at(word.encode(), landed)
            assert player.ask(f"SUBMIT {word}")["error"] == "outcome_unknown"
            view = player.push("refresh")["view"]
            assert (word in view.get("chain", view.get("found"))) == landed
            assert view["seq"] > before["seq"] or not landed
        assert solo.ask("SUBMIT late")["score"] == 1
        assert bob.ask("SUBMIT elephant")["ok"] != landed


def test_while_postgres_is_away_moves_are_refused_and_then_play_resumes(nodes, postgres):
    a, b = nodes(2, "--web", "0")
    ann, bob = table(a, b)
    postgres.crash()
    assert bob.ask("SUBMIT elephant")["error"] == "store_unavailable"
    assert "clock is stopped" in ann.push("stalled")["text"]
    assert Web(a).get("/healthz")[0] == 503
    assert bob.ask("SAY still here")["ok"]
    postgres.start()
    ann.push("unstalled")
    assert until_ok(bob, "SUBMIT elephant")["valid"]
    assert ann.view["chain"] == ["apple", "elephant"]


def test_while_rabbitmq_is_away_the_rooms_own_node_plays_on(nodes, rabbit):
    a, b = nodes(2)
    ann = Player(a, "NAME Ann", "NEW TLM substring=ate seconds=600")
    bob, cy = (Player(b, f"NAME {name}", f"JOIN {ann.room}") for name in ("Bob", "Cy"))
    troll, operator = Player(b, "NAME Troll"), Player(a, "ADMIN token")
    ann.ask("START")
    rabbit.kill()
    assert ann.ask("SUBMIT late")["valid"]
    assert "out of reach" in bob.push("stalled")["text"]
    assert bob.ask("SUBMIT date")["error"] == "room_unavailable"
    cy = cy.resume_on(b)
    assert cy.last["view"]["found"] == ["late"]
    assert ann.ask("SUBMIT plate")["valid"]
    operator.ask("BAN Troll")
    rabbit.start()
    assert [player.push("refresh")["view"]["found"] for player in (bob, cy)] == [
        ["late", "plate"]
    ] * 2
    assert bob.ask("SUBMIT date")["valid"]
    assert troll.push("closing")["reason"] == "banned"
    b.kill()
    assert "Cannot reach RabbitMQ" in b.log and "hunter2" not in b.log


def test_a_memory_alarm_is_named_and_no_node_is_blamed(nodes, rabbit):
    a, b = nodes(2)
    ann, bob = table(a, b)
    solo = Player(a, "NAME Cy", "NEW BEE letters=ahortwy center=w")
    rabbit.set_memory_limit(0)
    try:
        assert solo.ask("SUBMIT throwaway")["valid"]  # A pangram, which is published.
        bob.push("stalled")
        for node in (a, b):
            node.wait_for_log("nodes' rooms: RabbitMQ has a memory or disk alarm")
        wait_until(lambda: re.search("Publishing to RabbitMQ failed.*alarm", a.log + b.log))
    finally:
        rabbit.set_memory_limit(0.4)
    bob.push("refresh")
    assert until_ok(bob, "SUBMIT elephant")["valid"]
    assert ann.view["chain"] == ["apple", "elephant"]
    wait_until(lambda: "Publishing to RabbitMQ works again" in a.log + b.log)
    for node in (a, b):
        assert node.log.count("RabbitMQ's alarm is over") == 1
        assert "cannot be reached" not in node.log


def test_a_node_with_another_dictionary_says_so(nodes, tmp_path):
    nodes(1)
    (tmp_path / "more").write_text("zebra")
    (other,) = nodes(1, "--add-words", "more")
    assert other.wait_for_log(r"dictionary \(13 words, \w+\) differs .* \(12 words")
