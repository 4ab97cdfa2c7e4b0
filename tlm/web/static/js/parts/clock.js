// A countdown ring.

/** @import {Session} from "../session.js" */
import { el, setText } from "../dom.js";

const TICK_MS = 200;
const URGENT_SECONDS = 10;

/** @param {Session} session */
export function clock(session) {
  const digits = el("span");
  const root = el("div", { class: "clock", role: "timer", "aria-label": "Time left" }, digits);
  let whole = 1;
  let timer = 0;

  function tick() {
    clearTimeout(timer);
    const left = session.secondsLeft;
    if (left === null || root.hidden) return;
    const seconds = Math.ceil(left);
    setText(digits, seconds > 99 ? `${Math.ceil(seconds / 60)}m` : String(seconds));
    root.style.setProperty("--left", String(Math.min(1, left / whole)));
    root.classList.toggle("urgent", left <= Math.min(URGENT_SECONDS, whole / 3));
    timer = setTimeout(() => root.isConnected && session.isOpen && tick(), TICK_MS);
  }

  /** @param {boolean} running @param {number} [seconds] What a full ring stands for. */
  function update(running, seconds = 10) {
    root.hidden = !running || session.secondsLeft === null;
    whole = seconds;
    tick();
  }

  return { root, update };
}
