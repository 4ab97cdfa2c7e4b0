// The dialog of who is in a room: ignoring for anyone, and the host's controls.

/** @import {Session} from "../session.js" */
/** @import {View} from "../types.js" */
import { button, el, focusIsLost, keyed, setText } from "../dom.js";
import { refusal, sentences } from "../wording.js";
import { confirmThat, openDialog } from "./dialog.js";
import { download } from "./download.js";
import { isHost } from "./players.js";

/** @param {Session} session @param {Set<string>} speakers Whoever has chatted. */
export function people(session, speakers) {
  const list = el("ul", { class: "people", "aria-label": "People" });
  const alone = el("p", "soft", "Nobody else is here yet.");
  const outcome = el("p", { role: "status", tabindex: "-1" });
  const chat = button("", () => order(`CHAT ${session.view?.chat ? "OFF" : "ON"}`));
  const save = button("Download results", async () => say(await download(session)));
  const hosting = el("div", "ways", chat, save);
  /** @type {HTMLDialogElement | null} */
  let dialog = null;
  /** @type {string[]} */
  let ignored = [];

  /** @param {string} text @param {string} [kind] */
  function say(text, kind = "soft") {
    outcome.className = kind;
    setText(outcome, text);
  }

  /** @param {string} command */
  async function order(command) {
    const reply = await session.send(command);
    if (reply.ok) say(sentences(reply.text.split("\n")[0]).join(" "));
    else say(refusal(reply), "bad");
    ignored = reply.ignored ?? ignored;
    update();
    return reply.ok;
  }

  /** @param {string} name @param {boolean} bot */
  async function kick(name, bot) {
    const { phase, rated } = /** @type {View} */ (session.view);
    const unrated = rated && phase === "playing" ? " Without a player, the game is unrated." : "";
    const cost = `They cannot come back to this room.${unrated}`;
    const harmless = bot && phase === "lobby";
    if (!harmless && !(await confirmThat(`Remove ${name}?`, cost, "Remove", "Cancel"))) return;
    if (!(await order(`KICK ${name}`))) return;
    speakers.delete(name);
    update();
  }

  /** @param {string} key */
  function person(key) {
    const [name, kind] = key.split(" ");
    const bot = kind === "bot";
    const profile = el("a", { class: "clipped", href: `#/player/${name}` }, name);
    profile.addEventListener("click", () => dialog?.close());
    const ignore = () => order(`${ignored.includes(name) ? "UNIGNORE" : "IGNORE"} ${name}`);
    const remove = button("Remove", () => kick(name, bot), "remove");
    remove.ariaLabel = `Remove ${name}`;
    const who = el("span", "nameplate", bot ? name : profile, kind !== "" && el("small", {}, kind));
    return el("li", {}, who, !bot && button("", ignore, "ignore"), remove);
  }

  function update() {
    const { view } = session;
    if (!dialog?.open || !view?.room) return;
    /** @type {Map<string, string>} What each name is, to this room. */
    const kinds = new Map();
    for (const { name, bot, left } of view.players) {
      if (name && !left) kinds.set(name, bot ? "bot" : "");
    }
    for (const name of view.watchers ?? []) kinds.set(name, "watching");
    for (const name of speakers) if (!kinds.has(name)) kinds.set(name, "chatted");
    for (const name of ignored) if (!kinds.has(name)) kinds.set(name, "ignored");
    kinds.delete(session.identity.name);
    const keys = [...kinds].map(([name, kind]) => `${name} ${kind}`);
    for (const [key, item] of keyed(list, keys, person)) {
      const [name, kind] = key.split(" ");
      const verb = ignored.includes(name) ? "Unignore" : "Ignore";
      for (const control of item.querySelectorAll("button")) {
        if (control.matches(".remove")) {
          control.hidden = !isHost(view) || kind === "chatted" || kind === "ignored";
        } else {
          setText(control, verb);
          control.ariaLabel = `${verb} ${name}`;
        }
      }
    }
    list.hidden = keys.length === 0;
    alone.hidden = keys.length > 0;
    hosting.hidden = !isHost(view);
    setText(chat, view.chat ? "Turn chat off" : "Turn chat on");
    if (focusIsLost()) outcome.focus();
  }

  async function open() {
    // No push tells of a spectator who comes or goes.
    const [reply] = await Promise.all([session.send("IGNORE"), session.send("STATE")]);
    ignored = reply.ignored ?? ignored;
    if (dialog?.open || !session.view?.room) return;
    say("");
    const title = isHost(session.view) ? "Manage the room" : "People";
    const about = el("p", "soft", "Ignoring hides someone’s chat from you alone.");
    dialog = openDialog(title, about, list, alone, hosting, outcome);
    update();
    /** @type {HTMLElement | null} */ (dialog.querySelector(".close"))?.focus();
  }

  return { open, update };
}
