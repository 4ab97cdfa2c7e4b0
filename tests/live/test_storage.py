import os
import resource
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from pytest_twisted import ensureDeferred

from tests.live.players import Player
from tests.live.processes import PATIENCE, ROOT
from tests.live.test_operating import fetch, metrics_port


async def program_at(server):
    peer = await server.connect()
    await peer.ask("MODE JSON")
    return peer


async def chain(server):
    ann, bob = await program_at(server), await program_at(server)
    opened = await ann.ask("NEW CHAIN seconds=600")
    ann.token, bob.token = opened["token"], (await bob.ask(f"JOIN {opened['room']}"))["token"]
    await ann.ask("START")
    return ann, bob


async def resumed(server, old):
    peer = await program_at(server)
    return peer, (await peer.ask(f"RESUME {old.token}"))["view"]


def scores(view):
    return [player["score"] for player in view["players"]]


@pytest.mark.parametrize("stop", ["kill", "terminate"])
@ensureDeferred
async def test_acknowledged_moves_outlive_the_server(serve, tmp_path, stop):
    first = serve()
    ann, bob = await chain(first)
    score = (await ann.ask("SUBMIT apple"))["score"]
    getattr(first.process, stop)()
    first.finish()
    second = serve()
    await resumed(second, ann)
    bob, view = await resumed(second, bob)
    assert (view["last_word"], scores(view), view["host"]) == ("apple", [score, 0], 0)
    assert (await bob.ask("SUBMIT elephant"))["valid"]
    second.kill()
    stored = b"".join(file.read_bytes() for file in tmp_path.iterdir())
    assert ann.token.encode() not in stored + (first.log + second.log).encode()


@ensureDeferred
async def test_a_kill_in_mid_stream_loses_no_acknowledged_move(serve):
    first = serve("--rate", "0")
    ann = await program_at(first)
    ann.token = (await ann.ask("NAME Ann"))["token"]
    ann.transport.write(b"MODE TEXT\nSET ate\n" + b"SUBMIT cat\n" * 5000)
    while not (last := await ann.line()).endswith("Score: -50"):
        pass
    first.kill()
    acknowledged = int([last, *await ann.rest()][-1].rpartition(" ")[2])
    _, view = await resumed(serve(), ann)
    assert scores(view)[0] in (acknowledged, acknowledged - 1)


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
@ensureDeferred
async def test_a_full_disk(serve):
    server = serve()
    ann, _ = await chain(server)
    unlimited = resource.RLIM_INFINITY
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (1, unlimited))
    refusal = await ann.ask("SUBMIT apple")
    assert (refusal["error"], scores((await ann.ask("STATE"))["view"])) == (
        "store_unavailable",
        [0, 0],
    )
    server.wait_for_log("Moves are refused until the database works again")
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (unlimited, unlimited))
    assert (await ann.ask("SUBMIT apple"))["valid"]
    server.kill()
    assert (await resumed(serve(), ann))[1]["chain"] == ["apple"]


def test_an_idle_server_writes_its_deleted_database_back(serve, tmp_path):
    folder = tmp_path / "data"
    folder.mkdir()
    server = serve("--db", "data/tlm.sqlite", "--metrics", "0")
    ann, port = Player(server, "NAME Ann", "SET ate", "SUBMIT late"), metrics_port(server)
    folder.rename(tmp_path / "gone")
    shutil.rmtree(tmp_path / "gone")
    server.wait_for_log("Moves are refused.*cannot be written back")
    assert fetch(port, "/healthz")[0] == 503
    assert ann.ask("SUBMIT date")["error"] == "store_unavailable"
    folder.mkdir()
    server.wait_for_log("is written back")
    assert ann.ask("SUBMIT date")["valid"]
    server.kill()
    assert scores(ann.resume_on(serve("--db", "data/tlm.sqlite")).view) == [2]


def test_another_programs_write_lock_stops_neither_reads_nor_a_stop(serve, tmp_path):
    server = serve()
    players = [Player(server, f"NAME P{n}", "SET ate") for n in range(10)]
    with closing(sqlite3.connect(tmp_path / "tlm.sqlite", isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        for player in players:
            player.send("SUBMIT late")
        assert Player(server).ask("TOP TLM")["top"] == []
        assert {player.reply()["error"] for player in players} == {"store_unavailable"}
        server.process.terminate()
        server.process.wait(PATIENCE)
    server.finish()
    assert "database is locked" in server.log and "Server Shut Down" in server.log


@ensureDeferred
async def test_a_second_server_is_refused_and_a_reader_is_not(serve, tmp_path):
    await chain(serve(env={**os.environ, "TLM_DB": "class.db"}))
    second = serve("--db", "class.db")
    assert second.finish() == 1
    (line,) = second.log.splitlines()
    assert "in use by another tlm server" in line
    with closing(sqlite3.connect(tmp_path / "class.db")) as reader:
        assert reader.execute("SELECT kind FROM games").fetchall() == [("chain",)]


def test_a_damaged_database_gives_one_line(serve, tmp_path):
    whole = (ROOT / "tests/store/fixtures/format-1.sqlite").read_bytes()
    (tmp_path / "tlm.sqlite").write_bytes(whole[:3000])
    server = serve()
    assert server.finish() == 1
    (line,) = server.log.splitlines()
    assert "malformed" in line


@ensureDeferred
async def test_the_example_bot_plays_a_game_to_its_end(serve):
    server = serve()
    host = await program_at(server)
    room = (await host.ask("NEW CHAIN seconds=1 target=15"))["room"]
    script = [sys.executable, "-S", ROOT / "examples/chain_bot.py"]  # -S: no installed packages.
    with subprocess.Popen(
        [*script, "127.0.0.1", str(server.port), room], stdout=subprocess.PIPE, text=True
    ) as bot:
        while '"event":"seated"' not in await host.line():
            pass
        await host.ask("START")
        output, _ = bot.communicate(timeout=PATIENCE)
    view = (await host.ask("STATE"))["view"]
    assert (bot.returncode, view["winners"]) == (0, [1])
    assert output.endswith(f"Final score: {scores(view)[1]}\n")
