// A finished game, step by step.

/** @import {Router} from "../router.js" */
/** @import {Session} from "../session.js" */
/** @import {Replay, Reply, Screen, Step} from "../types.js" */
import { el, fill, setText } from "../dom.js";
import { gameTitle } from "../games.js";
import { cardName, cardSymbol, drawCard } from "../parts/cards.js";
import { wordButton } from "../parts/define.js";
import { page } from "../parts/page.js";
import { MAX_LINES, plot, swatch } from "../parts/plot.js";
import { replayReview } from "../parts/review.js";
import { stepper } from "../parts/stepper.js";
import { refusal } from "../wording.js";

const EARLIER = 6;
const RETRY_MS = 1000;
const DECK = 52;

/** @param {Session} session @param {Router} router @param {string} subject @returns {Screen} */
export function replayScreen(session, router, subject) {
  const status = el("p", { class: "vacant", role: "status" }, "Fetching the game…");
  const frame = page(router, "Replay", status);
  frame.tools.prepend(el("a", { class: "button quiet", href: "#/player" }, "Your games"));

  const [wanted, openAt] = subject.split("@"); // A link may name a step too, by its `seq`.

  async function load() {
    /** @type {Step[]} */
    const steps = [];
    for (let number = 1, id = wanted || "?"; ; number++) {
      const reply = /** @type {Reply & Replay} */ (await session.send(`REPLAY ${id} ${number}`));
      if (!status.isConnected) return;
      if (reply.error === "offline") {
        setTimeout(load, RETRY_MS);
        return;
      }
      if (!reply.ok) return setText(status, refusal(reply));
      steps.push(...reply.steps.map(withRunningScores));
      id = reply.id; // A room's code could mean another game by the next page.
      if (reply.more) continue;
      if (!steps.length) return setText(status, "Nothing happened in this game.");
      // Hearts opens with its deal. The others open with a move, which has scored already.
      const opening = { at: 0, text: "The game begins.", seat: null };
      if (!steps[0].hands) steps.unshift({ ...opening, scores: steps[0].scores.map(() => 0) });
      frame.retitle(`${gameTitle(reply.game)} replay`);
      frame.root.dataset.game = reply.game;
      return status.replaceWith(viewer(session, { ...reply, steps }, Number(openAt)));
    }
  }

  load();
  return frame;
}

/** In Hearts, counting the tricks of the deal that is under way. @param {Step} step */
function withRunningScores(step) {
  return { ...step, scores: step.scores.map((score, seat) => score + (step.points?.[seat] ?? 0)) };
}

/** @param {Session} session @param {Replay} replay @param {number} openAt */
function viewer(session, replay, openAt) {
  const { players, steps } = replay;
  const final = (/** @type {number} */ seat) => steps[steps.length - 1].scores[seat] ?? 0;
  const seats = [...players.keys()];
  if (seats.length > MAX_LINES) seats.sort((a, b) => final(b) - final(a));
  const plotted = seats.slice(0, MAX_LINES);
  const controls = stepper(steps.length, show);
  const chart = plot(replay, plotted, controls.seek);
  const canReview = replay.game === "hearts" && session.identity.token !== "";
  const { id } = replay;
  const review = canReview ? replayReview(session, id, steps, controls.seek, chart.flag) : null;
  const place = el("p", "label");
  const move = el("p", { class: "move", "aria-hidden": String(Boolean(steps[0].hands)) });
  const spoken = el("p", { class: "unseen", role: "status" });
  const now = el("div", {}, place, move, spoken);
  const hands = el("div", "hands");
  const scores = el("ol", { "aria-label": "Scores" });
  const earlier = el("ol", "earlier");
  const keys = el("p", "soft roomy", "Left and Right step, Home and End jump, and Space plays.");
  const root = el(
    "div",
    "room replay",
    el(
      "div",
      "stage",
      el("div", "panel stack", controls.root, now, hands, review?.controls ?? null),
      el("section", "panel stack", el("h2", "label", "Scores through the game"), chart.root),
    ),
    el(
      "div",
      "side",
      el("section", "legend panel", el("h2", "label", "Scores now"), scores),
      review?.root ?? null,
      el("section", "panel", el("h2", "label", "Just before"), earlier),
      keys,
    ),
  );

  /** @param {number} index */
  function show(index) {
    const step = steps[index];
    const time = `${Math.floor(step.at / 60)}:${String(Math.floor(step.at % 60)).padStart(2, "0")}`;
    setText(place, `Step ${index + 1} of ${steps.length} · ${time}`);
    fill(move, ...drawn(replay, index));
    setText(spoken, told(replay, index, cardName));
    chart.update(index);
    review?.update(index);
    hands.hidden = !step.hands;
    fill(hands, ...(step.hands ?? []).map((_, seat) => openHand(players[seat], step, seat)));
    const rows = seats.map((seat, line) => {
      const name = el("span", "nameplate", el("span", "clipped", players[seat]));
      const score = el("b", {}, String(step.scores[seat] ?? "–"));
      const item = el("li", {}, line < MAX_LINES && swatch(line), name, score);
      if (seat === step.seat) item.setAttribute("aria-current", "true");
      return item;
    });
    fill(scores, ...rows);
    const before = Array.from({ length: Math.min(EARLIER, index) }, (_, back) => index - back - 1);
    const lines = before.map((past) => el("li", {}, ...drawn(replay, past)));
    fill(earlier, ...lines, index === 0 && el("li", {}, "Nothing yet."));
  }

  controls.seek(steps.findIndex(({ seq }) => seq === openAt)); // With none, the first.
  return root;
}

/** A step as it is shown, with its word to press. @param {Replay} replay @param {number} index */
function drawn(replay, index) {
  const [text, { word }] = [told(replay, index, cardSymbol), replay.steps[index]];
  const at = word ? text.indexOf(`"${word}"`) + 1 : 0;
  if (!word || !at) return [text];
  return [text.slice(0, at), wordButton(word, "inline", word), text.slice(at + word.length)];
}

/**
 * A step in words. In Hearts a deal and a card played are told from the hands, which are drawn.
 * @param {Replay} replay @param {number} index @param {(card: string) => string} write
 */
function told({ players, steps }, index, write) {
  const { hands, seat, text } = steps[index];
  if (!hands) return text;
  const before = steps[index - 1]?.hands ?? [];
  const dealt = hands.flat().length - before.flat().length;
  if (dealt === DECK) return "The cards are dealt.";
  if (dealt !== -1 || seat === null) return text;
  const [card] = before[seat].filter((held) => !hands[seat].includes(held));
  return `${players[seat]} played the ${write(card)}.`;
}

/** One seat in Hearts: its card on the table, and all that it holds. @param {string} name */
function openHand(name, /** @type {Step} */ step, /** @type {number} */ seat) {
  const played = step.trick?.find((play) => play.seat === seat);
  const table = el("div", "played");
  if (played) {
    const card = drawCard(played.card);
    card.setAttribute("aria-label", `On the table: ${cardName(played.card)}`);
    table.append(card);
  }
  const held = (step.hands?.[seat] ?? []).map((card) => drawCard(card));
  const kind = seat === step.seat ? "open-hand active" : "open-hand";
  const attributes = { class: kind, role: "group", "aria-label": `${name}’s hand` };
  return el("div", attributes, el("b", "clipped", name), el("div", "held", ...held), table);
}
