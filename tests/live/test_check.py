"""`python -m tlm check`, against real processes: tlm, and servers and clients in C."""

import csv
import json
import shutil
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import openpyxl
import psutil
import pytest

from tests.live.processes import ROOT, run, wait_until

CHECK = (sys.executable, "-m", "tlm", "check")
SOURCES = ROOT / "tests/check"
WORDS = ROOT / "words"
SERVER = f"./server {{port}} {WORDS}"


@pytest.fixture
def build(program, tmp_path):
    def build(source, *faults, name=None):
        flags = [f"-D{fault}" for fault in faults]
        target = tmp_path / (name or source)
        built = run(program("cc", "gcc"), *flags, "-o", target, SOURCES / f"{source}.c")
        assert built.returncode == 0, built.stderr

    return build


@pytest.fixture
def check(tmp_path):
    """Gives the exit status, and the details of the checks that did not pass, by outcome."""

    def check(*arguments):
        result = run(*CHECK, *arguments, "--format", "json", cwd=tmp_path, timeout=120)
        assert "Traceback" not in result.stderr, result.stderr
        checks = [c for c in json.loads(result.stdout)["checks"] if c["counts"]]
        assert checks
        failed = {c["id"]: c["detail"] for c in checks if c["passed"] is False}
        return result.returncode, failed, {c["id"] for c in checks if c["passed"] is None}

    return check


def unused_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def processes_in(folder):
    return [p for p in psutil.process_iter(["cwd"]) if p.info["cwd"] == str(folder)]


def test_right_servers_pass(serve, build, check):
    build("server")
    runs = [(serve().port, "--strict"), ("--run", SERVER)]
    with ThreadPoolExecutor() as pool:
        outcomes = pool.map(lambda r: check("server", *r, "--words", WORDS, "--seconds", 90), runs)
    assert list(outcomes) == [(0, {}, set())] * 2


def test_a_crashed_server_is_reported_and_restarted_on_its_fixed_port(build, check, tmp_path):
    build("server", "OVERFLOW", "ONE_READ", "NO_SIGPIPE")
    command = f"./server {unused_port()} {WORDS}"
    only = "rules-replies,rules-in-a-row,framing-joined,clients-dropped"
    status, failed, unknown = check("server", "--run", command, "--only", only, "--seconds", 90)
    assert (status, unknown) == (1, set())
    assert set(failed) == {"rules-replies", "framing-joined", "clients-dropped"}
    assert "crashed with SIGSEGV" in failed["rules-replies"]
    assert r"| \x1b[2Jgathering ate" in failed["rules-replies"]
    assert "crashed with SIGPIPE" in failed["clients-dropped"]
    assert processes_in(tmp_path) == []


def test_endless_output_is_cut_off(check, tmp_path):
    (tmp_path / "flood.py").write_text(
        "import socket, sys\n"
        "peer, _ = socket.create_server(('127.0.0.1', int(sys.argv[1]))).accept()\n"
        "while True: peer.sendall(b'spam' * 1000)\n"
    )
    status, failed, _ = check("server", "--run", f"yes & {sys.executable} flood.py {{port}}")
    assert (status, list(failed)) == (1, ["rules-replies"])
    assert "cut off" in failed["rules-replies"]
    assert len(failed["rules-replies"]) < 4000


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_an_interrupted_run_ends_every_process(tmp_path, number):
    command = "trap '' HUP TERM; sleep 99 & setsid sleep 99 & touch started; wait"
    heed = partial(signal.signal, number, signal.SIG_DFL)  # The tests may run in the background.
    arguments = [*CHECK, "server", "--run", command]
    with subprocess.Popen(arguments, cwd=tmp_path, preexec_fn=heed) as checker:
        wait_until((tmp_path / "started").exists)
        checker.send_signal(number)
    assert checker.returncode == 128 + number
    assert wait_until(lambda: not processes_in(tmp_path))


def test_a_server_that_is_not_there_fails_once(check):
    status, failed, unknown = check("server", unused_port())
    assert (status, list(failed)) == (1, ["rules-replies"])
    assert "Cannot connect" in failed["rules-replies"]
    assert len(unknown) > 30


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ("server", "Give the server's PORT"),
        ("server localhost:9000", "The PORT comes last"),
        ("server 9000 --only rule", "No group or check is called rule"),
        ("server 9000 --words absent", "does not exist"),
        ("server --run ./absent", "could not run the command"),
        ("client --run ./client", "Put {port}"),
        ("class . --run ./server", "has no subfolders"),
        ("class absent --run ./server", "Cannot read the folder"),
    ],
)
def test_bad_use_gets_one_line_and_status_2(tmp_path, arguments, says):
    result = run(*CHECK, *arguments.split(), cwd=tmp_path)
    (line,) = result.stderr.splitlines()
    assert (result.returncode, says in line) == (2, True)


def test_right_clients_pass_and_each_fault_fails_its_own_checks(build, check):
    expected = {
        "RIGHT": "",
        "GREETED": "",
        "NO_NEWLINE": "framing-newline",
        "ONE_READ": "framing-split framing-joined framing-long-list",
        "OWN_DICTIONARY": "rules-no-dictionary",
        "NO_FINAL_SCORE": "rules-quit",
        "NO_CLOSE": "errors-early-close",
        "NO_END_OF_INPUT": "errors-end-of-input",
    }
    for fault in expected:
        build("client", fault, name=fault)
    commands = [f"./{fault}" for fault in expected] + [f"{sys.executable} -m tlm.client"]
    with ThreadPoolExecutor(3) as pool:
        outcomes = pool.map(lambda c: check("client", "--run", c + " {host} {port}"), commands)
    assert [(status, " ".join(failed), unknown) for status, failed, unknown in outcomes] == [
        (int(bool(ids)), ids, set()) for ids in [*expected.values(), ""]
    ]


@pytest.mark.parametrize("sheet", ["csv", "xlsx"])
def test_a_class_gets_a_spreadsheet_and_a_report_each(program, tmp_path, sheet):
    program("cc", "gcc")
    flags = {"Zoë Ng/unpacked": "", "=bob": "-DONE_READ", "cy": "-Dmain=1"}
    for name, flag in flags.items():
        shutil.copytree(SOURCES, folder := tmp_path / "hw" / name)
        (folder / "Makefile").write_text(f"CFLAGS = {flag}\nall: server client\n")
    (tmp_path / "hw/late.zip").touch()
    (tmp_path / "hw/__MACOSX").mkdir()
    commands = "--build", "make", "--run", SERVER, "--client", "./client {host} {port}"
    options = "--only", "framing-joined", "--format", sheet, "--seconds", 90
    result = run(*CHECK, "class", "hw", *commands, *options, cwd=tmp_path, timeout=120)

    assert result.returncode == 1
    assert "late.zip is left out" in result.stderr
    assert "[3/3] Zoë Ng: server: 1 of 1 check passed." in result.stderr
    results = tmp_path / "check-results"
    if sheet == "csv":
        rows = list(csv.reader((results / "results.csv").read_text("utf-8-sig").splitlines()))
    else:
        cells = openpyxl.load_workbook(results / "results.xlsx").active.values
        rows = [["" if cell is None else str(cell) for cell in row] for row in cells]
    assert rows[0][5:] == ["problem", "framing-joined", "client:framing-joined"]
    assert rows[2].pop(5).startswith("The build ended with status 2. make: ***")
    assert rows[1:] == [
        ["'=bob" if sheet == "csv" else "=bob", "0", "2", "0", "2", "", "FAIL", "FAIL"],
        ["cy", "0", "0", "2", "2", "cannot tell", "cannot tell"],
        ["Zoë Ng", "2", "0", "0", "2", "", "pass", "pass"],
    ]
    assert "TCP is a stream" in (results / "=bob.txt").read_text()
    assert "make: ***" in (results / "cy.txt").read_text()
