// The leaderboards.

/** @import {Router} from "../router.js" */
/** @import {Session} from "../session.js" */
/** @import {GameKey, Reply, Screen, View} from "../types.js" */
import { el, fill } from "../dom.js";
import { gameTitle } from "../games.js";
import { dayName } from "../parts/daily.js";
import { figure, page, row, table } from "../parts/page.js";
import { refusal } from "../wording.js";

/** @param {Session} session @param {Router} router @returns {Screen} */
export function topScreen(session, router) {
  // Those with ratings come first.
  const games = [...session.about.games].sort((a, b) => Number(b.rated) - Number(a.rated));
  const boards = games.map(({ key, title }) => {
    const heading = el("h2", {}, title);
    const root = el("section", { class: "board panel stack", "data-game": key }, heading);
    return { key, heading, root, asked: false };
  });
  const frame = page(router, "Leaderboards", el("div", "pair", ...boards.map(({ root }) => root)));
  frame.tools.prepend(el("a", { class: "button quiet", href: "#/player" }, "Your games"));

  /** @param {{key: GameKey, heading: HTMLElement, root: HTMLElement, asked: boolean}} one */
  async function load(one) {
    one.asked = true;
    const { name } = session.identity;
    const asks = [`TOP ${one.key}`, `TOP ${one.key} BOTS`];
    const [people, bots] = await Promise.all(asks.map((line) => session.send(line)));
    one.asked = people.error !== "offline" && bots.error !== "offline";
    fill(one.root, one.heading, ...board(one.key, people, name));
    if (!bots.top?.length) return;
    const [, ranks] = board(one.key, bots, name);
    ranks.setAttribute("aria-label", `${gameTitle(one.key)}, among bots`);
    one.root.append(el("h3", {}, "Among bots"), ranks);
  }

  /** @param {View} view */
  function update(view) {
    frame.update(view);
    for (const one of boards) if (!one.asked) load(one);
  }

  return { ...frame, update };
}

/** @param {GameKey} game @param {Reply} reply @param {string} you */
export function board(game, reply, you) {
  if (!reply.top) return [el("p", "bad", refusal(reply))];
  const rated = reply.measure === "rating";
  const day = reply.date ? ` of ${dayName(reply.date, { dateStyle: "long" })}` : "";
  const about = rated
    ? "Ratings, from games between registered players on the default options."
    : `Best scores${day && ` in the daily puzzle${day}`}, just for fun.`;
  const rows = reply.top.map(({ rank, name, value, games }) => {
    const link = el("a", { href: `#/player/${encodeURIComponent(name)}` }, name);
    const score = el("b", {}, figure(value));
    const line = row(String(rank), link, ...(rated ? [figure(games)] : []), score);
    if (name === you) line.setAttribute("aria-current", "true");
    return line;
  });
  const headings = ["Rank", "Player", ...(rated ? ["Games", "Rating"] : ["Score"])];
  const ranks = table(gameTitle(game), headings, rows);
  ranks.classList.add("ranked");
  return [el("p", "soft", about), rows.length ? ranks : el("p", "vacant", "Nobody yet.")];
}
