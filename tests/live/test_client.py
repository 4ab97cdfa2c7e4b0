import os
import pty
import resource
import select
import signal
import socket
import subprocess
import sys

import pytest

from tests.live.processes import PATIENCE, make_certificate, run

CLIENT = [sys.executable, "-m", "tlm.client", "127.0.0.1"]


def test_piped_it_prints_bare_replies(serve):
    result = run(*CLIENT, serve().port, input="SET ate\nSUBMIT late\nQUIT\nPING\n")
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.splitlines() == [
        'Substring set to "ate"',
        '"late" is valid! +1 point. Score: 1',
        "Final score: 1",
        "Connection closed.",
    ]


def test_it_waits_for_every_reply_after_its_input_ends(serve):
    commands = "SET ing\nLIST\nHELP\nMODE JSON\nHELP\nMODE TEXT\n" + "PING\n" * 1100 + "SET ate"
    result = run(*CLIENT, serve().port, input=commands)
    lines = result.stdout.splitlines()
    assert result.returncode == 0
    assert len(lines[1]) > 200_000
    assert lines[-1102:] == ["PONG"] * 1100 + ['Substring set to "ate"', "Connection closed."]


@pytest.mark.parametrize(("commands", "replies"), [("PING\n", "PONG\n"), ("", "")])
def test_files_in_and_out(serve, tmp_path, commands, replies):
    (tmp_path / "in").write_text(commands)
    with (tmp_path / "in").open() as source, (tmp_path / "out").open("w") as sink:
        result = run(*CLIENT, serve().port, stdin=source, stdout=sink, capture_output=False)
    assert result.returncode == 0
    assert (tmp_path / "out").read_text() == replies + "Connection closed.\n"


def start(port):
    pipe = subprocess.PIPE
    client = subprocess.Popen([*CLIENT, str(port)], stdin=pipe, stdout=pipe, stderr=pipe, bufsize=0)
    client.stdin.write(b"PING\n")
    assert client.stdout.readline() == b"PONG\n"
    return client


def test_it_exits_when_its_output_is_closed(serve):
    with start(serve().port) as client:
        client.stdout.close()
        client.stdin.write(b"PING\n")
        assert client.wait(PATIENCE) == 0
        assert client.stderr.read() == b""


def test_output_that_cannot_be_written_is_a_failure(serve, tmp_path):
    with (tmp_path / "out").open("w") as sink:
        result = run(
            *CLIENT,
            serve().port,
            input="SET ing\nLIST\n",
            stdout=sink,
            stderr=subprocess.PIPE,
            capture_output=False,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)),
        )
    assert (result.returncode, result.stderr) == (
        1,
        "Cannot write the output, so it is cut short.\n",
    )


def test_closed_input_is_an_error():
    result = run(*CLIENT, preexec_fn=lambda: os.close(0))
    assert result.returncode == 2
    assert "must both be open" in result.stderr


def test_a_lost_connection_gives_one_line(serve):
    server = serve()
    with start(server.port) as client:
        server.kill()
        assert client.wait(PATIENCE) == 1
        assert client.stderr.read() == b"Connection lost: the server closed it or went away.\n"


def test_a_refused_connection_gives_one_line():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        result = run(*CLIENT, unheard.getsockname()[1], input="PING\n")
    assert (result.returncode, result.stdout) == (1, "")
    (line,) = result.stderr.splitlines()
    assert "connection refused" in line


def test_a_full_server_is_a_failure(serve):
    server = serve("--max-clients", "1")
    with start(server.port):
        result = run(*CLIENT, server.port, input="PING\n")
    assert result.returncode == 1
    (line,) = (result.stdout + result.stderr).splitlines()
    assert "the server is full" in line


def test_tls_checks_the_certificate(serve, tmp_path):
    make_certificate(pem := tmp_path / "server.pem")
    server = serve("--listen", "ssl:0:privateKey=server.pem")

    def over_tls(host, *flags):
        return run(*CLIENT[:-1], host, server.second_port, *flags, input="PING\n")

    result = over_tls("localhost", "--ca-file", pem)
    assert (result.returncode, result.stdout) == (0, "PONG\nConnection closed.\n")
    for result, complaint in [
        (over_tls("localhost", "--tls"), "certificate is not trusted"),
        (over_tls("127.0.0.1", "--ca-file", pem), "certificate is for another host"),
        (over_tls("localhost", "--ca-file", tmp_path / "absent.pem"), "absent.pem"),
    ]:
        assert (result.returncode, result.stdout) == (1, "")
        (line,) = result.stderr.splitlines()
        assert complaint in line


def test_piped_the_password_comes_from_the_environment(serve):
    server = serve("--password", "open sesame", "--grpc", "0")
    grpc_port = server.wait_for_log(r"gRPC on port (\d+)")[1]
    for arguments, reply in [([server.port], "Three Letter"), ([grpc_port, "--grpc"], "Game ")]:
        right, wrong = (
            run(*CLIENT, *arguments, input="STATE\n", env=os.environ | {"TLM_PASSWORD": password})
            for password in ("open sesame", "open barley")
        )
        assert (right.returncode, right.stdout[: len(reply)]) == (0, reply)
        assert (wrong.returncode, wrong.stdout) == (1, "")
        assert "TLM_PASSWORD" in wrong.stderr
        assert "barley" not in wrong.stderr


def test_a_bad_port():
    result = run(*CLIENT, "99999")
    assert result.returncode == 2
    assert "1 to 65535" in result.stderr


class Terminal:
    def __init__(self, port):
        self.keyboard, self.tty = pty.openpty()
        self.client = subprocess.Popen(
            [*CLIENT, str(port), "--plain"],
            stdin=self.tty,
            stdout=self.tty,
            stderr=self.tty,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        self.read_to("Client> ")

    def read_to(self, end):
        screen = ""
        while not screen.endswith(end):
            assert select.select([self.keyboard], [], [], PATIENCE)[0], screen
            screen += os.read(self.keyboard, 4096).decode().replace("\r", "")
        return screen

    def type(self, keys, until):
        os.write(self.keyboard, keys.encode())
        return self.read_to(until)


@pytest.fixture
def terminal(serve):
    terminal = Terminal(serve().port)
    yield terminal
    terminal.client.kill()
    terminal.client.wait()
    os.close(terminal.keyboard)
    os.close(terminal.tty)


def test_on_a_terminal_it_prompts_and_prefixes(terminal):
    screen = terminal.type("SET ate\n", until="Client> ")
    assert screen == 'SET ate\nServer> Substring set to "ate"\nClient> '
    screen = terminal.type("QUIT\n", until="closed.\n")
    assert screen == "QUIT\nServer> Final score: 0\nConnection closed.\n"
    assert terminal.client.wait(PATIENCE) == 0


def test_ctrl_d_closes(terminal):
    assert terminal.type("\x04", until="closed.\n") == "\nConnection closed.\n"
    assert terminal.client.wait(PATIENCE) == 0


def test_ctrl_c_leaves_the_terminal_as_it_was(terminal):
    terminal.client.send_signal(signal.SIGINT)
    assert terminal.client.wait(PATIENCE) == 130
    assert terminal.read_to("Interrupted.\n").strip() == "Interrupted."
    assert os.get_blocking(terminal.tty)


def test_trace_shows_the_bytes_on_both_sides(serve):
    server = serve("--trace", "--password", "otters")
    environment = os.environ | {"TLM_PASSWORD": "otters"}
    result = run(*CLIENT, server.port, "--trace", input="SET ate\n", env=environment)
    assert result.stdout == 'Substring set to "ate"\nConnection closed.\n'
    assert r"trace: wrote 16 bytes: 'PASSWORD ******\n'" in result.stderr
    assert r"""trace: read 23 bytes: 'Substring set to "ate"\n'""" in result.stderr
    with socket.create_connection(("127.0.0.1", server.port)) as student:
        student.sendall(b"SET at")
        server.wait_for_log("#2 read 6 bytes: 'SET at'\n.*#2 6 bytes waiting, no newline yet")
    server.wait_for_log("#2 closed")
    assert "otters" not in server.log + result.stderr


def read_until(descriptor, text):
    seen = b""
    while text not in seen:
        assert select.select([descriptor], [], [], PATIENCE)[0], seen
        seen += os.read(descriptor, 4096)
    return seen


def test_a_reply_with_no_line_end_is_shown_after_a_moment_and_at_the_close():
    pipe = subprocess.PIPE
    with socket.create_server(("127.0.0.1", 0)) as listener:
        command = [*CLIENT, str(listener.getsockname()[1])]
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, bufsize=0) as client:
            with listener.accept()[0] as server:
                server.sendall("Correct!\nScoré".encode()[:-1])
                assert read_until(client.stdout.fileno(), b"Scor") == b"Correct!\nScor"
                server.sendall("é: 1\n".encode()[1:])
                client.stdin.write(b"QUIT\n")
                assert server.recv(100) == b"QUIT\n"
                server.sendall(b"Bye")
            assert client.stdout.read().decode() == "é: 1\nBye\nConnection closed.\n"
    assert client.returncode == 0


def test_piped_input_ends_even_if_no_reply_has_a_line_end():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        command = [*CLIENT, str(listener.getsockname()[1])]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as client:
            client.stdin.write(b"SET ate\n")
            client.stdin.close()
            with listener.accept()[0] as server:
                server.settimeout(PATIENCE)
                assert server.recv(100) == b"SET ate\n"
                server.sendall(b"OK")
                assert server.recv(100) == b""
            assert client.stdout.read() == b"OK\nConnection closed.\n"


def test_on_a_terminal_trace_sends_only_what_is_typed():
    ours, theirs = pty.openpty()
    with socket.create_server(("127.0.0.1", 0)) as listener:
        command = [*CLIENT, str(listener.getsockname()[1]), "--trace"]
        client = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs)
        with client, listener.accept()[0] as server:
            server.sendall(b"Welcome")
            read_until(ours, b"Server> Welcome\r\nClient> ")
            os.write(ours, b"SET ate\n")
            assert server.recv(100) == b"SET ate\n"
            server.sendall(b"Go!")
            read_until(ours, b"Server> Go!\r\nClient> ")
            os.write(ours, b"QUIT\n")
            assert server.recv(100) == b"QUIT\n"
            server.sendall(b"Bye\n")
            server.settimeout(PATIENCE)
            assert server.recv(100) == b""
    os.close(ours)
    os.close(theirs)
