"""The statistics commands, and the port that serves nothing else."""

from collections.abc import Mapping
from functools import partial

from tlm.games.game import Game
from tlm.messages import Push, Reply
from tlm.notifications.subscriptions import Subscriptions
from tlm.session.conversation import PASSWORD, Conversation, Link
from tlm.session.door import Door
from tlm.session.help import HELP
from tlm.session.table import Command, CommandTable, Permission, Topic, find_game
from tlm.store import statistics
from tlm.store.database import Database

DEFAULT_GAME = "bee"
_SINGLE_FIGURES = {
    "TOTALGAMES": ("games", "Total games started"),
    "VALIDWORDS": ("valid_words", "Total valid words"),
    "PANGRAMS": ("pangrams", "Total pangrams"),
    "HIGHESTSCORE": ("highest_score", "Highest score so far"),
}


class Onlooker(Conversation):
    """On the statistics port, where everyone is subscribed from the start."""

    def push(self, push: Push) -> None:
        if self.admitted or push.event == "closing":
            super().push(push)


class Statistics:
    """Every answer is read from the store, so it is exact and current in any process."""

    def __init__(
        self, database: Database, games: Mapping[str, Game], relay: Subscriptions, door: Door
    ) -> None:
        self._door = door
        self._database = database
        self._games = games
        self.relay = relay
        self.commands: tuple[Command[Conversation], ...] = (
            Command(
                "STATS",
                "[game]",
                "show Spelling Bee's figures, or another game's",
                self._all,
                "STATS CHAIN",
                ("ALL",),
            ),
            *(
                Command(verb, "", label.lower(), partial(self._one, name, label))
                for verb, (name, label) in _SINGLE_FIGURES.items()
            ),
        )
        quit_ = Command[Conversation](
            "QUIT", "", "disconnect", _quit, aliases=("EXIT",), permission=Permission.STRANGER
        )
        about = "Spelling Bee's figures. Every pangram that anyone finds is pushed to you."
        topic = Topic("Statistics", (*self.commands, PASSWORD, HELP, quit_), about)
        self._port_commands = CommandTable({"STATISTICS": topic})

    async def _read(self, game: Game) -> dict[str, int]:
        figures = await self._database.run(partial(statistics.read, kind=game.key))
        return {name: figures.get(name, 0) for name in ("games", *game.statistics)}

    async def _all(self, _: Conversation, typed: str) -> Reply:
        game = find_game(self._games, typed or DEFAULT_GAME)
        figures = await self._read(game)
        parts = (f"{name.replace('_', ' ').capitalize()}: {n}" for name, n in figures.items())
        return Reply(" | ".join(parts), {"game": game.key, **figures})

    async def _one(self, name: str, label: str, _: Conversation, __: str) -> Reply:
        figure = (await self._read(self._games[DEFAULT_GAME]))[name]
        return Reply(f"{label}: {figure}", {name: figure})

    def new_session(self, link: Link) -> Conversation:
        """For the statistics port."""
        conversation = Onlooker(link, self._port_commands, self._door)
        conversation.subscribe(self.relay)
        return conversation


def _quit(conversation: Conversation, _: str) -> Reply:
    conversation.quitting = True
    return Reply("Goodbye!")
