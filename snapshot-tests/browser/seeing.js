// What a page shows. Each `sees` waits for it, and fails if it never comes.

import assert from "node:assert/strict";

export function sees(page, selector, text) {
  return page.locator(selector, { hasText: text }).filter({ visible: true }).first().waitFor();
}

export function seesNo(page, selector) {
  return page.locator(selector).filter({ visible: true }).first().waitFor({ state: "detached" });
}

/** A cell's label ends with the kind that stands on it. */
export function seesPiece(page, cell, kind) {
  return sees(page, `.occupied[data-pick="cell:${cell}"]`, kind);
}

export function seesEmpty(page, cell) {
  return sees(page, `[data-pick="cell:${cell}"]:not(.occupied)`);
}

/** Waits until the viewer's own hand has this many cards. */
export function seesHandOf(page, count) {
  return sees(page, `#own .hand > :nth-child(${count}):last-child`);
}

/** A phone widens its page to fit what overflows, so the measure is the screen's own width. */
export async function assertFits(page) {
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  assert.ok(width <= page.viewportSize().width, `the page is ${width} px wide`);
}
