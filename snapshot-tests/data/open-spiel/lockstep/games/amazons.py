"""Amazons. OpenSpiel picks an Amazon and her cell in two actions, which make one move here."""

from ..reference import Position, Reference, cells_from_top, read_board

CELLS = cells_from_top(10)
PIECES = {"X": "white Amazon", "O": "black Amazon", "#": "nobody Arrow"}


class Amazons(Reference):
    def __init__(self, seed: int) -> None:
        super().__init__("amazons", ["white", "black"], seed)

    def options(self) -> dict[str, list[int]]:
        actions = self.state.legal_actions()
        is_shooting = len(self.played) % 2 == 1
        if is_shooting:
            return {f"@{CELLS[action]}": [action] for action in actions}

        options = {}
        for origin in actions:
            for target in self.state.child(origin).legal_actions():
                options[CELLS[origin] + CELLS[target]] = [origin, target]
        return options

    def position(self) -> Position:
        signs = "".join(self.lines())
        return {"board": read_board(CELLS, signs, PIECES)}
