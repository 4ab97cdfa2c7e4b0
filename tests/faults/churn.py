"""The soak's visitors: each visit has new connections and names, and most have a new room."""

import time
from collections import Counter, deque
from itertools import count
from random import Random

from tests.faults import moves
from tests.faults.client import Client, WebClient
from tests.faults.short_days import DAY_SECONDS

GAMES = ("tlm", "chain", "bee", "hearts")
# When a sleeping game's player comes back: well before its 30 days are over, or well after.
IN_TIME_SECONDS, TOO_LATE_SECONDS = 10 * DAY_SECONDS, 45 * DAY_SECONDS
PAUSE_SECONDS = 0.01
QUESTIONS = ("STATE", "ROOMS", "HELP", "TOP CHAIN", "STATS", "PROFILE", "HISTORY", "SUBSCRIBE", "x")


class Churn:
    """One visit after another. Much of what they leave behind is left to expire."""

    def __init__(self, port: int, web_port: int, prefix: str, random: Random) -> None:
        self._ports = port, web_port
        self._random = random
        self._names = (f"{prefix}{n}" for n in count())
        # Sleeping games: when each one's player is to come back, their token, and its room.
        self._in_time: deque[tuple[float, str, str]] = deque()
        self._too_late: deque[tuple[float, str, str]] = deque()
        self.counts: Counter[str] = Counter()

    def visit(self) -> None:
        self._random.choice([self._alone, self._sleep, self._together, self._together])()
        while self._in_time and self._in_time[0][0] < time.monotonic():
            self._come_in_time(*self._in_time.popleft()[1:])
        while self._too_late and self._too_late[0][0] < time.monotonic():
            self._come_too_late(*self._too_late.popleft()[1:])

    def _sleep(self) -> None:
        client, token = self._named()
        game = self._random.choice(["bee", "hearts"])
        code = client.insist(moves.new_room(game, self._random))["room"]
        self.counts["rooms"] += 1
        if game == "hearts":
            client.insist("START")
        for _ in range(4):
            self._move(client)
        self._drop(client)
        returns = [(self._in_time, IN_TIME_SECONDS), (self._too_late, TOO_LATE_SECONDS)]
        queue, seconds = self._random.choice(returns)
        queue.append((time.monotonic() + seconds, token, code))

    def _come_in_time(self, token: str, code: str) -> None:
        client = self._resume(token)
        if client.insist("STATE")["view"]["room"] != code:
            raise AssertionError(f"the sleeping game in {code} expired too soon")
        self.counts["sleeping games woken"] += 1
        self._quit(client)

    def _come_too_late(self, token: str, code: str) -> None:
        client = self._connect()
        if client.ask(f"RESUME {token}").get("error") != "bad_token":
            raise AssertionError(f"the name of the player in {code} has not expired")
        self.counts["names found expired"] += 1
        self._quit(client)

    def _connect(self) -> Client:
        time.sleep(PAUSE_SECONDS)
        self.counts["connections"] += 1
        port, web_port = self._ports
        if self._random.random() < 0.2:
            self.counts["WebSockets"] += 1
            return WebClient(web_port)
        return Client(port)

    def _named(self) -> tuple[Client, str]:
        client = self._connect()
        self.counts["names"] += 1
        return client, client.insist(f"NAME {next(self._names)}")["token"]

    def _resume(self, token: str) -> Client:
        client = self._connect()
        client.insist(f"RESUME {token}")
        self.counts["resumes"] += 1
        return client

    def _quit(self, client: Client) -> None:
        client.insist("QUIT")
        client.close()

    def _drop(self, client: Client) -> None:
        self.counts["drops"] += 1
        if self._random.random() < 0.3:
            client.send("STATE")  # Its reply finds nobody.
        self._random.choice([client.close, client.vanish])()

    def _move(self, client: Client) -> None:
        time.sleep(PAUSE_SECONDS)
        if line := moves.choose(client.insist("STATE")["view"], self._random):
            self.counts["moves"] += client.ask(line)["ok"]

    def _alone(self) -> None:
        random = self._random
        client = self._named()[0] if random.random() < 0.6 else self._connect()
        for _ in range(random.randrange(6)):
            self._move(client)
        client.ask(random.choice(QUESTIONS))
        random.choice([self._quit, self._drop])(client)

    def _together(self) -> None:
        random, game = self._random, self._random.choice(GAMES)
        clients, tokens = map(list, zip(self._named(), self._named(), strict=True))
        host, guest = clients
        code = host.insist(moves.new_room(game, random))["room"]
        self.counts["rooms"] += 1
        guest.insist(f"JOIN {code}")
        watcher = self._connect()
        watcher.insist(f"WATCH {code}")
        if game != "bee":
            host.insist("BOT")
            host.insist("START")
        guest.insist("SAY hello")
        for _ in range(random.randrange(16)):
            seat = random.randrange(2)
            self._move(clients[seat])
            if random.random() < 0.05:
                self._drop(clients[seat])
                clients[seat] = self._resume(tokens[seat])
            elif random.random() < 0.03:  # The server closes the older connection.
                old, clients[seat] = clients[seat], self._resume(tokens[seat])
                old.close()
        clients[0].ask("AGAIN")
        random.choice([self._quit, self._drop])(watcher)
        if random.random() < 0.3:
            self.counts["rooms abandoned"] += 1
            for client in clients:
                self._drop(client)
        else:
            clients[0].insist("LEAVE")
            self._drop(clients[0])
            self._quit(clients[1])
