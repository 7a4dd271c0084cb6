// Slides pieces and cards from where they were to where they now are.

import { having } from "./dom.js";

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
  const sources = motions.map(({ from, thing }) => from && find(from, thing));
  const starts = sources.map((source) => source?.getBoundingClientRect());
  const gap = Math.min(STAGGER_MS / motions.length, LONGEST_GAP_MS);
  return () => {
    for (const [index, motion] of motions.entries()) {
      fly(motion, starts[index], index * gap);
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
 * @param {string | null} thing
 */
function find(place, thing) {
  const cell = document.querySelector(`.cell${having("data-pick", place.key)} > rect`);
  const zone = document.querySelector(having("data-place", place.key));
  const like = [...(zone?.querySelectorAll(`${having("data-thing", thing ?? "")} > svg`) ?? [])];
  const top = [...(zone?.querySelectorAll("svg") ?? [])].at(-1);
  const badge = document.querySelector(`${having("data-seat", place.seat ?? "")} .badge`);
  return cell ?? like.at(-1) ?? top ?? zone?.firstElementChild ?? badge;
}

/**
 * @param {Motion} motion
 * @param {DOMRect | null | undefined} start
 * @param {number} delay
 */
function fly(motion, start, delay) {
  const target = find(motion.to, motion.thing);
  const end = target?.getBoundingClientRect();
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
  const holder = target.parentElement;
  if (holder?.matches(".cell")) {
    return holder.querySelector(".piece");
  }
  return holder?.dataset["thing"] === thing ? target : null;
}
