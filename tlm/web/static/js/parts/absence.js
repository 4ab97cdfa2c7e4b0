// What happened because someone was away: moves made for this player, or a host's role on loan.

/** @import {View} from "../types.js" */
import { el, setText } from "../dom.js";
import { listOf } from "../wording.js";
import { cardName, cardSymbol } from "./cards.js";
import { announce } from "./notices.js";

export function absence() {
  const played = el("p", "note played-for-you");
  const standIn = el("p", "note stand-in");

  /** @param {View} view */
  function update(view) {
    const moves = movesMade(view, cardSymbol);
    if (moves !== played.textContent) announce(movesMade(view, cardName));
    setText(played, moves);
    played.hidden = !moves;

    const away = view.hosting ? view.host_away : null;
    const loan = away
      ? `You are the host while ${away} is away. ` +
        `The role returns to ${away} if they are back within two minutes.`
      : "";
    if (loan !== standIn.textContent) announce(loan);
    setText(standIn, loan);
    standIn.hidden = !loan;
  }

  return { notes: [played, standIn], update };
}

/** @param {View} view @param {(card: string) => string} write */
function movesMade({ game, played_for_you: moves = [] }, write) {
  if (!moves.length) return "";
  const told = moves.map(({ move, text }) => {
    if (game !== "hearts") return `${move} ${text}`.trim();
    const cards = listOf(text.split(" ").map(write));
    return move === "pass" ? `a pass of ${cards}` : cards;
  });
  return `Played for you: ${told.join(", ")}.`;
}
