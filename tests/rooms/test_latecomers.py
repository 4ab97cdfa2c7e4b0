"""Coming to a room whose game is running or over, and matchmaking."""

from twisted.trial.unittest import SynchronousTestCase

from tests.harness import Server


def names(client):
    return [player["name"] for player in client.view["players"]]


class LateCase(SynchronousTestCase):
    def setUp(self):
        self.server = Server()

    def enter(self, name, how="JOIN"):
        client = self.server.player(name)
        client.reply = client.ask(f"{how} {self.server.code}")
        return client

    def finished_with_four_bots(self):
        (ann,) = self.server.room("NEW CHAIN target=3", "Ann", start=False)
        for line in (*["BOT"] * 4, "START", "SUBMIT cat"):
            ann.ask(line)
        return ann


class RaceTests(LateCase):
    def test_a_running_race_seats_you_and_keeps_your_score_if_you_return(self):
        (ann,) = self.server.room("NEW TLM substring=ate", "Ann")
        self.server.advance(20)
        bob = self.enter("Bob")
        self.assertEqual((bob.view["you"], bob.view["seconds_left"]), (1, 40))
        self.server.advance(2)
        for line in ("SUBMIT late", "LEAVE", f"JOIN {self.server.code}"):
            self.assertIsNone(bob.error(line))
        self.assertEqual(self.server.query("SELECT response FROM events WHERE seat = 1"), [(2,)])
        self.assertEqual(ann.error("BOT"), "already_started")
        self.server.advance(40)
        self.assertEqual((ann.scores, ann.view["winners"]), ([0, 1], [1]))

    def test_matchmaking_does_not_put_you_into_one(self):
        self.server.room("NEW TLM", "Ann")
        self.assertEqual(self.server.guest().ask("JOIN TLM")["view"]["phase"], "lobby")

    def test_a_spectator_sits_down_at_once(self):
        (ann,) = self.server.room("NEW TLM substring=ate", "Ann")
        bob = self.enter("Bob", "WATCH")
        self.assertEqual((bob.view["sit"], bob.ask("SIT")["view"]["you"]), ("now", 1))
        self.assertEqual((bob.error("SUBMIT late"), ann.view["watchers"]), (None, []))
        self.assertEqual(bob.error("SIT"), "already_seated")


class NextGameTests(LateCase):
    def test_joining_a_finished_room_takes_a_bots_place_in_the_rematch(self):
        ann = self.finished_with_four_bots()
        bob = self.enter("Bob")
        self.assertEqual((bob.view["queued"], bob.view["sit"]), (["Bob"], None))
        self.assertEqual(ann.pushes()[-1]["event"], "queued")
        ann.ask("AGAIN")
        self.assertEqual(names(bob), ["Ann", "EasyBot", "EasyBot2", "EasyBot3", "Bob"])
        self.assertEqual((bob.view["you"], bob.view["queued"]), (4, []))
        bob.drop()
        self.assertEqual(self.server.resume(bob).view["you"], 4)

    def test_a_spectator_of_a_running_game_queues_until_they_go(self):
        ann, _ = self.server.room("NEW CHAIN target=3", "Ann", "Bob")
        self.assertEqual(self.enter("Eve").reply["error"], "already_started")
        cy, di = self.enter("Cy", "WATCH"), self.enter("Di", "WATCH")
        for client in (cy, di):
            self.assertEqual(client.view["sit"], "next")
            client.ask("SIT")
        di.drop()
        self.assertEqual(ann.pushes()[-1]["view"]["queued"], ["Cy"])
        ann.ask("SUBMIT cat")
        ann.ask("AGAIN")
        self.assertEqual(names(cy), ["Ann", "Bob", "Cy"])

    def test_the_queue_is_no_longer_than_the_places(self):
        self.finished_with_four_bots()
        errors = [self.enter(f"P{n}").reply.get("error") for n in range(5)]
        self.assertEqual(errors, [None] * 4 + ["room_full"])
        late = self.enter("Late", "WATCH")
        self.assertEqual((late.view["sit"], late.error("SIT")), (None, "room_full"))

    def test_a_full_rematch_lobby_gives_up_a_bot(self):
        ann, bob = self.server.room("NEW CHAIN target=3", "Ann", "Bob", start=False)
        for line in (*["BOT"] * 3, "START", "SUBMIT cat"):
            ann.ask(line)
        bob.ask("AGAIN")
        self.assertEqual(names(self.enter("Cy")), ["Ann", "Bob", "EasyBot", "EasyBot2", "Cy"])

    def test_word_chain_rematches_rotate_who_begins(self):
        players = self.server.room("NEW CHAIN target=3", "Ann", "Bob", "Cy")
        starters = []
        for _ in range(4):
            starters.append(players[0].view["turn"])
            players[starters[-1]].ask("SUBMIT cat")
            players[0].ask("AGAIN")
        self.assertEqual(starters, [0, 1, 2, 0])
        self.assertIn("Bob goes first", players[2].pushes()[-1]["text"])


class CheckingTests(LateCase):
    def test_a_code_can_be_checked_without_leaving_a_game(self):
        ann, _ = self.server.room("NEW CHAIN private", "Ann", "Bob")
        code = self.server.code
        (cy,) = self.server.room("NEW TLM", "Cy")
        reply = cy.ask(f"ROOMS {code.lower()}")
        row = {"room": code, "game": "chain", "phase": "playing", "players": 2, "seats": 5}
        self.assertEqual((reply["rooms"], reply["sit"]), ([row], "next"))
        self.assertEqual((cy.error("ROOMS BCDFGH"), cy.view["game"]), ("no_such_room", "tlm"))
        self.assertEqual(self.server.guest().ask(f"ROOMS {self.server.code}")["sit"], "now")
        for line in ("LEAVE", f"WATCH {code}"):
            cy.ask(line)
        ann.ask("KICK Cy")
        self.assertEqual(cy.error(f"ROOMS {code}"), "kicked")


class MatchmakingTests(LateCase):
    def test_a_table_that_strangers_fill_starts_without_its_host(self):
        (ann,) = self.server.room("NEW HEARTS", "Ann", start=False)
        for _ in range(3):
            view = self.server.guest().ask("JOIN HEARTS")["view"]
        self.assertEqual((view["room"], view["seconds_left"]), (self.server.code, 10))
        self.server.advance(10)
        self.assertEqual(ann.view["phase"], "playing")

    def test_one_that_friends_fill_waits_for_its_host(self):
        ann, *_ = self.server.room("NEW HEARTS", "Ann", "Bob", "Cy", "Di", start=False)
        self.server.advance(60)
        self.assertEqual(ann.view["phase"], "lobby")

    def test_strangers_meet_on_the_rules_that_they_chose(self):
        lines = [
            "JOIN HEARTS rules=standard",
            "JOIN HEARTS",
            "join hearts target=100 rules=standard",
        ]
        first, plain, same = (self.server.guest().ask(line)["room"] for line in lines)
        self.assertEqual((first == same, first == plain), (True, False))
        for options in ("private", "spectate", "level=9"):
            self.assertEqual(self.server.guest().error(f"JOIN HEARTS {options}"), "bad_option")
