// Narrows the open moves tap by tap, and marks what can be tapped next.

import { all, byId, having } from "./dom.js";

/** @import { Move } from "./messages.js" */

/**
 * What a tap has come to.
 *
 * @typedef {{move: Move} | {deadEnd: string[]} | null} Tapped
 */

/** Marks are made small if there are more than this, and they are on nearly every empty cell. */
const CROWD = 24;
const NEARLY_ALL = 0.8;

export class Picker {
  /** @type {Move[]} */
  #moves = [];
  /** @type {string[]} The keys that have been tapped so far. */
  #picked = [];
  /** @type {string[]} */
  #hinted = [];

  /**
   * Takes the moves that are now open. What has been tapped stays, if it still leads to one.
   *
   * @param {Move[]} moves
   */
  offer(moves) {
    this.#moves = moves;
    this.#hinted = [];
    if (this.#nextAfter(this.#picked).size === 0) {
      this.#picked = [];
    }
  }

  /** The first tap of the move that is being made, if one is. */
  get start() {
    return this.#picked.at(0);
  }

  /** @param {string} key */
  isNext(key) {
    return this.#nextAfter(this.#picked).has(key);
  }

  /** @param {string} key */
  isFirst(key) {
    return this.#nextAfter([]).has(key);
  }

  /**
   * Whether a move starts with that tap, and needs more.
   *
   * @param {string} key
   */
  leadsOn(key) {
    return this.#nextAfter([key]).size > 0;
  }

  /**
   * @param {string} key
   * @returns {Tapped}
   */
  tap(key) {
    const earlier = this.#picked;
    if (this.isNext(key)) {
      this.#picked = [...earlier, key];
    } else if (earlier.includes(key)) {
      this.#picked = earlier.slice(0, earlier.indexOf(key));
    } else if (this.isFirst(key)) {
      this.#picked = [key];
    } else {
      this.cancel();
      return { deadEnd: [...earlier, key] };
    }

    const picked = this.#picked;
    const move = this.#through(picked).find((open) => open.picks.length === picked.length);
    if (move) {
      this.#picked = [];
    }
    this.mark();
    return move ? { move } : null;
  }

  cancel() {
    this.#picked = [];
    this.mark();
  }

  /** @param {string} text */
  pointOut(text) {
    this.#picked = [];
    this.#hinted = this.#moves.find((move) => move.text === text)?.picks ?? [];
    this.mark();
  }

  /** Brings the page into line. It must be called whenever a region has been drawn again. */
  mark() {
    const next = this.#nextAfter(this.#picked);
    const first = this.#nextAfter([]);
    for (const element of all("[data-pick]")) {
      const key = element.dataset["pick"] ?? "";
      const isPicked = this.#picked.includes(key);
      element.classList.toggle("next", next.has(key));
      element.classList.toggle("picked", isPicked);
      element.classList.toggle("hinted", this.#hinted.includes(key));
      element.ariaPressed = isPicked ? "true" : null;
      element.ariaDescription = next.has(key) && !element.matches(".pick") ? "marked" : null;
      if (element.matches("#choices > .pick")) {
        element.toggleAttribute("hidden", !next.has(key));
      } else if (element.matches(".cell")) {
        element.tabIndex = next.has(key) || isPicked ? 0 : -1;
      } else if (element.matches(".urgent > .pick")) {
        element.toggleAttribute("hidden", !first.has(key));
      }
    }
    // The keyboard can always get into the board, and its arrows then reach every cell.
    if (!document.querySelector(".cell[tabindex='0']")) {
      document.querySelector(".cell")?.setAttribute("tabindex", "0");
    }
    document.body.classList.toggle("picking", this.#picked.length > 0);
    document.body.classList.toggle("crowded", isCrowded());
    this.#guide();
  }

  /** Says what the move that is being made is, or what it needs. */
  #guide() {
    const guide = byId("guide");
    const start = this.start;
    guide.hidden = start === undefined;
    byId("cancel").hidden = start === undefined;
    if (start === undefined) {
      return;
    }
    const sentence = document.querySelector(having("data-pick", start))?.getAttribute("title");
    const hasMarks = document.querySelector(".next:not(.pick)") !== null;
    guide.textContent = sentence ?? (hasMarks ? "Now tap one of the marks." : "Now choose:");
  }

  /** @param {string[]} picks */
  #through(picks) {
    return this.#moves.filter((move) => picks.every((key, index) => move.picks[index] === key));
  }

  /** @param {string[]} picks */
  #nextAfter(picks) {
    const keys = this.#through(picks).flatMap((move) => move.picks[picks.length] ?? []);
    return new Set(keys);
  }
}

function isCrowded() {
  const dots = all(".cell > .dot").length;
  const marked = all(".cell.next > .dot").length;
  return marked > CROWD && marked > dots * NEARLY_ALL;
}
