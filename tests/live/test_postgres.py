"""Databases that are not set up as the tests' own is, and one that changes under a server."""

import sqlite3
from contextlib import closing

import pytest

from tests.harness import PASSWORD, Server
from tests.store.test_old_dailies import FIXTURE, check_old_dailies
from tlm.store import postgres as back_end
from tlm.store.backend import Unusable, migrations
from tlm.store.postgres import Postgres

TURKISH = "LOCALE_PROVIDER icu ICU_LOCALE 'tr'"


@pytest.fixture
def create(postgres, request):
    name = f"db{abs(hash(request.node.name))}"

    def create(options=""):
        postgres.query(f"CREATE DATABASE {name} TEMPLATE template0 {options}")
        return postgres.url().replace("/postgres?", f"/{name}?")

    create.name = name
    yield create
    postgres.query(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def server_on(stores, monkeypatch):
    def server_on(url):
        stores.append(Postgres(url))
        monkeypatch.setattr(Server, "new_store", lambda self, path: stores[-1])
        return Server(admin_token="token")

    return server_on


def scorer(server, name):
    player = server.player(name)
    for line in ("SET ate", "SUBMIT late"):
        assert player.ask(line)["ok"]
    return player


def top(client):
    return [(row["name"], row["value"]) for row in client.ask("TOP TLM")["top"]]


def test_sql_ascii_holds_names_in_any_script(create, server_on):
    server = server_on(create("ENCODING SQL_ASCII"))
    ivan = scorer(server, "Иван")
    ivan.ask(f"REGISTER {PASSWORD}")
    server.crash()
    assert server.resume(ivan).scores == [1]
    assert (guest := server.guest()).ask(f"LOGIN иван {PASSWORD}")["ok"]
    assert (top(guest), guest.ask("STATS TLM")["games"]) == ([("Иван", 1)], 1)
    assert guest.error("PROFILE a中b") == "no_such_player"


def test_latin1_is_refused_and_left_alone(create, postgres):
    url = create("ENCODING LATIN1")
    with pytest.raises(Unusable, match=r"is in LATIN1.*createdb -E UTF8"):
        Postgres(url).open()
    assert postgres.query("SELECT * FROM pg_tables WHERE schemaname = 'public'", url) == []


def test_a_ban_hides_a_freed_name_under_a_turkish_collation(
    create, server_on, postgres, monkeypatch
):
    url = create(TURKISH)
    assert postgres.query("SELECT LOWER('I')", url) != [("i",)]
    with monkeypatch.context() as patch, closing(Postgres(url)) as old:
        patch.setattr(back_end, "migrations", lambda: migrations()[:3])
        old.open()
        with old.transaction() as cursor:  # A name that was freed before the upgrade.
            cursor.execute("INSERT INTO players VALUES ('x', 'Ida', NULL, NULL, NULL, 0, 0)")
            cursor.execute("INSERT INTO bests VALUES ('x', 'tlm', '', 2, 0)")
            cursor.execute("INSERT INTO games VALUES (99, 'g', 'tlm', NULL, '', 0, 0, 2e9, '')")
            cursor.execute("INSERT INTO seats VALUES (99, 0, 'x', 'Ida', NULL, 2, 1, 0)")
    server = server_on(url)
    scorer(server, "Ivan").ask("QUIT")
    operator = server.operator()
    assert top(operator) == [("Ida", 2), ("Ivan", 1)]
    for name in ("Ida", "Ivan"):
        operator.ask(f"BAN {name}")
    assert top(operator) == []


def test_dailies_of_format_3_carry_over(create, server_on, monkeypatch):
    url = create()
    with monkeypatch.context() as patch, closing(Postgres(url)) as old:
        patch.setattr(back_end, "migrations", lambda: migrations()[:3])
        old.open()
        file = sqlite3.connect(f"{FIXTURE.as_uri()}?immutable=1", uri=True)
        with closing(file), old.transaction() as cursor:
            for table in ("players", "games", "seats", "events", "bests"):
                rows = file.execute(f"SELECT * FROM {table}").fetchall()
                marks = ", ".join("?" * len(rows[0]))
                cursor.executemany(f"INSERT INTO {table} VALUES ({marks})", rows)
            cursor.execute("ALTER TABLE games ALTER COLUMN number RESTART WITH 100")
    check_old_dailies(server_on(url))


def test_a_session_that_has_gone_read_only_is_dropped(create, server_on, postgres):
    def sessions():
        ours = f"datname = '{create.name}' AND application_name = 'tlm'"
        return set(postgres.query(f"SELECT pid FROM pg_stat_activity WHERE {ours}"))

    server = server_on(create())
    ann = scorer(server, "Ann")
    assert top(ann) == [("Ann", 1)]
    before = sessions()
    postgres.query(f"ALTER DATABASE {create.name} SET default_transaction_read_only = ON")
    server.query("SET default_transaction_read_only = ON")
    for _ in range(2):
        assert "read-only" in ann.ask("SUBMIT date")["text"]
    assert top(ann) == [("Ann", 1)]
    postgres.query(f"ALTER DATABASE {create.name} RESET ALL")
    assert ann.ask("SUBMIT date")["valid"]
    assert top(ann) == [("Ann", 2)]
    assert len(before) == len(sessions() - before) == 2  # The reader has followed the writer.
