// Word Chain.

/** @import {Session} from "../session.js" */
/** @import {ChainView, Push, Screen} from "../types.js" */
import { el, fill, keyed, setText } from "../dom.js";
import { clock } from "../parts/clock.js";
import { oneTabStop, wordButton } from "../parts/define.js";
import { guessBox } from "../parts/guess.js";
import { link, tiles } from "../parts/letters.js";
import { announce } from "../parts/notices.js";
import { nameOf, partsOf, plural } from "../wording.js";

const SHOWN = 60;

/** @param {Session} session @returns {Screen<ChainView>} */
export function chainScreen(session) {
  const whose = el("h2", "turn");
  const task = el("p", "task");
  const letter = el("div", "handover");
  const countdown = clock(session);
  const guess = guessBox((line) => session.send(line), () => session.view);
  const news = el("p", "news soft");
  const heading = el("h2", "label");
  const chain = el("ol", "chain");
  const arena = el("div", "arena", countdown.root, el("div", {}, whose, task), letter, guess.root);
  const root = el("div", "panel stage", arena, news, el("section", "wordlist", heading, chain));
  let prompt = "";

  /** @param {ChainView} view */
  function update(view) {
    const playing = view.phase === "playing";
    const mine = playing && view.turn === view.you;
    if (mine) guess.retract("not_your_turn");
    const title = mine ? "Your turn" : `${nameOf(view, view.turn)}’s turn`;
    const need = view.letter ? `Start with ${view.letter.toUpperCase()}` : "Any word will do";
    setText(whose, title);
    setText(task, need);
    const now = `${view.turn} ${view.chain.length}`;
    if (playing && now !== prompt) {
      const stem = view.letter && view.last_word?.slice(0, -1);
      fill(letter, stem ? el("span", "stem", stem) : null, tiles(view.letter ?? "?", "Letter"));
      queueMicrotask(() => announce(`${title}. ${need}.`)); // After the move that led to it.
    }
    prompt = now;
    arena.hidden = news.hidden = !playing;
    root.classList.toggle("mine", mine);
    guess.root.hidden = view.you === null;
    guess.input.placeholder = mine ? need : "Wait for your turn";
    countdown.update(playing, view.options.seconds);
    const { target, even } = view.options;
    const goal = even
      ? `highest score wins, once someone has ${target} and all have had as many turns`
      : `first to ${target}`;
    setText(heading, `${plural(view.chain.length, "word")} in the chain · ${goal}`);
    const words = view.chain.slice(-SHOWN);
    keyed(chain, words, (word) => el("li", {}, wordButton(word, "link", ...link(word))));
    oneTabStop(chain);
  }

  /** @param {Push} push */
  function hear(push) {
    for (const { event, seat, text } of partsOf(push, "played", "missed", "timed_out")) {
      // The player's own word is shown by its verdict, which is cleared when their time runs out.
      const own = seat === push.view?.you;
      if (own && event === "timed_out") guess.say("");
      const told = own && event !== "timed_out" ? "" : text;
      setText(news, told);
      announce(told);
    }
  }

  return { root, update, hear, focus: () => guess.input.focus() };
}
