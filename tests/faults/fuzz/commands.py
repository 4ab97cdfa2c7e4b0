"""Whatever three people type at a real server, it answers each line once, safely, and never fails.

An input is lines. A digit before a line picks who types it, `~` lets time pass, and `!` crashes the
server. `$R` stands for the latest room's code, `$T` for the latest token and `$C` for a legal move.
"""

import json
import re
import unicodedata
from pathlib import Path
from random import Random

from twisted.internet.defer import ensureDeferred
from twisted.logger import LogLevel, globalLogPublisher

from tests.faults.fuzz import is_plain
from tests.harness import WORDS, Client, Server, is_push
from tlm import patches
from tlm.dictionary.lexicon import Dictionary
from tlm.rooms.interfaces import awaited

DICTIONARY = Dictionary([*WORDS, "planets", "plant", "plants", "slate", "eat", "tea", "east"])
_MANUAL = (Path(__file__).parents[3] / "docs/protocol.md").read_text()
_CHAT = re.compile(r"\* <[\w-]+(, watching)?> ", re.ASCII)
MAX_LINES = 40
WAIT_SECONDS = 7  # More than any brake on guessing holds a command.

SEEDS = [
    b"SET ate\nSUBMIT caf\xc3\xa9\nNAME Ann\nSUBMIT late\nLIST\nAGAIN\nHISTORY\n1RESUME $T\n1QUIT",
    b"NEW CHAIN target=9\n1JOIN $R\n2WATCH $R\nSTART\nlate\n!\n1SUBMIT east\n~\nplanets\nRESULTS",
    b"NEW BEE pangram=planets\n1JOIN $R\nplanets\nHINTS\nFOUND\nSHUFFLE\nREVEAL\n2REPLAY $R\nAGAIN",
    b"NEW HEARTS level=2 pace=0\nSTART\nPASS $C\nHAND\nPLAY $C\nPLAY Q\xe2\x99\xa0\n!\nSTATE",
    b"NEW TLM seconds=5 rounds=1\nBOT\n1JOIN $R\nSTART\n1SUBMIT late\n~\nLIST\nAGAIN\nLEAVE",
    b"JOIN CHAIN\n1JOIN CHAIN\n2JOIN CHAIN\nSAY h\xc3\xa9 \x1b[2J\xe2\x80\xae!\n1SAY a\rb"
    b"\n1NAME Bob\nIGNORE Bob\nUNIGNORE Bob\nCHAT OFF\nKICK Bob\nROOMS",
    b"NAME Ann\nREGISTER my own words\nLOGOUT\n1LOGIN Ann my own words\nPROFILE Ann\nTOP CHAIN",
    b"1NAME Ann\nADMIN key\nANNOUNCE hi\nBAN 192.0.2.0/24\nBAN Ann\nBANS\nUNBAN Ann\nERASE Ann",
    b"MODE JSON\nHELP\nHELP bee\nSTATS hearts\nSUBSCRIBE\nPASSWORD x\n/ping\n\n\xff\nHISTORY 2",
    b"MODE JSON PATCH\n1MODE json patch\nNEW TLM substring=ate\n1JOIN $R\n2WATCH $R\nSTART"
    b"\nSUBMIT late\n1MODE TEXT\n2MODE JSON PATCH\n1SUBMIT east\n1MODE JSON PATCH\n~\n1LEAVE\n!",
    b"TOURNAMENT TLM rounds=2 seconds=3 break=1 play\n1JOIN $R\n2WATCH $R\nSTART\n1SUBMIT late\n!"
    b"\nTOURNAMENT PAUSE\n~\nSTANDINGS\nTOURNAMENT NEXT\n2SIT\n1LEAVE\nTOURNAMENT END\nRESULTS",
    b"NAME Robo\nREGISTER my own words\nDECLARE BOT\nDECLARE READY CHAIN\n1NEW CHAIN\n1BOTS"
    b"\n1BOT Robo\nJOIN $R\nTOP CHAIN BOTS\n2DEFINE late\n2CALENDAR\n2ANSWERS\n2SHARE",
]
_VERBS = [name.encode() for name in Server().app.commands.commands]
_LINES = [line.lstrip(b"12") for seed in SEEDS for line in seed.split(b"\n")]
_ARGUMENTS = [word for line in _LINES for word in line.split()[1:]]
TOKENS = [
    *(b"\n" + verb + b" " for verb in _VERBS),
    *(b"$R", b"$T", b"$C", b"\n~\n", b"\n!\n", b"\n1", b"\n2", b"\x1b]0;", b"9" * 30, b"::1%"),
    *(text.encode() for text in "\x85\x9b\xa0\xb2\xe9\u0130\u0663\u2028\u202e\ufeff"),
]


def mutate(data: bytes, random: Random) -> bytes:
    """Add whole commands. Changed a byte at a time, nearly every line is refused at its verb."""
    lines = data.split(b"\n")
    for _ in range(random.randint(1, 8)):
        words = random.choices([*_ARGUMENTS, *TOKENS[len(_VERBS) :]], k=random.randrange(3))
        line = random.choice([random.choice(_LINES), b" ".join([random.choice(_VERBS), *words])])
        who = b"" if line in (b"~", b"!") else random.choice([b"", b"1", b"2"])
        lines.insert(random.randint(0, len(lines)), who + line)
    return b"\n".join(lines[:MAX_LINES])


def check(data: bytes) -> None:
    logged: list[dict] = []
    globalLogPublisher.addObserver(logged.append)
    server = Server(DICTIONARY, admin_token="key")
    try:
        _Scene(server).play(data.split(b"\n")[:MAX_LINES])
    finally:
        globalLogPublisher.removeObserver(logged.append)
        server.store.close()
        for event in logged:
            if "log_failure" in event:
                event["log_failure"].raiseException()
    assert not [event for event in logged if event["log_level"] >= LogLevel.error]


class _Scene:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._clients = [self._connect(n) for n in range(3)]
        self._token = ""

    def _connect(self, number: int) -> Client:
        client = self._server.connect()
        client.last_view = None
        if number == 2:
            client.send("MODE JSON PATCH")
        return client

    def play(self, lines: list[bytes]) -> None:
        for line in lines:
            if line == b"~":
                self._server.advance(WAIT_SECONDS)
            elif line == b"!":
                self._crash()
            elif line[:1] in (b"1", b"2"):
                self._type(int(line[:1]), line[1:])
            else:
                self._type(0, line)
            for client in self._clients:
                assert not _replies(client), "a reply to nothing"

    def _crash(self) -> None:
        players = [None if c.closed else c.protocol.session.player for c in self._clients]
        self._server.crash()
        self._clients = [self._connect(n) for n in range(3)]
        for number, player in enumerate(players):
            if player and player.token:
                self._type(number, f"RESUME {player.token}".encode())

    def _type(self, number: int, line: bytes) -> None:
        server, client = self._server, self._clients[number]
        if client.closed or client.protocol.connection.closed:
            client.drop()
            client = self._clients[number] = self._connect(number)
            if _replies(client):  # Its address is banned.
                return
        before = self._stored()
        client.write(self._fill_in(line, client) + b"\n")
        server.settle()
        if not (replies := _replies(client)):
            server.advance(WAIT_SECONDS)
            replies, before = _replies(client), None
        assert len(replies) == 1, replies
        if replies[0].startswith("Error: ") and before is not None:
            assert self._stored() == before, f"this refusal changed something: {replies[0]}"
        if not client.protocol.connection.closed and (player := client.protocol.session.player):
            self._token = player.token

    def _stored(self) -> list:
        counts = (f"(SELECT COUNT(*) FROM {table})" for table in ("events", "players", "bans"))
        return self._server.query(f"SELECT {', '.join(counts)}")

    def _fill_in(self, line: bytes, client: Client) -> bytes:
        if b"$C" in line:
            states = []  # It stays empty if a tournament's table does not answer at once.
            ensureDeferred(awaited(client.protocol.session.state())).addCallback(states.append)
            view = states[0].fields["view"] if states else {}
            cards = view.get("legal", [])[:1] or view.get("hand", [])[: view.get("to_pass")]
            line = line.replace(b"$C", " ".join(cards).encode())
        room = next(reversed(self._server.registry.rooms), "")
        return line.replace(b"$R", room.encode()).replace(b"$T", self._token.encode())


def _replies(client: Client) -> list[str]:
    """Check all that has come, and return the last line of each reply."""
    replies = []
    for line in client.read():
        if line.startswith("{"):
            assert is_plain(line), line
            message = json.loads(line)
            assert ("ok" in message) != ("event" in message), line
            assert f"`{message.get('error', message.get('event', 'ok'))}`" in _MANUAL, line
            assert message.get("ok", True) != message["text"].startswith("Error: "), line
            for part in message["text"].split("\n"):
                _check_text(part, "message" in message)
            if "event" in message and "patch" in message:
                message["view"] = patches.apply(client.last_view, message["patch"])
            client.last_view = message.get("view", client.last_view)
            replies += [message["text"]] if "ok" in message else []
        else:
            _check_text(line, bool(_CHAT.match(line)) or line.startswith("* Announcement: "))
            replies += [] if is_push(line) or line.startswith("| ") else [line]
    assert not any(reply.startswith("Error: The server failed") for reply in replies), replies
    return replies


def _check_text(line: str, is_speech: bool) -> None:
    """Only people's own words may go beyond ASCII, and nothing may steer a terminal."""
    if is_speech:
        kinds = {unicodedata.category(c) for c in line if c not in "\u200c\u200d"}  # Joiners.
        assert kinds.isdisjoint({"Cc", "Cf", "Zl", "Zp"}), ascii(line)
    else:
        assert is_plain(line), ascii(line)
