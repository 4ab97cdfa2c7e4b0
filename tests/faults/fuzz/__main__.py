"""Fuzz the parsers with atheris, each for a bounded time."""

import argparse
import importlib
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from random import Random

from tests.faults.fuzz import TARGETS

SECONDS_AN_INPUT = 30  # Longer is a finding.


def fuzz_here(name: str, seconds: int, seed: int, folder: Path) -> None:
    """libFuzzer ends the process, so each target has one of its own."""
    import atheris

    # The framing target also follows LineReceiver's own branches.
    with atheris.instrument_imports(include=["tlm", "twisted.protocols.basic"]):
        target = importlib.import_module(f"tests.faults.fuzz.{name}")
    corpus, tokens = folder / "corpus", folder / "tokens"
    corpus.mkdir()
    for number, data in enumerate(target.SEEDS):
        (corpus / f"seed-{number}").write_bytes(data)
    escaped = ("".join(f"\\x{byte:02x}" for byte in token) for token in target.TOKENS)
    tokens.write_text("".join(f'"{token}"\n' for token in escaped))
    flags = [f"-max_total_time={seconds}", f"-timeout={SECONDS_AN_INPUT}", f"-seed={seed}"]
    flags += [f"-dict={tokens}", f"-artifact_prefix={folder}/", "-max_len=2048"]

    def mutate(data: bytes, max_size: int, seed: int) -> bytes:
        if seed % 3 and hasattr(target, "mutate"):
            return target.mutate(data, Random(seed))[:max_size]
        return atheris.Mutate(data, max_size)

    atheris.Setup([sys.argv[0], str(corpus), *flags], target.check, custom_mutator=mutate)
    atheris.Fuzz()


def fuzz(name: str, seconds: int, seed: int) -> bool:
    """Whether it found nothing."""
    folder = tempfile.mkdtemp(prefix=f"tlm-fuzz-{name}-")
    command = [sys.executable, "-m", "tests.faults.fuzz", name, "--folder", folder]
    command += ["--seconds", str(seconds), "--seed", str(seed)]
    log = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT).stdout
    done = re.search(rb"#(\d+)\s+DONE\s+cov: (\d+)", log)
    if not done:
        print(f"{name}: FAILED. Any input to blame is in {folder}")
        print(log[-4000:].decode(errors="replace"), flush=True)
        return False
    print(f"{name}: {int(done[1]):,} inputs, {int(done[2]):,} edges, nothing found", flush=True)
    shutil.rmtree(folder)
    return True


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tests.faults.fuzz", description=__doc__)
    parser.add_argument("targets", nargs="*", default=TARGETS, help=", ".join(TARGETS))
    parser.add_argument("--seconds", type=int, default=60, help="for each target")
    parser.add_argument("--seed", type=int, default=1, help="0 picks one")
    parser.add_argument("--replay", type=Path, help="run only the input in this file")
    parser.add_argument("--folder", type=Path, help=argparse.SUPPRESS)
    flags = parser.parse_args()
    if unknown := set(flags.targets) - set(TARGETS):
        parser.error(f"no target is called {min(unknown)}; there are {', '.join(TARGETS)}")
    if flags.seconds < 1:  # To libFuzzer, 0 is for ever.
        parser.error("--seconds takes 1 or more")
    if flags.replay:
        for name in flags.targets:
            importlib.import_module(f"tests.faults.fuzz.{name}").check(flags.replay.read_bytes())
    elif flags.folder:
        fuzz_here(flags.targets[0], flags.seconds, flags.seed, flags.folder)
    else:
        failed = [name for name in flags.targets if not fuzz(name, flags.seconds, flags.seed)]
        sys.exit(bool(failed))


if __name__ == "__main__":
    main()
