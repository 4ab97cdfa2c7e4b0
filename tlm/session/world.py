"""All that sessions share."""

from collections.abc import Iterable

from tlm.rooms.hall import Hall
from tlm.session.commands import command_table
from tlm.session.doorman import Doorman
from tlm.session.roster import Roster
from tlm.session.session import Link, Session
from tlm.store.games import LiveRoom


class World:
    def __init__(self, hall: Hall) -> None:
        self.hall = hall
        self.venue = hall.venue
        self.roster = Roster(hall)
        self.doorman = Doorman(hall)
        self.commands = command_table(hall.games.values())

    def new_session(self, link: Link) -> Session:
        return Session(link, self)

    def start(self, live_rooms: Iterable[LiveRoom]) -> None:
        self.hall.recover(live_rooms)
        self.roster.start()

    def stop(self) -> None:
        self.roster.stop()
        self.hall.suspend()
