// A room before its game starts.

/** @import {Session} from "../session.js" */
/** @import {GameInfo, Screen, View} from "../types.js" */
import { button, el, fill, setText } from "../dom.js";
import { showWaitingBots } from "../parts/bots.js";
import { clock } from "../parts/clock.js";
import { dealTitle } from "../parts/felt.js";
import { invitation } from "../parts/invitation.js";
import { toast } from "../parts/notices.js";
import { avatar, nameplate } from "../parts/players.js";
import { nameOf, plural, refusal } from "../wording.js";
import { isProjector } from "./projector.js";

const WORDED = ["rounds", "seconds", "target", "level", "rules", "substring"];
const OF_EVERY_ROOM = ["private", "hosted", "spectate", "pace"];

/** @param {Session} session @returns {Screen} */
export function lobbyScreen(session) {
  const game = session.game(session.view?.game ?? "");
  /** @param {string} command */
  const order = (command) => async () => {
    const reply = await session.send(command);
    if (!reply.ok) toast(refusal(reply));
  };
  const heading = el("h2");
  const terms = el("p", "soft");
  const invite = invitation(session.view?.room ?? "");
  const seats = el("ul", { class: "seats", "aria-label": "Players" });
  const status = el("p", { role: "status", tabindex: "-1" });
  const countdown = clock(session);
  const start = button("Start the game", order("START"), "primary");
  const bots = (game?.bots ?? []).map((level) =>
    button(`Add ${/^[aeiou]/.test(level) ? "an" : "a"} ${level} bot`, order(`BOT ${level}`)),
  );
  bots.push(button("Add a waiting bot", () => showWaitingBots(session, game?.key ?? "")));
  const controls = el("div", "row", start, ...bots);
  const root = el(
    "div",
    "lobby panel stack",
    el("div", {}, heading, terms),
    seats,
    el("div", "row", countdown.root, status),
    controls,
  );

  /** @param {View} view */
  function update(view) {
    const count = view.players.length;
    const rows = view.players.map((_, n) => el("li", {}, avatar(view, n), nameplate(view, n)));
    fill(seats, ...rows);
    seats.hidden = count === 0;
    seats.classList.toggle("crowded", count > 20);
    const joined = count ? `${plural(count, "player")} here` : "Nobody has joined yet";
    setText(heading, isProjector(view) ? joined : "Gather your players");
    const access = view.options.private ? "Private" : "Open to anyone";
    setText(terms, [...termsOf(view, game), access].join(" · "));
    if (isProjector(view)) invite.remove(); // The projector has a larger one.
    else if (!root.contains(invite)) seats.before(invite);
    const needed = !game || game.fills_with_bots ? 1 : game.min_seats;
    const missing = Math.max(0, needed - count);
    controls.hidden = !view.hosting;
    start.disabled = missing > 0;
    for (const bot of bots) bot.hidden = !view.free_seats;
    countdown.update(true);
    setText(status, awaited(view, game, missing));
  }

  const focus = () => (controls.hidden || start.disabled ? status : start).focus();
  return { root, update, focus };
}

/** @param {View} view @param {GameInfo | undefined} game @param {number} missing */
function awaited(view, game, missing) {
  if (view.seconds_left !== null) return "The game is about to start.";
  if (!view.hosting) {
    const host = view.host === null ? "the host" : nameOf(view, view.host);
    return `Waiting for ${host} to start the game.`;
  }
  if (missing) return `The game needs ${plural(missing, "more player")}.`;
  if (!view.free_seats) return "Every seat is taken.";
  return game?.fills_with_bots ? "Bots will fill any empty seats." : "Start when everyone is here.";
}

/** A game's options, in words. @param {View} view @param {GameInfo | undefined} game */
export function termsOf(view, game) {
  const { rounds, seconds, target, level, rules } = view.options;
  const match = rules === "standard" ? "Standard rules" : "Levels I to III";
  const values = /** @type {Record<string, unknown>} */ (view.options);
  const part = view.tournament ? "set" : "round"; // A tournament has rounds of its own.
  const timed = view.game === "bee" ? "puzzle" : rounds ? part : "turn";
  const others = (game?.options ?? [])
    .filter(({ name }) => values[name] && ![...WORDED, ...OF_EVERY_ROOM].includes(name))
    .map(({ name, label, kind }) => (kind === "flag" ? label : `${label}: ${values[name]}`));
  return [
    view.game === "hearts" && (level ? dealTitle(level, 0) : match),
    rounds && plural(rounds, part) + (view.tournament ? " of letters in each" : ""),
    target && `To ${plural(target, "point")}`,
    seconds && `${seconds} s a ${timed}`,
    ...others,
  ].filter(Boolean);
}
