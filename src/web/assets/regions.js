// Puts what the server has drawn into the page.

import { byId } from "./dom.js";
import { showNews } from "./toast.js";

/** @import { Update } from "./messages.js" */
/** @import { Status } from "./socket.js" */

/** How many items of the story and of the talk a page keeps. */
const KEPT_ITEMS = 200;

/** @type {Record<Status, string>} */
const STATUS_WORDS = {
  connected: "",
  lost: "The table is out of reach. Trying again…",
  gone: "This link no longer works. Ask the host for a new one.",
};

/** @type {Map<string, string>} What each region was last given. */
const drawn = new Map();

/** @param {Update} changes */
export function draw(changes) {
  for (const [id, html] of Object.entries(changes.regions)) {
    redraw(id, html);
  }
  for (const [id, changed] of Object.entries(changes.lines ?? {})) {
    const lines = (drawn.get(id) ?? "").split("\n");
    for (const [index, line] of changed) {
      lines[index] = line;
    }
    redraw(id, lines.join("\n"));
  }
  append("story", changes.news ?? "");
}

/**
 * A region that comes again unchanged is left alone, and so is whatever has been typed in it.
 *
 * @param {string} id
 * @param {string} html
 */
function redraw(id, html) {
  const region = document.getElementById(id);
  const isList = id === "story" || id === "talk";
  if (!region || (drawn.get(id) === html && !isList)) {
    return;
  }
  drawn.set(id, html);
  const chosen = region instanceof HTMLSelectElement ? region.value : "";
  region.innerHTML = html;
  // If the listener has gone, nothing is chosen, and the form cannot be sent to all by mistake.
  if (region instanceof HTMLSelectElement) {
    region.value = chosen;
  }
}

/**
 * @param {string} id
 * @param {string} html
 */
function append(id, html) {
  const list = byId(id);
  list.insertAdjacentHTML("beforeend", html);
  while (list.children.length > KEPT_ITEMS) {
    list.firstElementChild?.remove();
  }
}

/**
 * Talk that is out of sight shows for a moment as news, and is counted.
 *
 * @param {string} html
 */
export function hear(html) {
  append("talk", html);
  const item = byId("talk").lastElementChild;
  if (!item || item.matches(".own") || item.getBoundingClientRect().bottom < innerHeight) {
    return;
  }
  const unread = byId("unread");
  unread.textContent = String(Number(unread.textContent) + 1);
  unread.hidden = false;
  showNews(`<p>${item.innerHTML}</p>`);
}

function markTalkRead() {
  byId("unread").textContent = "";
  byId("unread").hidden = true;
}

/** @param {Status} status */
export function showStatus(status) {
  const banner = byId("connection");
  banner.hidden = status === "connected";
  if (banner.textContent !== STATUS_WORDS[status]) {
    banner.textContent = STATUS_WORDS[status];
  }
}

new IntersectionObserver(markTalkRead).observe(byId("talk"));
