// A game's rules, in the server's own words.

/** @import {Session} from "../session.js" */
/** @import {GameKey} from "../types.js" */
import { el } from "../dom.js";
import { GAMES } from "../games.js";
import { refusal, sentences } from "../wording.js";
import { openDialog } from "./dialog.js";
import { toast } from "./notices.js";

/** @type {[RegExp, string][]} Rules that are worded as commands, and are too good to drop. */
const REWORDINGS = [
  [/^[^:]*: /, ""], // The game's name.
  [/LIST shows the answers and ends/, "Showing the answers ends"],
  [/, which is shown in brackets/, ""],
  [/rules=standard/, "The standard game"],
  [/(?<![.!?])\n/g, " "], // A sentence that was wrapped.
];

/** @type {Record<GameKey, string>} */
const KEYS = {
  tlm: "Type a word and press Enter.",
  chain: "Type a word and press Enter. You can start typing before your turn.",
  bee: "Type or tap the letters, and press Enter. Space shuffles them.",
  hearts: "Tap a card, or move along your hand with the arrow keys and press Enter.",
};

/** @param {Session} session @param {GameKey} game */
export async function showRules(session, game) {
  const reply = await session.send(`HELP ${game}`);
  if (!reply.ok) return toast(refusal(reply));
  const [prose] = reply.text.split(/\nFor \d|\n {2}/);
  const rules = REWORDINGS.reduce((text, [from, to]) => text.replace(from, to), prose)
    .split("\n")
    .map((line) => sentences(line).join(" "))
    .filter(Boolean)
    .map((rule) => el("li", {}, rule[0].toUpperCase() + rule.slice(1)));
  const list = el("ul", "rules", ...rules);
  const title = `How to play ${GAMES[game].title}`;
  openDialog(title, list, el("p", "soft", KEYS[game])).dataset.game = game;
}
