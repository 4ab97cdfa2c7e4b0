// The dialog that opens a tournament.

/** @import {Setting} from "../games.js" */
/** @import {Router} from "../router.js" */
/** @import {GameInfo, OptionInfo} from "../types.js" */
import { el, field, fill, submitButton } from "../dom.js";
import { offerOf } from "../games.js";
import { openDialog } from "./dialog.js";
import { control, optionFields } from "./options.js";
import { requestForm } from "./request.js";

const ROUNDS = { default: 3, lowest: 1, highest: 20 };
const BREAK = { default: 30, lowest: 0, highest: 3600 };
const PLAIN = { usage: "", lowest: null, highest: null, choices: null };
/** @type {OptionInfo[]} ABOUT describes only the games' options. */
const OWN = [
  { ...PLAIN, ...ROUNDS, name: "rounds", label: "Rounds", kind: "integer" },
  { ...PLAIN, ...BREAK, name: "break", label: "Break, in seconds", kind: "number" },
  { ...PLAIN, name: "play", label: "I play too", kind: "flag", default: false },
];
// A tournament refuses a daily puzzle, and decides the rest for its tables.
const NOT_OFFERED = ["daily", "date", "private", "hosted", "spectate", "even"];

/** @type {Record<string, Setting[] | undefined>} Where a room's shortcuts would mislead. */
const SETTINGS = {
  tlm: [
    { label: "Sets of letters a round", choices: { One: "rounds=1", Three: "", Five: "rounds=5" } },
    { label: "Each set", choices: { "30 s": "seconds=30", "60 s": "", "2 min": "seconds=120" } },
  ],
  bee: [
    { label: "Time", choices: { "2 min": "seconds=120", "5 min": "", "10 min": "seconds=600" } },
  ],
};
/** @type {Record<string, string | undefined>} */
const LABELS = { "tlm rounds": "Sets of letters", "tlm seconds": "Seconds for each set" };

/** @param {Router} router @param {GameInfo[]} games */
export function showPlanning(router, games) {
  const titles = games.map(({ key, title }) => el("option", { value: key }, title));
  const menu = el("select", {}, ...titles);
  const own = OWN.map(control);
  const choice = field("Game", menu);
  choice.classList.add("whole");
  const forms = games.map(fieldsOf);
  const slot = el("div", "stack");

  function choose() {
    fill(slot, ...forms[menu.selectedIndex].nodes);
    dialog.dataset.game = menu.value;
  }

  function send() {
    const ofGame = forms[menu.selectedIndex].words().map(disambiguated);
    const words = [menu.value, ...own.map(({ word }) => word), ...ofGame].filter(Boolean);
    return router.open([`TOURNAMENT ${words.join(" ")}`]);
  }

  const boxes = el("div", "boxes plan", choice, ...own.map(({ root }) => root));
  const options = requestForm(send, () => dialog.close(), boxes, slot);
  const ways = el("div", "row end", submitButton("Open the tournament"));
  options.append(el("div", "pinned stack", options.querySelector("[role=alert]"), ways));
  const dialog = openDialog("A tournament", options);
  dialog.classList.add("setup");
  menu.addEventListener("change", choose);
  choose();
}

/** A game's option needs a prefix if the tournament has one of that name. @param {string} word */
function disambiguated(word) {
  return OWN.some(({ name }) => name === word.split("=")[0]) ? `game_${word}` : word;
}

/** @param {GameInfo} game */
function fieldsOf(game) {
  const options = game.options
    .filter(({ name }) => !NOT_OFFERED.includes(name))
    .map((option) => ({ ...option, label: LABELS[`${game.key} ${option.name}`] ?? option.label }));
  return optionFields(options, SETTINGS[game.key] ?? offerOf(game).settings);
}
