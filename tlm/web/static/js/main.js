// Starts the page, and shows the screen that the address and the view call for.

/** @import {Status} from "./connection.js" */
/** @import {Push, Screen} from "./types.js" */
import { byId } from "./dom.js";
import { showStatus } from "./parts/banner.js";
import { closeDialogs } from "./parts/dialog.js";
import { masthead } from "./parts/masthead.js";
import { bulletin, toast } from "./parts/notices.js";
import { route, Router } from "./router.js";
import { gateScreen } from "./screens/gate.js";
import { homeScreen } from "./screens/home.js";
import { operatorScreen } from "./screens/operator.js";
import { profileScreen } from "./screens/profile.js";
import { replayScreen } from "./screens/replay.js";
import { roomScreen } from "./screens/room.js";
import { soloScreen } from "./screens/solo.js";
import { topScreen } from "./screens/top.js";
import { Session } from "./session.js";
import { sentences } from "./wording.js";

/** @type {Map<string, (session: Session, router: Router, subject: string) => Screen>} */
const PAGES = new Map([
  ["top", topScreen],
  ["player", profileScreen],
  ["replay", replayScreen],
  ["operator", operatorScreen],
]);

const session = new Session(route().room, onChange, onStatus);
const router = new Router(session, draw);
const top = masthead(session, router);

/** @type {{key: string, screen: Screen<any>} | null} */
let shown = null;
/** @type {ReturnType<typeof gateScreen> | null} In place of any other, until the password works. */
let gate = null;

function draw() {
  top.update();
  const { view } = session;
  if (!view || gate) return;
  const { room, solo, page, subject } = route();
  const reading = PAGES.get(page);
  const key = room ?? (solo ? "solo" : reading ? location.hash : "home");
  const playing = Boolean(room || solo);
  const arrived = !playing || room === view.room;
  if (!arrived || (router.busy && key !== shown?.key)) return;
  if (key === shown?.key) {
    // On the way to another room, home would flash an offer to return to it.
    if (!router.busy || playing) shown.screen.update(view);
    return;
  }
  // A page asks for its content only once, so it waits until that can get through.
  if (reading && !session.isOpen && session.connection.status !== "idle") return;
  const first = shown === null;
  const make = room ? roomScreen : solo ? soloScreen : (reading ?? homeScreen);
  /** @type {Screen<any>} */
  const screen = make(session, router, subject);
  shown = { key, screen };
  document.body.dataset.game = playing ? view.game : "";
  byId("main").replaceChildren(screen.root);
  screen.update(view);
  scrollTo(0, 0);
  if (!first || key !== "home") screen.focus();
}

/** @param {Push} push */
async function hear(push) {
  shown?.screen.hear?.(push);
  if (push.event === "announcement") bulletin(push.message ?? push.text);
  if (push.event === "stalled" || push.event === "unstalled" || push.event === "room_closed") {
    toast(sentences(push.text).join(" "));
  }
  if (push.event === "room_closed") {
    closeDialogs(); // They would hide the reason.
    const closed = session.view?.room;
    await session.send("STATE");
    if (route().room === closed && !router.busy) router.showRoom();
    draw();
  }
}

/** @param {Push | null} push */
function onChange(push) {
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
  if (session.lapsed) toast(`You are no longer ${session.lapsed} in this browser.`);
  session.lapsed = "";
  const { identity, view } = session;
  // Someone who closed the tab in mid-game comes back to the game.
  if (identity.inherited && !location.hash && view?.phase !== "over") router.showRoom();
  identity.inherited = false;
  router.follow();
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

session.connection.connect();
