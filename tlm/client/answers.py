"""LIST, a page at a time: the server sends every word, and that can be thousands."""

from tlm.messages import Fields, plural

PAGE = 100


class AnswerPages:
    """The words of one LIST that are not yet shown: common ones first, and the shortest first."""

    def __init__(self, reply: Fields) -> None:
        common = set(reply["common"])
        words = sorted(reply["words"], key=len)
        self._common = [word for word in words if word in common]
        self._rare = [word for word in words if word not in common]

    def first(self, substring: str) -> str:
        total = plural(len(self._common) + len(self._rare), "word")
        heading = f'"{substring}" is in {total}, {len(self._common):,} of them common.'
        if self._common:
            return f"{heading}\n{self.more()}"
        return heading + (" LIST MORE shows the rarer ones." if self._rare else "")

    def more(self) -> str:
        return "\n".join([*self._take(PAGE), self._what_is_left()])

    def all(self) -> str:
        lines = []
        while page := self._take(max(len(self._common), len(self._rare))):
            lines += page
        return "\n".join(lines) or self._what_is_left()

    def _take(self, count: int) -> list[str]:
        label, words = ("Common", self._common) if self._common else ("Rarer", self._rare)
        page, words[:count] = words[:count], []
        return [f"{label}: {', '.join(page)}"] if page else []

    def _what_is_left(self) -> str:
        kinds = (("common", self._common), ("rarer", self._rare))
        if left := " and ".join(f"{len(words):,} {kind}" for kind, words in kinds if words):
            return f"{left} to go: LIST MORE, or LIST ALL. DEFINE and a word gives its meaning."
        return "That is all of them."
