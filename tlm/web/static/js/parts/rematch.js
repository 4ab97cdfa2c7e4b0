// Keeps a game's results on this screen after someone else has set up the rematch.

/** @import {Session} from "../session.js" */
/** @import {View} from "../types.js" */
import { button, el, setText } from "../dom.js";
import { load, save } from "../storage.js";
import { announce } from "./notices.js";

/** @param {Session} session @param {() => void} redraw */
export function rematch(session, redraw) {
  const status = el("p");
  const onward = button("", goOn, "primary");
  const root = el("div", "note row rematch", status, onward);
  let finished = restore(session);
  let asked = false;

  /** @param {View | null} view */
  function keep(view) {
    if (view === finished) return;
    finished = view;
    save("sessionStorage", "results", view && { name: session.identity.name, view });
  }

  function goOn() {
    keep(null);
    redraw();
  }

  /** Set up the next game. The player who asks for it no longer needs the results. */
  async function ask() {
    asked = true;
    keep(null);
    const reply = await session.send("AGAIN");
    if (!reply.ok && reply.error !== "not_over") {
      asked = false;
      redraw();
    }
    return reply;
  }

  /** The view to draw: the room's own, or that of the game that ended. @param {View} view */
  function choose(view) {
    // Drop the results once the new game has a clock or a turn, or the player would lose time.
    const timed = view.phase === "playing" && (view.seconds_left !== null || view.turn !== null);
    if (view.phase !== "over") asked = false;
    if (view.phase === "over" && !asked) keep(view);
    else if (timed) keep(null);
    const held = view.phase === "over" ? null : finished;
    const what = view.game === "bee" ? "new puzzle" : "rematch";
    const seat = view.you === null ? "" : ", and you are in it";
    const soon = view.seconds_left === null ? "" : " It is about to start.";
    const news = held ? `A ${what} is set up${seat}.${soon}` : "";
    if (news !== status.textContent) announce(news);
    setText(status, news);
    setText(onward, `Go to the ${what}`);
    root.hidden = !held;
    return held ?? view;
  }

  return { root, ask, choose, forget: () => keep(null) };
}

/** The results that this player was reading in this room before a reload. */
function restore(/** @type {Session} */ session) {
  const kept = /** @type {{name: string, view: View} | null} */ (load("sessionStorage", "results"));
  const same = kept?.name === session.identity.name && kept.view.room === session.view?.room;
  return same ? kept.view : null;
}
