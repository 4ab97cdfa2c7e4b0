// Spelling Bee.

/** @import {Router} from "../router.js" */
/** @import {Session} from "../session.js" */
/** @import {BeeView, Push, Screen} from "../types.js" */
import { button, el, fill, setText } from "../dom.js";
import { clock } from "../parts/clock.js";
import { dayName, showAnswers, showShare, whenDayTurns } from "../parts/daily.js";
import { confirmThat } from "../parts/dialog.js";
import { guessBox } from "../parts/guess.js";
import { hints } from "../parts/hints.js";
import { honeycomb } from "../parts/honeycomb.js";
import { markPangram } from "../parts/letters.js";
import { announce, toast } from "../parts/notices.js";
import { wordList } from "../parts/wordlist.js";
import { partsOf, plural, refusal } from "../wording.js";

/** @param {Session} session @param {Router} router @returns {Screen<BeeView>} */
export function beeScreen(session, router) {
  const guess = guessBox((line) => session.send(line), () => session.view);
  const { input } = guess;
  const comb = honeycomb((letter) => edit(input.value + letter));
  const erase = button("Delete", () => edit(input.value.slice(0, -1)));
  const keys = el("div", "ways", erase, button("Shuffle", comb.shuffle));
  const countdown = clock(session);
  const progress = rankProgress(countdown.root);
  const found = wordList("found", "Words gather here as they are found.");
  const veil = el("p", "soft", "These are today’s letters, so spectators see no words.");
  const missed = wordList("missed");
  const news = el("p", "news soft");
  const help = hints(session);
  const giveUp = button("Show the answers", reveal);
  const share = button("Share", () => showShare(session, ""));
  const yesterday = button("Yesterday’s answers", () => showAnswers(session, "yesterday"));
  const calendar = el("a", "button", "Calendar");
  const today = button("Today’s puzzle", () => router.start(["NEW BEE daily"]), "primary");
  const late = el("p", "soft", "This puzzle’s day is over: new points are not for its board.");
  const peek = button("Answers", () => showAnswers(session, String(session.view?.options.date)));
  const more = el("div", "row", today, giveUp, peek, share, yesterday, calendar);
  const root = el(
    "div",
    "bee panel",
    progress.root,
    el("div", "hive", guess.root, comb.root, keys),
    el("div", "stack", found.root, veil, news, missed.root, help.root, late, more),
  );

  whenDayTurns(session, root, () => session.send("STATE"));
  keys.addEventListener("mousedown", (event) => event.preventDefault());
  input.addEventListener("keydown", (event) => {
    if (event.key !== " ") return;
    event.preventDefault();
    comb.shuffle();
  });

  /** @param {string} word */
  function edit(word) {
    input.value = word;
    // Enter must now send the word, and not press whatever had the focus before the click.
    const focused = document.activeElement;
    if (focused === input || comb.root.contains(focused) || keys.contains(focused)) return;
    if (focused instanceof HTMLElement) focused.blur();
    focus();
  }

  async function reveal() {
    const text = "That ends this puzzle for everyone in the room.";
    if (!(await confirmThat("Show the answers?", text, "End the puzzle", "Keep looking"))) return;
    const reply = await session.send("REVEAL");
    if (!reply.ok) toast(refusal(reply));
  }

  /** @param {BeeView} view */
  function update(view) {
    const playing = view.phase === "playing" && view.you !== null;
    comb.update(view.letters, view.center);
    comb.root.classList.toggle("still", !playing);
    guess.root.hidden = keys.hidden = !playing;
    giveUp.hidden = view.phase !== "playing" || !view.hosting || view.daily_secret;
    share.hidden = view.you === null || !view.found_count || Boolean(view.table);
    calendar.hidden = !view.options.date || view.you === null;
    calendar.href = `#/daily/${view.options.date}`;
    yesterday.hidden = calendar.hidden || !view.daily_secret;
    today.hidden = calendar.hidden || view.daily_secret;
    late.hidden = today.hidden || !playing;
    peek.hidden = late.hidden || !giveUp.hidden;
    veil.hidden = !view.veiled;
    progress.update(view);
    countdown.update(view.phase === "playing", view.options.seconds);
    progress.root.classList.toggle("timed", !countdown.root.hidden);
    help.update(view);

    const draw = (/** @type {string} */ word) => markPangram(word, view.letters);
    found.update(`${plural(view.found_count, "word")} found`, [...view.found].reverse(), draw);
    found.root.hidden = view.veiled || (view.phase === "over" && !view.found_count);
    const rest = view.answers.filter((word) => !view.found.includes(word));
    missed.update(`${rest.length} not found`, rest, draw);
  }

  /** @param {Push} push */
  function hear(push) {
    for (const { seat, text } of partsOf(push, "found")) {
      const told = seat === push.view?.you ? "" : text;
      setText(news, told);
      announce(told);
    }
  }

  function focus() {
    // On a touch screen the honeycomb is the keyboard, and the system's keyboard would cover it.
    if (!matchMedia("(pointer: coarse)").matches) input.focus();
  }

  return { root, update, hear, focus };
}

/** @param {HTMLElement} countdown */
function rankProgress(countdown) {
  const rank = el("h2");
  const next = el("p", "soft");
  const day = el("p", "label");
  const track = el("div", { class: "track", role: "progressbar", "aria-label": "Rank" });
  const root = el("div", "ranks", el("div", "row", rank, next, day), countdown, track);

  /** @param {BeeView} view */
  function update(view) {
    const ranks = Object.entries(view.ranks);
    const reached = ranks.findIndex(([name]) => name === view.rank);
    const ahead = ranks.find(([, least]) => least > view.score);
    const rest = ahead ? `${ahead[1] - view.score} more for ${ahead[0]}` : "the top rank";
    const summary = `${plural(view.score, "point")}, ${rest}`;
    setText(rank, view.rank);
    setText(next, summary);
    const { date } = view.options;
    setText(day, date ? `Daily · ${dayName(String(date), { dateStyle: "medium" })}` : "");
    track.setAttribute("aria-valuemax", String(view.max_score));
    track.setAttribute("aria-valuenow", String(Math.min(view.score, view.max_score)));
    track.setAttribute("aria-valuetext", `${view.rank}: ${summary}`);
    track.style.setProperty("--progress", String(reached / (ranks.length - 1)));
    const steps = ranks.map(([name, least], index) => {
      const kind = index === reached ? "here" : index < reached ? "passed" : "";
      const label = index === reached && String(view.score);
      return el("span", { class: kind, title: `${name}: ${least}` }, label);
    });
    fill(track, ...steps);
  }

  return { root, update };
}
