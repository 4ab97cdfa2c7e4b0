// A tournament's standings, and the podium at its end.

/** @import {Session} from "../session.js" */
/** @import {View} from "../types.js" */
import { el, fill, setText } from "../dom.js";
import { plural, someOf } from "../wording.js";
import { nameplate } from "./players.js";

const ROWS = 16; // As many as a projector has the height for.
const MEDALS = ["First", "Second", "Third"];

/** @param {Session} session */
export function standings(session) {
  const heading = el("h2", "label");
  const list = el("ol", { "aria-label": "Standings", tabindex: "0" });
  const tieBreak = el("p", "soft tie-break");
  const root = el("section", "live-standings panel", heading, list, tieBreak);
  let asked = false;

  /** The tie-break rule is not in views, so ask for it. */
  async function askForTieBreak() {
    asked = true;
    const { tie_break: rule, error } = await session.send("STANDINGS");
    asked = error !== "offline";
    if (rule) setText(tieBreak, `Equal points are ranked by ${rule}.`);
  }

  /** @param {View} view */
  function update(view) {
    if (!asked) askForTieBreak();
    const rows = view.players.map(({ place, score }, seat) => {
      const rank = el("span", "place", String(place ?? "–"));
      const kind = view.winners.includes(seat) ? "winner" : seat === view.you ? "own" : "";
      return el("li", kind, rank, nameplate(view, seat), el("b", {}, String(score)));
    });
    fill(list, ...rows);
    // A list that must scroll runs across before it runs down, so that the leaders stay in sight.
    root.dataset.size = rows.length > 2 * ROWS ? "large" : rows.length > ROWS ? "medium" : "small";
    list.style.setProperty("--rows", String(Math.ceil(rows.length / 2)));
    const title = view.phase === "over" ? "Final standings" : "Standings";
    setText(heading, `${title} · ${plural(rows.length, "player")}`);
  }

  return { root, update };
}

export function podium() {
  const root = el("ol", { class: "podium", "aria-label": "Podium" });

  /** @param {View} view */
  function update(view) {
    const steps = MEDALS.flatMap((medal, index) => {
      const sharing = view.players.filter(({ place }) => place === index + 1);
      if (view.phase !== "over" || sharing.length === 0) return [];
      const names = el("b", {}, someOf(sharing.map(({ name }) => name ?? "")));
      const { score, tie_break: figures = [] } = sharing[0];
      const points = el("small", {}, plural(score, "point"));
      const tie = figures.length > 0 && el("small", "tied", `tie-break ${figures.join(" / ")}`);
      const step = el("div", {}, el("span", {}, medal), points, tie);
      return el("li", `step-${index + 1}`, names, step);
    });
    fill(root, ...steps);
    root.hidden = steps.length === 0;
  }

  return { root, update };
}
