// The one message that shows over a page, and the sheet that things are read in.

import { byId } from "./dom.js";

/** How long a message that nobody asked for stays. */
const PASSING_MS = 6_000;

let timer = 0;

/**
 * @param {string} html As the server has drawn it.
 * @param {"reply" | "refusal" | "passing"} sort
 */
export function showMessage(html, sort) {
  const toast = byId("toast");
  // A refusal must not be covered before it has been read.
  if (sort === "passing" && !toast.hidden && toast.className === "refusal") {
    return;
  }
  clearTimeout(timer);
  toast.className = sort;
  toast.hidden = false;
  byId("message").innerHTML = html;
  if (sort === "passing") {
    timer = setTimeout(hideMessage, PASSING_MS);
  }
}

/**
 * @param {string} words
 * @param {"reply" | "refusal"} sort
 */
export function showWords(words, sort) {
  const paragraph = document.createElement("p");
  paragraph.textContent = words;
  showMessage(paragraph.outerHTML, sort);
}

export function hideMessage() {
  clearTimeout(timer);
  byId("toast").hidden = true;
}

/** @param {{title: string, body: string}} sheet */
export function showSheet({ title, body }) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("sheet"));
  byId("sheet-title").textContent = title;
  byId("sheet-body").innerHTML = body;
  dialog.showModal();
  byId("sheet-body").scrollTop = 0;
}
