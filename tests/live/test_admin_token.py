"""--admin-token-file: a server has an operator, whose token is never logged."""

import fcntl
import os
import pty
import pwd
import select
import socket
import tempfile
import termios
from pathlib import Path

import pytest

from tests.live.processes import PATIENCE, ROOT, SERVER_COMMAND, run

FLAG = ("--admin-token-file", "tlm.sqlite.admin")
# With no terminal, so that no token is shown to whoever runs the tests.
DETACHED = {"start_new_session": True}


@pytest.fixture(autouse=True)
def _no_token_in_the_environment(monkeypatch):
    monkeypatch.delenv("TLM_ADMIN_TOKEN", raising=False)


def is_accepted(server, token):
    with socket.create_connection(("127.0.0.1", server.port), PATIENCE) as connection:
        connection.sendall(f"ADMIN {token}\n".encode())
        return not connection.recv(1000).startswith(b"Error")


def test_it_is_made_shown_only_on_the_terminal_and_kept(serve, tmp_path):
    screen, tty = pty.openpty()
    try:
        server = serve(
            *FLAG, stdin=tty, preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0), **DETACHED
        )
        server.wait_for_log("The operator's token is in .*tlm.sqlite.admin")
        token = (file := tmp_path / FLAG[1]).read_text().strip()
        assert file.stat().st_mode & 0o777 == 0o600
        assert is_accepted(server, token)
        assert select.select([screen], [], [], PATIENCE)[0]
        assert f"ADMIN {token}" in os.read(screen, 1000).decode()
        server.kill()
    finally:
        os.close(screen)
        os.close(tty)
    again = serve(*FLAG, **DETACHED)
    assert is_accepted(again, token)
    assert token not in server.log + again.log


def test_the_environment_wins(serve, tmp_path):
    server = serve(*FLAG, env=os.environ | {"TLM_ADMIN_TOKEN": "mine"}, **DETACHED)
    assert is_accepted(server, "mine")
    assert not (tmp_path / FLAG[1]).exists()


def test_a_file_that_others_can_read_is_used_with_a_warning(serve, tmp_path):
    (file := tmp_path / FLAG[1]).write_text("my own words\n")
    file.chmod(0o644)
    server = serve(*FLAG, **DETACHED)
    assert is_accepted(server, "my own words")
    assert "chmod 600" in server.log


@pytest.mark.parametrize(
    ("name", "text", "complaint"),
    [
        ("token", "", "must hold one line"),
        ("token", "hush\nhush", "must hold one line"),
        (".", None, "Cannot read"),
        ("absent/token", None, "Cannot make"),
        ("tlm.sqlite", None, "a file of its own"),
    ],
)
def test_a_file_that_cannot_be_used_gives_one_line(tmp_path, name, text, complaint):
    if text is not None:
        (tmp_path / name).write_text(text)
    result = run(*SERVER_COMMAND, FLAG[0], name, cwd=tmp_path, **DETACHED)
    (line,) = result.stderr.splitlines()
    assert (result.returncode, complaint in line, "hush" in line) == (1, True, False)
    assert not (tmp_path / "tlm.sqlite").exists()


def test_a_start_that_fails_makes_no_file(tmp_path):
    assert run(*SERVER_COMMAND, *FLAG, "--words", "absent", cwd=tmp_path, **DETACHED).returncode
    assert list(tmp_path.iterdir()) == []


def test_it_is_in_the_rundir_and_belongs_to_the_servers_user(launch):
    uid = pwd.getpwnam("nobody").pw_uid if os.geteuid() == 0 else os.geteuid()
    with tempfile.TemporaryDirectory() as folder:  # Another user cannot reach tmp_path.
        os.chown(folder, uid, -1)
        user = ["--uid", uid] if os.geteuid() == 0 else []
        twistd, *rest = SERVER_COMMAND
        server = launch(twistd, "--rundir", folder, *user, *rest, *FLAG, **DETACHED)
        server.wait_for_log("The operator's token is in")
        assert Path(folder, FLAG[1]).stat().st_uid == uid
        server.kill()


def test_make_run_passes_a_file_that_git_ignores():
    assert " ".join(FLAG) in (ROOT / "Makefile").read_text()
    assert "/tlm.sqlite*" in (ROOT / ".gitignore").read_text().split()
