// The card table: four seats, and the trick between them.

/** @import {HeartsView, Play, Trick} from "../types.js" */
import { el, fill, keyed, setText } from "../dom.js";
import { nameOf, plural } from "../wording.js";
import { cardName, drawCard } from "./cards.js";
import { avatar, nameplate } from "./players.js";

const SIDES = ["south", "west", "north", "east"]; // Play goes clockwise.
const HOLD_MS = 2200;

/** @param {Trick} trick @returns {Play[]} */
export function playsOf({ leader, cards }) {
  return cards.map((card, place) => ({ seat: (leader + place) % SIDES.length, card }));
}

/** @param {HeartsView} view @param {Trick} trick */
export function taken(view, { winner, points }) {
  const who = winner === view.you ? "You take" : `${nameOf(view, winner)} takes`;
  return `${who} ${points ? plural(points, "point") : "the trick"}`;
}

/** @param {number | null} level @param {number} index The deal's place in the match. */
export function dealTitle(level, index) {
  return level ? `Level ${"I".repeat(level)}` : `Deal ${index + 1}`;
}

export function felt() {
  const seats = SIDES.map((side) => el("div", `seat ${side}`));
  const centre = el("div", { class: "trick", role: "group", "aria-label": "On the table" });
  const caption = el("p", "caption");
  const stage = el("p", "deal");
  const previous = el("div", "previous");
  const root = el("div", "felt", stage, ...seats, centre, caption, previous);
  /** @type {Trick | null} The trick that was finished last, even in the deal before. */
  let last = null;
  let holding = false;
  let timer = 0;
  /** @type {HeartsView | null} */
  let latest = null;

  /** @param {HeartsView} view */
  function update(view) {
    const finished = view.tricks.at(-1);
    if (finished && String(finished.cards) !== String(last?.cards)) {
      last = finished;
      holding = latest !== null;
      clearTimeout(timer);
      timer = setTimeout(() => {
        holding = false;
        if (latest) update(latest);
      }, HOLD_MS);
    }
    latest = view;
    // Keep a finished trick on show for a moment, unless the player is involved in the next.
    const begun = view.trick.length > 0 && view.trick.length < SIDES.length;
    const yours = view.legal.length > 0 || view.trick.some(({ seat }) => seat === view.you);
    if (begun && yours) holding = false;
    const shown = holding || view.trick.length === SIDES.length ? last : null;
    drawTrick(view, shown);
    drawSeats(view);
    drawPrevious(view, shown ? view.tricks.at(-2) : finished);
    const index = view.deals.length - (view.tricks.length === 13 ? 1 : 0);
    const number = Math.min(13, view.tricks.length + (shown && finished ? 0 : 1));
    const step = view.passing.length ? "The pass" : `Trick ${number} of 13`;
    fill(stage, el("b", {}, dealTitle(view.level, index)), step);
  }

  /** @param {HeartsView} view @param {number} seat */
  function sideOf(view, seat) {
    return (seat - (view.you ?? 0) + SIDES.length) % SIDES.length;
  }

  /** @param {HeartsView} view @param {Trick | null} finished */
  function drawTrick(view, finished) {
    const plays = finished ? playsOf(finished) : view.trick;
    const keys = plays.map(({ seat, card }) => `${sideOf(view, seat)} ${card}`);
    const nodes = keyed(centre, keys, (_, index) => {
      const { seat, card } = plays[index];
      const node = drawCard(card);
      node.classList.add(SIDES[sideOf(view, seat)]);
      node.setAttribute("aria-label", `${nameOf(view, seat)}: ${cardName(card)}`);
      return node;
    });
    [...nodes.values()].forEach((node, index) => {
      node.classList.toggle("winning", plays[index].seat === finished?.winner);
    });
    setText(caption, finished ? taken(view, finished) : "");
  }

  /** @param {HeartsView} view */
  function drawSeats(view) {
    for (const seat of view.players.keys()) {
      const node = seats[sideOf(view, seat)];
      const passing = view.passing.includes(seat);
      const waiting = passing ? "choosing…" : "has passed";
      const note = view.passing.length ? waiting : plural(view.points[seat], "point");
      const text = el("span", "about", nameplate(view, seat), el("small", {}, note));
      fill(node, avatar(view, seat), text);
      node.classList.toggle("active", passing || seat === view.turn);
    }
  }

  /** @param {HeartsView} view @param {Trick | undefined} trick */
  function drawPrevious(view, trick) {
    if (!trick) return fill(previous);
    const cards = trick.cards.map((card) => drawCard(card));
    cards[playsOf(trick).findIndex(({ seat }) => seat === trick.winner)].classList.add("winning");
    const winner = el("span", "unseen", `, taken by ${nameOf(view, trick.winner)}`);
    fill(previous, el("p", {}, "Last trick", winner), el("div", {}, ...cards));
  }

  return { root, update };
}
