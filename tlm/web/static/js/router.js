// The URL says where the player wants to be, and the router sends the commands to get there.
//
//   (none)  the games     #solo  Three Letter Match     #CODE  a room     #CODE/watch  looking on
//   #CODE/table/ROOM, #CODE/watch/table/ROOM  watching a table, from either page of a tournament
//   #/PAGE or #/PAGE/SUBJECT  something to read, which costs nobody their seat

/** @import {Session} from "./session.js" */
/** @import {Listing, Reply, View} from "./types.js" */
import { gameTitle } from "./games.js";
import { confirmThat } from "./parts/dialog.js";
import { toast } from "./parts/notices.js";
import { costOfLeaving, isFinished, isInTournament, keepsRoom, placeOf } from "./place.js";
import { load, save } from "./storage.js";
import { refusal } from "./wording.js";

const ROOM = /^#([a-z0-9]{1,20})(\/watch)?(?:\/table\/([a-z0-9]{1,20}))?$/i;

export function route() {
  const [, word = "", suffix, code = ""] = ROOM.exec(location.hash) ?? [];
  const solo = word === "solo";
  const [, page = "", subject = ""] = /^#\/([a-z]+)(?:\/([^/]{1,400}))?$/.exec(location.hash) ?? [];
  const room = solo ? null : word.toUpperCase() || null;
  const table = (room && code.toUpperCase()) || null;
  const projector = Boolean(room && suffix);
  const watch = projector || table !== null;
  return { solo, room, table, watch, projector, page, subject: decoded(subject) };
}

/** @param {string} tournament @param {string} table The codes of both. */
export function tableAddress(tournament, table) {
  return `#${tournament}${route().projector ? "/watch" : ""}/table/${table}`;
}

/** @param {string} text */
function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text; // A link that was cut short. The page will say that nothing has that name.
  }
}

export class Router {
  /** While true, the page waits rather than show each step on the way. */
  busy = false;
  /** @type {Listing | null} The room that the player will enter once they have given a name. */
  invited = null;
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

  /** Whether the person must say who they are before the address can be followed. */
  get mustAskWho() {
    const { identity } = this.#session;
    const { watch, page, subject } = route();
    const personal = page ? page === "daily" || (page === "player" && !subject) : !watch;
    const unsure = identity.undecided && identity.others.length > 0;
    return personal && (unsure || identity.lockedOut !== "");
  }

  /** The room to watch on a second connection, so that the player keeps their place. */
  get aside() {
    const { view } = this.#session;
    const { room, table, watch } = route();
    if (table || !watch || !view) return table;
    return (room === placeOf(view) ? view.you !== null : isInTournament(view)) ? room : null;
  }

  /** Where someone who is watching a table finds its standings. @param {string} tournament */
  standingsOf(tournament) {
    const { room, projector } = route();
    const wasWatching = projector && room === tournament;
    const isOwn = placeOf(this.#session.view) === tournament && !wasWatching;
    return isOwn ? this.place : `#${tournament}/watch`;
  }

  /** The address of the player's room, or with no room, of the games. */
  get place() {
    const { view } = this.#session;
    return view?.room ? `#${placeOf(view)}${this.#onlyWatches(view) ? "/watch" : ""}` : "";
  }

  /** Go where the address says. */
  async follow() {
    this.#outdated = this.busy;
    await this.#alone(async () => {
      const { room, solo, watch, page } = route();
      const { identity } = this.#session;
      this.invited = null;
      if (this.mustAskWho) return;
      const mayPlay = !watch && (!page || page === "daily");
      if (identity.undecided && mayPlay) identity.settle(); // Nobody is left to ask about.
      if (solo && !(await this.#vacate())) this.showRoom();
      if (!room || this.aside) return;
      const isHere = () => room === placeOf(this.#session.view);
      if (!isHere() && !(await this.#findTable(room))) await this.#enter(room, watch);
      if (!watch && !this.invited && isHere()) await this.#seekSeat(room);
      if (!this.invited) this.showRoom();
    });
  }

  /**
   * Send the commands that open a room, and go there.
   * @param {string[]} commands
   * @returns {Promise<Reply | null>} The last reply, or null if the player chose to stay.
   */
  async open([first, ...rest]) {
    /** @type {Reply | null} */
    let reply = null;
    await this.#alone(async () => {
      // Only the server knows whether it needs the player to leave their room first.
      reply = await this.#session.send(first);
      if (reply.error === "already_in_room") {
        reply = (await this.#vacate()) ? await this.#session.send(first) : null;
      }
      if (!reply?.ok) return;
      for (const command of rest) if (reply.ok) reply = await this.#session.send(command);
      this.showRoom("pushState");
    });
    return reply;
  }

  /** As `open`, and say so if it is refused. @param {string[]} commands */
  async start(commands) {
    const reply = await this.open(commands);
    if (reply && !reply.ok) toast(refusal(reply));
  }

  /** Take a seat now, or else in the next game. @param {string} room */
  async sit(room) {
    // The server forgets its queue when a connection drops, so the tab remembers.
    save("sessionStorage", "queued", room);
    history.replaceState(null, "", `#${room}`);
    await this.follow();
  }

  /** Go to the games. A finished game is left, unless its room is this player's to keep. */
  async goHome() {
    const { view } = this.#session;
    if (view && isFinished(view) && !keepsRoom(view)) await this.leave();
    else location.hash = "";
  }

  async leave() {
    if (this.aside) {
      location.hash = ""; // Only the spectator leaves. The player keeps their seat.
      return;
    }
    await this.#alone(async () => {
      if ((await this.#vacate()) && !route().page) this.showRoom();
    });
  }

  /** Go to the games, whatever the state of the connection. */
  forgetPlace() {
    this.invited = null;
    history.replaceState(null, "", location.pathname + location.search);
  }

  /**
   * Put the player's room in the address, or with no room, the games.
   * @param {"pushState" | "replaceState"} how
   */
  showRoom(how = "replaceState") {
    if (!this.#session.isOpen) return; // The address still says what to do on reconnecting.
    if (this.busy && location.hash !== this.#setOutFrom) return; // The player has moved on.
    if (this.aside || (route().watch && route().room === placeOf(this.#session.view))) return;
    history[how](null, "", location.pathname + location.search + this.place);
  }

  /** @param {View} view */
  #onlyWatches(view) {
    const queued = view.queued?.includes(this.#session.identity.name);
    return view.you === null && !view.hosting && !queued;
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

  /** Handle a table of the player's tournament without leaving it. @param {string} room */
  async #findTable(room) {
    const { view } = this.#session;
    if (!view?.tournament || !isInTournament(view)) return false;
    if (room === view.room) return true;
    const { tables = [] } = await this.#session.send("STANDINGS");
    if (!tables.some((table) => table.room === room)) return false;
    history.replaceState(null, "", tableAddress(view.tournament.room, room));
    return true;
  }

  /** @param {string} room @param {boolean} watch */
  async #enter(room, watch) {
    const session = this.#session;
    const needsName = !watch && !session.identity.chosen;
    if (session.view?.room || needsName) {
      const check = await session.send(`ROOMS ${room}`);
      if (!check.ok) {
        // Going back to the seat would show the player's cards to those watching this screen.
        if (watch && session.isOpen && location.hash === this.#setOutFrom) this.forgetPlace();
        return toast(refusal(check));
      }
      const listing = check.rooms?.[0] ?? null;
      const onlyReads = watch || (listing?.tournament && listing.phase === "over");
      if (needsName && !onlyReads) {
        this.invited = listing;
        return;
      }
      const isFull = !onlyReads && check.sit !== "now";
      const warning = isFull ? " The other room has no free seat now." : "";
      if (!(await this.#vacate(warning))) return;
    }
    let reply = await session.send(`${watch ? "WATCH" : "JOIN"} ${room}`);
    const isQueued = !watch && reply.view?.you === null && !reply.view.tournament;
    if (isQueued) save("sessionStorage", "queued", room);
    if (!watch && (reply.error === "room_full" || reply.error === "already_started")) {
      reply = await session.send(`WATCH ${room}`);
      const why = reply.view?.phase === "playing" ? "This game has begun" : "Every seat is taken";
      if (reply.ok && !askedToPlay(room)) toast(`${why}, so you are watching.`);
    }
    if (!reply.ok) toast(refusal(reply));
  }

  /** For a spectator whose address says that they came to play. @param {string} room */
  async #seekSeat(room) {
    const session = this.#session;
    const { view } = session;
    if (!view || !this.#onlyWatches(view)) return;
    if (!askedToPlay(room) && (!view.sit || view.sit === "next" && view.phase !== "over")) return;
    const named = session.identity.chosen;
    const reply = await session.send(named ? "SIT" : `ROOMS ${room}`);
    if (!named) this.invited = reply.rooms?.[0] ?? null;
    const waits = reply.ok && !reply.view?.tournament; // A tournament has no queue.
    if (reply.error !== "offline") save("sessionStorage", "queued", waits ? room : null);
    if (!reply.ok) toast(refusal(reply));
  }

  /** Leave any room, asking first if that costs something. Returns whether the player is out. */
  async #vacate(warning = "") {
    const view = this.#session.view;
    if (!view?.room) return true;
    const cost = costOfLeaving(view, this.#session.game(view.game)?.shared ?? false);
    if (cost) {
      const title = `Leave ${view.tournament ? "the tournament" : gameTitle(view.game)}?`;
      const what = view.tournament ? "tournament" : view.phase === "playing" ? "game" : "room";
      const yes = `Leave the ${what}`;
      if (!(await confirmThat(title, cost + warning, yes, "Stay"))) return false;
    }
    const reply = await this.#session.send("LEAVE");
    if (reply.ok && askedToPlay(view.room)) save("sessionStorage", "queued", null);
    if (reply.error === "not_in_room") return (await this.#session.send("STATE")).ok;
    if (!reply.ok) toast(refusal(reply));
    return reply.ok;
  }
}

/** @param {string} room */
function askedToPlay(room) {
  return load("sessionStorage", "queued") === room;
}
