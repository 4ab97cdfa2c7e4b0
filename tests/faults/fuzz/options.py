"""The options of NEW are refused in one plain line, or are within the manual's bounds and mean
the same however they are ordered, spaced or written back."""

import json
from datetime import date
from random import Random

from tests.faults.fuzz import is_plain
from tests.harness import EPOCH, WORDS
from tlm.dictionary.lexicon import Dictionary
from tlm.games.catalogue import GAMES
from tlm.games.game import Game
from tlm.games.options import read_options
from tlm.games.rules import Context
from tlm.messages import Refusal

CONTEXT = Context(0, Random(1), Dictionary(WORDS), EPOCH)
BOUNDS = {"pace": (0, 10), "seconds": (0.1, 3600), "rounds": (1, 20), "level": (1, 3)}
BOUNDS |= {"target": (1, 100_000)}
LETTERS = {"substring": 3, "pangram": 7, "letters": 7, "center": 1}

SEEDS = [
    b"private hosted pace = .5",
    b"rounds=2 seconds=0.1 substring=ATE",
    b"target=100000 seconds=3600",
    b"rules=standard target=50",
    b"level=3",
    b"daily",
    b"date=2024-02-29",
    "pangram=plan\xe9ts center=a".encode(),
    b"letters=abcdefg",
    b"date=",
]
TOKENS = [f" {option.name}=".encode() for game in GAMES.values() for option in game.options]
TOKENS += [b"1e3", b"nan", b"9" * 60, b"0001-01-01", b"9999-12-31"]
TOKENS += [text.encode() for text in "\xb2\xdf\xe6\u0130\u0301\u0663\u212a"]


def check(data: bytes) -> None:
    typed = data.decode(errors="replace")
    for game in GAMES.values():
        try:
            options = read_options(game.options, typed)
            _check_values(game, options)
            settled = game.settle(options, CONTEXT)
        except Refusal as refusal:
            assert refusal.code in ("bad_option", "bad_substring"), refusal.code
            assert is_plain(refusal.text) and len(refusal.text) < 512, refusal.text
        else:
            _check_spellings(game, typed, options)
            assert json.loads(json.dumps(settled, allow_nan=False)) == settled
            if day := settled.get("date"):
                assert date.fromisoformat(day).isoformat() == day, settled
            game.rules(settled)


def _check_values(game: Game, options: dict) -> None:
    always = {option.name for option in game.options if not option.only_if_given}
    assert always <= options.keys() <= {option.name for option in game.options}
    for name, value in options.items():
        if value is None:
            continue
        if name in BOUNDS:
            assert BOUNDS[name][0] <= value <= BOUNDS[name][1], options
            assert name in ("pace", "seconds") or isinstance(value, int), options
        elif name in LETTERS:
            assert len(value) == LETTERS[name] and all("a" <= c <= "z" for c in value), options
        elif name == "date":  # It is read when the options are settled.
            assert isinstance(value, str), options
        else:
            assert value in (True, False, "levels", "standard"), options


def _check_spellings(game: Game, typed: str, options: dict) -> None:
    words = [
        name if value is True else f"{name} = {f'{value:.400f}' if name == 'pace' else value}"
        for name, value in options.items()
        if value is not None and value is not False
    ]
    for same in (" ".join(words), "  ".join(reversed(words)).upper(), f" {typed} "):
        try:
            assert read_options(game.options, same) == options, same
        except Refusal as refusal:
            raise AssertionError(f"{same!r} was refused: {refusal.text}") from None
