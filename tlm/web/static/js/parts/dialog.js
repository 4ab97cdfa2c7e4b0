// Modal dialogs. The browser traps the focus, closes on Escape and gives the focus back.

/** @import {Child} from "../dom.js" */
import { button, el, shape } from "../dom.js";

/** @param {string} title @param {Child[]} content */
export function openDialog(title, ...content) {
  const close = button(shape("M6 6l12 12M18 6L6 18", "icon"), () => box.close(), "quiet close");
  close.setAttribute("aria-label", "Close");
  const body = el("div", "stack", el("h2", {}, title), ...content, close);
  const box = el("dialog", { "aria-label": title }, body);
  box.addEventListener("close", () => box.remove());
  box.addEventListener("mousedown", (event) => event.target === box && box.close());
  document.body.append(box);
  box.showModal();
  return box;
}

export function closeDialogs() {
  for (const box of document.querySelectorAll("dialog")) box.close();
}

/**
 * @param {string} title @param {string} text @param {string} yes @param {string} no
 * @returns {Promise<boolean>}
 */
export function confirmThat(title, text, yes, no) {
  const answers = [button(no, () => box.close()), button(yes, () => box.close("yes"), "primary")];
  const box = openDialog(title, el("p", {}, text), el("div", "row end", ...answers));
  return new Promise((resolve) => {
    box.addEventListener("close", () => resolve(box.returnValue === "yes"));
  });
}
