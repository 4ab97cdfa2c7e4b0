"""All that sessions share."""

from collections.abc import Iterable

from tlm.events.relay import Relay
from tlm.rooms.hall import Hall
from tlm.session.commands import command_table
from tlm.session.conversation import Link
from tlm.session.doorman import Doorman
from tlm.session.roster import Roster
from tlm.session.session import Session
from tlm.session.statistics import Statistics
from tlm.store.games import LiveRoom


class World:
    def __init__(self, hall: Hall) -> None:
        self.hall = hall
        self.venue = hall.venue
        self.roster = Roster(hall)
        self.doorman = Doorman(hall)
        self._relay = Relay(self.venue.clock, self.venue.database)
        self.venue.on_notice.append(self._relay.pump.nudge)
        self.statistics = Statistics(self.venue.database, hall.games, self._relay)
        self.commands = command_table(hall.games.values(), self.statistics.commands)

    def new_session(self, link: Link) -> Session:
        return Session(link, self)

    def start(self, live_rooms: Iterable[LiveRoom]) -> None:
        self._relay.pump.nudge()
        self.hall.recover(live_rooms)
        self.roster.start()

    def stop(self) -> None:
        self._relay.pump.stop()
        self.roster.stop()
        self.hall.suspend()
