"""`tlm_server [PORT] [flags]`, which is short for `twistd -n tlm --port PORT [flags]`."""

import sys

from twisted.scripts import twistd

from tlm.options import Options
from tlm.reactor import install_reactor


class _Help(Options):
    """The same flags, under this command's own name."""

    longdesc = f"{Options.longdesc} PORT is short for --port PORT."

    def getSynopsis(self) -> str:
        return "Usage: tlm_server [PORT] [options]"


def serve() -> None:
    flags = sys.argv[1:]
    if "--help" in flags or "-h" in flags:
        _Help().opt_help()
    if flags and not flags[0].startswith("-"):
        flags.insert(0, "--port")
    install_reactor()  # Before twistd looks for plugins, one of which may install the default.
    # In the foreground a pid file is no use, and it would stop a second server in this folder.
    sys.argv[1:] = ["--nodaemon", "--pidfile=", "tlm", *flags]
    twistd.run()
