// How a game ended, and the offer of another.

/** @import {Router} from "../router.js" */
/** @import {Session} from "../session.js" */
/** @import {BeeView, View} from "../types.js" */
import { button, el, fill, setText } from "../dom.js";
import { listOf, nameOf, plural, refusal } from "../wording.js";
import { download } from "./download.js";
import { toast } from "./notices.js";
import { avatar, isHost, nameplate } from "./players.js";

/** @param {View} view */
export function outcome(view) {
  if (view.game === "bee") {
    const { rank, score } = /** @type {BeeView} */ (view);
    return `${rank}, with ${plural(score, "point")}`;
  }
  const names = view.winners.map((seat) => (seat === view.you ? "You" : nameOf(view, seat)));
  if (names.length === 0) return "Nobody wins";
  if (names.length > 3) return `${names.length} players share the win`;
  if (names.length > 1) return `${listOf(names)} share the win`;
  return view.winners[0] === view.you ? "You win!" : `${names[0]} wins`;
}

/** @param {Session} session @param {Router} router */
export function results(session, router) {
  const heading = el("h2", { tabindex: "-1" });
  const standings = el("ol", "standings");
  const again = button("Rematch", rematch, "primary");
  const actions = el("div", "row", again, button("All games", () => router.leave()));
  const save = button("Download results", () => download(session).then(toast));
  const records = el("div", "row", button("Replay", replay), save);
  const summary = el("div", "stack", el("p", "label", "Game over"), heading, actions, records);
  const root = el("section", { class: "results", "aria-label": "Results" }, summary, standings);

  async function rematch() {
    const reply = await session.send("AGAIN");
    if (!reply.ok && reply.error !== "not_over") toast(refusal(reply));
  }

  /** By the game's id, so that the address still works when the room has moved on. */
  async function replay() {
    const reply = await session.send(`REPLAY ${session.view?.room}`);
    if (reply.ok) location.hash = `/replay/${reply.id}`;
    else toast(refusal(reply));
  }

  /** @param {View} view */
  function update(view) {
    root.hidden = view.phase !== "over";
    if (root.hidden) return;
    setText(heading, outcome(view));
    setText(again, view.game === "bee" ? "New puzzle" : "Rematch");
    again.hidden = view.you === null;
    save.hidden = !isHost(view);
    const ranked = [...view.players.entries()];
    ranked.sort(([, a], [, b]) => (a.place ?? 0) - (b.place ?? 0));
    const rows = ranked.map(([seat, { place, score }]) =>
      el(
        "li",
        view.winners.includes(seat) ? "winner" : "",
        el("span", "place", String(place)),
        avatar(view, seat),
        nameplate(view, seat),
        el("b", {}, String(score)),
      ),
    );
    fill(standings, ...rows);
  }

  // The heading, not a button: an Enter that was meant for the game must not start another.
  return { root, update, focus: () => heading.focus() };
}
