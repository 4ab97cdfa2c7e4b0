"""The full client on a real pseudo-terminal, read through a terminal emulator."""

import os
import pty
import re
import select
import signal
import socket
import subprocess
import sys
import termios
import threading

import pyte
import pytest

from tests.live.processes import PATIENCE, make_certificate, wait_until
from tlm.messages import TURNED_AWAY


class Terminal:
    def __init__(self, arguments, environment, size):
        self.keyboard, self.tty = pty.openpty()
        termios.tcsetwinsize(self.tty, size[::-1])
        self.settings = termios.tcgetattr(self.tty)
        self.screen = pyte.Screen(*size)
        self._stream = pyte.ByteStream(self.screen)
        self.raw = b""
        self.client = subprocess.Popen(
            [sys.executable, "-m", "tlm.client", *map(str, arguments)],
            stdin=self.tty,
            stdout=self.tty,
            stderr=self.tty,
            env=environment,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            start_new_session=True,  # Or a prompt could find the terminal that runs the tests.
        )

    def see(self, pattern):
        def look():
            while select.select([self.keyboard], [], [], 0)[0]:
                self.raw += (data := os.read(self.keyboard, 65536))
                self._stream.feed(data)
            return re.search(pattern, self.text)

        try:
            return wait_until(look)
        except AssertionError:
            pytest.fail(f"{pattern!r} is not in:\n{self.text}")

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self.screen.display).rstrip()

    def type(self, keys, then):
        os.write(self.keyboard, keys.encode())
        return self.see(then)

    def assert_ends_tidily(self, status):
        assert self.client.wait(PATIENCE) == status
        self.see("")
        assert termios.tcgetattr(self.tty) == self.settings
        assert os.get_blocking(self.tty)
        assert not self.screen.cursor.hidden
        assert b"Traceback" not in self.raw


@pytest.fixture
def open_terminal(tmp_path):
    terminals = []

    def open_terminal(port, *flags, host="127.0.0.1", ready=r"Score \d", size=(100, 50), **more):
        environment = {**os.environ, "NO_COLOR": "", "TERM": "xterm", "PYTHONUTF8": "1", **more}
        environment["XDG_STATE_HOME"] = str(tmp_path / "state")
        terminals.append(Terminal([host, port, *flags], environment, size))
        terminals[-1].see(ready)
        return terminals[-1]

    yield open_terminal
    for terminal in terminals:
        terminal.client.kill()
        terminal.client.wait()
        os.close(terminal.keyboard)
        os.close(terminal.tty)


def test_a_first_game(serve, open_terminal):
    terminal = open_terminal(serve().port)
    terminal.see("SET ate +Three Letter Match")
    terminal.type("set ate\r", "Words with +ATE")
    terminal.type("late\r", r'Server> "late" is valid(.|\n)*Three Letter Match \| Score 1')
    terminal.type("SUBM\t", r"Client> SUBMIT\n")
    terminal.type("\x15QUIT\r", "Final score: 1\nConnection closed.$")
    terminal.assert_ends_tidily(0)


def test_chat_leaves_half_a_word_alone_and_the_countdown_runs(serve, open_terminal):
    server = serve()
    terminal = open_terminal(server.port)
    code = terminal.type("NEW CHAIN seconds=600\r", r"Word Chain (\w{6}) \|")[1]
    with socket.create_connection(("127.0.0.1", server.port)) as netcat:
        netcat.sendall(f"NAME Bob\nJOIN {code}\n".encode())
        terminal.see("Bob joined")
        shown = terminal.type("START\r", r"Your turn (\d+:\d\d)")[1]
        terminal.see(rf"Your turn (?!{shown})")
        terminal.type("eleph", "Client> eleph$")
        netcat.sendall(b"SAY hurry up\n")
        terminal.see("<Bob> hurry up")
        terminal.type("ant", "Client> elephant$")
        terminal.type("\r", r"elephant > +T\.\.\.(.|\n)*Bob's turn \d")


def test_the_honeycomb_and_coming_back_after_a_kill(serve, open_terminal):
    server = serve()
    terminal = open_terminal(server.port)
    terminal.type(
        "NEW BEE letters=ahortwy center=w\r", r"\(A\) \(H\).*\n \(O\) \[W\] \(R\).*\n +\(T\) \(Y\)"
    )
    terminal.type("arrow\r", "Found 1: arrow")
    server.kill()
    terminal.see(r"Reconnecting\.\.\.\nClient>$")
    serve("--port", server.port)
    terminal.see(r"Welcome back(.|\n)*Score 5\n")
    terminal.type("what\r", "Found 2: arrow, what")


@pytest.mark.parametrize("no_color", ["", "1"])
def test_a_hand_marks_its_legal_cards(serve, open_terminal, no_color):
    terminal = open_terminal(serve().port, NO_COLOR=no_color)
    terminal.type("NEW HEARTS level=1 pace=0\r", "Type START when ready")
    terminal.type("START\r", r"Hand .*\[(.|\n)*Your turn")
    card = terminal.type("\t", r"Client> (\w{1,2}[CDHS])\n")[1]
    assert f"[{card[:-1]}{dict(zip('CDHS', '♣♦♥♠', strict=True))[card[-1]]}]" in terminal.text
    terminal.type("\r", f"You played {card}")
    coloured = re.search(rb"\x1b\[(\d+;)*(3[0-8]|9[0-7])[;m]", terminal.raw)
    assert bool(coloured) != bool(no_color)


def test_two_clients_are_two_players_and_each_token_is_private(serve, open_terminal, tmp_path):
    port = serve().port
    ann = open_terminal(port)
    token = ann.type("NAME Ann\r", r"[0-9a-f]{36}")[0]
    bob = open_terminal(port)
    bob.type("NAME Bob\r", "You are Bob")
    assert [file.stat().st_mode & 0o777 for file in (tmp_path / "state/tlm").iterdir()] == [
        0o600
    ] * 2
    ann.type("\x03", "Run the client again")
    ann.assert_ends_tidily(0)
    ann = open_terminal(port, ready="Continue as Ann, or someone else")
    ann.type("\r", "Welcome back, Ann")
    ann.type("PING\r", "PONG")
    ann.type(f"RESUME {token}\r", r"RESUME \.\.\.\nServer> Welcome back")
    ann.type("\x1b[A", "Client> PING$")
    assert token not in ann.text


def test_the_next_person_at_a_shared_computer(serve, open_terminal, tmp_path):
    port = serve().port
    first = open_terminal(port)
    first.type("NAME 山田\r", "You are 山")
    first.type("\x03", "Run the client again")
    first.assert_ends_tidily(0)
    second = open_terminal(port, ready="Continue as 山田, or someone else.\n+.*someone else:$")
    second.type("s\r", "Welcome to tlm")
    token = second.type("NAME Bob\r", r"[0-9a-f]{36}")[0]
    second.type("REGISTER zebra crossing\r", r"Keep me signed in.*\[y/N\]$")
    second.type("\r\x03", "type LOGIN Bob")
    second.assert_ends_tidily(0)
    assert not any(token in file.read_text() for file in (tmp_path / "state/tlm").iterdir())
    third = open_terminal(port, ready="Continue as 山")
    assert "Bob" not in third.text
    third.type("\r", "Welcome back, 山")


def test_help_fits_80_by_24_above_a_hand(serve, open_terminal):
    terminal = open_terminal(serve().port, size=(80, 24))
    terminal.type("NEW HEARTS level=1 pace=0\rSTART\r", r"Your turn \d")
    terminal.type("HELP\r", r"Client> HELP\n(.|\n)*OPERATOR\n(.|\n)*Your turn \d.*\nClient>$")


@pytest.mark.parametrize("columns", [80, 60])
def test_the_plain_client_wraps_once(serve, open_terminal, columns):
    terminal = open_terminal(serve().port, "--plain", ready="Client>$", size=(columns, 40))
    shown = terminal.type("HELP HEARTS\n", r"(?s)(Server> Hearts.*)\n +PLAY card.*Client>$")[1]
    *full, _ = shown.splitlines()
    assert all(columns - 25 < len(line) < columns for line in full)
    assert all(line.startswith(("Server> ", " " * 8)) for line in full)


def test_the_plain_client_asks_for_a_statistics_ports_password(serve, open_terminal):
    server = serve("--stats-port", "0", "--password", "sesame")
    port = server.wait_for_log(r"Statistics on port (\d+)")[1]
    terminal = open_terminal(port, ready="Server password:$")
    terminal.type("sesame\n", "Client>$")
    terminal.type("exit\n", "Connection closed.$")
    terminal.assert_ends_tidily(0)


def test_a_server_that_is_not_tlm(open_terminal):
    def answer(listener):
        with listener.accept()[0] as connection, connection.makefile() as lines:
            for line in lines:
                if line == "quit\n":
                    connection.sendall(b"Adieu\n")
                    return
                connection.sendall(b"Error: PASSWORD is not a word that I know either.\n")

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=answer, args=[listener], daemon=True).start()
        terminal = open_terminal(listener.getsockname()[1], ready="Client>$")
        terminal.type("quit\n", "Server> Adieu\nConnection closed.$")
        terminal.assert_ends_tidily(0)


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_restores_the_terminal(serve, open_terminal, stop):
    terminal = open_terminal(serve().port)
    terminal.client.send_signal(stop)
    terminal.see("Interrupted")
    terminal.assert_ends_tidily(130)


def test_a_port_without_json_mode_gets_the_plain_client(serve, open_terminal):
    port = serve("--stats-port", "0").wait_for_log(r"Statistics on port (\d+)")[1]
    terminal = open_terminal(port, ready="^Connected.*\nClient>$")
    terminal.type("PANGRAMS\n", "Server> Total pangrams: 0\nClient>$")
    terminal.type("QUIT\n", "Goodbye!\nConnection closed.$")
    terminal.assert_ends_tidily(0)
    assert b"\x1b" not in terminal.raw


def test_a_full_server_gives_one_line(serve, open_terminal):
    port = serve("--max-clients", "1").port
    open_terminal(port)
    open_terminal(port, ready="^Error: .*the server is full").assert_ends_tidily(1)


def test_no_password_reaches_the_screen_or_the_history(serve, open_terminal):
    server = serve("--password", "sesame")
    terminal = open_terminal(server.port, ready="Server password:$")
    terminal.type("sesamy", r"Server password: \*{6}$")
    terminal.type("\r", r"not this server's password(.|\n)*Server password:$")
    terminal.type("sesame\r", "Score 0")
    terminal.type("NAME Ann\rREGISTER\r", "New password:$")
    terminal.type("zebra crossing\rzebra crossing\r", "The name Ann is yours")
    terminal.type("LOGIN Ann zebra crossing", r"\[y/N\] LOGIN Ann \*{14}$")
    terminal.type("\r", r"LOGIN Ann \.\.\.\n(.|\n)*Server> Welcome back(.|\n)*\[y/N\]$")
    terminal.type("y\r", "Client>$")
    terminal.type("\x1b[A", "Client> REGISTER$")
    server.kill()
    terminal.see("Reconnecting")
    serve("--port", server.port, "--password", "sesame")
    terminal.see(r"Connection lost(.|\n)*Welcome back, Ann(.|\n)*Score 0")
    terminal.type("\x15QUIT\r", "Connection closed")
    assert not re.search(b"sesam|zebra", terminal.raw)
    terminal = open_terminal(server.port, ready="Continue as Ann", TLM_PASSWORD="sesame")
    terminal.type("\r", "Welcome back, Ann")


def test_a_host_saves_the_results(serve, open_terminal, tmp_path):
    terminal = open_terminal(serve().port, HOME=str(tmp_path))
    terminal.type("NAME Ann\rNEW BEE\rRESULTS\r", r"RESULTS results-\w+.csv saves")
    terminal.type("/results ~/Year 7.csv\r", "Saved as")
    assert ",Ann," in (tmp_path / "Year 7.csv").read_text()
    terminal.type("RESULTS ~/Year 7.csv\r", "exists already")
    terminal.type("RESULTS ~/absent/a.csv\r", "Cannot save")


def test_the_plain_client_hides_what_it_asks_for(serve, open_terminal):
    port = serve("--password", "sesame").port
    terminal = open_terminal(port, "--plain", ready="Server password:$")
    terminal.type("sesamy\n", r"Try again.\nServer password:$")
    terminal.type("sesame\n", "Client>$")
    terminal.type("NAME Ann\n", "You are Ann(.|\n)*Client>$")
    terminal.type("REGISTER\n", "New password:$")
    terminal.type("zebra crossing\n", "again:$")
    terminal.type("zebra crossing\n", "is yours.*\nClient>$")
    terminal.type("login ann\n", "login ann\nPassword:$")
    terminal.client.send_signal(signal.SIGINT)
    terminal.assert_ends_tidily(130)
    assert not re.search(b"sesam|zebra", terminal.raw)


def test_over_grpc_the_password_is_asked_for(serve, open_terminal):
    port = serve("--grpc", "0", "--password", "sesame").wait_for_log(r"gRPC on port (\d+)")[1]
    terminal = open_terminal(port, "--grpc", ready="Server password:$")
    terminal.type("sesame\n", "Letters: ")
    terminal.type("ZZZZ\n", "That does not count")
    assert b"sesame" not in terminal.raw


def test_over_tls(serve, open_terminal, tmp_path):
    make_certificate(pem := tmp_path / "server.pem")
    server = serve("--listen", "ssl:0:privateKey=server.pem")
    port = server.second_port
    terminal = open_terminal(port, "--ca-file", pem, host="localhost")
    terminal.type("NAME Ann\rPING\r", "PONG")
    server.kill()
    terminal.see("Reconnecting")
    serve("--listen", f"ssl:{port}:privateKey=server.pem")
    terminal.see("Welcome back, Ann")


def test_it_plays_on_a_server_that_has_no_patches(serve, open_terminal, tmp_path):
    (tmp_path / "old").mkdir()
    (tmp_path / "old/sitecustomize.py").write_text(
        "from tlm.commands import general\n"
        "def mode(session, typed, new=general.mode):\n"
        "    if 'PATCH' in typed:\n"
        "        raise general.Refusal('bad_arguments', f'{typed} is no mode.')\n"
        "    return new(session, typed)\n"
        "general.mode = mode"
    )
    path = os.pathsep.join([str(tmp_path / "old"), *filter(None, [os.getenv("PYTHONPATH")])])
    server = serve(env=os.environ | {"PYTHONPATH": path})
    with socket.create_connection(("127.0.0.1", server.port)) as netcat:
        netcat.sendall(b"MODE JSON PATCH\n")
        assert b"is no mode" in netcat.recv(200)
    terminal = open_terminal(server.port)
    terminal.type("NEW TLM substring=ate\r", "Type START")
    terminal.type("START\r", "Words with +ATE")


def test_it_keeps_reconnecting_until_it_is_banned(serve, open_terminal):
    server = serve()
    port = server.port
    terminal = open_terminal(port)
    server.kill()
    with socket.create_server(("127.0.0.1", port)) as stand_in:
        stand_in.settimeout(PATIENCE)
        refused = f"Error: {TURNED_AWAY}: go away."
        for reply in ("", "Error: What?\n", f"{refused} [server_full]\n", f"{refused} [banned]\n"):
            with stand_in.accept()[0] as connection:
                assert connection.recv(100) == b"MODE JSON PATCH\n"
                connection.sendall(reply.encode())
    terminal.see("go away")
    terminal.assert_ends_tidily(1)


@pytest.mark.parametrize(
    ("broken", "flags"),
    [
        ("stdio.Console.line_received", ["--plain"]),
        ("terminal.TerminalClient.line_received", []),
        ("screen.Screen._accept", []),
        ("screen.in_terminal", []),
    ],
)
def test_a_bug_ends_the_client_with_its_traceback(serve, open_terminal, tmp_path, broken, flags):
    (tmp_path / "sitecustomize.py").write_text(
        f"from tlm.client import screen, stdio, terminal\n{broken} = lambda *_: 1 / 0"
    )
    ready = "Client>|ZeroDivisionError"
    terminal = open_terminal(serve().port, *flags, ready=ready, PYTHONPATH=str(tmp_path))
    terminal.type("PING\r", "ZeroDivisionError")
    assert terminal.client.wait(PATIENCE) == 1
    assert b"tlm: unexpected error." in terminal.raw
    assert termios.tcgetattr(terminal.tty) == terminal.settings
