// Starts the page, and shows the screen that the address and the view call for.

/** @import {Status} from "./connection.js" */
/** @import {Push, Screen} from "./types.js" */
import { byId } from "./dom.js";
import { masthead } from "./parts/masthead.js";
import { toast } from "./parts/notices.js";
import { route, Router } from "./router.js";
import { homeScreen } from "./screens/home.js";
import { roomScreen } from "./screens/room.js";
import { soloScreen } from "./screens/solo.js";
import { Session } from "./session.js";
import { sentences } from "./wording.js";

const session = new Session(route().room, onChange, onStatus);
const router = new Router(session, draw);
const top = masthead(session);

/** @type {{key: string, screen: Screen<any>} | null} */
let shown = null;

function draw() {
  top.update();
  const { view } = session;
  if (!view) return;
  const { room, solo } = route();
  const key = room ?? (solo ? "solo" : "home");
  const arrived = key === "home" || room === view.room;
  if (!arrived || (router.busy && key !== shown?.key)) return;
  if (key === shown?.key) {
    // On the way to another room, home would flash an offer to return to it.
    if (!router.busy || key !== "home") shown.screen.update(view);
    return;
  }
  const first = shown === null;
  const make = room ? roomScreen : solo ? soloScreen : homeScreen;
  /** @type {Screen<any>} */
  const screen = make(session, router);
  shown = { key, screen };
  document.body.dataset.game = key === "home" ? "" : view.game;
  byId("main").replaceChildren(screen.root);
  screen.update(view);
  scrollTo(0, 0);
  if (!first || key !== "home") screen.focus();
}

/** @param {Push} push */
async function hear(push) {
  shown?.screen.hear?.(push);
  if (push.event === "stalled" || push.event === "unstalled" || push.event === "room_closed") {
    toast(sentences(push.text).join(" "));
  }
  if (push.event === "room_closed") {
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
  top.showStatus(status, detail);
  if (status !== "open") return;
  const { identity, view } = session;
  // Someone who closed the tab in mid-game comes back to the game.
  if (identity.inherited && !location.hash && view?.phase !== "over") router.showRoom();
  identity.inherited = false;
  router.follow();
}

session.connection.connect();
