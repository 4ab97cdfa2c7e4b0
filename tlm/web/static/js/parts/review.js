// The review of a player's own moves in Hearts: at the end of a game, and in its replay.

/** @import {Session} from "../session.js" */
/** @import {Reply, Step, Verdict} from "../types.js" */
import { button, el, fill, setText } from "../dom.js";
import { listOf, plural, refusal } from "../wording.js";
import { cardSymbol } from "./cards.js";

const POLL_MS = 700;
const DEAREST = 3;
const WORKING = "Going through your moves…";
const CAVEAT =
  "Each cost is an average over the hands that the others could have held. " +
  "In this game the move may have cost you more or less.";

/**
 * It polls, as waiting for the reply would hold up the page's other commands.
 * @param {Session} session @param {string} game An id, or a room's code.
 * @param {Element} root It gives up once this has left the page. @returns {Promise<Reply>}
 */
async function fetchReview(session, game, root) {
  for (;;) {
    const reply = await session.send(`REVIEW ${game} POLL`);
    if (reply.moves || (!reply.ok && reply.error !== "offline")) return reply;
    game = reply.id ?? game; // A rematch gives the room's code to another game.
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    if (!root.isConnected) return reply;
  }
}

/** @param {Verdict} mistake */
function placeOf({ deal, trick }) {
  return `Deal ${deal}, ${trick ? `trick ${trick}` : "the pass"}`;
}

/** @param {Verdict} mistake */
function lessonOf({ cards, better, cost }) {
  const [made, other] = [cards, better ?? []].map((some) => listOf(some.map(cardSymbol)));
  return `${made} cost about ${plural(cost, "point")}. Better: ${other}.`;
}

/** @param {Verdict[]} moves @param {Verdict[]} mistakes */
function summaryOf(moves, mistakes) {
  const all = `Of your ${plural(moves.length, "move")}`;
  if (!mistakes.length) return `${all}, none was clearly a mistake.`;
  const total = Math.round(mistakes.reduce((sum, { cost }) => sum + cost, 0));
  return `${all}, ${mistakes.length} clearly cost points: about ${total} in all.`;
}

/**
 * A panel that fetches the review, and stays hidden for someone who made no move in the game.
 * @param {Session} session @param {string} game @param {string} title
 * @param {(mistakes: Verdict[], id: string) => Node[]} draw
 */
function reviewPanel(session, game, title, draw) {
  const status = el("p", { role: "status" }, WORKING);
  const body = el("div", "stack");
  const root = el("section", "review panel stack", el("h2", "label", title), status, body);

  async function load() {
    setText(status, WORKING);
    fill(body);
    const reply = await fetchReview(session, game, root);
    root.hidden = ["no_name", "no_such_game"].includes(reply.error ?? "");
    if (!reply.moves) {
      setText(status, refusal(reply));
      return fill(body, el("div", "row", button("Try again", load)));
    }
    const mistakes = reply.moves.filter(({ better }) => better);
    setText(status, summaryOf(reply.moves, mistakes));
    if (mistakes.length) fill(body, ...draw(mistakes, reply.id ?? ""), el("small", "soft", CAVEAT));
  }

  load();
  return root;
}

/** The three costliest mistakes, each a link into the replay. @param {Session} session */
export function dearestMistakes(session, /** @type {string} */ room) {
  return reviewPanel(session, room, "Review of your play", (mistakes, id) => {
    const dearest = [...mistakes].sort((a, b) => b.cost - a.cost).slice(0, DEAREST);
    const rows = dearest.map((mistake) => {
      const link = el("a", { href: `#/replay/${id}@${mistake.seq}` }, placeOf(mistake));
      return el("li", {}, link, `: ${lessonOf(mistake)}`);
    });
    return [el("ol", "mistakes", ...rows)];
  });
}

/**
 * Every mistake, for the replay to jump between.
 * @param {Session} session @param {string} id @param {Step[]} steps
 * @param {(step: number) => void} seek @param {(steps: number[]) => void} mark
 */
export function replayReview(session, id, steps, seek, mark) {
  /** @type {Map<number, Verdict>} By step. */
  let marked = new Map();
  let shown = 0;
  const note = el("p", { class: "mistake", role: "status" });
  const previous = button("Previous mistake", () => jump(-1));
  const next = button("Next mistake", () => jump(1));
  const root = reviewPanel(session, id, "Your mistakes", (mistakes) => {
    marked = new Map(mistakes.map((one) => [steps.findIndex(({ seq }) => seq === one.seq), one]));
    mark([...marked.keys()]);
    update(shown);
    const rows = [...marked].map(([step, mistake]) => {
      const go = el("button", { type: "button", class: "word inline" }, placeOf(mistake));
      go.addEventListener("click", () => seek(step));
      return el("li", {}, go, `: ${lessonOf(mistake)}`);
    });
    return [el("ol", "mistakes", ...rows)];
  });
  const controls = el("div", "stack", el("div", "row", previous, next), note);

  /** Wraps around, so that both buttons always work. @param {number} direction */
  function jump(direction) {
    const places = direction > 0 ? [...marked.keys()] : [...marked.keys()].reverse();
    seek(places.find((step) => (step - shown) * direction > 0) ?? places[0]);
  }

  /** @param {number} step */
  function update(step) {
    shown = step;
    const mistake = marked.get(step);
    controls.hidden = marked.size === 0;
    setText(note, mistake ? `A mistake: ${lessonOf(mistake)}` : "");
  }

  return { root, controls, update };
}
