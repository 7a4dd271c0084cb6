// Boards, regions, piles and zones of shapes that no bundled game has.

import assert from "node:assert/strict";
import test from "node:test";
import { PHONE, Server, sitAlone, sitAtRules } from "./harness.js";
import { assertFits, sees, seesPiece } from "./seeing.js";
import { button, changing, pick, play, tap, thing } from "./tapping.js";

const DRAWINGS = {
  "": ". . .\n. . .\n. . .",
  hex: ". . .\n . . .\n. . .",
  "hex columns": "  .\n.   .\n  .\n.   .\n  .",
};

/** The class of what each look draws. */
const BOARD_LOOKS = {
  plain: ".plain",
  chequered: ".dark",
  points: ".lines",
  holes: ".holes",
  pits: ".pits",
  spikes: ".deep-spikes",
};

function placingGame(tiling, look) {
  return `game "Placing"
use std/board
players red, blue
board ${tiling} looks ${look} {
${DRAWINGS[tiling]}
}
region home(player) = if player == red { a1 } else { b1 }
region rim = row(1) looks edged
region box = column(1) looks crossed
region stars = {a2, b2} looks dotted
region fort = {a1, b1} looks walled
region island = {b2} looks moated
piece Stone "O"
action place(cell in empty) written "{cell}" { make(Stone, me, cell) }`;
}

/** Runs in the page. Names the cells that a tap in the middle of their pieces' box would miss. */
function missedCells() {
  const isMissed = (cell) => {
    const { x, y } = new DOMPoint(50, 50).matrixTransform(cell.getScreenCTM());
    return document.elementFromPoint(x, y)?.closest(".cell") !== cell;
  };
  return [...document.querySelectorAll(".cell")].filter(isMissed).map((cell) => cell.dataset.pick);
}

for (const tiling of Object.keys(DRAWINGS)) {
  test(`every look is drawn and can be tapped on \`board ${tiling}\``, async (t) => {
    const server = new Server(t);
    server.write("mine.rules", placingGame(tiling, "plain"));
    await server.startGame("mine.rules");
    const page = await server.openSeat(PHONE);
    for (const [look, selector] of Object.entries(BOARD_LOOKS)) {
      server.write("mine.rules", placingGame(tiling, look));
      await page.locator(`.board ${selector}`).waitFor({ state: "attached" });
      await page.evaluate(() => document.getElementById("alert").replaceChildren());
      assert.deepEqual(await page.evaluate(missedCells), [], look);
      assert.equal(await page.locator(".band, .crossed, .dotted, .walled").count(), 4, look);
      await assertFits(page);
    }
  });
}

test("a wall shows once it is built", async (t) => {
  const rules = `game "Walls"
use std/board
players 1
board {
  . .
  . .
}
var shut(cell, direction) = no
region wall(direction) = {cell for cell in cells if shut(cell, direction)} looks walled
action build(cell) { shut(cell, right) = yes }`;
  const page = await sitAtRules(t, PHONE, rules);
  await play(page, "cell:a1");
  assert.equal(await page.locator(".walled").getAttribute("d"), "M100 0v100");
});

const PILES = `game "Piles"
use std/board
players 1
board with piles {
  . . .
  names start 1 last_stop
  pile start M K M
}
piece Man "M"
piece King "K"
action lift(piece in pieces, to in empty) { put(piece, to) }
rule toll "Lifting costs a piece." { after lift { remove (me chooses "a piece" from start.pile) } }
show 5 on last_stop looks seeds
show "Thrown: {[2, 6]}" looks dice`;

test("a buried piece is reached through its cell, in a move and in an answer", async (t) => {
  const page = await sitAtRules(t, PHONE, PILES);
  await seesPiece(page, "start", /a pile of 3, from the top: .*Man, .*King, .*Man/);
  await pick(page, "cell:start", "cell:1");
  await changing(page, () => tap(page.locator("#choices .next", { hasText: "King (2nd" })));
  await seesPiece(page, "1", "King");

  await pick(page, "cell:start");
  await changing(page, () => tap(page.locator("#choices .next", { hasText: "Man (2nd" })));
  assert.equal(await thing(page, "cell:start").locator(".piece").count(), 1);
});

test("names, seeds and dice are drawn, and are put into words", async (t) => {
  const page = await sitAtRules(t, PHONE, PILES);
  await sees(page, ".labels text", "last stop");
  await button(page, "last_stop, 5 seeds").waitFor();
  const dice = page.locator(".shown .die");
  assert.deepEqual(await dice.evaluateAll((all) => all.map((it) => it.ariaLabel)), ["2", "6"]);
});

test("zones are fanned, spread and piled", async (t) => {
  const rules = `use bartok
zone river of card looks fanned
zone market of card looks spread
zone heap of card looks piled
rule laying "Cards are laid out." {
  after start_round {
    for n in 1..7 { put(top(stock), river) }
    for n in 1..2 { put(top(stock), market); put(top(stock), heap) }
  }
}`;
  const page = await sitAtRules(t, PHONE, rules);
  const cardsIn = (zone) => page.locator(`[data-place="zone:${zone}"] .card`).count();
  assert.deepEqual(await Promise.all(["river", "market", "heap"].map(cardsIn)), [7, 2, 1]);
  await assertFits(page);
});

test("the board faces a seat that is a sixth of the way round", async (t) => {
  const server = new Server(t);
  await server.startGame("classics/chinese-checkers", "--players", "6", "--humans", "all");
  const page = await server.open(server.links.seats.p2);
  const tops = await page.locator(".cell").evaluateAll((cells) => {
    return cells.map((cell) => [cell.getScreenCTM().f, cell.textContent]);
  });
  const [, nearest] = tops.sort(([first], [second]) => second - first)[0];
  assert.match(nearest, /Player 2's Marble/);
  await assertFits(page);
});

test("the rulebook draws moves on hexagons", async (t) => {
  const page = await sitAlone(t, PHONE, "chess/glinski");
  await tap(button(page, "Rules"));
  const king = page.locator("figure", { hasText: /King It/ });
  await king.waitFor();
  assert.equal(await king.locator(".goes").count(), 12);
});
