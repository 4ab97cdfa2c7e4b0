"""What each server process of a fault run begins with, and then runs.

Importing the code and reading the dictionary take most of a start. So one parent does both, and
each server is a fork of it. The parent has no reactor, and never opens a database.
"""

import os
import sys
from collections.abc import Callable
from pathlib import Path

from twisted.application.service import IServiceMaker
from twisted.plugin import getPlugins
from twisted.scripts import twistd

from tlm import tap
from tlm.games.catalogue import GAMES

_dictionary = tap.load_dictionary()
for _game in GAMES.values():
    _game.prepare(_dictionary)
list(getPlugins(IServiceMaker))


def serve(arguments: list[str], log_file: Path, prepare: Callable[[], None] | None) -> None:
    with log_file.open("a") as log:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(log.fileno(), stream.fileno())
    os.chdir(log_file.parent)
    for name in [name for name in os.environ if name.startswith(("TLM_", "AMQP_"))]:
        del os.environ[name]  # The caller's own settings: a broker or a password, say.
    tap.load_dictionary = lambda *files, report, **options: _dictionary
    if prepare:
        prepare()
    sys.argv = arguments
    twistd.run()
