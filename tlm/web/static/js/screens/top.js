// The leaderboards.

/** @import {Router} from "../router.js" */
/** @import {Session} from "../session.js" */
/** @import {GameKey, Reply, Screen} from "../types.js" */
import { el, fill } from "../dom.js";
import { GAMES } from "../games.js";
import { figure, page, row, table } from "../parts/page.js";
import { refusal } from "../wording.js";

/** @param {Session} session @param {Router} router @returns {Screen} */
export function topScreen(session, router) {
  const games = /** @type {GameKey[]} */ (["chain", "hearts", "tlm", "bee"]);
  const boards = games.map((game) => {
    const heading = el("h2", {}, GAMES[game].title);
    const root = el("section", { class: "board panel stack", "data-game": game }, heading);
    session.send(`TOP ${game}`).then((reply) => {
      fill(root, heading, ...board(game, reply, session.identity.name));
    });
    return root;
  });
  const frame = page(router, "Leaderboards", el("div", "pair", ...boards));
  frame.tools.prepend(el("a", { class: "button quiet", href: "#/player" }, "Your games"));
  return frame;
}

/** @param {GameKey} game @param {Reply} reply @param {string} you */
function board(game, reply, you) {
  if (!reply.top) return [el("p", "bad", refusal(reply))];
  const rated = reply.measure === "rating";
  const about = rated
    ? "Ratings, from games between registered players on the default options."
    : `Best scores${reply.date ? ` in the daily puzzle of ${reply.date}` : ""}, just for fun.`;
  const rows = reply.top.map(({ rank, name, value, games }) => {
    const link = el("a", { href: `#/player/${name}` }, name);
    const score = el("b", {}, figure(value));
    const line = row(String(rank), link, ...(rated ? [figure(games)] : []), score);
    if (name === you) line.ariaCurrent = "true";
    return line;
  });
  const headings = ["Rank", "Player", ...(rated ? ["Games", "Rating"] : ["Score"])];
  const ranks = table(GAMES[game].title, headings, rows);
  ranks.classList.add("ranked");
  return [el("p", "soft", about), rows.length ? ranks : el("p", "vacant", "Nobody yet. Be first.")];
}
