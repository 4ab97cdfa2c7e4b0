"""What the panel and the status line say of hosts, spectators and absent players."""

from tests.client.test_state_machine import WORDS, StateMachineCase, plain
from tests.games.countdown import COUNTDOWN
from tests.harness import Server
from tlm.client import render
from tlm.client.state_machine import State
from tlm.games.catalogue import GAMES


class PresenceTests(StateMachineCase):
    def join(self, *names):
        players = [self.server.player(name) for name in names]
        for player in players:
            player.ask(f"JOIN {self.machine.view['room']}")
        self.pump()
        return players

    def come_back(self, seconds=0):
        self.reconnect()
        self.server.advance(seconds)
        self.connect()

    def test_a_host_with_no_seat_sees_who_has_joined_the_standings_and_the_controls(self):
        self.type("NEW TLM substring=ate spectate rounds=1")
        self.assertRegex(
            self.screen(),
            r"Players 0/50: nobody yet\n You host: BOT.*\n.*hosting \| Needs 1 player",
        )
        _, bob = self.join("Zoë", "山田")
        self.assertIn("Players 2/50: Zoë, 山田\n You host: START, BOT, KICK name", self.screen())
        self.type("START")
        bob.ask("SUBMIT late")
        self.pump()
        self.assertIn("Scores 山田 1  Zoë 0\n You host: RESULTS, KICK name", self.screen())
        self.come_back()
        self.assertIn("| hosting", self.screen())
        self.pump(61)
        self.assertIn("Winner: 山田\n You host: AGAIN, RESULTS", self.screen())

    def test_a_full_class_leaves_room_for_messages(self):
        self.type("NEW TLM spectate")
        self.join(*(f"Pupil{number}" for number in range(50)))
        self.assertRegex(self.screen(), r"Players 50/50: Pupil0,.*\n.*\n.* and \d+ more\n You")
        self.assertNotIn("BOT", self.screen())

    def test_a_lobby_does_not_offer_a_start_that_would_fail(self):
        self.type("NEW CHAIN")
        self.assertNotIn("START", self.screen())
        self.type("BOT")
        self.assertIn("Type START when ready", self.screen())

    def test_a_spectator_is_offered_a_seat_and_keeps_their_place_after_a_drop(self):
        ann, _ = self.server.room("NEW CHAIN target=4", "Ann", "Bob")
        self.type("NAME Cy", f"WATCH {self.server.code}")
        self.assertIn("SIT queues you for the next game.", self.screen())
        self.come_back()
        self.assertRegex(self.screen(), r"SIT queues you.*\n.*watching")
        self.assertNotIn("Three Letter Match", " ".join(self.displayed))
        self.type("SIT", "NAME Di", "NAME Cy2")
        self.come_back()
        self.assertIn("You are queued", self.screen())
        ann.ask("SUBMIT late")
        self.pump()
        self.come_back()
        self.assertRegex(self.screen(), r"You are queued.*\n.*Game over")
        self.assertNotIn("AGAIN", self.screen())
        ann.ask("AGAIN")
        self.pump()
        self.assertEqual(self.machine.view["players"][self.machine.view["you"]]["name"], "Cy2")

    def test_a_spectator_of_a_lobby_can_sit_now(self):
        self.server.room("NEW CHAIN", "Ann", start=False)
        self.type(f"WATCH {self.server.code}")
        self.assertIn("SIT takes a seat now.", self.screen())

    def test_a_spectator_whose_room_has_closed_is_told(self):
        (ann,) = self.server.room("NEW CHAIN", "Ann", start=False)
        self.type(f"WATCH {self.server.code}")
        self.reconnect()
        ann.ask("LEAVE")
        self.connect()
        self.assertIn("No room has the code", self.displayed[-1])
        self.assertEqual((self.machine.state, self.machine.view["room"]), (State.YOUR_TURN, None))

    def test_what_was_played_for_you(self):
        self.type("NEW HEARTS level=1 pace=0 seconds=5")
        self.join("Bob")
        self.type("START")
        self.come_back(12)
        (first, *_) = self.machine.view["played_for_you"]
        self.assertIn(f"Played for you: PLAY {first['text']}", self.screen())

    def test_a_turn_in_hearts_does_not_repeat_the_panel(self):
        self.type("NEW HEARTS level=1 pace=0", "START")
        self.type(self.machine.view["legal"][0])
        self.assertIn("Your turn.", self.displayed[-1])
        self.assertNotIn("hand", self.displayed[-1])

    def test_it_knows_when_the_clock_is_stopped(self):
        self.type("NEW CHAIN", "BOT", "START")
        with self.server.unwritable():
            self.type("late")
            self.assertTrue(self.machine.is_stalled)
        self.type("late")
        self.assertFalse(self.machine.is_stalled)
        self.flushLoggedErrors()

    def test_a_seat_that_was_lost_during_a_drop_is_reported(self):
        (ann,) = self.server.room("NEW CHAIN", "Ann", start=False)
        self.type("NAME Bob", f"JOIN {self.server.code}")
        self.reconnect()
        ann.ask("KICK Bob")
        self.connect()
        self.assertIn("you lost your place", self.displayed[-1])

    def test_a_stand_in_host(self):
        (ann,) = self.server.room("NEW CHAIN", "Ann", start=False)
        self.type(f"JOIN {self.server.code}")
        ann.drop()
        self.pump()
        self.assertIn("You stand in as host while Ann is away.", self.screen())
        self.server.resume(ann)
        self.pump()
        self.assertRegex(self.screen(), r"^ Players 2/5: Ann \(host\), \w+\n Word Chain")

    def test_a_game_with_no_winner(self):
        self.type("NEW CHAIN")
        self.join("Bob")
        self.type("START", "KICK Bob")
        self.assertIn("No winner.", self.screen())


class UnknownGameTests(StateMachineCase):
    def setUp(self):
        super().setUp()
        self.server = Server(WORDS, games={**GAMES, COUNTDOWN.key: COUNTDOWN})
        self.start()
        self.type("NEW COUNTDOWN", "BOT", "START")
        while self.machine.state is not State.YOUR_TURN:
            self.pump(1)

    def test_a_bare_word_goes_to_its_verb_but_a_command_does_not(self):
        self.type("ping", "LEAV", "logn ann secret", "2")
        self.assertEqual(self.sent, ["ping", "LEAV", "logn ann secret", "TAKE 2"])
        self.assertIn("You took 2.", self.displayed)

    def test_it_has_a_panel_a_status_line_and_a_place_in_the_welcome(self):
        self.assertRegex(
            self.screen(),
            r"^ Stones: \d+\n Scores \w+ 0  EasyBot \d\n"
            r" TAKE number: take 1 to 3 stones. Or just type it, as in 2.\n"
            r" Countdown \w{6} \| Score 0 \| Your turn 0:30$",
        )
        self.assertIn("  NEW COUNTDOWN  Countdown", plain(render.welcome(self.machine.games, 80)))
