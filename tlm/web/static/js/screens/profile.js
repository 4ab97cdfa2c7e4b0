// A player's record and, for your own, your finished games.

/** @import {Router} from "../router.js" */
/** @import {Session} from "../session.js" */
/** @import {Result, Screen, Tally, View} from "../types.js" */
import { button, el, fill } from "../dom.js";
import { gameTitle } from "../games.js";
import { showLogin, showRegister } from "../parts/account.js";
import { streakOf } from "../parts/daily.js";
import { toast } from "../parts/notices.js";
import { figure, page, row, table } from "../parts/page.js";
import { botBadge } from "../parts/players.js";
import { dateOf, plural, refusal } from "../wording.js";

/** @param {Session} session @param {Router} router @param {string} subject @returns {Screen} */
export function profileScreen(session, router, subject) {
  const body = el("div", "stack");
  const frame = page(router, subject || "Your games", body);
  let viewer = "";

  async function load() {
    const asker = viewer;
    const reply = await session.send(`PROFILE ${subject}`);
    if (asker !== viewer) return;
    if (reply.error === "offline") viewer = ""; // The next update asks again.
    if (reply.error === "no_name") {
      const login = button("Log in", () => showLogin(session, router));
      return fill(body, offer("Play a game, and it will be kept here.", login));
    }
    const { name = "", registered, since = 0, games } = reply;
    if (!games) return fill(body, el("p", "vacant", refusal(reply)));
    frame.retitle(name);
    const own = name === session.identity.name;
    const register = button("Register", () => showRegister(session, router), "primary");
    const record = table("Record", ["Game", "Played", "Won", "Best", "Rating"], games.map(tally));
    const kind = reply.bot ? " A program’s account" : registered ? "Registered" : "A guest";
    fill(
      body,
      el("p", "soft", reply.bot ? botBadge() : null, `${kind}, here since ${dateOf(since)}.`),
      own && !registered && offer("Register to keep these games, and to earn a rating.", register),
      Boolean(reply.best_streak) && el("p", "standing", `Daily Spelling Bee. ${streakOf(reply)}`),
      games.length ? el("div", "panel", record) : el("p", "vacant", "No finished games yet."),
      own && games.length > 0 && history(session),
    );
  }

  /** @param {View} view */
  function update(view) {
    frame.update(view);
    const { name, registered } = session.identity;
    if (viewer === `${name} ${registered}`) return;
    viewer = `${name} ${registered}`;
    load();
  }

  return { ...frame, update };
}

/** @param {string} text @param {HTMLElement} way */
function offer(text, way) {
  return el("div", "seat-kept row", el("p", {}, text), way);
}

/** @param {Tally} tally */
function tally({ game, played, won, best, rating }) {
  return row(el("b", {}, gameTitle(game)), ...[played, won, best, rating].map(figure));
}

/** @param {Session} session */
function history(session) {
  const list = el("ol", { class: "history", "aria-label": "Finished games" });
  const older = button("Show older games", more);
  /** @type {Set<string>} A game that ends meanwhile pushes another on to the next page. */
  const listed = new Set();
  let pages = 0;
  older.hidden = true;

  async function more() {
    const wanted = pages + 1;
    const reply = await session.send(`HISTORY ${wanted}`);
    if (!reply.history) return toast(refusal(reply));
    pages = Math.max(pages, wanted);
    const rows = reply.history.filter(({ id }) => !listed.has(id) && listed.add(id)).map(result);
    list.append(...rows);
    if (wanted > 1) rows[0]?.querySelector("a")?.focus();
    older.hidden = !reply.more;
  }

  more();
  return el("section", "stack", el("h2", {}, "Finished games"), list, older);
}

/** @param {Result} result */
function result({ id, game, ended_at, score, place, players, rating_change: change }) {
  const [title, when] = [gameTitle(game), dateOf(ended_at, true)];
  const placing = players > 1 && place && (place === 1 ? "Won" : `Place ${place} of ${players}`);
  const facts = [place === null ? "No result" : placing, plural(score, "point")].filter(Boolean);
  const rating =
    change !== null &&
    el("span", change < 0 ? "bad" : "good", ` · rating\u00a0${change < 0 ? "" : "+"}${change}`);
  const summary = el("span", {}, facts.join(" · "), rating);
  const label = `Replay ${title}, ${when}`;
  return el(
    "li",
    { "data-game": game },
    el("div", {}, el("b", {}, title), summary, el("small", "soft", when)),
    el("a", { class: "button", href: `#/replay/${id}`, "aria-label": label }, "Replay"),
  );
}
