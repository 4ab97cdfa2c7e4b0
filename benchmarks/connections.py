"""The memory that a connection takes, and whether it is used again."""

import resource
import socket
import time

from benchmarks.rig import serving

CONNECTIONS = 15_000
WAVES = 3


def main() -> None:
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    with serving("--max-clients", str(CONNECTIONS + 10)) as server:
        at_rest = server.megabytes()
        for wave in range(1, WAVES + 1):
            # Each wave has its own address, or closed connections would use up the ports.
            source = (f"127.0.0.{wave + 1}", 0)
            began, peers = time.perf_counter(), []
            for _ in range(CONNECTIONS):
                peers.append(socket.socket())
                peers[-1].setsockopt(socket.IPPROTO_IP, 24, 1)  # IP_BIND_ADDRESS_NO_PORT
                peers[-1].bind(source)
                peers[-1].connect(("127.0.0.1", server.port))
                peers[-1].sendall(b"SET ate\nSUBMIT late\n")
            for peer in peers:
                with peer.makefile("rb") as lines:
                    assert lines.readline() and lines.readline().endswith(b"Score: 1\n")
            seconds, grown = time.perf_counter() - began, server.megabytes() - at_rest
            print(
                f"Wave {wave}: {CONNECTIONS:,} served in {seconds:.1f} s; {grown:.0f} MB over rest,"
                f" {grown * 1e6 / 1024 / CONNECTIONS:.1f} KiB each"
            )
            for peer in peers:
                peer.close()
            time.sleep(3)


if __name__ == "__main__":
    main()
