"""`check class`: builds and checks every student's folder, and writes the results."""

from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from tlm.extras import requiring
from tlm.messages import plural
from tlm.sheets.text import Cell, write_csv
from tlm.tools import output
from tlm.tools.check.formats import as_text, summary
from tlm.tools.check.program import Launcher
from tlm.tools.check.results import Report
from tlm.tools.console import Misuse, one_line, say

BUILD_SECONDS = 120
_NOT_STUDENTS = ("__MACOSX", "__pycache__")
_ARCHIVES = (".zip", ".tar", ".gz", ".tgz", ".7z", ".rar")
_OUTCOMES = {True: "pass", False: "FAIL", None: "cannot tell"}


@dataclass(frozen=True)
class Part:
    """One program that each student hands in: the server or the client."""

    command: str
    check_ids: Sequence[str]
    counted: int  # How many of those count.
    run: Callable[[Path], Awaitable[Report]]


@dataclass
class Submission:
    """One student's results."""

    name: str
    build_problem: str = ""
    reports: dict[str, Report] = field(default_factory=dict)  # By part.

    @property
    def succeeded(self) -> bool:
        return not self.build_problem and all(r.succeeded for r in self.reports.values())


def _entries(folder: Path) -> list[Path]:
    visible = (path for path in folder.iterdir() if not path.name.startswith("."))
    entries = (path for path in visible if path.name not in _NOT_STUDENTS)
    return sorted(entries, key=lambda path: (path.name.casefold(), path.name))


class ClassRun:
    """Checks one student at a time, because many students' programs have the same fixed port."""

    def __init__(
        self, parts: Mapping[str, Part], build: str | None, results: Path, sheet_format: str
    ) -> None:
        self._parts, self._build, self._results = parts, build, results
        self._sheet = results / f"results.{sheet_format}"
        if sheet_format == "xlsx":
            with requiring("xlsx", "--format xlsx"):
                # Import it now, so that a missing extra fails before the first student.
                import tlm.sheets.xlsx  # noqa: F401

    def find_students(self, folder: Path) -> list[Path]:
        try:
            entries = _entries(folder)
        except OSError as error:
            raise Misuse(f"Cannot read the folder {folder}: {error.strerror}.") from None
        for archive in (path for path in entries if path.suffix.lower() in _ARCHIVES):
            if not (folder / archive.name.partition(".")[0]).is_dir():
                say(f"{archive.name} is left out. Unpack it into a folder of its own.")
        students = [p for p in entries if p.is_dir() and p.resolve() != self._results.resolve()]
        if not students:
            raise Misuse(f"{folder} has no subfolders. Give each student's work one of its own.")
        return students

    async def run(self, launcher: Launcher, students: Sequence[Path]) -> bool:
        """Returns whether everyone passed."""
        done: list[Submission] = []
        self._write_sheet(done)  # A folder that cannot be written is found out at once.
        for number, student in enumerate(students, 1):
            done.append(submission := await self._check(launcher, student))
            # After each student, so that a run that is interrupted keeps what it has.
            self._write_report(submission)
            self._write_sheet(done)
            outcomes = [f"{part}: {summary(r)}" for part, r in submission.reports.items()]
            outcome = " ".join([*submission.build_problem.splitlines()[:1], *outcomes])
            say(f"[{number}/{len(students)}] {submission.name}: {outcome}")
        say(f"Wrote {self._sheet}, and {plural(len(done), 'report')} beside it.")
        return all(submission.succeeded for submission in done)

    async def _check(self, launcher: Launcher, student: Path) -> Submission:
        submission = Submission(student.name)
        try:
            folder = self._working_folder(student)
        except OSError as error:
            submission.build_problem = f"The folder cannot be read: {error.strerror}."
            return submission
        if self._build:
            program = launcher.start(f"exec </dev/null; {self._build}", folder)
            has_ended = await program.wait(BUILD_SECONDS)
            if program.status != 0:
                end = program.describe_end() if has_ended else f"took over {BUILD_SECONDS} seconds"
                submission.build_problem = f"The build {end}.\n{program.last_output()}"
            await program.stop()
        for name, part in self._parts.items():  # A failed build may still have made one program.
            submission.reports[name] = await part.run(folder)
        return submission

    def _working_folder(self, folder: Path) -> Path:
        """Descend into the single folder that an archive often adds, unless a command names it."""
        commands = " ".join([self._build or "", *(part.command for part in self._parts.values())])
        entries = _entries(folder)
        if len(entries) == 1 and entries[0].is_dir() and not entries[0].is_symlink():
            name = entries[0].name
            if f"{name}/" not in commands and f" {name} " not in f"{commands} ".replace(";", " "):
                return self._working_folder(entries[0])
        return folder

    def _write_report(self, submission: Submission) -> None:
        texts = [f"The {part}\n\n{as_text(report)}" for part, report in submission.reports.items()]
        problem = [submission.build_problem, ""] if submission.build_problem else []
        text = "\n".join([one_line(submission.name), "", *problem, *texts])
        path = self._results / f"{submission.name}.txt"
        with output.writing_to(str(path)), output.replacing(path) as draft:
            draft.write_text(text, "utf-8")

    def _write_sheet(self, done: Sequence[Submission]) -> None:
        columns = ["student", "passed", "failed", "cannot_tell", "out_of", "problem"]
        for name, part in self._parts.items():
            columns += [id_ if name == "server" else f"{name}:{id_}" for id_ in part.check_ids]
        rows = [list(self._row(submission)) for submission in done]
        with output.writing_to(str(self._sheet)):
            self._results.mkdir(parents=True, exist_ok=True)
            with output.replacing(self._sheet) as draft:
                if self._sheet.suffix == ".xlsx":
                    from tlm.sheets.xlsx import write_xlsx

                    with draft.open("wb") as book:
                        write_xlsx(book, "Results", columns, rows)
                else:  # With a byte-order mark, or Excel would misread accents in names.
                    with draft.open("w", encoding="utf-8-sig", newline="") as text:
                        write_csv(text, columns, rows)

    def _row(self, submission: Submission) -> Iterator[Cell]:
        reports = submission.reports.values()
        yield one_line(submission.name)
        yield from (sum(report.total(outcome) for report in reports) for outcome in _OUTCOMES)
        yield sum(part.counted for part in self._parts.values())
        problem = submission.build_problem.splitlines()
        yield " ".join(problem[:1] + [line.lstrip(" |") for line in problem[2:][-1:]])
        for name, part in self._parts.items():
            if report := submission.reports.get(name):
                for result in report.results:
                    is_advice = result.passed is False and not report.counts(result)
                    yield "advice" if is_advice else _OUTCOMES[result.passed]
            else:
                yield from [None] * len(part.check_ids)
