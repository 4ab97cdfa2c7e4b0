"""What a check is, and the three ways in which it can end."""

from collections.abc import Awaitable, Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

Subject = TypeVar("Subject")
Body = Callable[[Subject], Awaitable[None]]

ADVICE_GROUP = "wording"


class Failed(Exception):
    """The program did something wrong. A `cause` replaces the check's usual one."""

    def __init__(self, what: str, cause: str = "") -> None:
        super().__init__(what)
        self.cause = cause


class Undecided(Exception):
    """The check cannot tell, and says why."""


@dataclass(frozen=True)
class Check(Generic[Subject]):
    """A function that passes by returning, and what a report says of it."""

    id: str  # Its group, a hyphen and its name.
    title: str
    cause: str  # What is usually wrong when it fails.
    # Checks that must pass first, so that one bug does not fail many checks.
    needs: tuple[str, ...]
    run: Body[Subject]

    @property
    def group(self) -> str:
        return self.id.partition("-")[0]


class Group(Generic[Subject]):
    """Collects the checks of one group, in the order in which they are written."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._checks: list[Check[Subject]] = []

    def __iter__(self) -> Iterator[Check[Subject]]:
        return iter(self._checks)

    def check(
        self, title: str, cause: str, needs: str = ""
    ) -> Callable[[Body[Subject]], Body[Subject]]:
        """A decorator that makes a function a check, named after it."""

        def add(run: Body[Subject]) -> Body[Subject]:
            id_ = f"{self._name}-{run.__name__.strip('_').replace('_', '-')}"
            self._checks.append(Check(id_, title, cause, tuple(needs.split()), run))
            return run

        return add


def with_needs(checks: Sequence[Check[Subject]], chosen: Collection[str]) -> list[Check[Subject]]:
    """The chosen checks and their prerequisites, with each prerequisite before its dependants."""
    wanted = set(chosen)
    for check in reversed(checks):
        if check.id in wanted:
            wanted.update(check.needs)
    return [check for check in checks if check.id in wanted]


@dataclass(frozen=True)
class Result:
    id: str
    group: str
    title: str
    passed: bool | None  # None when the check cannot tell.
    detail: str = ""


def passed(check: Check[Subject]) -> Result:
    return Result(check.id, check.group, check.title, True)


def undecided(check: Check[Subject], why: str) -> Result:
    return Result(check.id, check.group, check.title, None, why)


def failed(check: Check[Subject], failure: Failed, *evidence: str) -> Result:
    parts = str(failure), *evidence, f"Usual cause: {failure.cause or check.cause}"
    return Result(check.id, check.group, check.title, False, "\n".join(filter(None, parts)))


def blocked(check: Check[Subject], earlier: dict[str, Result]) -> Result | None:
    """The result of a check that is not worth running, because one that it needs did not pass."""
    for needed in check.needs:
        if (result := earlier[needed]).passed is None:
            return undecided(check, result.detail)
        if not result.passed:
            return undecided(check, f"Not run, because {needed} failed.")
    return None


@dataclass
class Report:
    """The results for one program. Their text is printable ASCII, whatever the program sent."""

    results: list[Result]
    notes: list[str] = field(default_factory=list)
    strict: bool = False

    def counts(self, result: Result) -> bool:
        return self.strict or result.group != ADVICE_GROUP

    @property
    def counted(self) -> list[Result]:
        return list(filter(self.counts, self.results))

    @property
    def succeeded(self) -> bool:
        return all(result.passed for result in self.counted)

    def total(self, outcome: bool | None, group: str | None = None) -> int:
        """How many counted checks had this outcome, or with `group`, how many of that group's."""
        results = [r for r in self.results if r.group == group] if group else self.counted
        return sum(result.passed is outcome for result in results)
