"""Bots in other processes: the server's workers, and the arena's programs."""

import json
import os
import shlex
import signal
import sys

import pytest
from pytest_twisted import ensureDeferred
from twisted.internet import defer, task

from tests.harness import Server
from tests.live.processes import ROOT, run, wait_until
from tlm.rooms import botpool
from tlm.rooms.botpool import BotWorkerPool
from tlm.tools.arena.cli import report


@pytest.fixture
def view():
    return Server().room("NEW HEARTS level=2", "Ann")[0].view


@pytest.fixture
def pool():
    from twisted.internet import reactor

    pool = BotWorkerPool(reactor, size=1)
    yield pool
    pool.stopService()


@ensureDeferred
async def test_a_worker_searches_and_a_full_queue_answers_at_once(pool, view):
    *queued, extra = [pool.search("hard", view) for _ in range(botpool.QUEUE + 1)]
    assert extra.called
    assert await extra is None
    for move in await defer.gatherResults(queued):
        assert move.verb == "PASS"
        assert len(set(move.text.split()) & set(view["hand"])) == 2


@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGSTOP])
@ensureDeferred
async def test_a_worker_that_dies_or_hangs_is_replaced(pool, view, blow, monkeypatch):
    monkeypatch.setattr(botpool, "RESPAWN_SECONDS", 0.2)
    with monkeypatch.context() as impatient:
        impatient.setattr(botpool, "SILENCE_SECONDS", 0.3)
        search = pool.search("hard", view)
    os.kill(pool.workers[0].transport.pid, blow)
    assert await search is None
    assert await pool.search("hard", view) is None
    await task.deferLater(pool.reactor, 0.3)
    assert (await pool.search("hard", view)).verb == "PASS"


@ensureDeferred
async def test_hard_bots_play_from_a_worker_that_goes_with_the_server(serve):
    server = serve()
    ann = await server.connect()
    for line in ("MODE JSON", "NEW HEARTS level=3 pace=0", *["BOT hard"] * 3, "START"):
        await ann.ask(line)
    passed = False
    while (view := json.loads(await ann.line()).get("view", {})).get("phase") != "over":
        if view.get("to_pass") and not passed:
            ann.sendLine(f"PASS {' '.join(view['hand'][:2])}".encode())
            passed = True
        elif view.get("legal"):
            ann.sendLine(f"PLAY {view['legal'][0]}".encode())
    assert sum(player["score"] for player in view["players"]) in (16, 2)
    workers = run("pgrep", "-P", server.process.pid).stdout.split()
    assert workers
    server.kill()
    wait_until(lambda: run("ps", "-o", "stat=", "-p", workers[0]).stdout.strip()[:1] in ("", "Z"))
    assert "worker ended" not in server.log


def arena(*arguments):
    return run(sys.executable, "-m", "tlm", "arena", *arguments)


def program(source):
    return f"mine={shlex.join([sys.executable, '-c', source])}"


def test_duplicate_deals_cancel_the_luck():
    result = arena("easy", "--level", "1", "--deals", "3")
    assert result.stdout.splitlines()[2].split() == ["easy", "4", "6.50", "6.50", "to", "6.50"]
    assert "0/3" in result.stderr


def test_the_interval():
    table = report(["a", "b"], [[1, 9], [2, 9], [3, 9], [4, 9], [5, 9], [6, 9]])
    assert table.splitlines()[1].split() == ["a", "1", "3.50", "1.54", "to", "5.46"]


def test_the_example_program_plays_and_a_seed_repeats():
    bot = f"mine={shlex.join([sys.executable, str(ROOT / 'examples/hearts_bot.py')])}"
    first, again = (arena("easy", bot, "--deals", "12", "--seed", "5") for _ in range(2))
    assert (first.returncode, first.stdout) == (0, again.stdout)
    assert [line.split()[:2] for line in first.stdout.splitlines()[2:4]] == [
        ["easy", "1"],
        ["mine", "3"],
    ]


@pytest.mark.parametrize(
    ("bot", "complaint"),
    [
        (program("raise SystemExit(3)"), "mine crashed: it ended with status 3"),
        (program("print('PLAY 2C', flush=True); open(0).read()"), "mine played illegally"),
        (program("print('Thinking', flush=True); open(0).read()"), 'mine sent "Thinking"'),
        (program("print('x' * 600, flush=True); open(0).read()"), "mine sent a line over"),
        ("mine=no-such-program", "mine could not be started"),
        (
            program(
                "import json, time; hand = json.loads(input())['view']['hand']\n"
                "print('MODE JSON\\nPASS', *hand[:3], flush=True); time.sleep(25)"
            ),
            "mine hung",
        ),
    ],
)
def test_a_faulty_program_is_reported_by_name(bot, complaint):
    result = arena(bot, "easy", "--seconds", "1")
    assert (result.returncode, result.stdout) == (1, "")
    assert complaint in result.stderr
    assert "Traceback" not in result.stderr
