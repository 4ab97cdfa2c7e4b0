"""Ratings, best scores, profiles, history, replays and retention."""

from itertools import combinations, product

from openskill.models import PlackettLuce
from twisted.trial.unittest import SynchronousTestCase

from tests.games.test_hearts_table import next_move
from tests.harness import PASSWORD, Server, bundled_words
from tlm.games.hearts.cards import DECK
from tlm.store.leaderboards import skills_after

DAY = 24 * 3600


def top(client, game):
    return [(row["name"], row["value"], row["games"]) for row in client.ask(f"TOP {game}")["top"]]


def expected(*places):
    model = PlackettLuce()
    skills = model.rate([[model.rating()] for _ in places], ranks=list(places))
    return [1000 + round(40 * skill.ordinal()) for (skill,) in skills]


def play_out(players):
    while players[0].view["phase"] == "playing":
        for player in players:
            if move := next_move(player.view):
                player.ask(move)
        players[0].server.advance(1)


def each_moves(*players):
    """A game is rated only between those who have moved."""
    waiting = list(players)
    while waiting:
        for player in players:
            view = player.view
            if view["game"] == "hearts":
                move = next_move(view)
            else:
                move = view["turn"] == view["you"] and "SUBMIT zzz"
            if move and player in waiting:
                player.ask(move)
                waiting.remove(player)
        if waiting:
            players[0].server.advance(30)


class RatingTests(SynchronousTestCase):
    def table(self, new="NEW CHAIN", names=("Ann", "Bob"), **more):
        self.server = Server()
        return self.server.room(new, *names, registered=True, **more)

    def test_leaving_is_last_place_even_for_the_leader(self):
        ann, bob = self.table("NEW CHAIN private pace=2")
        ann.ask("SUBMIT late")
        bob.ask("SUBMIT late")
        ann.ask("LEAVE")
        loser, winner = expected(2, 1)
        self.assertEqual(top(ann, "chain"), [("Bob", winner, 1), ("Ann", loser, 1)])
        self.assertEqual(bob.ask("HISTORY")["history"][0]["rating_change"], winner - 1000)
        self.assertGreater(winner, 1000)
        self.assertLess(loser, 1000)

    def test_a_game_is_rated_once_through_a_failed_write_and_a_crash(self):
        ann, bob = self.table()
        each_moves(ann, bob)
        with self.server.unwritable():
            self.assertEqual(ann.error("LEAVE"), "store_unavailable")
        self.assertEqual(top(ann, "chain"), [])
        ann.ask("LEAVE")
        rated = top(ann, "chain")
        self.server.crash()
        bob = self.server.resume(bob)
        bob.ask("LEAVE")
        self.assertEqual((top(bob, "chain"), len(rated)), (rated, 2))

    def test_hearts_is_rated_among_the_people_by_their_places(self):
        ann, bob = players = self.table("NEW HEARTS pace=0")
        play_out(players)
        places = [player["place"] for player in ann.view["players"][:2]]
        ratings = [player.ask("PROFILE")["games"][0]["rating"] for player in (ann, bob)]
        self.assertEqual(ratings, expected(*places))

    def test_the_first_to_walk_out_of_hearts_loses_even_if_the_other_follows(self):
        for is_watched in (True, False):  # The bots finish it, or it is abandoned.
            ann, bob = self.table("NEW HEARTS pace=0")
            each_moves(ann, bob)
            if is_watched:
                self.server.player("Wes").ask(f"WATCH {self.server.code}")
            ann.ask("LEAVE")
            bob.ask("LEAVE")
            self.server.advance(61)
            self.assertEqual([rating for _, rating, _ in top(ann, "hearts")], expected(1, 2))
            self.assertEqual(top(ann, "hearts")[0][0], "Bob")

    def test_other_options_are_not_rated(self):
        ann, _ = self.table("NEW CHAIN target=5")
        self.assertFalse(ann.view["rated"])
        ann.ask("SUBMIT plate")
        self.assertEqual((ann.view["phase"], top(ann, "chain")), ("over", []))

    def test_registering_in_mid_game_is_too_late(self):
        (ann,) = self.table(names=["Ann"], start=False)
        bob = self.server.player("Bob")
        bob.ask(f"JOIN {self.server.code}")
        ann.ask("START")
        self.server.advance(1)
        bob.ask(f"REGISTER {PASSWORD}")
        each_moves(ann, bob)
        ann.ask("LEAVE")
        self.assertEqual(top(ann, "chain"), [])

    def test_a_kick_in_mid_game_unrates_that_game_alone(self):
        ann, bob, _ = self.table(names=("Ann", "Bob", "Cy"))
        each_moves(ann, bob)
        ann.ask("KICK Cy")
        self.server.crash()
        ann, bob = self.server.resume(ann), self.server.resume(bob)
        self.server.advance(600)
        self.assertEqual((ann.view["phase"], top(ann, "chain")), ("over", []))
        ann.ask("AGAIN")
        each_moves(ann, bob)
        bob.ask("LEAVE")
        self.assertEqual([name for name, *_ in top(ann, "chain")], ["Ann", "Bob"])

    def test_a_host_who_kicks_the_leader_does_not_win(self):
        ann, bob = self.table()
        each_moves(ann, bob)
        ann.ask("KICK Bob")
        self.server.crash()
        ann = self.server.resume(ann)
        view = ann.view
        self.assertEqual((view["phase"], view["winners"], top(ann, "chain")), ("over", [], []))
        self.assertEqual([player["place"] for player in view["players"]], [None, None])
        self.assertEqual(ann.ask("PROFILE")["games"][0]["won"], 0)
        self.assertIn("Nobody wins.", ann.ask("STATE")["text"])
        self.assertIn("Won by nobody.", ann.ask(f"REPLAY {self.server.code}")["text"])

    def test_nor_does_one_who_kicks_a_rival_and_plays_on(self):
        self.server = Server()
        ann, *_ = self.server.room("NEW CHAIN target=5", "Ann", "Bob", "Cy")
        ann.ask("KICK Cy")
        ann.ask("SUBMIT plate")
        self.assertEqual((ann.view["phase"], ann.view["winners"]), ("over", []))

    def test_start_then_leave_rates_nobody(self):
        ann, bob = self.table()
        ann.ask("SUBMIT late")
        self.assertEqual(ann.view["rated_seats"], [0, 1])
        bob.ask("LEAVE")
        self.assertEqual((top(ann, "chain"), ann.view["rated_seats"]), ([], []))

    def test_one_who_never_moves_does_not_spoil_it_for_the_others(self):
        ann, bob, cy = self.table(names=("Ann", "Bob", "Cy"))
        each_moves(ann, bob)
        cy.ask("LEAVE")
        bob.ask("LEAVE")
        self.assertEqual([name for name, *_ in top(ann, "chain")], ["Ann", "Bob"])

    def test_a_game_against_a_guest_is_not_shown_as_rated(self):
        (ann,) = self.table(names=["Ann"], start=False)
        self.server.player("Bob").ask(f"JOIN {self.server.code}")
        ann.ask("START")
        self.assertEqual(ann.view["rated_seats"], [])

    def test_a_better_place_always_gains_more_and_a_tie_gains_the_same(self):
        model = PlackettLuce()
        for places in product(range(1, 5), repeat=4):
            after = skills_after([model.rating() for _ in places], places)
            gains = [round(skill.ordinal(), 6) for skill in after]
            for (place, gain), (other, others) in combinations(zip(places, gains, strict=True), 2):
                self.assertEqual((place < other, place == other), (gain > others, gain == others))


class ScoreTests(SynchronousTestCase):
    def test_best_scores_count_as_they_are_reached_and_ties_share_a_rank(self):
        server = Server()
        for name, words in [
            ("Ann", "late"),
            ("Bob", "late date cat"),
            ("Cy", "ate"),
            ("Di", "cat"),
        ]:
            player = server.player(name)
            for line in ("SET ate", *(f"SUBMIT {word}" for word in words.split())):
                player.ask(line)
        rows = [(row["rank"], row["name"], row["value"]) for row in player.ask("TOP TLM")["top"]]
        self.assertEqual(rows, [(1, "Bob", 2), (2, "Ann", 1), (2, "Cy", 1)])

    def test_a_ban_hides_a_freed_name_in_any_script(self):
        server = Server(admin_token="token")
        operator = server.operator()
        for name in ("Zoë", "Иван"):
            player = server.player(name)
            for line in ("SET ate", "SUBMIT late", "QUIT"):
                player.ask(line)
            self.assertEqual(top(operator, "tlm"), [(name, 1, None)])
            operator.ask(f"BAN {name}")
            self.assertEqual(top(operator, "tlm"), [])

    def test_the_bee_board_is_todays_daily_alone(self):
        server = Server(bundled_words())
        ann, bob = server.player("Ann"), server.player("Bob")
        for player, new in ((ann, "NEW BEE daily"), (bob, "NEW BEE")):
            puzzle = server.registry.rooms[player.ask(new)["room"]].state.rules.puzzle
            player.ask(f"SUBMIT {puzzle.answers[0]}")
        self.assertEqual(top(bob, "bee"), [("Ann", ann.view["score"], None)])
        server.crash(downtime=DAY)
        self.assertEqual(top(server.guest(), "bee"), [])

    def test_profile_and_history(self):
        server = Server()
        ann, bob = server.room("NEW CHAIN target=5", "Ann", "Bob")
        for _ in range(21):
            server.advance(30 * ann.view["turn"])
            ann.ask("SUBMIT plate")
            ann.ask("AGAIN")
        record = {"game": "chain", "played": 21, "won": 21, "best": 7, "rating": None}
        self.assertEqual(bob.ask("PROFILE ann")["games"], [record])
        self.assertEqual(bob.ask("PROFILE")["games"], [record | {"won": 0, "best": 0}])
        pages = [bob.ask(line) for line in ("HISTORY", "HISTORY 2")]
        self.assertEqual([(len(p["history"]), p["more"]) for p in pages], [(20, True), (1, False)])
        self.assertIn("Word Chain: 0 points, place 2 of 2", pages[1]["text"])
        for line, error in [("PROFILE Cy", "no_such_player"), ("HISTORY 0", "bad_arguments")]:
            self.assertEqual(bob.error(line), error)
        self.assertEqual(server.guest().error("HISTORY"), "no_name")


class ReplayTests(SynchronousTestCase):
    def test_hearts_is_secret_until_it_ends_and_then_shows_every_hand(self):
        server = Server()
        (ann,) = server.room("NEW HEARTS level=2 pace=0", "Ann")
        ((game_id,),) = server.query("SELECT id FROM games")
        hand = ann.view["hand"]
        for key in (server.code, game_id):
            self.assertEqual(ann.error(f"REPLAY {key}"), "not_over")
        play_out([ann])
        replay = server.guest().ask(f"REPLAY {game_id.upper()}")
        self.assertEqual(ann.ask(f"REPLAY {server.code.lower()}"), replay)
        first, *_, last = steps = replay["steps"]
        self.assertEqual(first["hands"][0], hand)
        self.assertEqual(sorted(card for hand in first["hands"] for card in hand), sorted(DECK))
        self.assertEqual(sum(" played " in step["text"] for step in steps), 52)
        self.assertEqual((last["scores"], last["points"]), (ann.scores, [0] * 4))
        self.assertEqual(steps[-3]["points"], ann.scores)

    def test_a_wrong_guess_is_not_shown_as_it_may_be_any_text(self):
        server = Server()
        ann, _ = server.room("NEW CHAIN target=5", "Ann", "Bob")
        ann.ask("SUBMIT mypassword")
        server.advance(7)
        ann.ask("SUBMIT plate")
        ann.ask("LEAVE")
        steps = ann.ask(f"REPLAY {server.code}")["steps"]
        self.assertEqual(
            [(step["at"], step["text"], step["scores"]) for step in steps],
            [
                (0, "Ann missed (not in dictionary): -1 point.", [-1, 0]),
                (7, 'Ann played "plate": +5 points.', [4, 0]),
                (7, "Ann left.", [4, 0]),
                (7, "Game over. Won by Bob. Scores: Ann 4, Bob 0.", [4, 0]),
            ],
        )

    def test_every_kind_of_game_replays_to_its_final_scores(self):
        server = Server(bundled_words())
        for new, moves in [
            ("NEW TLM substring=ate seconds=5", ["SUBMIT late", "SUBMIT cat", "SUBMIT date"]),
            ("NEW BEE pangram=throwaway center=a", ["SUBMIT throwaway", "SUBMIT zz", "REVEAL"]),
        ]:
            ann, bob = server.room(new, f"Ann{new[4]}", f"Bob{new[4]}")
            for move in moves:
                ann.ask(move)
            server.advance(5)
            self.assertEqual(bob.ask(f"REPLAY {server.code}")["steps"][-1]["scores"], ann.scores)

    def test_a_long_solo_game_comes_in_pages(self):
        ann = Server(rate=0).player("Ann")
        for line in ("SET ate", *["SUBMIT cat"] * 500, "AGAIN"):
            ann.ask(line)
        game = ann.ask("HISTORY")["history"][0]["id"]
        pages = [ann.ask(f"REPLAY {game} {page}") for page in (1, 2)]
        self.assertEqual([(len(p["steps"]), p["more"]) for p in pages], [(500, True), (1, False)])
        self.assertEqual(pages[1]["steps"][0]["scores"], [-500])
        self.assertEqual(ann.error(f"REPLAY {game} 3"), "bad_arguments")

    def test_todays_daily_stays_secret(self):
        server = Server(bundled_words())
        ann = server.player("Ann")
        for line in ("NEW BEE daily", "SUBMIT zzzz", "QUIT"):
            ann.ask(line)
        ((game_id,),) = server.query("SELECT id FROM games")
        self.assertEqual(server.guest().error(f"REPLAY {game_id}"), "daily_secret")
        server.crash(downtime=DAY)
        self.assertTrue(server.guest().ask(f"REPLAY {game_id}")["ok"])

    def test_what_is_no_game(self):
        guest = Server().guest()
        self.assertEqual(guest.error("REPLAY " + "0" * 20), "no_such_game")
        self.assertEqual(guest.error("REPLAY BCDFGH"), "no_such_room")


class RetentionTests(SynchronousTestCase):
    def rows_after(self, days, **policy):
        server = Server(**policy)
        ann, bob = server.room("NEW CHAIN", "Ann", "Bob", registered=True)
        each_moves(ann, bob)
        for player in (ann, bob):
            player.ask("LEAVE")
        for number in range(30):
            player = server.player(f"P{number}")
            for line in ("SET ate", "SUBMIT late", "QUIT"):
                player.ask(line)
        server.crash(downtime=days * DAY)
        tables = ("games", "seats", "players", "ratings", "bests")
        self.assertEqual(
            bool(server.query("SELECT * FROM events")), bool(server.query("SELECT * FROM games"))
        )
        return [len(server.query(f"SELECT * FROM {table}")) for table in tables]

    def test_old_games_go_and_ratings_stay(self):
        self.assertEqual(self.rows_after(9, keep_days=10), [31, 32, 32, 2, 30])
        self.assertEqual(self.rows_after(11, keep_days=10), [0, 0, 2, 2, 0])

    def test_a_profile_counts_only_the_games_that_are_kept(self):
        def record():
            return [(row["played"], row["won"], row["best"]) for row in ann.ask("PROFILE")["games"]]

        server = Server(keep_days=10)
        ann = server.account("Ann")
        for number, word in enumerate(("plate", "late")):
            bob = server.player(f"Bob{number}")
            bob.ask(f"JOIN {ann.ask('NEW CHAIN target=4')['room']}")
            for line in ("START", f"SUBMIT {word}", "LEAVE"):
                ann.ask(line)
            bob.ask("LEAVE")
            scores = [game["score"] for game in ann.ask("HISTORY")["history"]]
            self.assertEqual(record(), [(number + 1, number + 1, max(scores))])
            server.crash(downtime=6 * DAY)
            ann = server.resume(ann)
        self.assertLess(*scores)
        self.assertEqual(record(), [(1, 1, scores[0])])
        server.crash(downtime=6 * DAY)
        self.assertEqual(server.query("SELECT * FROM totals"), [])

    def test_zero_keeps_everything(self):
        self.assertEqual(self.rows_after(5000, keep_days=0), [31, 32, 32, 2, 30])
