"""Telnet's commands are stripped wherever they fall, however the reads divide them."""

from twisted.trial.unittest import SynchronousTestCase

from tests.harness import Server
from tlm.net.telnet import MAX_COMMANDS

SET = b'Substring set to "ate"\n'
BAD_ENCODING = b"Error: That line is not valid UTF-8. Send plain text.\n"
WILL_TIMING_MARK = b"\xff\xfb\x06"


def output(*reads, half_close=False):
    client = Server().connect()
    for data in reads:
        client.write(data)
    if half_close:
        client.protocol.readConnectionLost()
    return client.transport.value(), client.closed


class TelnetTests(SynchronousTestCase):
    def check(self, data, expected, closed=False):
        splits = [(data[:cut], data[cut:]) for cut in range(len(data))]
        for reads in [*splits, [bytes([byte]) for byte in data]]:
            self.assertEqual(output(*reads), (expected, closed), reads)

    def test_commands_before_and_within_a_line(self):
        window_of_ten_rows = b"\xff\xfa\x1f\x00\xff\xff\x00\x0a\xff\xf0"
        for command in (
            b"\xff\xf1",
            b"\xff\xfa\x1f\x00\x50\x00\x18\xff\xf0",
            window_of_ten_rows,
            b"\xff\xfb\x1f\xff\xfd\x01\xff\xfe\x03\xff\xfb\xc9",
        ):
            self.check(command + b"SET ate\r\n", SET)
            self.check(b"SET a" + command + b"te\r" + command + b"\n", SET)

    def test_cr_nul_ends_a_line(self):
        self.check(b"SET ate\r\0PING\r\0", SET + b"PONG\n")

    def test_erasing(self):
        for typed in (
            b"SET atx\x08e",
            b"SET atx\x7fe",
            b"\x08\x08SET at\xc3\xa9\x7fe",
            b"SET atx\xff\xf7e",
            b"QUIT\xff\xf8SET ate",
        ):
            self.check(typed + b"\r\n", SET)

    def test_ctrl_c_closes(self):
        data = b"PING\r\nSET a\xff\xf4\xff\xfd\x06te\r\n"
        self.check(data, b"PONG\n* Interrupted. Goodbye!\n", closed=True)

    def test_ctrl_z_and_ctrl_backslash_get_their_timing_mark(self):
        for key in (b"\xff\xed", b"\xff\xf3", b"\xff\xee"):
            self.check(key + b"\xff\xfd\x06SET ate\r\n", WILL_TIMING_MARK + SET)

    def test_what_is_no_command_is_still_answered(self):
        for line in (b"SET \xff", b"SET \xff\xfe", b"\xff\xfeS\0", b"\xff\xff", b"\xff\xfb\r"):
            self.check(line + b"\nPING\n", BAD_ENCODING + b"PONG\n")

    def test_a_subnegotiation_without_end_loses_no_line(self):
        self.check(b"\xff\xfa\n" + b"PING\n" * 60, BAD_ENCODING + b"PONG\n" * 60)
        self.assertEqual(output(b"PING\n\xff\xfa", half_close=True)[0], b"PONG\n" + BAD_ENCODING)

    def test_commands_are_bounded(self):
        nop = b"\xff\xf1"
        self.assertEqual(output(nop * MAX_COMMANDS + b"SET ate\n")[0], SET)
        self.assertEqual(output(nop * MAX_COMMANDS, nop + b"SET ate\n")[0], BAD_ENCODING)
