// Playing cards, drawn and spoken.

import { el, shape } from "../dom.js";

const STEM = "M11.4 13q0 6-3.4 9.5h8q-3.4-3.5-3.4-9.5z";
/** @param {number} x @param {number} y */
const leaf = (x, y) => `M${x - 4.7} ${y}a4.7 4.7 0 1 0 9.4 0a4.7 4.7 0 1 0-9.4 0z`;

/** @type {Record<string, {name: string, path: string}>} */
const SUITS = {
  C: {
    name: "clubs",
    path: `${leaf(12, 6.7)}${leaf(6.7, 13.8)}${leaf(17.3, 13.8)}M10 10v5h4v-5z${STEM}`,
  },
  D: { name: "diamonds", path: "M12 1q4 6 9 11q-5 5-9 11q-4-6-9-11q5-5 9-11z" },
  H: {
    name: "hearts",
    path: "M12 22C9 17 2 13 2 8a5.1 5.1 0 0 1 10-1.4A5.1 5.1 0 0 1 22 8c0 5-7 9-10 14z",
  },
  S: {
    name: "spades",
    path: `M12 1C9 6 2 9 2 13a5.1 5.1 0 0 0 10 1.4a5.1 5.1 0 0 0 10-1.4C22 9 15 6 12 1z${STEM}`,
  },
};
/** @type {Record<string, string>} */
const RANKS = { J: "jack", Q: "queen", K: "king", A: "ace" };

/** @param {string} card As the server writes it: 10H. */
export function cardName(card) {
  const rank = card.slice(0, -1);
  return `${RANKS[rank] ?? rank} of ${SUITS[card.slice(-1)].name}`;
}

/** @param {string} card */
export function cardSymbol(card) {
  return card.slice(0, -1) + "♣♦♥♠"["CDHS".indexOf(card.slice(-1))];
}

/** @param {string} card @param {"span" | "button"} [tag] */
export function drawCard(card, tag = "span") {
  const suit = SUITS[card.slice(-1)];
  const attributes = {
    class: `card ${suit.name}`,
    "aria-label": cardName(card),
    "data-card": card,
    ...(tag === "span" ? { role: "img" } : { type: "button" }),
  };
  const corner = el("span", "corner", card.slice(0, -1), shape(suit.path, "pip"));
  return el(tag, attributes, corner, shape(suit.path, "pip big"));
}
