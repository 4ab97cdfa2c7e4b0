"""The runner's parts, with a simulated clock and a simulated process."""

import json

import pytest
from twisted.internet.defer import Deferred, ensureDeferred
from twisted.internet.task import Clock
from twisted.internet.testing import StringTransport

from tests.harness import Server
from tests.test_docs import page
from tlm.tools.bot import policy, process
from tlm.tools.bot.policy import Plan
from tlm.tools.bot.supervisor import Supervisor


class Pipes(StringTransport):
    pid = 0

    def closeStdin(self):
        pass


class Rig(Clock):
    """A supervisor, with this in place of its reactor and of its link to a server."""

    is_open = True

    def __init__(self):
        super().__init__()
        self.processes, self.sent = [], []
        self.supervisor = Supervisor(self, "Mine", ["sh"], 20)
        self.supervisor.link = self
        self.ended = ensureDeferred(self.supervisor.run())

    def spawnProcess(self, protocol, *arguments, **options):
        self.processes.append(protocol)
        protocol.makeConnection(Pipes())

    def send(self, line):
        self.sent.append(line)
        self.reply = Deferred()
        return self.reply

    def push(self, event, view):
        self.supervisor.tell({"event": event, "text": "", "view": view})
        self.supervisor.changed.notify()

    def say(self, line):
        self.processes[-1].outReceived(f"{line}\n".encode())

    def heard(self):
        pipes = self.processes[-1].transport
        lines = pipes.value().splitlines()
        pipes.clear()
        return [json.loads(line) for line in lines]

    def events(self):
        return [message.get("event") or message.get("error", "ok") for message in self.heard()]


@pytest.fixture
def rig(monkeypatch):
    monkeypatch.setattr(process.BotProcess, "kill", lambda self: None)  # It has no real process.
    return Rig()


def view_of(command, *names):
    return Server().room(command, *names)[0].view


def test_a_pass_is_asked_for_once_and_the_game_never_looks_over(rig):
    view = view_of("NEW HEARTS level=2", "Ann")
    rig.push("seated", view | {"phase": "lobby"})
    rig.push("started", view)
    rig.push("passed", view | {"passing": [0, 2]})
    assert rig.events() == ["dealt"]
    rig.say("PING\nPASS 2C 3C")
    rig.push("dropped", view)
    rig.reply.callback({"ok": True})
    rig.push("passed", view | {"to_pass": 0})
    rig.push("ended", view | {"to_pass": 0, "phase": "over"})
    rig.push("started", view | {"room": "NEXT", "seq": 1})
    *replies, passed, last, dealt = rig.heard()
    assert (rig.sent, len(replies)) == (["PASS 2C 3C"], 2)
    assert [push["event"] for push in (passed, last, dealt)] == ["passed", "played", "dealt"]
    assert last["view"]["phase"] == "playing"
    assert dealt["view"]["seq"] == last["view"]["seq"] + 1


def test_a_race_asks_once_a_second_until_the_program_waits(rig):
    view = view_of("NEW TLM", "Ann")
    rig.push("started", view)
    rig.say("SUBMIT late\nSUBMIT gate\nWAIT")
    rig.reply.callback({"ok": True})
    rig.push("guessed", view)
    rig.advance(0.9)
    assert rig.sent == ["SUBMIT late"]
    rig.advance(0.1)
    assert rig.sent == ["SUBMIT late", "SUBMIT gate"]
    rig.reply.callback({"ok": True})
    rig.push("guessed", view)
    rig.advance(1)
    rig.push("guessed", view)
    rig.advance(100)
    assert rig.events() == ["started", "ok", "guessed", "ok", "guessed", "ok"]
    rig.push("round_began", view | {"round": 2})
    assert rig.events() == ["round_began"]


def test_a_move_that_comes_after_its_turn_is_not_sent(rig):
    view = view_of("NEW CHAIN", "Ann", "Bob")
    rig.push("started", view)
    rig.push("timed_out", view | {"turn": 1})
    rig.push("timed_out", view)
    rig.say("SUBMIT late")
    assert rig.sent == []
    assert rig.events() == ["started", "timed_out", "not_your_turn", "timed_out"]


def test_a_move_that_is_lost_is_asked_for_again(rig):
    rig.push("started", view_of("NEW CHAIN", "Ann", "Bob"))
    rig.say("SUBMIT late")
    rig.reply.callback({"ok": False, "error": "store_unavailable"})
    rig.advance(1)
    assert rig.events() == ["started", "store_unavailable", "refresh"]


def test_a_hung_program_is_restarted_with_backoff_and_given_the_view(rig, capsys):
    view = view_of("NEW CHAIN", "Ann", "Bob")
    rig.push("started", view)
    for delay in (0.25, 0.5, 1):
        rig.advance(30)
        assert capsys.readouterr().err.endswith(f"Restarting it in {delay} s.\n")
        rig.advance(delay)
        assert [push["view"]["chain"] for push in rig.heard()] == [[]]
    rig.say("SUBMIT late")
    assert (len(rig.processes), rig.sent) == (4, ["SUBMIT late"])


def test_what_waits_for_a_program_is_bounded(rig):
    (program,) = rig.processes
    program.pauseProducing()
    for _ in range(100):
        program.send({"text": "x" * 100_000})
    assert len(program.transport.value()) < process.MAX_INPUT + 101_000
    with pytest.raises(process.BotError, match="not reading its input"):
        program.check()
    program.outReceived(b"PING\n" * 20_000)
    assert program.transport.producerState == "paused"


BOT = {"bot": True, "connected": True, "left": False}
HERE = BOT | {"bot": False}
DROPPED = HERE | {"connected": False}
LEFT = DROPPED | {"left": True}


@pytest.mark.parametrize(
    ("phase", "other", "plan", "seconds", "reason"),
    [
        ("over", HERE, {}, 119, None),
        ("over", HERE, {}, 121, "nobody began a rematch"),
        ("over", BOT, {"seek": ""}, 0, "no person is there"),
        ("over", HERE, {"games": 1}, 0, "it has played its games"),
        ("playing", BOT, {}, 601, None),
        ("playing", LEFT, {}, 0, "no person is there"),
        ("playing", DROPPED, {}, 119, None),
        ("playing", DROPPED, {}, 121, "no person is there"),
        ("lobby", BOT, {}, 0, "no person is there"),
        ("lobby", BOT, {"seek": ""}, 599, None),
        ("lobby", HERE, {}, 601, "nothing happens there"),
        ("lobby", HERE, {"code": "ROOM"}, 601, None),
        ("lobby", HERE, {"code": "OTHER"}, 0, "another room was asked for"),
    ],
)
def test_when_a_bot_leaves(phase, other, plan, seconds, reason):
    view = {"game": "chain", "room": "ROOM", "phase": phase, "host": 0, "players": [other, BOT]}
    view["seconds_left"] = 5 if phase == "playing" else None
    assert policy.reason_to_leave(view, Plan("chain", **plan), 1, seconds, seconds) == reason


def test_the_manual_shows_the_example_program_as_it_is():
    assert page("examples/hearts_program.py") in page("docs/bots.md")
