"""`python -m tlm COMMAND`: tools that run beside the server, or without it."""

from tlm.tools import backup, console, export, migrate, words
from tlm.tools.arena import cli as arena
from tlm.tools.bot import cli as bot
from tlm.tools.check import cli as check


def parser() -> console.Parser:
    parser = console.Parser(
        prog="python -m tlm", description="Tools for tlm. The server itself is tlm_server."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    export.configure(commands.add_parser("export", help="write results as CSV, JSON or xlsx"))
    backup.configure(commands.add_parser("backup", help="copy a database, even while it is served"))
    migrate.configure(commands.add_parser("migrate", help="move from SQLite to PostgreSQL"))
    arena.configure(
        commands.add_parser("arena", help="play bots against each other, with no server")
    )
    bot.configure(commands.add_parser("bot", help="run a bot program on a live server"))
    check.configure(commands.add_parser("check", help="test a student's own server or client"))
    words.configure(commands.add_parser("words", help="show what a word file would load"))
    return parser


def main() -> None:
    arguments = parser().parse_args()
    console.run(lambda: arguments.run(arguments))


if __name__ == "__main__":
    main()
