"""deploy/haproxy.cfg itself, in a real HAProxy on loopback, before two real nodes."""

import http.client
import json
import os
import socket
from contextlib import ExitStack, suppress
from types import SimpleNamespace

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.live.processes import PATIENCE, ROOT, run, wait_until, wait_until_in_touch
from tests.live.rabbit import free_ports

CONFIG = ROOT / "deploy/haproxy.cfg"
ADMIN_TOKEN = "an operator's long token"


class Visitor:
    """A JSON client of HAProxy's, over TCP or WebSocket, from an address of its own."""

    def __init__(self, site, kind, host="127.0.0.1"):
        port = site.game if kind == "tcp" else site.web
        raw = socket.create_connection(("127.0.0.1", port), PATIENCE, (host, 0))
        site.opened.enter_context(raw)
        if kind == "tcp":
            self._send = lambda line: raw.sendall(f"{line}\n".encode())
            self._read = site.opened.enter_context(raw.makefile("rb")).readline
        else:
            raw.settimeout(None)
            websocket = connect(
                f"ws://127.0.0.1:{port}/ws",
                sock=raw,
                origin=f"http://127.0.0.1:{port}",
                additional_headers={"X-Forwarded-For": "203.0.113.9"},  # Not to be believed.
            )
            site.opened.enter_context(websocket)
            self._send, self._read = websocket.send, lambda: websocket.recv(PATIENCE)
        self.kind = kind
        self.ask("MODE JSON")

    def until(self, wanted):
        while line := self._read():
            if wanted(message := json.loads(line)):
                return message
        raise ConnectionError("closed")

    def ask(self, line):
        self._send(line)
        return self.until(lambda message: "ok" in message)

    @property
    def is_connected(self):
        with suppress(ConnectionError, ConnectionClosed):
            return self.ask("PING")["ok"]
        return False


def addresses(game, web, *nodes):
    ports = {"GAME": game, "WEB": web}
    for number in (1, 2):
        ports[f"NODE{number}_GAME"], ports[f"NODE{number}_WEB"] = nodes[number - 1 :: 2]
    return {f"TLM_{name}": f"127.0.0.1:{port}" for name, port in ports.items()}


def status(site, path):
    connection = http.client.HTTPConnection("127.0.0.1", site.web, timeout=PATIENCE)
    try:
        connection.request("GET", path)
        return connection.getresponse().status
    except ConnectionRefusedError:
        return None
    finally:
        connection.close()


@pytest.fixture
def site(program, postgres, rabbit, serve, launch):
    haproxy, url, ports = program("haproxy", "haproxy"), postgres.new_database(), free_ports(6)
    nodes = [
        serve(
            *("--db", url, "--amqp", rabbit.url, "--listen", f"haproxy:tcp:{game}"),
            *("--web", web, "--trusted-proxy", "127.0.0.1"),
            env=os.environ | {"TLM_ADMIN_TOKEN": ADMIN_TOKEN},
        )
        for game, web in zip(ports[2:4], ports[4:], strict=True)
    ]
    by_id = {node.wait_for_log(r"this is node (\w+)")[1]: node for node in nodes}
    wait_until_in_touch(nodes)
    proxy = launch(haproxy, "-db", "-f", CONFIG, env=addresses(*ports))
    with ExitStack() as opened:
        site = SimpleNamespace(game=ports[0], web=ports[1], nodes=by_id, proxy=proxy, opened=opened)
        site.query = lambda sql: postgres.query(sql, url)
        wait_until(lambda: status(site, "/healthz") == 200)
        yield site


def insist(visitor, line):
    """As a client does while a room is on its way to another node."""

    def attempt():
        reply = visitor.ask(line)
        assert reply["ok"] or reply["error"] == "room_unavailable", reply
        return reply["ok"] and reply

    return wait_until(attempt)


def test_a_room_spans_both_nodes_and_outlives_its_own(site):
    kinds = {"Ann": "tcp", "Bob": "tcp", "Cy": "ws", "Di": "ws"}
    players = {name: Visitor(site, kind) for name, kind in kinds.items()}
    tokens = {name: player.ask(f"NAME {name}")["token"] for name, player in players.items()}
    ann, *guests = players.values()
    code = ann.ask("NEW CHAIN seconds=600 target=500")["room"]
    for guest in guests:
        insist(guest, f"JOIN {code}")
    homes = dict(site.query("SELECT name, node FROM players"))
    assert {homes["Ann"], homes["Bob"]} == {homes["Cy"], homes["Di"]} == set(site.nodes)
    assert ann.ask("START")["ok"]
    words = ["apple", "egg", "goat", "tiger", "rain", "nest", "top", "pig"]
    for player, word in zip(players.values(), words[:4], strict=True):
        assert player.ask(f"SUBMIT {word}")["valid"]
    assert ann.until(lambda push: push.get("view", {}).get("last_word") == "tiger")

    ((owner,),) = site.query("SELECT owner FROM rooms")
    site.nodes[owner].kill()
    for name, kind in kinds.items():
        assert players[name].is_connected == (homes[name] != owner)
        if homes[name] == owner:
            players[name] = Visitor(site, kind)  # At once, before any health check can tell.
    site.proxy.wait_for_log(r"game/node\d is DOWN")
    wait_until(lambda: site.query("SELECT owner FROM rooms") != [(owner,)])
    for name in kinds:
        if homes[name] == owner:
            assert insist(players[name], f"RESUME {tokens[name]}")["view"]["chain"] == words[:4]
    for player, word in zip(players.values(), words[4:], strict=True):
        assert insist(player, f"SUBMIT {word}")["valid"]
    assert players["Ann"].ask("STATE")["view"]["chain"] == words
    assert status(site, "/") == 200


def test_nodes_see_real_addresses_and_keep_their_players_without_the_database(site, postgres):
    operators = [Visitor(site, "tcp") for _ in site.nodes]
    for operator in operators:
        assert operator.ask(f"ADMIN {ADMIN_TOKEN}")["ok"]
    for name, kind, host in [("Ann", "tcp", "127.0.0.7"), ("Bob", "ws", "127.0.0.8")]:
        assert Visitor(site, kind, host).ask(f"NAME {name}")["ok"]
        assert f"connected from {host}." in operators[0].ask(f"BAN {name}")["text"]

    players = [Visitor(site, "tcp"), Visitor(site, "ws")]
    postgres.crash()
    for node in ("node1", "node2"):
        site.proxy.wait_for_log(f"game/{node} is stopping")
    assert [player.ask("NAME Cy")["error"] for player in players] == ["store_unavailable"] * 2
    postgres.start()
    for player, name in zip(players, ("Cy", "Di"), strict=True):
        wait_until(lambda: player.ask(f"NAME {name}")["ok"])  # noqa: B023 - It is called at once.


def test_the_file_is_valid_with_names_to_look_up(program):
    names = {"TLM_DNS": f"127.0.0.1:{free_ports(1)[0]}", "TLM_NODE1_WEB": "node1:8080"}
    environment = addresses(*free_ports(6)) | names
    result = run(program("haproxy", "haproxy"), "-c", "-dW", "-f", CONFIG, env=environment)
    assert result.returncode == 0, result.stdout + result.stderr
