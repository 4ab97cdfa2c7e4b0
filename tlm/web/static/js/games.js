// How each game is offered: its name, its one-click start and the options of a new room.

/** @import {GameInfo, GameKey} from "./types.js" */
import { plural } from "./wording.js";

/**
 * @typedef {{label: string, choices: Record<string, string>}} Setting
 *   Each choice's label and its option for NEW. The default, which needs none, is empty.
 * @typedef {object} Game
 * @property {string} title
 * @property {string} players
 * @property {string} blurb
 * @property {string[]} quick The commands that start it in one click, if any do.
 * @property {Setting[]} settings
 */

/** @type {GameInfo[]} */
let described = [];

/** @param {GameInfo[]} games As the server describes them. */
export function learnGames(games) {
  described = games;
}

/** @param {string} key */
export function gameTitle(key) {
  const title = described.find((game) => game.key === key)?.title;
  return title ?? GAMES[/** @type {GameKey} */ (key)]?.title ?? key;
}

/** A game that is not listed below is offered from its description. @param {GameInfo} game */
export function offerOf(game) {
  if (Object.keys(GAMES).includes(game.key)) return GAMES[game.key];
  const { key, title, min_seats: least, max_seats: most } = game;
  const bots = game.fills_with_bots ? 0 : least - 1;
  const start = [...Array(bots).fill("BOT"), ...(game.shared ? [] : ["START"])];
  /** @type {Game} */
  const offer = {
    title,
    players: least === most ? plural(most, "player") : `${least} to ${most} players`,
    blurb: "",
    quick: bots > 0 && game.bots.length === 0 ? [] : [`NEW ${key} private`, ...start],
    settings: [],
  };
  return offer;
}

/** @type {Record<GameKey, Game>} */
export const GAMES = {
  tlm: {
    title: "Three Letter Match",
    players: "Alone, or a race",
    blurb: "Three letters in a row. How many words can you find that hide them?",
    quick: [],
    settings: [
      { label: "Rounds", choices: { One: "rounds=1", Three: "", Five: "rounds=5" } },
      { label: "A round", choices: { "30 s": "seconds=30", "60 s": "", "2 min": "seconds=120" } },
    ],
  },
  chain: {
    title: "Word Chain",
    players: "2 to 5 players",
    blurb: "Their last letter is your first. Think long, and think fast.",
    quick: ["NEW CHAIN private", "BOT", "START"],
    settings: [
      { label: "Play to", choices: { 25: "target=25", 50: "", 100: "target=100" } },
      { label: "A turn", choices: { "15 s": "seconds=15", "30 s": "", "2 min": "seconds=120" } },
    ],
  },
  bee: {
    title: "Spelling Bee",
    players: "Alone, or as a team",
    blurb: "Seven letters and no clock. Somewhere is a word that uses them all.",
    quick: ["NEW BEE private"],
    settings: [],
  },
  hearts: {
    title: "Hearts",
    players: "4 players",
    blurb: "Duck the hearts, dodge the queen of spades, and finish lowest.",
    quick: ["NEW HEARTS private", "START"],
    settings: [
      {
        label: "Match",
        choices: {
          "Levels I to III": "",
          "Level I": "level=1",
          "Level II": "level=2",
          "Level III": "level=3",
          "Standard rules": "rules=standard",
        },
      },
      { label: "Pace", choices: { Brisk: "pace=0.5", Steady: "", Leisurely: "pace=2" } },
      { label: "A turn", choices: { "20 s": "seconds=20", "60 s": "", "5 min": "seconds=300" } },
    ],
  },
};
