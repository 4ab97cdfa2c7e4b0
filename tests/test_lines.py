"""Framing: however the bytes arrive, each line gets one reply."""

from hypothesis import given, settings
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase

from tests.harness import Server

SET = 'Substring set to "ate"'
TOO_LONG = "Error: That line is over the 512-byte limit. Send a shorter one."


def replies(*packets, half_close=False):
    client = Server().connect()
    for packet in packets:
        client.write(packet)
    if half_close:
        client.protocol.readConnectionLost()
    return client.read()


def one_by_one(data):
    return [bytes([byte]) for byte in data]


class FramingTests(SynchronousTestCase):
    def test_lf_and_crlf_whole_or_a_byte_at_a_time(self):
        for line in (b"SET ate\n", b"SET ate\r\n"):
            self.assertEqual(replies(line), [SET])
            self.assertEqual(replies(*one_by_one(line)), [SET])

    def test_a_thousand_commands_in_one_write(self):
        expected = [f'"cat" does not contain "ate". -1 point. Score: {-n}' for n in range(1, 1000)]
        self.assertEqual(replies(b"SET ate\n" + b"SUBMIT cat\r\n" * 999), [SET, *expected])

    def test_telnet_options_and_a_byte_order_mark_are_passed_over(self):
        putty = bytes.fromhex("fffb1f fffb20 fffb18 fffb27 fffd01 fffb03 fffd03")
        self.assertEqual(replies(putty, b"SET ate\r\n"), [SET])
        self.assertEqual(replies("SET ate\n".encode("utf-8-sig")), [SET])

    def test_ctrl_c_in_telnet_closes(self):
        self.assertEqual(
            replies(bytes.fromhex("fff4 fffd06"), b"PING\n"), ["* Interrupted. Goodbye!"]
        )

    @settings(derandomize=True, database=None, deadline=None, max_examples=150)
    @given(
        st.lists(st.binary(max_size=20) | st.integers(505, 1100).map(b"PING".ljust), max_size=8),
        st.lists(st.integers(0, 4000), max_size=6).map(sorted),
    )
    def test_packet_boundaries_never_matter(self, lines, cuts):
        data = b"".join(line + b"\n" for line in lines)
        packets = [data[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]
        self.assertEqual(replies(*packets), replies(data))
        self.assertEqual(len(replies(data)), data.count(b"\n"))


class LongLineTests(SynchronousTestCase):
    def test_512_bytes_are_served(self):
        for line in (b"SET ate".ljust(512) + b"\n", b"SET ate".ljust(511) + b"\r\n"):
            self.assertEqual(replies(line), [SET])
            self.assertEqual(replies(*one_by_one(line)), [SET])

    def test_a_longer_line_gets_one_error_and_none_of_it_runs(self):
        for line in (b"SET ate".ljust(513), b"QUIT".rjust(600)):
            data = b"PING\n" + line + b"\nPING\n"
            # Near the line's start, its 512th byte and its end.
            for cut in {*range(16), *range(508, 528), *range(len(data) - 16, len(data))}:
                self.assertEqual(replies(data[:cut], data[cut:]), ["PONG", TOO_LONG, "PONG"])
            self.assertEqual(replies(*one_by_one(data)), ["PONG", TOO_LONG, "PONG"])

    def test_many_long_lines_in_one_write(self):
        self.assertEqual(replies((b"x" * 513 + b"\n") * 990), [TOO_LONG] * 990)

    def test_a_mebibyte_without_a_line_end_closes(self):
        client = Server().connect()
        client.write(b"x" * (2**20 - 1))
        self.assertFalse(client.closed)
        client.write(b"x")
        self.assertTrue(client.closed)
        self.assertEqual(
            client.read(), [TOO_LONG, "* Closing the connection: it sent 1 MiB without a line end."]
        )

    def test_long_lines_do_not_add_up_to_the_mebibyte(self):
        line = b"x" * 600_000 + b"\n"
        self.assertEqual(replies(line, line, b"PING\n"), [TOO_LONG, TOO_LONG, "PONG"])


class HalfCloseTests(SynchronousTestCase):
    def test_a_last_line_without_lf_is_answered(self):
        self.assertEqual(replies(b"PING\nSET ate", half_close=True), ["PONG", SET])

    def test_no_line_is_made_up(self):
        self.assertEqual(replies(b"PING\n", half_close=True), ["PONG"])

    def test_a_long_last_line_gets_its_one_error(self):
        self.assertEqual(replies(b"QUIT".rjust(600), half_close=True), [TOO_LONG])

    def test_lines_that_were_waiting_are_answered_before_the_close(self):
        server = Server()
        client = server.connect()
        client.write(b"PING\n" * 1100 + b"SET ate")
        client.protocol.readConnectionLost()
        self.assertFalse(client.closed)
        server.clock.advance(1)
        self.assertEqual(client.read(), ["PONG"] * 1100 + [SET])
        self.assertTrue(client.closed)
