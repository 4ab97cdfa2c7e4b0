"""Export and backup as processes, beside a real server; and the tools on PostgreSQL."""

import json
import os
import resource
import signal
import subprocess
import sys
from contextlib import closing

import pytest
from pytest_twisted import ensureDeferred

from benchmarks.export import generate
from tests.harness import Server
from tests.live import nothing_for_trial
from tests.live.postgres import PASSWORD
from tests.live.processes import BIN, PATIENCE, run, wait_until
from tests.tools import test_export
from tlm.store import results
from tlm.store.postgres import Postgres
from tlm.tools import source

TLM = [sys.executable, "-m", "tlm"]

testSuite = nothing_for_trial  # noqa: N816


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    path = tmp_path_factory.mktemp("history") / "tlm.sqlite"
    generate(path, games=5000)
    return path


def start(*words, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([*TLM, *map(str, words)], **pipes, **options)


async def program_at(server):
    peer = await server.connect()
    await peer.ask("MODE JSON")
    return peer


@ensureDeferred
async def test_export_and_backup_under_load_then_a_restore(serve, tmp_path):
    server = serve("--rate", "0")
    ann = await program_at(server)
    token = (await ann.ask("NAME Ann"))["token"]
    await ann.ask("SET ate")
    first = last = (await ann.ask("SUBMIT cat"))["score"]
    with (
        start("backup", "--output", "copy.sqlite", cwd=tmp_path) as backup,
        start("export", "--output", "rows.json", cwd=tmp_path) as export,
    ):
        while None in (backup.poll(), export.poll()):
            last = (await ann.ask("SUBMIT cat"))["score"]  # A refusal would have no score.
        assert (backup.returncode, export.returncode) == (0, 0)
    (row,) = json.loads((tmp_path / "rows.json").read_text())
    assert last <= row["score"] <= first
    assert [path.name for path in tmp_path.glob("*copy*")] == ["copy.sqlite"]

    restored = await program_at(serve("--db", "copy.sqlite"))
    view = (await restored.ask(f"RESUME {token}"))["view"]
    score = view["players"][0]["score"]
    assert last <= score <= first
    assert view["seq"] == 1 - score  # No move is missing from the middle.
    assert (await restored.ask("SUBMIT late"))["score"] == score + 1


def test_csv_on_stdout_from_the_environments_database(history):
    result = run(*TLM, "export", env=os.environ | {"TLM_DB": str(history)})
    assert result.stdout.startswith("when,game,room,name,score,place,")
    assert (result.returncode, result.stdout.count("\n")) == (0, 10_001)


def test_a_reader_that_has_had_enough(history):
    with start("export", "--db", history, "--moves") as export:
        assert export.stdout.readline().startswith("when,")
        export.stdout.close()
        assert "Error" not in export.stderr.read()
        assert export.wait(PATIENCE) == 128 + signal.SIGPIPE


def test_a_pipe_is_written_to_and_not_replaced(history, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe.json")
    with start("export", "--db", history, "--game", "bee", "--output", pipe):
        assert json.loads(run("cat", pipe).stdout) == []
    assert pipe.is_fifo()


@pytest.mark.parametrize("words", ["export a.csv", "export a.xlsx", "backup a.sqlite"])
def test_a_full_disk_gets_one_line_and_keeps_the_earlier_file(history, tmp_path, words):
    tool, name = words.split()
    (tmp_path / name).write_text("earlier")
    result = run(
        *(*TLM, tool, "--db", history, "--output", name),
        cwd=tmp_path,
        env=os.environ | {"TMPDIR": str(tmp_path)},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)),
    )
    assert result.returncode == 1
    assert result.stderr.splitlines()[-1].startswith("tlm: Cannot")
    assert "Traceback" not in result.stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: "earlier"}


def test_a_stopped_export_leaves_nothing(history, tmp_path):
    words = "export", "--db", history, "--moves", "--output", "a.xlsx"
    with start(*words, cwd=tmp_path, env=os.environ | {"TMPDIR": str(tmp_path)}) as export:
        wait_until(lambda: any(path.stat().st_size for path in tmp_path.glob("tlm-*/*")))
        export.terminate()
        assert export.wait(PATIENCE) == 128 + signal.SIGTERM
    assert list(tmp_path.iterdir()) == []


@pytest.fixture
def on_postgres(postgres, monkeypatch):
    with closing(Postgres(postgres.new_database())) as store:
        monkeypatch.setattr(Server, "new_store", lambda self, path: store)
        yield


@pytest.mark.usefixtures("on_postgres")
class TestExportOnPostgres(test_export.ResultTests, test_export.MoveTests, test_export.FilterTests):
    pass


def test_a_long_history_exports_alike_and_is_not_reread_for_each_page(
    history, postgres, monkeypatch
):
    url = postgres.new_database()
    assert run(*TLM, "migrate", "--from", history, "--to", url).returncode == 0
    for flags in ([], ["--moves", "--to", "2027-01-15T10:00"]):
        old, new = (run(*TLM, "export", "--db", db, *flags).stdout for db in (history, url))
        assert new.splitlines() == old.splitlines()
        assert len(new.splitlines()) > 2000
    monkeypatch.setattr(results, "PAGE", 500)
    with source.snapshot(url) as cursor:
        assert sum(1 for _ in results.played(cursor, results.Selection())) == 5000
        cursor.execute(
            "SELECT SUM(pg_stat_get_xact_tuples_returned(oid)) FROM pg_class"
            " WHERE relnamespace = current_schema()::regnamespace"
        )
        assert 15_000 <= cursor.fetchone()[0] < 25_000  # There are 15,000 games and seats.


def test_no_failure_shows_the_password(postgres, tmp_path):
    url = postgres.new_database()
    for words, expected in [
        (["backup", "--db", url, "--output", "copy"], "pg_dump"),
        (["export", "--db", url], "Start the game server on it first"),
        (["export", "--db", url.replace(PASSWORD, PASSWORD * 2)], "authentication failed"),
        (["export", "--db", url.replace("://", ":/")], "names no file"),
        (["export", "--output", url], "not a URL"),
        (["export", url], "unrecognized"),
    ]:
        result = run(*TLM, *words, cwd=tmp_path)
        (line,) = result.stderr.splitlines()
        assert result.returncode and expected in line
        assert PASSWORD not in line + result.stdout
    assert list(tmp_path.iterdir()) == []


@ensureDeferred
async def test_statistics_from_postgres_outlast_a_crash_of_it(serve, launch, postgres):
    async def find_a_pangram():
        player = await program_at(game)
        for line in ("NEW BEE letters=ahortwy center=w", "SUBMIT what", "SUBMIT throwaway"):
            assert (await player.ask(line))["ok"]

    url = postgres.new_database()
    game = serve("--db", url)
    game.wait_for_log("Listening")
    flags = "--port", "0", "--interface", "127.0.0.1", "--db", url
    stats = launch(BIN / "twistd", "-n", "--pidfile=", "tlm-stats", *flags)
    reader = await stats.connect()
    assert await reader.send("TOTALGAMES") == "Total games started: 0"
    await find_a_pangram()
    assert await reader.line() == "* Pangram 'throwaway' found in game 1 (new total score: 17)"
    postgres.crash()
    assert (await reader.send("STATS")).startswith("Error: ")
    postgres.start()
    await find_a_pangram()
    assert (await reader.line()).startswith("* Pangram 'throwaway' found in game ")
    figures = "Games: 2 | Valid words: 4 | Pangrams: 2 | Highest score: 17"
    assert await reader.send("STATS") == figures
    game.kill()
    stats.kill()
    assert PASSWORD not in game.log + stats.log
