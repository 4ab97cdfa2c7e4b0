// Where a view says that the player is, and what it would cost them to leave.

/** @import {Summary, View} from "./types.js" */

/** The code for the address. A tournament's stays the same from table to table. */
export function placeOf(/** @type {View | null} */ view) {
  return view?.tournament?.room ?? view?.room ?? null;
}

/** Whether the player has entered a tournament, or organises it. @param {View | null} view */
export function isInTournament(view) {
  return Boolean(view?.tournament && (view.you !== null || view.tournament.organising));
}

/** In a tournament, the end of a table's game is not the end. @param {View | null} view */
export function isFinished(view) {
  return (view?.tournament ?? view)?.phase === "over";
}

/** Whether the room stays this player's when they leave it. @param {View} view */
export function keepsRoom(view) {
  if (view.tournament) return view.tournament.organising;
  return Boolean(view.hosting && (view.options.hosted || view.options.spectate));
}

/** Empty if there is nothing to lose. @param {View} view @param {boolean} shared */
export function costOfLeaving(view, shared) {
  if (view.tournament) return costOfWithdrawing(view, view.tournament);
  const you = view.players[view.you ?? -1];
  if (you && view.phase === "playing") {
    if (!shared) return "The game is still on, and leaving it counts as last place.";
    if (you.score !== 0 && !view.options.date) return "The puzzle may be gone when you come back.";
  }
  const others = view.players.filter((player) => player !== you && !player.bot && !player.left);
  if (!keepsRoom(view) || others.length === 0) return "";
  return view.phase === "lobby" && !view.rematch
    ? "No game has begun, so someone else will become the host."
    : `You stay the host. Until the room closes, its code ${view.room} brings you back.`;
}

/** @param {View} view @param {Summary} tournament */
function costOfWithdrawing(view, { room, phase, round, organising }) {
  if (phase === "over" || !isInTournament(view)) return "";
  const plays = view.you !== null;
  return [
    view.phase === "playing" && "You get 0 points for this round.",
    plays && "You are left out of every round that begins while you are gone.",
    plays && round > 0 && "You keep the points that you have.",
    organising && "You stay the organiser, and leaving does not end the tournament.",
    `The code ${room} brings you back.`,
  ]
    .filter(Boolean)
    .join(" ");
}
