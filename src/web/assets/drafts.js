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

/** With no box to write in, the rule has been added, and its drafts go. */
export function restoreDrafts() {
  const boxes = all("textarea");
  if (boxes.length === 0) {
    const keys = Object.keys(sessionStorage).filter((key) => key.startsWith(location.pathname));
    keys.forEach((key) => sessionStorage.removeItem(key));
  }
  for (const box of boxes) {
    const draft = sessionStorage.getItem(keyOf(box));
    if (draft !== null && box instanceof HTMLTextAreaElement) {
      box.value = draft;
      box.closest("details")?.setAttribute("open", "");
    }
  }
}
