// Spelling Bee's count of what is left, kept up to date while it is open.

/** @import {Session} from "../session.js" */
/** @import {BeeView, Reply} from "../types.js" */
import { el, fill } from "../dom.js";
import { plural, refusal } from "../wording.js";

/** @param {Session} session */
export function hints(session) {
  const body = el("div", "stack");
  const root = el("details", "hints", el("summary", {}, "Hints"), body);
  let state = "";

  async function refresh() {
    if (!root.open) return;
    const reply = await session.send("HINTS");
    if (reply.ok) return fill(body, ...draw(reply));
    fill(body, el("p", "bad", refusal(reply)));
    state = ""; // So that the next view, as after reconnecting, asks again.
  }

  /** @param {BeeView} view */
  function update(view) {
    root.hidden = view.veiled || view.phase !== "playing";
    const now = `${view.letters} ${view.found_count}`;
    const stale = now !== state;
    state = now;
    if (stale && !root.hidden) refresh();
  }

  root.addEventListener("toggle", refresh);
  return { root, update };
}

/** @param {Reply} reply */
function draw({ left = 0, pangrams = 0, grid = {}, starts = {} }) {
  if (!left) return [el("p", {}, "Every common word is found.")];
  const lengths = [...new Set(Object.values(grid).flatMap(Object.keys))].sort((a, b) => +a - +b);
  const columns = lengths.map((length) => el("th", { scope: "col" }, length));
  const rows = Object.entries(grid).map(([letter, counts]) => {
    const cells = lengths.map((length) => el("td", {}, String(counts[length] ?? "·")));
    return el("tr", {}, el("th", { scope: "row" }, letter.toUpperCase()), ...cells);
  });
  const head = el("thead", {}, el("tr", {}, el("th", { scope: "col" }, "Length"), ...columns));
  const pairs = Object.entries(starts).map(([start, count]) =>
    el("li", {}, el("b", {}, start.toUpperCase()), ` ${count}`),
  );
  return [
    el("p", {}, `${plural(left, "common word")} left, with ${plural(pangrams, "pangram")}.`),
    el("table", { "aria-label": "By first letter and length" }, head, el("tbody", {}, ...rows)),
    el("ul", { class: "words", "aria-label": "By first two letters" }, ...pairs),
  ];
}
