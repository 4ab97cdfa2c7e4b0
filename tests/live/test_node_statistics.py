"""Each node keeps its own statistics, on a real PostgreSQL."""

from tlm.store import statistics
from tlm.store.postgres import Postgres


def score(server, name, *words):
    player = server.player(name)
    for line in ("SET ate", *(f"SUBMIT {word}" for word in words)):
        assert player.ask(line)["ok"]


def figures(store):
    with store.transaction() as cursor:
        return statistics.read(cursor, "tlm")


def test_the_figures_of_nodes_add_up_and_outlast_them(twins):
    server = twins()
    score(server, "Ann", "late", "date")
    score(server, "Bob", "late")
    assert server.query("SELECT COUNT(DISTINCT node) FROM node_statistics") == [(2,)]
    assert server.query("SELECT * FROM statistics") == []
    assert figures(server.store) == {"games": 2, "valid_words": 3, "highest_score": 2}

    server.crash()
    assert server.query("SELECT * FROM node_statistics") == []
    score(server, "Cy", "plate")
    assert figures(server.store) == {"games": 3, "valid_words": 4, "highest_score": 2}


def test_a_node_commits_while_another_is_in_mid_transaction(postgres, stores):
    url = postgres.new_database()
    stores += [Postgres(url, shared=True), Postgres(url, shared=True)]
    for store in stores:
        store.open()
    with stores[0].transaction() as slow:
        statistics.add(slow, "tlm", {"valid_words": 1}, node="a")
        assert statistics.read(slow, "tlm") == {"valid_words": 1}  # Its row is now locked.
        with stores[1].transaction() as quick:
            quick.execute("SET LOCAL lock_timeout = '1s'")
            statistics.add(quick, "tlm", {"valid_words": 2}, node="b")
    assert figures(stores[0]) == {"valid_words": 3}
