// The part of a form that sets a game's options.
//
// Each option that the server describes has a box under "More options", so none can be missing.
// The choices above them are shortcuts, which fill those boxes in.

/** @import {Setting} from "../games.js" */
/** @import {OptionInfo} from "../types.js" */
import { el, field, letterBox } from "../dom.js";

/** @typedef {{option: OptionInfo, root: HTMLElement, word: string}} Control `word` is for NEW. */

/** @param {OptionInfo[]} options @param {Setting[]} settings */
export function optionFields(options, settings) {
  const controls = new Map(options.map((option) => [option.name, control(option)]));
  const shortcuts = settings
    .filter((setting) => namesIn(setting).every((name) => controls.has(name)))
    .map((setting) => shortcut(setting, controls));
  // A flag that has a shortcut needs no box of its own.
  const folded = [...controls.values()].filter(
    ({ option }) => option.kind !== "flag" || !shortcuts.some((s) => s.names.includes(option.name)),
  );
  const boxes = el("div", "boxes", ...folded.map(({ root }) => root));
  const more = el("details", "more", el("summary", {}, "More options"), boxes);
  more.addEventListener("input", () => {
    for (const { update } of shortcuts) update();
  });
  // A browser cannot show a validation error inside a closed <details>.
  more.addEventListener("invalid", () => (more.open = true), true);
  const words = () => [...controls.values()].map(({ word }) => word).filter(Boolean);
  return { nodes: [...shortcuts.map(({ root }) => root), more], words };
}

/** @param {string} word */
const nameOf = (word) => word.split("=")[0];

/** @param {Setting} setting */
function namesIn(setting) {
  return [...new Set(Object.values(setting.choices).filter(Boolean).map(nameOf))];
}

/** @param {Setting} setting @param {Map<string, Control>} controls */
function shortcut(setting, controls) {
  const names = namesIn(setting);
  const own = [...controls.values()].filter(({ option }) => names.includes(option.name));
  const choices = Object.entries(setting.choices).map(([label, value]) => {
    const radio = el("input", { type: "radio", name: setting.label, value });
    radio.addEventListener("input", () => {
      for (const one of own) one.word = one.option.name === nameOf(value) ? value : "";
    });
    return { radio, root: el("label", "choice", radio, label) };
  });

  function update() {
    const chosen = own.map(({ word }) => word).filter(Boolean).join(" ");
    for (const { radio } of choices) radio.checked = radio.value === chosen;
  }

  update();
  const row = el("div", "row", ...choices.map(({ root }) => root));
  return { names, update, root: el("fieldset", {}, el("legend", "label", setting.label), row) };
}

/** @param {OptionInfo} option @returns {Control} */
export function control(option) {
  const { name, label } = option;
  if (option.kind === "flag") {
    const tick = el("input", { type: "checkbox" });
    return {
      option,
      root: el("label", "tick", tick, label),
      get word() {
        return tick.checked ? name : "";
      },
      set word(word) {
        tick.checked = word !== "";
      },
    };
  }
  const usual = String(option.default ?? "");
  const box = boxFor(option, usual);
  box.value = usual;
  return {
    option,
    root: field(label, box),
    get word() {
      const value = box.value.replace(/\s/g, ""); // A space would begin another option.
      return value === "" || value === usual ? "" : `${name}=${value}`;
    },
    set word(word) {
      box.value = word ? word.slice(name.length + 1) : usual;
    },
  };
}

/** @param {OptionInfo} option @param {string} usual */
function boxFor({ kind, choices, lowest, highest }, usual) {
  if (kind === "choice") {
    const values = [...new Set([usual, ...(choices ?? [])])];
    return el("select", {}, ...values.map((value) => el("option", { value }, value || "Any")));
  }
  if (kind === "date") return el("input", { type: "date" });
  if (kind !== "integer" && kind !== "number") return letterBox({ maxlength: "60" });
  const box = el("input", { type: "number", step: kind === "integer" ? "1" : "any" });
  if (lowest !== null) box.min = String(lowest);
  if (highest !== null) box.max = String(highest);
  if (lowest !== null && highest !== null) box.placeholder = `${lowest} to ${highest}`;
  return box;
}
