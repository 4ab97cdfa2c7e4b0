// Three Letter Match as a race.

/** @import {Session} from "../session.js" */
/** @import {MatchView, Push, Screen} from "../types.js" */
import { el, fill, setText } from "../dom.js";
import { clock } from "../parts/clock.js";
import { guessBox } from "../parts/guess.js";
import { lit, tiles } from "../parts/letters.js";
import { announce } from "../parts/notices.js";
import { wordList } from "../parts/wordlist.js";
import { partsOf, plural } from "../wording.js";

/** @param {Session} session @returns {Screen<MatchView>} */
export function raceScreen(session) {
  const round = el("p", "label");
  const task = el("p", "task");
  const letters = el("div");
  const countdown = clock(session);
  const guess = guessBox((line) => session.send(line), () => session.view);
  const news = el("p", "news soft");
  const found = wordList("found", "A word goes to whoever finds it first.");
  const missed = wordList("missed");
  const arena = el("div", "arena", countdown.root, el("div", {}, round, task), letters, guess.root);
  const root = el("div", "panel stage", arena, news, found.root, missed.root);
  let shownRound = 0;
  let wasListed = false;

  /** @param {MatchView} view */
  function update(view) {
    const substring = view.substring ?? "";
    const draw = (/** @type {string} */ word) => lit(word, substring);
    // In a tournament, a round is the whole game.
    const title = `${view.table ? "Set" : "Round"} ${view.round} of ${view.options.rounds}`;
    if (view.round !== shownRound || view.listed !== wasListed) guess.endRound();
    wasListed = view.listed;
    if (view.round !== shownRound) {
      shownRound = view.round ?? 0;
      fill(letters, tiles(substring, "The letters"));
      guess.say("");
      setText(news, "");
      if (!view.listed) announce(`${title}. Find words that contain ${[...substring].join(" ")}.`);
    }
    setText(round, title);
    setText(task, view.listed ? "Time is up for" : "Find words that contain");
    countdown.update(view.phase === "playing" && !view.listed, view.options.seconds);
    guess.root.hidden = view.you === null || view.phase === "over";
    news.hidden = view.phase === "over";
    const latestFirst = [...view.found].reverse();
    found.update(`${plural(view.found.length, "word")} taken`, latestFirst, draw, title);
    // The pause between rounds is too short to read these, so they stay through the next.
    if (view.listed) missed.update(`Missed in round ${view.round}`, view.missed ?? [], draw, title);
  }

  /** @param {Push} push */
  function hear(push) {
    for (const { seat, text } of partsOf(push, "guessed")) {
      if (seat !== push.view?.you) setText(news, text);
    }
    for (const { text } of partsOf(push, "round_ended")) announce(text);
  }

  return { root, update, hear, focus: () => guess.input.focus() };
}
