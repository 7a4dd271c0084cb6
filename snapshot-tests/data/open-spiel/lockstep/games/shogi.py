"""Shogi."""

import re

from ..reference import LETTERS, Parting, Position, Reference, cells_from_top

CELLS = cells_from_top(9)
KINDS = {
    "K": "King",
    "R": "Rook",
    "B": "Bishop",
    "G": "Gold",
    "S": "Silver",
    "N": "Knight",
    "L": "Lance",
    "P": "Pawn",
    "+R": "Dragon",
    "+B": "Horse",
    "+S": "PromotedSilver",
    "+N": "PromotedKnight",
    "+L": "PromotedLance",
    "+P": "Tokin",
}
PROMOTIONS = {"Rook": "d", "Bishop": "h", "Silver": "v", "Knight": "m", "Lance": "c", "Pawn": "t"}


def cell_of(square: str) -> str:
    """`7g` is our `c3`."""
    letter = LETTERS[9 - int(square[0])]
    row = 9 - LETTERS.index(square[1])
    return f"{letter}{row}"


def owner_of(sign: str) -> str:
    return "sente" if sign.isupper() else "gote"


class Shogi(Reference):
    def __init__(self, seed: int) -> None:
        super().__init__("shogi", ["sente", "gote"], seed)

    def board(self) -> dict[str, str]:
        rows = str(self.state).split()[0]
        spelled = re.sub(r"\d", lambda gap: "." * int(gap[0]), rows)
        signs = re.findall(r"\+?[^/]", spelled)
        board = {}
        for cell, sign in zip(CELLS, signs, strict=True):
            if sign != ".":
                board[cell] = f"{owner_of(sign)} {KINDS[sign.upper()]}"
        return board

    def position(self) -> Position:
        return {"board": self.board()}

    def zones(self) -> dict[str, list[str]]:
        hands: dict[str, list[str]] = {"sente.hand": [], "gote.hand": []}
        held = str(self.state).split()[2]
        for count, sign in re.findall(r"(\d*)([A-Za-z])", held):
            hands[f"{owner_of(sign)}.hand"] += [KINDS[sign.upper()]] * int(count or 1)
        return {zone: sorted(kinds) for zone, kinds in hands.items()}

    def options(self) -> dict[str, list[int]]:
        board = self.board()
        return {self.name(action, board): [action] for action in self.state.legal_actions()}

    def name(self, action: int, board: dict[str, str]) -> str:
        text: str = self.state.action_to_string(action)
        target = cell_of(text[2:4])
        if text[1] == "*":
            return f"{text[0].upper()}@{target}"
        origin = cell_of(text[:2])
        if text.endswith("+"):
            _, kind = board[origin].split()
            return origin + target + PROMOTIONS[kind]
        return origin + target

    def parting(self) -> Parting | None:
        if not self.state.is_terminal() or self.state.is_repetition_end():
            return None
        if not self.state.board().has_legal_moves(False):
            return None
        return Parting("only OpenSpiel ends a game when Kings enter the far camp", None)

    def choose(self, moves: list[str]) -> str:
        if self.seed % 2 == 1:
            return self.choose_to_check(moves)
        if self.seed % 10 == 0 and len(self.played) > 60:
            return self.choose_to_repeat(moves)
        return super().choose(moves)

    def choose_to_check(self, moves: list[str]) -> str:
        """Half of the time gives check if it can, which leads to mates sooner."""
        if self.random.random() < 0.5:
            return super().choose(moves)
        options = self.options()
        checks = [move for move in moves if self.state.child(options[move][0]).in_check()]
        return super().choose(checks or moves)

    def bars_pawn_mate(self) -> bool:
        """Whether a Pawn that could otherwise be placed before the enemy King may not be."""
        seat = self.turn()
        if "Pawn" not in self.zones()[f"{seat}.hand"] or self.state.in_check():
            return False
        board = self.board()
        enemy, way = ("gote", -1) if seat == "sente" else ("sente", 1)
        [king] = [cell for cell, piece in board.items() if piece == f"{enemy} King"]
        front = f"{king[0]}{int(king[1]) + way}"
        if front not in CELLS or front in board:
            return False
        file = [piece for cell, piece in board.items() if cell[0] == king[0]]
        return f"{seat} Pawn" not in file and f"P@{front}" not in self.options()

    def play(self, move: str, actions: list[int]) -> None:
        if self.bars_pawn_mate():
            self.features.add("no mate by placing a Pawn")
        super().play(move, actions)
        if "@" in move:
            self.features.add(f"{KINDS[move[0]]} placed")
        elif move[-1].isalpha():
            _, kind = self.board()[move[2:4]].split()
            self.features.add(kind)
