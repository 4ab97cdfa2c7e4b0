// The daily Spelling Bee outside its room: a day's answers, and a result to share.

/** @import {Session} from "../session.js" */
/** @import {Answers, Month, Reply} from "../types.js" */
import { button, el, setText } from "../dom.js";
import { plural, refusal } from "../wording.js";
import { copyFrom } from "./clipboard.js";
import { openDialog } from "./dialog.js";
import { linkTo } from "./invitation.js";
import { markPangram, tiles } from "./letters.js";
import { toast } from "./notices.js";
import { wordList } from "./wordlist.js";

const WATCH_MS = 2000;
const SKEW_MS = 120_000;

/**
 * A date in words. It is the server's day, so the browser's time zone must not shift it.
 * @param {string} date @param {Intl.DateTimeFormatOptions} [style]
 */
export function dayName(date, style = { dateStyle: "full" }) {
  return new Date(date).toLocaleDateString(undefined, { ...style, timeZone: "UTC" });
}

/**
 * No push tells of midnight, so a page that is left open watches for it.
 * @param {Session} session @param {Element} root It stops once this has left the page.
 * @param {() => unknown} refresh
 */
export function whenDayTurns(session, root, refresh) {
  const style = { timeZone: session.about.timezone };
  const dayAt = (/** @type {number} */ time) => new Date(time).toLocaleDateString("en", style);
  // Refresh at midnight and again a little later, in case the server's clock is behind.
  const moment = () => `${dayAt(Date.now())} ${dayAt(Date.now() - SKEW_MS)}`;
  let seen = moment();
  const timer = setInterval(() => {
    if (!root.isConnected) return clearInterval(timer);
    if (seen === moment() || !session.isOpen) return;
    seen = moment();
    refresh();
  }, WATCH_MS);
}

/** @param {Session} session @param {string} month Empty for this one. */
export async function readMonth(session, month) {
  return /** @type {Reply & Month} */ (await session.send(`CALENDAR ${month}`));
}

/** @param {{streak?: number, best_streak?: number}} record */
export function streakOf({ streak = 0, best_streak: best = 0 }) {
  if (!best) return "Find a word each day to build a streak.";
  return `Streak: ${plural(streak, "day")}. Best: ${plural(best, "day")}.`;
}

/** @param {Session} session @param {string} day A date, or "yesterday". */
export async function showAnswers(session, day) {
  const reply = /** @type {Reply & Answers} */ (await session.send(`ANSWERS ${day}`));
  if (!reply.ok) return toast(refusal(reply));
  const { letters, center, answers, found } = reply;
  const outer = letters.filter((letter) => letter !== center).join("");
  const row = tiles(center + outer, "The letters, with the centre first");
  row.classList.add("puzzle");
  const rest = answers.filter((word) => !found.includes(word));
  const [yours, missed] = [wordList("found"), wordList("missed")];
  const draw = (/** @type {string} */ word) => markPangram(word, letters);
  yours.update(`${plural(found.length, "word")} found`, [...found].sort(), draw);
  const label = found.length ? `${rest.length} not found` : plural(rest.length, "word");
  missed.update(label, rest, draw);
  const hint = el("p", "soft", "Press a word for its meaning.");
  const title = `Answers of ${dayName(reply.date, { dateStyle: "long" })}`;
  const box = openDialog(title, row, hint, yours.root, missed.root);
  box.querySelector("h2")?.setAttribute("tabindex", "-1");
  box.querySelector("h2")?.focus(); // Not the first word, which would look chosen.
}

/** @param {Session} session @param {string} day A date; empty for the room's own puzzle. */
export async function showShare(session, day) {
  const reply = await session.send(`SHARE ${day}`);
  if (!reply.ok) return toast(refusal(reply));
  const lines = [...(reply.lines ?? []), linkTo("/daily").href];
  const attributes = { readonly: "", rows: String(lines.length), "aria-label": "Your result" };
  const result = el("textarea", { class: "result", ...attributes }, lines.join("\n"));
  const outcome = el("p", { class: "soft", role: "status" }, "It gives no letter or word away.");
  const copy = async () =>
    setText(outcome, (await copyFrom(result)) ? "Copied." : "Copy the selected text.");
  // Cancelling the system's share sheet rejects the promise, and needs no message.
  const send = () => navigator.share({ text: result.value }).catch(() => {});
  const ways = [button("Copy", copy, "primary"), "share" in navigator && button("Send…", send)];
  openDialog("Share your result", result, el("div", "row", ...ways, outcome));
}
