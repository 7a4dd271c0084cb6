// Slides pieces and cards from where they were to where they now are.

import { all, boxOf, having } from "./dom.js";

/** @import { Motion, Place } from "./messages.js" */

const FLIGHT_MS = 260;
/** Several things set out one after another, and the last no later than this. */
const STAGGER_MS = 200;
const LONGEST_GAP_MS = 60;

const isStill = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * Notes where things start from, and gives the function that sends them off once the page has been
 * drawn again.
 *
 * @param {Motion[]} motions
 * @returns {() => void}
 */
export function prepareMotions(motions) {
  if (isStill.matches || document.hidden) {
    return () => {};
  }
  const sources = motions.map((motion) => motion.from && find(motion.from, motion));
  const starts = sources.map((source) => source && boxOf(source));
  const gap = Math.min(STAGGER_MS / motions.length, LONGEST_GAP_MS);
  const ways = motions.map(({ from, to }) => `${from?.key} ${to.key}`);
  return () => {
    for (const [index, motion] of motions.entries()) {
      // The pieces of a pile that moves go together.
      const isPiled = motion.from?.key.startsWith("cell:");
      const turn = isPiled ? ways.indexOf(ways[index] ?? "") : index;
      fly(motion, starts[index], turn * gap);
    }
  };
}

/**
 * A copy of a picture that floats over the page.
 *
 * @param {string} picture
 * @param {{width: number, height: number}} size
 */
export function ghostOf(picture, size) {
  const ghost = document.createElement("div");
  ghost.className = "ghost";
  ghost.innerHTML = picture;
  ghost.style.width = `${size.width}px`;
  ghost.style.height = `${size.height}px`;
  document.body.append(ghost);
  return ghost;
}

/**
 * The element that stands for a thing at a place, or else the nearest that there is.
 *
 * @param {Place} place
 * @param {Motion} motion
 */
function find(place, { thing, piece }) {
  const cell = document.querySelector(`.cell${having("data-pick", place.key)}`);
  if (cell) {
    const inPile = cell.querySelector(`${having("data-piece", piece ?? "")} > .piece`);
    return inPile ?? all(".piece", cell).at(-1) ?? cell;
  }
  const zone = document.querySelector(having("data-place", place.key));
  const like = [...(zone?.querySelectorAll(`${having("data-thing", thing ?? "")} > svg`) ?? [])];
  const top = [...(zone?.querySelectorAll("svg") ?? [])].at(-1);
  const badge = document.querySelector(`${having("data-seat", place.seat ?? "")} .badge`);
  return like.at(-1) ?? top ?? zone?.firstElementChild ?? badge;
}

/**
 * @param {Motion} motion
 * @param {DOMRect | null | undefined} start
 * @param {number} delay
 */
function fly(motion, start, delay) {
  const target = find(motion.to, motion);
  const end = target && boxOf(target);
  if (!target || !end?.width) {
    return;
  }
  const timing = { duration: FLIGHT_MS, delay, easing: "ease-out" };
  const arrived = landedThing(target, motion.thing);
  if (!start?.width) {
    arrived?.animate({ opacity: [0, 1] }, { ...timing, fill: "backwards" });
    return;
  }

  const size = start.width > end.width ? start : end;
  const ghost = ghostOf(motion.picture, size);
  const path = [start, end].map((box) => {
    const x = box.x + (box.width - size.width) / 2;
    const y = box.y + (box.height - size.height) / 2;
    return { transform: `translate(${x}px, ${y}px) scale(${box.width / size.width})` };
  });
  const flight = ghost.animate(path, { ...timing, fill: "both" });
  flight.onfinish = () => ghost.remove();
  arrived?.animate({ opacity: [0, 0] }, FLIGHT_MS + delay);
}

/**
 * What must not show until its ghost has landed.
 *
 * @param {Element} target
 * @param {string | null} thing
 */
function landedThing(target, thing) {
  const isInZone = target.parentElement?.dataset["thing"] === thing;
  return isInZone || target.matches(".piece") ? target : null;
}
