"""Go on nine by nine. OpenSpiel's komi of 7.5 is our 7 with ties going to white."""

import pyspiel

from ..reference import Parting, Position, Reference, read_board

CELLS = [f"{letter}{row}" for row in range(1, 10) for letter in "abcdefghj"]
MOVES = [*CELLS, "pass"]
PIECES = {"X": "black Stone", "O": "white Stone"}


def signs_of(state: pyspiel.State) -> str:
    rows = str(state).splitlines()[2:11]
    return "".join(row[3:] for row in reversed(rows))


class Go(Reference):
    def __init__(self, seed: int) -> None:
        game = "go(board_size=9,komi=7.5,max_game_length=10000)"
        super().__init__(game, ["black", "white"], seed)
        self.history = [signs_of(self.state)]

    def options(self) -> dict[str, list[int]]:
        return {MOVES[action]: [action] for action in self.state.legal_actions()}

    def position(self) -> Position:
        return {"board": read_board(CELLS, signs_of(self.state), PIECES)}

    def disputed_moves(self, options: dict[str, list[int]]) -> dict[str, str]:
        # The boards that have stood with the other player to move.
        earlier = self.history[-2::-2]
        disputed = {}
        for move, [action] in options.items():
            after = self.state.child(action)
            if move != "pass" and after.is_terminal() and signs_of(after) in earlier:
                disputed[move] = "a move that superko forbids is a draw in OpenSpiel"
        return disputed

    def parting(self) -> Parting | None:
        if self.state.is_terminal() and self.played[-1] != "pass":
            return Parting("a board that recurs with the other player to move", None)
        return None

    def choose(self, moves: list[str]) -> str:
        # Boards recur only in long games.
        if self.seed % 3 == 0 and len(self.played) < 400:
            moves = [move for move in moves if move != "pass"] or moves
        return super().choose(moves)

    def play(self, move: str, actions: list[int]) -> None:
        super().play(move, actions)
        before = self.history[-1]
        after = signs_of(self.state)
        self.history.append(after)

        taken = after.count("+") - before.count("+") + 1
        if move != "pass" and taken >= 10:
            self.features.add("a large group taken")
        if move != "pass" and taken == 1 and not self.state.is_terminal():
            self.note_ko(before, after)

    def note_ko(self, before: str, after: str) -> None:
        for point, (old, new) in enumerate(zip(before, after, strict=True)):
            if old != "+" and new == "+" and point not in self.state.legal_actions():
                self.features.add("no taking back")
