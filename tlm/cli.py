"""`tlm_server [PORT] [flags]`, which is short for `twistd -n tlm --port PORT [flags]`."""

import sys

from twisted.scripts import twistd


def serve() -> None:
    flags = sys.argv[1:]
    if flags and not flags[0].startswith("-"):
        flags.insert(0, "--port")
    # In the foreground a pid file is no use, and it would stop a second server in this folder.
    sys.argv[1:] = ["--nodaemon", "--pidfile=", "tlm", *flags]
    twistd.run()
