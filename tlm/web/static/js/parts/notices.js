// Passing messages: seen in a toast, pinned up, or only heard.

import { button, byId, el, fill } from "../dom.js";

const TOAST_MS = 6000;
const KEPT_ANNOUNCEMENTS = 12;
let timer = 0;

/** @param {string} text @param {boolean} [silent] For what a screen reader hears elsewhere. */
export function toast(text, silent = false) {
  const box = byId("toast");
  box.replaceChildren(el("p", { "aria-hidden": String(silent) }, text));
  clearTimeout(timer);
  timer = setTimeout(() => box.replaceChildren(), TOAST_MS);
}

/** The operator's announcement, which stays until it is dismissed. @param {string} text */
export function bulletin(text) {
  const box = byId("bulletin");
  const words = el("p", {}, el("b", {}, "Announcement: "), el("bdi", {}, text));
  fill(box, words, button("Dismiss", () => fill(box)));
}

/** Tell a screen reader, after whatever it is saying. @param {string} text */
export function announce(text) {
  if (!text) return;
  const log = byId("announcer");
  log.append(el("p", {}, text));
  if (log.childElementCount > KEPT_ANNOUNCEMENTS) log.firstElementChild?.remove();
}
