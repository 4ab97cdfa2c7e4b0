// The controls of a replay: buttons, a slider and keys.

import { button, el, fill, shape } from "../dom.js";

const PLAY = "M7 4v16l13-8z";
const PAUSE = "M8 5v14M16 5v14";
const STEP_MS = 900;

/** @param {number} count @param {(step: number) => void} show */
export function stepper(count, show) {
  const last = count - 1;
  const slider = el("input", { type: "range", min: "0", max: String(last), "aria-label": "Step" });
  slider.addEventListener("input", () => seek(slider.valueAsNumber));
  let step = 0;
  let timer = 0;

  /** @param {string} label @param {string} path @param {() => void} act @param {string} [kind] */
  function control(label, path, act, kind) {
    const node = button(shape(path, "icon"), act, kind);
    node.title = label;
    node.setAttribute("aria-label", label);
    return node;
  }

  const play = control("Play", PLAY, toggle, "primary");
  const back = [
    control("First step", "M6 5v14M18 5l-8 7 8 7", () => seek(0)),
    control("Previous step", "M15 5l-8 7 8 7", () => seek(step - 1)),
  ];
  const on = [
    control("Next step", "M9 5l8 7-8 7", () => seek(step + 1)),
    control("Last step", "M18 5v14M6 5l8 7-8 7", () => seek(last)),
  ];
  const root = el("div", "stepper", el("div", "ways", ...back, play, ...on), slider);

  /** @param {number} wanted @param {boolean} [playing] */
  function seek(wanted, playing = false) {
    step = slider.valueAsNumber = Math.max(0, Math.min(last, wanted));
    slider.setAttribute("aria-valuetext", `${step + 1} of ${count}`);
    clearTimeout(timer);
    const next = () => root.isConnected && seek(step + 1, true);
    timer = playing && step < last ? setTimeout(next, STEP_MS) : 0;
    const label = timer ? "Pause" : "Play";
    // Replacing the icon under the pointer would lose a click that had begun on it.
    if (play.title !== label) fill(play, shape(timer ? PAUSE : PLAY, "icon"));
    play.title = label;
    play.setAttribute("aria-label", label);
    for (const node of back) node.setAttribute("aria-disabled", String(step === 0));
    for (const node of on) node.setAttribute("aria-disabled", String(step === last));
    show(step);
  }

  function toggle() {
    if (timer) seek(step);
    else seek(step === last ? 0 : step + 1, true);
  }

  const listening = new AbortController();
  /** @param {KeyboardEvent} event */
  function press(event) {
    if (!root.isConnected) return listening.abort();
    const target = event.target instanceof Element ? event.target : root;
    if (target.closest("dialog") || event.ctrlKey || event.metaKey || event.altKey) return;
    /** @type {Record<string, number>} */
    const targets = { ArrowLeft: step - 1, ArrowRight: step + 1, Home: 0, End: last };
    if (event.key in targets) seek(targets[event.key]);
    else if (event.key === " " && !target.closest("button")) toggle();
    else return;
    event.preventDefault();
  }
  addEventListener("keydown", press, { signal: listening.signal });

  return { root, seek };
}
