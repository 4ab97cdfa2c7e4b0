"""What the server tells a client, which then need not read its English or know its games."""

from twisted.trial.unittest import SynchronousTestCase

from tests.harness import Server, bundled_words
from tlm.games.catalogue import GAMES
from tlm.web.address import local_network_url


class AboutTests(SynchronousTestCase):
    def test_every_option_is_described_and_its_limits_are_accepted(self):
        server = Server(bundled_words())
        for game in server.guest().ask("ABOUT")["games"]:
            names = [option.name for option in GAMES[game["key"]].options]
            self.assertEqual([option["name"] for option in game["options"]], names)
            for option in game["options"]:
                values = option["choices"] or filter(None, [option["lowest"], option["highest"]])
                for value in values:
                    typed = f"{option['name']}={value}"
                    if game["key"] == "hearts" and option["name"] == "target":
                        typed += " rules=standard"
                    self.assertIsNone(server.guest().error(f"NEW {game['key']} {typed}"), typed)

    def test_only_a_client_on_this_machine_is_told_its_address(self):
        server = Server()
        server.app.local_network_url = lambda: "http://192.0.2.5:8080"
        urls = [server.guest(host).ask("ABOUT")["url"] for host in ("127.0.0.1", "192.0.2.9")]
        self.assertEqual(urls, ["http://192.0.2.5:8080", None])

    def test_a_port_on_one_interface_gives_that_address_unless_it_is_loopback(self):
        urls = [local_network_url(80, host) for host in ("192.0.2.5", "2001:db8::5", "127.0.0.1")]
        self.assertEqual(urls, ["http://192.0.2.5:80", "http://[2001:db8::5]:80", None])

    def test_suggestions_have_answers_and_are_new(self):
        ann = Server(["late", "sing"]).guest()
        seen = []
        while substring := ann.ask("SUGGEST").get("substring"):
            self.assertNotIn(substring, seen)
            seen.append(substring)
            ann.ask(f"SET {substring}")
            self.assertTrue(ann.ask("LIST")["words"])
        self.assertTrue(seen)
        self.assertEqual(Server(["an"]).guest().error("SUGGEST"), "no_puzzle")

    def test_a_push_has_a_part_for_each_thing_that_happened(self):
        ann, bob = Server().room("NEW CHAIN", "Ann", "Bob")
        ann.ask("SUBMIT late")
        for player in (ann, bob):
            parts = player.pushes()[-1]["parts"]
            expected = [("played", 0), ("turn_began", 1)]
            self.assertEqual([(part["event"], part["seat"]) for part in parts], expected)

    def test_a_refused_connection_is_told_the_code(self):
        server = Server(max_clients=1)
        server.connect()
        self.assertTrue(server.connect().read()[0].endswith("[server_full]"))
