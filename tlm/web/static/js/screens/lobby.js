// A room before its game starts.

/** @import {Router} from "../router.js" */
/** @import {Session} from "../session.js" */
/** @import {Screen, View} from "../types.js" */
import { button, el, fill, setText } from "../dom.js";
import { clock } from "../parts/clock.js";
import { dealTitle } from "../parts/felt.js";
import { invitation } from "../parts/invitation.js";
import { announce, toast } from "../parts/notices.js";
import { avatar, isHost, nameplate } from "../parts/players.js";
import { nameOf, plural, refusal } from "../wording.js";

/** @param {Session} session @param {Router} router @returns {Screen} */
export function lobbyScreen(session, router) {
  const room = session.view?.room ?? "";
  /** @param {string} command */
  const order = (command) => async () => {
    const reply = await session.send(command);
    if (reply.ok) announce(reply.text);
    else toast(refusal(reply));
  };
  const terms = el("p", "soft");
  const seats = el("ul", { class: "seats", "aria-label": "Players" });
  const status = el("p", { role: "status", tabindex: "-1" });
  const countdown = clock(session);
  const start = button("Start the game", order("START"), "primary");
  const easy = button("Add an easy bot", order("BOT easy"));
  const controls = el("div", "row", start, easy, button("Add a hard bot", order("BOT hard")));
  const sit = button("Take a seat", () => router.sit(room), "primary");
  const root = el(
    "div",
    "lobby panel stack",
    el("div", {}, el("h2", {}, "Gather your players"), terms),
    invitation(room),
    seats,
    el("div", "row", countdown.root, status),
    controls,
    sit,
  );

  /** @param {View} view */
  function update(view) {
    const hosting = isHost(view);
    const rows = view.players.map((_, n) => el("li", {}, avatar(view, n), nameplate(view, n)));
    fill(seats, ...rows);
    setText(terms, describe(view));
    controls.hidden = !hosting;
    sit.hidden = view.you !== null;
    countdown.update(true);
    if (view.seconds_left !== null) setText(status, "The game is about to start.");
    else if (!hosting) setText(status, `Waiting for ${nameOf(view, view.host)} to start the game.`);
    else if (view.game === "hearts") setText(status, "Bots will fill any empty seats.");
    else setText(status, "Start when everyone is here.");
  }

  return { root, update, focus: () => (controls.hidden ? status : start).focus() };
}

/** @param {View} view */
function describe({ game, options }) {
  const { rounds, seconds, target, level, rules } = options;
  const match = rules === "standard" ? "Standard rules" : "Levels I to III";
  return [
    game === "hearts" && (level ? dealTitle(level, 0) : match),
    rounds && plural(rounds, "round"),
    target && `To ${plural(target, "point")}`,
    seconds && `${seconds} s a ${rounds ? "round" : "turn"}`,
    options.private ? "Private" : "Open to anyone",
  ]
    .filter(Boolean)
    .join(" · ");
}
