// The dialog that opens a room for friends.

/** @import {Setting} from "../games.js" */
/** @import {Router} from "../router.js" */
/** @import {GameInfo} from "../types.js" */
import { button, el, submitButton } from "../dom.js";
import { offerOf } from "../games.js";
import { openDialog } from "./dialog.js";
import { optionFields } from "./options.js";
import { requestForm } from "./request.js";

/** @type {Setting[]} */
const EVERY_ROOM = [
  { label: "Open to", choices: { Anyone: "", "People with the link": "private" } },
  { label: "You", choices: { "Play too": "", "Only host, as for a class": "spectate" } },
];
const NOT_WITH_STRANGERS = ["private", "hosted", "spectate"];

/** @param {Router} router @param {GameInfo} game */
export function showSetup(router, game) {
  const fields = optionFields(game.options, [...offerOf(game).settings, ...EVERY_ROOM]);
  let verb = "NEW";

  function send() {
    return router.open([[verb, game.key, ...fields.words()].join(" ")]);
  }

  const stranger = button("Join anyone", () => {
    if (!options.reportValidity()) return;
    verb = "JOIN";
    options.dispatchEvent(new Event("submit", { cancelable: true }));
    verb = "NEW";
  });
  const options = requestForm(send, () => dialog.close(), ...fields.nodes);
  // The buttons and any refusal stay in sight while a long form scrolls.
  const ways = el("div", "row end", stranger, submitButton("Open a room"));
  options.append(el("div", "pinned stack", options.querySelector("[role=alert]"), ways));
  options.addEventListener("input", () => {
    stranger.hidden = fields.words().some((word) => NOT_WITH_STRANGERS.includes(word));
  });
  const dialog = openDialog(`${game.title} with friends`, options);
  dialog.dataset.game = game.key;
  dialog.classList.add("setup");
  dialog.querySelector(/** @type {"input"} */ ("input:checked"))?.focus();
}
