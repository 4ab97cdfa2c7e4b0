// The daily Spelling Bee: one day's result and board, beside a calendar of its month.

/** @import {Router} from "../router.js" */
/** @import {Session} from "../session.js" */
/** @import {Day, Month, Screen, View} from "../types.js" */
import { button, el, fill } from "../dom.js";
import {
  dayName,
  readMonth,
  showAnswers,
  showShare,
  streakOf,
  whenDayTurns,
} from "../parts/daily.js";
import { page } from "../parts/page.js";
import { plural, refusal } from "../wording.js";
import { board } from "./top.js";

const DAY_MS = 24 * 3600 * 1000;
const A_MONDAY = "2024-01-01";

/** @param {Session} session @param {Router} router @param {string} subject @returns {Screen} */
export function dailyScreen(session, router, subject) {
  const body = el("div", "pair daily");
  const frame = page(router, "The daily Spelling Bee", body);
  /** @type {string | null} */
  let viewer = null;

  async function load() {
    const asker = viewer;
    const top = await session.send(`TOP BEE ${subject}`); // The server reads the date.
    const month = await readMonth(session, top.date?.slice(0, 7) ?? "");
    if (asker !== viewer) return;
    if (month.error === "offline" || top.error === "offline") viewer = null; // Ask again later.
    if (!month.ok || !top.date) {
      const today = el("a", { class: "button", href: "#/daily" }, "Go to today");
      const why = el("p", {}, refusal(top.ok ? month : top));
      return fill(body, el("div", "seat-kept row", why, today));
    }
    const leaders = el("section", "stack", ...board("bee", top, session.identity.name));
    const day = oneDay(session, router, month, top.date);
    fill(body, el("div", "panel board stack", ...day, leaders), calendar(month, top.date));
  }

  /** @param {View} view */
  function update(view) {
    frame.update(view);
    if (viewer === session.identity.name) return;
    viewer = session.identity.name;
    load();
  }

  whenDayTurns(session, frame.root, load);
  return { ...frame, update };
}

/** @param {Session} session @param {Router} router @param {Month} month @param {string} date */
function oneDay(session, router, month, date) {
  const played = month.days.find((day) => day.date === date);
  const isToday = date === month.today;
  const play = () => router.start([`NEW BEE date=${date}`]);
  const answers = isToday
    ? button("Yesterday’s answers", () => showAnswers(session, "yesterday"))
    : button("Answers", () => showAnswers(session, date));
  const share = played && button("Share", () => showShare(session, date));
  const note = isToday
    ? `A new puzzle comes at midnight (${session.about.timezone?.replaceAll("_", " ")}).`
    : "Points that you make now do not count for this day’s board, or for a streak.";
  return [
    el("h2", {}, isToday ? "Today" : dayName(date)),
    el("p", "soft", note),
    el("p", "standing", played ? resultOf(played) : "You have found no word in this one."),
    el("div", "row", button(played ? "Open" : "Play", play, "primary"), answers, share ?? null),
  ];
}

/** @param {Day} day */
function resultOf({ rank, score, max_score: most, words }) {
  return `${rank}: ${score} of ${plural(most, "point")}, from ${plural(words, "word")}.`;
}

/** @param {string} date @param {number} days */
function shifted(date, days) {
  return new Date(Date.parse(date) + days * DAY_MS).toISOString().slice(0, 10);
}

/** @param {Month} month @param {string} chosen */
function calendar(month, chosen) {
  const first = `${month.month}-01`;
  const dates = Array.from({ length: 31 }, (_, index) => shifted(first, index));
  const own = dates.filter((date) => date.startsWith(month.month));
  const next = shifted(first, own.length);
  const weekdays = Array.from({ length: 7 }, (_, index) =>
    el("span", {}, dayName(shifted(A_MONDAY, index), { weekday: "short" })),
  );
  const cells = own.map((date) => el("li", {}, cell(month, date, chosen)));
  cells[0].style.gridColumnStart = String(((new Date(first).getUTCDay() + 6) % 7) + 1);
  /** @param {string} date @param {string} label @param {string} sign */
  const turn = (date, label, sign) =>
    el("a", { class: "button", href: `#/daily/${date}`, "aria-label": label }, sign);
  return el(
    "section",
    { class: "panel board stack", "aria-label": "Calendar" },
    el(
      "div",
      "row months",
      el("h2", {}, dayName(first, { month: "long", year: "numeric" })),
      turn(shifted(first, -1), "The month before", "‹"),
      next <= month.today && turn(next, "The month after", "›"),
    ),
    el("p", "standing", streakOf(month)),
    el("div", { class: "week label", "aria-hidden": "true" }, ...weekdays),
    el("ol", "week days", ...cells),
    month.days.some((day) => !day.on_time) &&
      el("small", "soft", "A dashed day was played later, and is in no streak."),
  );
}

/** @param {Month} month @param {string} date @param {string} chosen */
function cell(month, date, chosen) {
  const number = el("b", {}, String(Number(date.slice(-2))));
  if (date > month.today) return el("span", "day soft", number);
  const played = month.days.find((day) => day.date === date);
  const later = played && !played.on_time;
  const attributes = {
    class: `day ${later ? "later" : played ? "on-time" : ""}`,
    href: `#/daily/${date}`,
  };
  const rank = played ? el("small", "rank", ` ${played.rank}`) : null;
  const step = played ? el("small", "step", ` ${played.step}/10`) : null; // For a narrow screen.
  const more = el("span", "unseen", later ? ", played later" : played ? "" : ", not played");
  const link = el("a", attributes, number, rank, step, more);
  if (date === chosen) link.setAttribute("aria-current", "date");
  return link;
}
