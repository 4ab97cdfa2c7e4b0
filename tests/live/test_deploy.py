"""The files in deploy/, and the steps of the guide that go with them."""

import os
import re
import socket
import sys

from OpenSSL import SSL

from tests.live.processes import BIN, ROOT, make_certificate, run


def test_the_images_are_healthy_with_a_password(serve, launch):
    game = serve("--password", "open sesame")
    ports = {"PING": game.port}
    stats = [BIN / "twistd", "-n", "--pidfile=", "tlm-stats", "--interface", "127.0.0.1"]
    ports["STATS"] = launch(*stats, "--port", "0", "--password", "open sesame").port

    def check(command, password):
        health = sys.executable, ROOT / "deploy/containers/health", ports[command], command
        result = run(*health, env={**os.environ, "TLM_PASSWORD": password})
        return result.returncode, result.stdout[:6]

    assert check("STATS", "open sesame") == (0, "Games:")
    assert check("STATS", "")[0] == 0
    assert check("PING", "open sesame") == (0, "PONG\n")
    game.kill()
    assert check("PING", "open sesame")[0] == 1


def test_the_unit_sends_each_certificate_once(serve, tmp_path):
    def here(text):
        return text.replace("/etc/tlm", str(tmp_path))

    make_certificate(tmp_path / "key.pem")
    make_certificate(tmp_path / "issuer.pem")
    both = (tmp_path / "key.pem").read_text() + (tmp_path / "issuer.pem").read_text()
    full_chain = re.findall(r"(?s)-----BEGIN CERTIFICATE.*?END CERTIFICATE-----\n", both)
    (tmp_path / "cert.pem").write_text("".join(full_chain))
    guide = (ROOT / "docs/public-server.md").read_text()
    run("sh", "-c", here(re.search(r"(?m)^sed .*chain.pem$", guide)[0]), check=True)
    files = re.search(r"privateKey=\S+", (ROOT / "deploy/tlm.service").read_text())[0]
    port = serve("--listen", f"ssl:0:{here(files)}").second_port
    with socket.create_connection(("127.0.0.1", port)) as raw:
        client = SSL.Connection(SSL.Context(SSL.TLS_CLIENT_METHOD), raw)
        client.set_connect_state()
        client.do_handshake()
        sent = client.get_peer_cert_chain(as_cryptography=True)
    assert len(sent) == len(set(sent)) == 2
