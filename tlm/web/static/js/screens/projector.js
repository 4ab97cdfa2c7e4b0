// What a host with no seat shows to the room: how to join, and everyone's standing.

/** @import {View} from "../types.js" */
import { el, fill, setText } from "../dom.js";
import { invitation } from "../parts/invitation.js";
import { nameplate } from "../parts/players.js";
import { plural } from "../wording.js";

const ROWS = 17; // So that three columns hold a full room.

/** @param {View} view */
export function isProjector(view) {
  return Boolean(view.hosting) && view.you === null;
}

/** @param {string} room */
export function projector(room) {
  const joining = el("section", { class: "joining panel", "aria-label": "How to join" });
  const heading = el("h2", "label");
  const list = el("ol", { "aria-label": "Standings" });
  const board = el("section", "live-standings panel", heading, list);

  /** @param {View} view */
  function update(view) {
    if (!joining.childElementCount) fill(joining, largeInvitation(room));
    const { players } = view;
    const over = view.phase === "over";
    const ranked = players.map(({ score, place }, seat) => {
      const ahead = players.filter((other) => other.score > score).length;
      return { seat, score, place: over ? place : ahead + 1 };
    });
    ranked.sort((a, b) => (a.place ?? 0) - (b.place ?? 0) || b.score - a.score);
    const rows = ranked.map(({ seat, score, place }) => {
      const rank = el("span", "place", String(place ?? "–"));
      const kind = view.winners.includes(seat) ? "winner" : "";
      const item = el("li", kind, rank, nameplate(view, seat), el("b", {}, String(score)));
      if (seat === view.turn) item.setAttribute("aria-current", "true");
      return item;
    });
    fill(list, ...rows);
    const columns = Math.max(1, Math.ceil(rows.length / ROWS));
    board.dataset.columns = String(columns);
    list.style.setProperty("--rows", String(Math.max(1, Math.ceil(rows.length / columns))));
    const title = over ? "Final standings" : "Standings";
    setText(heading, `${title} · ${plural(rows.length, "player")}`);
  }

  return { joining, board, update };
}

/** The invitation, with the link also as wrapping text, because its box cuts a long one short. */
export function largeInvitation(/** @type {string} */ room) {
  const root = invitation(room, true);
  const link = root.querySelector("input")?.value ?? "";
  const pieces = link.split(/(?=[.#-])/); // So that a long link wraps between words.
  const unbroken = pieces.map((piece) => el("span", {}, piece));
  root.append(el("p", { class: "address", "aria-hidden": "true" }, ...unbroken));
  return root;
}
