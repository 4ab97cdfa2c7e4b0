// The scores of a finished game, as lines over its moves.

/** @import {Replay} from "../types.js" */
import { el, svg } from "../dom.js";
import { listOf, plural } from "../wording.js";

export const MAX_LINES = 5; // Each has a colour and a dash of its own.
const SIZE = 1000;

/** A sample of a line, for a legend. @param {number} line */
export function swatch(line) {
  const attributes = { class: "swatch", viewBox: "0 0 32 8", "aria-hidden": "true" };
  return svg("svg", attributes, svg("path", { class: `line line-${line}`, d: "M1 4H31" }));
}

/** Round numbers that span the scores, highest first. @param {number} low @param {number} high */
function ticks(low, high) {
  const rough = Math.max(1, (high - low) / 4);
  const power = 10 ** Math.floor(Math.log10(rough));
  const gap = power * ([1, 2, 5].find((times) => times * power >= rough) ?? 10);
  const [bottom, top] = [Math.floor(low / gap), Math.max(1, Math.ceil(high / gap))];
  return Array.from({ length: top - bottom + 1 }, (_, index) => (top - index) * gap);
}

/** @param {Replay} replay @param {number[]} seats @param {(step: number) => void} seek */
export function plot({ players, steps }, seats, seek) {
  const series = seats.map((seat) => steps.map(({ scores }) => scores[seat] ?? 0));
  const all = series.flat();
  const marks = ticks(
    all.reduce((a, b) => Math.min(a, b), 0),
    all.reduce((a, b) => Math.max(a, b), 0),
  );
  const last = Math.max(1, steps.length - 1);
  const x = (/** @type {number} */ step) => (step * SIZE) / last;
  const y = (/** @type {number} */ score) =>
    ((marks[0] - score) * SIZE) / (marks[0] - marks[marks.length - 1]);
  const lines = series.map((scores, line) => {
    const rises = scores.map((score, step) =>
      step && score !== scores[step - 1] ? `H${x(step)}V${y(score)}` : "",
    );
    const d = `M0 ${y(scores[0])}${rises.join("")}H${SIZE}`;
    return svg("path", { class: `line line-${line}`, d });
  });
  const grid = svg("path", { class: "grid", d: marks.map((n) => `M0 ${y(n)}H${SIZE}`).join("") });
  const future = svg("rect", { class: "future", y: "-20", height: String(SIZE + 40) });
  const cursor = svg("path", { class: "cursor" });
  const flags = svg("path", { class: "flags" });
  const finals = seats.map((seat, line) => `${players[seat]} ${series[line].at(-1)}`);
  const label = `Scores over ${plural(steps.length, "step")}, ending with ${listOf(finals)}`;
  const box = { viewBox: `0 0 ${SIZE} ${SIZE}`, preserveAspectRatio: "none" };
  const attributes = { ...box, role: "img", "aria-label": label };
  const picture = svg("svg", attributes, grid, flags, ...lines, future, cursor);
  // The picture stretches to fit, so its numbers are ordinary text beside it.
  const numbers = marks.map((mark) => el("span", {}, String(mark)));
  const axis = el("div", { class: "axis", "aria-hidden": "true" }, ...numbers);

  /** @param {PointerEvent} event */
  function point(event) {
    const { left, width } = picture.getBoundingClientRect();
    if (event.buttons) seek(Math.round(((event.clientX - left) / width) * last));
  }
  picture.addEventListener("pointerdown", point);
  picture.addEventListener("pointermove", point);

  /** @param {number} step */
  function update(step) {
    cursor.setAttribute("d", `M${x(step)} 0V${SIZE}`);
    future.setAttribute("x", String(x(step)));
    future.setAttribute("width", String(SIZE - x(step)));
  }

  /** @param {number[]} places The steps that are mistakes. */
  function flag(places) {
    flags.setAttribute("d", places.map((step) => `M${x(step)} 0V${SIZE}`).join(""));
  }

  return { root: el("div", "plot", axis, picture), update, flag };
}
