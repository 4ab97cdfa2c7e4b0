// Watching a room while this tab's player keeps their seat, or their place in a tournament.
//
// The server shows a seat its own hand, and a seat that disconnects counts as dropped. A connection
// is in at most one room, and leaving a tournament is withdrawing from it. So the tab's player
// stays connected, and a new guest watches on a second connection.

/** @import {Status} from "./connection.js" */
/** @import {Push} from "./types.js" */
import { Identity } from "./identity.js";
import { Session } from "./session.js";
import { refusal } from "./wording.js";

/**
 * @typedef {object} Listener
 * @property {(push: Push | null) => void} change
 * @property {(status: Status, detail: string) => void} status Only temporary statuses.
 * @property {(why: string) => void} end
 */

/** @type {Status[]} */
const PASSING = ["connecting", "open", "retrying", "refused", "idle"];

/** @param {string} room @param {Listener} listener */
export function spectate(room, listener) {
  const session = new Session(new Identity(false), onChange, onStatus);

  /** @param {Push | null} push */
  function onChange(push) {
    if (push?.event === "room_closed") listener.end(push.text);
    else listener.change(push);
  }

  /** @param {Status} status @param {string} detail */
  async function onStatus(status, detail) {
    if (!PASSING.includes(status)) return listener.end("You can no longer watch that room.");
    listener.status(status, detail);
    if (status !== "open" || session.view?.room) return;
    const reply = await session.send(`WATCH ${room}`);
    if (!reply.ok && reply.error !== "offline") listener.end(refusal(reply));
  }

  session.connection.connect();
  return { room, session };
}
