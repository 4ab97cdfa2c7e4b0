// The player's state on the server: who they are, and their latest view.

/** @import {Outcome, Status} from "./connection.js" */
/** @import {About, Push, Reply, View} from "./types.js" */
import { Connection } from "./connection.js";
import { learnGames } from "./games.js";
import { Identity } from "./identity.js";
import { setPublicUrl } from "./parts/invitation.js";
import { load, save } from "./storage.js";
import { refusal } from "./wording.js";

const PING_MS = 15_000;
// Other replies have a `name` too, which is somebody else's.
const NAMING = ["NAME", "RESUME", "LOGIN", "REGISTER", "NEW", "JOIN", "WATCH"];

export class Session {
  /** @type {View | null} */
  view = null;
  /** @type {About} */
  about = { chat: true, url: null, games: [] };
  #viewedAt = 0;
  /** @type {number | null} When the server stopped the clock, because it cannot save. */
  #stalledAt = null;
  #onChange;
  /** The server's password: as just typed, or else as it last worked in this tab. */
  #password = String(load("sessionStorage", "password") ?? "");
  #justTyped = false;
  /** The name whose token turned out to be void, until somebody has been told. */
  lapsed = "";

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
      receive: (message, verb) => this.#receive(message, verb),
      status: (status, detail) => {
        if (status === "resumed") this.identity.giveWay();
        if (status === "erased" || status === "reset") this.identity.forget();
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

  /** What the server says of a game. @param {string} key */
  game(key) {
    return this.about.games.find((game) => game.key === key);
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

  /** @param {string} password The server's. */
  unlock(password) {
    this.#password = password;
    this.#justTyped = true;
    this.connection.connect();
  }

  /** @param {(line: string) => Promise<Reply>} send @returns {Promise<Outcome>} */
  async #greet(send) {
    if (this.#password) {
      const reply = await send(`PASSWORD ${this.#password}`);
      if (reply.error === "offline") return ["retrying"];
      const typed = this.#justTyped;
      this.#justTyped = false;
      // A classmate's guesses from the same address are no reason to forget one that worked.
      if (!reply.ok && !typed && reply.error !== "bad_password") return ["refused", reply.text];
      if (!reply.ok) this.#password = "";
      save("sessionStorage", "password", this.#password);
      if (!reply.ok) return ["locked", typed ? refusal(reply) : "The password has changed."];
    }
    const about = await send("ABOUT");
    if (about.ok) {
      this.about = /** @type {About} */ (/** @type {unknown} */ (about));
      learnGames(this.about.games);
      setPublicUrl(this.about.url);
    }
    const { token, name } = this.identity;
    let reply = await send(token ? `RESUME ${token}` : "STATE");
    if (reply.error === "bad_token") {
      this.lapsed = name;
      this.identity.forget();
      reply = await send("STATE");
    }
    if (reply.error === "password_required") return ["locked"];
    if (reply.error === "banned") return ["banned", reply.text];
    return [reply.ok ? "open" : "retrying"];
  }

  /** @param {Reply | Push} message @param {string} verb */
  #receive(message, verb) {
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
    const reply = "ok" in message && message.ok ? message : null;
    if (reply && verb === "LOGOUT") identity.forget();
    const named = NAMING.includes(verb) && reply?.name;
    if (named) {
      if (verb === "LOGIN") identity.become(reply.token ?? "");
      identity.name = named;
      identity.token = reply.token ?? identity.token;
      identity.registered = reply.registered ?? identity.registered;
    }
    if (named || room !== identity.room) {
      identity.room = room;
      identity.hold();
    }
    if (push || named || message.view) this.#onChange(push);
  }
}
