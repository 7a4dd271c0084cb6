"""Hex, with the swap."""

from ..reference import Position, Reference, cells_from_top, read_board

SWAP = 121
PIECES = {"x": "red Stone", "o": "blue Stone"}


class Hex(Reference):
    def __init__(self, seed: int) -> None:
        super().__init__("hex(swap=true)", ["red", "blue"], seed)
        self.cells = cells_from_top(11)

    def options(self) -> dict[str, list[int]]:
        names = [*self.cells, "swap"]
        return {names[action]: [action] for action in self.state.legal_actions()}

    def position(self) -> Position:
        signs = "".join(str(self.state).split())
        return {"board": read_board(self.cells, signs, PIECES)}

    def choose(self, moves: list[str]) -> str:
        if "swap" in moves and self.seed % 2 == 1:
            return "swap"
        return super().choose(moves)

    def play(self, move: str, actions: list[int]) -> None:
        super().play(move, actions)
        if actions == [SWAP]:
            self.features.add("swap")
