// The one message that shows over a page, and the sheet that things are read in.

import { byId } from "./dom.js";

/** How long a message that nobody asked for stays. */
const PASSING_MS = 8_000;
const MOST_PASSING = 3;

let timer = 0;

/**
 * @param {string} html As the server has drawn it.
 * @param {"reply" | "refusal" | "passing"} sort
 */
export function showMessage(html, sort) {
  const toast = byId("toast");
  const message = byId("message");
  // What nobody has asked for must not take away something that is still being read.
  if (sort === "passing" && !toast.hidden) {
    message.insertAdjacentHTML("beforeend", html);
    while (toast.className === sort && message.children.length > MOST_PASSING) {
      message.firstElementChild?.remove();
    }
  } else {
    message.innerHTML = html;
    toast.className = sort;
    toast.hidden = false;
  }
  clearTimeout(timer);
  if (toast.className === "passing") {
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

/** Takes away the answer to the last thing that was done, and leaves any news. */
export function hideReply() {
  if (byId("toast").className !== "passing") {
    hideMessage();
  }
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
