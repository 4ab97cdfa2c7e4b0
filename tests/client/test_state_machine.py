"""The terminal client's state machine, against the real server in memory."""

from twisted.trial.unittest import SynchronousTestCase

from tests.games.test_hearts_table import next_move
from tests.harness import Server
from tlm.client import render
from tlm.client.connection import Exit
from tlm.client.games import GameInfo
from tlm.client.input import completions
from tlm.client.screen import History
from tlm.client.state_machine import State, StateMachine
from tlm.client.tokens import Player

WORDS = ["late", "leave", "eel", "what", "throwaway", "state"]


def plain(lines):
    return ["".join(text for _, text in line).rstrip() for line in lines]


class StateMachineCase(SynchronousTestCase):
    """The test case itself implements the state machine's Effects and SavedPlayers."""

    settings = ()

    def setUp(self):
        self.server = Server(WORDS, **dict(self.settings))
        self.sent, self.displayed, self.kinds, self.exit = [], [], [], None
        self.start()

    def start(self, saved=None):
        """Run the client afresh, with this player saved."""
        self.saved = saved
        self.machine = StateMachine(self, self)
        self.machine.identity.offer_saved_players()
        self.connect()

    @property
    def token(self):
        return self.saved.token if self.saved else ""

    def available(self):
        return [self.saved] if self.saved else []

    def claim(self, player):
        return True

    def save(self, player):
        self.saved = player

    def screen(self, width=80):
        """The panel and the status line."""
        machine = self.machine
        left = machine.view.get("seconds_left")
        lines = render.panel(machine.view, machine.game, width, machine.is_queued)
        lines.append(render.status(machine.state, machine.view, machine.game, left))
        return "\n".join(plain(render.wrap(lines, width)))

    def connect(self):
        self.link = self.server.connect()
        self.link.send("MODE JSON PATCH")
        self.machine.connected()
        self.pump()

    def send(self, line):
        self.sent.append(line)
        self.link.write(f"{line}\n".encode())

    def display(self, text, kind="notice"):
        self.displayed.append(text)
        self.kinds.append(kind)

    def reconnect(self):
        self.link.drop()
        self.machine.lost()

    def finish(self, result):
        self.exit = result

    def pump(self, seconds=0):
        self.server.advance(seconds)
        while lines := self.link.read():
            for line in lines:
                self.machine.received(line)
                self.screen(40)
            self.server.settle()

    def type(self, *lines):
        self.sent.clear()
        for line in lines:
            self.machine.typed(line)
            self.pump()


class StateTests(StateMachineCase):
    def test_a_resume_that_the_store_refuses_is_tried_again(self):
        self.type("NAME Ann", "SET ate")
        self.reconnect()
        self.machine.connected()
        self.machine.received('{"ok":false,"error":"store_unavailable","text":"Error: Not now."}')
        self.assertEqual((self.machine.state, self.exit), (State.RECONNECTING, None))
        self.connect()
        self.assertEqual(self.machine.view["substring"], "ate")

    def test_a_match_of_hearts_visits_each_state(self):
        self.type("NEW HEARTS level=2")
        seen = [self.machine.state]
        self.type("START")
        while self.machine.state is not State.OVER:
            seen.append(self.machine.state)
            self.type((next_move(self.machine.view) or " ").partition(" ")[2].lower())
            self.pump(0.5)
        self.assertEqual(seen[:2], [State.LOBBY, State.PASSING])
        self.assertEqual(set(seen[2:]), {State.WAITING, State.YOUR_TURN})
        self.assertEqual([text for text in self.displayed if text.startswith("Error")], [])

    def test_an_illegal_card_is_not_sent(self):
        self.type("NEW HEARTS level=2 pace=0", "START")
        hand = self.machine.view["hand"]
        self.type(f"PASS {hand[0]}", f"pass {hand[0]} {hand[0]}")
        self.assertEqual(
            (self.sent, self.displayed[-1]), ([], "Pass 2 different cards from your hand.")
        )
        self.type(f"{hand[0]}, {hand[1]}")
        self.type(f"play {hand[0]}")
        self.assertEqual(self.sent, [])
        self.assertIn("You may play one of", self.displayed[-1])

    def test_anything_unexpected_asks_for_the_state(self):
        for line in ("nonsense", "[]", "7", '{"ok":true}', '{"event":"x","text":"","view":{}}'):
            self.sent.clear()
            self.machine.received(line)
            self.pump()
            self.assertEqual((self.sent, self.machine.state), (["STATE"], State.YOUR_TURN), line)

    def test_a_closed_room_leads_back_to_the_solo_game(self):
        (ann,) = self.server.room("NEW CHAIN", "Ann", start=False)
        self.type(f"WATCH {self.server.code}")
        ann.ask("LEAVE")
        self.pump()
        self.assertIsNone(self.machine.view["room"])

    def test_it_resumes_after_a_crash_and_sends_nothing_meanwhile(self):
        self.type("NEW BEE letters=ahortwy center=w", "what")
        self.server.crash()
        self.assertTrue(self.machine.lost())
        self.type("throwaway")
        self.assertEqual((self.machine.state, self.sent), (State.RECONNECTING, []))
        self.connect()
        self.assertEqual(
            (self.machine.state, self.machine.view["found"]), (State.YOUR_TURN, ["what"])
        )

    def test_a_token_that_has_expired_is_forgotten(self):
        self.start(Player("stale", "Ann"))
        self.type("")
        self.assertIn("no longer knows Ann", self.displayed[-1])
        self.assertEqual((self.token, self.machine.state), ("", State.YOUR_TURN))

    def test_a_typed_resume_is_kept_and_quit_forgets_it(self):
        ann = self.server.player("Ann")
        self.type(f"/resume {ann.token}")
        self.assertEqual(self.token, ann.token)
        self.type("QUIT")
        self.assertEqual((self.machine.lost(), self.exit, self.token), (False, Exit(0), ""))

    def test_it_does_not_fight_another_connection_for_the_player(self):
        self.type("NAME Ann")
        self.server.resume(self)
        self.pump()
        self.assertFalse(self.machine.lost())
        self.assertRegex(self.displayed[-1], "Ann has signed in somewhere else.*again and continue")
        self.start(self.saved)
        self.type("")
        self.assertIn("Welcome back, Ann", self.displayed[-1])


class InputTests(StateMachineCase):
    def test_in_three_letter_match_only_a_word_that_fits_is_a_guess(self):
        self.type("SET ate")
        for typed, sent in [("late", "SUBMIT late"), ("lsit", "lsit"), ("state", "state")]:
            self.type(typed)
            self.assertEqual(self.sent[0], sent)

    def test_a_word_without_the_substring_is_not_sent(self):
        self.type("SET ate")
        self.type("zebra")
        self.assertEqual((self.sent, self.displayed[-1][:18]), ([], 'That has no "ate" '))

    def test_lines_typed_ahead_are_read_in_the_game_that_they_find(self):
        for line in ("SET ate", "late", "NEW BEE letters=ahortwy center=w", "what"):
            self.machine.typed(line)
        self.pump()
        self.assertEqual(
            [line for line in self.sent if "SUBMIT" in line], ["SUBMIT late", "SUBMIT what"]
        )

    def test_a_guess_that_is_also_a_command_gets_a_reminder(self):
        self.type("NEW BEE letters=ahortwy center=w", "quit")
        self.assertIn("For the command, type QUIT", " ".join(self.displayed))

    def test_no_secret_enters_the_history(self):
        history = History()
        history.append_string(f"PING\nLOGN ann pw\n/admin pw\nrsm {'ab' * 18}\nSAY resume play")
        self.assertEqual(history.get_strings(), ["PING", "SAY resume play"])

    def test_in_word_chain_any_word_is(self):
        self.type("NEW CHAIN", "bot", "start")
        for typed, sent in [("leave", "SUBMIT leave"), ("/ping", "/ping"), ("PING", "PING")]:
            self.type(typed)
            self.assertEqual(self.sent, [sent])

    def test_in_spelling_bee_a_word_in_capitals_is_a_guess(self):
        self.type("NEW BEE letters=ahortwy center=w", "WHAT", "PAINT", "HINT", "HINTS")
        self.assertEqual(self.sent[1:], ["SUBMIT WHAT", "SUBMIT PAINT", "SUBMIT HINT", "HINTS"])
        self.assertIn("That was a guess. For the command, type HINTS.", self.displayed)

    def test_in_word_chain_a_mistyped_command_is_no_guess(self):
        self.type("NEW CHAIN", "BOT", "START")
        self.type("LEAV", "SYA", "THROWAWAY")
        self.assertEqual(self.sent, ["LEAV", "SYA", "SUBMIT THROWAWAY"])

    def test_nor_is_it_in_three_letter_match(self):
        for opening in (["SET lea"], ["NEW TLM substring=lea", "START"]):
            self.type(*opening)
            for typed, sent in [("LEAV", "LEAV"), ("FLEAS", "SUBMIT FLEAS")]:
                self.type(typed)
                self.assertEqual(self.sent[0], sent)

    def test_an_accent_does_not_hide_the_substring(self):
        self.type("SET afe")
        self.type("café")
        self.assertEqual(self.sent[0], "SUBMIT café")

    def test_completion(self):
        view = {"hand": ["2C", "10H", "QH"], "legal": ["10H", "QH"], "to_pass": 0}
        view |= {"players": [{"name": "Ann"}, {"name": "Bob"}], "you": 0, "game": "hearts"}
        games = [key.upper() for key in self.machine.games]
        for before, choices in [
            ("/subm", ["SUBMIT"]),
            ("new  he", ["HEARTS"]),
            ("play ", ["10H", "QH"]),
            ("1", ["10H"]),
            ("say he", []),
            ("top ch", ["CHAIN"]),
            ("chat o", ["OFF", "ON"]),
            ("kick ", ["Bob"]),
            ("unig", ["UNIGNORE"]),
        ]:
            found = completions(before, view, self.machine.commands, games)
            self.assertEqual(found, choices)


class RenderTests(SynchronousTestCase):
    def test_long_lists_wrap_between_words(self):
        self.assertEqual(
            plain(render.message("reply", "Words: alpha, bravo, charlie, delta", 30)),
            ["Server> Words: alpha, bravo,", "        charlie, delta"],
        )

    def test_a_narrow_screen_splits_no_word_or_card(self):
        (ann,) = Server().room("NEW HEARTS level=2", "Ann")
        game = GameInfo("Hearts")
        lines = plain(render.welcome({"hearts": game}, 40))
        lines += plain(render.wrap(render.panel(ann.view, game, 40), 40))
        self.assertLess(max(map(len, lines)), 40)
        self.assertIn("EasyBot3 0", "\n".join(lines))

    def test_a_servers_escapes_stay_text(self):
        self.assertEqual(plain(render.message("chat", "a\x1b[2J\u202eb", 80)), ["      * a[2Jb"])
