// What happened while someone was away: moves made for this player, or a stand-in host.

/** @import {Session} from "../session.js" */
/** @import {View} from "../types.js" */
import { button, el, setText } from "../dom.js";
import { listOf, refusal } from "../wording.js";
import { cardName, cardSymbol } from "./cards.js";
import { announce, toast } from "./notices.js";

/** @param {Session} session */
export function absence(session) {
  const cover = el("p");
  const covered = el("div", "note row covered", cover, button("I’m back", comeBack, "primary"));
  const played = el("p", "note played-for-you");
  const standIn = el("p", "note stand-in");

  async function comeBack() {
    const reply = await session.send("SIT");
    if (!reply.ok && reply.error !== "already_seated") toast(refusal(reply));
  }

  /** @param {View} view */
  function update(view) {
    const effect = view.game === "chain" ? "your turns are skipped" : "a bot is playing for you";
    const why = view.players[view.you ?? -1]?.covered ? `Your time ran out, so ${effect}.` : "";
    if (why !== cover.textContent) announce(why);
    setText(cover, why);
    covered.hidden = !why;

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

  return { notes: [covered, played, standIn], update };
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
