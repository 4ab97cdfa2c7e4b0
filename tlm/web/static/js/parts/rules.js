// A game's rules, as they are played on this page.

/** @import {Session} from "../session.js" */
import { el } from "../dom.js";
import { gameTitle } from "../games.js";
import { openDialog } from "./dialog.js";

/** @type {Record<string, {rules: string[], keys: string} | undefined>} */
const GUIDES = {
  tlm: {
    rules: [
      "Find words that contain the three letters in a row, as “water” contains ATE.",
      "A dictionary word that contains them earns 1 point, once in a game. A repeat earns " +
        "nothing, and any other word costs 1.",
      "Alone, you choose the letters. Showing the answers ends the round, and those letters " +
        "cannot be chosen again in that game.",
      "In a race everyone gets the same letters, and a word goes to whoever sends it first.",
    ],
    keys: "Type a word and press Enter.",
  },
  chain: {
    rules: [
      "Take turns. Each word starts with the last letter of the one before, and is new to " +
        "the game.",
      "A word earns 1 point a letter, and 2 more in the first 5 seconds of your turn.",
      "A wrong word costs 1, and the turn stays yours. Running out of time costs 2.",
      "The first to reach the target wins. It is 50, unless the host chose another.",
      "With even turns, as in a tournament, play goes on from there until everyone has had as " +
        "many turns. The highest score then wins.",
    ],
    keys: "Type a word and press Enter. You can start typing before your turn.",
  },
  bee: {
    rules: [
      "Make words of 4 or more letters from the seven given. Letters may repeat.",
      "Every word uses the centre letter.",
      "A word of four letters earns 1 point, and a longer one 1 a letter. A pangram, which " +
        "uses all seven, earns 7 more. Nothing is ever deducted.",
      "Everyone in the room shares one list of words and one total.",
      "There is no clock, unless the host set a time limit.",
    ],
    keys: "Type or tap the letters, and press Enter. Space shuffles them.",
  },
  hearts: {
    rules: [
      "Follow suit if you can. The highest card of the suit led takes the trick, and leads.",
      "Each heart counts 1 and the queen of spades 13. The lowest total wins.",
      "A match is three deals. Whoever has the two of clubs leads, with any card. Level I has " +
        "no other rule. At Level II everyone first passes " +
        "2 cards to the next seat.",
      "Level III has the same pass. Hearts cannot be led until a heart or the queen of spades " +
        "is taken. The queen of clubs counts −10, and the queens of hearts and spades together " +
        "count nothing.",
      "The standard game passes 3 cards: left, then right, then across, and then none. The two " +
        "of clubs leads, and no points may go on that trick. Hearts are led as at Level III. It " +
        "ends after the deal in which someone reaches the target.",
      "In the standard game, take every heart and the queen of spades to shoot the moon: you " +
        "get no points, and each of the others gets 26.",
    ],
    keys: "Tap a card, or move along your hand with the arrow keys and press Enter.",
  },
};

const TOURNAMENT = [
  "Each round, the server seats you with people you have not met, as near to you in points as " +
    "it can find.",
  "A round earns 0 to 100 points: the percentage of your rivals whom you beat. A tie is half " +
    "a win. Leaving a round, or making no move in it, earns 0.",
];
/** @type {Record<string, string | undefined>} */
const RIVALS = {
  hearts:
    "Every table gets the same deals. Your rivals are those who held your cards at the other " +
    "tables. With one table, they are the others at it.",
  bee: "Everyone plays the same puzzle alone, against the clock, so everyone is your rival.",
};

/** @param {Session} session @param {string} game */
export function showRules(session, game) {
  const guide = GUIDES[game];
  const content = guide
    ? [
        el("ul", "rules", ...guide.rules.map((rule) => el("li", {}, rule))),
        el("p", "soft", guide.keys),
      ]
    : [el("p", "verbatim", session.game(game)?.rules ?? "")];
  if (session.view?.tournament || session.view?.table) {
    const rules = [...TOURNAMENT, RIVALS[game] ?? "Your rivals are the others at your table."];
    const list = el("ul", "rules", ...rules.map((rule) => el("li", {}, rule)));
    content.push(el("h3", {}, "In a tournament"), list);
  }
  openDialog(`How to play ${gameTitle(game)}`, ...content).dataset.game = game;
}
