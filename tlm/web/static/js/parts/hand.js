// The player's cards: one tab stop, with the arrow keys moving along it.

/** @import {HeartsView} from "../types.js" */
import { el, keyed } from "../dom.js";
import { cardName, drawCard } from "./cards.js";

/** @param {(card: string) => void} choose */
export function hand(choose) {
  const root = el("div", { class: "hand", role: "toolbar", "aria-label": "Your hand" });
  root.tabIndex = -1; // Holds the focus when there is no card to hold it.
  /** @type {HTMLElement[]} */
  let cards = [];
  let cursor = 0;
  let wasAsked = false;

  /** @param {number} index @param {boolean} focus */
  function point(index, focus) {
    cursor = Math.max(0, Math.min(cards.length - 1, index));
    cards.forEach((card, place) => (card.tabIndex = place === cursor ? 0 : -1));
    if (focus) (cards[cursor] ?? root).focus({ preventScroll: true });
  }

  root.addEventListener("keydown", (event) => {
    const count = cards.length;
    /** @type {Record<string, number>} */
    const targets = {
      ArrowLeft: (cursor + count - 1) % count,
      ArrowRight: (cursor + 1) % count,
      Home: 0,
      End: count - 1,
    };
    if (event.key in targets && count && !event.altKey && !event.metaKey) {
      event.preventDefault();
      point(targets[event.key], true);
    }
  });

  /** @param {string} card */
  function make(card) {
    const node = drawCard(card, "button");
    node.addEventListener("click", () => choose(card));
    node.addEventListener("focus", () => point(cards.indexOf(node), false));
    return node;
  }

  /**
   * @param {HeartsView} view @param {Set<string>} chosen The cards picked for the pass.
   * @param {string[]} advised
   */
  function update(view, chosen, advised) {
    const focused = root.contains(document.activeElement);
    const pointedAt = cards[cursor];
    const asked = view.legal.length > 0;
    const nodes = keyed(root, view.hand, make);
    for (const [card, node] of nodes) {
      const fresh = view.tricks.length === 0 && view.received.includes(card);
      node.setAttribute("aria-disabled", String(!view.to_pass && !view.legal.includes(card)));
      node.setAttribute("aria-label", cardName(card) + (fresh ? ", passed to you" : ""));
      if (view.to_pass) node.setAttribute("aria-pressed", String(chosen.has(card)));
      else node.removeAttribute("aria-pressed");
      node.classList.toggle("dimmed", asked && !view.legal.includes(card));
      node.classList.toggle("legal", view.legal.includes(card));
      node.classList.toggle("given", view.passing.length > 0 && view.passed.includes(card));
      node.classList.toggle("fresh", fresh);
      node.classList.toggle("advised", advised.includes(card));
    }
    cards = [...nodes.values()];
    let index = cards.includes(pointedAt) ? cards.indexOf(pointedAt) : cursor;
    if (asked && !wasAsked && !view.legal.includes(view.hand[index])) {
      index = view.hand.findIndex((card) => view.legal.includes(card));
    }
    wasAsked = asked;
    point(index, focused);
  }

  return { root, update, focus: () => point(cursor, true) };
}
