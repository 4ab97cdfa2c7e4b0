// Starts the page, and shows the screen that the address and the view call for.

/** @import {Status} from "./connection.js" */
/** @import {Push, Screen, View} from "./types.js" */
import { OFFLINE } from "./connection.js";
import { byId, fill } from "./dom.js";
import { Identity } from "./identity.js";
import { showStatus } from "./parts/banner.js";
import { defineWords } from "./parts/define.js";
import { closeDialogs } from "./parts/dialog.js";
import { masthead } from "./parts/masthead.js";
import { announce, bulletin, toast } from "./parts/notices.js";
import { keptSeat } from "./parts/seat.js";
import { isFinished, placeOf } from "./place.js";
import { route, Router } from "./router.js";
import { dailyScreen } from "./screens/daily.js";
import { gateScreen } from "./screens/gate.js";
import { homeScreen } from "./screens/home.js";
import { operatorScreen } from "./screens/operator.js";
import { profileScreen } from "./screens/profile.js";
import { replayScreen } from "./screens/replay.js";
import { roomScreen } from "./screens/room.js";
import { soloScreen } from "./screens/solo.js";
import { topScreen } from "./screens/top.js";
import { tournamentScreen } from "./screens/tournament.js";
import { continueScreen, lockedOutScreen, nameScreen } from "./screens/who.js";
import { Session } from "./session.js";
import { spectate } from "./spectator.js";

/** @typedef {(session: Session, router: Router, subject: string) => Screen<any>} Maker */

/** @type {Map<string, Maker>} */
const PAGES = new Map([
  ["daily", dailyScreen],
  ["top", topScreen],
  ["player", profileScreen],
  ["replay", replayScreen],
  ["operator", operatorScreen],
]);

const session = new Session(new Identity(true), onChange, onStatus);
const router = new Router(session, draw);
const top = masthead(session, router);
const seat = keptSeat(router);

/** @type {{key: string, screen: Screen<any>} | null} */
let shown = null;
/** @type {ReturnType<typeof gateScreen> | null} The password screen, while it is needed. */
let gate = null;
/** @type {ReturnType<typeof spectate> | null} */
let spectator = null;
/** @type {View | null} The player's view before the latest. */
let previous = null;

/**
 * @param {View} view
 * @returns {[key: string, make: Maker]} A screen is built anew only when its key changes.
 */
function wanted(view) {
  const { room, solo, page } = route();
  if (router.mustAskWho) {
    return session.identity.lockedOut ? ["login", lockedOutScreen] : ["who", continueScreen];
  }
  if (room && router.invited?.room === room) return [`name ${room}`, nameScreen];
  const inRoom = view.tournament && !view.table ? tournamentScreen : roomScreen;
  if (room) return [`${spectator ? "watch" : "room"} ${view.room}`, inRoom];
  if (solo) return ["solo", soloScreen];
  const reading = PAGES.get(page);
  return reading ? [location.hash, reading] : ["home", homeScreen];
}

function draw() {
  top.update();
  updateSpectator();
  const source = spectator?.session ?? session;
  const { view } = source;
  if (!view || gate) return;
  if (spectator && session.view) seat.update(session.view);
  const { room, subject } = route();
  const [key, make] = wanted(view);
  const playing = make === roomScreen || make === tournamentScreen || make === soloScreen;
  const arrived = !playing || (spectator?.room ?? room) === placeOf(view);
  if (!arrived || (router.busy && key !== shown?.key)) return;
  if (key === shown?.key) {
    // While moving to another room, do not update the home screen: it would briefly offer a way
    // back to that room.
    if (!router.busy || playing) shown.screen.update(view);
    return;
  }
  // A page requests its content only once, so wait until the connection is open.
  if (!source.isOpen && source.connection.status !== "idle" && !playing && key !== "home") return;
  const first = shown === null;
  const screen = make(source, router, subject);
  shown = { key, screen };
  document.body.dataset.game = playing ? view.game : "";
  fill(byId("main"), spectator && seat.root, screen.root);
  screen.update(view);
  scrollTo(0, 0);
  if (!first || key !== "home") screen.focus();
}

/** Open or close the second connection, as the address requires. */
function updateSpectator() {
  const room = gate ? null : router.aside;
  if (room === (spectator?.room ?? null)) return;
  spectator?.session.close();
  spectator = null;
  if (session.isOpen) showStatus(session, router, "open", "");
  if (!room) return;
  // Hide the player's cards at once, however long the spectator takes to connect.
  shown = null;
  fill(byId("main"));
  spectator = spectate(room, {
    change(push) {
      draw();
      if (push) shown?.screen.hear?.(push);
    },
    status: (status, detail) => session.isOpen && showStatus(session, router, status, detail),
    end(why) {
      const { room: code, table } = route();
      const tournament = table ? code : spectator?.session.view?.table?.tournament;
      if (tournament) return backToStandings(tournament);
      toast(why);
      router.forgetPlace();
      draw();
    },
  });
}

/** For a spectator whose table has closed. @param {string} tournament */
function backToStandings(tournament) {
  closeDialogs();
  announce("That table has closed.");
  location.replace(router.standingsOf(tournament));
}

/** Follow a tournament's move of this player. It compares views, as a push can be missed. */
function followMove() {
  const [before, view] = [previous, session.view];
  previous = view;
  if (!view?.tournament || placeOf(before) !== placeOf(view) || before?.room === view.room) return;
  const { room, projector, page } = route();
  const isHere = room === placeOf(view);
  if (isHere && projector) return; // A projector must never show a hand.
  if (isHere || view.table) closeDialogs(); // Their contents are out of date.
  if (!view.table || location.hash === router.place || page === "operator") return;
  // Others are waiting, so the player is taken from whatever they are reading or watching.
  history[router.aside ? "replaceState" : "pushState"](null, "", router.place);
}

/** @param {Push} push */
async function hear(push) {
  if (!spectator) shown?.screen.hear?.(push); // The push may name the player's own cards.
  if (push.event === "announcement") bulletin(push.message ?? push.text);
  if (push.event === "stalled" || push.event === "unstalled") toast(push.text);
  if (push.event === "room_closed") {
    const [closed, wasAside] = [placeOf(session.view), router.aside];
    const watched = session.view?.tournament ? null : session.view?.table;
    if (!watched) toast(push.text);
    closeDialogs(); // They would hide the reason.
    await session.send("STATE");
    if (route().room !== closed) {
      if (wasAside) router.follow(); // This connection is now free to do the watching.
    } else if (!router.busy) {
      if (watched) backToStandings(watched.tournament);
      else router.showRoom();
    }
    draw();
  }
}

/** @param {Push | null} push */
function onChange(push) {
  followMove();
  draw();
  if (push) hear(push);
}

/** @param {Status} status @param {string} detail */
function onStatus(status, detail) {
  showStatus(session, router, status, detail);
  top.update();
  if (status === "locked") lock(detail);
  if (status === "banned" || status === "erased" || status === "reset") closeDialogs();
  if (status !== "open") return;
  gate = null;
  delete byId("tools").dataset.locked;
  clearOfflineMessages();
  if (session.lapsed) toast(`You are no longer ${session.lapsed} in this browser.`);
  session.lapsed = "";
  // Someone who closed the tab in mid-game comes back to the game.
  if (session.inherited && !location.hash && !isFinished(session.view)) router.showRoom();
  session.inherited = false;
  router.follow();
}

/** Remove "Not connected" from every form, now that the connection is back. */
function clearOfflineMessages() {
  for (const message of document.querySelectorAll("[role=alert], [role=status]")) {
    if (message.textContent === OFFLINE.text) fill(message);
  }
}

/** @param {string} problem */
function lock(problem) {
  if (!gate) {
    gate = gateScreen(session);
    shown = null;
    closeDialogs();
    byId("main").replaceChildren(gate.root);
  }
  byId("tools").dataset.locked = "";
  gate.ask(problem);
}

defineWords(session);
addEventListener("popstate", closeDialogs); // They belong to the page that was left.
session.connection.connect();
