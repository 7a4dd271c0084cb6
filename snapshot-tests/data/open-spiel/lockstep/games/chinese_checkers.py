"""Chinese Checkers. OpenSpiel makes each hop an action, and a whole chain is one move here."""

import re

from ..reference import LETTERS, Parting, Position, Reference, read_board

ROW_LENGTHS = [1, 2, 3, 4, 13, 12, 11, 10, 9, 10, 11, 12, 13, 4, 3, 2, 1]
CENTRE = "e9"
PASS = 726
TURN_LIMIT = 150


def lay_out() -> dict[str, tuple[int, int]]:
    """Each hole in OpenSpiel's order, with its half steps right of the centre and its rows up.

    OpenSpiel's first player starts at the top, so its board is ours after a half turn.
    """
    places = {}
    for row, length in enumerate(ROW_LENGTHS, start=1):
        for index in reversed(range(length)):
            places[f"{LETTERS[index]}{row}"] = (2 * index - length + 1, row - 9)
    return places


PLACES = lay_out()
CELLS = list(PLACES)


def distance(one: str, other: str) -> int:
    across = abs(PLACES[one][0] - PLACES[other][0])
    rows = abs(PLACES[one][1] - PLACES[other][1])
    return max(rows, (across + rows) // 2)


def opposite(cell: str) -> str:
    return CELLS[-1 - CELLS.index(cell)]


def tip_of(goal: list[str]) -> str:
    return max(goal, key=lambda cell: distance(cell, CENTRE))


class ChineseCheckers(Reference):
    def __init__(self, players: int, seed: int) -> None:
        seats = [f"p{number}" for number in range(1, players + 1)]
        super().__init__(f"chinese_checkers(players={players},max_moves=10000)", seats, seed)
        self.pieces = {seat[1]: f"{seat} Marble" for seat in seats}
        self.goals = {seat: [opposite(cell) for cell in self.marbles(seat)] for seat in seats}
        self.tips = {seat: tip_of(goal) for seat, goal in self.goals.items()}
        self.ends: dict[str, tuple[str, str]] = {}

    def board(self) -> dict[str, str]:
        signs = "".join(self.lines()[:17])
        return read_board(CELLS, signs.replace(" ", ""), self.pieces)

    def marbles(self, seat: str) -> list[str]:
        return [cell for cell, piece in self.board().items() if piece == f"{seat} Marble"]

    def position(self) -> Position:
        return {"board": self.board()}

    def read_action(self, action: int) -> tuple[str, bool, str]:
        """Where it starts, whether it is a hop, and where it lands."""
        text = self.state.action_to_string(action)
        origin, arrow, target = re.split("([-=]>)", text)
        return CELLS[int(origin)], arrow == "=>", CELLS[int(target)]

    def options(self) -> dict[str, list[int]]:
        routes: dict[tuple[str, str], list[int]] = {}
        for action in self.state.legal_actions():
            origin, is_hop, target = self.read_action(action)
            if is_hop:
                self.follow_hops(origin, [action], routes)
            else:
                routes[origin, target] = [action]
        self.ends = {origin + target: (origin, target) for origin, target in routes}
        return {origin + target: route for (origin, target), route in routes.items()}

    def follow_hops(
        self, origin: str, route: list[int], routes: dict[tuple[str, str], list[int]]
    ) -> None:
        """Tries the last hop of a route, and adds every chain that goes on from it."""
        _, _, target = self.read_action(route[-1])
        if (origin, target) in routes:
            return
        player = self.state.current_player()
        self.state.apply_action(route[-1])
        if self.state.current_player() == player:
            routes[origin, target] = [*route, PASS]
            for action in self.state.legal_actions():
                if action != PASS:
                    self.follow_hops(origin, [*route, action], routes)
        else:
            routes[origin, target] = route
        self.state.undo_action(player, route[-1])

    def parting(self) -> Parting | None:
        if self.state.is_terminal():
            return None
        board = self.board()
        for seat, goal in self.goals.items():
            held = [board.get(cell) for cell in goal]
            if None not in held and f"{seat} Marble" in held:
                return Parting("only houserules counts others' marbles in a full goal", [seat])
        if len(self.played) == TURN_LIMIT * len(self.seats):
            lags = {seat: self.lag(seat) for seat in self.seats}
            leaders = [seat for seat in self.seats if lags[seat] == min(lags.values())]
            return Parting("only houserules stops after 150 turns each", leaders)
        return None

    def lag(self, seat: str) -> int:
        return sum(distance(cell, self.tips[seat]) ** 2 for cell in self.marbles(seat))

    def choose(self, moves: list[str]) -> str:
        """Mostly goes as far forward as it can, so that games are won. A few run out of time."""
        if self.seed % 100 == 99 or self.random.random() < 0.1:
            return super().choose(moves)
        tip = self.tips[self.turn()]
        gains = {}
        for move in moves:
            origin, target = self.ends[move]
            gains[move] = distance(origin, tip) ** 2 - distance(target, tip) ** 2
        best = max(gains.values())
        return super().choose([move for move in moves if gains[move] == best])
