"""`--trace` shows the bytes, and never a secret."""

from twisted.logger import capturedLogs
from twisted.trial.unittest import SynchronousTestCase

from tests.harness import Server
from tlm.trace import Trace
from tlm.traced import traced_protocol


def traced(chunks, is_server=True, secrets=()):
    lines = []
    trace = Trace(lines.append, is_server, secrets)
    for chunk in chunks:
        trace.read(chunk)
    return lines


def shown(data, size, **options):
    """What the trace shows of data that is read `size` bytes at a time."""
    lines = traced([data[n : n + size] for n in range(0, len(data), size)], **options)
    return "".join(line.partition(": '")[2][:-1] for line in lines)


class TraceTests(SynchronousTestCase):
    def test_it_shows_each_read_and_what_waits(self):
        self.assertEqual(
            traced([b"SET at", b"e\r\n\0\x1b\xff", b"\n"]),
            [
                "read 6 bytes: 'SET at'",
                "6 bytes waiting, no newline yet",
                r"read 6 bytes: 'e\r\n\x00\x1b\xff'",
                "3 bytes waiting, no newline yet",
                r"read 1 byte: '\n'",
            ],
        )

    def test_a_long_read_is_cut(self):
        (line,) = traced([b"late, " * 50_000 + b"\n"], is_server=False)
        self.assertRegex(line, r"^read 300,001 bytes: '(late, ){100}' \.\.\.$")

    def test_a_secret_is_masked_however_it_is_typed_or_split(self):
        starts = "LOGIN Ann ", " /login\tAnn ", "LOGN Ann ", "REGISTER ", "paßword ", "PASSWORD"
        starts += "SET atePASSWORD ", "SAY\b\b\bADMX\bIN ", "RESUME" + " " * 1100, ""
        for start in starts:
            for size in (1, 2, 7, 500):
                data = f"{start}qqqq\nSUBMIT administer\n".encode()
                text = shown(data, size, secrets=[] if start else ["qqqq"])
                self.assertNotIn("q", text, (start, size))
                self.assertIn(r"****\nSUBMIT admin", text)

    def test_a_secret_that_a_refusal_echoes_is_masked(self):
        refusal = Server().connect().send("SET ateLOGIN bob qqqq").encode()
        self.assertIn(b"qqqq", refusal)
        self.assertIn('"ateLOGIN *** ****" has', shown(refusal, 3, is_server=False))

    def test_ordinary_commands_are_shown_whole(self):
        text = "SET ate\nSUBMIT administer\nSUMBIT faded\nPASS 2C 3C\nLIST\n"
        self.assertEqual(shown(text.encode(), 500), text.replace("\n", r"\n"))

    def test_what_the_server_issues_is_masked_on_both_sides(self):
        server = Server(admin_token="sesame")
        server.factory.protocol = traced_protocol([])
        server.account("Cy")
        with capturedLogs() as events:
            texts = [server.connect().send("NAME Ann"), server.player("Bo").send("NAME Bob")]
            operator = server.operator()
            texts.append(operator.send("RESET Cy"))
            operator.send("MODE TEXT")
            texts.append(operator.send("RESET Cy"))
        log = "\n".join(event["text"] for event in events if event["log_namespace"] == "trace")
        self.assertIn(r"read 9 bytes: 'NAME Ann\n'", log)
        self.assertIn(f"send: RESUME {'*' * 36}\\n'", log)
        for text in [log, *(shown(t.encode(), n, is_server=False) for t in texts for n in (1, 5))]:
            self.assertIn("*" * 14, text)
            self.assertNotRegex(text, "[0-9a-f]{8}|[0-9a-f]{4}-")
