// The keyboard. Tab reaches whatever is marked, and the arrows reach every cell.

import { all, around, byId, having } from "./dom.js";

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * @param {(key: string) => void} tap
 * @param {() => void} cancel
 */
export function allowKeys(tap, cancel) {
  addEventListener("keydown", (event) => {
    const cell = around(event.target, ".cell");
    const direction = ARROWS[event.key];
    if (event.key === "Escape") {
      cancel();
    } else if (cell && direction) {
      event.preventDefault();
      neighbour(cell, direction)?.focus();
    } else if (cell && (event.key === "Enter" || event.key === " ")) {
      event.preventDefault();
      if (!event.repeat) {
        tap(cell.dataset["pick"] ?? "");
      }
    }
  });
}

/**
 * Notes what has the focus, and gives the function that puts it back once the page has changed. If
 * that is gone, the focus goes to the next thing to tap.
 *
 * @returns {() => void}
 */
export function keepFocus() {
  const focused = around(document.activeElement, ":focus-visible");
  const key = focused?.dataset["pick"];
  return () => {
    if (!focused || (focused.isConnected && !focused.hasAttribute("hidden"))) {
      return;
    }
    const same = key ? having("data-pick", key) : having("id", focused.id);
    const [again] = all(`${same}:not([hidden])`);
    const [next] = all("#choices .next, #own .next, #centre .next");
    byId("prompt").tabIndex = -1;
    (again ?? next ?? byId("prompt")).focus({ preventScroll: true });
  };
}

/**
 * The nearest cell that way on the screen, over any gap.
 *
 * @param {Element} from
 * @param {[number, number]} direction
 */
function neighbour(from, [right, down]) {
  const here = from.getBoundingClientRect();
  let nearest = null;
  let shortest = Infinity;
  for (const cell of all(".cell")) {
    const there = cell.getBoundingClientRect();
    const along = (there.x - here.x) * right + (there.y - here.y) * down;
    const across = Math.abs((there.x - here.x) * down + (there.y - here.y) * right);
    const distance = along + 4 * across;
    if (along > here.width / 2 && distance < shortest) {
      nearest = cell;
      shortest = distance;
    }
  }
  return nearest;
}
