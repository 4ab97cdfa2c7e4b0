"""Moving a SQLite server's data to a real PostgreSQL."""

import io
import json
import os
import shutil
import sqlite3
import sys
from contextlib import closing, redirect_stderr
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.harness import PASSWORD, Server
from tests.live import postgres as postgres_server
from tests.live.players import Player
from tests.live.processes import run
from tests.live.rabbit import free_ports
from tests.store.test_formats import FIXTURES, cut_to
from tlm.__main__ import parser
from tlm.extras import MissingExtra
from tlm.store import gamelog
from tlm.store.copying import BulkLoader
from tlm.store.postgres import Postgres
from tlm.store.sqlite import SQLite
from tlm.tools import console
from tlm.tools.console import Failure

MIGRATE = [sys.executable, "-m", "tlm", "migrate"]


def migrate(path, url):
    with redirect_stderr(io.StringIO()) as said:
        arguments = parser().parse_args(["migrate", "--from", str(path), "--to", url])
        arguments.run(arguments)
    return said.getvalue()


def refusal(path, url):
    with pytest.raises(Failure) as caught:
        migrate(path, url)
    assert postgres_server.PASSWORD not in str(caught.value)
    return str(caught.value)


def change(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


def contents(folder):
    """But for the index of the log, which every reader writes to."""
    return {f.name: f.read_bytes() for f in folder.iterdir() if not f.name.endswith("-shm")}


@pytest.fixture
def url(postgres):
    return postgres.new_database()


@pytest.fixture
def path(tmp_path):
    """A stopped server's file, with a room and a solo game."""
    server = Server(path=tmp_path / "tlm.sqlite")
    server.room("NEW CHAIN", "Ann", "Bob")[0].send("SUBMIT cat")
    server.player("Cy").send("SET ate")
    server.store.close()
    return server.store.path


@pytest.fixture
def carry_on(url, monkeypatch):
    """Start a server in memory on the new database."""
    with closing(Postgres(url)) as store:

        def carry_on():
            monkeypatch.setattr(Server, "new_store", lambda self, path: store)
            return Server()

        yield carry_on


def test_players_carry_on_after_a_kill_and_a_move(serve, url, tmp_path):
    old = serve()
    ann = Player(old, "NAME Ann", f"REGISTER {PASSWORD}", "NEW CHAIN seconds=600")
    bob = Player(old, "NAME Bob", f"JOIN {ann.room}")
    cy = Player(old, "NAME Cy", "SET ate", "SUBMIT late")
    di = Player(old, "NAME Di", "NEW BEE letters=ahortwy center=w", "SUBMIT throwaway")
    ed = Player(old, "NAME Ed", "NEW HEARTS")
    assert ann.ask("START")["ok"] and ann.ask("SUBMIT apple")["valid"]
    players = ann, bob, cy, di, ed

    def seen(player):  # A restart is an event, and gives a turn its time again.
        return player.view | {"seq": None, "seconds_left": None}

    views, lists = [seen(p) for p in players], [cy.ask(line) for line in ("ROOMS", "STATS")]
    assert "in use by a tlm server" in refusal(tmp_path / "tlm.sqlite", url)
    old.kill()
    before = contents(tmp_path)
    assert before["tlm.sqlite-wal"]

    result = run(*MIGRATE, "--from", "tlm.sqlite", cwd=tmp_path, env=os.environ | {"TLM_DB": url})
    assert (result.returncode, result.stdout) == (0, ""), result.stderr
    assert "5 players, 4 games, 3 live rooms" in result.stderr
    assert postgres_server.PASSWORD not in result.stderr
    assert contents(tmp_path) == before

    new = serve("--db", url)
    new.wait_for_log("Took over 3 rooms")
    ann = Player(new, f"LOGIN Ann {PASSWORD}")
    players = ann, bob, cy, di, ed = ann, *(player.resume_on(new) for player in players[1:])
    assert [seen(player) for player in players] == views
    assert [cy.ask(line) for line in ("ROOMS", "STATS")] == lists
    assert bob.ask("SUBMIT elephant")["valid"]
    assert ann.view["chain"] == ["apple", "elephant"]
    assert cy.ask("SUBMIT date")["score"] == 2
    assert Player(new, "JOIN HEARTS").room == ed.view["room"]
    assert Player(new, "NEW BEE letters=ahortwy center=w", "SUBMIT throwaway").last["valid"]
    assert "in use by a tlm server" in refusal(tmp_path / "tlm.sqlite", url)


@pytest.mark.parametrize("fixture", sorted(FIXTURES.glob("*.sqlite")), ids=lambda path: path.stem)
def test_every_format_moves_and_is_left_as_it_was(fixture, url, carry_on, tmp_path):
    migrate(shutil.copy(fixture, tmp_path), url)
    assert contents(tmp_path) == {fixture.name: fixture.read_bytes()}
    server = carry_on()
    for token, view in json.loads(fixture.with_suffix(".json").read_text()).items():
        assert cut_to(view, server.resume(SimpleNamespace(token=token)).view) == view


def test_every_row_of_every_table_arrives(postgres, url, tmp_path):
    path = Path(shutil.copy(FIXTURES / "format-2.sqlite", tmp_path))
    with closing(SQLite(path)) as store:
        store.open()
        with store.transaction() as cursor:
            awkward = ["", "\\N", "a\tb\r\n\\.\n", "100% ? \u00e9\U0001f41d'\""]
            floats = [0.1 + 0.2, 5e-324, 1e300, 3]
            cursor.executemany("INSERT INTO bans VALUES (?, ?)", zip(awkward, floats, strict=True))
            names = cursor.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
            tables = {name for (name,) in names} - {"sqlite_sequence", "listings", "seated"}
            rows = {table: set(cursor.execute(f"SELECT * FROM {table}")) for table in tables}
    migrate(path, url)
    assert {table: set(postgres.query(f"SELECT * FROM {table}", url)) for table in tables} == rows


def test_numbers_of_rows_that_are_gone_are_not_used_again(path, url, carry_on):
    change(path, "UPDATE sqlite_sequence SET seq = 70")
    change(path, "INSERT INTO sqlite_sequence VALUES ('notices', 9)")
    migrate(path, url)
    server = carry_on()
    server.room("NEW CHAIN", "Di")
    assert server.query("SELECT MAX(number) FROM games") == [(71,)]
    assert server.query("SELECT nextval(pg_get_serial_sequence('notices', 'number'))") == [(10,)]


def test_a_target_that_was_only_started_is_empty_and_one_with_data_is_not(path, url, carry_on):
    server = carry_on()
    server.query("INSERT INTO facts VALUES ('probe', '1'), ('another', '2')")
    server.store.close()
    assert "Moved and checked" in migrate(path, url)
    before = server.dump()
    server.store.close()
    assert "already has data" in refusal(path, url)
    assert server.dump() == before


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        ("UPDATE seats SET score = 1 << 40", "out of range for type integer, in the table seats"),
        ("UPDATE seats SET name = 'a' || char(0)", "in the table seats"),
        ("UPDATE seats SET name = x'41'", "seats reads back differently"),
        ("DELETE FROM games", "foreign key"),
        ("CREATE TABLE mine (a)", "mine is not as tlm makes it"),
        ("ALTER TABLE bans ADD why", "bans is not as tlm makes it"),
        ("PRAGMA user_version = 999", "newer version"),
        ("PRAGMA application_id = 0", "not a tlm database"),
    ],
)
def test_a_failure_leaves_the_target_ready_for_another_try(path, url, tmp_path, damage, words):
    change(bad := shutil.copy(path, tmp_path / "bad"), damage)
    assert words in refusal(bad, url)
    assert "3 players, 2 games, 1 live room" in migrate(path, url)


def test_a_connection_lost_at_the_end_moves_nothing(path, url, monkeypatch):
    def cut(loader, counters):
        loader.cursor.execute("SELECT pg_terminate_backend(pg_backend_pid())").fetchone()

    with monkeypatch.context() as patch:
        patch.setattr(BulkLoader, "restart_identities", cut)
        assert "Nothing was moved" in refusal(path, url)
    assert "Moved and checked" in migrate(path, url)


def test_no_server_starts_unnoticed_in_mid_move(path, url, monkeypatch):
    with closing(SQLite(path)) as store:
        monkeypatch.setattr(BulkLoader, "restart_identities", lambda *_: store.open())
        assert "in use by another tlm server" in refusal(path, url)  # The server's own refusal.
        Path(f"{path}.lock").unlink()
        assert "in use by a tlm server" in refusal(path, url)


def test_a_room_that_cannot_be_rebuilt_is_named_and_the_rest_moves(path, url, monkeypatch):
    for table in gamelog.TABLES:
        change(path, f"UPDATE {table} SET data = '{{' WHERE game = 1")
    monkeypatch.setattr(console, "QUIET_SECONDS", 0)
    said = migrate(path, url)
    for words in ("Copying: 100%", "Checking: 100%", "cannot be rebuilt", "2 games, 0 live rooms"):
        assert words in said


def test_bad_files_and_urls(path, url, postgres, tmp_path):
    (tmp_path / "text").write_text("not a database")
    (tmp_path / "damaged").write_bytes(path.read_bytes().replace(b"ann", b"zed", 1))
    for name in ("text", "damaged", "absent"):
        assert name in refusal(tmp_path / name, url)
    assert "--from names no file" in refusal(url, str(path))
    closed = url.replace(f":{postgres.port}/", f":{free_ports(1)[0]}/")
    for bad in ("", url.replace("postgresql", "mysql"), url + "&what=1", closed):
        assert "--to" in refusal(path, bad)
    postgres.query("CREATE TABLE theirs (a int)", url)
    assert "another program's tables" in refusal(path, url)


def test_without_the_extra(path, url, monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    monkeypatch.delitem(sys.modules, "tlm.store.copying")
    with pytest.raises(MissingExtra, match=r"pip install '\.\[postgres\]'"):
        migrate(path, url)
