// A player who knows nothing of the game, and taps at random among the things that are marked.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { assertFits, sees } from "./seeing.js";
import { button, pick, tap } from "./tapping.js";

/** Asides are left out, since resigning would end any game. */
const MARKED = ".next:not([hidden], #tools *, .urgent *, .aimed *)";

/** No game that is going anywhere needs more. */
const MOST_MOVES = 300;

/** Plays until the game is over, and gives the number of moves that the page made. */
export async function tapToTheEnd(page, seed = 1) {
  let moves = 0;
  let position = await nextDecision(page, null);
  while (!position.isOver) {
    assert.ok(moves < MOST_MOVES, "the game does not end");
    await assertFits(page);
    if (position.wantsRule) {
      await pickRule(page, `${seed} ${moves}`);
    } else {
      await tapMove(page, `${seed} ${moves}`);
    }
    position = await nextDecision(page, position.version);
    if (position.refusal) {
      // A bot's aside can overtake a move. The same taps are then made again.
      assert.match(position.refusal, /The table changed/);
    } else {
      moves += 1;
    }
  }
  await sees(page, ".ending");
  await assertFits(page);
  return moves;
}

/** Waits until the table has moved on from a version, and either wants this page or is over. */
async function nextDecision(page, version) {
  const look = (before) => {
    const has = (selector) => document.querySelector(selector) !== null;
    const version = document.body.dataset.version;
    const refusal = document.querySelector("#toast.refusal:not([hidden])")?.textContent;
    const isAnswered = !window.awaitsReply() && (version !== before || refusal);
    const isReady = isAnswered && has(".yours, .ending");
    const wantsRule = has("#new-rule form");
    return isReady && { version, refusal, wantsRule, isOver: has(".ending") };
  };
  const found = await page.waitForFunction(look, version, { polling: 5 });
  return found.jsonValue();
}

async function tapMove(page, seed) {
  let taps = 0;
  do {
    await pick(page, drawFrom(await markedKeys(page), `${seed} ${taps}`));
    taps += 1;
  } while (await page.evaluate(() => document.body.matches(".picking")));
}

/** They are sorted, so that a change of layout does not change the games that are played. */
async function markedKeys(page) {
  const keys = await page.locator(MARKED).evaluateAll((all) => all.map((it) => it.dataset.pick));
  return [...new Set(keys)].sort();
}

async function pickRule(page, seed) {
  await page.locator("#new-rule details", { hasText: "Pick one of ours" }).evaluate((it) => (it.open = true));
  await tap(drawFrom(await page.locator("#new-rule label").all(), seed));
  await tap(button(page, "Add the picked rule"));
}

function drawFrom(options, seed) {
  assert.ok(options.length > 0, "there is nothing to tap");
  const number = createHash("sha256").update(seed).digest().readUInt32BE();
  return options[number % options.length];
}
