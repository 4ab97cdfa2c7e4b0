"""How the client's state machine handles accounts, passwords and the operator's commands."""

from twisted.trial.unittest import SynchronousTestCase

from tests.client.test_state_machine import StateMachineCase
from tests.harness import PASSWORD
from tlm.client.connection import CannotConnect, Exit
from tlm.client.input import masked
from tlm.client.state_machine import State, StateMachine


class AccountTests(StateMachineCase):
    settings = (("admin_token", "root"),)

    def register(self):
        self.type("NAME Ann", "register", PASSWORD, PASSWORD)
        return self.token

    def test_an_accounts_token_outlasts_quit(self):
        token = self.register()
        self.type("QUIT")
        self.assertEqual((self.machine.lost(), self.exit, self.token), (False, Exit(0), token))

    def test_logout_forgets_the_token_and_login_keeps_the_new_one(self):
        old = self.register()
        self.type("LOGOUT")
        self.assertEqual(self.token, "")
        self.type("login", "Ann", PASSWORD)
        self.assertNotIn(self.token, ("", old))
        self.assertEqual(self.server.guest().ask(f"RESUME {self.token}")["name"], "Ann")

    def test_a_failed_login_keeps_the_token(self):
        token = self.register()
        self.type("LOGIN Bob", "whatever")
        self.assertEqual((self.sent, self.token), (["LOGIN Bob whatever"], token))

    def test_a_mismatch_or_an_empty_answer_sends_nothing(self):
        self.type("REGISTER", PASSWORD, PASSWORD.upper())
        self.assertEqual((self.sent, self.machine.dialog), ([], None))
        self.assertIn("differ", self.displayed[-1])
        self.type("ADMIN", "")
        self.assertEqual(
            (self.sent, self.machine.dialog, self.displayed[-1]), ([], None, "Cancelled.")
        )

    def test_among_guesses_a_word_is_a_guess_and_an_answer_is_not(self):
        self.type("NEW CHAIN", "BOT", "START")
        self.type("register", "top chain", "/admin", "root", "BANS")
        self.assertEqual(self.sent, ["SUBMIT register", "top chain", "ADMIN root", "BANS"])

    def test_the_operators_commands_are_reported_and_end_the_client(self):
        operator = self.server.operator()
        for command, told, kept in [
            ("RESET Ann", "reset your password", False),
            ("ERASE Ann", "erased your name", False),
            ("BAN Ann", "banned your name", True),
        ]:
            self.machine = StateMachine(self, "")
            self.connect()
            self.type("NAME Ann")
            operator.ask("ANNOUNCE Time is up")
            operator.ask(command)
            self.pump()
            self.assertIn("Time is up", self.displayed[-2])
            self.assertIn(told, self.displayed[-1])
            self.assertEqual((self.machine.lost(), bool(self.token)), (False, kept))
            operator.ask("ERASE Ann" if command == "RESET Ann" else "PING")

    def test_a_banned_name_does_not_keep_its_client_from_starting(self):
        token = self.register()
        self.server.operator().ask("BAN Ann")
        self.machine = StateMachine(self, token)
        self.connect()
        self.assertIn("banned", self.displayed[-1])
        self.assertEqual((self.machine.state, self.token), (State.YOUR_TURN, token))

    def test_a_banned_address_is_told_from_a_full_server(self):
        self.server.operator().ask("BAN 192.0.2.1")
        (line,) = self.server.connect("192.0.2.1").read()
        self.assertTrue(CannotConnect(line).is_ban)
        self.assertFalse(CannotConnect("Error: Connection refused: the server is full.").is_ban)


class ServerPasswordTests(StateMachineCase):
    settings = (("password", "open Sesame"),)

    def test_it_asks_until_the_password_is_right_and_then_remembers_it(self):
        for wrong in ("open sesame", ""):
            self.type(wrong)
            self.assertTrue(self.machine.dialog.from_server)
        self.type("open Sesame", "NAME Ann")
        self.server.crash()
        self.machine.lost()
        self.connect()
        self.assertIsNone(self.machine.dialog)
        self.assertIn("Welcome back, Ann", self.displayed[-1])

    def test_an_answer_waits_for_a_connection_that_has_gone(self):
        self.server.crash()
        self.machine.lost()
        self.type("open Sesame")
        self.assertEqual(self.sent, [])
        self.connect()
        self.assertEqual(self.machine.state, State.YOUR_TURN)


class MaskTests(SynchronousTestCase):
    def test_only_the_secret_is_masked(self):
        for typed, shown in [
            ("LOGIN ann a b", "LOGIN ann ***"),
            (" / login  ann\tpw", " / login  ann\t**"),
            ("LOGIN ann", "LOGIN ann"),
            ("logn ann pw", "logn ******"),
            ("/admin pw", "/admin **"),
            ("RESET Ann", "RESET Ann"),
            ("PASS 2C 3C", "PASS 2C 3C"),
            ("SAY password please", "SAY password please"),
        ]:
            self.assertEqual(masked(typed), shown)
