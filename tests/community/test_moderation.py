"""IGNORE, the host's powers, blocked names, the server's password and the operator."""

from twisted.trial.unittest import SynchronousTestCase

from tests.harness import PASSWORD, WORDS, Server
from tlm.dictionary.lexicon import Dictionary
from tlm.session.command import Permission

FAR, ELSEWHERE = "203.0.113.9", "198.51.100.1"


def heard(client):
    return [push["message"] for push in client.pushes() if "message" in push]


def privileged(server, permission):
    commands = server.app.commands.commands.values()
    return {c.name: c.example or c.name for c in commands if c.permission is permission}


class PermissionTests(SynchronousTestCase):
    def setUp(self):
        self.server = Server(admin_token="token")
        self.host, self.guest = self.server.room("NEW CHAIN", "Ann", "Bob", start=False)
        self.spectator = self.server.account("Cy")
        self.spectator.ask(f"WATCH {self.server.code}")

    def check(self, permission, names, refusals):
        commands = privileged(self.server, permission)
        self.assertEqual(set(commands), set(names.split()))
        for name, example in commands.items():
            for client, error in refusals:
                self.assertEqual([client.error(name), client.error(example)], [error] * 2, name)
        self.assertEqual((self.host.read(), self.server.shutdowns), ([], []))

    def test_the_operators_commands_are_refused_to_everyone_else(self):
        pretender = self.server.guest()
        self.assertEqual(pretender.error("ADMIN Token"), "bad_admin_token")
        everyone = (self.host, self.guest, self.spectator, pretender)
        names = "BAN UNBAN BANS USAGE CLOSE ANNOUNCE RESET ERASE SHUTDOWN"
        self.check(Permission.OPERATOR, names, [(client, "not_operator") for client in everyone])

    def test_the_hosts_commands_are_refused_to_everyone_else(self):
        refusals = [(self.guest, "not_host"), (self.spectator, "not_host")]
        refusals += [(self.server.operator(), "not_in_room")]
        self.check(Permission.HOST, "BOT START KICK CHAT RESULTS REVEAL", refusals)

    def test_with_no_token_there_is_no_operator(self):
        self.assertEqual(Server().guest().error("ADMIN None"), "no_admin")


class PasswordTests(SynchronousTestCase):
    def setUp(self):
        self.server = Server(password="Open  sesame")

    def test_all_but_five_commands_wait_for_it(self):
        client = self.server.guest()
        commands = self.server.app.commands.commands
        open_ = {n for n, c in commands.items() if c.permission is Permission.BEFORE_PASSWORD}
        self.assertEqual(open_, {"PASSWORD", "HELP", "MODE", "PING", "QUIT", "EXIT"})
        for line in [*commands.keys() - open_, "NAME Ann", "Open  sesame"]:
            self.assertEqual(client.error(line), "password_required")
        self.assertEqual(client.error("PASSWORD open  sesame"), "bad_password")
        self.assertTrue(client.ask("password  Open  sesame ")["ok"])
        self.assertTrue(client.ask("NAME Ann")["ok"])

    def test_guesses_are_slowed(self):
        client = self.server.guest(FAR)
        replies = [client.send("PASSWORD guess") for _ in range(11)]
        self.assertEqual([bool(reply) for reply in replies], [True] * 10 + [False])

    def test_a_stranger_hears_no_announcement(self):
        stranger = self.server.guest()
        self.server.app.access.announce("hello")
        self.assertEqual(stranger.read(), [])

    def test_it_is_harmless_where_there_is_none(self):
        self.assertTrue(Server().guest().ask("PASSWORD anything")["ok"])


class ChatTests(SynchronousTestCase):
    def test_ignoring_follows_a_new_name_and_outlasts_a_restart(self):
        server = Server()
        ann, bob, cy = server.room("NEW CHAIN", "Ann", "Bob", "Cy")
        self.assertEqual(ann.ask("IGNORE bob")["ignored"], ["Bob"])
        bob.ask("NAME Rob")
        server.crash()
        ann, bob, cy = map(server.resume, (ann, bob, cy))
        bob.ask("SAY one")
        cy.ask("SAY two")
        self.assertEqual((heard(ann), heard(cy)), (["two"], ["one"]))
        self.assertEqual(ann.ask("UNIGNORE Rob")["ignored"], [])
        bob.ask("SAY three")
        self.assertEqual(heard(ann), ["three"])
        errors = [ann.error(line) for line in ("IGNORE Ann", "IGNORE Zed", "UNIGNORE Cy")]
        self.assertEqual(errors, ["bad_arguments", "no_such_player", "not_listed"])

    def test_chat_off_holds_through_a_rematch_and_a_restart(self):
        server = Server()
        ann, bob = server.room("NEW CHAIN target=1", "Ann", "Bob")
        ann.ask("CHAT off")
        (push,) = bob.pushes()
        self.assertEqual((push["event"], push["view"]["chat"]), ("chat_set", False))
        for line in ("SUBMIT late", "AGAIN"):
            ann.ask(line)
        server.crash()
        ann, bob = server.resume(ann), server.resume(bob)
        self.assertEqual([player.error("SAY hi") for player in (ann, bob)], ["chat_off"] * 2)
        ann.ask("CHAT ON")
        bob.ask("SAY hi")
        self.assertEqual(heard(ann), ["hi"])

    def test_with_chat_off_a_name_changes_only_once(self):
        _, bob = Server(chat=False).room("NEW CHAIN", "Ann", "Bob")
        self.assertEqual(
            [bob.error(f"NAME {name}") for name in ("Rob", "try_plate")], [None, "chat_off"]
        )

    def test_a_host_cannot_overrule_the_server(self):
        ann, _ = Server(chat=False).room("NEW CHAIN", "Ann", "Bob")
        self.assertEqual([ann.error("SAY hi"), ann.error("CHAT ON")], ["chat_off"] * 2)
        self.assertFalse(ann.view["chat"])


class KickTests(SynchronousTestCase):
    def setUp(self):
        self.server = Server()
        self.ann = self.server.player("Ann", host=ELSEWHERE)
        self.code = self.ann.ask("NEW CHAIN target=1")["room"]

    def enter(self, name, host, verb="JOIN"):
        player = self.server.player(name, host=host)
        player.refusal = player.error(f"{verb} {self.code}")
        return player

    def test_no_way_back_in(self):
        bob = self.enter("Bob", FAR)
        self.assertEqual(self.ann.ask("KICK bob")["text"], "Removed Bob.")
        self.assertEqual([push["event"] for push in bob.pushes()], ["room_closed"])
        self.assertIsNone(bob.view["room"])
        for line in ("BOT", "START", "SUBMIT late", "AGAIN"):
            self.ann.ask(line)
        self.server.crash()
        bob = self.server.resume(bob)
        bob.ask("NAME Rob")
        self.assertEqual([bob.error(f"{v} {self.code}") for v in ("JOIN", "WATCH")], ["kicked"] * 2)
        newcomers = [("Bob", "192.0.2.1"), ("Fresh", FAR), ("Cy", "192.0.2.1")]
        refusals = [self.enter(*who, "WATCH").refusal for who in newcomers]
        self.assertEqual(refusals, ["kicked", "kicked", None])

    def test_slipping_out_first_does_not_help(self):
        for number, slip_out in enumerate((lambda bob: bob.drop(), lambda bob: bob.ask("QUIT"))):
            slip_out(self.enter(f"Bob{number}", f"192.0.2.{number}"))
            self.assertTrue(self.ann.ask(f"KICK Bob{number}")["ok"])
            self.assertEqual(self.enter(f"New{number}", f"192.0.2.{number}").refusal, "kicked")

    def test_a_hosted_room_waits_for_its_host(self):
        teacher, pupil = self.server.room("NEW CHAIN hosted", "Teach", "Pupil", start=False)
        teacher.drop()
        self.assertEqual(pupil.error("KICK Teach"), "not_host")
        self.assertTrue(self.server.resume(teacher).ask("KICK Pupil")["ok"])

    def test_an_address_that_the_room_shares_stays_welcome(self):
        self.enter("Bob", ELSEWHERE)
        self.ann.ask("KICK Bob")
        self.assertIsNone(self.enter("Cy", ELSEWHERE).refusal)

    def test_join_by_game_goes_elsewhere(self):
        self.ann.ask("LEAVE")
        self.code = self.ann.ask("NEW CHAIN")["room"]
        bob = self.enter("Bob", FAR)
        self.ann.ask("KICK Bob")
        self.assertNotEqual(bob.ask("JOIN CHAIN")["room"], self.code)

    def test_a_spectator_and_a_bot(self):
        cy = self.enter("Cy", FAR, "WATCH")
        self.assertEqual((self.ann.view["watchers"], cy.view["watchers"]), (["Cy"], []))
        for line in ("BOT", "KICK EasyBot", "KICK Cy"):
            self.assertTrue(self.ann.ask(line)["ok"])
        self.assertEqual((len(self.ann.view["players"]), cy.view["room"]), (1, None))
        errors = [self.ann.error(f"KICK {name}") for name in ("Ann", "Di")]
        self.assertEqual(errors, ["bad_arguments", "no_such_player"])

    def test_a_kicked_bot_stops_racing(self):
        (bob,) = self.server.room("NEW TLM substring=ate", "Bob", start=False)
        for line in ("BOT hard", "START", "KICK HardBot"):
            bob.ask(line)
        self.server.advance(50)
        self.assertEqual(bob.scores, [0, 0])

    def test_a_command_that_was_waiting_as_the_kick_landed(self):
        for number, line in enumerate(("LEAVE", "QUIT", "NAME Rob", "RESUME {}")):
            bob = self.enter(f"Bob{number}", "127.0.0.1")
            self.server.commit_seconds = 1
            self.ann.send(f"KICK Bob{number}")
            bob.send(line.format(bob.token))
            self.server.commit_seconds = 0
            self.server.advance(2)
            self.ann.read()
            self.assertTrue(bob.read() and (bob.closed or bob.view["room"] is None))
            self.assertEqual((len(self.ann.view["players"]), self.ann.view["watchers"]), (1, []))


class NameTests(SynchronousTestCase):
    def refused(self, names, words=WORDS):
        client = Server(words).guest()
        return [name for name in names if client.error(f"NAME {name}") == "bad_name"]

    def test_blocked_words_however_they_are_dressed(self):
        names = "shit SHIT99 Big_Ass BigAss xXfuckXx f_u_c_k sh1t a55hole the-retard".split()  # noqa: SIM905
        self.assertEqual(self.refused(names), names)

    def test_ordinary_names_that_contain_one(self):
        names = (
            "Scunthorpe Cassandra Hancock Dickens Dick Nancy Mick Titus Essex Assad Yamashita"
            " Analise AnaL VanDyke Spicer Raccoon Grape Therapist Class7 Peacock Ti7 Japan Cummings"
        )
        self.assertEqual(self.refused(names.split()), [])

    def test_the_operators_own_blocked_words(self):
        words = Dictionary(WORDS, blocked=["turnip"])
        self.assertEqual(self.refused(["MrTurnip", "Turnipseed"], words), ["MrTurnip"])


class OperatorTests(SynchronousTestCase):
    def setUp(self):
        self.server = Server(admin_token="token")
        self.operator = self.server.operator()

    def test_a_banned_name_loses_its_seat_and_every_way_in_until_unbanned(self):
        ann, bob = self.server.room("NEW CHAIN", "Ann", "Bob", registered=True)
        ann.ask("SUBMIT late")
        bob.ask("SUBMIT late")
        self.assertIn("127.0.0.1", self.operator.ask("BAN BOB")["text"])
        self.operator.ask("BAN Zed")
        self.assertEqual((bob.pushes()[-1]["reason"], bob.closed), ("banned", True))
        self.assertEqual(ann.view["winners"], [0])
        self.assertEqual([row["name"] for row in ann.ask("TOP chain")["top"]], ["Ann"])
        self.server.crash()
        guest = self.server.guest()
        for line in (f"RESUME {bob.token}", f"LOGIN Bob {PASSWORD}", "NAME zed"):
            self.assertEqual(guest.error(line), "banned")
        self.server.operator().ask("UNBAN bob")
        self.assertTrue(guest.ask(f"RESUME {bob.token}")["ok"])

    def test_a_banned_address(self):
        for target, inside, outside in [
            (FAR, f"::ffff:{FAR}", "203.0.113.10"),
            ("192.0.2.77/24", "192.0.2.1", "192.0.3.1"),
            ("2001:db8::1", "2001:db8::2", "2001:db8:0:1::1"),
        ]:
            connected = self.server.guest(inside)
            self.server.operator().ask(f"BAN {target}")
            self.assertEqual(connected.pushes()[-1]["reason"], "banned")
            self.server.crash()
            again = self.server.connect(inside)
            self.assertEqual(("is banned" in again.read()[0], again.closed), (True, True))
            self.assertEqual(self.server.connect(outside).send("PING"), "PONG")
            self.server.operator().ask(f"UNBAN {target}")
            self.assertEqual(self.server.connect(inside).send("PING"), "PONG")

    def test_the_operator_is_warned_of_banning_themselves_and_stays(self):
        self.assertIn("your own address", self.operator.ask("BAN 127.0.0.1")["text"])
        self.assertEqual(self.operator.ask("BANS")["bans"], ["127.0.0.1/32"])

    def test_bad_targets(self):
        for line in ("BAN 10.0.0.256", "BAN two names", "BAN fe80::1%x/64"):
            self.assertEqual(self.operator.error(line), "bad_arguments")
        self.assertEqual(self.operator.error("UNBAN Ann"), "not_listed")

    def test_an_announcement_reaches_even_a_solo_player_as_plain_text(self):
        solo = self.server.connect()
        self.operator.write(b"ANNOUNCE back \x1b[31msoon\n")
        self.server.settle()
        self.assertEqual(solo.read(), ["* Announcement: back soon"])
        self.assertEqual(["ok" in message for message in self.operator.pushes()], [True, False])

    def test_shutdown(self):
        self.assertTrue(self.operator.ask("SHUTDOWN")["ok"])
        self.assertEqual(len(self.server.shutdowns), 1)
