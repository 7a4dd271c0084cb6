// Three guests and a bot play Bartok: calls, accusations, penalties and new rules.

import assert from "node:assert/strict";
import test from "node:test";
import { join } from "./forms.js";
import { DESKTOP, PHONE, Server } from "./harness.js";
import { assertFits, sees, seesHandOf, seesNo } from "./seeing.js";
import { button, changing, play, tap, thing, type } from "./tapping.js";

const SHORT_BARTOK = `game "Short Bartok"
use bartok
replace def hand_size(player) = 2
`;

/** Two laps of the deal, the card that is turned up, and the stock. Only p1 and p2 can play. */
const STACK = "Qc 2c 3d 4h 7h 9c 5d 6h Kc 8d 10h Js 3s 5s";

async function deal(t, humans, pace = "0") {
  const server = new Server(t);
  server.write("short.rules", SHORT_BARTOK);
  const options = ["--set", "dealer=p4", "--stack", STACK, "--level", "1", "--pace", pace];
  return server.startGame("short.rules", "--humans", humans, ...options);
}

function callButton(page) {
  return page.locator(".urgent .pick", { hasText: "Bartok" });
}

/** Bo wins the first deal, and is asked for a rule. */
async function playFirstDeal(t) {
  // The bot waits five times as long before it accuses, which leaves Cy time to be first.
  const server = await deal(t, "p1,p2,p3", "5");
  const ann = await join(server, "Ann", PHONE);
  const bo = await join(server, "Bo", PHONE);
  const cy = await join(server, "Cy", DESKTOP);

  await play(ann, "card:Qc");
  await sees(cy, "#story", "Ann plays Q♣");
  await tap(button(cy, "Accuse Ann"));
  await sees(ann, "#story", "Cy accuses Ann");
  await sees(ann, "#news", "Ann is penalised");
  await seesHandOf(ann, 2);

  await sees(bo, "#story", "Ann is penalised");
  await play(bo, "card:2c");
  await changing(bo, () => tap(callButton(bo)));

  await play(cy, "zone:stock");
  await play(ann, "zone:stock");
  await play(bo, "card:9c");
  await sees(bo, ".yours", "Add a rule.");
  await sees(ann, "#prompt", "Bo is adding a rule.");
  await assertFits(bo);
  return { ann, bo, cy };
}

async function seesAddedRule(page, sentence, author) {
  await tap(button(page, "Rules"));
  await sees(page, `#sheet dd:has-text("Added by ${author}")`, sentence);
}

test("the winner picks a rule, and the next deal obeys it", async (t) => {
  const { ann, bo } = await playFirstDeal(t);
  await tap(bo.getByText("Pick one of ours"));
  await tap(bo.locator("#new-rule label", { hasText: "Winners start ahead" }));
  await tap(button(bo, "Add the picked rule"));

  await sees(bo, ".notices", "Deal 2");
  await seesHandOf(bo, 1);
  await sees(ann, ".notices", "Deal 2");
  await seesHandOf(ann, 2);
  await seesAddedRule(ann, "Each win makes your next hand one card smaller.", "Bo");
});

test("the winner types a rule, takes its correction, and the next deal obeys it", async (t) => {
  const { ann, bo, cy } = await playFirstDeal(t);
  const sentence = "A draw is <b>two</b> cards <img src=x>.";
  await tap(bo.getByText("Write it in code"));
  await type(bo.getByLabel("Your rule, in code"), `rule toll "${sentence}" { after draw { pik_up(me) } }`);
  await tap(button(bo, "Try my rule"));
  await sees(bo, "#new-rule .problem:not(:empty)", "pick_up");
  await assertFits(bo);

  await bo.reload();
  assert.match(await bo.getByLabel("Your rule, in code").inputValue(), /pik_up/);
  await sees(bo, "#offers", "after draw { pick_up(me) }");
  await sees(bo, "#offers", "It acts when a player draws");
  await tap(button(bo, "Add this rule"));

  await sees(cy, ".notices", "Deal 2");
  await play(cy, "zone:stock");
  await seesHandOf(cy, 4);
  // Markup that had been obeyed would be missing from the text.
  await sees(ann, "#story", sentence);
  await seesAddedRule(ann, sentence, "Bo");
});

test("the winner builds a rule by taps and by keys", async (t) => {
  const { ann, bo, cy } = await playFirstDeal(t);
  await tap(button(bo, "When a player draws, [something happens]"));
  await tap(button(bo, "[someone] must say [some words]"));
  await sees(bo, "#builder mark", "someone");
  await assertFits(bo);
  await bo.keyboard.press("Tab");
  await bo.keyboard.press("Enter");
  await sees(bo, "#builder", "the previous player must say");

  await tap(button(bo, "[your own words]"));
  await type(bo.getByLabel("Your own words"), "<b>Moo</b>");
  await tap(button(bo, "Next"));
  await sees(bo, "#offers", "It acts when a player draws");
  await assertFits(bo);
  await tap(button(bo, "Add this rule"));

  await sees(cy, ".notices", "Deal 2");
  await play(cy, "zone:stock");
  await sees(bo, ".urgent .pick", "<b>Moo</b>");
  await seesAddedRule(ann, "the previous player must say “<b>Moo</b>”.", "Bo");
});

test("a rule with a warning needs most of the others", async (t) => {
  const { ann, bo, cy } = await playFirstDeal(t);
  await tap(bo.getByText("Write it in code"));
  const rule = `rule hoard "Never." { after draw if count(me.hand) > 60 { reverse } }`;
  await type(bo.getByLabel("Your rule, in code"), rule);
  await tap(button(bo, "Try my rule"));
  await tap(button(bo, "Add it anyway"));

  await sees(ann, ".vote", "never applies");
  await assertFits(ann);
  await tap(button(ann, "Agree"));
  await sees(bo, ".vote", "Waiting for Cy.");
  await tap(button(cy, "Agree"));
  await sees(bo, ".notices", "Deal 2");
});

test("the call is one tap, and makes an accusation false", async (t) => {
  const server = await deal(t, "all");
  const ann = await server.open(server.links.seats.p1);
  const bo = await server.open(server.links.seats.p2);
  await play(ann, "card:Qc");
  await changing(ann, () => tap(callButton(ann)));
  await seesNo(ann, ".urgent .pick");

  await sees(bo, "#story", /says.*Bartok/);
  await tap(button(bo, "Accuse Player 1"));
  await seesHandOf(bo, 3);
  await seesHandOf(ann, 1);
});

test("a bot accuses whoever forgets the call", async (t) => {
  const server = await deal(t, "p1,p2");
  const page = await server.open(server.links.seats.p1);
  await play(page, "card:Qc");
  await sees(page, "#story", "Player 1 is penalised");
  await seesHandOf(page, 2);
});

test("an illegal card says why, and costs a card only if it is played anyway", async (t) => {
  const server = await deal(t, "all");
  const page = await server.open(server.links.seats.p1);
  await tap(thing(page, "card:7h"));
  await sees(page, "#toast", "A card must have the suit or the rank of the top card.");
  await seesHandOf(page, 2);

  await tap(button(page, "Play 7♥ anyway"));
  await sees(page, "#story", "Player 1 is penalised");
  await seesHandOf(page, 3);
  await sees(page, ".yours", "Your turn.");
});
