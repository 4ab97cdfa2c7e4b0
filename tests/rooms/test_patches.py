"""MODE JSON PATCH: what is sent whole, and that patches rebuild what plain JSON would show."""

import json
import secrets
from collections import Counter
from dataclasses import replace
from random import Random
from unittest.mock import patch as mocked

import jsonpatch
from twisted.trial.unittest import SynchronousTestCase

from tests.games.countdown import COUNTDOWN, Countdown
from tests.games.test_hearts_table import CARD
from tests.harness import Server, bundled_words
from tests.tournaments.support import move_for
from tlm.games.catalogue import GAMES
from tlm.games.match.race import Race
from tlm.messages import Push
from tlm.session import encoding

PATCH = "JSON PATCH"
OPTIONS = {
    "TLM": "rounds=2 seconds=12",
    "CHAIN": "target=25 seconds=9",
    "BEE": "seconds=25",
    "HEARTS": "level=2 seconds=2 pace=0.1",
}


def exactly(value):
    """For comparing JSON values, in which true is not 1."""
    return json.dumps(value, sort_keys=True)


class Reader:
    """Reads one connection, and gives each push the view that the jsonpatch library rebuilds."""

    def __init__(self, client):
        self.client, self.view, self.patches = client, None, 0

    def read(self):
        messages = [json.loads(line) for line in self.client.read()]
        for message in messages:
            if "event" in message and "patch" in message:
                assert "view" not in message
                assert {step["op"] for step in message["patch"]} <= {"add", "remove", "replace"}
                self.patches += 1
                message["view"] = jsonpatch.apply_patch(self.view, message["patch"])
                assert message["view"]["room"] == self.view["room"]
            self.view = message.get("view", self.view)
        return messages


class Party:
    """Six people who play, watch, come and go at random. The seed decides all that they do."""

    def __init__(self, server, seed, mode):
        self.server, self.random, self.mode = server, Random(seed), mode
        self.readers, self.tokens = [None] * 6, {}
        self.heard, self.patches = [], Counter()
        server.random.seed(seed)
        for person in range(6):
            self.connect(person)
            self.tokens[person] = self.send(person, f"NAME P{person}")["token"]

    def connect(self, person):
        self.readers[person] = Reader(self.server.connect())
        self.readers[person].client.send(f"MODE {self.mode}")

    def send(self, person, line):
        self.readers[person].client.write(f"{line}\n".encode())
        self.server.settle()
        return next((m for m in self.listen()[person] if "ok" in m), None)

    def listen(self):
        messages = [reader.read() if reader else [] for reader in self.readers]
        for person, own in enumerate(messages):
            for message in own:
                self.check_secrets(person, message)
                self.patches[message.get("event")] += "patch" in message
                self.heard.append((person, {k: v for k, v in message.items() if k != "patch"}))
        return messages

    def check_secrets(self, person, message):
        """A patch names no card that is in another's hand, unless this viewer passed it there."""
        view = message.get("view")
        if not ("patch" in message and view["game"] == "hearts"):
            return
        room = self.server.registry.rooms.get(view["room"])
        if room and room.state.seq == view["seq"]:
            deal, you = room.state.rules.deal, view["you"]
            hidden = {card for seat, hand in enumerate(deal.hands) if seat != you for card in hand}
            hidden |= {card for cards in deal.passes.values() for card in cards if deal.passing}
            shown = set(CARD.findall(json.dumps(message["patch"])))
            assert not shown & (hidden - set(deal.passes.get(you, ()))), (person, message)
            self.patches["cards shown"] += len(shown)

    def play(self, opening, steps):
        code = self.send(0, opening)["room"]
        for person in (1, 2, 3):
            self.send(person, f"JOIN {code}")
        self.send(4, f"WATCH {code}")
        self.send(1, "IGNORE P2")
        self.send(0, "START")
        for step in range(steps):
            person, luck = self.random.randrange(6), self.random.random()
            if self.readers[person] is None:
                self.connect(person)
                self.send(person, f"RESUME {self.tokens[person]}")
            elif luck < 0.02:
                self.readers[person].client.drop()
                self.readers[person] = None
            elif luck < 0.2:
                self.server.advance(self.random.choice([0.2, 1, 4]))
            else:
                self.send(person, self.choose(person, code, step, is_odd=luck < 0.35))
            self.listen()

    def choose(self, person, code, step, is_odd):
        view, random = self.readers[person].view, self.random
        if not (view and view["room"]):
            return f"{random.choice(['JOIN', 'JOIN', 'WATCH'])} {code}"
        if not is_odd and (move := move_for(view, skill=5)):
            return move
        if view["phase"] != "playing" and not is_odd:
            return random.choice(["START", "AGAIN", "SIT"])
        chat = f"CHAT {random.choice(['ON', 'OFF'])}"
        others = ["STATE", "SIT", "SUBMIT zzzz", "SAY h\xe9", f"NAME P{person}x{step}", chat]
        return "LEAVE" if is_odd and random.random() < 0.1 else random.choice(others)


class RebuildingTests(SynchronousTestCase):
    """The same party is played twice, in plain JSON and with patches. All must hear the same."""

    def compare(self, opening, seeds, steps=250):
        counts = Counter()
        for seed in seeds:
            plain, patched = (self.party(opening, seed, mode, steps) for mode in ("JSON", PATCH))
            self.assertEqual(plain.patches.total(), 0)
            for expected, rebuilt in zip(plain.heard, patched.heard, strict=True):
                self.assertEqual(exactly(rebuilt), exactly(expected))
            counts += patched.patches
        return counts

    def party(self, opening, seed, mode, steps):
        ids = Random(seed)  # So that both runs have the same tokens and ids.
        with mocked.object(secrets, "token_hex", lambda size: ids.randbytes(size).hex()):
            party = Party(Server(bundled_words()), seed, mode)
            party.play(opening, steps)
        return party

    def check_room(self, game, *events):
        counts = self.compare(f"NEW {game} {OPTIONS[game]}", range(3))
        usual = {"seated", "dropped", "returned", "renamed", "started", "ended"}
        self.assertEqual({*usual, *events} - counts.keys(), set())
        return counts

    def test_a_race(self):
        self.check_room("TLM", "guessed", "round_ended", "round_began", "opened", "left")

    def test_word_chain(self):
        self.check_room("CHAIN", "played", "missed", "timed_out", "opened", "queued")

    def test_spelling_bee(self):
        self.check_room("BEE", "found", "missed")

    def test_hearts_shows_no_hidden_card(self):
        counts = self.check_room("HEARTS", "passed", "played", "timed_out", "turn_began")
        self.assertGreater(counts["cards shown"], 500)

    def test_tournaments(self):
        for game, options in OPTIONS.items():
            options = options.replace("rounds=2 ", "")
            counts = self.compare(f"TOURNAMENT {game} rounds=2 break=2 play {options}", [7])
            self.assertGreater(counts["tournament"], 0, game)
            self.assertGreater(counts.total(), counts["tournament"], game)
            self.assertEqual(counts["moved"], 0)


class ModeTests(SynchronousTestCase):
    def setUp(self):
        self.server = Server()
        self.ann, self.bob = self.server.room("NEW TLM substring=ate", "Ann", "Bob", mode=PATCH)

    def heard_by_bob(self, word="zzz"):
        self.ann.send(f"SUBMIT {word}")
        (push,) = self.bob.pushes()
        return push

    def test_the_reply_names_the_mode(self):
        reply = {"ok": True, "text": "Mode set to JSON PATCH", "mode": "json", "patches": True}
        self.assertEqual(self.bob.ask("mode  Json   pAtch"), reply)
        for wrong in ("PATCH", "TEXT PATCH", "JSON PATCH PATCH"):
            self.assertEqual(self.bob.error(f"MODE {wrong}"), "bad_arguments")

    def test_a_move_is_a_few_operations(self):
        self.heard_by_bob("date")
        seq = self.heard_by_bob("plate")["patch"][0]["value"]
        self.assertEqual(
            self.heard_by_bob("late")["patch"],
            [
                {"op": "replace", "path": "/seq", "value": seq + 1},
                {"op": "replace", "path": "/players/0/score", "value": 3},
                {"op": "add", "path": "/found/-", "value": "late"},
            ],
        )

    def test_the_first_push_after_a_mode_is_whole_and_plain_json_ends_patches(self):
        self.bob.send(f"MODE {PATCH}")
        self.assertEqual(["view" in self.heard_by_bob() for _ in range(2)], [True, False])
        self.bob.send("MODE JSON")
        self.assertEqual(["view" in self.heard_by_bob() for _ in range(2)], [True, True])

    def test_a_text_client_that_turns_to_patches_begins_with_a_whole_view(self):
        self.bob.send("MODE TEXT")
        self.ann.send("SUBMIT late")
        self.assertEqual(self.bob.read(), ['* Ann found "late", now 1.'])
        self.bob.send(f"MODE {PATCH}")
        self.assertEqual(self.heard_by_bob("date")["view"]["found"], ["late", "date"])

    def test_the_push_after_one_that_could_not_be_sent_is_whole(self):
        session = self.bob.protocol.session
        session.push(Push("guessed", "", {"view": self.bob.view | {"seq": object()}}))
        self.assertEqual(len(self.flushLoggedErrors(TypeError)), 1)
        self.assertIn("view", self.heard_by_bob())

    def test_a_refresh_is_whole(self):
        with self.server.unwritable():
            self.assertEqual(self.ann.error("SUBMIT late"), "store_unavailable")
        self.server.advance(5)
        refresh = self.bob.pushes()[-1]
        self.assertEqual((refresh["event"], "view" in refresh), ("refresh", True))


class SharingTests(SynchronousTestCase):
    def calls(self, owner, name, mode):
        """How often one guess calls it, in a race with 10 players and 10 spectators."""
        server = Server()
        ann, *_ = server.room("NEW TLM substring=ate", *(f"P{n}" for n in range(10)), mode=mode)
        for number in range(10):
            server.player(f"W{number}", mode).send(f"WATCH {server.code}")
        ann.send("SUBMIT date")
        with mocked.object(owner, name, autospec=True, side_effect=getattr(owner, name)) as spy:
            ann.send("SUBMIT late")
        return spy.call_count

    def test_the_game_is_asked_for_one_view_for_the_seats_and_one_for_the_spectators(self):
        self.assertEqual([self.calls(Race, "view", mode) for mode in ("TEXT", PATCH)], [2, 2])

    def test_those_who_see_the_same_share_one_encoding(self):
        self.assertEqual(self.calls(encoding, "as_text", "TEXT"), 2)
        self.assertEqual(self.calls(encoding, "as_json", "JSON"), 11)


class Careless(Countdown):
    """Its view holds objects that it goes on changing, and keys that a path must escape."""

    def __init__(self, options):
        super().__init__(options)
        self.log, self.marks = [], {"a/b~c": [False], 7: (0,)}

    def apply(self, event, at):
        super().apply(event, at)
        self.log.append(at)
        self.marks["a/b~c"][0] = 0 if len(self.log) > 2 else False
        self.marks[7] += (1,)

    def view(self, viewer):
        return {"stones": self.stones, "log": self.log, "marks": self.marks}


class OtherGameTests(SynchronousTestCase):
    def test_a_game_may_change_what_its_views_hold(self):
        server = Server(games=GAMES | {"countdown": replace(COUNTDOWN, rules=Careless)})
        ann, bob = server.room("NEW COUNTDOWN", "Ann", "Bob", mode=PATCH)
        reader = Reader(bob)
        reader.view = bob.view
        if reader.view["turn"] == 1:
            bob.write(b"TAKE 1\n")
        else:
            ann.write(b"TAKE 1\n")
        server.settle()
        reader.read()
        self.assertEqual((reader.patches, exactly(reader.view)), (1, exactly(bob.view)))
