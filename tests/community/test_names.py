"""Names in any script, names that are too alike, and renaming as a way to talk."""

from twisted.trial.unittest import SynchronousTestCase

from tests.harness import PASSWORD, Server

CYRILLIC_A, CYRILLIC_O = "\N{CYRILLIC CAPITAL LETTER A}", "\N{CYRILLIC SMALL LETTER O}"
CYRILLIC_I, GREEK_O = "\u0406", "\N{GREEK SMALL LETTER OMICRON}"


class NameTests(SynchronousTestCase):
    def setUp(self):
        self.server = Server(admin_token="token")

    def claim(self, name):
        return self.server.guest().error(f"NAME {name}")

    def test_peoples_names_are_names(self):
        for name in ("Zoë", "José", "Łukasz", "Σοφία", "Иван", "李明", "محمد", "अनिल", "Nguyễn"):
            self.assertEqual(self.server.guest().ask(f"NAME {name}").get("name"), name)

    def test_a_name_is_the_same_however_it_was_typed(self):
        self.assertEqual(self.server.guest().ask("NAME Zoe\u0308")["name"], "Zo\xeb")
        self.assertEqual(self.server.guest().ask("NAME \uff21nn")["name"], "Ann")

    def test_what_is_invisible_or_no_letter_is_refused(self):
        for name in ("An\u200bn", "\u202eAnn", "Ann\u3164", "Ann😀", "<b>", "=A1", "aב", "Ann★"):
            self.assertIn(self.claim(name), ("bad_name", "bad_character"), name)

    def test_accents_and_look_alikes_count_as_taken_both_ways_round(self):
        pairs = [("Zoë", "Zoe"), ("Łukasz", "lukasz"), ("Ann", f"{CYRILLIC_A}nn")]
        pairs += [("Ida", f"{CYRILLIC_I}da"), (f"B{GREEK_O}b", f"B{CYRILLIC_O}b")]
        pairs += [("Иван", "иван"), ("Copa", "\u0421\u043e\u0440\u0430")]
        for suffix, order in (("1", 1), ("2", -1)):
            for first, second in (pair[::order] for pair in pairs):
                errors = [self.claim(first + suffix), self.claim(second + suffix)]
                self.assertEqual(errors, [None, "name_taken"], second)

    def test_a_name_that_is_freed_frees_its_look_alikes(self):
        ann = self.server.player(f"{CYRILLIC_A}nn")
        for line in ("SET ate", "SUBMIT late", "QUIT"):
            ann.ask(line)
        self.assertIsNone(self.claim("Ann"))

    def test_the_servers_own_names_are_refused_but_a_stored_player_keeps_one(self):
        for name in ("Server", "ADMIN", "admin_2", "Sérver", f"{CYRILLIC_A}dmin", "The-Operator"):
            self.assertEqual(self.claim(name), "bad_name", name)
        for name in ("Adm1n", "Admln", "0perator", "R00t"):
            self.assertEqual(self.claim(name), "bad_name", name)
        old = self.server.account("Adminton")
        old.drop()
        self.server.query("UPDATE players SET name = 'Admin', name_key = 'admin'")
        guest = self.server.guest()
        self.assertEqual(guest.ask(f"LOGIN admin {PASSWORD}")["name"], "Admin")

    def test_an_accent_hides_no_blocked_word(self):
        self.assertEqual([self.claim("shít"), self.claim("shit")], ["bad_name"] * 2)

    def test_every_command_finds_such_a_name(self):
        ann, zoe = self.server.room("NEW CHAIN", "Ann", "Zoë", registered=True)
        for line in ("PROFILE ZOË", "IGNORE zoe", "UNIGNORE Zoë", "KICK Zoe"):
            self.assertIsNone(ann.error(line), line)
        self.assertEqual(self.server.guest().ask(f"LOGIN zoë {PASSWORD}")["name"], "Zoë")
        self.assertTrue(zoe.closed)
        self.server.operator().ask("BAN Zoë")
        self.assertEqual(self.server.guest().error(f"LOGIN Zoë {PASSWORD}"), "banned")
        self.assertEqual(self.claim(f"Z{CYRILLIC_O}e"), "banned")


class RenamingTests(SynchronousTestCase):
    def setUp(self):
        self.server = Server()
        self.ann, self.bob, self.cy = self.server.room("NEW TLM", "Ann", "Bob", "Cy", start=False)

    def rejoin_as(self, name):
        self.bob.ask("LEAVE")
        self.bob.ask(f"NAME {name}")
        return self.bob.error(f"JOIN {self.server.code}")

    def said(self, client):
        return " ".join(push["text"] + str(push["parts"]) for push in client.pushes())

    def test_someone_who_ignores_you_gets_the_view_and_no_words(self):
        self.ann.ask("IGNORE Bob")
        self.bob.ask("NAME YouSmell")
        (push,) = self.ann.pushes()
        self.assertEqual((push["text"], push["view"]["players"][1]["name"]), ("", "YouSmell"))
        self.assertIn("Bob is now YouSmell.", self.said(self.cy))
        self.rejoin_as("StillDo")
        self.assertNotIn("StillDo", self.said(self.ann))

    def test_with_chat_off_a_name_changes_once_and_silently(self):
        self.ann.ask("CHAT OFF")
        self.assertIsNone(self.bob.error("NAME Robert"))
        self.assertNotIn("Robert", self.said(self.cy))
        self.bob.drop()
        self.bob = self.server.resume(self.bob)
        self.assertEqual(self.bob.error("NAME AnswerIs"), "chat_off")
        self.assertEqual(self.bob.ask("PROFILE")["name"], "Robert")
        self.assertEqual([self.rejoin_as("Late"), self.rejoin_as("Robert")], ["chat_off", None])
