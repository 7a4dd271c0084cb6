// The other ways to make a move: by dragging, by keyboard, by typing, and on a hint.

import assert from "node:assert/strict";
import test from "node:test";
import { DESKTOP, PHONE, serve, sitAlone, state } from "./harness.js";
import { sees, seesEmpty, seesHandOf, seesNo, seesPiece } from "./seeing.js";
import { button, changing, move, pointOf, tap, thing, type } from "./tapping.js";

async function dragWithMouse(page, from, to) {
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(to.x, to.y, { steps: 5 });
  await page.mouse.up();
}

/** Playwright's touchscreen can only tap. */
async function dragWithFinger(page, from, to) {
  const devtools = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) => {
    return devtools.send("Input.dispatchTouchEvent", { type, touchPoints });
  };
  await touch("touchStart", { x: from.x, y: from.y });
  for (const part of [0.2, 0.4, 0.6, 0.8, 1]) {
    const x = from.x + part * (to.x - from.x);
    const y = from.y + part * (to.y - from.y);
    await touch("touchMove", { x, y });
  }
  await touch("touchEnd");
}

async function drag(page, fromKey, toKey) {
  const from = await pointOf(thing(page, fromKey));
  const to = await pointOf(thing(page, toKey));
  await (from.hasTouch ? dragWithFinger : dragWithMouse)(page, from, to);
}

async function tabTo(page, key) {
  const MOST_TABS = 40;
  for (let tabs = 0; tabs < MOST_TABS; tabs += 1) {
    await page.keyboard.press("Tab");
    if ((await page.locator(`:focus[data-pick="${key}"]`).count()) > 0) {
      return;
    }
  }
  assert.fail(`Tab does not reach ${key}`);
}

for (const [screen, pointer] of [[PHONE, "a finger"], [DESKTOP, "the mouse"]]) {
  test(`a piece is dragged with ${pointer}, but only where it can go`, async (t) => {
    const page = await sitAlone(t, screen, "chess");
    await drag(page, "cell:e2", "cell:e5");
    await sees(page, "#toast", "The Pawn on e2 cannot go to e5.");

    await drag(page, "cell:e2", "cell:e4");
    await seesPiece(page, "e4", "Pawn");
    await seesEmpty(page, "e2");
    await seesNo(page, ".ghost");
  });

  test(`a card is dragged to the pile with ${pointer}`, async (t) => {
    const stack = "Qc 2c 3c 4c 7h 5c 6c 7c 2d 8c 9c Jc 3d 4d 5d 6d 2s 7d 9d 10d Kc";
    const page = await sitAlone(t, screen, "bartok", "--set", "dealer=p4", "--stack", stack);
    await drag(page, "card:Qc", "zone:discard");
    await sees(page, "#story", "plays Q♣");
    await seesHandOf(page, 4);
  });
}

test("a whole move, with its promotion, is made by keyboard alone", async (t) => {
  const page = await sitAlone(t, DESKTOP, "chess", "--fen", "7k/P6p/8/8/8/8/8/K7 w - - 0 1");
  await tabTo(page, "cell:a7");
  await page.keyboard.press("Enter");
  await sees(page, ".cell.picked");
  await page.keyboard.press("Escape");
  await seesNo(page, ".cell.picked");

  await page.keyboard.press("Enter");
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("Space");
  await tabTo(page, "button:becomes Rook");
  await page.keyboard.press("Enter");
  await seesPiece(page, "a8", "Rook");
});

test("a man is dragged from one spike to another", async (t) => {
  const page = await sitAlone(t, PHONE, "classics/backgammon");
  const [from, to] = (await state(page.url())).moves[0].split(/[/ ]/);
  await changing(page, () => drag(page, `cell:${from}`, `cell:${to}`));
  await sees(page, `.last.occupied[data-pick="cell:${to}"]`);
  await seesNo(page, ".ghost");
});

/** Each gives a cell to start on, some arrows, and the cell that each of them leads to. */
const WALKS = [
  ["classics/hex", "a1", { ArrowUp: "b2", ArrowRight: "c2", ArrowDown: "b1", ArrowLeft: "a1" }],
  ["chess/glinski", "f5", { ArrowUp: "f6", ArrowRight: "g5", ArrowDown: "g4", ArrowLeft: "f5" }],
  ["classics/nine-mens-morris", "a1", { ArrowUp: "a4", ArrowRight: "b4", ArrowDown: "b2" }],
];

for (const [game, start, steps] of WALKS) {
  test(`the arrows go from cell to cell in ${game}`, async (t) => {
    const page = await sitAlone(t, DESKTOP, game);
    await thing(page, `cell:${start}`).focus();
    for (const [arrow, cell] of Object.entries(steps)) {
      await page.keyboard.press(arrow);
      assert.equal(await page.locator(":focus").getAttribute("data-pick"), `cell:${cell}`);
    }
  });
}

test("a move is typed", async (t) => {
  const page = await sitAlone(t, PHONE, "chess");
  await type(page.getByLabel("Type a move"), "Nf3");
  await page.keyboard.press("Enter");
  await seesPiece(page, "f3", "Knight");
});

test("a hint points out a move, and leaves it to be made", async (t) => {
  const server = await serve(t, "chess", "--fen", "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1");
  const page = await server.openSeat();
  await tap(button(page, "Hint"));
  await sees(page, "#toast", "A bot would choose");
  await sees(page, ".hinted[data-pick='cell:a1']");
  await sees(page, ".hinted[data-pick='cell:a8']");

  await move(page, "a1a8");
  await sees(page, ".ending");
});
