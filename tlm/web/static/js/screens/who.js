// The questions that come before playing: who is at the keyboard, and what to call them.

/** @import {Known} from "../identity.js" */
/** @import {Router} from "../router.js" */
/** @import {Session} from "../session.js" */
/** @import {Listing, Screen} from "../types.js" */
import { button, el, field, setText, submitButton } from "../dom.js";
import { gameTitle } from "../games.js";
import { loginForm, nameBox, nameIn, showLogin } from "../parts/account.js";
import { requestForm } from "../parts/request.js";
import { route } from "../router.js";

/** @param {HTMLElement} root @param {string} title @param {() => void} focus @returns {Screen} */
function question(root, title, focus) {
  return { root, focus, update: () => (document.title = `${title} · tlm`) };
}

/** @param {Session} session @param {Router} router */
function someoneElse(session, router) {
  return button("Someone else", () => {
    session.identity.settle();
    router.follow();
  });
}

/** For a new tab of a browser that has players. @param {Session} session @param {Router} router */
export function continueScreen(session, router) {
  const { room } = route();
  const all = session.identity.others;
  const likely = all.find((player) => room && player.room === room) ?? all[0];
  const rest = all.filter((player) => player !== likely);
  const heading = el("h1", { tabindex: "-1" }, `Continue as ${likely.name}, or someone else?`);
  const waiting = el("p", { role: "status" });
  /** @param {Known} player */
  const resume = (player) => () => session.switchTo(player.token);
  const root = el(
    "div",
    "gate panel stack",
    heading,
    waiting,
    likely.heldUntil > Date.now() &&
      el("p", "soft", `If another tab is open as ${likely.name}, this one takes over from it.`),
    el(
      "div",
      "ways",
      button(`Continue as ${likely.name}`, resume(likely), "primary"),
      someoneElse(session, router),
    ),
    rest.length > 0 && el("h2", "label", "Or carry on as"),
    rest.length > 0 && el("div", "row", ...rest.map((one) => button(one.name, resume(one)))),
  );

  async function findGame() {
    const { rooms, error } = await session.send(`ROOMS ${likely.room}`);
    // The server counts wrong codes as guesses, so a closed room is asked about only once.
    if (error === "no_such_room") session.identity.amend(likely.token, { room: null });
    if (!rooms || rooms[0].phase === "over") return;
    const what = rooms[0].tournament ? "tournament" : "game";
    setText(waiting, `A ${what} of ${gameTitle(rooms[0].game)} is waiting for ${likely.name}.`);
  }

  if (likely.room) findGame();
  // The heading has the focus, so that a stray Enter does not answer for anyone.
  return question(root, "Who is playing?", () => heading.focus());
}

/** For an account whose token is not valid here. @param {Session} session @param {Router} router */
export function lockedOutScreen(session, router) {
  const name = session.identity.lockedOut;
  const login = loginForm(session, router, name, someoneElse(session, router));
  const root = el(
    "div",
    "gate panel stack",
    el("h1", {}, `Log in again as ${name}`),
    el("p", "soft", "This tab is no longer logged in, so it needs your password."),
    login.root,
  );
  return question(root, "Log in", login.focus);
}

/** For someone who came by a room's link. @param {Session} session @param {Router} router */
export function nameScreen(session, router) {
  const { room, game, tournament } = /** @type {Listing} */ (router.invited);
  const title = gameTitle(game);
  const place = tournament ? `the ${title} tournament ${room}` : `${title}, room ${room},`;
  const box = nameBox("");
  box.id = "your-name";
  const watch = button("Only watch", () => location.replace(`#${room}/watch`), "quiet");
  const root = el(
    "div",
    { class: "gate panel stack", "data-game": game },
    el("h1", {}, "What is your name?"),
    el("p", "soft", `The others in ${place} will see it.`),
    requestForm(
      () => session.rename(nameIn(box)),
      () => router.follow(),
      el("div", "joined level", field("Your name", box), submitButton("Join")),
    ),
    el("div", "row", button("Log in", () => showLogin(session, router)), watch),
  );
  return question(root, "Your name", () => box.focus());
}
