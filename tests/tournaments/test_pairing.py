"""Pairing and scoring, called directly."""

from collections import Counter
from itertools import combinations
from random import Random

from twisted.trial.unittest import SynchronousTestCase

from tlm.games.catalogue import GAMES
from tlm.store.tournaments import Entrant, Header, Pairing, Tournament
from tlm.tournaments.pairing import pair
from tlm.tournaments.scoring import round_points, standings


def simulate(game, players, rounds, seed=1):
    """Yields each round's tables, and the points before it. Lower numbers tend to win."""
    random, past = Random(seed), []
    points = dict.fromkeys(map(str, range(players)), 0)
    for number in range(1, rounds + 1):
        tables = pair(game, points, past, random)
        yield tables, dict(points)
        seats = [
            Pairing(number, n, seat, p, [random.randrange(players * 2) - int(p or 0)], False, None)
            for n, table in enumerate(tables)
            for seat, p in enumerate(table)
        ]
        won = round_points(game, seats)
        for seat in seats:
            if seat.player:
                points[seat.player] += won[seat.table, seat.seat]
        past += seats


class PairingTests(SynchronousTestCase):
    def test_everyone_has_one_seat_at_a_table_that_the_game_allows(self):
        for game in GAMES.values():
            for players in (*range(1, 14), 256):
                for tables, points in simulate(game, players, 2):
                    self.assertEqual(sorted(p for t in tables for p in t if p), sorted(points))
                    people = [sum(map(bool, table)) for table in tables]
                    self.assertLessEqual(max(people) - min(people), 1)
                    for table in tables:
                        self.assertIn(len(table), range(game.min_seats, game.max_seats + 1))

    def test_bots_hold_other_cards_at_each_table(self):
        ((tables, _),) = simulate(GAMES["hearts"], 13, 1)
        self.assertEqual(sorted(table.index(None) for table in tables[1:]), [1, 2, 3])

    def test_like_scores_meet_and_nobody_meets_twice_where_there_is_room(self):
        for players, rounds, allowed in ((32, 3, 0), (256, 5, 2), (13, 3, 3)):
            met = Counter()
            for tables, points in simulate(GAMES["chain"], players, rounds):
                met.update(pair for table in tables for pair in combinations(sorted(table), 2))
                means = [sum(map(points.get, table)) / len(table) for table in tables]
            self.assertLessEqual(met.total() - len(met), allowed)
            if players > 13:  # A smaller field must be mixed to keep people from meeting again.
                self.assertGreater(means[0], means[-1] + 50)

    def test_starts_are_shared_out(self):
        for players, rounds in ((8, 4), (13, 3), (30, 3)):
            rounds = simulate(GAMES["chain"], players, rounds)
            starts = Counter(table[0] for tables, _ in rounds for table in tables)
            self.assertEqual(set(starts.values()), {1})


def seats(*tables):
    """Each table is a list of (player, stages); a player in capitals has forfeited."""
    return [
        Pairing(1, number, seat, player, stages, bool(player and player.isupper()), None)
        for number, table in enumerate(tables)
        for seat, (player, stages) in enumerate(table)
    ]


class ScoringTests(SynchronousTestCase):
    def points(self, game, *tables):
        return list(round_points(GAMES[game], seats(*tables)).values())

    def test_one_table_of_hearts_goes_by_place(self):
        table = [("a", [0]), ("b", [13]), (None, [0]), ("d", [13])]
        self.assertEqual(self.points("hearts", table), [83.3, 16.7, 16.7])

    def test_tables_are_compared_over_the_deals_that_both_played(self):
        self.assertEqual(self.points("hearts", [("a", [5, 5, 26])], [("b", [5, 6])]), [100, 0])

    def test_people_are_compared_with_bots_only_if_no_person_had_their_cards(self):
        self.assertEqual(
            self.points("hearts", [("a", [9])], [(None, [0])], [("c", [10])]), [100, 0]
        )
        self.assertEqual(self.points("hearts", [("a", [9])], [(None, [0])], [("C", [10])]), [50, 0])

    def test_a_forfeit_loses_to_any_score(self):
        self.assertEqual(self.points("chain", [("a", [-3]), ("B", [40])]), [100, 0])

    def test_the_tie_break_is_the_opponents_points_and_then_the_score(self):
        tables = [("a", "c"), ("b", "d"), ("e", "f")]
        points = {"a": 50, "b": 50, "e": 50, "c": 20, "d": 30, "f": 20}
        pairings = [
            Pairing(1, number, seat, player, [9 if player == "e" else 1], False, points[player])
            for number, table in enumerate(tables)
            for seat, player in enumerate(table)
        ]
        entrants = {p: Entrant(p, p, False, "playing", None, None) for p in points}
        header = Header("", "chain", {}, 1, 0, "", None, 0)
        rows = standings(GAMES["chain"], Tournament(header, entrants, [], pairings))
        self.assertEqual("".join(f"{row.rank}{row.entrant.name}" for row in rows), "1b2e3a4d5c5f")
        self.assertEqual([row.tie_break for row in rows[:4]], [(30, 1), (20, 9), (20, 1), ()])
