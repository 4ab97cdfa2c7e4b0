// The frame of a page that is read rather than played, and its tables.

/** @import {Child} from "../dom.js" */
/** @import {Router} from "../router.js" */
import { el, setText } from "../dom.js";
import { keptSeat } from "./seat.js";

/** @param {Router} router @param {string} title @param {Child[]} content */
export function page(router, title, ...content) {
  const heading = el("h1", { tabindex: "-1" });
  const tools = el("div", "row", el("a", { class: "button quiet", href: "#" }, "All games"));
  const seat = keptSeat(router);
  const root = el("div", "page stack", el("div", "bar", heading, tools), seat.root, ...content);

  /** @param {string} text */
  function retitle(text) {
    setText(heading, text);
    document.title = `${text} · tlm`;
  }

  retitle(title);
  return { root, tools, retitle, update: seat.update, focus: () => heading.focus() };
}

/** @param {string} label @param {string[]} headings @param {HTMLElement[]} rows */
export function table(label, headings, rows) {
  const head = el("tr", {}, ...headings.map((text) => el("th", { scope: "col" }, text)));
  const attributes = { class: "records", "aria-label": label };
  return el("table", attributes, el("thead", "label", head), el("tbody", {}, ...rows));
}

/** @param {Child[]} cells */
export function row(...cells) {
  return el("tr", {}, ...cells.map((cell) => el("td", {}, cell)));
}

/** @param {number | null} value */
export function figure(value) {
  return value === null ? "–" : String(Math.round(value * 10) / 10);
}
