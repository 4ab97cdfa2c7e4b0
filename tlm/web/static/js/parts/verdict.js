// What the page says of a word that was played.

/** @import {BeeView, ChainView, MatchView, Reply, View} from "../types.js" */
import { listOf, plural } from "../wording.js";

/** @param {Reply} reply @param {View | null} view As it was when the word was sent. */
export function verdictOn(reply, view) {
  const { word = "", points = 0 } = reply;
  const worth = points ? ` ${points > 0 ? "+" : "−"}${plural(Math.abs(points), "point")}` : "";
  if (!reply.valid) return `“${word}” ${fault(reply, view)}.${worth && `${worth}.`}`;
  const bonus = view?.game === "chain" ? points - word.length : 0;
  const speed = bonus > 0 ? ` (${bonus} for speed)` : "";
  const promoted = reply.rank && reply.rank !== /** @type {BeeView | null} */ (view)?.rank;
  const rank = promoted ? ` New rank: ${reply.rank}!` : "";
  return `“${word}” is ${reply.pangram ? "a pangram" : "valid"}!${worth}${speed}.${rank}`;
}

/** @param {Reply} reply @param {View | null} view */
function fault({ word = "", reason, by }, view) {
  const isOthers = by && by !== view?.players[view.you ?? -1]?.name;
  const known = /** @type {Partial<MatchView & ChainView & BeeView>} */ (view ?? {});
  switch (reason) {
    case "missing substring":
      return `does not contain ${known.substring?.toUpperCase() ?? "the three letters"}`;
    case "wrong letter":
      return `does not start with ${known.letter?.toUpperCase() ?? "the right letter"}`;
    case "not in dictionary":
      return "is not in the dictionary";
    case "already submitted":
    case "already played":
    case "already found":
      return `was ${reason}${isOthers ? ` by ${by}` : ""}`;
    case "too short":
      return "is too short: a word has 4 letters or more";
    case "missing center":
      return `does not use the centre letter, ${known.center?.toUpperCase()}`;
    case "bad letters": {
      const strays = [...new Set(word)].filter((letter) => !known.letters?.includes(letter));
      const named = listOf(strays.map((letter) => letter.toUpperCase()));
      return `uses ${named}, which ${strays.length === 1 ? "is" : "are"} not in this puzzle`;
    }
    default:
      return "does not count";
  }
}
