// The pages that stand alone: a playtest's report, a comparison and a rulebook.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, Server } from "./harness.js";

const LONG_NAMES = `use bastardo/objective
replace def traits(player) = previous + "${"a_very_long_trait_".repeat(6)}"
rule ${"a_very_long_name_".repeat(6)} "${"Unbroken".repeat(20)}" { after capture { win me } }
`;

const SHEETS = [
  "playtest long.rules --games 40 --bots greedy",
  "playtest bastardo/objective long.rules --games 20 --bots greedy --quick",
  "playtest bartok --set deals=1 --games 20 --bots random --quick --rank moo jack-skips",
  "playtest classics/go --games 2 --bots random --quick",
  "rules long.rules",
  "rules classics/backgammon",
  "rules bartok",
];

for (const command of SHEETS) {
  test(`${command} fits a phone`, async (t) => {
    const server = new Server(t);
    server.write("long.rules", LONG_NAMES);
    const page = await server.openSheet(command.split(" "), PHONE);
    const widths = await page.evaluate(() => {
      document.querySelectorAll("details").forEach((details) => (details.open = true));
      const sheet = document.querySelector("main");
      return [document.documentElement.scrollWidth, sheet.scrollWidth];
    });
    assert.deepEqual(widths, [PHONE.viewport.width, PHONE.viewport.width]);
    assert.equal(await page.locator(".cover").count(), 1);
  });
}
