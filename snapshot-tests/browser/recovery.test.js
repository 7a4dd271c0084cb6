// What goes wrong between a page and its table: crashes, dead connections, and slips of a finger.

import assert from "node:assert/strict";
import test from "node:test";
import { openHosting, seatRow } from "./forms.js";
import { DESKTOP, line, serve, state, visit } from "./harness.js";
import { sees, seesEmpty, seesNo, seesPiece } from "./seeing.js";
import { button, move, pick, pointOf, tap } from "./tapping.js";

/** What the browser itself logs when it cannot connect. */
const NO_CONNECTION = /WebSocket connection|net::ERR_/;

/** Stands between a page and its table, and can lose messages without closing anything. */
async function unreliableLine(page) {
  const sockets = [];
  let isLagging = false;
  await page.routeWebSocket(/socket$/, (toPage) => {
    const toTable = toPage.connectToServer();
    const socket = { isDeaf: isLagging, isMute: false, held: [], toPage };
    sockets.push(socket);
    toPage.onMessage((text) => socket.isMute || toTable.send(text));
    toTable.onMessage((text) => (socket.isDeaf ? socket.held.push(text) : toPage.send(text)));
  });
  return {
    /** The open sockets are dead for good. */
    cut() {
      for (const socket of sockets) {
        socket.isDeaf = true;
        socket.isMute = true;
      }
    },
    /** The page is heard, but hears nothing until `catchUp`. */
    lag() {
      isLagging = true;
      for (const socket of sockets) {
        socket.isDeaf = true;
      }
    },
    catchUp() {
      isLagging = false;
      for (const socket of sockets) {
        socket.isDeaf = false;
        socket.held.splice(0).forEach((text) => socket.toPage.send(text));
      }
    },
  };
}

async function chessOverUnreliableLine(t) {
  const server = await serve(t, "chess", "--humans", "all");
  const page = await server.newPage();
  const connection = await unreliableLine(page);
  await visit(page, server.links.seats.white);
  return { ...server.links.seats, page, connection };
}

test("an open page recovers by itself from a crash, and plays on", async (t) => {
  const server = await serve(t, "chess", "--level", "1");
  server.expectErrors(NO_CONNECTION);
  const page = await server.openSeat();
  await move(page, "e2e4");
  await sees(page, ".yours");
  const before = await state(page.url());

  await server.kill();
  await sees(page, "#connection", "out of reach");
  await server.start();
  await seesNo(page, "#connection");
  assert.deepEqual((await state(page.url())).board, before.board);

  await move(page, "g1f3");
  await seesPiece(page, "f3", "Knight");
  await sees(page, ".yours");
});

test("a double tap makes one move, even if the bot has answered in between", async (t) => {
  const server = await serve(t, "bastardo", "--bots", "greedy");
  const page = await server.openSeat(DESKTOP);
  const { x, y } = await pointOf(button(page, "Pass"));

  // The clicks carry their own times, which no slowness of this machine can draw apart.
  const devtools = await page.context().newCDPSession(page);
  const start = Date.now() / 1000;
  const click = async (clickCount, timestamp) => {
    for (const type of ["mousePressed", "mouseReleased"]) {
      const event = { type, x, y, button: "left", clickCount, timestamp };
      await devtools.send("Input.dispatchMouseEvent", event);
    }
  };
  await click(1, start);
  await sees(page, "#story", /golden passes/i);
  await sees(page, ".yours");
  const isPass = ({ x, y }) => document.elementFromPoint(x, y).textContent === "Pass";
  assert.ok(await page.evaluate(isPass, { x, y }), "the button has moved");
  await click(2, start + 0.1);

  // Replies come in order, so a second pass would have been told before the rules show.
  await tap(button(page, "Rules"));
  await sees(page, "#sheet");
  assert.equal(await page.locator("#story li", { hasText: /golden passes/i }).count(), 1);
});

test("two tabs on one seat follow each other", async (t) => {
  const server = await serve(t, "chess", "--humans", "all");
  const { white, black } = server.links.seats;
  const first = await server.open(white);
  const second = await visit(await first.context().newPage(), white);

  await pick(second, "cell:d2");
  await move(first, "e2e4");
  await seesPiece(second, "e4", "Pawn");
  await seesNo(second, ".cell.next, .cell.picked");

  await line(black, "e7e5");
  await move(second, "g1f3");
  await seesPiece(first, "f3", "Knight");
});

test("a page whose connection died in its sleep syncs when it wakes", async (t) => {
  const { white, black, page, connection } = await chessOverUnreliableLine(t);
  connection.cut();
  await line(white, "e2e4");
  await line(black, "e7e5");

  await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  await seesPiece(page, "e5", "Pawn");
  await move(page, "g1f3");
  await seesPiece(page, "f3", "Knight");
});

test("a tap into a dead connection is not sent again once the page is back", async (t) => {
  const { white, page, connection } = await chessOverUnreliableLine(t);
  await pick(page, "cell:d2");
  connection.cut();
  await pick(page, "cell:d4");
  await sees(page, "#toast", "out of reach");
  await seesNo(page, "#connection");

  await move(page, "e2e4");
  await seesEmpty(page, "d4");
  assert.equal((await state(white)).turn, "black");
});

test("a tap on a position that has passed makes no move, though it is still legal", async (t) => {
  const { white, black, page, connection } = await chessOverUnreliableLine(t);
  connection.lag();
  await line(white, "e2e4");
  await line(black, "e7e5");
  await pick(page, "cell:d2", "cell:d4");

  connection.catchUp();
  // On a slow machine, the page may have given the connection up by now.
  await sees(page, "#toast", /The table changed|out of reach/);
  await seesPiece(page, "e5", "Pawn");
  await seesEmpty(page, "d4");
  assert.equal((await state(white)).turn, "white");
});

test("a page that was offline catches up", async (t) => {
  const server = await serve(t, "chess", "--humans", "all");
  server.expectErrors(NO_CONNECTION);
  const page = await server.open(server.links.seats.black);
  await page.context().setOffline(true);
  await line(server.links.seats.white, "e2e4");

  await page.context().setOffline(false);
  await seesPiece(page, "e4", "Pawn");
  await move(page, "e7e5");
  await seesPiece(page, "e5", "Pawn");
});

test("a link that the host has replaced says so, and the new one plays", async (t) => {
  const server = await serve(t, "chess", "--humans", "all");
  server.expectErrors(NO_CONNECTION);
  server.expectErrors(/status of 404/);
  const old = await server.open(server.links.seats.white);
  const hosting = await openHosting(server, DESKTOP);
  const row = seatRow(hosting, "White");
  await tap(row.getByRole("button", { name: "New link" }));
  await sees(old, "#connection", "This link no longer works.");

  await row.getByText("Empty", { exact: true }).waitFor();
  const link = await row.getByLabel("The seat's link", { exact: true }).inputValue();
  await move(await server.open(link), "e2e4");
  await seesEmpty(old, "e4");
});
