// The server words things for people who type commands. This rewords them for a page.

/** @import {Reply, View} from "./types.js" */

const COMMAND =
  /\b(AGAIN|HELP|HINTS|JOIN|LEAVE|LIST|NAME|NEW|PASS|PLAY|ROOMS|SET|START|STATE|SUBMIT|WATCH)\b/;
const TYPING = /\b[Tt]ype (your|commands|words)\b|^Write a card/;

/** @type {Record<string, string>} */
const REFUSALS = {
  already_listed: "You have seen the answers for those letters. Choose others.",
  bad_name: "A name is 2 to 20 letters, digits, _ or -.",
  bad_substring: "Choose exactly three letters.",
  bad_word: "One word at a time, in letters only.",
  name_taken: "That name is taken. Try another.",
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
  const text = reply.text.replace(/^Error: /, "");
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

/** @param {string[]} items */
export function listOf(items) {
  return new Intl.ListFormat("en-GB").format(items);
}
