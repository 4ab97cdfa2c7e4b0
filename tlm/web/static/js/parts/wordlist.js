// A titled list of words, which may be tens of thousands long.

/** @import {Child} from "../dom.js" */
import { button, el, keyed, setText } from "../dom.js";
import { oneTabStop, wordButton } from "./define.js";

const PAGE = 200;

/** @param {string} kind @param {string} [empty] Shown for no words. Without it, nothing is. */
export function wordList(kind, empty) {
  const heading = el("h2", "label");
  const list = el("ul", "words");
  const none = el("p", "soft", empty ?? "");
  const more = button("Show more", () => {
    limit *= 4;
    redraw();
  });
  const root = el("section", `wordlist ${kind}`, heading, list, none, more);
  root.hidden = true;
  let limit = PAGE;
  let redraw = () => {};

  /**
   * @param {string} title
   * @param {string[]} words
   * @param {(word: string) => Child[]} draw
   * @param {string} [variant] Changes when a word that stays must be drawn anew.
   */
  function update(title, words, draw, variant = "") {
    if (!words.length) limit = PAGE;
    redraw = () => {
      const keys = words.slice(0, limit).map((word) => `${variant} ${word}`);
      keyed(list, keys, (_, at) => el("li", {}, wordButton(words[at], "", ...draw(words[at]))));
      oneTabStop(list);
      more.hidden = words.length <= limit;
    };
    redraw();
    setText(heading, title);
    root.hidden = !words.length && !empty;
    none.hidden = words.length > 0;
  }

  return { root, update };
}
