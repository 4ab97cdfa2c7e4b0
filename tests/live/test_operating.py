"""Accounts, the password, metrics and the operator, on a real server."""

import os
import resource
import urllib.error
import urllib.request

import grpc
import pytest
from prometheus_client.parser import text_string_to_metric_families
from pytest_twisted import ensureDeferred

from tests.live.processes import BIN, PATIENCE, connect, make_certificate, wait_until
from tests.live.test_grpc import Caller
from tests.live.test_web import Web, send
from tlm.proto import bee_pb2 as pb

SECRETS = {"TLM_PASSWORD": "Open sesame", "TLM_ADMIN_TOKEN": "the operator's own"}


def fetch(port, path):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with opener.open(f"http://127.0.0.1:{port}{path}", timeout=PATIENCE) as response:
            return response.status, response.read().decode()
    except urllib.error.HTTPError as error:
        return error.code, ""


def metrics_port(server):
    return server.wait_for_log(r"Metrics on port (\d+) of 127.0.0.1")[1]


def scrape(port):
    families = text_string_to_metric_families(fetch(port, "/metrics")[1])
    return {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}


@ensureDeferred
async def test_an_account_over_tls_and_a_clean_shutdown_with_no_secret_in_the_log(serve, tmp_path):
    make_certificate(tmp_path / "server.pem")
    server = serve("--listen", "ssl:0:privateKey=server.pem", env=os.environ | SECRETS)
    ann, again = [await connect(f"ssl:127.0.0.1:{server.second_port}") for _ in range(2)]
    for peer in (ann, again):
        await peer.send("MODE JSON")
        await peer.ask("PASSWORD Open sesame")
    token = (await ann.ask("NAME Ann"))["token"]
    await ann.ask("REGISTER correct horse")
    assert (await again.ask("LOGIN Ann wrong horse"))["error"] == "bad_login"
    assert (await again.ask("LOGIN Ann correct horse"))["registered"]
    await again.ask("ADMIN the operator's owl")
    await again.ask("ADMIN the operator's own")
    assert (await again.ask("SHUTDOWN"))["ok"]
    assert "shutdown" in (await again.rest())[-1]
    assert server.finish() == 0
    assert "SHUTDOWN" in server.log
    assert not [word for word in ("sesame", "horse", "operator's ow", token) if word in server.log]


@ensureDeferred
async def test_the_password_guards_every_port_but_health_and_metrics(serve, launch):
    flags = "--web 0 --grpc 0 --stats-port 0 --metrics 0 --password sesame"
    server = serve(*flags.split())
    caller, web = Caller(server), Web(server)
    stats = [BIN / "twistd", "-n", "--pidfile=", "tlm-stats", "--interface", "127.0.0.1"]
    ports = [server.wait_for_log(r"Statistics on port (\d+)")[1], server.port]
    ports.append(launch(*stats, "--port", "0", "--password", "sesame").port)
    strangers = [await connect(f"tcp:127.0.0.1:{port}") for port in ports]

    with caller.channel:
        request = pb.StartGameRequest(pangram_seed="throwaway")
        for metadata in ([], [("tlm-password", "Sesame")]):
            with pytest.raises(grpc.RpcError) as refusal:
                caller.stub.StartGame(request, metadata=metadata)
            assert refusal.value.code() == grpc.StatusCode.UNAUTHENTICATED
        metadata = [("tlm-password", "sesame")]
        game = caller.stub.StartGame(request, metadata=metadata).game_id
        word = pb.SubmitWordRequest(game_id=game, word="throwaway")
        assert caller.stub.SubmitWord(word, metadata=metadata).pangram

    for peer in strangers:  # None has been told of the pangram.
        assert "has a password" in await peer.send("PANGRAMS")
        await peer.send("PASSWORD sesame")
        peer.transport.write(b"PANGRAMS\n")
        while (line := await peer.line()).startswith("* "):
            pass
        assert line == "Total pangrams: 1"
    with web.socket() as websocket:
        assert "has a password" in send(websocket, "SET ate")
    assert web.get("/healthz")[0] == fetch(metrics_port(server), "/metrics")[0] == 200


@ensureDeferred
async def test_metrics_count_what_happened_and_stay_on_loopback(launch):
    server = launch(BIN / "tlm_server", "0", "--interface", "127.0.0.2", "--metrics", "0")
    port, peer = metrics_port(server), await server.connect("127.0.0.2")
    for line in ("MODE JSON", "SET ate", "SUBMIT late", "SUBMIT date", "made up", "NEW CHAIN"):
        await peer.ask(line)
    wait_until(lambda: scrape(port)["tlm_reactor_lag_seconds_count",])
    figures = scrape(port)
    assert figures["tlm_connections",] == 1
    assert (figures["tlm_rooms", "chain"], figures["tlm_rooms", "bee"]) == (1, 0)
    assert figures["tlm_command_seconds_count", "SUBMIT"] == 2
    assert figures["tlm_refusals_total", "unknown_command"] == 1
    assert figures["tlm_commit_seconds_sum",] > 0
    assert figures["tlm_outbox_depth",] == 0


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
def test_health_fails_with_the_store_even_if_nobody_is_playing(serve):
    server = serve("--metrics", "0")
    port = metrics_port(server)
    assert fetch(port, "/healthz") == (200, "ok\n")
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (1, resource.RLIM_INFINITY))
    wait_until(lambda: fetch(port, "/healthz")[0] == 503)
    assert scrape(port)["tlm_store_failing",] == 1
