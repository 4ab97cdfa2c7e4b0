"""The in-memory tests, unchanged: on PostgreSQL, and then across two nodes."""

import inspect
import unittest

import pytest

from tests import harness, test_statistics
from tests.community import test_accounts, test_moderation, test_records
from tests.games import test_bee, test_chain, test_hearts_table, test_race
from tests.live.twins import Twins
from tests.rooms import test_audience, test_identity, test_recovery, test_rooms
from tests.store import test_records as test_store
from tests.tools import test_results
from tlm.cluster import post
from tlm.store.postgres import Postgres

MODULES = (
    test_store,
    test_identity,
    test_recovery,
    test_accounts,
    test_records,
    test_moderation,
    test_results,
    test_statistics,
    test_rooms,
    test_audience,
    test_bee,
    test_chain,
    test_race,
    test_hearts_table,
)


def cases(modules):
    for module in modules:
        for name, case in inspect.getmembers(module, inspect.isclass):
            if issubclass(case, unittest.TestCase) and case.__module__ == module.__name__:
                yield f"{module.__name__.removeprefix('tests.')}.{name}".replace(".", "_"), case


@pytest.fixture
def stores():
    opened = []
    yield opened
    for store in opened:
        store.close()


@pytest.fixture
def on_postgres(postgres, stores, monkeypatch):
    def new_store(self, path):
        stores.append(Postgres(postgres.new_database()))
        return stores[-1]

    monkeypatch.setattr(harness.Server, "new_store", new_store)


@pytest.fixture
def on_two_nodes(postgres, stores, monkeypatch):
    monkeypatch.setattr(Twins, "url", postgres.new_database)
    monkeypatch.setattr(Twins, "stores", stores)
    monkeypatch.setattr(post, "BATCH_SECONDS", 0)
    for module in MODULES:
        monkeypatch.setattr(module, "Server", Twins)


for fixture in ("on_postgres", "on_two_nodes"):
    for name, case in cases(MODULES):
        title = f"Test_{fixture}_{name}"
        globals()[title] = pytest.mark.usefixtures(fixture)(type(title, (case,), {}))
del case
