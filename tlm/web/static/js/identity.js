// Which player this tab is.
//
// A tab keeps its token in sessionStorage, so a reload is the same player. localStorage lists
// every player of this browser and whether a tab holds them: a new tab takes over one whose tab
// has closed, and is otherwise somebody new.

import { load, save } from "./storage.js";

/** @typedef {{token: string, name: string, room: string | null, heldUntil: number}} Known */

const MAX_KNOWN = 8;
const RENEW_MS = 30_000;
const HOLD_MS = 150_000; // For a tab that crashes. A hidden tab's timers fire once a minute.

/** Most recently used first. @returns {Known[]} */
function known() {
  const list = load("localStorage", "players");
  return Array.isArray(list) ? list.filter((player) => typeof player?.token === "string") : [];
}

export class Identity {
  token = "";
  name = "";
  registered = false;
  /** @type {string | null} */
  room = null;
  /** Whether this tab took over from a closed one. */
  inherited = false;
  #holding = false;

  /** @param {string | null} room The room that the address names, if any. */
  constructor(room) {
    const own = load("sessionStorage", "token");
    if (typeof own === "string") {
      this.token = own;
    } else {
      const free = known().filter((player) => player.heldUntil < Date.now());
      const heir =
        free.find((player) => player.room && player.room === room) ??
        free.find((player) => player.room) ??
        free[0];
      this.token = heir?.token ?? "";
      this.inherited = Boolean(heir);
    }
    this.become(this.token);
    setInterval(() => this.#holding && this.#record(Date.now() + HOLD_MS), RENEW_MS);
    addEventListener("pagehide", () => this.#holding && this.#record(0));
  }

  /** The browser's other players. */
  get others() {
    // Logging in replaces a token, which leaves any older record of that name useless.
    return known().filter(({ token, name }) => token !== this.token && name !== this.name);
  }

  /** @param {string} token Empty for somebody new. */
  become(token) {
    if (this.#holding) this.#record(0);
    const player = known().find((other) => other.token === token);
    this.token = token;
    this.name = player?.name ?? "";
    this.room = player?.room ?? null;
    this.registered = false; // Until the server says.
    this.hold();
  }

  /** Store the token, name and room as they are now. */
  hold() {
    this.#holding = true;
    save("sessionStorage", "token", this.token || null);
    this.#record(Date.now() + HOLD_MS);
  }

  /** Another connection has this player now, so their record is not this tab's to change. */
  giveWay() {
    this.#holding = false;
  }

  /** The server no longer knows the token. */
  forget() {
    save("localStorage", "players", this.others);
    this.giveWay();
    this.become("");
  }

  /** @param {number} heldUntil */
  #record(heldUntil) {
    const { token, name, room } = this;
    if (!token) return;
    const all = [{ token, name, room, heldUntil }, ...this.others];
    save("localStorage", "players", all.slice(0, MAX_KNOWN));
  }
}
