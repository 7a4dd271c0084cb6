// A rule file that the program has never met, and its author saving it while the table is open.

import assert from "node:assert/strict";
import test from "node:test";
import { DESKTOP, PHONE, SCREENS, Server } from "./harness.js";
import { assertFits, sees, seesNo, seesPiece } from "./seeing.js";
import { tapToTheEnd } from "./tapper.js";
import { changing, move, tap } from "./tapping.js";

const ORCHARD = `game "Orchard" "Hop about, and gather the fruit that you name."
use std/chessmen
players white, black flipped

piece Frog "F" { moves step(around) }
piece Apple "A"
piece Pear "E"

board {
  . . . . .
  . . . . .
  . . . . .
  . . . . .
  . F . F .
}

zone basket(player) of piece

rule gathering "After each hop, you put a fruit of your choice in your basket." {
  after move { make(me chooses "a fruit" from {Apple, Pear}, me, me.basket) }
}

rule full_basket "Five fruits win." {
  when count(me.basket) == 5 { win me }
}
`;

async function openOrchard(t, screen) {
  const server = new Server(t);
  server.write("orchard.rules", ORCHARD);
  await server.startGame("orchard.rules", "--bots", "random");
  const page = await server.open(server.links.seats.white, screen);
  return { server, page };
}

async function hop(page, text, fruit) {
  await move(page, text);
  await sees(page, ".question", "Choose a fruit.");
  await changing(page, () => tap(page.locator("#choices .next", { hasText: fruit })));
  await sees(page, ".yours", "Your turn.");
}

for (const screen of SCREENS) {
  test(`a new piece, zone and question are played at ${screen.viewport.width} px`, async (t) => {
    const { page } = await openOrchard(t, screen);
    await seesPiece(page, "b1", "Frog");
    await hop(page, "b1b2", "Pear");
    await sees(page, "#own .zone:has([data-thing=Pear])", "Basket");

    const hopsAndAnswers = await tapToTheEnd(page);
    assert.equal(hopsAndAnswers, 8);
    await sees(page, ".ending", "Five fruits win.");
  });
}

test("saving the file updates the open page, and keeps the moves", async (t) => {
  const { server, page } = await openOrchard(t, DESKTOP);
  await hop(page, "b1b2", "Apple");

  const leaping = ORCHARD.replace("step(around)", "step(around) + leap(2, 0)");
  server.write("orchard.rules", leaping.replace('"Orchard"', '"Big Orchard"'));
  await sees(page, "#title", "Big Orchard");
  await sees(page, "#alert", "the table now plays by them");
  await seesPiece(page, "b2", "Frog");
  await hop(page, "d1d3", "Apple");
});

test("a broken save shows its diagnostic until it is mended", async (t) => {
  const { server, page } = await openOrchard(t, PHONE);
  server.write("orchard.rules", ORCHARD.replace("count(me.basket)", "count(me.baskit)"));
  await sees(page, "#alert .problem", "baskit");
  await sees(page, "#alert .problem", "orchard.rules:24");
  await assertFits(page);

  await hop(page, "b1b2", "Apple");
  await sees(page, "#alert .problem", "baskit");

  server.write("orchard.rules", ORCHARD);
  await seesNo(page, "#alert .problem");
  await seesPiece(page, "b2", "Frog");
});
