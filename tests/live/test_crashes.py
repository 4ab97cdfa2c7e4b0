"""A short run of the crash test, and proof that its audit and the soak's checks can fail."""

import sqlite3
from contextlib import closing

import pytest

from tests.faults import crash, levels
from tests.faults.audit import audit, compare, coverage
from tests.faults.ledger import Move
from tests.faults.levels import Sample
from tests.faults.single import Single
from tlm.store import gamelog

# The last move of a solo game: to lose it or repeat it leaves no gap to give it away.
LAST_MOVE = (
    "(game, seq) = (SELECT game, seq FROM events e WHERE type = 'Submitted'"
    " AND seq = (SELECT MAX(seq) FROM events WHERE game = e.game) ORDER BY at LIMIT 1)"
)


@pytest.fixture(scope="module")
def survivor(tmp_path_factory):
    server = Single(tmp_path_factory.mktemp("crashes"))
    return server, crash.run(server, faults=6, seed=1)


def test_kills_lose_nothing_and_double_nothing(survivor):
    server, ledger = survivor
    with closing(server.read()) as database:
        assert audit(database, ledger) + server.failures() == []


def test_every_game_was_played_to_its_end(survivor):
    server, ledger = survivor
    wanted = {"rated games, chain", "rated games, hearts", "resumes"}
    wanted |= {"sleeping games woken", "hand-backs to a host", "finished tournaments"}
    for game in ("solo", "tlm", "chain", "bee", "hearts"):
        wanted |= {f"acknowledged moves, {game}", f"finished games, {game}"}
    with closing(server.read()) as database:
        assert wanted <= coverage(database, ledger).keys()


@pytest.mark.parametrize(
    ("kind", "damage"),
    [
        ("missing", "DELETE FROM events WHERE type = 'Found' AND seat = 0"),
        ("missing", "UPDATE events SET data = json_set(data, '$.points', 9) WHERE points = 1"),
        (
            "doubled",
            "INSERT INTO events SELECT game, seq + 1, version, type, data, at, clock, seat, player,"
            f" response, points FROM events WHERE {LAST_MOVE}",
        ),
        ("torn", "DELETE FROM events WHERE type = 'TrickTaken'"),
        ("torn", "UPDATE games SET outcome = NULL WHERE kind = 'chain'"),
        (
            "host",
            "UPDATE events SET type = 'HostKept' WHERE data LIKE '%\"standing_in_for\":null%'",
        ),
        ("statistics", "UPDATE statistics SET value = value + 1 WHERE name = 'valid_words'"),
        ("statistics", "UPDATE statistics SET value = value - 1 WHERE name = 'highest_score'"),
        ("statistics", "DELETE FROM statistics WHERE name = 'deals'"),
        ("ratings", "UPDATE ratings SET mu = mu + 0.001 WHERE kind = 'hearts'"),
        ("ratings", "UPDATE ratings SET games = games + 1 WHERE kind = 'chain'"),
        ("ratings", "UPDATE seats SET rating_change = rating_change + 1"),
        ("tournament", "UPDATE pairings SET points = points * 2"),
        ("tournament", "UPDATE pairings SET stages = '[999]'"),
        ("tournament", "DELETE FROM tournament_tables WHERE round = 1"),
    ],
)
def test_the_audit_sees_damage(survivor, kind, damage):
    server, ledger = survivor
    with closing(server.read()) as whole, closing(sqlite3.connect(":memory:")) as copy:
        whole.backup(copy)
        gamelog.fold_until(copy.cursor(), left=0)
        assert copy.execute(damage).rowcount
        assert kind in {problem.partition(":")[0] for problem in audit(copy, ledger)}


@pytest.mark.parametrize(
    ("sent", "stored", "problem"),
    [
        ("A b C", "a b c", None),
        ("A b C", "a c", None),
        ("A b B C", "a b c", None),
        ("A b B C", "a b b c", None),
        ("A b C", "a b b c", "doubled"),
        ("A B", "a b b", "doubled"),
        ("A B", "a", "missing"),
        ("A B", "b a", "missing"),
        ("A b B", "a", "missing"),
    ],
)
def test_only_a_move_in_flight_may_have_landed_or_not(sent, stored, problem):
    """Capitals were acknowledged."""

    def moves(text):
        return [Move("tlm", None, f"SUBMIT {c.lower()}", c.isupper()) for c in text.split()]

    found = compare(moves(sent), moves(stored))
    assert (found and found.partition(":")[0]) == problem


LEVEL = Sample(
    megabytes=100, files=20, timers=50, rooms=40, connections=5, names=0, games=0, asleep=0
)


def test_a_soak_may_grow_at_first():
    samples = [LEVEL._replace(megabytes=min(100, 60 + n)) for n in range(100)]
    assert levels.still_growing(samples) == []


@pytest.mark.parametrize("name", Sample._fields)
def test_a_soak_sees_a_leak(name):
    samples = [LEVEL._replace(**{name: 100 + 20 * n}) for n in range(100)]
    assert [problem.partition(":")[0] for problem in levels.still_growing(samples)] == [name]


def test_a_soak_sees_one_timer_left_behind():
    (problem,) = levels.left_over(LEVEL, LEVEL._replace(timers=51, megabytes=101))
    assert problem.startswith("timers:")
