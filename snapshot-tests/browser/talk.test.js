// What people say to each other, and ask of each other.

import assert from "node:assert/strict";
import test from "node:test";
import { join, openHosting } from "./forms.js";
import { DESKTOP, PHONE, serve, sitAlone, state } from "./harness.js";
import { assertFits, sees, seesEmpty, seesNo, seesPiece } from "./seeing.js";
import { button, move, tap, type } from "./tapping.js";

async function say(page, words, listener = "To all") {
  await page.getByLabel("Who hears it").selectOption({ label: listener });
  await type(page.getByLabel("Say something"), words);
  await tap(button(page, "Send"));
  await sees(page, "#talk .own", words);
}

async function chessForTwo(t) {
  const server = await serve(t, "chess", "--names", "Ann,Bo");
  const { white, black } = server.links.seats;
  return [await server.open(white), await server.open(black)];
}

test("talk reaches the whole table, or only the one whom it is for", async (t) => {
  const server = await serve(t, "bastardo", "--names", "Ann,Bo,Cy");
  const ann = await server.open(server.links.seats.golden);
  const bo = await server.open(server.links.seats.shadow);
  const cy = await server.open(server.links.seats.c);
  const watcher = await server.open(server.links.watch, DESKTOP);
  await say(ann, "Shall we gang up on Cy?", "Only Bo");
  await say(ann, "Good luck, all.");

  await sees(bo, "#talk .private", "Ann, only to you Shall we gang up on Cy?");
  for (const page of [cy, watcher]) {
    await sees(page, "#talk", "Good luck, all.");
    assert.doesNotMatch(await page.content(), /gang up/);
    await page.reload();
    await sees(page, "#talk", "Good luck, all.");
    assert.doesNotMatch(await page.content(), /gang up/);
  }
});

// Markup that had been obeyed would be missing from the text.
test("markup in a name or a remark stays text", async (t) => {
  const name = `<i>Ann</i>"'&lt<img src=x>`;
  const remark = "</li><script>alert(1)</script><u>hello</u>";
  const server = await serve(t, "chess", "--humans", "all");
  const ann = await join(server, name, PHONE);
  const bo = await join(server, "Bo", PHONE);
  await say(ann, remark);
  await move(ann, "e2e4");

  await sees(bo, "#talk", `${name} ${remark}`);
  await sees(bo, "#seats", name);
  await sees(bo, "#story", name);
  await seesPiece(bo, "e4", name);
  await assertFits(bo);
  const hosting = await openHosting(server, PHONE);
  await sees(hosting, ".seat-row", name);
  await assertFits(hosting);
  for (const page of [ann, bo, hosting]) {
    assert.equal(await page.locator("img, u, i:text('Ann')").count(), 0);
  }
});

test("resigning asks first", async (t) => {
  const page = await sitAlone(t, PHONE, "bastardo");
  await tap(button(page, "Resign"));
  await sees(page, "#choices", "Yes: Resign");
  await tap(button(page, "Cancel"));
  await seesNo(page, ".picking");
  assert.equal((await state(page.url())).turn, "golden");

  await tap(button(page, "Resign"));
  await tap(button(page, "Yes: Resign"));
  await sees(page, "#own .plate.out");
  await seesEmpty(page, "a1");
});

test("a move is taken back if the other player agrees", async (t) => {
  const [ann, bo] = await chessForTwo(t);
  await move(ann, "e2e4");
  await tap(button(ann, "Ask to undo"));
  await sees(bo, ".request", "Ann asks to take their last move back");
  await seesPiece(bo, "e4", "Pawn");

  await tap(button(bo, "Agree"));
  await seesEmpty(ann, "e4");
  await seesEmpty(bo, "e4");
  await move(ann, "d2d4");
});

test("a move stands if the other player refuses", async (t) => {
  const [ann, bo] = await chessForTwo(t);
  await move(ann, "e2e4");
  await tap(button(ann, "Ask to undo"));
  await tap(button(bo, "Refuse"));

  await sees(ann, "#news", "Bo has said no.");
  await seesNo(ann, ".request");
  await seesPiece(ann, "e4", "Pawn");
  await move(bo, "e7e5");
});
