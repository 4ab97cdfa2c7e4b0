// Passing messages: seen in a toast, or only heard.

import { byId, el } from "../dom.js";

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

/** Tell a screen reader, after whatever it is saying. @param {string} text */
export function announce(text) {
  if (!text) return;
  const log = byId("announcer");
  log.append(el("p", {}, text));
  if (log.childElementCount > KEPT_ANNOUNCEMENTS) log.firstElementChild?.remove();
}
