"""One headless Chromium and one real server for the package."""

import os
import shutil
from contextlib import closing

import pytest

from tests.browser.site import ADMIN_TOKEN, AXE, RestartableSite, Site
from tests.live.conftest import launch, serve  # noqa: F401
from tests.live.processes import BIN, PATIENCE, ServerProcess

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]


@pytest.fixture(scope="package")
def chromium():
    api = pytest.importorskip(
        "playwright.sync_api", reason="needs Playwright: pip install playwright"
    )
    path = shutil.which("chromium") or pytest.skip("needs chromium: install Debian's chromium")
    api.expect.set_options(timeout=PATIENCE * 1000)
    # Playwright holds the thread's event loop, so it must be gone before any other package runs.
    with api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=QUIET)
        yield browser
        browser.close()


@pytest.fixture(scope="package")
def shared_server(chromium, tmp_path_factory):
    command = [BIN / "tlm_server", 0, "--web", 0, "--interface", "127.0.0.1"]
    environment = os.environ | {"TLM_ADMIN_TOKEN": ADMIN_TOKEN}
    server = ServerProcess(command, tmp_path_factory.mktemp("browser"), env=environment)
    yield server
    server.kill()
    assert "Traceback" not in server.log


@pytest.fixture
def site(chromium, shared_server):
    with closing(Site(chromium, shared_server)) as site:
        yield site
    assert site.faults == []


@pytest.fixture
def own_site(chromium, serve):  # noqa: F811
    """For a test that stops the server."""
    with closing(RestartableSite(chromium, serve)) as site:
        yield site
    assert site.faults == []


@pytest.fixture
def axe():
    if not AXE.exists():
        pytest.skip("needs axe-core: run npm --prefix tests/javascript ci")
    return AXE.read_text()
