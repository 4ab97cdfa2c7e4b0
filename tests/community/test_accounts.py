"""REGISTER, LOGIN and LOGOUT, and what the operator can do to an account."""

import json

from twisted.logger import capturedLogs
from twisted.trial.unittest import SynchronousTestCase

from tests.harness import PASSWORD, Server
from tlm.ratelimit import FREE_FAILURES
from tlm.session.access import LONGEST_WAIT_BY_NAME
from tlm.session.passwords import MAX_WAITING

DAY = 24 * 3600
LOGIN = f"LOGIN Ann {PASSWORD}"


def wait_for_reply(client, line):
    """The reply, and the seconds that it took."""
    began = client.server.clock.seconds()
    text = client.send(line)
    while not text:
        client.server.advance(0.25)
        text = "".join(client.read())
    return json.loads(text), client.server.clock.seconds() - began


class AccountTests(SynchronousTestCase):
    def setUp(self):
        self.server = Server(admin_token="s3cret")
        self.ann = self.server.account("Ann")

    def test_login_brings_back_the_game_from_before_registering(self):
        bob = self.server.player("Bob")
        for line in ("SET ate", "SUBMIT late", "REGISTER  two  words "):
            bob.ask(line)
        self.server.crash()
        reply = self.server.guest().ask("login BOB   two  words")
        self.assertEqual((reply["name"], reply["registered"]), ("Bob", True))
        self.assertEqual(reply["view"]["players"][0]["score"], 1)

    def test_login_replaces_the_token_and_the_connection_and_takes_the_seat(self):
        code = self.ann.ask("NEW CHAIN")["room"]
        reply = self.server.guest().ask(LOGIN)
        self.assertEqual(reply["room"], code)
        self.assertEqual(self.ann.pushes()[-1]["reason"], "resumed")
        self.assertEqual(self.server.guest().error(f"RESUME {self.ann.token}"), "bad_token")
        self.assertEqual(self.server.guest().ask(f"RESUME {reply['token']}")["room"], code)

    def test_a_guest_who_logs_in_leaves_no_empty_seat_in_a_lobby(self):
        (bob,) = self.server.room("NEW CHAIN", "Bob", start=False)
        guest = self.server.guest()
        guest.ask(f"JOIN {self.server.code}")
        guest.ask(LOGIN)
        self.assertEqual(len(bob.view["players"]), 1)

    def test_every_wrong_login_gets_the_same_answer(self):
        self.server.player("Bob")
        lines = [LOGIN.lower(), f"LOGIN Bob {PASSWORD}", f"LOGIN Nobody {PASSWORD}"]
        (reply,) = {self.server.guest().send(line) for line in lines}
        self.assertIn("bad_login", reply)

    def test_a_password_may_be_composed_either_way(self):
        self.ann.ask("REGISTER caf\u00e9 cr\u00e8me")
        self.assertTrue(self.server.guest().ask("LOGIN Ann cafe\u0301 cre\u0300me")["ok"])

    def test_what_register_refuses(self):
        self.assertEqual(self.server.guest().error(f"REGISTER {PASSWORD}"), "no_name")
        for password in ("1234567", "x" * 401):
            self.assertEqual(self.ann.error(f"REGISTER {password}"), "weak_password")

    def test_a_token_alone_cannot_change_the_password(self):
        thief = self.server.resume(self.ann)
        self.assertEqual(thief.error("REGISTER stolen by me"), "login_first")
        thief.ask(LOGIN)
        self.assertTrue(thief.ask("REGISTER a better one")["ok"])
        self.assertEqual(self.server.guest().error(LOGIN), "bad_login")

    def test_quit_ends_the_game_but_keeps_name_and_token(self):
        for line in ("SET ate", "SUBMIT late"):
            self.ann.ask(line)
        self.assertEqual(self.ann.ask("QUIT")["score"], 1)
        self.assertEqual(self.server.guest().error("NAME ann"), "name_taken")
        back = self.server.resume(self.ann)
        self.assertEqual(back.scores, [0])
        self.assertEqual([game["score"] for game in back.ask("HISTORY")["history"]], [1])
        back.ask("SET ate")
        self.assertTrue(back.ask("SUBMIT late")["valid"])

    def test_a_registered_name_is_fixed(self):
        self.assertEqual(self.ann.error("NAME Anne"), "name_registered")

    def test_logout_revokes_the_token_and_the_seat_waits(self):
        code = self.ann.ask("NEW CHAIN")["room"]
        view = self.ann.ask("LOGOUT")["view"]
        self.assertEqual((view["room"], view["players"][0]["name"]), (None, None))
        self.assertEqual(self.ann.error(f"RESUME {self.ann.token}"), "bad_token")
        self.assertEqual(self.ann.error("LOGOUT"), "no_name")
        self.assertEqual(self.ann.ask(LOGIN)["room"], code)

    def test_logout_without_an_account_frees_the_name(self):
        bob = self.server.player("Bob")
        bob.ask("NEW CHAIN")
        bob.ask("LOGOUT")
        self.assertEqual(self.server.registry.rooms, {})
        self.assertTrue(self.server.guest().ask("NAME Bob")["ok"])

    def test_an_account_outlasts_an_unused_name_but_not_for_ever(self):
        self.server.crash(downtime=729 * DAY)
        self.assertEqual(self.server.guest().error("NAME Ann"), "name_taken")
        self.server.crash(downtime=2 * DAY)
        self.assertEqual(self.server.query("SELECT * FROM players"), [])

    def test_reset_shuts_out_the_old_password_and_token(self):
        password = self.server.operator().ask("RESET ann")["password"]
        self.assertEqual(self.ann.pushes()[-1]["reason"], "reset")
        guest = self.server.guest()
        self.assertEqual(guest.error(LOGIN), "bad_login")
        self.assertEqual(guest.error(f"RESUME {self.ann.token}"), "bad_token")
        self.assertTrue(guest.ask(f"LOGIN Ann {password}")["ok"])

    def test_a_login_that_was_being_checked_during_a_reset_fails(self):
        thief, self.server.hash_seconds = self.server.guest(), 1
        thief.send(LOGIN)
        self.server.hash_seconds = 0
        self.server.operator().ask("RESET Ann")
        self.server.advance(1)
        self.assertEqual(thief.pushes()[0]["error"], "bad_login")

    def test_a_register_that_was_under_way_does_not_undo_a_reset(self):
        self.server.hash_seconds = 1
        self.ann.send("REGISTER thief's own")
        self.server.hash_seconds = 0
        operator = self.server.operator()
        operator.send("RESET Ann")
        self.server.advance(1)
        password = operator.pushes()[0]["password"]
        self.assertTrue(self.server.guest().ask(f"LOGIN Ann {password}")["ok"])

    def test_a_secret_sent_as_a_command_is_not_echoed(self):
        for line in (self.ann.token, "LOGIN:Ann:secret", "hunter2000"):
            self.assertNotIn(line[:8], self.server.connect().send(line))

    def test_no_secret_is_logged_stored_or_echoed(self):
        secrets = (PASSWORD, "Horse", "s3cret", self.ann.token)
        lines = [f"{verb} {s}" for verb in ("LOGIN", "LOGIN Ann", "ADMIN") for s in secrets]
        with capturedLogs() as logged:
            said = [wait_for_reply(self.server.guest(), f"{line}x")[0] for line in lines]
            said.append(self.server.operator().ask("BANS"))
        everything = f"{said} {logged} {self.server.dump()}"
        self.assertEqual([secret for secret in secrets if secret in everything], [])
        self.assertIn("$argon2id$", everything)


class GuessingTests(SynchronousTestCase):
    def setUp(self):
        self.server = Server()
        self.server.account("Ann").drop()

    def test_one_address_is_slowed_whatever_names_it_tries(self):
        guesser = self.server.guest("203.0.113.9")
        waits = [wait_for_reply(guesser, f"LOGIN p{n} guess")[1] for n in range(FREE_FAILURES + 3)]
        self.assertEqual(waits, [0] * FREE_FAILURES + [1] * 3)
        self.assertEqual(wait_for_reply(self.server.guest("198.51.100.1"), LOGIN)[1], 0)

    def test_an_address_has_only_so_many_guesses_waiting(self):
        replies = [self.server.guest("203.0.113.9").send(f"LOGIN p{n} guess") for n in range(50)]
        self.assertEqual(sum("bad_login" in reply for reply in replies), 10)
        self.assertEqual(sum("too_many_guesses" in reply for reply in replies), 8)

    def test_classmates_who_guess_only_delay_the_owner(self):
        for _ in range(30):
            self.server.guest("203.0.113.9").send("LOGIN Ann guess")
        self.assertTrue(wait_for_reply(self.server.guest("203.0.113.9"), LOGIN)[0]["ok"])

    def test_strangers_delay_the_owner_a_little_and_never_lock_them_out(self):
        guessers = [self.server.guest(f"203.0.113.{number}") for number in range(200)]
        for number, guesser in enumerate(guessers):
            guesser.send(f"LOGIN p{number} guess")
        for guesser in guessers:
            guesser.send("LOGIN ann guess")
        reply, seconds = wait_for_reply(self.server.guest("198.51.100.1"), LOGIN)
        self.assertEqual((reply["ok"], seconds), (True, LONGEST_WAIT_BY_NAME))

    def test_right_passwords_are_never_slowed(self):
        waits = {wait_for_reply(self.server.guest("203.0.113.9"), LOGIN)[1] for _ in range(30)}
        self.assertEqual(waits, {0})

    def test_the_queue_is_bounded_and_holds_up_nobody_else(self):
        self.server.hash_seconds = 1
        replies = [self.server.guest().send(LOGIN) for _ in range(MAX_WAITING + 1)]
        self.assertEqual(replies[:-1], [""] * MAX_WAITING)
        self.assertIn('"busy"', replies[-1])
        self.assertTrue(self.server.player("Bob").ask("SET ate")["ok"])


class ErasureTests(SynchronousTestCase):
    def test_the_name_is_gone_from_everywhere_and_others_keep_their_games(self):
        server = Server(admin_token="token")
        ann, bob, cy = server.room("NEW CHAIN", "Ann", "Bob", "Cy", registered=True)
        zed = server.player("Zelda", host="203.0.113.9")
        for line in ("SET ate", "SUBMIT late", "AGAIN", "SET ing", "IGNORE Bob"):
            zed.ask(line)
        bob.ask("IGNORE Zelda")
        for player in (bob, cy):
            player.ask("LEAVE")
        lobby = bob.ask("NEW CHAIN")["room"]
        for line in (f"JOIN {lobby}", "NAME Zorba"):
            zed.ask(line)
        bob.ask("KICK Zorba")
        code = cy.ask("NEW CHAIN")["room"]
        ann.ask("LEAVE")
        for player in (zed, ann):
            player.ask(f"JOIN {code}")
        cy.ask("START")

        self.assertTrue(server.operator().ask("ERASE zorba")["ok"])
        self.assertEqual(zed.pushes()[-1]["reason"], "erased")
        self.assertEqual([p["name"] for p in cy.view["players"]], ["Cy", "(erased)", "Ann"])
        ann.ask("LEAVE")
        self.assertIn("(erased) left.", cy.ask(f"REPLAY {code}")["text"])
        self.assertNotRegex(server.dump(), r"(?i)zelda|zorba|203\.0\.113")
        self.assertEqual(server.query("SELECT * FROM games WHERE room IS NULL"), [])
        self.assertEqual(cy.ask("TOP tlm")["top"], [])
        server.crash()
        self.assertEqual(len(server.registry.rooms), 2)
        self.assertEqual(server.player("Zorba").ask("HISTORY")["history"], [])

    def test_the_operator_can_erase_their_own_player(self):
        server = Server(admin_token="token")
        ann = server.account("Ann")
        for line in ("ADMIN token", "NEW CHAIN"):
            ann.ask(line)
        self.assertTrue(ann.ask("ERASE Ann")["ok"])
        self.assertTrue(ann.closed)
        self.assertNotIn("Ann", server.dump())
