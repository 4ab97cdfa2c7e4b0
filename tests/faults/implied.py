"""The statistics, ratings and hosts that the logs imply, worked out by the manual's rules."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import permutations, takewhile
from statistics import fmean

from openskill.models import PlackettLuce

from tests.faults.logs import Log

RATED_OPTIONS = {
    "chain": {"target": 50, "seconds": 30},
    "hearts": {"level": None, "rules": "levels", "target": None, "seconds": 60},
}


def statistics(logs: list[Log]) -> dict[tuple[str, str], int]:
    """By game and figure. Those that are zero are left out."""
    figures: Counter[tuple[str, str]] = Counter()
    for log in logs:
        kind, scores = log.kind, Counter()
        figures[kind, "games"] += log.room is None or log.first("Started") is not None
        for _, what, data, *_ in log.events:
            if what == "DealScored":
                figures[kind, "deals"] += 1
                figures[kind, "moons_shot"] += data["moon"] is not None
            elif kind != "hearts" and "points" in data:
                scorer = None if kind == "bee" else data.get("seat")  # A Bee's total is shared.
                scores[scorer] += data["points"]
                best = max(figures[kind, "highest_score"], scores[scorer])
                figures[kind, "highest_score"] = best
                valid = what in ("Played", "Found") or data.get("verdict") == "valid"
                figures[kind, "valid_words"] += valid + len(data.get("scored", ()))
                figures[kind, "pangrams"] += data.get("pangram", False)
    return dict(+figures)


def ratings(logs: list[Log], registered_at: dict[str, float]) -> tuple[dict, dict]:
    """(mu, sigma, rating, games) by player and game; and the changes, by log and player."""
    model = PlackettLuce()
    skills = defaultdict(model.rating)
    table, changes = {}, {}
    for log in sorted((log for log in logs if _is_rated(log)), key=lambda log: log.ended_at):
        began = log.first("Started").at
        rated = {e.player for e in log.events if registered_at.get(e.player, 1e99) <= began}
        keys = {player: key for player, key in _standing(log).items() if player in rated}
        if len(keys) < 2:
            continue
        orders = [o for o in permutations(keys) if [*map(keys.get, o)] == sorted(keys.values())]
        outcomes = defaultdict(list)  # For each way to break the ties.
        for order in orders:
            before = [[model.rating(s.mu, s.sigma)] for s in (skills[p, log.kind] for p in order)]
            for player, (skill,) in zip(order, model.rate(before), strict=True):
                outcomes[player].append((skill.mu, skill.sigma))
        for player in keys:
            skill = model.rating(*map(fmean, zip(*outcomes[player], strict=True)))
            *_, old, games = table.get((player, log.kind), (1000, 0))
            new = 1000 + round(40 * (skill.mu - 3 * skill.sigma))
            skills[player, log.kind] = skill
            table[player, log.kind] = (skill.mu, skill.sigma, new, games + 1)
            changes[log.number, player] = new - old
    return table, changes


def hand_backs(log: Log) -> Iterator[bool]:
    """For each return of a host for whom someone stood in, whether they got the role back."""
    seats, absent, started = [], None, False
    for number, (_, what, data, at, _) in enumerate(log.events):
        if what == "Seated" and not (data["player"] and data["player"] in seats):
            seats.append(data["player"])
        elif what == "Started":
            started = True
        elif what == "Left":
            leaver = seats[data["seat"]] if started else seats.pop(data["seat"])
            absent = None if leaver == absent else absent
        elif what in ("HostChanged", "HostKept"):
            absent = data.get("standing_in_for")
        elif what == "Returned" and absent and seats[data["seat"]] == absent:
            with_it = takewhile(lambda event, at=at: event.at == at, log.events[number:])
            yield any(e.type == "HostChanged" and e.data["player"] == absent for e in with_it)


def _is_rated(log: Log) -> bool:
    if log.kind not in RATED_OPTIONS or not log.first("Started"):
        return False
    is_over = log.first("Ended") or log.outcome == "abandoned"
    return is_over and RATED_OPTIONS[log.kind].items() <= log.events[0].data["options"].items()


def _standing(log: Log) -> dict[str, tuple]:
    """A sort key for each person, lowest for the best. The first to leave comes last."""
    seats, left, started = [], {}, False
    for event in log.events:
        if event.type == "Seated":
            seats.append(event.data["player"])
        elif event.type == "Started":
            started = True
        elif event.type == "Left" and not started:
            del seats[event.data["seat"]]
        elif event.type == "Left":
            left[event.data["seat"]] = event.seq
        elif event.type == "Ended":
            break
    ended = log.first("Ended")
    sign = 1 if log.kind == "hearts" else -1

    def key(seat: int) -> tuple:
        if seat in left:
            return 2, -left[seat]
        if ended is None:
            return 0, 0
        return seat not in ended.data["winners"], sign * ended.data["scores"][seat]

    return {player: key(seat) for seat, player in enumerate(seats) if player}
