"""The hard Hearts bot of an earlier commit, read from git history, to measure against."""

import importlib
import io
import subprocess
import sys
import tarfile
import tempfile
from functools import cache
from pathlib import Path
from types import ModuleType

RELEASE = "785334e"


def _take_tlm_modules() -> dict[str, ModuleType]:
    names = [name for name in sys.modules if name.partition(".")[0] == "tlm"]
    return {name: sys.modules.pop(name) for name in names}


@cache
def released_hard() -> ModuleType:
    """That commit's module, with `choose_card` and `choose_pass`. It shares no code with ours."""
    archive = subprocess.run(
        ["git", "archive", RELEASE, "tlm"],
        cwd=Path(__file__).parent.parent,
        stdout=subprocess.PIPE,
        check=True,
    ).stdout
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        tar.extractall(folder, filter="data")
        # Both packages are called tlm, so ours is set aside while the old one is imported.
        ours = _take_tlm_modules()
        sys.path.insert(0, folder)
        try:
            return importlib.import_module("tlm.games.hearts.hard")
        finally:
            sys.path.remove(folder)
            _take_tlm_modules()
            sys.modules.update(ours)
