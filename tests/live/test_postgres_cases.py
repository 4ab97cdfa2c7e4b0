"""The in-memory tests, unchanged: on PostgreSQL, and then across two nodes."""

import inspect
import unittest

import pytest

from tests import harness, test_statistics
from tests.community import (
    test_accounts,
    test_bots,
    test_moderation,
    test_names,
    test_records,
    test_usage,
)
from tests.games import test_bee, test_chain, test_daily, test_race
from tests.live import nothing_for_trial
from tests.rooms import (
    test_audience,
    test_hosts,
    test_identity,
    test_latecomers,
    test_patches,
    test_recovery,
    test_rooms,
    test_sleeping,
    test_unplayed,
)
from tests.store import test_records as test_store
from tests.tools import test_results
from tests.tournaments import support, test_rounds
from tlm.cluster import bus, lease
from tlm.store.postgres import Postgres

testSuite = nothing_for_trial  # noqa: N816

ON_POSTGRES = (
    test_store,
    test_identity,
    test_recovery,
    test_accounts,
    test_records,
    test_moderation,
    test_results,
    test_names,
    test_sleeping,
    test_statistics,
)
ACROSS_NODES = (
    test_identity,
    test_accounts,
    test_moderation,
    test_statistics,
    test_rooms,
    test_audience,
    test_hosts,
    test_latecomers,
    test_names,
    test_sleeping,
    test_unplayed,
    test_usage,
    test_bee,
    test_bots,
    test_rounds,
    test_daily,
    test_chain,
    test_race,
    test_patches,
)
# These expect one node's limits, or one node's order of events.
ONE_NODE_ONLY = (
    "test_a_made_up_name_that_is_taken_is_made_up_again",
    "test_a_move_under_way_on_the_old_connection_is_finished_first",
    "test_two_connections_that_swap_players_do_not_wait_for_each_other",
    "test_an_address_has_only_so_many_guesses_waiting",
    "test_the_queue_is_bounded_and_holds_up_nobody_else",
    "test_guessing_codes_is_slowed_across_an_addresss_connections",
    "test_the_cap_on_rooms",
    "test_those_who_see_the_same_share_one_encoding",
    "test_a_crowd_at_once_fills_rooms_in_turn",
    "test_a_word_goes_to_whoever_claims_it_first",
    "test_no_other_bee_gives_away_the_answers_of_a_running_round",
    "test_players_who_return_while_the_disk_is_full_count_as_connected_afterwards",
)


def cases(modules):
    for module in modules:
        for name, case in inspect.getmembers(module, inspect.isclass):
            if issubclass(case, unittest.TestCase) and case.__module__ == module.__name__:
                yield f"{module.__name__.removeprefix('tests.')}.{name}".replace(".", "_"), case


@pytest.fixture
def on_postgres(postgres, stores, monkeypatch):
    def new_store(self, path):
        stores.append(Postgres(postgres.new_database()))
        return stores[-1]

    monkeypatch.setattr(harness.Server, "new_store", new_store)


@pytest.fixture
def on_two_nodes(twins, monkeypatch):
    # Some of these tests let hours go by.
    for module, setting in (
        (lease, "BEAT_SECONDS"),
        (lease, "LEASE_SECONDS"),
        (bus, "SILENCE_SECONDS"),
    ):
        monkeypatch.setattr(module, setting, getattr(module, setting) * 600)
    for module in ACROSS_NODES:
        monkeypatch.setattr(support if module is test_rounds else module, "Server", twins)


for fixture, modules in (("on_postgres", ON_POSTGRES), ("on_two_nodes", ACROSS_NODES)):
    for name, case in cases(modules):
        title = f"Test_{fixture}_{name}"
        left_out = dict.fromkeys(ONE_NODE_ONLY if fixture == "on_two_nodes" else ())
        globals()[title] = pytest.mark.usefixtures(fixture)(type(title, (case,), left_out))
del case
