// Which player this tab is.
//
// A tab keeps its player in sessionStorage, so a reload asks nothing. localStorage lists the
// browser's guests, and the accounts whose owners asked to stay signed in. A new tab is none of
// them until the person in front of it says so.

import { load, save } from "./storage.js";

/**
 * @typedef {object} Known
 * @property {string} token
 * @property {string} name
 * @property {string | null} room Where they have a seat, or are host.
 * @property {number} heldUntil Until this time, some tab is assumed to be using this player.
 * @property {boolean} [registered] Missing if an older page wrote the record.
 * @property {boolean} [chosen]
 */

const MAX_KNOWN = 8;
const RENEW_MS = 30_000;
// A crashed tab's hold expires after this long. It must exceed a minute, because a hidden tab's
// timers fire only that often.
const HOLD_MS = 150_000;

/** Most recently used first. @returns {Known[]} */
function known() {
  const list = load("localStorage", "players");
  if (!Array.isArray(list)) return [];
  return list.filter((one) => typeof one?.token === "string" && typeof one.name === "string");
}

export class Identity {
  token = "";
  name = "";
  registered = false;
  /** @type {string | null} */
  room = null;
  /** Whether the player picked the name, rather than being given it. */
  chosen = false;
  /** Whether the owner of this account asked to stay signed in. */
  kept = false;
  /** Whether the name was assigned only for watching. Such a player is not remembered. */
  watchOnly = false;
  /** Whether the person has yet to say if they are one of the browser's other players. */
  undecided = false;
  /** The name of the account that this tab was signed in to, which now needs its password. */
  lockedOut = "";
  #holding = false;
  #stored;

  /** @param {boolean} stored If false, the player lasts only as long as this object. */
  constructor(stored) {
    this.#stored = stored;
    if (!stored) return;
    const [token, tab] = [load("sessionStorage", "token"), load("sessionStorage", "player")];
    this.#adopt(typeof token === "string" ? token : "");
    if (tab && typeof tab === "object") Object.assign(this, tab);
    else this.undecided = !this.token && known().length > 0;
    this.hold();
    setInterval(() => this.#holding && this.#record(Date.now() + HOLD_MS), RENEW_MS);
    addEventListener("pagehide", () => this.#holding && this.#record(0));
  }

  /** The browser's other players. */
  get others() {
    if (!this.#stored) return [];
    // Logging in replaces a token, which leaves any older record of that name useless.
    return known().filter(({ token, name }) => token !== this.token && name !== this.name);
  }

  /** @param {string} token Empty for somebody new. */
  switchTo(token) {
    if (this.#holding) this.#record(0);
    this.#adopt(token);
    this.settle();
  }

  /** The person has said who they are. */
  settle() {
    this.undecided = false;
    this.lockedOut = "";
    this.hold();
  }

  /** Store the player as they are now. */
  hold() {
    if (!this.#stored) return;
    this.#holding = true;
    const { name, registered, room, chosen, kept, watchOnly, undecided, lockedOut } = this;
    const tab = { name, registered, room, chosen, kept, watchOnly, undecided, lockedOut };
    save("sessionStorage", "token", this.token || null);
    save("sessionStorage", "player", tab);
    this.#record(Date.now() + HOLD_MS);
  }

  /** Another connection has this player now, so this tab stops updating their record. */
  release() {
    this.#holding = false;
  }

  /** The token is void, or is not this tab's to use. */
  forget() {
    this.discard(this.token);
    this.release();
    this.switchTo("");
  }

  /** As `forget`, and ask for the account's password. @param {string} name */
  lockOut(name) {
    this.forget();
    this.lockedOut = name;
    this.hold();
  }

  /** Remove a player from the browser's list. @param {string} token */
  discard(token) {
    if (!this.#stored) return;
    save("localStorage", "players", known().filter((player) => player.token !== token));
  }

  /** Correct another player's record. @param {string} token @param {Partial<Known>} changes */
  amend(token, changes) {
    const all = known().map((one) => (one.token === token ? { ...one, ...changes } : one));
    save("localStorage", "players", all);
  }

  /** @param {string} token */
  #adopt(token) {
    const player = known().find((other) => other.token === token);
    this.token = token;
    this.name = player?.name ?? "";
    this.room = player?.room ?? null;
    this.chosen = player ? (player.chosen ?? true) : false;
    this.registered = this.kept = player?.registered === true;
    this.watchOnly = false;
  }

  /** @param {number} heldUntil */
  #record(heldUntil) {
    const { token, name, room, registered, chosen } = this;
    if (!token || this.watchOnly) return;
    const all = this.others;
    if (!registered || this.kept) all.unshift({ token, name, room, heldUntil, registered, chosen });
    save("localStorage", "players", all.slice(0, MAX_KNOWN));
  }
}
