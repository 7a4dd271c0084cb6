// The types of what the server sends, as room/frames.rs writes it. No page loads this file.

/**
 * @typedef {object} Move
 * @property {string} text
 * @property {string[]} picks The keys of what is tapped for it, in order.
 */

/**
 * @typedef {object} Place
 * @property {string} key
 * @property {number | null} seat Whose zone it is.
 */

/**
 * @typedef {object} Motion
 * @property {Place | null} from
 * @property {Place} to
 * @property {string | null} thing
 * @property {string} picture
 * @property {string | null} piece The id by which a pile marks the piece.
 */

/**
 * @typedef {object} Update
 * @property {number} version
 * @property {Record<string, string>} regions
 * @property {Record<string, [number, string][]>} [lines]
 * @property {Move[]} [moves]
 * @property {string} [news]
 * @property {string} [headlines]
 * @property {Motion[]} [motions]
 */

/**
 * @typedef {object} Reply
 * @property {boolean} ok
 * @property {string} [message]
 * @property {string} [hint]
 * @property {{title: string, body: string}} [sheet]
 */

/** @typedef {Update | {heard: string} | {notice: string} | {assets: string}} Tidings */

/** @typedef {{type: string} & Record<string, unknown>} Command */

export {};
