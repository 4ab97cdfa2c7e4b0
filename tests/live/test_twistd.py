"""The server under twistd's own flags, other reactors and a date that jumps."""

import os
import socket
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest
from pytest_twisted import ensureDeferred

from tests.live.processes import BIN, connect, run
from tlm.net.sockopts import set_file_limit
from tlm.server import GameFactory, GameProtocol

NOBODY = 65534
TWISTD = (BIN / "twistd", "-n", "--pidfile=")
TLM = ("tlm", "--port", "0", "--interface", "127.0.0.1")
# A server whose date is off by the seconds in the file `step`.
STEPPED = """
import pathlib, time
real = time.time
time.time = lambda: real() + float(pathlib.Path("step").read_text() or 0)
from tlm.cli import serve
serve()
"""
SERVICES = """
from twisted.application import service
from tlm import tap
options = tap.Options()
options.parseOptions(["--port", "0", "--interface", "127.0.0.1", "--db", ":memory:"])
def kinds(parent):
    yield type(parent).__name__
    for child in parent if isinstance(parent, service.MultiService) else ():
        yield from kinds(child)
made = tap.makeService(options)
print(isinstance(made, service.MultiService), *kinds(made))
"""
ON_MACOS = """
import sys, types
import twisted.internet
from tlm.reactor import install_reactor
kqueue = twisted.internet.kqreactor = types.SimpleNamespace(install=lambda: print("kqueue"))
sys.platform = "darwin"
install_reactor()
install_reactor()
"""


@pytest.fixture
def open_folder():
    """One that another user can reach, as pytest's own cannot be."""
    if os.geteuid() != 0:
        pytest.skip("needs root, to change user")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        yield Path(folder)


@ensureDeferred
async def test_another_user_saves_in_the_rundir(open_folder, launch, tmp_path):
    os.chown(open_folder, NOBODY, NOBODY)
    flags = ("--uid", NOBODY, "--gid", NOBODY, "--rundir", open_folder)
    server = launch(*TWISTD, *flags, *TLM, "--stats-json", "stats.json")
    assert (await (await server.connect()).send("NAME Ann")).startswith("You are Ann")
    server.kill()  # It must not write while the folder is listed or removed.
    assert {path.stat().st_uid for path in open_folder.iterdir()} == {NOBODY}
    assert (open_folder / "tlm.sqlite").exists()
    assert list(tmp_path.iterdir()) == []


def test_a_folder_that_the_user_cannot_write_is_one_line(open_folder):
    result = run(*TWISTD, "--uid", NOBODY, "--gid", NOBODY, *TLM, cwd=open_folder)
    (line,) = (result.stdout + result.stderr).splitlines()
    assert (result.returncode, f"user {NOBODY} cannot write" in line) == (1, True)


def test_a_missing_rundir_is_one_line(tmp_path):
    result = run(*TWISTD, "--rundir", "nowhere", *TLM, cwd=tmp_path)
    assert result.stderr == "tlm: There is no folder nowhere. Check --rundir.\n"


@ensureDeferred
async def test_a_database_beside_the_rundir_is_not_left_behind(launch, tmp_path):
    first = launch(*TWISTD, *TLM)
    token = (await (await first.connect()).send("NAME Ann")).split()[-1]
    first.kill()
    (tmp_path / "run").mkdir()
    second = launch(*TWISTD, "--rundir", "run", *TLM)
    assert "Welcome back" in await (await second.connect()).send(f"RESUME {token}")
    second.wait_for_log("Move it into --rundir")


def test_under_select_every_client_is_served_or_told_why_not(launch):
    set_file_limit(4096)
    server = launch(*TWISTD, "--reactor", "select", *TLM)
    allowed = int(server.wait_for_log(r"at most (\d+) clients: the select reactor")[1])
    with ExitStack() as stack:
        address = ("127.0.0.1", server.port)
        peers = [stack.enter_context(socket.create_connection(address, 30)) for _ in range(1200)]
        for peer in peers:
            peer.send(b"PING\n")
        replies = [peer.recv(200) for peer in peers]
    assert replies.count(b"PONG\n") == allowed
    assert sum(b"the server is full" in reply for reply in replies) == 1200 - allowed


def test_macos_gets_kqueue_unless_a_reactor_is_chosen():
    assert run(sys.executable, "-c", ON_MACOS).stdout == "kqueue\n"


def test_the_service_is_made_of_services():
    is_multi, *kinds = run(sys.executable, "-c", SERVICES).stdout.split()
    assert is_multi == "True"
    assert {"Application", "RetentionService", "TimerService", "PortService"} <= set(kinds)


@pytest.mark.parametrize("step", [-3600, 3600])
@ensureDeferred
async def test_a_step_of_the_date_moves_no_timer(launch, tmp_path, step):
    (tmp_path / "step").touch()
    peer = await launch(sys.executable, "-c", STEPPED, *TLM[1:]).connect()
    for line in ("MODE JSON", "NEW CHAIN seconds=600", "BOT", "START"):
        await peer.ask(line)
    (tmp_path / "step").write_text(str(step))
    assert 500 < (await peer.ask("STATE"))["view"]["seconds_left"] <= 600
    peer.transport.write(b"PING\n" * 1100)  # The last hundred wait for the rate limit's timer.
    assert ["PONG" in await peer.line() for _ in range(1100)] == [True] * 1100


@ensureDeferred
async def test_the_plain_factory_on_a_port_and_a_subclass_that_closes():
    from twisted.internet import reactor

    class Closing(GameProtocol):
        def lineReceived(self, line):
            super().lineReceived(line)
            if line == b"LIST":  # Its reply is too long for the socket to take at once.
                reactor.callLater(0.01, self.transport.loseConnection)

    factory = GameFactory()
    factory.protocol = Closing
    port = reactor.listenTCP(0, factory, interface="127.0.0.1")
    peer = await connect(f"tcp:127.0.0.1:{port.getHost().port}")
    await peer.send("SET ing")
    assert len(await peer.send("LIST")) > 200_000
    assert await peer.line() is None
    await port.stopListening()
