// What every room has: its heading, scores, chat and results, around a lobby or a game.

/** @import {Router} from "../router.js" */
/** @import {Session} from "../session.js" */
/** @import {HeartsView, Push, Screen, View} from "../types.js" */
import { button, el, fill, focusIsLost, setText } from "../dom.js";
import { gameTitle } from "../games.js";
import { absence } from "../parts/absence.js";
import { chat } from "../parts/chat.js";
import { openDialog } from "../parts/dialog.js";
import { invitation } from "../parts/invitation.js";
import { announce } from "../parts/notices.js";
import { people } from "../parts/people.js";
import { scoreboard } from "../parts/players.js";
import { rematch } from "../parts/rematch.js";
import { outcome, results } from "../parts/results.js";
import { showRules } from "../parts/rules.js";
import { seating } from "../parts/seating.js";
import { placeOf } from "../place.js";
import { beeScreen } from "./bee.js";
import { chainScreen } from "./chain.js";
import { heartsScreen } from "./hearts.js";
import { lobbyScreen } from "./lobby.js";
import { plainScreen } from "./plain.js";
import { isProjector, projector } from "./projector.js";
import { raceScreen } from "./race.js";
import { isSealed, sealedScreen } from "./sealed.js";

/** @type {Record<string, ((session: Session, router: Router) => Screen<any>) | undefined>} */
const SCREENS = { tlm: raceScreen, chain: chainScreen, bee: beeScreen, hearts: heartsScreen };

/** @param {Session} session @param {Router} router @returns {Screen} */
export function roomScreen(session, router) {
  let latest = /** @type {View} */ (session.view);
  const { game, table: sitting } = latest;
  const sealed = isSealed(latest);
  const room = latest.room ?? "";
  const title = gameTitle(game);
  const heading = el("h1", { tabindex: "-1" }, title);
  const watching = el("span", "badge", "Watching");
  const rated = el("span", "badge", "Rated");
  const where = el("span", "badge where", whereAt(latest));
  const back = el("a", "button quiet", "Back to the standings");
  const invite = button("Invite", () => openDialog("Invite friends", invitation(room)), "quiet");
  const rules = button("Rules", () => showRules(session, game), "quiet");
  const next = rematch(session, () => update(latest));
  const leave = button("Leave", leaveRoom, "quiet");
  const paused = el("p", "note", "The server was interrupted, so the clock has extra time on it.");
  const missed = absence(session);
  const queue = seating(session, router, next.forget);
  const ending = results(session, router, next);
  const board = scoreboard();
  const display = projector(room);
  const talk = chat(session);
  const company = people(session, talk.speakers);
  const manage = button("People", company.open, "quiet");
  const slot = el("div", "slot");
  const scores = el("div", "scores");
  const notes = [paused, ...missed.notes, next.root, queue.root];
  const stage = el("div", "stage", ...notes, ending.root, slot);
  const tools = el("div", "row", back, invite, manage, rules, leave);
  const root = el(
    "div",
    "room",
    el("div", "bar", heading, where, rated, watching, tools),
    display.joining,
    stage,
    el("div", "side", scores, talk.root),
  );
  /** @type {Screen<any> | null} */
  let screen = null;
  /** @type {View["phase"] | null} */
  let phase = null;

  const watchesTable = Boolean(sitting) && !latest.tournament;
  root.classList.toggle("at-table", Boolean(sitting) && !watchesTable);
  root.classList.toggle("watching-table", watchesTable);
  root.classList.toggle("scores-only", sealed);
  where.hidden = !sitting;
  back.hidden = !watchesTable;
  leave.hidden = watchesTable;
  // Hide chat, where someone who has finished could reveal answers to those still playing.
  talk.root.hidden = manage.hidden = sealed;

  /** @param {View} current */
  function update(current) {
    latest = current;
    const before = phase;
    const focusWasHere = stage.contains(document.activeElement);
    const view = next.choose(current);
    const projecting = isProjector(current);
    phase = root.dataset.phase = view.phase;
    root.classList.toggle("projector", projecting);
    if (!screen || (phase !== before && !(before === "playing" && phase === "over"))) {
      const ofGame = sealed ? sealedScreen : (SCREENS[game] ?? plainScreen);
      const make = phase === "lobby" ? lobbyScreen : ofGame;
      screen = make(session, router);
      fill(slot, screen.root);
    }
    const table = screen.scores ?? (projecting ? display.board : board.root);
    if (table.parentNode !== scores) fill(scores, table);
    screen.update(view);
    ending.update(view, current);
    board.update(view);
    if (projecting) display.update(view);
    root.dataset.columns = table.dataset.columns ?? "1";
    missed.update(current);
    queue.update(current);
    talk.update(current);
    company.update();
    setText(manage, current.hosting || current.tournament?.organising ? "Manage" : "People");
    if (sitting) back.href = router.standingsOf(sitting.tournament);
    const ratedSeats = view.rated_seats ?? [];
    rated.hidden = view.you === null ? !ratedSeats.length : !ratedSeats.includes(view.you);
    scores.hidden = sealed || phase === "lobby" || (phase === "over" && table === board.root);
    watching.hidden = current.you !== null || projecting;
    display.joining.hidden = !projecting;
    invite.hidden = phase === "lobby" || projecting || Boolean(sitting);
    paused.hidden = !view.paused || phase !== "playing";
    document.title = `${isAsked(view) ? "Your turn · " : ""}${title} · ${placeOf(view)}`;
    if (before === null) return announce(whereAt(view));
    if (phase === "over" && before !== "over") announce(`Game over. ${outcome(view)}`);
    // Never take the focus from the chat, where someone may be typing.
    const changed = phase !== before;
    if (changed ? focusWasHere || focusIsLost() : focusWasHere && focusIsLost()) focus();
  }

  function leaveRoom() {
    router.leave().then(() => session.view?.room === room || next.forget());
  }

  function focus() {
    if (phase === "over") return ending.focus();
    screen?.focus();
    if (focusIsLost()) heading.focus({ preventScroll: true }); // A spectator has no controls.
  }

  /** @param {Push} push */
  function hear(push) {
    const isForAll = game === "tlm" || game === "bee";
    if (push.event === "warning" && (isAsked(latest) || isForAll)) announce(push.text);
    talk.hear(push, !isProjector(latest) && !sealed);
    // While results are kept up, the news is of a game that is not on the screen.
    if (phase === latest.phase) screen?.hear?.(push);
  }

  return { root, update, focus, hear };
}

/** Empty outside a tournament. A spectator is not told how many rounds it has. */
function whereAt(/** @type {View} */ { table, tournament }) {
  if (!table) return "";
  const total = tournament ? ` of ${tournament.rounds}` : "";
  return `Round ${table.round}${total}, table ${table.number}`;
}

/** Whether the game is waiting for this player. @param {View} view */
function isAsked(view) {
  const passing = view.game === "hearts" && /** @type {HeartsView} */ (view).to_pass > 0;
  return view.phase === "playing" && view.you !== null && (view.turn === view.you || passing);
}
