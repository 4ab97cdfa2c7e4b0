"""What any release stored must open in every later one.

Each fixture is a database, never to be regenerated, and a JSON file of the view that each of its
tokens must resume to.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

from tests.faults.logs import ALL_EVENTS
from tests.harness import PASSWORD, Server
from tests.store.scratch import FolderCase
from tlm.store import totals
from tlm.store.backend import migrations

FIXTURES = Path(__file__).resolve().parent / "fixtures"
SCHEMA = "SELECT sql FROM sqlite_master ORDER BY name"


def cut_to(shape, value):
    """The value without the fields that were added after the fixture was made."""
    if isinstance(shape, dict):
        return {key: cut_to(shape[key], value[key]) for key in shape}
    if isinstance(shape, list) and len(shape) == len(value):
        return list(map(cut_to, shape, value))
    return value


class FormatTests(FolderCase):
    def each_format(self):
        for version in range(1, len(migrations()) + 1):
            fixture = FIXTURES / f"format-{version}.sqlite"
            path = Path(shutil.copy(fixture, self.folder))
            with closing(sqlite3.connect(path)) as old:
                tables = ALL_EVENTS if version >= 7 else "events"
                events = old.execute(f"SELECT game, seq, data FROM {tables}").fetchall()
            server = Server(path=path)
            self.addCleanup(server.store.close)
            yield server, json.loads(fixture.with_suffix(".json").read_text()), events

    def test_every_player_resumes_to_the_same_view(self):
        for server, views, _ in self.each_format():
            for token, view in views.items():
                resumed = server.resume(SimpleNamespace(token=token)).view
                self.assertEqual(cut_to(view, resumed), view)

    def test_accounts_ratings_bans_and_kicks_hold(self):
        _, (server, *_), *_ = self.each_format()
        cy = server.guest()
        self.assertTrue(cy.ask(f"LOGIN Cy {PASSWORD}")["ok"])
        self.assertEqual(cy.ask("IGNORE")["ignored"], ["Bob"])
        self.assertEqual([row["name"] for row in cy.ask("TOP CHAIN")["top"]], ["Ann", "Bob", "Cy"])
        self.assertEqual(cy.error(f"WATCH {next(iter(server.registry.rooms))}"), "kicked")
        self.assertTrue(server.connect("192.0.2.1").closed)

    def test_no_event_is_lost(self):
        for server, _, events in self.each_format():
            self.assertLessEqual(
                set(events), set(server.query("SELECT game, seq, data FROM events"))
            )

    def test_totals_count_the_games_that_were_played_before_there_were_totals(self):
        for server, _, _ in self.each_format():
            migrated = server.query("SELECT * FROM totals")
            with server.store.transaction() as cursor:
                cursor.execute("DELETE FROM totals")
                for (game_id,) in cursor.execute("SELECT id FROM games").fetchall():
                    totals.add_game(cursor, game_id)
            self.assertEqual(migrated, server.query("SELECT * FROM totals"))
        self.assertNotEqual(migrated, [])

    def test_a_migrated_schema_equals_a_fresh_one(self):
        for server, _, _ in self.each_format():
            self.assertEqual(server.query(SCHEMA), Server().query(SCHEMA))
