"""Break the server at random moments while games and tournaments are played, then audit it."""

import argparse
import shutil
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, nullcontext
from pathlib import Path
from random import Random
from threading import Event

from tests.faults import moves
from tests.faults.audit import audit, coverage, describe
from tests.faults.ledger import Ledger
from tests.faults.parties import PARTIES, Party
from tests.faults.players import Outage, Player
from tests.faults.server import PATIENCE
from tests.faults.single import Single
from tests.faults.tournaments import Club

KILLS, CLUSTER_FAULTS = 1000, 70


def run(server, faults: int, seed: int) -> Ledger:
    """The server is a `Single` or a `Cluster`.

    The seed fixes the choices and the delays, but not what each fault interrupts.
    """
    random, ledger, stop = Random(seed), Ledger(), Event()
    parties = [
        Party(server, ledger, f"p{n}", *party, Random(f"{seed} {n}"))
        for n, party in enumerate(PARTIES)
    ]
    parties.append(Club(server, ledger, Random(f"{seed} club")))
    if server.has_several_nodes:  # While one waits for a frozen node, the others must play on.
        groups = [(party, [player]) for party in parties for player in party.players]
    else:
        groups = [(party, party.players) for party in parties]
    moves.words()
    with ThreadPoolExecutor(len(groups)) as pool:
        playing = [pool.submit(_play, *group, stop) for group in groups]
        try:
            for _ in range(faults):
                server.suffer(random)
                for group in playing:
                    if group.done():
                        group.result()
                if ledger.complaints:
                    return ledger
            server.recover()
            for party in parties:
                party.wind_up()
            wait(playing, 2 * PATIENCE)
            ledger.complaints += [f"stuck: {party}" for party in parties if not party.is_done]
        finally:
            stop.set()
            server.stop()
    for group in playing:
        group.result()
    return ledger


def _play(party: Party, players: list[Player], stop: Event) -> None:
    try:
        while not (stop.is_set() or party.is_done):
            try:
                if not sum(party.step(player) for player in players):
                    time.sleep(0.02)
            except Outage:
                time.sleep(0.1)
            except ConnectionError:
                for player in players:
                    player.hang_up()
                time.sleep(0.02)
    finally:
        for player in players:
            player.hang_up()


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tests.faults.crash", description=__doc__)
    parser.add_argument("--cluster", action="store_true", help="two nodes on PostgreSQL")
    parser.add_argument(
        "--faults", "--kills", type=int, help=f"default: {KILLS}, or {CLUSTER_FAULTS} on a cluster"
    )
    parser.add_argument("--seed", type=int, default=1)
    flags = parser.parse_args()
    faults = flags.faults or (CLUSTER_FAULTS if flags.cluster else KILLS)
    folder = Path(tempfile.mkdtemp(prefix="tlm-crash-"))
    print(f"{faults:,} faults, seed {flags.seed}. A run that fails leaves its files in {folder}")
    if flags.cluster:
        from tests.faults.cluster import with_own_services  # It needs more than the core install.

        setting = with_own_services(folder)
    else:
        setting = nullcontext(Single(folder))
    with setting as server:
        ledger = run(server, faults, flags.seed)
        with closing(server.read()) as database:
            print(describe(server.faults), describe(coverage(database, ledger)), sep="\n\n")
            problems = audit(database, ledger) + server.failures()
    if problems:
        sys.exit("\n".join(problems))
    print("Nothing is missing or doubled, and the statistics and ratings are as the logs imply.")
    shutil.rmtree(folder)


if __name__ == "__main__":
    main()
