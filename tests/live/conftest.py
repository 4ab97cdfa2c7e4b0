import shutil

import pytest

from tests.live.processes import BIN, ServerProcess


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
        server.process.stdout.close()
        assert "Traceback" not in server.log


@pytest.fixture
def serve(launch):
    def serve(*flags, **options):
        twistd = [BIN / "twistd", "-n", "--pidfile=", "tlm"]
        return launch(*twistd, "--port", "0", "--interface", "127.0.0.1", *flags, **options)

    return serve


@pytest.fixture
def program():
    """Find a program that a test needs."""

    def program(name, package):
        return shutil.which(name) or pytest.skip(f"needs {name}: install {package}")

    return program
