"""Nine Men's Morris."""

from collections import Counter

from ..reference import Parting, Position, Reference, read_board

ROWS = {7: "adg", 6: "bdf", 5: "cde", 4: "abcefg", 3: "cde", 2: "bdf", 1: "adg"}
CELLS = [f"{letter}{row}" for row, letters in ROWS.items() for letter in letters]
MOVES = CELLS + [origin + target for origin in CELLS for target in CELLS]
PIECES = {"W": "white Man", "B": "black Man"}


class Morris(Reference):
    def __init__(self, seed: int) -> None:
        super().__init__("nine_mens_morris", ["white", "black"], seed)
        self.seen: Counter[tuple[str, str, str]] = Counter()

    def options(self) -> dict[str, list[int]]:
        return {MOVES[action]: [action] for action in self.state.legal_actions()}

    def signs(self) -> str:
        drawing = "".join(self.lines()[:13])
        return "".join(sign for sign in drawing if sign in ".WB")

    def position(self) -> Position:
        return {"board": read_board(CELLS, self.signs(), PIECES)}

    def parting(self) -> Parting | None:
        if 3 in self.seen.values():
            return Parting("only houserules draws at a third repetition", [])
        if self.state.is_terminal() and not self.winners():
            return Parting("only OpenSpiel draws after 200 turns", None)
        return None

    def choose(self, moves: list[str]) -> str:
        if self.seed % 10 == 0 and len(self.played) > 30:
            return self.choose_to_repeat(moves)
        if self.seed % 10 == 2:
            return self.choose_to_block(moves)
        # Mills are preferred, or few games would be won within OpenSpiel's limit.
        mills = [move for move in moves if self.makes_mill(move)]
        if mills and self.seed % 2 == 1:
            return super().choose(mills)
        return super().choose(moves)

    def choose_to_block(self, moves: list[str]) -> str:
        """Makes no mill if it can, and leaves the fewest replies."""
        quiet = [move for move in moves if not self.makes_mill(move)] or moves
        replies = {move: self.state.child(MOVES.index(move)).legal_actions() for move in quiet}
        fewest = min(len(actions) for actions in replies.values())
        return super().choose([move for move in quiet if len(replies[move]) == fewest])

    def makes_mill(self, move: str) -> bool:
        after = self.state.child(MOVES.index(move))
        return "Capture time" in str(after)

    def play(self, move: str, actions: list[int]) -> None:
        super().play(move, actions)
        if "Capture time" in str(self.state):
            self.note_mill()
            return
        player, _, in_hand, men = self.lines()[14:18]
        self.seen[self.signs(), player, in_hand] += 1
        if men.endswith("3 3"):
            self.features.add("both fly")
        if self.winners():
            self.features.add("two men left" if "2" in men else "no move left")

    def note_mill(self) -> None:
        victims = self.signs().count("B" if self.turn() == "white" else "W")
        if len(self.state.legal_actions()) < victims:
            self.features.add("a man is safe in a mill")
