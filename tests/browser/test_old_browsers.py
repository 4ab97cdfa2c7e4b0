"""The oldest browsers that the page supports, and those that are older still."""

import json
import subprocess

import pytest

from tests.browser.site import expect
from tests.live.processes import ROOT

TOOLS = ROOT / "tests/javascript"
TOO_NEW = {
    "lookbehind.js": "export const found = /(?<=a)b/;",
    "lookbehind-in-a-string.js": 'export const found = new RegExp("(?<!a)b");',
    "static-block.js": "export class Some { static {} }",
    "unicode-sets.js": "export const found = /a/v;",
    "global.js": "requestIdleCallback(() => 1);",
    "aria.js": 'document.body.ariaLabel = "page";',
    "start.js": "document.onload = () => 1;",
    "mix.css": "p { color: color-mix(in srgb, red, blue); }",
    "nesting.css": "p { b { color: red; } }",
    "container.css": "@container (min-width: 1px) { p { color: red; } }",
    "unit.css": "p { height: 100dvh; }",
    "range.css": "@media (width < 1px) { p { color: red; } }",
}


def run_tool(name, *arguments, folder):
    program = TOOLS / "node_modules/.bin" / name
    if not program.exists():
        pytest.skip(f"needs {name}: run npm --prefix tests/javascript ci")
    command = [program, *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False).stdout


def test_the_linter_refuses_what_the_oldest_browsers_lack(tmp_path):
    fine = {"fine.js": "export const last = [1].at(-1);", "fine.css": "p { translate: 1px; }"}
    for name, source in (TOO_NEW | fine).items():
        (tmp_path / name).write_text(source)
    config = TOOLS / "eslint.config.js"
    report = json.loads(run_tool("eslint", "-c", config, "-f", "json", ".", folder=tmp_path))
    refused = {file["filePath"].rpartition("/")[2] for file in report if file["errorCount"]}
    assert refused == set(TOO_NEW)


def test_the_type_check_refuses_newer_methods(tmp_path):
    (tmp_path / "newer.js").write_text(
        "[1].toReversed(); AbortSignal.timeout(1); document.body.checkVisibility();"
    )
    config = {"extends": str(TOOLS / "tsconfig.json"), "include": ["newer.js"]}
    (tmp_path / "tsconfig.json").write_text(json.dumps(config))
    report = run_tool("tsc", folder=tmp_path)
    for method in ("toReversed", "timeout", "checkVisibility"):
        assert f"'{method}' does not exist" in report


def test_an_older_browser_is_told_and_takes_no_seat(site):
    ann = site.netcat("Ann")
    page = site.browser().new_page()
    page.add_init_script("delete window.HTMLDialogElement")
    page.goto(f"{site.url}#{ann.ask('NEW CHAIN')['room']}")
    expect(page.get_by_text("This browser is too old")).to_contain_text("Safari 15.4")
    expect(page.locator("script[type=module]")).to_have_count(0)
    assert len(ann.view["players"]) == 1
    expect(site.visit().get_by_text("This browser is too old")).to_be_hidden()
