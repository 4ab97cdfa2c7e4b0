// Words that can be pressed for their meaning.

/** @import {Child} from "../dom.js" */
/** @import {Session} from "../session.js" */
import { el } from "../dom.js";
import { refusal } from "../wording.js";
import { openDialog } from "./dialog.js";
import { toast } from "./notices.js";

/** @type {Record<string, number | undefined>} */
const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

/** @param {string} word @param {string} kind @param {Child[]} children */
export function wordButton(word, kind, ...children) {
  const attributes = { type: "button", class: `word ${kind}`, "aria-haspopup": "dialog" };
  return el("button", { ...attributes, "data-word": word }, ...children);
}

/** Make a list one stop for Tab, as it may have hundreds of words. @param {Element} list */
export function oneTabStop(list) {
  list.querySelectorAll("button").forEach((word, index) => (word.tabIndex = index ? -1 : 0));
}

/** Answer the presses of every word on the page, now and later. @param {Session} session */
export function defineWords(session) {
  let asking = false;
  document.addEventListener("click", async (event) => {
    const word = wordAt(event)?.dataset.word;
    if (!word || asking) return;
    asking = true;
    await showDefinition(session, word);
    asking = false;
  });
  document.addEventListener("keydown", (event) => {
    const [word, step] = [wordAt(event), STEPS[event.key]];
    const words = [...(word?.closest(".words, .chain")?.querySelectorAll("button") ?? [])];
    if (!word || !step || !words.length) return;
    event.preventDefault();
    words[words.indexOf(word) + step]?.focus();
  });
}

/** @param {Event} event @returns {HTMLButtonElement | null} */
function wordAt({ target }) {
  return target instanceof Element ? target.closest("button[data-word]") : null;
}

/** @param {Session} session @param {string} word */
async function showDefinition(session, word) {
  const reply = await session.send(`DEFINE ${word}`);
  // No dialog for a refusal: it comes in a game whose clock is running.
  if (!reply.senses) return toast(refusal(reply));
  const senses = reply.senses.map((sense) => {
    const about = sense.word === word ? sense.part : `${sense.word}, ${sense.part}`;
    return el("li", {}, el("i", "soft", about), " ", sense.meaning);
  });
  const none = el("p", "soft", "There is no definition of this word here.");
  const credit = el("small", "soft", "Mostly from WordNet 3.0, © 2006 Princeton University.");
  openDialog(word, ...(senses.length ? [el("ul", "rules senses", ...senses), credit] : [none]));
}
