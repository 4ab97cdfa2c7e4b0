// A tournament's own page: before it starts, between a player's tables, and at its end.

/** @import {Router} from "../router.js" */
/** @import {Session} from "../session.js" */
/** @import {Push, Screen, Summary, View} from "../types.js" */
import { button, el, fill, focusIsLost, setText } from "../dom.js";
import { gameTitle } from "../games.js";
import { chat } from "../parts/chat.js";
import { clock } from "../parts/clock.js";
import { openDialog } from "../parts/dialog.js";
import { invitation } from "../parts/invitation.js";
import { announce, toast } from "../parts/notices.js";
import { organiserControls } from "../parts/organiser.js";
import { people } from "../parts/people.js";
import { avatar, nameplate } from "../parts/players.js";
import { awaited, headline, ownResult } from "../parts/progress.js";
import { showRules } from "../parts/rules.js";
import { podium, standings } from "../parts/standings.js";
import { tableList } from "../parts/tables.js";
import { plural } from "../wording.js";
import { termsOf } from "./lobby.js";
import { largeInvitation } from "./projector.js";

const CROWD = 13;

/** @param {Session} session @param {Router} router @returns {Screen} */
export function tournamentScreen(session, router) {
  const { game, room } = /** @type {View & {room: string}} */ (session.view);
  const title = `${gameTitle(game)} tournament`;
  const talk = chat(session);
  const company = people(session, talk.speakers);
  const watching = el("span", "badge", "Watching");
  const enter = button("Enter to play", () => router.sit(room), "quiet");
  const invite = button("Invite", () => openDialog("Invite friends", invitation(room)), "quiet");
  const manage = button("People", company.open, "quiet");
  const rules = button("Rules", () => showRules(session, game), "quiet");
  const leave = button("Leave", () => router.leave(), "quiet");
  const tools = el("div", "row", enter, invite, manage, rules, leave);

  const heading = el("h2", { tabindex: "-1" });
  const terms = el("p", "soft");
  const status = el("p");
  const countdown = clock(session);
  const own = el("p", "own-result");
  const seats = el("ul", { class: "seats", "aria-label": "Players", tabindex: "0" });
  const winners = podium();
  const controls = organiserControls(session, toast);
  const summary = el("div", "summary", el("div", {}, heading, terms, status), countdown.root);
  const now = el("section", "now panel", summary, own, seats, winners.root);
  const board = standings(session);
  const tables = tableList();
  const joining = el("section", { class: "joining panel", "aria-label": "How to join" });
  const margin = el("div", "column margin", joining, talk.root);
  const root = el(
    "div",
    "tournament",
    el("div", "bar", el("h1", {}, title), watching, tools),
    board.root,
    el("div", "column middle", now, tables.root),
    margin,
  );
  let stage = "";
  let breakSeconds = 1;
  let projecting = false;

  /** @param {View} view */
  function update(view) {
    const tournament = /** @type {Summary} */ (view.tournament);
    const { phase, round, rounds, organising, paused } = tournament;
    const focusWasHere = root.contains(document.activeElement);
    const over = phase === "over";
    const gathering = round === 0 && !over;
    projecting = organising || view.you === null;
    root.dataset.stage = gathering ? "gathering" : over ? "over" : "running";
    document.title = `${title} · ${room}`;

    watching.hidden = organising || view.you !== null;
    enter.hidden = watching.hidden || !view.sit || round === rounds || router.aside !== null;
    setText(manage, organising ? "Manage" : "People");
    joining.hidden = over || !(gathering || projecting);
    invite.hidden = over || !joining.hidden;
    if (!joining.hidden && !joining.childElementCount) fill(joining, largeInvitation(room));

    setText(heading, headline(view, tournament));
    setText(status, awaited(view, tournament));
    setText(terms, [plural(rounds, "round"), ...termsOf(view, session.game(game))].join(" · "));
    setText(own, ownResult(view, tournament));
    own.hidden = !own.textContent;
    terms.hidden = !gathering;
    // A view does not say how long a whole break is.
    breakSeconds = Math.max(breakSeconds, view.seconds_left ?? 0);
    countdown.update(Boolean(view.seconds_left), breakSeconds);

    const entrants = gathering ? [...view.players.keys()] : [];
    fill(seats, ...entrants.map((n) => el("li", {}, avatar(view, n), nameplate(view, n))));
    seats.hidden = entrants.length === 0;
    seats.classList.toggle("crowded", entrants.length > CROWD);
    board.root.hidden = round === 0;
    tables.root.hidden = round === 0 || over;
    if (round > 0) board.update(view);
    tables.update(view);
    winners.update(view);
    controls.update(view);
    // While rounds are played, the tables need the height.
    const holder = gathering || over ? now : margin;
    if (controls.root.parentNode !== holder) {
      holder.insertBefore(controls.root, holder === margin ? talk.root : null);
    }
    talk.update(view);
    company.update();

    // Announce only a change of stage. A large tournament has too many entries and tables.
    const before = stage;
    stage = `${phase} ${round} ${paused}`;
    if (stage !== before && (before || round > 0)) {
      announce(`${heading.textContent}. ${status.textContent} ${own.textContent}`);
    }
    if (focusWasHere && focusIsLost()) focus();
  }

  // Focus the heading, not a button, so that an Enter meant for the game starts no round.
  const focus = () => heading.focus({ preventScroll: true });
  /** @param {Push} push */
  const hear = (push) => talk.hear(push, !projecting);
  return { root, update, focus, hear };
}
