// A spectator's way into the game, and who is waiting for the next one.

/** @import {Router} from "../router.js" */
/** @import {Session} from "../session.js" */
/** @import {View} from "../types.js" */
import { button, el, setText } from "../dom.js";
import { someOf } from "../wording.js";

/**
 * @param {Session} session
 * @param {Router} router
 * @param {() => void} leaveResults Whoever takes a seat has finished with the last game.
 */
export function seating(session, router, leaveResults) {
  const status = el("p", { role: "status" });
  const sit = button("", ask, "primary");
  const root = el("div", "note row seating", status, sit);

  function ask() {
    if (session.view?.sit === "now") leaveResults();
    router.sit(session.view?.room ?? "");
  }

  /** @param {View} view */
  function update(view) {
    const { queued = [] } = view;
    const offer = router.aside ? null : view.sit; // This tab's player already has a place.
    const others = queued.filter((name) => name !== session.identity.name);
    const lines = [
      offer === "now" && "You are watching, and there is a seat for you.",
      offer === "next" && "You are watching, and can play in the next game.",
      others.length < queued.length && "You have a seat in the next game.",
      others.length > 0 && `Waiting for the next game: ${someOf(others)}.`,
    ].filter(Boolean);
    setText(status, lines.join(" "));
    setText(sit, offer === "now" ? "Take a seat" : "Play next game");
    sit.hidden = !offer;
    root.hidden = lines.length === 0;
  }

  return { root, update };
}
