// The dialog of who is in a room: ignoring for anyone, and the host's or organiser's controls.

/** @import {Session} from "../session.js" */
/** @import {Reply, View} from "../types.js" */
import { button, el, focusIsLost, keyed, setText } from "../dom.js";
import { refusal } from "../wording.js";
import { confirmThat, openDialog } from "./dialog.js";
import { download } from "./download.js";
import { organiserControls } from "./organiser.js";

/** @param {Session} session @param {Set<string>} speakers Whoever has chatted. */
export function people(session, speakers) {
  const list = el("ul", { class: "people", "aria-label": "People" });
  const alone = el("p", "soft", "Nobody else is here yet.");
  const outcome = el("p", { role: "status", tabindex: "-1" });
  const chat = button("", () => {
    const wanted = (tournamentChat ?? session.view?.chat) ? "off" : "on";
    order(`CHAT ${wanted}`, `Chat is ${wanted}.`);
  });
  const save = button("Download results", async () => say(await download(session)));
  const hosting = el("div", "ways", chat, save);
  // For an organiser at a table, whose view has neither the entrants nor the tournament's chat.
  const running = organiserControls(session, say);
  /** @type {NonNullable<Reply["standings"]>} */
  let entrants = [];
  /** @type {boolean | undefined} */
  let tournamentChat;
  /** @type {HTMLDialogElement | null} */
  let dialog = null;
  /** @type {string[]} */
  let ignored = [];

  /** @param {string} text @param {string} [kind] */
  function say(text, kind = "soft") {
    outcome.className = kind;
    setText(outcome, text);
  }

  /** @param {string} command @param {string} done What to say if it works. */
  async function order(command, done) {
    const reply = await session.send(command);
    if (reply.ok) say(done);
    else say(refusal(reply), "bad");
    ignored = reply.ignored ?? ignored;
    if (session.view?.table) tournamentChat = reply.chat ?? tournamentChat;
    await readEntrants();
    update();
    return reply.ok;
  }

  async function readEntrants() {
    if (!session.view?.table || !session.view.tournament?.organising) return;
    entrants = (await session.send("STANDINGS")).standings ?? entrants;
  }

  /** @param {string} name @param {boolean} bot */
  async function kick(name, bot) {
    const view = /** @type {View} */ (session.view);
    const cost = costOfKick(view, name, bot, Boolean(session.game(view.game)?.shared));
    if (cost && !(await confirmThat(`Remove ${name}?`, cost, "Remove", "Cancel"))) return;
    if (!(await order(`KICK ${name}`, `You removed ${name}.`))) return;
    speakers.delete(name);
    update();
  }

  /** @param {string} key */
  function person(key) {
    const [name, kind] = key.split(" ");
    const bot = kind === "bot";
    const href = `#/player/${encodeURIComponent(name)}`;
    const profile = el("a", { class: "clipped", href }, name);
    profile.addEventListener("click", () => dialog?.close());
    const ignore = () =>
      ignored.includes(name)
        ? order(`UNIGNORE ${name}`, `You will see ${name}’s chat again.`)
        : order(`IGNORE ${name}`, `You will not see ${name}’s chat.`);
    const remove = button("Remove", () => kick(name, bot), "remove");
    remove.setAttribute("aria-label", `Remove ${name}`);
    const who = el("span", "nameplate", bot ? name : profile, kind !== "" && el("small", {}, kind));
    return el("li", {}, who, !bot && button("", ignore, "ignore"), remove);
  }

  function update() {
    const { view } = session;
    if (!dialog?.open || !view?.room) return;
    /** @type {Map<string, string>} What each name is, to this room. */
    const kinds = new Map();
    const manages = view.hosting || view.tournament?.organising;
    for (const { name, bot, left } of entrants.length ? entrants : view.players) {
      // A user's bot can chat, so one that has chatted can be ignored like a person.
      if (name && !left) kinds.set(name, bot && !speakers.has(name) ? "bot" : "");
    }
    for (const name of view.watchers ?? []) kinds.set(name, "watching");
    for (const name of view.queued ?? []) kinds.set(name, "waiting");
    for (const name of speakers) if (!kinds.has(name)) kinds.set(name, "chatted");
    for (const name of ignored) if (!kinds.has(name)) kinds.set(name, "ignored");
    kinds.delete(session.identity.name);
    const keys = [...kinds].map(([name, kind]) => `${name} ${kind}`);
    const everySeatIsNeeded = view.phase === "playing" && session.game(view.game)?.fills_with_bots;
    for (const [key, item] of keyed(list, keys, person)) {
      const [name, kind] = key.split(" ");
      const verb = ignored.includes(name) ? "Unignore" : "Ignore";
      for (const control of item.querySelectorAll("button")) {
        if (control.matches(".remove")) {
          const absent = kind === "chatted" || kind === "ignored";
          const needed = kind === "bot" && everySeatIsNeeded && !view.tournament;
          const isSafe = name === view.host_away || view.tournament?.phase === "over";
          control.hidden = !manages || absent || needed || isSafe;
        } else {
          setText(control, verb);
          control.setAttribute("aria-label", `${verb} ${name}`);
        }
      }
    }
    list.hidden = keys.length === 0;
    alone.hidden = keys.length > 0;
    hosting.hidden = !manages;
    running.update(view);
    chat.hidden = !session.about.chat;
    const isNew = view.phase === "lobby" && !view.rematch;
    save.hidden = view.tournament ? view.tournament.round === 0 : isNew;
    setText(chat, (tournamentChat ?? view.chat) ? "Turn chat off" : "Turn chat on");
    if (focusIsLost()) outcome.focus();
  }

  async function open() {
    // No push tells of a spectator who comes or goes.
    const [reply] = await Promise.all([session.send("IGNORE"), session.send("STATE")]);
    ignored = reply.ignored ?? ignored;
    await readEntrants();
    const { view } = session;
    if (dialog?.open || !view?.room) return;
    say("");
    const ofRoom = view.hosting ? "Manage the room" : "People";
    const title = view.tournament?.organising ? "Manage the tournament" : ofRoom;
    const about = el("p", "soft", "Ignoring hides someone’s chat from you alone.");
    dialog = view.tournament
      ? openDialog(title, view.table ? running.root : null, hosting, outcome, about, list, alone)
      : openDialog(title, about, list, alone, hosting, outcome);
    update();
    /** @type {HTMLElement | null} */ (dialog.querySelector(".close"))?.focus();
  }

  return { open, update };
}

/**
 * What a host should know before removing someone. It is empty if nothing is lost.
 * @param {View} view @param {string} name @param {boolean} bot @param {boolean} shared
 */
function costOfKick(view, name, bot, shared) {
  if (view.tournament) {
    return "They get 0 for a round that they are playing, and cannot enter again under that name.";
  }
  const seated = view.players.some((player) => player.name === name && !player.left);
  const inPlay = seated && view.phase === "playing";
  return [
    !bot && "They cannot come back to this room under that name.",
    !bot && "From a network that others here share, they could under a new one.",
    inPlay && !shared && view.you !== null && "This game will have no winner.",
    inPlay && view.rated_seats?.length && "It will not be rated.",
    inPlay && bot && "The bot will not play on.",
  ]
    .filter(Boolean)
    .join(" ");
}
