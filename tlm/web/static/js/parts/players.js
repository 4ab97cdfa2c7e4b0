// Players, as the lobby, the scoreboard and the results show them.

/** @import {View} from "../types.js" */
import { el, fill, shape } from "../dom.js";
import { nameOf } from "../wording.js";

const ROBOT = "M5 9h14v10H5zM12 9V5M9.5 13.5v1M14.5 13.5v1M2 13v2M22 13v2";
const COLOURS = 5;
const LISTED = 8;

/** @param {View} view @param {number} seat */
export function avatar(view, seat) {
  const face = view.players[seat].bot ? shape(ROBOT, "icon") : [...nameOf(view, seat)][0];
  return el("span", { class: `avatar colour-${seat % COLOURS}`, "aria-hidden": "true" }, face);
}

/** @param {View} view @param {number} seat */
export function nameplate(view, seat) {
  const { bot, left, connected, covered } = view.players[seat];
  const notes = [
    seat === view.you && "you",
    seat === view.host && view.phase === "lobby" && !view.tournament && "host",
    left ? "left" : !connected && view.tournament?.phase !== "over" && "away",
    covered && view.phase === "playing" && (view.game === "chain" ? "skipped" : "a bot plays"),
  ].filter(Boolean);
  const note = notes.length > 0 && el("small", {}, ` ${notes.join(", ")}`);
  const name = el("span", "clipped", nameOf(view, seat));
  return el("span", "nameplate", name, bot && botBadge(), note);
}

export function botBadge() {
  return el("span", "bot-badge", " bot");
}

export function scoreboard() {
  const list = el("ol");
  const root = el("section", "scoreboard panel", el("h2", "label", "Scores"), list);

  /** @param {View} view */
  function update(view) {
    const seats = [...view.players.keys()];
    // Players who take turns stay in their order.
    if (view.turn === null) seats.sort((a, b) => view.players[b].score - view.players[a].score);
    const listed = seats.filter((seat, rank) => rank < LISTED || seat === view.you);
    const rest = seats.length - listed.length;
    const more = rest > 0 && el("li", "soft", `and ${rest} more`);
    fill(list, ...listed.map((seat) => row(view, seat)), more);
  }

  return { root, update };
}

/** @param {View} view @param {number} seat */
function row(view, seat) {
  const { score } = view.players[seat];
  const item = el("li", {}, avatar(view, seat), nameplate(view, seat), el("b", {}, String(score)));
  if (seat === view.turn) item.setAttribute("aria-current", "true");
  if (view.options.target) {
    item.style.setProperty("--progress", String(Math.max(0, score) / view.options.target));
  }
  return item;
}
