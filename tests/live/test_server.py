import contextlib
import os
import re
import resource
import signal
import socket

import pytest
from pytest_twisted import ensureDeferred
from twisted.internet import defer

from tests.live.processes import BIN, ROOT, connect, make_certificate, run, wait_until


@ensureDeferred
async def test_a_game_on_the_bundled_dictionary(serve):
    peer = await serve().connect()
    assert await peer.send("SET ate") == 'Substring set to "ate"'
    assert await peer.send("SUBMIT plateau") == '"plateau" is valid! +1 point. Score: 1'
    assert await peer.send("QUIT") == "Final score: 1"
    assert await peer.line() is None


def test_netcat_gets_the_whole_list(serve, program):
    nc = program("nc", "netcat-openbsd")
    result = run(nc, "-N", "127.0.0.1", serve().port, input="SET ing\nLIST\nQUIT\n")
    words = [word for word in (ROOT / "words").read_text().split() if "ing" in word]
    assert len(words) > 20_000
    assert result.stdout.splitlines() == [
        'Substring set to "ing"',
        f'Words containing "ing": {", ".join(words)}',
        "Final score: 0",
    ]


@ensureDeferred
async def test_a_half_close_loses_no_reply(serve):
    peer = await serve("--rate", "5000").connect()
    peer.transport.write(b"SET ing\n" + b"LIST\n" * 5 + b"PING\n" * 2000 + b"PING")
    peer.transport.loseWriteConnection()
    lines = await peer.rest()
    assert len(set(lines[1:6])) == 1
    assert lines[6:] == ["PONG"] * 2001


def test_input_after_quit_does_not_destroy_replies(serve):
    with socket.create_connection(("127.0.0.1", serve().port)) as peer:
        peer.sendall(b"SET ing\nLIST\nQUIT\n" + b"PING\n" * 20_000)
        assert peer.makefile("rb").read().endswith(b"\nFinal score: 0\n")


@ensureDeferred
async def test_forty_clients_at_once(serve):
    server = serve()

    async def play(misses):
        peer = await server.connect()
        await peer.send("SET ate")
        for _ in range(misses):
            await peer.send("SUBMIT cat")
        return await peer.send("QUIT")

    finals = await defer.gatherResults([defer.ensureDeferred(play(n)) for n in range(40)])
    assert finals == [f"Final score: {-n}" for n in range(40)]


@ensureDeferred
async def test_a_full_server(serve):
    server = serve("--max-clients", "1")
    first = await server.connect()
    assert await first.send("PING") == "PONG"
    second = await server.connect()
    assert "the server is full" in await second.send("PING")
    assert await second.line() is None
    await first.send("QUIT")
    assert await (await server.connect()).send("PING") == "PONG"


def test_a_client_that_never_reads_is_stopped_by_tcp(serve):
    server = serve("--rate", "0")
    with socket.create_connection(("127.0.0.1", server.port)) as hoarder:
        hoarder.sendall(b"SET ing\n")
        hoarder.settimeout(1)
        with pytest.raises(TimeoutError):  # 40 MB of this asks for 2 TB of replies.
            hoarder.sendall(b"LIST\n" * 8_000_000)
        resident_kib = int(run("ps", "-o", "rss=", "-p", server.process.pid).stdout)
        assert resident_kib < 120 * 1024
        assert run(BIN / "tlm_client", "127.0.0.1", server.port, input="PING").returncode == 0


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
@ensureDeferred
async def test_a_stop_is_announced(serve, stop):
    server = serve(preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    peer = await server.connect()
    await peer.send("PING")
    server.process.send_signal(stop)
    assert await peer.rest() == ["* The server is shutting down. Goodbye!"]
    server.finish()
    assert "Server Shut Down" in server.log


@ensureDeferred
async def test_the_default_interface_takes_ipv4_and_ipv6(launch):
    server = launch(BIN / "tlm_server", "0")
    for host in ["127.0.0.1", "::1"] if socket.has_dualstack_ipv6() else ["127.0.0.1"]:
        assert await (await server.connect(host)).send("PING") == "PONG"


@ensureDeferred
async def test_word_files(serve, tmp_path):
    (tmp_path / "own.txt").write_text("Late\nplate\ncrate\nno way\n")
    (tmp_path / "more.json").write_text('["zate"]')
    (tmp_path / "less.txt").write_text("crate\n", encoding="utf-16")
    server = serve("--words", "own.txt", "--add-words", "more.json", "--block-words", "less.txt")
    peer = await server.connect()
    await peer.send("SET ate")
    assert await peer.send("LIST") == 'Words containing "ate": late, plate, zate'
    assert "skipped" in server.log


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--port nine", "--port takes a whole number from 0 to 65535, not 'nine'"),
        ("--port 65536", "--port takes a whole number"),
        ("--rate -1", "--rate takes a number of 0 or more"),
        ("--rate nan", "--rate takes a number of 0 or more"),
        ("--max-clients 0", "--max-clients takes a whole number of 1 or more"),
        ("--db mysql://ann:secret@127.0.0.1/tlm", "or a postgresql:// URL"),
        ("--db one --stats-json ./one", "a file of its own"),
        ("--colour", "--colour not recognized"),
        ("9000", "--port 9000"),
        ("--words absent.txt", "absent.txt"),
        ("--interface 203.0.113.9", "Give an address of this machine"),
        ("--listen pigeon:9", "An endpoint looks like"),
        ("--listen ssl:0:privateKey=absent.pem", "absent.pem"),
    ],
)
def test_a_bad_start_gives_one_line(serve, flags, message):
    server = serve(*flags.split())
    assert server.finish() == 1
    (line,) = server.log.splitlines()
    assert message in line


@pytest.mark.parametrize("flags", ["--port {}", "--listen tcp:{}"])
def test_a_taken_port_gives_one_line(serve, flags):
    with socket.create_server(("127.0.0.1", 0)) as holder:
        port = holder.getsockname()[1]
        server = serve(*flags.format(port).split())
        assert server.finish() == 1
    (line,) = server.log.splitlines()
    assert str(port) in line
    assert "already in use" in line


def test_tls_without_its_extra_says_what_to_install(serve, tmp_path):
    (tmp_path / "OpenSSL.py").write_text("raise ImportError")
    server = serve("--listen", "ssl:0", env={**os.environ, "PYTHONPATH": str(tmp_path)})
    assert server.finish() == 1
    assert "pip install '.[tls]'" in server.log


def test_the_file_limit_is_raised_and_the_cap_fits_it(serve):
    server = serve(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (64, 600)))
    server.wait_for_log("at most 344 clients.* is 600")
    with contextlib.ExitStack() as stack:
        address = ("127.0.0.1", server.port)
        peers = [stack.enter_context(socket.create_connection(address)) for _ in range(345)]
        peers[343].sendall(b"PING\n")
        assert peers[343].recv(100) == b"PONG\n"
        assert b"the server is full" in peers[344].recv(200)


@ensureDeferred
async def test_a_unix_socket(serve, tmp_path, monkeypatch):
    serve("--listen", "unix:tlm.sock").wait_for_log("Listening on tlm.sock")
    monkeypatch.chdir(tmp_path)  # A socket's path must be short.
    assert await (await connect("unix:tlm.sock")).send("PING") == "PONG"


@ensureDeferred
async def test_a_unix_socket_is_its_servers_until_that_dies(serve, tmp_path):
    first = serve("--listen", "unix:tlm.sock")
    first.wait_for_log("Listening on tlm.sock")
    second = serve("--listen", "unix:tlm.sock", "--db", "other.sqlite")
    assert second.finish() == 1
    assert "already in use" in second.log
    first.kill()
    third = serve("--listen", "unix:tlm.sock")
    peer = await third.connect()
    await peer.send("PING")
    (tmp_path / "tlm.sock").unlink()
    third.process.terminate()
    assert await peer.rest() == ["* The server is shutting down. Goodbye!"]


@ensureDeferred
async def test_as_a_daemon(tmp_path):
    flags = ["--port", "0", "--interface", "127.0.0.1", "--listen", "unix:tlm.sock"]
    run(BIN / "twistd", "tlm", *flags, cwd=tmp_path, check=True)
    try:
        log = tmp_path / "twistd.log"
        port = wait_until(lambda: re.search(r"Listening on port (\d+)", log.read_text()))[1]
        peer = await connect(f"tcp:127.0.0.1:{port}")
        assert (await peer.send("NAME Ann")).startswith("You are Ann.")
    finally:
        os.kill(int((tmp_path / "twistd.pid").read_text()), signal.SIGTERM)
    assert await peer.rest() == ["* The server is shutting down. Goodbye!"]


def test_the_log_names_a_proxy_port_without_its_wrappers(serve):
    server = serve("--listen", "haproxy:tcp:0")
    port = server.second_port
    assert f"GameFactory (PROXY) starting on {port}" in server.log
    assert "WrappingFactory" not in server.log


@ensureDeferred
async def test_the_proxy_protocol_gives_the_address_and_keeps_half_close(serve):
    port = serve("--listen", "haproxy:tcp:0", "--max-per-address", "1").second_port

    async def arrive(address):
        peer = await connect(f"tcp:127.0.0.1:{port}")
        peer.transport.write(f"PROXY TCP4 {address} 127.0.0.1 40000 9000\r\n".encode())
        return peer, await peer.send("PING")

    first, reply = await arrive("203.0.113.9")
    assert reply == "PONG"
    assert "--max-per-address" in (await arrive("203.0.113.9"))[1]
    assert (await arrive("203.0.113.10"))[1] == "PONG"
    assert (await arrive("nowhere"))[1] == "PONG"
    first.transport.write(b"PING")
    first.transport.loseWriteConnection()
    assert await first.rest() == ["PONG"]


@ensureDeferred
async def test_tls(serve, tmp_path):
    make_certificate(tmp_path / "server.pem")
    port = serve("--listen", "ssl:0:privateKey=server.pem").second_port
    peer = await connect(f"ssl:127.0.0.1:{port}")
    peer.transport.write(b"SET ing\nLIST\nQUIT\n")
    _, listing, final = await peer.rest()
    assert len(listing) > 200_000
    assert final == "Final score: 0"
