import shutil

import pytest

from tests.live import postgres as postgres_server
from tests.live import rabbit as rabbit_server
from tests.live.processes import SERVER_COMMAND, ServerProcess
from tests.live.twins import Twins
from tlm.cluster import bus


@pytest.fixture
def launch(tmp_path):
    """Start servers in a scratch folder, and end them after the test."""
    started = []

    def launch(*command, **options):
        started.append(ServerProcess(command, tmp_path, **options))
        return started[-1]

    yield launch
    for server in started:
        server.kill()
        assert "Traceback" not in server.log


@pytest.fixture
def serve(launch):
    def serve(*flags, **options):
        return launch(*SERVER_COMMAND, *flags, **options)

    return serve


@pytest.fixture(scope="session")
def _postgres():
    if postgres_server.SERVER is None:
        pytest.skip("needs PostgreSQL: install postgresql")
    # No test cuts the power, and with fsync a restart would flush every table of every test.
    server = postgres_server.PostgreSQL(fsync=False)
    yield server
    server.close()


@pytest.fixture
def postgres(_postgres):
    """Running, whatever the last test did to it."""
    if not _postgres.is_running:
        _postgres.start()
    return _postgres


@pytest.fixture
def stores():
    """Those that are put here are closed after the test."""
    opened = []
    yield opened
    for store in opened:
        store.close()


@pytest.fixture
def twins(postgres, stores, monkeypatch):
    monkeypatch.setattr(Twins, "url", postgres.new_database)
    monkeypatch.setattr(Twins, "stores", stores)
    monkeypatch.setattr(bus, "BATCH_SECONDS", 0)
    return Twins


@pytest.fixture(scope="session")
def _rabbit(tmp_path_factory):
    if rabbit_server.SERVER is None:
        pytest.skip("needs RabbitMQ: install rabbitmq-server")
    server = rabbit_server.Rabbit(tmp_path_factory.mktemp("rabbit"))
    yield server
    server.close()


@pytest.fixture
def rabbit(_rabbit):
    if not _rabbit.is_running:
        _rabbit.start()
    return _rabbit


@pytest.fixture
def program():
    """Find a program that a test needs."""

    def program(name, package):
        return shutil.which(name) or pytest.skip(f"needs {name}: install {package}")

    return program
