"""Opening, finding, joining and leaving rooms."""

import dataclasses

from twisted.trial.unittest import SynchronousTestCase

from tests.harness import Server
from tlm.games.catalogue import GAMES
from tlm.games.chain.rules import WordChain
from tlm.rooms import budget


class RoomCase(SynchronousTestCase):
    def setUp(self):
        self.server = Server()

    def lobby(self, *names, new="NEW CHAIN"):
        return self.server.room(new, *names, start=False)

    def assertCleared(self):
        self.assertEqual((self.server.registry.rooms, self.server.registry.seats), ({}, {}))
        self.assertEqual(self.server.query("SELECT * FROM rooms"), [])
        self.assertEqual(len(self.server.clock.calls), self.server.standing_timers)


class EntryTests(RoomCase):
    def test_a_nameless_player_is_given_a_name_and_its_token(self):
        client = self.server.connect()
        client.send("MODE JSON")
        reply = client.ask("NEW chain")
        self.assertRegex(reply["room"], "^[A-Z]{6}$")
        self.assertRegex(reply["name"], "^[A-Za-z0-9]{2,20}$")
        self.assertEqual(reply["view"]["players"][0]["name"], reply["name"])
        client.token = reply["token"]
        self.assertEqual(self.server.resume(client).view["room"], reply["room"])

    def test_a_made_up_name_that_is_taken_is_made_up_again(self):
        self.server.player("Owl1")
        self.server.app.players.guest_name = lambda digits: f"Owl{digits - 2}"
        self.assertIn("You are Owl2.", self.server.connect().send("NEW CHAIN"))
        self.assertEqual(len(self.server.registry.rooms), 1)

    def test_a_refused_entry_gives_no_name(self):
        self.server.room("NEW CHAIN", "Ann", "Bob")
        self.assertIn("already started", self.server.connect().send(f"JOIN {self.server.code}"))
        self.assertEqual(self.server.query("SELECT COUNT(*) FROM players"), [(2,)])

    def test_codes_ignore_case_and_others_are_told(self):
        (ann,) = self.lobby("Ann")
        self.server.player("Bob").ask(f"join {self.server.code.lower()}")
        (push,) = ann.pushes()
        self.assertEqual((push["event"], len(push["view"]["players"])), ("seated", 2))

    def test_clear_errors(self):
        (ann,) = self.lobby("Ann")
        code = self.server.code
        self.assertEqual(ann.error("START"), "too_few_players")
        self.assertEqual(ann.error("SUBMIT late"), "not_started")
        self.assertEqual(ann.error("BOT clever"), "bad_arguments")
        *_, bob, sixth = guests = [self.server.player(f"P{n}") for n in range(5)]
        self.assertEqual([g.error(f"JOIN {code}") for g in guests], [None] * 4 + ["room_full"])
        self.assertEqual([bob.error(line) for line in ("START", "BOT")], ["not_host"] * 2)
        self.assertEqual(ann.error("BOT"), "room_full")
        for line in (f"JOIN {code}", "JOIN CHAIN", "NEW TLM", f"WATCH {code}"):
            self.assertEqual(bob.error(line), "already_in_room")
        for line in ("START", "LEAVE", "SAY hi", "BOT"):
            self.assertEqual(sixth.error(line), "not_in_room")
        ann.ask("START")
        self.assertEqual(ann.error("START"), "already_started")
        self.assertEqual(ann.error("AGAIN"), "not_over")

    def test_bad_games_and_options(self):
        ann = self.server.player("Ann")
        self.assertIn("Did you mean CHAIN?", ann.ask("NEW chian")["text"])
        self.assertIn("Did you mean CHAIN?", ann.ask("JOIN chian")["text"])
        for options in (
            "colour=red",
            "target=0",
            "target=1.5",
            "target",
            "seconds=nan",
            "seconds=1e1",
            "seconds=٣",
            "pace=-1",
            "private=no",
            "target=5 target=6",
        ):
            self.assertEqual(ann.error(f"NEW CHAIN {options}"), "bad_option", options)
        self.assertCleared()

    def test_options_are_shown(self):
        (ann,) = self.lobby("Ann", new="NEW CHAIN Target = 20 PACE=.5")
        self.assertEqual(
            ann.view["options"],
            {"target": 20, "seconds": 30, "private": False, "hosted": False, "pace": 0.5},
        )

    def test_the_cap_on_rooms(self):
        self.server = Server(max_rooms=1)
        (ann,) = self.lobby("Ann")
        bob = self.server.player("Bob")
        self.assertIn("--max-rooms", bob.ask("NEW TLM")["text"])
        self.assertEqual(bob.error("JOIN TLM"), "too_many_rooms")
        ann.ask("LEAVE")
        self.assertTrue(bob.ask("NEW TLM")["ok"])

    def test_rooms_lists_public_rooms_waiting_first(self):
        self.server.room("NEW TLM", "Cy")
        race = self.server.code
        self.lobby("Di", new="NEW CHAIN private")
        self.lobby("Ann", "Bob")
        self.assertEqual(
            self.server.connect().send("ROOMS").split("\n"),
            [
                f"| {self.server.code}  Word Chain  2/5  waiting",
                f"| {race}  Three Letter Match  1/50  playing",
                "2 rooms.",
            ],
        )

    def test_guessing_codes_is_slowed_across_an_addresss_connections(self):
        self.lobby("Ann")
        guessers = [self.server.connect("203.0.113.9") for _ in range(21)]
        replies = [guesser.send("JOIN BBBBBB")[:14] for guesser in guessers]
        self.assertEqual(replies, ["Error: No room"] * 10 + [""] * 10 + ["Error: Too man"])
        self.assertIn("Room", self.server.connect("203.0.113.8").send(f"JOIN {self.server.code}"))
        self.server.advance(5)
        self.assertEqual(sum(bool(guesser.read()) for guesser in guessers), 5)
        lucky = self.server.connect("203.0.113.9")
        self.assertEqual(lucky.send(f"WATCH {self.server.code}"), "")
        self.server.advance(6)
        self.assertIn("watching", "".join(lucky.read()))


class JoinByGameTests(RoomCase):
    def test_it_passes_over_private_custom_running_and_deserted_rooms(self):
        self.lobby("Ann", new="NEW CHAIN private")
        self.lobby("Bob", new="NEW CHAIN target=10")
        self.server.room("NEW CHAIN", "Cy", "Di")
        self.lobby("Ed")[0].drop()
        self.lobby("Flo")
        self.assertEqual(self.server.player("Gus").ask("JOIN chain")["room"], self.server.code)

    def test_a_countdown_starts_the_game(self):
        ann, bob = self.server.player("Ann"), self.server.player("Bob")
        self.assertIsNone(ann.ask("JOIN CHAIN")["view"]["seconds_left"])
        self.assertEqual(bob.ask("JOIN CHAIN")["view"]["seconds_left"], 10)
        self.assertIn("starts in 10 seconds", ann.pushes()[0]["text"])
        self.server.advance(10)
        self.assertEqual(ann.view["phase"], "playing")

    def test_the_countdown_stops_with_too_few_players(self):
        ann, bob = self.server.player("Ann"), self.server.player("Bob")
        ann.ask("JOIN CHAIN")
        bob.ask("JOIN CHAIN")
        bob.drop()
        self.server.advance(60)
        self.assertEqual((ann.view["phase"], ann.view["seconds_left"]), ("lobby", None))

    def test_strangers_are_not_held_up_by_someone_long_gone(self):
        ann, bob = self.server.player("Ann"), self.server.player("Bob")
        ann.ask("JOIN CHAIN")
        bob.ask("JOIN CHAIN")
        ann.drop()
        self.server.advance(59)
        self.assertEqual(len(bob.view["players"]), 2)
        self.server.advance(1)
        self.assertEqual([player["name"] for player in bob.view["players"]], ["Bob"])
        self.assertIsNone(self.server.resume(ann).view["room"])

    def test_a_crowd_at_once_fills_rooms_in_turn(self):
        crowd = [self.server.connect() for _ in range(12)]
        for client in crowd:
            client.write(b"JOIN CHAIN\n")
        self.server.settle()
        tables = [room.state for room in self.server.registry.rooms.values()]
        self.assertEqual(
            [(len(table.seats), table.phase) for table in tables],
            [(5, "playing"), (5, "playing"), (2, "lobby")],
        )


class HostTests(RoomCase):
    def test_the_next_connected_person_takes_over_from_a_leaver(self):
        (ann,) = self.lobby("Ann")
        ann.ask("BOT")
        bob, cy = self.server.player("Bob"), self.server.player("Cy")
        for player in (bob, cy):
            player.ask(f"JOIN {self.server.code}")
        bob.drop()
        ann.ask("LEAVE")
        view = cy.pushes()[-1]["view"]
        self.assertEqual((view["host"], view["you"]), (2, 2))

    def test_a_newcomer_takes_over_a_deserted_lobby(self):
        self.lobby("Ann")[0].drop()
        reply = self.server.player("Bob").ask(f"JOIN {self.server.code}")
        self.assertEqual(reply["view"]["host"], 1)


class AgainTests(RoomCase):
    def finished(self):
        players = self.server.room("NEW CHAIN target=3", "Ann", "Bob", "Cy")
        players[0].ask("SUBMIT cat")
        return players

    def test_the_host_starts_a_rematch_with_those_who_stayed(self):
        ann, bob, cy = self.finished()
        before = cy.view
        bob.ask("LEAVE")
        ann.ask("AGAIN")
        view = cy.view
        self.assertEqual([player["name"] for player in view["players"]], ["Ann", "Cy"])
        self.assertEqual(
            (view["phase"], view["room"], cy.scores), ("playing", before["room"], [0, 0])
        )
        self.assertGreater(view["seq"], before["seq"])
        self.assertEqual(view["seconds_left"], 30)
        self.assertTrue(cy.ask("SUBMIT cat")["valid"])

    def test_someone_long_gone_is_left_out(self):
        ann, bob, cy = self.finished()
        bob.drop()
        self.server.advance(30)
        cy.drop()
        self.server.advance(30)
        ann.ask("AGAIN")
        self.assertEqual([player["name"] for player in ann.view["players"]], ["Ann", "Cy"])
        self.assertIsNone(self.server.resume(bob).view["room"])

    def test_strangers_are_not_sent_to_a_rematch(self):
        ann, bob = self.server.room("NEW CHAIN", "Ann", "Bob")
        ann.ask("LEAVE")
        bob.ask("AGAIN")
        self.assertNotEqual(ann.ask("JOIN CHAIN")["room"], self.server.code)

    def test_a_guest_only_sets_it_up(self):
        ann, bob, cy = self.finished()
        self.assertEqual([bob.error("AGAIN"), cy.error("AGAIN")], [None, None])
        self.assertEqual(ann.view["phase"], "lobby")
        ann.ask("AGAIN")
        self.assertEqual(ann.view["phase"], "playing")

    def test_alone_it_begins_a_new_game(self):
        for client in (self.server.connect(), self.server.player("Ann", "TEXT")):
            for line in ("SET ate", "SUBMIT late", "LIST"):
                client.send(line)
            self.assertIn("ended on 1 point", client.send("AGAIN"))
            client.send("SET ate")
            self.assertEqual(client.send("SUBMIT late"), '"late" is valid! +1 point. Score: 1')


class ClearingTests(RoomCase):
    def test_leave_returns_to_the_solo_game_as_it_was(self):
        ann = self.server.player("Ann")
        ann.ask("SET ate")
        ann.ask("SUBMIT late")
        before = ann.view
        for line in ("NEW TLM substring=ing", "START", "SUBMIT cat", "LEAVE"):
            ann.ask(line)
        self.assertEqual(ann.view, before)
        self.assertCleared()

    def test_bots_and_spectators_keep_no_room_open(self):
        (ann,) = self.lobby("Ann")
        watcher = self.server.player("Wes")
        watcher.ask(f"WATCH {self.server.code}")
        for line in ("BOT", "BOT", "START", "LEAVE"):
            ann.ask(line)
        self.assertEqual(watcher.pushes()[-1]["event"], "room_closed")
        self.assertIsNone(watcher.view["room"])
        self.assertCleared()

    def test_an_abandoned_room_goes_after_ten_minutes(self):
        players = self.server.room("NEW CHAIN seconds=3600", "Ann", "Bob")
        players[0].ask("SUBMIT cat")
        for player in players:
            player.drop()
        self.server.advance(599)
        self.assertEqual(len(self.server.registry.rooms), 1)
        self.server.advance(1)
        self.assertCleared()
        self.assertEqual(self.server.query("SELECT outcome FROM games"), [("abandoned",)])
        self.assertIsNone(self.server.resume(players[0]).view["room"])

    def test_people_in_a_room_are_never_idle(self):
        (ann,) = self.lobby("Ann")
        watcher = self.server.connect()
        watcher.send(f"WATCH {self.server.code}")
        self.server.advance(3600)
        self.assertEqual((ann.closed, watcher.closed), (False, False))

    def test_a_fault_ends_its_own_room_and_no_other(self):
        class Broken(WordChain):
            def expire(self, context):
                raise ZeroDivisionError

        broken = dataclasses.replace(GAMES["chain"], key="broken", rules=Broken)
        self.server = Server(games=GAMES | {"broken": broken})
        ann, _ = self.server.room("NEW BROKEN", "Ann", "Bob")
        cy, _ = self.server.room("NEW CHAIN", "Cy", "Di")
        self.server.advance(30)
        self.assertEqual(len(self.flushLoggedErrors(ZeroDivisionError)), 1)
        self.assertIn("The server failed in this room", ann.pushes()[-1]["text"])
        self.assertEqual((ann.view["room"], cy.scores), (None, [-2, 0]))

    def test_a_games_log_is_bounded(self):
        self.patch(budget, "MAX_MOVES", 2)
        self.patch(budget, "MAX_EVENTS", 12)
        ann, bob = self.server.room("NEW CHAIN", "Ann", "Bob")
        self.assertEqual([ann.error("SUBMIT zz") for _ in range(3)], [None, None, "too_many_moves"])
        for number in range(5):
            bob.ask(f"NAME Bob{number}")
        self.assertIn("limit of 12 events", ann.pushes()[-1]["text"])
        self.assertCleared()
