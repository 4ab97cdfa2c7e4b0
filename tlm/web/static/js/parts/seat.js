// The way back to a room, for someone who is looking at another page.

/** @import {Router} from "../router.js" */
/** @import {View} from "../types.js" */
import { button, el, setText } from "../dom.js";
import { gameTitle } from "../games.js";
import { route } from "../router.js";

/** @param {Router} router */
export function keptSeat(router) {
  const where = el("p");
  const back = el("a", "button primary", "Go back to it");
  const leave = button("Leave", () => router.leave());
  const root = el("div", "seat-kept row", where, back, leave);

  /** @param {View} view */
  function update(view) {
    // A watched table has its own way back to the tournament.
    const atTable = route().table !== null && route().room === view.tournament?.room;
    root.hidden = !view.room || (atTable && view.phase !== "playing");
    root.dataset.game = view.game;
    setText(where, describe(view));
    back.href = router.place || "#";
    leave.hidden = router.aside !== null; // The room below has a Leave, which keeps the seat.
  }

  return { root, update };
}

/** @param {View} view */
function describe(view) {
  const title = gameTitle(view.game);
  const seated = view.you !== null;
  if (view.tournament && view.phase !== "playing") {
    const { organising, phase } = view.tournament;
    const role = organising ? "the organiser of" : seated ? "in" : "watching";
    return `You are ${role} a ${title} tournament.${phase === "over" ? " It is over." : ""}`;
  }
  if (!seated && !view.hosting) return `You are watching ${title}.`;
  const place = seated ? `You have a seat in ${title}.` : `You are the host of ${title}.`;
  if (view.phase === "over") return `${place} The game is over.`;
  if (view.phase === "lobby" || !seated) return place;
  return `${place} ${view.turn === view.you ? "It is your turn." : "The game is not finished."}`;
}
