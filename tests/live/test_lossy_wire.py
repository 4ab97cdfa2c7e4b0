"""Two nodes whose messages get lost, and whose rooms change hands, at random moments."""

import json
from itertools import product
from random import Random
from string import ascii_lowercase

import jsonpatch
import pytest

WORDS = [f"ate{a}{b}" for a, b in product(ascii_lowercase, repeat=2)]


class Racer:
    def __init__(self, client):
        self.client = client
        self.sent = None
        self.scored, self.refused = set(), set()
        self.owed_view = False
        self.view = client.view

    def listen(self):
        for message in map(json.loads, self.client.read()):
            if "patch" in message:
                message["view"] = jsonpatch.apply_patch(self.view, message["patch"])
            if "view" in message:
                assert message["view"]["found"][: len(self.view["found"])] == self.view["found"]
                scores = [player["score"] for player in message["view"]["players"]]
                assert sum(scores) == len(message["view"]["found"])
                assert message["view"]["seq"] >= self.view["seq"]
                self.view = message["view"]
            self.owed_view &= message.get("event") != "refresh"
            if "ok" in message:
                word, self.sent = self.sent, None
                if message["ok"]:
                    assert message["valid"], "a move was applied twice"
                    self.scored.add(word)
                elif message["error"] == "outcome_unknown":
                    self.owed_view = True
                else:
                    assert message["error"] == "room_unavailable"
                    self.refused.add(word)


@pytest.mark.parametrize("seed", range(4))
def test_every_answer_is_true_and_everyone_catches_up(twins, seed):
    server, random, words = twins(WORDS), Random(seed), iter(WORDS)
    names = ("Ann", "Bob", "Cy", "Di")
    mode = "JSON PATCH" if seed % 2 else "JSON"
    clients = server.room("NEW TLM substring=ate seconds=3600", *names, mode=mode)
    racers = [Racer(client) for client in clients]
    server.wire.loses = lambda node, body: random.random() < 0.05
    for _ in range(250):
        if (racer := random.choice(racers)).sent is None:
            racer.sent = next(words)
            racer.client.write(f"SUBMIT {racer.sent}\n".encode())
        if random.random() < 0.03:
            server.wire.is_connected = not server.wire.is_connected
        if random.random() < 0.04:
            server.query(
                "UPDATE rooms SET owner = ?, epoch = epoch + 1", random.choice(list(server.buses))
            )
        server.advance(random.choice([0, 0, 0.1, 1]))
        for racer in racers:
            racer.listen()

    server.wire.loses, server.wire.is_connected = lambda node, body: False, True
    server.advance(70)
    stored = [
        json.loads(data)["word"]
        for (data,) in server.query("SELECT data FROM events WHERE type = 'Guessed'")
    ]
    assert len(stored) == len(set(stored)) > 20
    for racer in racers:
        racer.listen()
        assert (racer.sent, racer.owed_view) == (None, False)
        assert racer.scored <= set(stored) and racer.refused.isdisjoint(stored)
        assert sorted(racer.view["found"]) == sorted(stored)
        assert all(player["connected"] for player in racer.view["players"])
