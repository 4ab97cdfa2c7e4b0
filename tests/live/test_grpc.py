import os
import resource
import socket
import sys
import threading
from contextlib import ExitStack, suppress

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection_pb2, reflection_pb2_grpc
from pytest_twisted import ensureDeferred

from tests.live.processes import PATIENCE, ROOT, make_certificate, run
from tlm.proto import bee_pb2 as pb
from tlm.proto.bee_pb2_grpc import BeeServiceStub


class Caller:
    def __init__(self, server):
        self.server = server
        self.port = server.wait_for_log(r"gRPC on port (\d+)")[1]
        self.channel = grpc.insecure_channel(f"127.0.0.1:{self.port}")
        self.stub = BeeServiceStub(self.channel)

    def start(self, seed="throwaway"):
        return self.stub.StartGame(pb.StartGameRequest(pangram_seed=seed), timeout=PATIENCE)

    def submit(self, game_id, word):
        result = self.stub.SubmitWord(
            pb.SubmitWordRequest(game_id=game_id, word=word), timeout=PATIENCE
        )
        return result.valid, result.reason, result.word_score, result.pangram, result.total_score

    def status_of_start(self, seed):
        with pytest.raises(grpc.RpcError) as refusal:
            self.start(seed)
        return refusal.value.code()


@pytest.fixture
def call(serve):
    callers = []

    def call(*flags, **options):
        callers.append(Caller(serve("--grpc", "0", *flags, **options)))
        return callers[-1]

    yield call
    for caller in callers:
        caller.channel.close()


def test_a_game(call):
    caller = call()
    game = caller.start("Throwaway")
    assert (list(game.letters), game.current_score) == (list("ahortwy"), 0)
    assert caller.submit(game.game_id.lower(), " THROWAWAY ") == (True, "", 16, True, 16)
    elsewhere = next(letter for letter in game.letters if letter != game.center_letter)
    for word, reason in [
        ("", "too short"),
        ("hot", "too short"),
        (elsewhere * 4, "missing center"),
        ("throwawayz", "bad letters"),
        ("throw 4way", "bad letters"),
        ("throwawayy", "not in dictionary"),
        ("throwaway", "already found"),
    ]:
        assert caller.submit(game.game_id, word) == (False, reason, 0, False, 16)
    assert caller.submit("NOSUCH", "what") == (False, "game not found", 0, False, 0)
    random = caller.start("")
    assert len(set(random.letters)) == 7
    assert random.center_letter in random.letters


def test_the_wire_format_is_the_one_that_existing_clients_speak(call):
    channel = call().channel
    started = channel.unary_unary("/spelling.v1.BeeService/StartGame")(b"\x0a\x09throwaway")
    assert started[:2] == b"\x0a\x06"
    assert started[8:-1] == b"".join(b"\x12\x01%c" % c for c in b"ahortwy") + b"\x1a\x01"
    submit = channel.unary_unary("/spelling.v1.BeeService/SubmitWord")
    assert submit(started[:8] + b"\x12\x09throwaway") == b"\x08\x01\x18\x10\x20\x01\x28\x10"
    assert submit(started[:8]) == b"\x12\x09too short\x28\x10"


def test_bad_seeds_and_the_cap_on_rooms(call):
    caller = call("--max-rooms", "1")
    for seed in ("arrow", "abcdefgh", "abcdef1", "throwaway private"):
        assert caller.status_of_start(seed) == grpc.StatusCode.INVALID_ARGUMENT
    caller.start()
    assert caller.status_of_start("") == grpc.StatusCode.RESOURCE_EXHAUSTED


@ensureDeferred
async def test_it_is_a_room_like_any_other_and_survives_a_kill(call):
    first = call()
    code = first.start().game_id
    first.submit(code, "throwaway")
    first.server.kill()
    caller = call()
    ann = await caller.server.connect()
    await ann.ask("MODE JSON")
    assert (await ann.ask("ROOMS"))["total"] == 0
    assert (await ann.ask(f"JOIN {code}"))["view"]["found"] == ["throwaway"]
    assert (await ann.ask("STATS"))["text"].startswith("Games: 1 | Valid words: 1 | Pangrams: 1")
    await ann.ask("LEAVE")

    code = (await ann.ask("NEW BEE letters=ahortwy center=w"))["room"]
    assert caller.submit(code, "arrow") == (True, "", 5, False, 5)
    assert (await ann.ask("SUBMIT arrow"))["reason"] == "already found"
    await ann.ask("REVEAL")
    assert caller.submit(code, "what") == (False, "game over", 0, False, 5)
    await ann.ask("AGAIN")
    assert caller.submit(code, "what")[1] == "game over"
    assert len((await ann.ask("STATE"))["view"]["players"]) == 1
    await ann.ask("LEAVE")
    assert caller.submit((await ann.ask("NEW TLM"))["room"], "what")[1] == "game not found"


def test_callers_who_send_one_word_at_once_score_it_once(call):
    caller = call()
    request = pb.SubmitWordRequest(game_id=caller.start().game_id, word="throwaway")
    calls = [caller.stub.SubmitWord.future(request, timeout=PATIENCE) for _ in range(40)]
    assert sum(each.result().valid for each in calls) == 1


def test_health_reflection_and_a_clean_stop(call):
    caller = call()
    for service in ("", "spelling.v1.BeeService"):
        request = health_pb2.HealthCheckRequest(service=service)
        status = health_pb2_grpc.HealthStub(caller.channel).Check(request).status
        assert status == health_pb2.HealthCheckResponse.SERVING
    ask = reflection_pb2_grpc.ServerReflectionStub(caller.channel).ServerReflectionInfo
    (answer,) = ask(iter([reflection_pb2.ServerReflectionRequest(list_services="")]))
    assert "spelling.v1.BeeService" in [s.name for s in answer.list_services_response.service]
    watch = health_pb2_grpc.HealthStub(caller.channel).Watch(request, timeout=PATIENCE)
    assert next(watch).status == health_pb2.HealthCheckResponse.SERVING
    caller.server.process.terminate()
    assert next(watch).status == health_pb2.HealthCheckResponse.NOT_SERVING
    caller.server.finish()
    assert "Server Shut Down" in caller.server.log


def test_idle_connections_and_streams_leave_every_port_serving(call):
    caller = call(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (400, 400)))
    address = f"127.0.0.1:{caller.port}"
    with ExitStack() as stack:
        for _ in range(450):
            idle = stack.enter_context(socket.create_connection(("127.0.0.1", caller.port)))
            idle.sendall(b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n\0\0\0\4\0\0\0\0\0")
        stack.callback((finished := threading.Event()).set)

        def one_question_and_silence():
            yield reflection_pb2.ServerReflectionRequest(list_services="")
            finished.wait()

        streams = []
        for _ in range(2):
            own = [("grpc.use_local_subchannel_pool", 1)]
            channel = stack.enter_context(grpc.insecure_channel(address, own))
            ask = reflection_pb2_grpc.ServerReflectionStub(channel).ServerReflectionInfo
            streams += [ask(one_question_and_silence(), timeout=PATIENCE) for _ in range(20)]
        assert all(next(stream).list_services_response.service for stream in streams)
        assert caller.start().letters
        with socket.create_connection(("127.0.0.1", caller.server.port), PATIENCE) as player:
            player.sendall(b"PING\n")
            assert player.recv(100) == b"PONG\n"


def test_an_addresss_oldest_idle_stream_makes_room(call):
    port = call("--rate", "0").port

    with ExitStack() as stack:
        own, address = [("grpc.use_local_subchannel_pool", 1)], f"127.0.0.1:{port}"
        channels = [stack.enter_context(grpc.insecure_channel(address, own)) for _ in range(11)]
        streams = []
        for number in range(1000):
            stub = health_pb2_grpc.HealthStub(channels[number % 11])
            streams.append(stub.Watch(health_pb2.HealthCheckRequest(), timeout=PATIENCE))
            next(streams[-1])
        assert not any(stream.done() for stream in streams)
        assert BeeServiceStub(channels[0]).StartGame(pb.StartGameRequest()).letters
        assert streams[0].code() == grpc.StatusCode.RESOURCE_EXHAUSTED
        assert not any(stream.done() for stream in streams[1:])


def status_of(method, request, **options):
    try:
        method(request, **{"timeout": PATIENCE, **options})
    except grpc.RpcError as error:
        return error.code().name
    return "OK"


@ensureDeferred
async def test_bans_and_the_rate_follow_a_trusted_proxys_callers(call):
    flags = "--trusted-proxy 127.0.0.1 --rate 0.001"
    caller = call(*flags.split(), env={**os.environ, "TLM_ADMIN_TOKEN": "sesame"})
    operator = await caller.server.connect()
    await operator.send("ADMIN sesame")
    await operator.send("BAN 203.0.113.9")
    check = health_pb2_grpc.HealthStub(caller.channel).Check

    def via(*hops):
        return [("x-forwarded-for", hop) for hop in hops]

    def status(*hops, **options):
        return status_of(check, health_pb2.HealthCheckRequest(), metadata=via(*hops), **options)

    assert status("198.51.100.7", "203.0.113.9") == "PERMISSION_DENIED"
    ask = reflection_pb2_grpc.ServerReflectionStub(caller.channel).ServerReflectionInfo
    questions = [reflection_pb2.ServerReflectionRequest(list_services="")] * 999
    assert len(list(ask(iter(questions), metadata=via("198.51.100.7")))) == 999
    assert status("198.51.100.7", timeout=0.5) == "DEADLINE_EXCEEDED"
    assert status("198.51.100.8") == "OK"


@ensureDeferred
async def test_a_ban_holds_on_the_address_that_connected(call):
    caller = call(env={**os.environ, "TLM_ADMIN_TOKEN": "sesame"})
    operator = await caller.server.connect()
    await operator.send("ADMIN sesame")
    await operator.send("BAN 127.0.0.2")
    request, forged = pb.StartGameRequest(), [("x-forwarded-for", "127.0.0.2")]
    assert status_of(caller.stub.StartGame, request, metadata=forged) == "OK"
    await operator.send("BAN 127.0.0.1")
    assert status_of(caller.stub.StartGame, request) == "PERMISSION_DENIED"
    idle = socket.create_connection(("127.0.0.1", caller.port), 8)  # A handshake may take 10.
    with idle, suppress(ConnectionResetError):
        while idle.recv(1000):
            pass


def test_bad_calls_get_a_status_and_stay_out_of_the_log(call):
    caller = call()
    start = "/spelling.v1.BeeService/StartGame"
    assert status_of(caller.channel.unary_unary("/no.Such/Method"), b"") == "UNIMPLEMENTED"
    assert status_of(caller.channel.unary_unary(start), b"\xff") == "INTERNAL"
    assert status_of(caller.channel.stream_unary(start), iter([])) == "INTERNAL"
    long = pb.StartGameRequest(pangram_seed="a" * 2000)
    assert status_of(caller.stub.StartGame, long) == "RESOURCE_EXHAUSTED"
    assert caller.start().letters
    assert caller.server.log.splitlines()[-1].endswith(f"port {caller.port} of 127.0.0.1.")


def test_tls(call, tmp_path):
    make_certificate(pem := tmp_path / "server.pem")
    caller = call("--grpc-cert", pem)

    def play(host, *flags):
        client = sys.executable, "-m", "tlm.client", "--grpc", host, caller.port
        result = run(*client, *flags, input="NEW throwaway\nthrowaway\n")
        return result.stdout + result.stderr

    assert "Pangram! +16" in play("localhost", "--ca-file", pem)
    assert "is not trusted" in play("localhost", "--tls")
    assert "is for another host" in play("127.0.0.1", "--ca-file", pem)
    assert "Does it need --tls?" in play("localhost")
    assert "Handshake" not in caller.server.log


def test_a_key_of_another_certificate_gives_one_line(serve, tmp_path):
    for name in ("one.pem", "other.pem"):
        make_certificate(tmp_path / name)
    server = serve("--grpc", "0", "--grpc-cert", "one.pem", "--grpc-key", "other.pem")
    assert server.finish() == 1
    (line,) = server.log.splitlines()
    assert "its own key" in line


def test_a_second_server_cannot_share_the_port(call, serve):
    second = serve("--grpc", call().port, "--db", "other.sqlite")
    assert second.finish() == 1
    (line,) = second.log.splitlines()
    assert "already in use" in line


@pytest.mark.parametrize(
    ("module", "flags", "extra"),
    [("grpc", ["--grpc", "0"], "grpc"), ("aio_pika", ["--amqp", "amqp://127.0.0.1:1/"], "amqp")],
)
def test_a_missing_extra_says_what_to_install(serve, tmp_path, module, flags, extra):
    (tmp_path / f"{module}.py").write_text("raise ImportError")
    server = serve(*flags, env={**os.environ, "PYTHONPATH": str(tmp_path)})
    assert server.finish() == 1
    assert server.log.endswith(f"pip install '.[{extra}]'\n")


def test_the_client(call):
    client = [sys.executable, "-m", "tlm.client", "--grpc", "127.0.0.1"]
    result = run(*client, call().port, input="NEW throwaway\nthrowaway\nSUBMIT hot\nNEW cat\n")
    assert result.returncode == 0
    assert result.stdout.splitlines()[2:] == [
        "Pangram! +16 points. Score: 16",
        "That does not count: a word has 4 letters or more. Score: 16",
        'Error: A puzzle needs exactly seven different letters, unlike "cat".',
        "Final score: 16",
        "Connection closed.",
    ]
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        result = run(*client, unheard.getsockname()[1], input="what\n")
    assert (result.returncode, len(result.stderr.splitlines())) == (1, 1)


def test_the_stubs_are_those_of_the_proto_file(tmp_path):
    outputs = [f"--{kind}_out={tmp_path}" for kind in ("python", "pyi", "grpc_python")]
    protoc = [sys.executable, "-m", "grpc_tools.protoc", "-I", ".", *outputs]
    run(*protoc, "tlm/proto/bee.proto", cwd=ROOT, check=True)
    made = list((tmp_path / "tlm/proto").iterdir())
    assert len(made) == 3
    for file in made:
        assert file.read_text() == (ROOT / "tlm/proto" / file.name).read_text()
