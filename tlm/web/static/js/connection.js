// One WebSocket at a time: replies matched to commands, patches made into views, and reconnection.

/** @import {Push, Reply, View} from "./types.js" */
import { applyPatch } from "./patch.js";

/**
 * @typedef {"resumed" | "locked" | "banned" | "erased" | "reset"} Halt No automatic reconnection.
 * @typedef {"connecting" | "open" | "retrying" | "refused" | "idle" | Halt} Status
 * @typedef {[status: Status, detail?: string]} Outcome
 * @typedef {object} Listener
 * @property {(send: (line: string) => Promise<Reply>) => Promise<Outcome>} greet
 *   Runs on each new socket before any other command.
 * @property {(message: Reply | Push, verb: string) => void} receive
 *   Sees every message, in order, and the command that a reply answers.
 * @property {(status: Status, detail: string) => void} status
 */

const MAX_LINE_BYTES = 512;
const FIRST_RETRY_MS = 400;
const LAST_RETRY_MS = 8000;
const SILENCE_MS = 20_000; // If a reply takes this long, the connection is treated as dead.
const HALTS = ["resumed", "locked", "banned", "erased", "reset"];

/** @type {Record<string, string>} By the error code at the end of a refusal's line. */
const REFUSED = {
  banned: "Connection refused: your address is banned from this server.",
  server_full: "Connection refused: the server is full.",
  address_full: "Connection refused: too many are connected from your network.",
};

/** @type {Reply} */
export const OFFLINE = {
  ok: false,
  error: "offline",
  text: "Not connected. Try again in a moment.",
};
/** @type {Reply} */
const TOO_LONG = { ok: false, error: "line_too_long", text: "That is too long. Shorten it." };

export class Connection {
  /** @type {Status} */
  status = "connecting";
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {{verb: string, resolve: (reply: Reply) => void}[]} */
  #owed = [];
  /** @type {View | undefined} The last that the server sent. The next patch is against it. */
  #view;
  /** Settles when the current attempt to connect has succeeded or failed. */
  #attempt = Promise.resolve();
  #endAttempt = () => {};
  #failures = 0;
  #retry = 0;
  #watchdog = 0;
  #listener;
  #life = new AbortController();

  /** @param {Listener} listener */
  constructor(listener) {
    this.#listener = listener;
    const { signal } = this.#life;
    const wake = () => this.status === "idle" && this.connect();
    addEventListener("pointerdown", wake, { signal });
    addEventListener("keydown", wake, { signal });
    const hurry = () => this.status === "retrying" && !this.#socket && this.connect();
    addEventListener("online", hurry, { signal });
    const reappear = () => !document.hidden && (wake() || hurry());
    document.addEventListener("visibilitychange", reappear, { signal });
    // Disconnect a page that is cached for the Back button, or its player would seem present.
    const rest = () => !HALTS.includes(this.status) && this.#drop("idle");
    addEventListener("pagehide", rest, { signal });
    addEventListener("pageshow", wake, { signal });
  }

  /** Close permanently, without telling the listener. */
  close() {
    this.#life.abort();
    this.#discard();
    this.status = "idle";
  }

  connect() {
    if (this.#life.signal.aborted) return;
    this.#discard();
    if (this.status !== "retrying" && this.status !== "refused") this.#report("connecting");
    this.#attempt = new Promise((resolve) => (this.#endAttempt = resolve));
    const address = new URL("ws", document.baseURI);
    address.protocol = address.protocol.replace("http", "ws");
    const socket = (this.#socket = new WebSocket(address));
    socket.onopen = () => this.#greet(socket);
    socket.onmessage = (event) => this.#receive(event.data);
    socket.onclose = () => this.#drop("retrying");
    this.#watch(true);
  }

  /** Never rejects: a connection failure resolves as a refusal. */
  async send(/** @type {string} */ line) {
    if (this.status === "idle") this.connect();
    if (this.status === "connecting") await this.#attempt;
    return this.status === "open" ? this.#send(line) : OFFLINE;
  }

  /** @param {string} typed @returns {Promise<Reply>} */
  async #send(typed) {
    const line = typed.replace(/[\p{Cc}\u2028\u2029]/gu, " ");
    if (new TextEncoder().encode(line).length > MAX_LINE_BYTES) return TOO_LONG;
    if (this.#socket?.readyState !== WebSocket.OPEN) return OFFLINE;
    this.#socket.send(line);
    if (!this.#owed.length) this.#watch(true);
    return new Promise((resolve) => this.#owed.push({ verb: line.split(" ")[0], resolve }));
  }

  /** @param {WebSocket} socket */
  async #greet(socket) {
    const mode = await this.#send("MODE JSON PATCH");
    /** @type {Outcome} */
    const [status, detail] = mode.ok
      ? await this.#listener.greet((line) => this.#send(line))
      : ["retrying"];
    if (socket !== this.#socket) return;
    if (status !== "open") return this.#drop(status, detail);
    this.#failures = 0;
    this.#report("open");
    this.#endAttempt();
  }

  /** @param {string} line */
  #receive(line) {
    if (line.startsWith("Error: ")) {
      const code = /\[(\w+)\]\s*$/.exec(line)?.[1] ?? "";
      const why = REFUSED[code] ?? "Connection refused.";
      return this.#drop(code === "banned" ? "banned" : "refused", why);
    }
    if (!line.startsWith("{")) return; // A push from before MODE JSON took effect.
    /** @type {Reply | Push} */
    const message = JSON.parse(line);
    if ("event" in message && message.patch) message.view = applyPatch(this.#view, message.patch);
    this.#view = message.view ?? this.#view;
    const asked = "ok" in message ? this.#owed.shift() : undefined;
    if ("ok" in message) {
      asked?.resolve(message);
    } else if (message.event === "closing") {
      const { reason = "" } = message;
      const stays = reason === "idle" || HALTS.includes(reason);
      return this.#drop(stays ? /** @type {Status} */ (reason) : "retrying");
    }
    this.#watch(this.#owed.length > 0);
    this.#listener.receive(message, asked?.verb ?? "");
  }

  /** @param {boolean} waiting */
  #watch(waiting) {
    clearTimeout(this.#watchdog);
    if (waiting) this.#watchdog = setTimeout(() => this.#drop("retrying"), SILENCE_MS);
  }

  /** @param {Status} status @param {string} [detail] */
  #drop(status, detail) {
    this.#discard();
    this.#report(status, detail);
    if (status === "retrying" || status === "refused") {
      const longest = Math.min(LAST_RETRY_MS, FIRST_RETRY_MS * 2 ** this.#failures++);
      // Add jitter, so that clients do not all reconnect to a restarted server at once.
      this.#retry = setTimeout(() => this.connect(), (longest * (1 + Math.random())) / 2);
    }
  }

  #discard() {
    clearTimeout(this.#retry);
    this.#watch(false);
    if (this.#socket) {
      this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
      this.#socket.close();
      this.#socket = null;
    }
    for (const { resolve } of this.#owed.splice(0)) resolve(OFFLINE);
    this.#endAttempt();
  }

  /** @param {Status} status */
  #report(status, detail = "") {
    this.status = status;
    this.#listener.status(status, detail);
  }
}
