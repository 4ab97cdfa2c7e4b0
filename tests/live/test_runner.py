"""`python -m tlm bot`, with real programs on a real server."""

import os
import signal
import stat
import sys

import pytest

from tests.live.players import Player
from tests.live.processes import ROOT, wait_until


def example(file):
    return [sys.executable, "-S", ROOT / "examples" / file]


@pytest.fixture
def bot(launch, tmp_path):
    def bot(server, name, game, *flags, command, **variables):
        return launch(
            *(sys.executable, "-m", "tlm", "bot", "127.0.0.1", server.port),
            *("--name", name, "--game", game, *flags, "--", *command),
            env=os.environ | {"XDG_STATE_HOME": str(tmp_path / "state")} | variables,
        )

    return bot


def play_hearts(person, until):
    """Make the person's moves until the view is as wanted."""
    while not until(view := person.view):
        if view["to_pass"]:
            person.ask(f"PASS {' '.join(view['hand'][: view['to_pass']])}")
        elif view["legal"]:
            person.ask(f"PLAY {view['legal'][0]}")
    return view


def test_hearts_goes_on_past_a_crash_of_the_program_and_of_the_server(serve, bot, tmp_path):
    server = serve()
    noting_its_pid = ["sh", "-c", 'echo $$ > pid; exec "$@"', "sh", *example("hearts_bot.py")]
    released = bot(server, "Old", "hearts", command=noting_its_pid)
    naive = bot(server, "New", "hearts", "--games", "2", command=example("hearts_program.py"))
    ann = Player(server, "NAME Ann", "NEW HEARTS level=2 pace=0 seconds=3600")
    wait_until(lambda: ann.ask("BOTS")["total"] == 2)
    assert [ann.ask(line)["ok"] for line in ("BOT Old", "BOT New", "START")] == [True] * 3

    play_hearts(ann, until=lambda view: len(view["tricks"]) >= 2)
    os.kill(int((tmp_path / "pid").read_text()), signal.SIGKILL)
    play_hearts(ann, until=lambda view: len(view["tricks"]) >= 6)
    assert "Old crashed: it ended with status -9. Restarting it in 0.25 s." in released.log

    port = server.port
    server.kill()
    ann = ann.resume_on(server := serve("--port", port))
    for _ in range(2):  # The rest of this game, and a rematch.
        view = play_hearts(ann, until=lambda view: view["phase"] == "over")
        assert sum(player["score"] for player in view["players"]) == 26
        assert [player["bot"] for player in view["players"]] == [False, True, True, True]
        if not view["rematch"]:
            assert ann.ask("AGAIN")["ok"]
    assert naive.finish() == 0
    assert "Restarting" not in naive.log
    assert released.log.count("Restarting") == 1

    ann.ask("LEAVE")  # With no person there, it waits for another host.
    wait_until(lambda: ann.ask("BOTS")["bots"] == [{"name": "Old", "game": "hearts"}])
    released.process.terminate()
    assert (released.finish(), released.log.splitlines()[-1]) == (0, "Stopped.")
    with pytest.raises(ProcessLookupError):
        os.kill(int((tmp_path / "pid").read_text()), 0)
    file = tmp_path / f"state/tlm/127.0.0.1_{port}_old.password"
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert file.read_text().strip() not in released.log + server.log


def test_a_tournament_and_then_a_game_that_bots_seek(serve, bot):
    server = serve()
    organiser = Player(server, "TOURNAMENT CHAIN rounds=2 break=0 target=18")
    flags, names = ("--tournament", organiser.room.lower()), ("Ada", "Bea")
    bots = [bot(server, n, "chain", *flags, command=example("chain_program.py")) for n in names]
    wait_until(lambda: len(organiser.ask("STANDINGS")["standings"]) == 2)
    assert organiser.ask("START")["ok"]
    assert [each.finish() for each in bots] == [0, 0]
    standings = organiser.ask("STANDINGS")
    assert standings["phase"] == "over"
    assert [(row["points"], row["played"], row["bot"]) for row in standings["standings"]] == [
        (100, 2, True)
    ] * 2
    assert "Game 2 is over: " in bots[0].log

    flags = ("--seek", "--options", "pace=0")
    again = bot(server, "Ada", "bee", *flags, command=example("bee_program.py"))
    room = again.wait_for_log(r"\AAda is signed in.\nJoined (\w+)")[1]
    spectator = Player(server, f"WATCH {room}")
    wait_until(lambda: spectator.view["found_count"] >= 2)
    again.process.terminate()
    assert again.finish() == 0


def test_a_persons_account_is_left_alone_and_a_program_cannot_end_its_own(serve, bot):
    server = serve(env=os.environ | {"TLM_PASSWORD": "otters"})
    secrets = {"TLM_PASSWORD": "otters", "TLM_BOT_PASSWORD": "correct horse"}
    ann = Player(server, "PASSWORD otters", "NAME Ann", "REGISTER correct horse", "NEW TLM")
    mistake = bot(server, "ann", "tlm", command=example("race_program.py"), **secrets)
    rude = ["sh", "-c", 'echo "NAME Other"; echo "LOGOUT$TLM_BOT_PASSWORD"; cat > /dev/null']
    runner = bot(server, "Rude", "tlm", "--room", ann.room, command=rude, **secrets)
    ann.push("seated")
    assert ann.ask("START")["ok"]
    runner.wait_for_log('Rude sent "LOGOUT", which is not a move')
    assert mistake.finish() == 1
    assert mistake.log.startswith("tlm: Ann is a person's name on this server.")
    assert ann.ask("PROFILE")["bot"] is False
    assert runner.finish() == 1
    assert runner.log.endswith("It has made no move in 4 runs.\n")
    assert ann.ask("PROFILE Rude")["bot"] is True
    assert [player["left"] for player in ann.view["players"]] == [False, True]
