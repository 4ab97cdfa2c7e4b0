"""Phrases that every game uses."""

from tlm.games.rules import View


def name_of(seat: int, view: View) -> str:
    return str(view["players"][seat]["name"])


def signed_points(points: int) -> str:
    return f"{points:+} point" + ("" if abs(points) == 1 else "s")


def score_line(view: View, label: str = "Scores") -> str:
    return f"{label}: " + ", ".join(f"{p['name']} {p['score']}" for p in view["players"]) + "."
