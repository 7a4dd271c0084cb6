// The host's pages: the gallery, setting a table up, its seats, and its saves.

import assert from "node:assert/strict";
import { join as joinPath } from "node:path";
import test from "node:test";
import { giveToBot, join, openHosting } from "./forms.js";
import { DESKTOP, PHONE, SCREENS, Server, bundledGames, serve, state } from "./harness.js";
import { assertFits, sees, seesEmpty, seesNo, seesPiece } from "./seeing.js";
import { button, move, tap, type } from "./tapping.js";

const BEFORE_MATE = ["--humans", "all", "--moves", "f2f3; e7e5; g2g4"];

async function openGallery(t, screen) {
  const server = await new Server(t).start();
  const page = await server.open(server.links.host, screen);
  return { server, page };
}

async function setUp(page, title) {
  await tap(page.locator(".tile", { has: page.getByText(title, { exact: true }) }));
  await sees(page, "form.setup");
  await page.waitForLoadState();
}

function invitationOn(hosting) {
  return hosting.getByLabel("The invitation", { exact: true }).inputValue();
}

test("a game for 2, 3, 4 or 6 is set up for any of those, and no other", async (t) => {
  const { server, page } = await openGallery(t, PHONE);
  await setUp(page, "Chinese Checkers");
  assert.deepEqual(await page.locator("#players option").allTextContents(), ["2", "3", "4", "6"]);
  await page.locator("#players").selectOption("3");
  await seesNo(page, "[data-seat='3']");
  await tap(button(page, "Open the table"));

  const guest = await server.open(await invitationOn(page));
  assert.equal(await guest.locator(".cover use[href='#piece-marble']").count(), 30);
});

for (const screen of SCREENS) {
  const at = `at ${screen.viewport.width} px`;

  test(`the gallery has a picture of every bundled game, ${at}`, async (t) => {
    const { page } = await openGallery(t, screen);
    const tiles = page.locator(".tile:has(svg)");
    const links = await tiles.evaluateAll((all) => all.map((tile) => tile.href));
    const games = links.map((link) => new URL(link).searchParams.get("game"));
    assert.deepEqual(games.sort(), bundledGames().sort());
    await assertFits(page);
  });

  test(`a table has the seats, options and house rules of its form, ${at}`, async (t) => {
    const { server, page } = await openGallery(t, screen);
    await setUp(page, "Bartok");
    await page.locator("#players").selectOption("3");
    await seesNo(page, "[data-seat='3']");
    await page.locator("[data-seat='1'] select").selectOption("1");
    await page.locator("[data-seat='2'] select").selectOption("2");
    await type(page.locator("[name='set.deals']"), "3");
    await page.locator("[name='set.dealer']").selectOption("p3");
    await tap(page.getByText("House rules to start with"));
    await tap(page.getByText("Queen reverses", { exact: true }));
    await assertFits(page);
    await tap(button(page, "Open the table"));
    await sees(page, "h2", "Invite your friends");
    await assertFits(page);

    const guest = await join(server, "Ann", screen, await invitationOn(page));
    await sees(guest, ".notices", "Deal 1 of 3");
    await sees(guest, ".yours", "Your turn.");
    assert.equal(await guest.locator("#seats .plate", { hasText: "Bot" }).count(), 2);
    assert.equal(await guest.locator("#seats .plate").count(), 2);
    await tap(button(guest, "Rules"));
    await sees(guest, "#sheet", "A queen reverses the direction of play.");
    await sees(page, ".seat-row", "Ann");
  });
}

test("a refused option says why, and keeps the form as it was", async (t) => {
  const { server, page } = await openGallery(t, PHONE);
  server.expectErrors(/status of 4\d\d/);
  await setUp(page, "Bartok");
  const deals = page.locator("[name='set.deals']");
  const seat = page.locator("[data-seat='1'] select");
  await seat.selectOption("2");
  await type(deals, "500");
  await tap(button(page, "Open the table"));
  await sees(page, ".problem", "99");
  assert.equal(await deals.inputValue(), "500");
  assert.equal(await seat.inputValue(), "2");

  await type(deals, "5");
  await tap(button(page, "Open the table"));
  await sees(page, "h2", "Invite your friends");
});

test("an empty seat is given to a bot, which then moves", async (t) => {
  const server = await serve(t, "chess", "--humans", "all");
  const page = await server.open(server.links.seats.white);
  await move(page, "e2e4");
  await sees(page, "#prompt", "Waiting for someone to take");

  await giveToBot(await openHosting(server, PHONE), "Black");
  await sees(page, ".yours", "Your turn.");
});

test("a finished game is downloaded, and opened at a new table", async (t) => {
  const server = await serve(t, "chess", ...BEFORE_MATE);
  const hosting = await openHosting(server, DESKTOP);
  const downloadLink = hosting.getByRole("link", { name: "Download the save" });
  assert.equal(await downloadLink.count(), 0);
  await move(await server.open(server.links.seats.black), "d8h4");

  const [download] = await Promise.all([hosting.waitForEvent("download"), tap(downloadLink)]);
  const save = joinPath(server.folder, download.suggestedFilename());
  await download.saveAs(save);

  await hosting.goto(server.links.host);
  await hosting.getByLabel("The file of a saved game").setInputFiles(save);
  await tap(button(hosting, "Open it at a new table"));
  const watch = await hosting.getByLabel("The link to watch").inputValue();
  assert.notEqual(watch, server.links.watch);
  const watcher = await server.open(watch);
  await sees(watcher, ".ending");
  await seesPiece(watcher, "h4", "Queen");
  assert.deepEqual((await state(watch)).winners, ["black"]);
});

test("starting again resets the open pages, and keeps the earlier game", async (t) => {
  const server = await serve(t, "chess", "--humans", "all");
  const page = await server.open(server.links.seats.white);
  await move(page, "e2e4");

  const hosting = await openHosting(server, DESKTOP);
  await tap(button(hosting, "Start again"));
  await seesEmpty(page, "e4");
  await sees(hosting, ".earlier", "Unfinished");
  await move(page, "d2d4");
});
