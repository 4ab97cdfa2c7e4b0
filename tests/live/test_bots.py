"""The worker processes in which the server's bots search."""

import json
import os
import signal

import pytest
from pytest_twisted import ensureDeferred
from twisted.internet import defer, task

from tests.harness import Server
from tests.live.processes import run, wait_until
from tlm.games.rules import Move
from tlm.rooms import botpool
from tlm.rooms.botpool import BotWorkerPool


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


@ensureDeferred
async def test_a_review_waits_behind_live_games(pool, view):
    order, move = [], Move("PASS", " ".join(view["hand"][:2]))
    jobs = [pool.judge("hearts", view, move, 1000, "seed") for _ in range(3)]
    jobs += [pool.search("hard", view) for _ in range(2)]
    for number, job in enumerate(jobs):
        job.addCallback(lambda result, number=number: order.append(number) or result)
    *verdicts, _, _ = await defer.gatherResults(jobs)
    assert order == [0, 3, 4, 1, 2]
    assert [verdict["cards"] for verdict in verdicts] == [view["hand"][:2]] * 3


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
