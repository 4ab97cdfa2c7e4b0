// Temporary messages: toasts, pinned announcements, and text for screen readers.

import { button, byId, el, fill } from "../dom.js";
import { load, save } from "../storage.js";

const TOAST_MS = 6000;
const RECHECK_MS = 100;
const MARGIN = 8;
const KEEP_CLEAR = `a, button, input, select, summary, label,
  .stage > .note, .prompt, .clock, .arena .tiles, .trick .card`;
const KEPT_ANNOUNCEMENTS = 12;
let timer = 0;
let watcher = 0;

/** @param {string} text @param {boolean} [silent] For what a screen reader hears elsewhere. */
export function toast(text, silent = false) {
  const box = byId("toast");
  const note = el("p", { "aria-hidden": String(silent) }, text);
  box.replaceChildren(note);
  keepClear(note);
  clearTimeout(timer);
  clearInterval(watcher);
  // The page under a toast can scroll, or become another page.
  watcher = setInterval(() => keepClear(note), RECHECK_MS);
  timer = setTimeout(() => {
    clearInterval(watcher);
    box.replaceChildren();
  }, TOAST_MS);
}

/** Take down the toast, if it says this. @param {string} text */
export function retractToast(text) {
  const box = byId("toast");
  if (box.textContent === text) box.replaceChildren();
}

/** If a toast covers a control, move it to the highest place that covers least. */
function keepClear(/** @type {HTMLElement} */ note) {
  const { offsetWidth: width, offsetHeight: height } = note;
  const controls = [...document.querySelectorAll(KEEP_CLEAR)]
    .map((node) => node.getBoundingClientRect())
    .filter((box) => box.width > 0 && box.bottom > 0 && box.top < innerHeight);
  /** @param {number} left @param {number} top */
  function covered(left, top) {
    return controls.reduce((area, box) => {
      const across = Math.min(box.right, left + width) - Math.max(box.left, left);
      const down = Math.min(box.bottom, top + height) - Math.max(box.top, top);
      return area + Math.max(0, across) * Math.max(0, down);
    }, 0);
  }
  const spare = document.documentElement.clientWidth - width;
  const { offsetLeft, offsetTop } = note;
  const inSight = offsetLeft <= spare && offsetTop + height <= innerHeight;
  let least = note.style.top && inSight ? covered(offsetLeft, offsetTop) : Infinity;
  for (let top = MARGIN; least > 0 && top + height < innerHeight; top += MARGIN / 2) {
    for (const left of [spare / 2, MARGIN, spare - MARGIN].map(Math.round)) {
      const area = covered(left, top);
      if (area >= least) continue;
      least = area;
      note.style.left = `${left}px`;
      note.style.top = `${top}px`;
    }
  }
}

/** The operator's announcement, which stays until it is dismissed. @param {string} text */
export function bulletin(text) {
  const box = byId("bulletin");
  const words = el("p", {}, el("b", {}, "Announcement: "), el("bdi", {}, text));
  function dismiss() {
    save("sessionStorage", "bulletin", null);
    fill(box);
  }
  save("sessionStorage", "bulletin", text);
  fill(box, words, button("Dismiss", dismiss));
}

/** Tell a screen reader, after whatever it is saying. @param {string} text */
export function announce(text) {
  if (!text) return;
  const log = byId("announcer");
  log.append(el("p", {}, text));
  if (log.childElementCount > KEPT_ANNOUNCEMENTS) log.firstElementChild?.remove();
}

const undismissed = load("sessionStorage", "bulletin");
if (typeof undismissed === "string") bulletin(undismissed);
