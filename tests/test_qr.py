"""The web port's QR codes."""

import pytest
from twisted.internet.task import Clock
from twisted.web.test.requesthelper import DummyRequest

from tlm.web.qr import MAX_BYTES, PER_SECOND, QRCode


def fetch(route, text):
    request = DummyRequest([])
    request.args = {} if text is None else {b"text": [text]}
    body = route.render_GET(request)
    return request.responseCode or 200, body


@pytest.mark.parametrize("text", [b"<script>", b"\xff\x00", b"7" * MAX_BYTES])
def test_any_text_becomes_a_picture_and_is_not_repeated(text):
    status, body = fetch(QRCode(Clock()), text)
    assert status == 200
    assert body.startswith(b"<svg")
    assert text not in body


@pytest.mark.parametrize("text", [None, b"", b"x" * (MAX_BYTES + 1)])
def test_a_missing_or_long_text_is_refused(text):
    assert fetch(QRCode(Clock()), text)[0] == 400


def test_new_codes_are_rationed_and_cached_ones_are_not():
    route = QRCode(clock := Clock())
    statuses = [fetch(route, b"%d" % number)[0] for number in range(PER_SECOND + 1)]
    assert statuses == [200] * PER_SECOND + [503]
    assert fetch(route, b"0")[0] == 200
    clock.advance(1)
    assert fetch(route, b"another")[0] == 200
