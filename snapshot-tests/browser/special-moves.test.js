// Moves that take more than a piece and a cell, none of which has code of its own in the page.

import assert from "node:assert/strict";
import test from "node:test";
import { SCREENS, line, serve, sitAlone, state } from "./harness.js";
import { assertFits, sees, seesEmpty, seesHandOf, seesNo, seesPiece } from "./seeing.js";
import { button, changing, marked, move, pick, play, tap } from "./tapping.js";

/** p1 starts, with this card first in hand, on the king of clubs. */
function bartokWith(rule, card) {
  const stack = `${card} 2c 3c 4c 7h 5c 6c 7c 2d 8c 9c Jc 3d 4d 5d 6d 2s 7d 9d 10d Kc`;
  return ["--with", rule, "--set", "dealer=p4", "--stack", stack];
}

for (const screen of SCREENS) {
  const at = `at ${screen.viewport.width} px`;

  test(`a Pawn is promoted to the kind that is picked, ${at}`, async (t) => {
    const fen = "7k/P6p/8/8/8/8/8/K7 w - - 0 1";
    const page = await sitAlone(t, screen, "chess", "--fen", fen);
    await pick(page, "cell:a7", "cell:a8");
    await sees(page, "#choices .next", "Queen");
    await assertFits(page);
    await tap(page.locator("#choices .next", { hasText: "Knight" }));
    await seesPiece(page, "a8", "Knight");
  });

  test(`a piece in hand is dropped, ${at}`, async (t) => {
    const moves = "e2e4; d7d5; e4d5; d8d5";
    const page = await sitAlone(t, screen, "chess/crazyhouse", "--moves", moves);
    await play(page, "kind:Pawn", "cell:e4");
    await seesPiece(page, "e4", "Pawn");
  });

  test(`a King castles, ${at}`, async (t) => {
    const fen = "4k3/8/8/8/8/8/8/R3K2R w KQ - 0 1";
    const page = await sitAlone(t, screen, "chess", "--fen", fen);
    await move(page, "e1g1");
    await seesPiece(page, "g1", "King");
    await seesPiece(page, "f1", "Rook");
  });

  test(`a King castles onto its Rook in Chess960, ${at}`, async (t) => {
    const fen = "4k3/8/8/8/8/8/8/RK5R w HA - 0 1";
    const page = await sitAlone(t, screen, "chess/chess960", "--fen", fen);
    await move(page, "b1a1");
    await seesPiece(page, "c1", "King");
    await seesPiece(page, "d1", "Rook");
  });

  test(`a checker jumps twice, ${at}`, async (t) => {
    const page = await sitAlone(t, screen, "classics/checkers", "--fen", "B:W14,23,K30:B9");
    await move(page, "g3e5");
    await move(page, "e5c7");
    await seesPiece(page, "c7", "Man");
    await seesEmpty(page, "f4");
    await seesEmpty(page, "d6");
  });

  test(`a promotion is declined, and a wedge is dropped, ${at}`, async (t) => {
    const server = await serve(t, "chess/shogi", "--humans", "all", "--moves", "c3c4; g7g6");
    const page = await server.open(server.links.seats.sente, screen);
    await pick(page, "cell:b2", "cell:h8");
    await sees(page, "#choices .next", "Horse");
    await assertFits(page);
    await tap(button(page, "Keep the Bishop"));
    await seesPiece(page, "h8", "Sente's Bishop");

    await line(server.links.seats.gote, "g9h8");
    await play(page, "kind:Bishop", "cell:e5");
    await seesPiece(page, "e5", "Bishop");
  });

  test(`a question about a cell is answered on the board, ${at}`, async (t) => {
    const moves = "a1; b2; a4; b4";
    const page = await sitAlone(t, screen, "classics/nine-mens-morris", "--moves", moves);
    await play(page, "cell:a7");
    await sees(page, ".question", "a man to take");
    await seesNo(page, "#choices .pick");
    await play(page, "cell:b2");
    await seesEmpty(page, "b2");
  });

  test(`a turn's second move puts down a piece that is nobody's, ${at}`, async (t) => {
    const page = await sitAlone(t, screen, "chess/duck");
    await move(page, "e2e4");
    await sees(page, ".yours", "Move the Duck");
    await play(page, "cell:e5");
    await sees(page, '[data-pick="cell:e5"] .army-none');
  });

  test(`the first stone is taken over, ${at}`, async (t) => {
    const page = await sitAlone(t, screen, "classics/hex", "--moves", "c2");
    await tap(button(page, "Swap"));
    await seesPiece(page, "j9", "Blue's Stone");
  });

  test(`an eight names a suit, ${at}`, async (t) => {
    const page = await sitAlone(t, screen, "bartok", ...bartokWith("eights-wild", "8d"));
    await play(page, "card:8d");
    await sees(page, ".question", "a suit");
    await assertFits(page);
    await tap(button(page, "Hearts"));
    await sees(page, ".notices", "The suit to follow is hearts.");
  });

  test(`a joker is declared and played, ${at}`, async (t) => {
    const page = await sitAlone(t, screen, "bartok", ...bartokWith("jokers", "Joker"));
    await tap(button(page, "Declare…"));
    await assertFits(page);
    await changing(page, () => tap(marked(page, "button:card K♥")));
    await play(page, "card:Joker");
    await seesHandOf(page, 4);
    await sees(page, "#story", "K♥");
    assert.equal((await state(page.url())).turn, "p2");
  });
}
