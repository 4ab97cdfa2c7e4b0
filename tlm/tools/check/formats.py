"""A report as text, as JSON, and as Gradescope's results.json."""

import json
import textwrap
from collections.abc import Callable
from itertools import groupby

from tlm.messages import plural
from tlm.tools.check.results import Report, Result

WIDTH = 100


def _mark(report: Report, result: Result) -> str:
    if result.passed is None:
        return "?"
    return "ok" if result.passed else "FAIL" if report.counts(result) else "advice"


def summary(report: Report) -> str:
    if not report.counted:
        return "No check counts."
    text = f"{report.total(True)} of {plural(len(report.counted), 'check')} passed"
    if failures := report.total(False):
        text += f", {failures} failed"
    if unknown := report.total(None):
        text += f", {unknown} could not be judged"
    return text + "."


def _indented(detail: str) -> list[str]:
    """Sentences are wrapped. Lines of evidence, which are indented already, stay whole."""
    lines = []
    for line in detail.splitlines():
        lines += [line] if line.startswith(" ") else textwrap.wrap(line, WIDTH - 10)
    return [" " * 9 + line for line in lines]


def as_text(report: Report) -> str:
    lines, last_detail = [], ""
    for group, results in groupby(report.results, lambda result: result.group):
        lines.append(group)
        for result in results:
            lines.append(f"  {_mark(report, result):<6} {result.title} [{result.id}]")
            if result.detail and result.detail != last_detail:  # One reason can hold for many.
                lines += [*_indented(result.detail), ""]
            last_detail = result.detail
    has_advice = any(not (report.counts(result) or result.passed) for result in report.results)
    notes = report.notes + ["Wording is only advice. With --strict it counts."] * has_advice
    return "\n".join([*lines, *[""] * bool(lines and lines[-1]), *notes, summary(report)]) + "\n"


def as_json(report: Report) -> str:
    checks = [
        {
            "id": result.id,
            "group": result.group,
            "passed": result.passed,
            "detail": result.detail,
            "title": result.title,
            "counts": report.counts(result),
        }
        for result in report.results
    ]
    return json.dumps({"checks": checks, "notes": report.notes}, indent=2) + "\n"


def as_gradescope(report: Report) -> str:
    """A point for each check that counts. One that could not be judged is left for a person."""
    tests = []
    for result in report.results:
        worth = int(report.counts(result))
        lead = {"?": "Could not be judged. ", "advice": "Advice only. "}
        test = {
            "name": f"{result.id}: {result.title}",
            "score": worth if result.passed else 0,
            "max_score": worth,
            "output": lead.get(_mark(report, result), "") + result.detail,
            "tags": [result.group],
        }
        tests.append(test | ({"status": "passed" if result.passed else "failed"} if worth else {}))
    document = {
        "score": report.total(True),
        "output": "\n".join([*report.notes, summary(report)]),
        # As plain text, so that nothing from a student's program becomes HTML.
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "tests": tests,
    }
    return json.dumps(document, indent=2) + "\n"


FORMATS: dict[str, Callable[[Report], str]] = {
    "text": as_text,
    "json": as_json,
    "gradescope": as_gradescope,
}
