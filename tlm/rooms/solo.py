"""The game that every connection starts in."""

from tlm.dictionary.lexicon import Dictionary
from tlm.games.match.solo import SoloMatch
from tlm.games.match.wording import solo_glance, solo_reply
from tlm.messages import Reply


class SoloGame:
    def __init__(self, dictionary: Dictionary) -> None:
        self._dictionary = dictionary
        self.match = SoloMatch()
        self.seq = 0

    def play(self, verb: str, typed: str) -> Reply:
        event = self.match.decide(verb, typed, self._dictionary)
        self.match.apply(event)
        self.seq += 1
        return solo_reply(event, self.match, self._dictionary)

    def glance(self, name: str | None) -> Reply:
        view = {
            "game": "tlm",
            "room": None,
            "seq": self.seq,
            "phase": "playing",
            "players": [{"name": name, "score": self.match.score, "bot": False, "connected": True}],
            "you": 0,
            "host": 0,
            "turn": None,
            "seconds_left": None,
            "winners": [],
            **self.match.view(),
        }
        return Reply(solo_glance(view), {"view": view})
