// Pieces and cards slide to where they have gone.

import assert from "node:assert/strict";
import test from "node:test";
import { line, serve } from "./harness.js";

/** Runs in the page, and notes how each picture that is sent off will fly. */
function noteFlights() {
  window.flights = [];
  const note = (changes) => {
    const ghosts = changes.flatMap((change) => [...change.addedNodes]);
    for (const { effect } of ghosts.flatMap((ghost) => ghost.getAnimations())) {
      window.flights.push({
        picture: effect.target.innerHTML,
        path: effect.getKeyframes().map((frame) => frame.transform),
        endTime: effect.getComputedTiming().endTime,
      });
    }
  };
  new MutationObserver(note).observe(document.body, { childList: true });
}

const CASES = [
  { start: ["chess"], mover: "white", onlooker: "black", move: "Nf3", picture: "#piece-knight" },
  {
    start: ["bartok", "--set", "dealer=p4"],
    mover: "p1",
    onlooker: "p2",
    move: "draw",
    picture: "#card-back",
  },
];

for (const { start, mover, onlooker, move, picture } of CASES) {
  test(`${move} is seen to move, in under half a second`, async (t) => {
    const server = await serve(t, ...start, "--humans", "all");
    const page = await server.open(server.links.seats[onlooker]);
    await page.evaluate(noteFlights);
    await line(server.links.seats[mover], move);

    const noted = await page.waitForFunction(() => window.flights[0]);
    const flight = await noted.jsonValue();
    assert.ok(flight.picture.includes(picture));
    assert.notEqual(flight.path[0], flight.path[1]);
    assert.ok(flight.endTime < 500);
    await page.waitForSelector(".ghost", { state: "detached" });
  });
}

test("pieces that join one pile each fly to their own layer", async (t) => {
  const server = await serve(t, "classics/lasca", "--humans", "all", "--moves", "c3d4");
  const page = await server.open(server.links.watch);
  await page.evaluate(noteFlights);
  await line(server.links.seats.black, "e5c3");

  const noted = await page.waitForFunction(() => window.flights.length > 1 && window.flights);
  const landings = (await noted.jsonValue()).map((flight) => flight.path[1]);
  assert.equal(new Set(landings).size, landings.length);
  await page.waitForSelector(".ghost", { state: "detached" });
});
