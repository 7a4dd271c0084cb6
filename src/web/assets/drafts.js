// Keeps a rule that is being written, in case the page is loaded again.

import { all, around } from "./dom.js";

/** @param {Element} box */
function keyOf(box) {
  return `${location.pathname}#${box.id}`;
}

export function keepDrafts() {
  addEventListener("input", ({ target }) => {
    if (target instanceof HTMLTextAreaElement) {
      sessionStorage.setItem(keyOf(target), target.value);
    }
  });
  // The box is often below the edge of a phone's screen.
  addEventListener("click", ({ target }) => {
    const details = around(target, "summary")?.parentElement;
    requestAnimationFrame(() => details?.scrollIntoView({ block: "nearest" }));
  });
}

export function restoreDrafts() {
  for (const box of all("textarea")) {
    const draft = sessionStorage.getItem(keyOf(box));
    if (draft !== null && box instanceof HTMLTextAreaElement) {
      box.value = draft;
      box.closest("details")?.setAttribute("open", "");
    }
  }
}

/** @param {Element} form */
export function dropDrafts(form) {
  for (const box of all("textarea", form)) {
    sessionStorage.removeItem(keyOf(box));
  }
}
