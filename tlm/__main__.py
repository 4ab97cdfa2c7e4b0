"""`python -m tlm COMMAND`: tools that run beside the server, or without it."""

import argparse
import sys

from tlm.arena import cli as arena


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m tlm", description="Tools for tlm. The server itself is tlm_server."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    arena.configure(commands.add_parser("arena", help="play Hearts bots against each other"))
    arguments = parser.parse_args()
    try:
        arguments.run(arguments)
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
