// How a game ended, and the offer of another.

/** @import {Router} from "../router.js" */
/** @import {Session} from "../session.js" */
/** @import {BeeView, Reply, View} from "../types.js" */
import { button, el, fill, setText } from "../dom.js";
import { listOf, nameOf, plural, refusal } from "../wording.js";
import { download } from "./download.js";
import { toast } from "./notices.js";
import { avatar, nameplate } from "./players.js";

/** @param {View} view */
export function outcome(view) {
  if (view.game === "bee") {
    const { rank, score } = /** @type {BeeView} */ (view);
    return `${rank}, with ${plural(score, "point")}`;
  }
  const names = view.winners.map((seat) => (seat === view.you ? "You" : nameOf(view, seat)));
  if (names.length === 0) return "Nobody wins";
  if (names.length > 3) return `${names.length} players share the win`;
  if (names.length > 1) return `${listOf(names)} share the win`;
  return view.winners[0] === view.you ? "You win!" : `${names[0]} wins`;
}

/** @param {View} view */
function whyNoWinner({ game, players, winners, table }) {
  if (game === "bee" || winners.length || table) return "";
  return players.every(({ place }) => place === null)
    ? "The host removed a player during the game, so it has no winner and no places."
    : "";
}

/** At a tournament's table. @param {View} view */
function whatComesNext({ game, table, you }) {
  if (!table) return "";
  const secret = game === "bee" && table.sealed && you !== null;
  const why = secret ? "No answers are shown, as others may still be playing this puzzle. " : "";
  return `${why}The standings come next.`;
}

/**
 * @param {Session} session
 * @param {Router} router
 * @param {{ask: () => Promise<Reply>, forget: () => void}} next The rematch.
 */
export function results(session, router, next) {
  const heading = el("h2", { tabindex: "-1" });
  const reason = el("p");
  const standings = el("ol", "standings");
  const again = button("Rematch", rematch, "primary");
  const actions = el("div", "row", again, button("All games", goHome));
  const save = button("Download results", () => download(session).then(toast));
  const review = button("Replay", replay);
  const records = el("div", "row", review, save);
  const label = el("p", "label", "Game over");
  const summary = el("div", "stack", label, heading, reason, actions, records);
  const root = el("section", { class: "results", "aria-label": "Results" }, summary, standings);

  async function rematch() {
    const reply = await next.ask();
    if (!reply.ok && reply.error !== "not_over") toast(refusal(reply));
  }

  async function goHome() {
    await router.goHome();
    if (!session.view?.room) next.forget();
  }

  /** Link by the game's id, so that the address still works after a rematch. */
  async function replay() {
    const { room, phase } = /** @type {View} */ (session.view);
    // Once a rematch is set up, the room's code means that game.
    const reply = await session.send(phase === "over" ? `REPLAY ${room}` : "HISTORY");
    const id = reply.id ?? reply.history?.find((game) => game.room === room)?.id;
    if (id) location.hash = `/replay/${id}`;
    else toast(refusal(reply.ok ? { error: "no_such_game", text: "" } : reply));
  }

  /** @param {View} view @param {View} current The room as it is now, which may have moved on. */
  function update(view, current) {
    root.hidden = view.phase !== "over";
    if (root.hidden) return;
    const movedOn = current.phase !== "over";
    setText(heading, outcome(view));
    setText(reason, whyNoWinner(view) || whatComesNext(view));
    actions.hidden = records.hidden = Boolean(view.table);
    reason.hidden = !reason.textContent;
    setText(again, view.game === "bee" ? "New puzzle" : "Rematch");
    again.hidden = movedOn || (view.you === null && !view.hosting);
    const secret = /** @type {BeeView} */ (view).daily_secret;
    review.hidden = Boolean(secret) || (movedOn && view.you === null);
    save.hidden = !current.hosting;
    const ranked = [...view.players.entries()];
    ranked.sort(([, a], [, b]) => (a.place ?? 0) - (b.place ?? 0));
    const rows = ranked.map(([seat, { place, score }]) =>
      el(
        "li",
        view.winners.includes(seat) ? "winner" : "",
        el("span", "place", String(place ?? "–")),
        avatar(view, seat),
        nameplate(view, seat),
        el("b", {}, String(score)),
      ),
    );
    fill(standings, ...rows);
  }

  // Focus the heading, not a button, so that an Enter meant for the game starts no rematch.
  return { root, update, focus: () => heading.focus() };
}
