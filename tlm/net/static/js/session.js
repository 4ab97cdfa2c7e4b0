// The player's state on the server: who they are, and their latest view.

/** @import {Status} from "./connection.js" */
/** @import {Push, Reply, View} from "./types.js" */
import { Connection } from "./connection.js";
import { Identity } from "./identity.js";

const PING_MS = 15_000;

export class Session {
  /** @type {View | null} */
  view = null;
  #viewedAt = 0;
  /** @type {number | null} When the server stopped the clock, because it cannot save. */
  #stalledAt = null;
  #onChange;

  /**
   * @param {string | null} room The room that the address names, if any.
   * @param {(push: Push | null) => void} onChange Called after a push, or a reply with news.
   * @param {(status: Status, detail: string) => void} onStatus
   */
  constructor(room, onChange, onStatus) {
    this.#onChange = onChange;
    this.identity = new Identity(room);
    this.connection = new Connection({
      greet: (send) => this.#greet(send),
      receive: (message) => this.#receive(message),
      status: (status, detail) => {
        if (status === "resumed") this.identity.giveWay();
        onStatus(status, detail);
      },
    });
    // A network can vanish without closing the socket. Only an unanswered command shows it.
    setInterval(() => this.view?.room && this.isOpen && this.send("PING"), PING_MS);
  }

  get isOpen() {
    return this.connection.status === "open";
  }

  /** The view's `seconds_left`, counted down since it came. */
  get secondsLeft() {
    const then = this.view?.seconds_left ?? null;
    const passed = ((this.#stalledAt ?? performance.now()) - this.#viewedAt) / 1000;
    return then === null ? null : Math.max(0, then - passed);
  }

  /** @param {string} line */
  send(line) {
    return this.connection.send(line);
  }

  /** Only a named player's solo game is saved. Rooms give a name by themselves. */
  async ensureName() {
    while (!this.identity.token) {
      const reply = await this.send(`NAME Player${1000 + Math.floor(Math.random() * 99_000)}`);
      if (reply.error !== "name_taken") return;
    }
  }

  /** @param {string} token Another of this browser's players, or empty for a new one. */
  switchTo(token) {
    this.identity.become(token);
    this.connection.connect();
  }

  /** @param {(line: string) => Promise<Reply>} send */
  async #greet(send) {
    if (this.identity.token) {
      const reply = await send(`RESUME ${this.identity.token}`);
      if (reply.error !== "bad_token") return reply.ok;
      this.identity.forget();
    }
    return (await send("STATE")).ok;
  }

  /** @param {Reply | Push} message */
  #receive(message) {
    const { identity } = this;
    const push = "event" in message ? message : null;
    if (message.view) {
      this.view = message.view;
      this.#viewedAt = performance.now();
      this.#stalledAt = null;
    } else if (push?.event === "stalled") {
      this.#stalledAt = performance.now();
    }
    const room = this.view?.room ?? null;
    const named = "ok" in message && message.name;
    if (named) {
      identity.name = named;
      identity.token = message.token ?? identity.token;
    }
    if (named || room !== identity.room) {
      identity.room = room;
      identity.hold();
    }
    if (push || named || message.view) this.#onChange(push);
  }
}
