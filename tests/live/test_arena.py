"""`python -m tlm arena`, with real programs."""

import json
import shlex
import sys

import pytest

from tests.live.processes import ROOT, run
from tlm.tools.arena.report import report


def arena(*arguments):
    return run(sys.executable, "-m", "tlm", "arena", *arguments)


def program(source, name="mine"):
    return f"{name}={shlex.join([sys.executable, '-S', '-c', source])}"


def example(file, name="mine"):
    return f"{name}={shlex.join([sys.executable, '-S', str(ROOT / 'examples' / file)])}"


def rows(result):
    assert result.returncode == 0, result.stderr
    lines = result.stdout.splitlines()
    end = next(n for n, line in enumerate(lines) if "oints are" in line)
    return [line.split() for line in lines[2:end]]


def logs(folder):
    return [[*map(json.loads, path.read_text().splitlines())] for path in sorted(folder.iterdir())]


def test_duplicate_deals_cancel_the_luck_and_a_pipe_gets_no_progress_bar():
    result = arena("easy", "--level", "1", "--deals", "3")
    assert rows(result) == [["easy", "4", "6.50", "6.50", "to", "6.50"]]
    assert result.stderr == ""


def test_the_interval():
    table = report(["a", "b"], [[1, 9], [2, 9], [3, 9], [4, 9], [5, 9], [6, 9]])
    assert table.splitlines()[1].split() == ["a", "1", "3.50", "1.54", "to", "5.46"]


def test_a_seed_gives_the_output_of_the_first_release():
    result = arena("easy", example("hearts_bot.py"), "--deals", "4", "--seed", "5")
    assert result.stdout == (
        "Standard: 4 deals from every seat, seed 5.\n"
        "Bot                  Seats  Mean points  95% interval\n"
        "easy                     1         2.94  0.16 to 5.72\n"
        "mine                     3         7.69  6.76 to 8.61\n"
        "Fewer points are better.\n"
    )


def test_in_a_league_every_bot_holds_every_hand_and_a_broken_one_is_withdrawn(tmp_path):
    bots = [example("hearts_program.py", name) for name in ("ann", "bob")]
    broken = program("raise SystemExit(3)", "broken")
    result = arena(*bots, broken, "easy", "easy", "easy", "--deals", "1", "--logs", tmp_path)
    assert sorted(row[:2] for row in rows(result)) == [["ann", "1"], ["bob", "1"], ["easy", "3"]]
    assert result.stdout.endswith(
        "broken is withdrawn after 3 faults in a row. broken crashed: it ended with status 3.\n"
    )
    assert "Starting again without broken.\n" in result.stderr
    assert "withdrawn" not in result.stderr
    games = logs(tmp_path)
    deals = [line["hands"] for game in games for line in game if line.get("event") == "Dealt"]
    assert deals == deals[:1] * 5
    for seat in range(4):
        holders = sorted(game[0]["players"][seat] for game in games)
        assert holders == ["ann", "bob", "easy", "easy", "easy"]
    assert [game[0]["faults"] for game in games] == [[]] * 5


def test_word_chain_and_a_fault_that_costs_one_game(tmp_path):
    # It fails in its first run only, and then gives a word that costs a point, and waits.
    flaky = f"""
import json, os, sys
if not os.path.exists({str(tmp_path / "ran")!r}):
    sys.exit(os.mkdir({str(tmp_path / "ran")!r}))
answers = ["SUBMIT don't", "SUBMIT zzzz", "WAIT"] * 100
for line in sys.stdin:
    if (view := json.loads(line).get("view")) and view["turn"] == view["you"]:
        print(answers.pop(0), flush=True)
"""
    result = arena(
        *(
            "--game",
            "chain",
            "--rounds",
            "1",
            "--options",
            "target=18",
            "--logs",
            tmp_path / "logs",
        ),
        *(example("chain_program.py"), program(flaky, "flaky")),
    )
    assert [row[:4] for row in rows(result)] == [
        ["mine", "1", "18.00", "100.00"],  # Two words of seven letters, each with the bonus.
        ["flaky", "1", "-3.00", "0.00"],  # Nothing, and then two misses and two timeouts.
    ]
    assert result.stdout.endswith("flaky forfeited 1 game.\n")
    first, second = (game[0] for game in logs(tmp_path / "logs"))
    assert first["players"] == second["players"][::-1]
    assert (first["faults"], second["faults"]) == (["flaky crashed: it ended with status 0."], [])


def test_a_race_takes_one_guess_a_second_of_simulated_time():
    result = arena(
        *("--game", "tlm", "--rounds", "1", "--options", "substring=ate seconds=30"),
        *(example("race_program.py", name) for name in ("ann", "bob")),
    )
    assert [row[2:4] for row in rows(result)] == [["30.00", "50.00"]] * 2


def test_in_spelling_bee_each_plays_alone():
    one_word = """
import sys
for line in sys.stdin:
    if '"event"' in line:
        print("SUBMIT acrobat" if '"started"' in line else "WAIT", flush=True)
"""
    result = arena(
        *("--game", "bee", "--rounds", "1", "--options", "letters=abcortz center=a seconds=2"),
        *(program(one_word, "slow"), example("bee_program.py")),
    )
    assert [row[:4] for row in rows(result)] == [
        ["mine", "1", "22.00", "100.00"],
        ["slow", "1", "7.00", "0.00"],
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
def test_a_faulty_program_stops_a_single_table_of_hearts(bot, complaint):
    result = arena(bot, "easy", "--seconds", "1")
    assert (result.returncode, result.stdout) == (1, "")
    assert complaint in result.stderr
    assert "Traceback" not in result.stderr
