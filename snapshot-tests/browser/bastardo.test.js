// Four guests play Objective BASTARDO, each with a secret card.

import assert from "node:assert/strict";
import test from "node:test";
import { join } from "./forms.js";
import { DESKTOP, PHONE, serve } from "./harness.js";
import { sees, seesEmpty, seesPiece } from "./seeing.js";
import { button, changing, move, tap } from "./tapping.js";

const GUESTS = [
  { name: "Ann", screen: PHONE, card: "5", opening: "a2b4" },
  { name: "Bo", screen: DESKTOP, card: "10", opening: "h2g4" },
  { name: "Cy", screen: PHONE, card: "1", opening: "h7g5" },
  { name: "Di", screen: DESKTOP, card: "4", opening: "a7b5" },
];
const CARDS = GUESTS.map(({ card }) => card);

function cardsShown(page) {
  const things = page.locator(".plate .hand [data-thing]");
  return things.evaluateAll((all) => all.map((it) => it.dataset.thing));
}

/** It reads the whole document, so that a secret which is only out of sight is found too. */
async function objectivesTold(page) {
  const html = await page.content();
  return [...html.matchAll(/holds the (\w+)/g)].map(([, card]) => card);
}

async function assertSecretsKept(pages, watcher) {
  for (const [index, page] of pages.entries()) {
    assert.deepEqual(await cardsShown(page), [CARDS[index]]);
    assert.deepEqual(await objectivesTold(page), [CARDS[index]]);
  }
  assert.deepEqual(await cardsShown(watcher), []);
  assert.deepEqual(await objectivesTold(watcher), []);
}

test("each guest sees only their own card, until the end shows them all", async (t) => {
  const options = ["--humans", "all", "--stack", CARDS.join(" ")];
  const server = await serve(t, "bastardo/objective", ...options);
  const pages = [];
  for (const { name, screen } of GUESTS) {
    pages.push(await join(server, name, screen));
  }
  const watcher = await server.open(server.links.watch, DESKTOP);
  await assertSecretsKept(pages, watcher);

  for (const [index, page] of pages.entries()) {
    await sees(watcher, "#prompt", `${GUESTS[index].name}'s turn.`);
    await move(page, GUESTS[index].opening);
  }
  for (const page of [...pages, watcher]) {
    await seesPiece(page, "b5", "Di's Knight");
  }
  await assertSecretsKept(pages, watcher);

  // A lap of passes has the game counted.
  for (const page of pages) {
    await sees(page, ".yours");
    await changing(page, () => tap(button(page, "Pass")));
  }
  for (const page of [...pages, watcher]) {
    await sees(page, ".ending");
    assert.deepEqual((await cardsShown(page)).sort(), CARDS.toSorted());
    for (const { name, card } of GUESTS) {
      await sees(page, ".notices", `${name}'s objective: ${card}.`);
    }
  }

  const [ann, bo] = pages;
  await tap(button(ann, "Step through the game"));
  await sees(ann, "#prompt", "The start.");
  await seesEmpty(ann, "b4");
  await tap(button(ann, "The next step"));
  await seesPiece(ann, "b4", "Ann's Knight");
  await seesEmpty(ann, "g4");
  await sees(bo, ".ending");
  await tap(button(ann, "The step before"));
  await seesEmpty(ann, "b4");
  await tap(button(ann, "Done"));
  await sees(ann, ".ending");
  await seesPiece(ann, "b5", "Di's Knight");
});
