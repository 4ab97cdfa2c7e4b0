"""The package as others get it: in a fresh environment, run from another folder."""

import shutil
import sys

import pytest

from tests.live.processes import ROOT, run

SLOW = {"timeout": 240, "check": True}
COMMANDS = ["tlm_server", "tlm_client"]


@pytest.fixture
def source(tmp_path):
    litter = shutil.ignore_patterns(
        ".*", "__pycache__", "_trial_temp*", "dist", "node_modules", "tlm.sqlite*", *COMMANDS
    )
    return shutil.copytree(ROOT, tmp_path / "source", ignore=litter)


@pytest.fixture
def install_and_play(tmp_path, source, launch):
    def install_and_play(requirement):
        run(sys.executable, "-m", "venv", tmp_path / "env", **SLOW)
        bin_ = tmp_path / "env/bin"
        run(bin_ / "pip", "install", "-c", ROOT / "requirements.lock", requirement, **SLOW)
        shutil.rmtree(source)
        for shipped in (
            *("dictionary/SCOWL-COPYRIGHT", "dictionary/WORDNET-LICENSE"),
            *("dictionary/meanings/senses.tsv", "web/static/index.html"),
        ):
            assert list((tmp_path / "env").rglob(f"tlm/{shipped}"))
        assert list((tmp_path / "env").rglob("tlm-*.dist-info/licenses/LICENSE"))
        replies = []
        for server, client in [
            ([bin_ / "twistd", "-n", "tlm", "--port", "0"], [bin_ / "python", "-m", "tlm.client"]),
            ([bin_ / "tlm_server", "0"], [bin_ / "tlm_client"]),
        ]:
            running = launch(*server, "--interface", "127.0.0.1")
            game = "SET ate\nSUBMIT plateau\nQUIT\n"
            result = run(*client, "127.0.0.1", running.port, input=game, cwd=tmp_path, check=True)
            replies.append(result.stdout.splitlines()[-2])
            running.kill()  # The next one uses the same database.
        return replies

    return install_and_play


def test_from_a_wheel(source, install_and_play):
    run(sys.executable, "-m", "build", source, **SLOW)  # By way of the source archive.
    (wheel,) = source.glob("dist/*.whl")
    assert install_and_play(wheel) == ["Final score: 1"] * 2


def test_from_a_git_url(source, install_and_play, program):
    git = [program("git", "git"), "-C", source, "-c", "user.name=tlm", "-c", "user.email=tlm@test"]
    for command in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Snapshot"]):
        run(*git, *command, check=True)
    assert install_and_play(f"git+{source.as_uri()}") == ["Final score: 1"] * 2


def test_make_links_the_commands_in_the_checkout(source, launch, program):
    make = [program("make", "make"), "-C", source, f"PYTHON={sys.executable}"]
    run(*make, ".venv/core", **SLOW)
    server = launch(source / "tlm_server", "0", "--interface", "127.0.0.1")
    game = "SET ate\nSUBMIT plateau\nQUIT\n"
    result = run("./tlm_client", "127.0.0.1", server.port, input=game, cwd=source, check=True)
    assert "Final score: 1" in result.stdout

    # A .venv that is up to date gets the links too, with nothing installed again.
    for stamp in (".venv/core", ".venv/web", ".venv/fuzz", ".venv/test", ".venv/lint"):
        (source / stamp).touch()
        for name in COMMANDS:
            (source / name).unlink()
        assert "pip install" not in run(*make, stamp, check=True).stdout
        assert all((source / name).exists() for name in COMMANDS), stamp

    git = [program("git", "git"), "-C", source]
    shutil.copy(ROOT / ".gitignore", source)
    run(*git, "init", check=True)
    assert run(*git, "check-ignore", *COMMANDS).stdout.split() == COMMANDS
