"""Two nodes whose messages are late or lost at the worst moment."""

import pytest


@pytest.fixture
def server(twins):
    return twins(admin_token="token")


def on(server, node, name):
    """Connections alternate, so this finds one on the node that is wanted."""
    while (client := server.guest()).protocol.factory is not server.nodes[node].factory:
        pass
    client.token = client.ask(f"NAME {name}")["token"] if name else None
    return client


def test_a_late_join_gives_nobody_a_second_seat(server):
    ann, bob, held = on(server, 0, "Ann"), on(server, 1, "Bob"), []
    code = ann.ask("NEW CHAIN")["room"]
    server.wire.loses = lambda node, body: held.append((node, body)) or True
    bob.send(f"JOIN {code}")
    server.advance(5)
    bob.drop()
    token, bob = bob.token, on(server, 1, None)
    bob.ask(f"RESUME {token}")
    own = bob.ask("NEW CHAIN")["room"]
    for node, body in held:
        server.buses[node].receive(body)
    server.settle()
    assert len(ann.view["players"]) == 1
    assert sorted(server.query("SELECT room FROM seated")) == sorted([(code,), (own,)])


def test_a_join_whose_outcome_is_unknown_is_seen_through_and_the_token_sent(server):
    ann, guest = on(server, 0, "Ann"), on(server, 1, None)
    code = ann.ask("NEW CHAIN")["room"]
    server.wire.loses = lambda node, body: True
    guest.send(f"JOIN {code}")
    server.advance(5)
    server.wire.loses = lambda node, body: False
    server.advance(3)
    refusal, named, *_, refresh = guest.pushes()
    assert (refusal["error"], refresh["view"]["you"]) == ("outcome_unknown", 1)
    assert server.guest().ask(f"RESUME {named['token']}")["room"] == code


def test_a_ban_and_an_erasure_reach_seats_on_a_node_that_was_cut_off(server):
    ann, bob, cy = (on(server, 0, name) for name in ("Ann", "Bob", "Cy"))
    code = ann.ask("NEW TLM seconds=20 substring=ate")["room"]
    for player in (bob, cy):
        player.ask(f"JOIN {code}")
    ann.ask("START")
    bob.drop()
    operator, server.wire.is_connected = on(server, 1, None), False
    for line in ("ADMIN token", "ERASE Bob", "BAN Cy"):
        assert operator.ask(line)["ok"]
    server.advance(2)
    server.wire.is_connected = True
    server.advance(20)
    assert [seat["left"] for seat in ann.view["players"]] == [False, True, True]
    assert "Bob" not in server.dump()
