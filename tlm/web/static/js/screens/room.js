// What every room has: its heading, scores, chat and results, around a lobby or a game.

/** @import {Router} from "../router.js" */
/** @import {Session} from "../session.js" */
/** @import {GameKey, HeartsView, Push, Screen, View} from "../types.js" */
import { button, el, fill, focusIsLost, setText } from "../dom.js";
import { GAMES } from "../games.js";
import { chat } from "../parts/chat.js";
import { openDialog } from "../parts/dialog.js";
import { invitation } from "../parts/invitation.js";
import { announce } from "../parts/notices.js";
import { people } from "../parts/people.js";
import { isHost, scoreboard } from "../parts/players.js";
import { outcome, results } from "../parts/results.js";
import { showRules } from "../parts/rules.js";
import { beeScreen } from "./bee.js";
import { chainScreen } from "./chain.js";
import { heartsScreen } from "./hearts.js";
import { lobbyScreen } from "./lobby.js";
import { raceScreen } from "./race.js";

/** @type {Record<GameKey, (session: Session) => Screen<any>>} */
const SCREENS = { tlm: raceScreen, chain: chainScreen, bee: beeScreen, hearts: heartsScreen };

/** @param {Session} session @param {Router} router @returns {Screen} */
export function roomScreen(session, router) {
  const { game, room } = /** @type {View & {room: string}} */ (session.view);
  const { title } = GAMES[game];
  const heading = el("h1", { tabindex: "-1" }, title);
  const watching = el("span", "badge", "Watching");
  const rated = el("span", "badge", "Rated");
  const invite = button("Invite", () => openDialog("Invite friends", invitation(room)), "quiet");
  const rules = button("Rules", () => showRules(session, game), "quiet");
  const leave = button("Leave", () => router.leave(), "quiet");
  const paused = el("p", "note", "The server was interrupted, so the clock has extra time on it.");
  const ending = results(session, router);
  const board = scoreboard();
  const talk = chat(session);
  const company = people(session, talk.speakers);
  const manage = button("People", company.open, "quiet");
  const slot = el("div", "slot");
  const scores = el("div", "scores");
  const stage = el("div", "stage", paused, ending.root, slot);
  const root = el(
    "div",
    "room",
    el("div", "bar", heading, rated, watching, el("div", "row", invite, manage, rules, leave)),
    stage,
    el("div", "side", scores, talk.root),
  );
  /** @type {Screen<any> | null} */
  let screen = null;
  /** @type {View["phase"] | null} */
  let phase = null;

  /** @param {View} view */
  function update(view) {
    const before = phase;
    const focusWasHere = stage.contains(document.activeElement);
    phase = root.dataset.phase = view.phase;
    if (!screen || (phase !== before && !(before === "playing" && phase === "over"))) {
      screen = phase === "lobby" ? lobbyScreen(session, router) : SCREENS[game](session);
      fill(slot, screen.root);
      fill(scores, screen.scores ?? board.root);
    }
    screen.update(view);
    ending.update(view);
    board.update(view);
    talk.update(view);
    company.update();
    setText(manage, isHost(view) ? "Manage" : "People");
    const rivals = view.players.filter(({ bot }) => !bot).length > 1;
    rated.hidden = !(view.rated && rivals && session.identity.registered);
    scores.hidden = phase === "lobby" || (phase === "over" && !screen.scores);
    watching.hidden = view.you !== null;
    invite.hidden = phase === "lobby";
    paused.hidden = !view.paused || phase !== "playing";
    document.title = `${isAsked(view) ? "Your turn · " : ""}${title} · ${room}`;
    if (before === null) return;
    if (phase === "over" && before !== "over") announce(`Game over. ${outcome(view)}`);
    // Never from the chat, where someone may be typing.
    const changed = phase !== before;
    if (changed ? focusWasHere || focusIsLost() : focusWasHere && focusIsLost()) focus();
  }

  function focus() {
    if (phase === "over") return ending.focus();
    screen?.focus();
    if (focusIsLost()) heading.focus({ preventScroll: true }); // A spectator has no controls.
  }

  /** @param {Push} push */
  function hear(push) {
    const { view } = session;
    if (push.event === "warning") {
      if (view && (isAsked(view) || game === "tlm")) announce(push.text);
    } else if (!talk.hear(push)) {
      screen?.hear?.(push);
    }
  }

  return { root, update, focus, hear };
}

/** Whether the game is waiting for this player. @param {View} view */
function isAsked(view) {
  const passing = view.game === "hearts" && /** @type {HeartsView} */ (view).to_pass > 0;
  return view.phase === "playing" && view.you !== null && (view.turn === view.you || passing);
}
