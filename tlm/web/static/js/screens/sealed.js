// What a spectator sees of a tournament's table whose cards or words other tables share.

/** @import {Session} from "../session.js" */
/** @import {BeeView, HeartsView, Screen, View} from "../types.js" */
import { el, fill, setText } from "../dom.js";
import { clock } from "../parts/clock.js";
import { dealTitle } from "../parts/felt.js";
import { row, table } from "../parts/page.js";
import { nameplate } from "../parts/players.js";
import { plural } from "../wording.js";

/** @type {Record<string, string | undefined>} */
const SHARED = { hearts: "the same cards", tlm: "the same letters", bee: "the same puzzle" };

/** @param {View} view */
export function isSealed(view) {
  return Boolean(view.table?.sealed) && view.you === null;
}

/** @param {Session} session @returns {Screen} */
export function sealedScreen(session) {
  const shared = SHARED[session.view?.game ?? ""] ?? "the same game";
  const heading = el("h2", "turn");
  const countdown = clock(session);
  const scores = el("div");
  const reason = el("p", "soft", `Every table has ${shared}, so spectators see only the scores.`);
  const top = el("div", "summary", heading, countdown.root);
  const root = el("div", "sealed panel stack", top, scores, reason);

  /** @param {View} view */
  function update(view) {
    root.hidden = view.phase !== "playing"; // The results have the scores.
    const deal = view.game === "hearts" ? /** @type {HeartsView} */ (view).points : null;
    const rows = view.players.map(({ score }, seat) => {
      const total = el("b", {}, String(score));
      const line = row(nameplate(view, seat), ...(deal ? [String(deal[seat])] : []), total);
      if (seat === view.turn) line.setAttribute("aria-current", "true");
      return line;
    });
    const headings = deal ? ["This deal", "Finished deals"] : ["Score"];
    fill(scores, table("Scores", ["Player", ...headings], rows));
    setText(heading, stageOf(view));
    countdown.update(view.turn === null && !deal, view.options.seconds);
  }

  return { root, update, focus: () => {} };
}

/** @param {View} view */
function stageOf(view) {
  if (view.game === "bee") {
    const { rank, found_count: count } = /** @type {BeeView} */ (view);
    return `${rank}, with ${plural(count, "word")}`;
  }
  if (view.game !== "hearts") return "The game is on";
  const { level, deals } = /** @type {HeartsView} */ (view);
  return `${dealTitle(level, deals.length)} · lowest wins`;
}
