// The way back to a room, for someone who is looking at another page.

/** @import {Router} from "../router.js" */
/** @import {View} from "../types.js" */
import { button, el, setText } from "../dom.js";
import { GAMES } from "../games.js";

/** @param {Router} router */
export function keptSeat(router) {
  const where = el("p");
  const back = el("a", "button primary", "Go back to it");
  const root = el("div", "seat-kept row", where, back, button("Leave", () => router.leave()));

  /** @param {View} view */
  function update(view) {
    root.hidden = !view.room;
    root.dataset.game = view.game;
    const doing = view.you === null ? "are watching" : "have a seat in";
    const turn = view.you !== null && view.turn === view.you ? " It is your turn." : "";
    setText(where, `You ${doing} ${GAMES[view.game].title}.${turn}`);
    back.href = `#${view.room ?? ""}`;
  }

  return { root, update };
}
