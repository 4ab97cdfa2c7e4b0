// What the server sends (see docs/protocol.md), and what a screen is. Types only.

/**
 * @typedef {"tlm" | "chain" | "bee" | "hearts"} GameKey
 * @typedef {"lobby" | "playing" | "over"} Phase
 *
 * @typedef {object} Player
 * @property {string | null} name
 * @property {number} score
 * @property {boolean} bot
 * @property {boolean} connected
 * @property {boolean} left
 * @property {number | null} place
 *
 * @typedef {object} Options
 * @property {boolean} [private]
 * @property {number} [seconds]
 * @property {number} [rounds]
 * @property {number | null} [target]
 * @property {number | null} [level]
 * @property {string} [rules]
 * @property {string | null} [date]
 *
 * @typedef {object} View
 * @property {GameKey} game
 * @property {string | null} room
 * @property {number} seq
 * @property {Phase} phase
 * @property {Player[]} players
 * @property {number | null} you
 * @property {number | null} host
 * @property {number | null} turn
 * @property {number | null} seconds_left
 * @property {boolean} paused
 * @property {number[]} winners
 * @property {Options} options
 *
 * @typedef {View & {
 *   substring: string | null, listed: boolean, found: string[], round?: number, missed?: string[],
 * }} MatchView
 * @typedef {View & {last_word: string | null, letter: string | null, chain: string[]}} ChainView
 * @typedef {View & {
 *   letters: string[], center: string, found: string[], found_count: number, score: number,
 *   max_score: number, rank: string, ranks: Record<string, number>, answers: string[],
 *   veiled: boolean,
 * }} BeeView
 *
 * @typedef {{seat: number, card: string}} Play
 * @typedef {{leader: number, cards: string[], winner: number, points: number}} Trick
 * @typedef {View & {
 *   level: number | null, hand: string[], legal: string[], to_pass: number,
 *   pass_to: number | null, passed: string[], received: string[], passing: number[],
 *   trick: Play[], tricks: Trick[], points: number[],
 *   deals: {level: number | null, points: number[]}[],
 * }} HeartsView
 *
 * @typedef {{room: string, game: GameKey, phase: Phase, players: number, seats: number}} Listing
 *
 * @typedef {object} Reply Only `ok` and `text` are always there.
 * @property {boolean} ok
 * @property {string} text
 * @property {string} [error]
 * @property {View} [view]
 * @property {string} [name]
 * @property {string} [token]
 * @property {string} [message]
 * @property {boolean} [valid]
 * @property {boolean} [pangram]
 * @property {number} [score]
 * @property {string[]} [words]
 * @property {Listing[]} [rooms]
 * @property {number} [left]
 * @property {number} [pangrams]
 * @property {Record<string, Record<string, number>>} [grid]
 * @property {Record<string, number>} [starts]
 *
 * @typedef {object} Push
 * @property {string} event
 * @property {string} text
 * @property {View} [view]
 * @property {string} [name]
 * @property {string} [message]
 * @property {string} [reason]
 */

/**
 * Built once and then updated in place, so that focus and typing survive.
 * @template [V=View]
 * @typedef {object} Screen
 * @property {HTMLElement} root
 * @property {(view: V) => void} update
 * @property {() => void} focus
 * @property {(push: Push) => void} [hear] Called after `update`.
 * @property {HTMLElement} [scores] Shown in place of the usual scoreboard.
 */

export {};
