// A room's code and its link.

import { button, el, setText } from "../dom.js";
import { tiles } from "./letters.js";

/** @param {string} room */
export function invitation(room) {
  const link = el("input", { type: "text", readonly: "", "aria-label": "Link to this room" });
  link.value = new URL(`#${room}`, location.href).href;
  link.addEventListener("focus", () => link.select());
  const outcome = el("p", { class: "soft", role: "status" }, "Send the link, or say the code.");

  async function copy() {
    try {
      await navigator.clipboard.writeText(link.value);
      setText(outcome, "Copied. Now send it to your friends.");
    } catch {
      link.focus(); // There is no clipboard over plain HTTP, but for localhost.
      const copied = document.execCommand("copy");
      setText(outcome, copied ? "Copied. Now send it to your friends." : "Copy the selected link.");
    }
  }

  const code = tiles(room, "Room code");
  const row = el("div", "joined", link, button("Copy link", copy));
  return el("div", "invitation stack", code, row, outcome);
}
