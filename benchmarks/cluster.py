"""Two nodes on their own PostgreSQL and RabbitMQ: a move's wait, and the time to fail over."""

import json
import signal
import tempfile
import time
from contextlib import ExitStack, closing
from itertools import cycle, islice
from pathlib import Path

from benchmarks.crowd import Crowd
from benchmarks.rig import Player, Server, percentile, serving
from tests.live.postgres import PostgreSQL
from tests.live.rabbit import Rabbit

ROOMS = 500
RATES = (250, 500, 1000)
SECONDS = 15


def machine_seconds() -> float:
    busy = Path("/proc/stat").read_text().split()[1:8]
    return (sum(map(int, busy)) - int(busy[3]) - int(busy[4])) / 100


def measure_moves(a: Server, b: Server, crowd: Crowd) -> None:
    """Each room's host is on its node and the other player is not, so half of the moves are far."""
    for rate in RATES:
        before = a.cpu_seconds() + b.cpu_seconds(), time.process_time(), machine_seconds()
        crowd.play(rate, SECONDS)
        after = a.cpu_seconds() + b.cpu_seconds(), time.process_time(), machine_seconds()
        nodes, clients, whole = (
            (new - old) * 1000 / len(crowd.waits) for old, new in zip(before, after, strict=True)
        )
        print(
            f"{rate:,} moves a second. CPU a move: nodes {nodes:.2f} ms, clients {clients:.2f} ms,"
            f" PostgreSQL, RabbitMQ and the rest {whole - nodes - clients:.2f} ms"
        )
        for title, local in (("on the room's node", True), ("through the other", False)):
            waits = [w * 1000 for w, seat in crowd.waits if (seat is seat.table.seats[0]) == local]
            median, worst = percentile(waits, 50), percentile(waits, 99)
            print(f"  {title}: median {median:.1f} ms, p99 {worst:.1f} ms")


def measure_failover(
    owner: Server, heir: Server, how: signal.Signals, postgres: PostgreSQL
) -> None:
    with closing(Player(owner.port)) as host, closing(Player(heir.port)) as guest:
        host.send("MODE JSON")
        guest.send(f"JOIN {json.loads(host.send('NEW BEE pangram=painter'))['room']}")
        name = owner.wait_for_log(r"this is node (\w+)")[1]
        rooms = f"SELECT COUNT(*) FROM rooms WHERE owner = '{name}'"
        ((count,),), began = postgres.query(rooms), time.perf_counter()
        owner.process.send_signal(how)
        while postgres.query(rooms) != [(0,)]:
            time.sleep(0.05)
        while "Score" not in guest.send("SUBMIT paint"):
            pass
        seconds = time.perf_counter() - began
        print(f"{how.name}: {count} rooms taken over, and a move made, in {seconds:.1f} s")


def main() -> None:
    with ExitStack() as stack:
        postgres = stack.enter_context(closing(PostgreSQL()))
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        rabbit = stack.enter_context(closing(Rabbit(folder)))
        postgres.start()
        rabbit.start()

        def new_node() -> Server:
            node = stack.enter_context(serving("--db", postgres.url(), "--amqp", rabbit.url))
            node.wait_for_log("Connected to RabbitMQ")
            time.sleep(2)  # For the nodes to meet.
            return node

        a, b = new_node(), new_node()
        games = list(islice(cycle(("chain", "tlm", "bee")), ROOMS))
        with closing(Crowd(games, cycle([(a.port, b.port), (b.port, a.port)]))) as crowd:
            measure_moves(a, b, crowd)
            measure_failover(a, b, signal.SIGKILL, postgres)
            measure_failover(b, new_node(), signal.SIGTERM, postgres)


if __name__ == "__main__":
    main()
