// The player's state on the server: who they are, and their latest view.

/** @import {Outcome, Status} from "./connection.js" */
/** @import {Identity} from "./identity.js" */
/** @import {About, Push, Reply, View} from "./types.js" */
import { Connection } from "./connection.js";
import { learnGames } from "./games.js";
import { setPublicUrl } from "./parts/invitation.js";
import { placeOf } from "./place.js";
import { load, save } from "./storage.js";
import { refusal } from "./wording.js";

const PING_MS = 15_000;
// Other replies have a `name` too, which is somebody else's.
const NAMING = ["NAME", "RESUME", "LOGIN", "REGISTER", "NEW", "JOIN", "WATCH", "TOURNAMENT"];
const PLAYING = ["NAME", "NEW", "JOIN", "SIT", "SET", "TOURNAMENT"];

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
  /** The name whose token turned out to be invalid, until the user has been told. */
  lapsed = "";
  /** Whether this tab has just taken over one of the browser's players. */
  inherited = false;
  #pinger;

  /**
   * @param {Identity} identity
   * @param {(push: Push | null) => void} onChange Called after a push, or a reply with news.
   * @param {(status: Status, detail: string) => void} onStatus
   */
  constructor(identity, onChange, onStatus) {
    this.#onChange = onChange;
    this.identity = identity;
    this.connection = new Connection({
      greet: (send) => this.#greet(send),
      receive: (message, verb) => this.#receive(message, verb),
      status: (status, detail) => {
        if (status === "resumed") this.identity.release();
        if (status === "erased" || status === "reset") this.identity.forget();
        onStatus(status, detail);
      },
    });
    // A network can vanish without closing the socket. Only an unanswered command shows it.
    this.#pinger = setInterval(() => this.view?.room && this.isOpen && this.send("PING"), PING_MS);
  }

  /** End the player, and the connection. */
  close() {
    if (this.isOpen) this.send("QUIT");
    clearInterval(this.#pinger);
    this.connection.close();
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

  /** @param {string} name Typed by the player. */
  async rename(name) {
    const reply = await this.send(`NAME ${name}`);
    if (reply.ok) {
      this.identity.chosen = true;
      this.identity.settle();
    }
    return reply;
  }

  /** @param {string} line LOGIN or REGISTER. @param {boolean} keep Beyond this tab. */
  async signIn(line, keep) {
    const reply = await this.send(line);
    if (reply.ok) {
      this.identity.kept = keep;
      this.identity.settle();
    }
    return reply;
  }

  /** @param {string} token Another of this browser's players, or empty for a new one. */
  switchTo(token) {
    this.identity.switchTo(token);
    this.inherited = token !== "";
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
      // Keep a password that worked before: the refusal may be due to a classmate's guesses.
      if (!reply.ok && !typed && reply.error !== "bad_password") return ["refused", refusal(reply)];
      if (!reply.ok) this.#password = "";
      save("sessionStorage", "password", this.#password);
      if (!reply.ok) return ["locked", typed ? refusal(reply) : "The password has changed."];
    }
    const about = await send("ABOUT");
    if (!about.ok) return outcomeOf(about);
    this.about = /** @type {About} */ (/** @type {unknown} */ (about));
    learnGames(this.about.games);
    setPublicUrl(this.about.url);
    await this.#dropOldAccounts(send);
    const { identity } = this;
    let reply = await send(identity.token ? `RESUME ${identity.token}` : "STATE");
    if (this.#opensStrangeAccount(reply)) {
      identity.lockOut(reply.name ?? "");
      this.connection.connect(); // This connection is now signed in to the account, so replace it.
      return ["connecting"];
    }
    if (reply.error === "bad_token") {
      if (identity.registered) {
        identity.lockOut(identity.name);
      } else {
        this.lapsed = identity.watchOnly ? "" : identity.name;
        identity.forget();
      }
      reply = await send("STATE");
    }
    return outcomeOf(reply);
  }

  /**
   * An older page stored the token of every account, and did not note which were accounts.
   * @param {(line: string) => Promise<Reply>} send
   */
  async #dropOldAccounts(send) {
    for (const { token, name, registered } of this.identity.others) {
      if (registered !== undefined) continue;
      const profile = await send(`PROFILE ${name}`);
      if (profile.registered) this.identity.discard(token);
      else if (profile.ok) this.identity.amend(token, { registered: false });
    }
  }

  /** A token that was stored as a guest's may have become an account's. @param {Reply} resumed */
  #opensStrangeAccount(resumed) {
    return Boolean(resumed.registered) && !this.identity.registered;
  }

  /** @param {Reply | Push} message @param {string} verb */
  #receive(message, verb) {
    const { identity } = this;
    const push = "event" in message ? message : null;
    const reply = "ok" in message && message.ok ? message : null;
    if (reply && verb === "RESUME" && this.#opensStrangeAccount(reply)) return;
    if (message.view) {
      this.view = message.view;
      this.#viewedAt = performance.now();
      this.#stalledAt = null;
    } else if (push?.event === "stalled") {
      this.#stalledAt = performance.now();
    }
    if (reply && verb === "LOGOUT") identity.forget();
    const named = NAMING.includes(verb) && reply?.name;
    if (named) {
      if (verb === "LOGIN") identity.switchTo(reply.token ?? "");
      if (verb === "WATCH" && !identity.token) identity.watchOnly = true;
      identity.name = named;
      identity.token = reply.token ?? identity.token;
      identity.registered = reply.registered ?? identity.registered;
      identity.chosen ||= identity.registered;
    }
    const plays = identity.watchOnly && reply && PLAYING.includes(verb);
    if (plays) identity.watchOnly = false;
    const { view } = message;
    const room = !view ? identity.room : view.you !== null || view.hosting ? placeOf(view) : null;
    if (named || plays || room !== identity.room) {
      identity.room = room;
      identity.hold();
    }
    if (push || named || message.view) this.#onChange(push);
  }
}

/** @param {Reply} reply To a command of the greeting. @returns {Outcome} */
function outcomeOf(reply) {
  if (reply.error === "password_required") return ["locked"];
  if (reply.error === "banned") return ["banned"];
  return [reply.ok ? "open" : "retrying"];
}
