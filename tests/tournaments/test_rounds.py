"""A tournament from its opening to its end, through the protocol."""

import csv
import io
import json
from collections import Counter

from tests.tournaments.support import TournamentCase, move_for

RACE = "TLM seconds=2 game_rounds=1 break=10"


class OpeningTests(TournamentCase):
    def test_the_organiser_has_no_seat_unless_they_ask(self):
        self.open("CHAIN", 2, start=False)
        view = self.organiser.view
        self.assertEqual(
            (view["game"], view["phase"], view["you"], view["hosting"], view["sit"], view["chain"]),
            ("chain", "lobby", None, True, "now", []),
        )
        view = self.organiser.ask("SIT")["view"]
        self.assertEqual((len(view["players"]), view["players"][view["you"]]["name"]), (3, "Org"))
        self.assertEqual(self.server.guest().ask("TOURNAMENT BEE play")["view"]["you"], 0)
        standings = self.server.guest().ask(f"STANDINGS {self.code.lower()}")
        self.assertEqual(
            (standings["phase"], standings["round"], standings["rounds"]), ("lobby", 0, 3)
        )

    def test_refusals(self):
        self.open("CHAIN", 0, start=False)
        guest = self.server.guest()
        for line, error in [
            ("TOURNAMENT CHESS", "unknown_game"),
            ("TOURNAMENT CHAIN rounds=0", "bad_option"),
            ("TOURNAMENT CHAIN level=2", "bad_option"),
            ("TOURNAMENT BEE daily", "bad_option"),
            ("TOURNAMENT END", "not_in_room"),
            ("STANDINGS", "not_in_room"),
            ("STANDINGS BCDFGH", "no_such_room"),
        ]:
            self.assertEqual(guest.error(line), error, line)
        self.assertEqual(self.organiser.error("START"), "too_few_players")
        guest.ask(f"JOIN {self.code}")
        for line in ("START", "TOURNAMENT PAUSE", "TOURNAMENT END", "KICK Org", "RESULTS"):
            self.assertEqual(guest.error(line), "not_host", line)
        self.assertEqual(guest.error("SUBMIT late"), "not_started")
        self.assertEqual(guest.error("NEW CHAIN"), "already_in_room")

    def test_chat_reaches_all_who_are_not_at_a_table(self):
        self.open(RACE, 2, start=False)
        ann, bob = self.players
        self.organiser.ask("IGNORE P0")
        ann.ask("SAY hello")
        self.server.advance(0.1)
        heard = [
            [p["message"] for p in c.pushes() if "message" in p] for c in (bob, self.organiser)
        ]
        self.assertEqual(heard, [["hello"], []])
        self.start()
        self.organiser.ask("SAY a spoiler")
        self.server.advance(0.1)
        self.assertNotIn("spoiler", "".join(bob.read()))
        self.organiser.ask("CHAT OFF")
        self.assertEqual(self.organiser.error("SAY again"), "chat_off")


class RoundTests(TournamentCase):
    def test_players_are_moved_to_their_tables_and_back(self):
        self.open(f"{RACE} rounds=2", 5)
        moves = [push for push in self.players[0].pushes() if push["event"] != "tournament"]
        self.assertEqual([push["event"] for push in moves], ["moved"])
        view = moves[0]["view"]
        self.assertEqual((view["phase"], view["host"], view["hosting"]), ("playing", None, False))
        self.assertEqual((view["table"]["round"], view["tournament"]["room"]), (1, self.code))
        self.assertEqual(sorted(map(len, self.tables())), [2, 3])
        self.play_until("break")
        self.server.advance(5)
        events = [push["event"] for push in self.players[0].pushes()]
        self.assertEqual((events[-1], "room_closed" in events), ("moved", False))
        self.assertEqual(self.players[0].view["room"], self.code)
        self.server.advance(4)
        self.assertEqual(self.standings["round"], 1)
        self.server.advance(1.1)
        self.assertEqual(self.standings["round"], 2)
        self.play_until("over")
        self.server.advance(6)
        rows = self.standings["standings"]
        self.assertEqual((rows[0]["name"], rows[0]["points"], rows[0]["played"]), ("P4", 200, 2))
        view = self.players[4].view
        self.assertEqual((view["phase"], view["winners"], view["you"]), ("over", [0], 0))
        self.assertEqual(self.server.query("SELECT * FROM rooms"), [])

    def test_a_large_tournament_spaces_out_its_views_however_few_are_between_tables(self):
        self.open("CHAIN", 64)
        self.server.advance(1)
        self.organiser.read()
        for player in self.players[:10]:
            player.ask("LEAVE")
            self.server.advance(0.01)
        self.assertEqual(len(self.organiser.pushes()), 1)
        self.server.advance(0.25)
        (latest,) = self.organiser.pushes()
        self.assertEqual(latest["view"], self.organiser.ask("STATE")["view"])

    def test_a_table_takes_nobody_else_and_has_no_rematch(self):
        self.open(RACE, 2)
        table, guest = self.players[0].view["room"], self.server.guest()
        self.assertEqual(guest.error(f"JOIN {table}"), "already_started")
        self.assertIsNone(guest.ask(f"WATCH {table}")["view"]["sit"])
        self.assertEqual(guest.error("SIT"), "already_started")
        self.assertEqual(guest.error("SAY try banana"), "watching")
        self.assertEqual(guest.ask("STANDINGS")["room"], self.code)
        self.assertEqual(self.players[0].error("AGAIN"), "not_over")
        self.assertEqual(guest.ask("ROOMS")["rooms"], [])

    def test_a_pause_holds_the_next_round_and_start_goes_on(self):
        self.open(RACE, 2)
        self.organiser.ask("TOURNAMENT PAUSE")
        self.play_until("break")
        self.server.advance(100)
        self.assertEqual((self.standings["round"], self.standings["paused"]), (1, True))
        self.start()
        self.assertEqual((self.standings["round"], self.players[0].view["phase"]), (2, "playing"))
        self.assertEqual(self.organiser.error("START"), "already_started")

    def test_the_command_after_a_pause_sees_it(self):
        self.open(f"{RACE} play", 1)
        self.organiser.read()
        self.server.commit_seconds = 0.1
        self.organiser.write(b"TOURNAMENT PAUSE\nSTATE\n")
        self.server.advance(1)
        *_, state = (reply for reply in map(json.loads, self.organiser.read()) if "ok" in reply)
        self.assertTrue(state["view"]["tournament"]["paused"])

    def test_a_round_that_is_cut_short_counts_as_it_stands(self):
        self.open("TLM seconds=600 break=10", 2)
        self.step()
        self.organiser.ask("TOURNAMENT NEXT")
        self.server.advance(1)
        self.assertEqual((self.standings["phase"], self.points()), ("break", {"P1": 100, "P0": 0}))
        self.start()
        self.step()
        self.organiser.ask("TOURNAMENT END")
        self.server.advance(1)
        self.assertEqual((self.standings["phase"], self.points()), ("over", {"P1": 200, "P0": 0}))
        self.assertEqual(self.players[0].view["room"], self.code)
        self.assertIsNone(self.server.guest().ask(f"JOIN {self.code}")["view"]["you"])

    def test_results_have_each_game_with_its_round_and_the_totals(self):
        self.open(f"{RACE} rounds=2 play", 1)
        self.players.append(self.organiser)
        self.play_until("over")
        rows = list(csv.DictReader(io.StringIO(self.organiser.ask("RESULTS")["csv"])))
        columns = ("round", "name", "round_points", "tournament_points", "tournament_rank")
        self.assertEqual(
            sorted(" ".join(row[column] for column in columns) for row in rows),
            ["1 Org 100 200 1", "1 P0 0 0 2", "2 Org 100 200 1", "2 P0 0 0 2"],
        )
        self.assertEqual({row["tournament"] for row in rows}, {self.code})


class ComingAndGoingTests(TournamentCase):
    def test_a_latecomer_plays_from_the_next_round(self):
        self.open(f"{RACE} rounds=2", 2)
        self.players.append(late := self.server.player("Late"))
        self.assertIn("You play in the next round", late.ask(f"JOIN {self.code}")["text"])
        self.play_until("over")
        played = {row["name"]: row["played"] for row in self.standings["standings"]}
        self.assertEqual(played, {"P0": 2, "P1": 2, "Late": 1})

    def test_one_who_leaves_forfeits_the_round_and_can_come_back(self):
        self.open(RACE, 3)
        self.step()
        self.assertIsNone(self.players[2].ask("LEAVE")["view"]["room"])
        self.play_until("break", players=self.players[:2])
        self.assertEqual(self.points(), {"P1": 100, "P0": 50, "P2": 0})
        self.start()
        self.assertEqual(sorted(*self.tables()), ["P0", "P1"])
        self.players[2].ask(f"JOIN {self.code}")
        self.play_until("over")
        self.assertEqual(self.points()["P2"], 100)

    def test_a_no_show_holds_up_no_round_and_is_then_left_out(self):
        for game, seconds in (("CHAIN target=30", 35), ("HEARTS level=1 pace=0.1", 75)):
            self.open(f"{game} break=60", 3)
            self.players.pop().drop()
            began = self.server.clock.seconds()
            self.play_until("break")
            self.assertLess(self.server.clock.seconds() - began, seconds + 10)
            self.assertEqual(self.points()["P2"], 0)
            self.server.advance(61)
            self.assertNotIn("P2", self.tables()[0])

    def test_an_idle_player_is_waited_for_once_and_comes_back_by_moving(self):
        self.open("HEARTS level=1 seconds=5", 1)
        (ann,) = self.players
        while not ann.view["players"][ann.view["you"]]["covered"]:
            self.server.advance(1)
        self.assertLess(len(ann.view["tricks"]), 2)
        self.assertFalse(ann.ask("SIT")["view"]["players"][ann.view["you"]]["covered"])

    def test_a_table_that_everyone_has_dropped_ends_and_the_next_round_waits_for_someone(self):
        self.open("CHAIN break=0", 2)
        for player in self.players:
            player.drop()
        self.server.advance(300)
        self.assertEqual((self.standings["phase"], self.standings["round"]), ("break", 1))
        back = self.server.resume(self.players[0])
        self.server.advance(1)
        self.assertEqual([p["bot"] for p in back.view["players"]], [False, True])

    def test_resume_leads_to_the_table_or_the_lobby(self):
        self.open("TLM seconds=20 game_rounds=1", 2)
        table = self.players[0].view["room"]
        self.players[0].drop()
        self.players[0] = self.server.resume(self.players[0])
        self.assertEqual(self.players[0].view["room"], table)
        self.play_until("break", seconds=5)
        self.server.advance(6)
        self.players[0] = self.server.resume(self.players[0])
        self.assertEqual(self.players[0].view["room"], self.code)
        self.server.advance(1)
        self.assertEqual([p["connected"] for p in self.organiser.view["players"]], [True, True])

    def test_a_kick_holds(self):
        self.open(RACE, 3)
        self.organiser.ask("KICK p1")
        self.server.advance(0.1)
        self.assertEqual(self.players[1].pushes()[-1]["event"], "room_closed")
        self.assertIsNone(self.players[1].view["room"])
        self.assertEqual(self.players[1].error(f"JOIN {self.code}"), "kicked")

    def test_an_organiser_keeps_the_role_unless_their_name_ends(self):
        self.open(RACE, 2, start=False)
        self.organiser.ask("LEAVE")
        self.assertTrue(self.organiser.ask(f"JOIN {self.code}")["view"]["hosting"])
        self.organiser.ask("QUIT")
        self.server.advance(0.1)
        self.assertIsNone(self.players[0].error("START"))


class LuckTests(TournamentCase):
    def views(self):
        return [player.view for player in self.players]

    def test_hearts_is_duplicate(self):
        self.open("HEARTS level=1 pace=0 rounds=2", 8)
        self.assertEqual(sorted(Counter(view["you"] for view in self.views()).values()), [2] * 4)
        dealt = self.server.query("SELECT data FROM events WHERE type = 'Dealt'")
        self.assertEqual((len(dealt), len(set(dealt))), (2, 1))
        while self.standings["phase"] == "playing":  # One table plays high, and the other low.
            for player in self.players:
                if legal := (view := player.view).get("legal"):
                    player.ask(f"PLAY {legal[-(view['table']['number'] % 2)]}")
            self.server.advance(0.01)
        one, other = (table["players"] for table in self.standings["tables"])
        self.assertNotEqual([seat["score"] for seat in one], [seat["score"] for seat in other])
        for a, b in zip(one, other, strict=True):
            won = 50 if a["score"] == b["score"] else 100 * (a["score"] < b["score"])
            self.assertEqual((a["points"], b["points"]), (won, 100 - won))
        self.start()
        self.assertEqual(
            len(set(self.server.query("SELECT data FROM events WHERE type = 'Dealt'"))), 2
        )

    def test_in_the_bee_each_plays_the_same_puzzle_alone_against_a_clock(self):
        self.open("BEE seconds=5 rounds=1", 3)
        views = self.views()
        self.assertEqual(len({(*view["letters"], view["center"]) for view in views}), 1)
        self.assertEqual([len(view["players"]) for view in views], [1] * 3)
        self.assertEqual(self.players[0].error("REVEAL"), "not_host")
        self.play_until("over")
        self.assertEqual(self.points(), {"P2": 100, "P1": 50, "P0": 0})

    def test_races_share_their_substrings(self):
        self.open("TLM seconds=1 game_rounds=2 pace=0 rounds=1", 6)
        self.play_until("over")
        rounds = Counter(self.server.query("SELECT data FROM events WHERE type = 'RoundBegan'"))
        self.assertEqual(list(rounds.values()), [2, 2])

    def test_word_chain_gives_everyone_as_many_turns_and_shares_out_the_starts(self):
        self.open("CHAIN target=12 rounds=4 break=0", 4)
        self.play_until("over", seconds=0.1)
        turns = self.server.query(
            "SELECT game, COUNT(*) FROM events WHERE type = 'Played' GROUP BY game, seat"
        )
        self.assertEqual((len(turns), len(set(turns))), (16, 4))
        firsts = self.server.query("SELECT name FROM seats WHERE seat = 0 ORDER BY name")
        self.assertEqual(firsts, [("P0",), ("P1",), ("P2",), ("P3",)])

    def test_nothing_gives_away_the_cards_or_words_of_a_running_round(self):
        for game, field in (
            ("HEARTS level=1 pace=0", "tricks"),
            ("TLM", "found"),
            ("BEE", "found"),
        ):
            self.open(f"{game} seconds=600", 8)
            first = [p for n, p in enumerate(self.players) if f"P{n}" in self.tables()[0]]
            table, spies = first[0].view["room"], [self.server.guest(), self.server.connect()]
            for spy in spies:
                spy.send("SUBSCRIBE")
                spy.send(f"WATCH {table}")
            secrets = set()
            for _ in range(60):
                for player in first:
                    if move := move_for(view := player.view, skill=70):
                        player.ask(move)
                        secrets.add(move.split()[1])
                    self.server.advance(0.01)
                if view["phase"] == "over" or len(view.get("found", ())) > 15:
                    break
            self.assertGreater(len(secrets), 15)
            self.assertEqual(spies[0].view[field], [])
            (id_,) = self.server.query("SELECT id FROM games WHERE room = ?", table)[0]
            for spy in spies:
                asked = (
                    "STATE",
                    "FOUND",
                    "HINTS",
                    "HAND",
                    "LIST",
                    f"REPLAY {table}",
                    f"REPLAY {id_}",
                )
                heard = " ".join([*spy.read(), *map(spy.send, asked)]).replace("\\", " ")
                quoted = {
                    word.strip(",.") for word in heard.replace('"', " ").replace("'", " ").split()
                }
                common = {"found", "room", "table", "round", "rank", "player", "letter", "letters"}
                self.assertEqual(quoted & secrets - common, set())
            self.organiser.ask("TOURNAMENT NEXT")
            self.server.advance(1)
            self.assertIn(min(secrets), spies[0].ask(f"REPLAY {id_}")["text"])

    def test_no_other_bee_gives_away_the_answers_of_a_running_round(self):
        self.open("BEE letters=bcgilno center=c", 2)
        spy, timed = self.server.guest(), self.server.guest()
        spy.ask("NEW BEE letters=onligcb center=o")
        self.assertEqual(spy.error("REVEAL"), "in_race")
        room = timed.ask("NEW BEE letters=bcgilno center=c seconds=1")["room"]
        for each in (spy, timed):
            each.send("START")
        self.server.advance(2)
        self.assertEqual((timed.view["phase"], timed.view["answers"]), ("over", []))
        self.assertEqual(timed.error(f"REPLAY {room}"), "in_race")
        self.assertEqual(spy.error("REVEAL"), "in_race")
        self.organiser.ask("TOURNAMENT NEXT")
        self.server.advance(1)
        self.assertIsNone(spy.error("REVEAL"))
        self.assertIn("icon", spy.view["answers"])
        self.assertIn("icon", timed.view["answers"])

    def test_a_player_is_told_the_scores_of_those_who_held_their_cards(self):
        self.open("HEARTS level=1 pace=0", 8)
        self.play_until("break", seconds=0.1)
        self.server.advance(6)
        one, other = (table["players"][2] for table in self.standings["tables"])
        player = self.players[int(one["name"][1:])]
        told = (
            f"Round 1 earned you {one['points']} of 100 points. You scored {one['score']}."
            f" In your seat at other tables: {other['name']} {other['score']}."
        )
        self.assertIn(told, "".join(push["text"] for push in player.pushes()))
        self.assertEqual(player.view["tournament"]["result"], told)


class CrashTests(TournamentCase):
    def restart(self):
        self.server.crash(downtime=1)
        self.organiser = self.server.resume(self.organiser)
        self.players = [self.server.resume(player) for player in self.players]

    def test_a_crash_in_the_break_waits_for_everyone_to_come_back(self):
        self.open(RACE, 2)
        self.play_until("break")
        self.server.crash(downtime=3600)
        self.organiser, ann = (
            self.server.resume(self.organiser),
            self.server.resume(self.players[0]),
        )
        self.server.advance(20)
        self.assertEqual(self.standings["phase"], "break")
        bob = self.server.resume(self.players[1])
        self.server.advance(0.5)
        self.assertEqual((ann.view["phase"], ann.view["room"]), ("playing", bob.view["room"]))

    def test_a_crash_after_any_commit_counts_every_game_once(self):
        for commits in range(1, 9):
            self.open("TLM seconds=1 game_rounds=1 rounds=2 break=0", 9, start=False)
            self.server.commit_seconds = 0.01
            self.organiser.write(b"START\n")
            for pause in (0, 1):  # Once as the first round begins, and once as it ends.
                self.server.advance(commits * 0.01 + 0.001)
                self.server.commit_seconds = 0
                self.restart()
                if pause:
                    break
                self.organiser.ask("START")
                self.server.advance(0.1)
                self.step(seconds=0)
                self.server.advance(self.players[0].view["seconds_left"] - 0.001)
                self.server.commit_seconds = 0.01
            self.play_until("over")
            rows = self.standings["standings"]
            self.assertEqual({row["played"] for row in rows}, {2})
            self.assertEqual(sum(row["points"] for row in rows), 9 * 2 * 50)
            self.assertEqual(self.server.query("SELECT COUNT(*) FROM games"), [(6,)])

    def test_a_full_disk_holds_it_up_and_loses_nothing(self):
        self.open(f"{RACE} rounds=2", 2)
        self.play_until("break")
        with self.server.unwritable():
            self.server.advance(20)
            self.assertEqual(self.organiser.error("TOURNAMENT END"), "store_unavailable")
        self.play_until("over")
        self.assertEqual(self.points(), {"P1": 200, "P0": 0})

    def test_players_who_return_while_the_disk_is_full_count_as_connected_afterwards(self):
        self.open(f"{RACE} rounds=2", 2)
        self.play_until("break")
        for player in self.players:
            player.drop()
        self.server.advance(1)
        with self.server.unwritable():
            self.players = [self.server.resume(player) for player in self.players]
            self.server.advance(1)
        self.play_until("over")
        self.assertEqual(self.points(), {"P1": 200, "P0": 0})
