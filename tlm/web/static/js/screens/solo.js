// Three Letter Match, alone.

/** @import {Router} from "../router.js" */
/** @import {Session} from "../session.js" */
/** @import {MatchView, Screen} from "../types.js" */
import { button, el, fill, form, letterBox, setText, submitButton } from "../dom.js";
import { gameTitle } from "../games.js";
import { confirmThat } from "../parts/dialog.js";
import { guessBox } from "../parts/guess.js";
import { lit, tiles } from "../parts/letters.js";
import { announce, toast } from "../parts/notices.js";
import { showRules } from "../parts/rules.js";
import { wordList } from "../parts/wordlist.js";
import { plural, refusal } from "../wording.js";

/** @param {Session} session @param {Router} router @returns {Screen<MatchView>} */
export function soloScreen(session, router) {
  const letters = el("div");
  const guess = guessBox(play, () => session.view);
  const next = button("Next letters", suggest, "primary");
  const found = wordList("found", "Words that you find gather here.");
  const missed = wordList("missed");
  const rare = wordList("missed rare");
  const showRare = button("", () => {
    if (answers) answers.withRare = true;
    redraw();
    rare.root.querySelector("button")?.focus();
  });
  const offerRare = el("div", "row", showRare);
  const score = el("b", "total");
  const own = letterBox({ id: "own", maxlength: "3", required: "", placeholder: "abc" });
  const reveal = button("Show the answers", list);
  const rules = button("Rules", () => showRules(session, "tlm"), "quiet");
  const leave = el("a", { class: "button quiet", href: "#" }, "Leave");
  const task = el("p", "task");
  const race = button("Race a bot", () => router.start(["NEW TLM private", "BOT", "START"]));
  const root = el(
    "div",
    "room",
    el("div", "bar", el("h1", {}, gameTitle("tlm")), el("div", "row", rules, leave)),
    el(
      "div",
      "stage panel",
      el("div", "arena", task, letters, guess.root, next),
      found.root,
      missed.root,
      offerRare,
      rare.root,
    ),
    el(
      "div",
      "side",
      el("section", "panel tally", el("h2", "label", "Score"), score),
      el(
        "section",
        "panel stack",
        el("label", { class: "label", for: "own" }, "Choose your own letters"),
        form("joined", () => choose(own.value), own, submitButton("Set", "")),
        el("div", "ways", button("Surprise me", suggest), reveal),
        el("div", "ways", button("New game", again), race),
      ),
    ),
  );
  /** @type {{substring: string, words: string[], common: Set<string>, withRare: boolean} | null} */
  let answers = null;
  let substring = "";
  let suggesting = false;

  /** A solo game has no pushes, so STATE follows each move. @param {string} line */
  async function play(line) {
    await session.ensureName();
    const [reply] = await Promise.all([session.send(line), session.send("STATE")]);
    return reply;
  }

  /** @param {string} typed */
  async function choose(typed) {
    const reply = await play(`SET ${typed.trim() || "?"}`);
    if (!reply.ok) return toast(refusal(reply));
    own.value = "";
    guess.input.focus();
  }

  async function suggest() {
    if (suggesting) return;
    suggesting = true;
    let reply = await session.send("SUGGEST");
    if (reply.ok) reply = await play(`SET ${reply.substring}`);
    suggesting = false;
    if (reply.ok) guess.input.focus();
    else toast(refusal(reply));
  }

  async function list() {
    const asked = substring;
    const reply = await play("LIST");
    if (!reply.words) return toast(refusal(reply));
    const { words, common } = reply;
    answers = { substring: asked, words, common: new Set(common), withRare: false };
    announce(`The round is over. ${plural(reply.words.length, "word")} fit.`);
    redraw();
    next.focus();
  }

  function redraw() {
    if (session.view && !session.view.room) update(/** @type {MatchView} */ (session.view));
  }

  async function again() {
    const points = plural(Number(score.textContent), "point");
    const text = `This one ends on ${points}, and the next starts from nothing.`;
    if (!(await confirmThat("Start a new game?", text, "Start afresh", "Keep playing"))) return;
    const reply = await play("AGAIN");
    toast(reply.ok ? `That game ended on ${plural(reply.score ?? 0, "point")}.` : refusal(reply));
  }

  /** @param {MatchView} view */
  function update(view) {
    document.title = gameTitle("tlm");
    if (!view.substring) suggest();
    if (view.substring !== substring) {
      substring = view.substring ?? "";
      fill(letters, tiles(substring || "???", "The letters"));
      guess.say("");
      guess.input.value = ""; // It was meant for the last letters, and would cost a point.
      if (substring) announce(`Find words that contain ${[...substring].join(" ")}.`);
    }
    const draw = (/** @type {string} */ word) => lit(word, substring);
    const shown = view.listed && answers?.substring === substring; // A reload forgets them.
    const all = shown && answers ? answers.words : [];
    const yours = new Set(view.found);
    const rest = all.filter((word) => !yours.has(word)).sort((a, b) => a.length - b.length);
    found.update(`${plural(view.found.length, "word")} found`, view.found, draw, substring);
    const usual = rest.filter((word) => answers?.common.has(word));
    const others = rest.filter((word) => !answers?.common.has(word));
    const rarer = plural(others.length, "rarer word");
    missed.update(`${plural(usual.length, "common word")} not found`, usual, draw, substring);
    rare.update(rarer, answers?.withRare ? others : [], draw, substring);
    setText(showRare, `Show ${rarer}`);
    offerRare.hidden = !others.length || !rare.root.hidden;
    setText(task, view.listed ? "The round is over for" : "Find words that contain");
    setText(score, String(view.players[0].score));
    guess.root.hidden = view.listed;
    next.hidden = !view.listed;
    reveal.hidden = !substring || shown;
  }

  return { root, update, focus: () => (next.hidden ? guess.input : next).focus() };
}
