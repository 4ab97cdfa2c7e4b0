"""How the client's state machine handles accounts, passwords and the operator's commands."""

from twisted.trial.unittest import SynchronousTestCase

from tests.client.test_state_machine import StateMachineCase
from tests.harness import PASSWORD
from tlm.client.connection import CannotConnect, Exit
from tlm.client.identity import CONTINUE, KEEP
from tlm.client.input import masked
from tlm.client.state_machine import State
from tlm.client.tokens import Player


class AccountTests(StateMachineCase):
    settings = (("admin_token", "root"),)

    def register(self):
        self.type("NAME Ann", "register", PASSWORD, PASSWORD, "y")
        return self.token

    def test_an_accounts_token_outlasts_quit(self):
        token = self.register()
        self.type("QUIT")
        self.assertEqual((self.machine.lost(), self.exit, self.token), (False, Exit(0), token))

    def test_logout_forgets_the_token_and_login_keeps_the_new_one(self):
        old = self.register()
        self.type("LOGOUT")
        self.assertEqual(self.token, "")
        self.type("login", "Ann", PASSWORD, "yes")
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
            self.start()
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
        self.start(self.saved)
        self.type("")
        self.assertIn("banned", self.displayed[-1])
        self.assertEqual((self.machine.state, self.token), (State.YOUR_TURN, token))

    def test_a_banned_address_is_told_from_a_full_server(self):
        self.server.operator().ask("BAN 192.0.2.1")
        (line,) = self.server.connect("192.0.2.1").read()
        self.assertTrue(CannotConnect(line).is_ban)
        full = "Error: Connection refused: you are not banned, but it is full. [server_full]"
        self.assertFalse(CannotConnect(full).is_ban)


class SharedComputerTests(StateMachineCase):
    def test_a_saved_player_is_not_resumed_until_someone_says_so(self):
        self.type("NAME Zoë", "SET ate", "late")
        self.link.drop()
        self.sent.clear()
        self.start(self.saved)
        self.assertEqual((self.sent, self.machine.question), ([], CONTINUE))
        self.assertEqual(self.displayed[-1], "Continue as Zoë, or someone else?")
        self.type("NAME Bob")
        self.assertEqual((self.sent, self.machine.question), ([], CONTINUE))
        self.type("")
        self.assertEqual(self.machine.view["found"], ["late"])

    def test_someone_else_starts_clean(self):
        self.type("NAME Ann", "SET ate", "late")
        self.start(ann := self.saved)
        self.type("s")
        self.assertEqual((self.machine.view["found"], self.saved), ([], ann))
        self.assertNotIn(ann.token, " ".join(self.sent))

    def test_the_question_outlasts_a_lost_connection(self):
        self.type("NAME Ann")
        self.start(self.saved)
        self.reconnect()
        self.type("")
        self.assertEqual(self.sent, [])
        self.connect()
        self.assertIn("Welcome back, Ann", self.displayed[-1])

    def test_an_account_is_not_saved_unless_its_owner_agrees(self):
        self.type("NAME Ann", f"REGISTER {PASSWORD}")
        self.assertEqual((self.machine.question, self.saved), (KEEP, None))
        self.type("")
        self.reconnect()
        self.connect()
        self.assertIn("Welcome back, Ann", self.displayed[-1])
        self.type("NAME Ann")
        self.assertEqual((self.machine.question, self.saved), (None, None))
        self.type(f"LOGIN Ann {PASSWORD}", "Y")
        self.assertEqual(self.saved[1:], ("Ann", True))

    def test_one_owners_consent_does_not_cover_the_next(self):
        self.server.account("Bob")
        self.type("NAME Ann", f"REGISTER {PASSWORD}", "y", f"LOGIN Bob {PASSWORD}")
        self.assertEqual((self.machine.question, self.saved), (KEEP, None))

    def test_a_command_in_place_of_an_answer_means_no_and_is_run(self):
        self.type("NAME Ann", f"REGISTER {PASSWORD}", "PING")
        self.assertEqual((self.displayed[-1], self.saved), ("PONG", None))

    def test_an_account_that_was_saved_unasked_is_asked_about(self):
        self.start(Player(self.server.account("Ann").token))
        self.assertIn("Continue as the last player here", self.displayed[-1])
        self.type("")
        self.assertEqual((self.machine.question, self.saved), (KEEP, None))

    def test_a_login_elsewhere_is_explained(self):
        self.type("NAME Ann", f"REGISTER {PASSWORD}", "y")
        saved = self.saved
        self.server.guest().ask(f"LOGIN Ann {PASSWORD}")
        self.pump()
        self.assertRegex(self.displayed[-1], "somewhere else.*type LOGIN Ann")
        self.assertEqual((self.machine.lost(), self.saved), (False, None))
        self.start(saved)
        self.type("")
        self.assertRegex(self.displayed[-1], "somewhere else.*type LOGIN Ann")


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
