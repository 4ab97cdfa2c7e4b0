"""The page asks for patches, and makes the same views from them as the server has."""

import json

from tests.browser.entering import take_over, unique
from tests.browser.site import expect
from tlm import patches

APPLY = """async (cases) => {
    const {applyPatch} = await import("./js/patch.js");
    return JSON.stringify(JSON.parse(cases).map(([old, patch]) => [applyPatch(old, patch), old]));
}"""
VIEWS = [
    {"hand": ["2C", "3C", "4C"], "a/b~1": {"": 1, "0": [[1], [2]]}},
    {"hand": ["2C", "4C"], "a/b~1": {"": None, "0": [[1], [2, [3]]]}, "new": {"x": False}},
    {"hand": ["2C", "QS", "4C"], "a/b~1": {"0": [[0], [2, [3]]], "-": 5}},
    {"hand": [], "a/b~1": 0},
]


def test_a_patch_makes_the_new_view_and_leaves_the_old_one_alone(site):
    pairs = [(old, new) for old in VIEWS for new in VIEWS]
    cases = [(old, patches.diff(old, new)) for old, new in pairs]
    assert {step["op"] for _, patch in cases for step in patch} == {"add", "remove", "replace"}
    results = json.loads(site.visit().evaluate(APPLY, json.dumps(cases)))
    assert results == [[new, old] for old, new in pairs]


def test_a_race_is_drawn_from_patches(site):
    ann, browser, frames = site.netcat("Ann"), site.browser(), []
    browser.on(
        "page",
        lambda page: page.on(
            "websocket", lambda ws: ws.on("framereceived", lambda line: frames.append(line))
        ),
    )
    page = site.visit(browser=browser)
    take_over(site, page, unique("Bob"), f"JOIN {ann.ask('NEW TLM substring=ate')['room']}")
    ann.ask("START")
    for word in ("late", "crater"):
        ann.ask(f"SUBMIT {word}")
    expect(page.get_by_role("listitem").filter(has_text="crater").first).to_be_visible()
    expect(page.get_by_text("2 words taken")).to_be_visible()
    guesses = [push for push in map(json.loads, frames) if push.get("event") == "guessed"]
    assert [("patch" in push, "view" in push) for push in guesses] == [(True, False)] * 2
