// The address says where the player wants to be, and this gets the server to agree.
//
//   (none)  the games     #solo  Three Letter Match     #CODE  a room     #CODE/watch  looking on
//   #/PAGE or #/PAGE/SUBJECT  something to read, which costs nobody their seat

/** @import {Session} from "./session.js" */
/** @import {GameKey} from "./types.js" */
import { GAMES } from "./games.js";
import { confirmThat } from "./parts/dialog.js";
import { toast } from "./parts/notices.js";
import { load, save } from "./storage.js";
import { refusal } from "./wording.js";

export function route() {
  const [, word = "", watch] = /^#([a-z0-9]{1,20})(\/watch)?$/i.exec(location.hash) ?? [];
  const solo = word === "solo";
  const [, page = "", subject = ""] = /^#\/([a-z]+)(?:\/([\w-]{1,64}))?$/.exec(location.hash) ?? [];
  const room = solo ? null : word.toUpperCase() || null;
  return { solo, room, watch: Boolean(watch), page, subject };
}

export class Router {
  /** While true, the page waits rather than show each step on the way. */
  busy = false;
  #session;
  #draw;
  #outdated = false;
  #setOutFrom = "";

  /** @param {Session} session @param {() => void} draw */
  constructor(session, draw) {
    this.#session = session;
    this.#draw = draw;
    addEventListener("hashchange", () => this.follow());
  }

  /** Go where the address says. */
  async follow() {
    this.#outdated = this.busy;
    await this.#alone(async () => {
      const { room, solo, watch } = route();
      if (solo) {
        if (!(await this.#vacate())) this.showRoom();
      } else if (room) {
        if (room !== this.#session.view?.room && (await this.#vacate())) {
          await this.#enter(room, watch);
        }
        if (load("sessionStorage", "queued") === room && this.#session.view?.sit) await this.#sit();
        this.showRoom();
      }
    });
  }

  /** Send the commands that open a room, and go there. @param {string[]} commands */
  async open(commands) {
    await this.#alone(async () => {
      if (!(await this.#vacate())) return;
      for (const command of commands) {
        const reply = await this.#session.send(command);
        if (!reply.ok) {
          toast(refusal(reply));
          break;
        }
      }
      if (this.#session.view?.room) this.showRoom("pushState");
    });
  }

  /** Take a seat now, or else in the next game. @param {string} room */
  async sit(room) {
    await this.#alone(async () => {
      save("sessionStorage", "queued", room);
      await this.#sit();
      this.showRoom();
    });
  }

  async #sit() {
    const reply = await this.#session.send("SIT");
    if (!reply.ok) toast(refusal(reply));
  }

  /** Go to the games. A finished game is left, unless its room is this player's to keep. */
  async goHome() {
    const { view } = this.#session;
    const keeps = view?.hosting && (view.options.hosted || view.options.spectate);
    if (view?.phase === "over" && !keeps) await this.leave();
    else location.hash = "";
  }

  async leave() {
    await this.#alone(async () => {
      if ((await this.#vacate()) && !route().page) this.showRoom();
    });
  }

  /** Go to the games, whatever the state of the connection. */
  forgetPlace() {
    history.replaceState(null, "", location.pathname + location.search);
  }

  /**
   * Put the player's room in the address, or with no room, the games.
   * @param {"pushState" | "replaceState"} how
   */
  showRoom(how = "replaceState") {
    if (!this.#session.isOpen) return; // The address still says what to do on reconnecting.
    if (this.busy && location.hash !== this.#setOutFrom) return; // The player has moved on.
    const view = this.#session.view;
    const hash = view?.room ? `#${view.room}${view.you === null ? "/watch" : ""}` : "";
    history[how](null, "", location.pathname + location.search + hash);
  }

  /** @param {() => Promise<void>} journey */
  async #alone(journey) {
    if (this.busy) return;
    this.busy = true;
    this.#setOutFrom = location.hash;
    try {
      await journey();
    } finally {
      this.busy = false;
    }
    if (this.#outdated) await this.follow();
    else this.#draw();
  }

  /** @param {string} room @param {boolean} watch */
  async #enter(room, watch) {
    let reply = await this.#session.send(`${watch ? "WATCH" : "JOIN"} ${room}`);
    if (!watch && (reply.error === "room_full" || reply.error === "already_started")) {
      reply = await this.#session.send(`WATCH ${room}`);
      if (reply.ok) toast("No seat is free, so you are watching.");
    }
    if (!reply.ok) toast(refusal(reply));
  }

  /** Leave any room, asking first if that costs a game. Returns whether the player is out. */
  async #vacate() {
    const view = this.#session.view;
    if (!view?.room) return true;
    if (view.phase === "playing" && view.you !== null) {
      const untouched = view.game === "bee" && view.players[view.you].score === 0;
      const kept = untouched || view.options.date;
      if (!kept && !(await confirmLeaving(view.game))) return false;
    }
    const reply = await this.#session.send("LEAVE");
    save("sessionStorage", "queued", null);
    if (reply.error === "not_in_room") return (await this.#session.send("STATE")).ok;
    if (!reply.ok) toast(refusal(reply));
    return reply.ok;
  }
}

/** @param {GameKey} game */
function confirmLeaving(game) {
  const cost =
    game === "bee"
      ? "The puzzle may be gone when you come back."
      : "The game is still on, and leaving it counts as last place.";
  return confirmThat(`Leave ${GAMES[game].title}?`, cost, "Leave the game", "Stay");
}
