import http.client
import ipaddress
import resource
import socket

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from tests.live.processes import PATIENCE, run
from tlm.addresses import Networks, client_host


class Web:
    def __init__(self, server):
        self.server = server
        self.port = int(server.wait_for_log(r"browser at http://127.0.0.1:(\d+)/")[1])

    def get(self, path, method="GET", body=None, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        try:
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            return response.status, response.headers, response.read()
        finally:
            connection.close()

    def raw_socket(self):
        raw = socket.create_connection(("127.0.0.1", self.port), PATIENCE)
        raw.sendall(
            b"GET /ws HTTP/1.1\r\nHost: 127.0.0.1\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
            b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
        )
        assert b" 101 " in raw.recv(1000)
        return raw

    def socket(self, origin=None, **headers):
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        url = f"ws://127.0.0.1:{self.port}/ws"
        return connect(url, origin=origin, additional_headers=headers, proxy=None)


def send(websocket, line):
    websocket.send(line)
    return websocket.recv(PATIENCE)


@pytest.fixture
def web(serve):
    return lambda *flags: Web(serve("--web", "0", *flags))


def test_the_page_and_its_headers(web):
    site = web()
    status, headers, body = site.get("/")
    assert (status, headers["content-type"]) == (200, "text/html; charset=utf-8")
    assert b"<title>" in body
    assert "default-src 'none'" in headers["content-security-policy"]
    assert "unsafe" not in headers["content-security-policy"]
    assert site.get("/", **{"If-None-Match": headers["etag"]})[0] == 304
    assert [site.get(path)[0] for path in ("/../web.py", "/%2e%2e/web.py", "/nothing")] == [404] * 3
    with pytest.raises(ConnectionError):
        site.get("/", "POST", b"x" * 100)


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
def test_health_follows_the_store(web):
    site = web()
    assert site.get("/healthz")[::2] == (200, b"ok\n")
    with site.socket() as websocket:
        send(websocket, "STATS")
        resource.prlimit(
            site.server.process.pid, resource.RLIMIT_FSIZE, (1, resource.RLIM_INFINITY)
        )
        assert "cannot save" in send(websocket, "NAME Ann")
    assert site.get("/healthz")[0] == 503


def test_a_line_a_message_with_the_same_limit(web):
    with web().socket() as websocket:
        assert send(websocket, "SET ing".ljust(512)) == 'Substring set to "ing"'
        assert "512-byte limit" in send(websocket, "QUIT".rjust(513))
        assert "line is empty" in send(websocket, "")
        assert "not valid UTF-8" in send(websocket, b"\xff")
        assert len(send(websocket, "LIST\n")) > 200_000
        assert send(websocket, "QUIT") == "Final score: 0"
        assert list(websocket) == []


def test_a_huge_message_closes(web):
    with web().socket() as websocket, pytest.raises(ConnectionClosed):
        send(websocket, "x" * 2**20)


def test_the_excess_over_the_rate_waits(web):
    with web("--rate", "0.01").socket() as websocket:
        for _ in range(1001):
            websocket.send("PING")
        assert [websocket.recv(PATIENCE) for _ in range(1000)] == ["PONG"] * 1000
        with pytest.raises(TimeoutError):
            websocket.recv(0.5)


def test_one_that_never_reads_costs_bounded_memory(web):
    site = web("--rate", "0")
    with site.raw_socket() as hoarder:
        hoarder.settimeout(1)
        with pytest.raises(TimeoutError):
            hoarder.sendall(b"\x81\x87\0\0\0\0SET ing" + b"\x81\x84\0\0\0\0LIST" * 4_000_000)
        assert int(run("ps", "-o", "rss=", "-p", site.server.process.pid).stdout) < 150 * 1024


@pytest.mark.parametrize(
    "frames",
    [b"\x01\x80\0\0\0\0" + b"\0\x80\0\0\0\0" * 150, b"\x8a\x80\0\0\0\0" * 150],
    ids=["fragments", "pongs"],
)
def test_endless_frames_that_make_no_line_close(web, frames):
    with web().raw_socket() as peer, pytest.raises(ConnectionResetError):
        peer.sendall(frames)
        peer.recv(100)


def test_the_cap_is_shared_with_tcp_and_a_stop_is_announced(web):
    site = web("--max-clients", "1")
    with site.socket() as first:
        assert send(first, "PING") == "PONG"
        with socket.create_connection(("127.0.0.1", site.server.port)) as second:
            assert b"the server is full" in second.recv(200)
        with site.socket() as third:
            assert ["the server is full" in line for line in third] == [True]
        site.server.process.terminate()
        assert list(first) == ["* The server is shutting down. Goodbye!"]


def test_a_strangers_requests_stay_out_of_the_log(web):
    site = web()
    assert site.get("/healthz?stranger", "HEAD")[::2] == (200, b"")
    with pytest.raises(InvalidStatus):
        site.socket("http://[stranger")
    assert site.get("/ws", Upgrade="stranger")[0] == 400
    site.server.process.terminate()
    site.server.finish()
    assert "stranger" not in site.server.log.replace("test_a_strangers", "")


def test_only_the_servers_own_page_may_connect(web):
    site = web()
    with site.socket(f"http://127.0.0.1:{site.port}") as websocket:
        assert send(websocket, "PING") == "PONG"
    for origin in ("https://games.example", "http://127.0.0.1:1", "null"):
        with pytest.raises(InvalidStatus):
            site.socket(origin, X_Forwarded_Host="games.example")


@pytest.mark.parametrize("trusted", [True, False])
def test_a_forwarded_address_counts_only_from_a_trusted_proxy(web, trusted):
    site = web("--max-per-address", "1", *(["--trusted-proxy", "127.0.0.1"] if trusted else []))
    with site.socket(X_Forwarded_For="203.0.113.9") as first:
        assert send(first, "PING") == "PONG"
        with site.socket(X_Forwarded_For="198.51.100.1, 203.0.113.9") as second:
            line = second.recv(PATIENCE) if trusted else send(second, "PING")
            assert ("--max-per-address" in line) == trusted
    if trusted:
        with site.socket("https://games.example", X_Forwarded_Host="games.example") as proxied:
            assert send(proxied, "PING") == "PONG"


def test_a_chain_of_proxies():
    proxies = Networks([ipaddress.ip_network("10.0.0.0/8")])
    assert (
        client_host("::ffff:10.0.0.1", "198.51.100.1, 203.0.113.9, 10.0.0.2", proxies)
        == "203.0.113.9"
    )
    assert client_host("203.0.113.9", "198.51.100.1", proxies) == "203.0.113.9"
    assert client_host("10.0.0.1", "", proxies) == "10.0.0.1"
