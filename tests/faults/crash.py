"""Kill the server at random moments while all four games are played, then audit its database."""

import argparse
import shutil
import sqlite3
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from pathlib import Path
from random import Random
from threading import Event

from tests.faults import moves
from tests.faults.audit import audit
from tests.faults.ledger import Ledger
from tests.faults.players import Party, Player
from tests.faults.server import PATIENCE, Server

# A game (None is solo), and for each player whether they register.
PARTIES = (
    (None, [False]),
    (None, [True]),
    ("tlm", [True, False]),
    ("bee", [False, True]),
    ("chain", [True, True]),
    ("chain", [True, False, True]),
    ("hearts", [True, True]),
    ("hearts", [True, True, False, True]),
)
LIFE_SECONDS = 0.8  # At most, as a rule.
# After a restart a short clock stands for 5 s, so only a longer life lets timers run again.
LONG_LIFE_SECONDS, LONG_LIFE_EVERY = 6, 25
STARTING_EVERY = 11  # Such a kill comes while the server starts: perhaps as it recovers.


def run(server: Server, kills: int, seed: int) -> Ledger:
    """The seed fixes the choices and the delays, but not what each kill interrupts."""
    random, ledger, calm, stop = Random(seed), Ledger(), Event(), Event()
    parties = [
        Party(
            game,
            [Player(server, ledger, f"p{n}_{k}", registers) for k, registers in enumerate(people)],
            Random(f"{seed} {n}"),
        )
        for n, (game, people) in enumerate(PARTIES)
    ]
    moves.words()
    with ThreadPoolExecutor(len(parties)) as pool:
        playing = [pool.submit(party.play, calm, stop) for party in parties]
        try:
            for number in range(1, kills + 1):
                _live_and_die(server, number, random)
                for party in playing:
                    if party.done():
                        party.result()
            server.start()
            calm.set()
            if wait(playing, PATIENCE).not_done:
                ledger.complaints.append("stuck: a game could not be played to its end")
        finally:
            stop.set()
            server.kill()
    for party in playing:
        party.result()
    return ledger


def _live_and_die(server: Server, number: int, random: Random) -> None:
    if number % STARTING_EVERY == 0:
        server.launch()
        time.sleep(random.uniform(0.5, 1) * server.seconds_to_start)
    else:
        server.start()
        time.sleep(random.uniform(0, LIFE_SECONDS))
        time.sleep(0 if number % LONG_LIFE_EVERY else LONG_LIFE_SECONDS)
    server.check_alive()
    server.kill()


def coverage(path: Path, ledger: Ledger) -> Counter[str]:
    """How much a run put at risk."""
    counts = Counter(resumes=len(ledger.resumes))
    for record in ledger.moves.values():
        for move in record:
            game = move.game if move.room else "solo"
            counts[f"acknowledged moves, {game}" if move.acknowledged else "moves in flight"] += 1
    with closing(sqlite3.connect(path)) as database:
        for game, finished, rated in database.execute(
            "SELECT IIF(room IS NULL, 'solo', kind) AS title, SUM(outcome = 'finished'),"
            " SUM(number IN (SELECT game FROM seats WHERE rating_change IS NOT NULL))"
            " FROM games WHERE outcome IS NOT NULL GROUP BY title"
        ):
            counts.update({f"finished games, {game}": finished, f"rated games, {game}": rated})
        (stored,) = database.execute("SELECT COUNT(player) FROM events").fetchone()
    acknowledged = sum(n for name, n in counts.items() if name.startswith("acknowledged"))
    counts["moves in flight that landed"] = stored - acknowledged
    return +counts


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tests.faults.crash", description=__doc__)
    parser.add_argument("--kills", type=int, default=220)
    parser.add_argument("--seed", type=int, default=1)
    flags = parser.parse_args()
    folder = Path(tempfile.mkdtemp(prefix="tlm-crash-"))
    print(f"{flags.kills} kills, seed {flags.seed}. A run that fails is kept in {folder}")
    server = Server(folder, "--rate", "0")
    ledger = run(server, flags.kills, flags.seed)
    for name, number in sorted(coverage(server.database, ledger).items()):
        print(f"{number:9,} {name}")
    if problems := audit(server.database, ledger) + server.failures():
        sys.exit("\n".join(problems))
    print("Nothing is missing or doubled, and the statistics and ratings are as the logs imply.")
    shutil.rmtree(folder)


if __name__ == "__main__":
    main()
