// Letters as tiles, and words with some of their letters lit.

import { el } from "../dom.js";

/** @param {string} letters @param {string} label What the letters are, for a screen reader. */
export function tiles(letters, label) {
  const spelt = `${label}: ${[...letters.toUpperCase()].join(" ")}`;
  const each = [...letters].map((letter) => el("span", "tile", letter));
  return el("div", { class: "tiles", role: "img", "aria-label": spelt }, ...each);
}

/** @param {string} word @param {string} part */
export function lit(word, part) {
  const pieces = word.split(part);
  return pieces.flatMap((piece, index) => (index ? [el("mark", {}, part), piece] : [piece]));
}

/** A Spelling Bee word, lit if it has every letter. @param {string} word */
export function markPangram(word, /** @type {string[]} */ letters) {
  if (!letters.every((letter) => word.includes(letter))) return [word];
  return [el("mark", "pangram", word), el("span", "unseen", ", a pangram")];
}

/** A word of the chain, with the letters that link it lit. @param {string} word */
export function link(word) {
  const last = word.length > 1 ? el("mark", {}, word.slice(-1)) : "";
  return [el("mark", {}, word[0]), word.slice(1, -1), last];
}
