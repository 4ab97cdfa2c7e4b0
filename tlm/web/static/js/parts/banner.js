// The state of the connection, when it is not simply open.

/** @import {Status} from "../connection.js" */
/** @import {Router} from "../router.js" */
/** @import {Session} from "../session.js" */
import { button, byId, el, fill } from "../dom.js";
import { showLogin } from "./account.js";

let showing = "";

/** @param {Session} session @param {Router} router @param {Status} status @param {string} detail */
export function showStatus(session, router, status, detail) {
  document.body.dataset.connection = status;
  if (showing === status + detail) return;
  showing = status + detail;
  const reconnect = () => session.connection.connect();

  function startAfresh() {
    router.forgetPlace();
    session.switchTo("");
  }

  function logIn() {
    startAfresh();
    showLogin(session, router);
  }

  /** @type {Partial<Record<Status, [string, ...HTMLElement[]]>>} */
  const notices = {
    retrying: ["Offline. Reconnecting…"],
    refused: [`${detail} Trying again…`],
    resumed: [
      `${session.identity.name} is now playing in another window.`,
      button("Play here instead", reconnect),
      button("Be someone new", () => session.switchTo("")),
    ],
    banned: [
      detail || "The operator has banned your name or address.",
      button("Try again", reconnect),
    ],
    erased: ["The operator has erased your name and games.", button("Start afresh", startAfresh)],
    reset: [
      "The operator has reset your password. Ask them for the new one.",
      button("Log in", logIn),
    ],
  };
  // On a shared computer, one banned name must not shut out whoever sits down next.
  if (session.identity.token) notices.banned?.push(button("Log out", startAfresh));
  const [text, ...ways] = notices[status] ?? [];
  fill(byId("banner"), text !== undefined && el("p", {}, text), ...ways);
}
