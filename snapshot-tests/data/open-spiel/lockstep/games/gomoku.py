"""Free-style Gomoku."""

from ..reference import Position, Reference, cells_from_top, read_board

SIZE = 15
CELLS = cells_from_top(SIZE)
PIECES = {"b": "black Stone", "w": "white Stone"}
DIRECTIONS = {1: "row", SIZE: "column", SIZE + 1: "falling diagonal", SIZE - 1: "rising diagonal"}


def drawing_player(cell: str) -> int:
    """Who has this cell on a full board that has no line of five."""
    row, column = divmod(CELLS.index(cell), SIZE)
    return (row + column // 2) % 2


class Gomoku(Reference):
    def __init__(self, seed: int) -> None:
        super().__init__("gomoku", ["black", "white"], seed)

    def options(self) -> dict[str, list[int]]:
        return {CELLS[action]: [action] for action in self.state.legal_actions()}

    def position(self) -> Position:
        signs = "".join(self.lines()[1:])
        return {"board": read_board(CELLS, signs, PIECES)}

    def choose(self, moves: list[str]) -> str:
        # Chance alone never fills the board.
        if self.seed % 50 == 0:
            player = self.state.current_player()
            moves = [cell for cell in moves if drawing_player(cell) == player] or moves
        return super().choose(moves)

    def play(self, move: str, actions: list[int]) -> None:
        super().play(move, actions)
        if self.winners():
            line = sorted(row * SIZE + column for row, column in self.state.winning_line())
            self.features.add(DIRECTIONS[line[1] - line[0]])
