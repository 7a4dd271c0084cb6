// What shows over a page: the answer to a tap, news, and the sheet that things are read in.

import { byId } from "./dom.js";

const NEWS_MS = 8_000;
const MOST_NEWS = 3;

let newsTimer = 0;

/**
 * @param {string} html As the server has drawn it.
 * @param {"reply" | "refusal"} sort
 */
export function showMessage(html, sort) {
  byId("message").innerHTML = html;
  byId("toast").className = sort;
  byId("toast").hidden = false;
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
  byId("toast").hidden = true;
}

/**
 * What nobody has asked for lies over the story for a while, where it covers nothing to tap.
 *
 * @param {string} html
 */
export function showNews(html) {
  const news = byId("news");
  if (news.hidden) {
    news.replaceChildren();
  }
  news.hidden = false;
  news.insertAdjacentHTML("beforeend", html);
  while (news.children.length > MOST_NEWS) {
    news.firstElementChild?.remove();
  }
  if (news.lastElementChild instanceof HTMLElement) {
    news.scrollTop = news.lastElementChild.offsetTop;
  }
  clearTimeout(newsTimer);
  newsTimer = setTimeout(() => (news.hidden = true), NEWS_MS);
}

/** @param {{title: string, body: string}} sheet */
export function showSheet({ title, body }) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("sheet"));
  byId("sheet-title").textContent = title;
  byId("sheet-body").innerHTML = body;
  dialog.showModal();
  byId("sheet-body").scrollTop = 0;
}
