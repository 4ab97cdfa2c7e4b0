// The dialog that opens a room for friends.

/** @import {Setting} from "../games.js" */
/** @import {Router} from "../router.js" */
/** @import {GameKey} from "../types.js" */
import { button, el, form, submitButton } from "../dom.js";
import { GAMES } from "../games.js";
import { openDialog } from "./dialog.js";

/** @type {Setting} */
const PRIVACY = { label: "Open to", choices: { Anyone: "", "People with the link": "private" } };

/** @type {Setting} */
const HOSTING = {
  label: "If you drop out",
  choices: { "Someone else is host": "", "You stay host": "hosted" },
};

/** @param {Router} router @param {GameKey} game */
export function showSetup(router, game) {
  /** @param {string} command */
  function go(command) {
    dialog.close();
    router.open([command]);
  }

  const stranger = button("Join anyone", () => go(`JOIN ${game}`));
  const options = form(
    "stack",
    () => go(`NEW ${game} ${[...new FormData(options).values()].join(" ")}`),
    ...[...GAMES[game].settings, PRIVACY, HOSTING].map(choices),
    el("div", "row end", stranger, submitButton("Open a room")),
  );
  const dialog = openDialog(`${GAMES[game].title} with friends`, options);
  dialog.dataset.game = game;
  dialog.querySelector(/** @type {"input"} */ ("input:checked"))?.focus();
}

/** @param {Setting} setting */
function choices(setting) {
  const labels = Object.entries(setting.choices).map(([label, value]) => {
    const radio = el("input", { type: "radio", name: setting.label, value });
    radio.checked = value === "";
    return el("label", "choice", radio, label);
  });
  return el("fieldset", {}, el("legend", "label", setting.label), el("div", "row", ...labels));
}
