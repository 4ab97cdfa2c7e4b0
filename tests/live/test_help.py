"""Every command answers --help."""

import argparse
import sys
import tomllib

import pytest

from tests.live.processes import BIN, ROOT, run
from tlm.__main__ import parser

(TOOLS,) = (a.choices for a in parser()._actions if isinstance(a, argparse._SubParsersAction))
USAGES = {
    "tlm_client": "usage: tlm_client ",
    "python -m tlm.client": "usage: tlm_client ",
    "python -m tlm": "usage: python -m tlm [-h]",
    **{f"python -m tlm {tool}": f"usage: python -m tlm {tool} " for tool in TOOLS},
    "python -m tlm.dictionary.build": "usage: python -m tlm.dictionary.build ",
    "twistd tlm": "Usage: twistd [options] tlm [options]",
    "twistd tlm-stats": "Usage: twistd [options] tlm-stats [options]",
    "tlm_server": "Usage: tlm_server [PORT] [options]",
    "tlm_server 9000": "Usage: tlm_server [PORT] [options]",
}


@pytest.mark.parametrize(("command", "usage"), USAGES.items(), ids=list(USAGES))
def test_help_shows_the_usage(command, usage, tmp_path):
    program, *arguments = command.split()
    path = sys.executable if program == "python" else BIN / program
    result = run(path, *arguments, "--help", cwd=tmp_path)
    assert "Traceback" not in result.stdout + result.stderr
    assert result.returncode == 0
    assert result.stdout.startswith(usage)


def test_the_server_gives_its_own_version(tmp_path):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    result = run(BIN / "tlm_server", "--version", cwd=tmp_path)
    assert result.stdout.startswith(f"tlm version: {project['version']}\nTwisted version: ")
