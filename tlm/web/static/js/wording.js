// The server words things for people who type commands. This rewords them for a page.

/** @import {Reply, View} from "./types.js" */

const VERBS = `ADMIN AGAIN BANS CHAT HELP HINTS HISTORY IGNORE JOIN LEAVE LIST LOGIN LOGOUT NAME NEW
  PASS PASSWORD PLAY PROFILE REGISTER REPLAY ROOMS SET START STATE SUBMIT UNBAN UNIGNORE WATCH`;
const COMMAND = new RegExp(`\\b(${VERBS.split(/\s+/).join("|")})\\b`);
const TYPING = /\b[Tt]ype (your|commands|words)\b|^Write a card/;

/** @type {Record<string, string>} */
const REFUSALS = {
  already_listed: "You have seen the answers for those letters. Choose others.",
  bad_login: "That name and password do not match.",
  bad_password: "That is not the password. Capitals matter.",
  bad_substring: "Choose exactly three letters.",
  bad_word: "One word at a time, in letters only.",
  name_taken: "That name is taken. Try another.",
  no_such_game: "No finished game is here. The link may be wrong, or the game too old.",
  no_such_room: "No room has that code. It may have closed.",
  not_your_turn: "Wait for your turn.",
  too_few_players: "This game needs another player. Add a bot, or invite a friend.",
};

/** The sentences of `text` that are not about typing commands. @param {string} text */
export function sentences(text) {
  return text.split(/(?<=[.!?])\s+/).filter((part) => !COMMAND.test(part) && !TYPING.test(part));
}

/** @param {Reply} reply */
export function refusal(reply) {
  const text = reply.text.replace(/^Error: |, as in NAME \w+/g, "");
  return REFUSALS[reply.error ?? ""] ?? (sentences(text).join(" ") || text);
}

/** News of a word, without the score that the page already shows. @param {string} text */
export function wordNews(text) {
  return text.replace(/ Score: -?\d+$/, "").replace(/"([^"]*)"/g, "“$1”");
}

/** @param {number} count @param {string} noun */
export function plural(count, noun) {
  return `${count} ${noun}${Math.abs(count) === 1 ? "" : "s"}`;
}

/** @param {View} view @param {number | null} seat */
export function nameOf(view, seat) {
  return view.players[seat ?? -1]?.name ?? "Somebody";
}

/** @param {number} seconds Since 1970. @param {boolean} [withTime] */
export function dateOf(seconds, withTime = false) {
  const timeStyle = withTime ? "short" : undefined;
  return new Date(seconds * 1000).toLocaleString(undefined, { dateStyle: "medium", timeStyle });
}

/** @param {string[]} items */
export function listOf(items) {
  return new Intl.ListFormat("en-GB").format(items);
}
