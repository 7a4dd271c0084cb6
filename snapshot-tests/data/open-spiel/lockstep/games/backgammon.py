"""Backgammon. An OpenSpiel action moves two men, and each of them is a move here."""

import re

from ..engine import State
from ..reference import Mismatch, Position, Reference

BAR = 100
MEN = 15


class Backgammon(Reference):
    def __init__(self, seed: int) -> None:
        super().__init__("backgammon(max_player_turns=10000)", ["white", "black"], seed)
        # The first half of an action, until the second has been chosen.
        self.begun: list[str] = []

    def halves(self, action: int) -> list[str]:
        player = self.state.current_player()
        seat = self.seats[player]
        halves = []
        for half in self.state.spiel_move_to_checker_moves(player, action):
            if half.pos < 0:
                continue
            origin = 24 - half.pos
            if half.pos == BAR:
                origin = 25 if seat == "white" else 0
            target = origin - half.num if seat == "white" else origin + half.num
            start = f"{seat}_bar" if half.pos == BAR else str(origin)
            end = str(target) if 1 <= target <= 24 else f"{seat}_off"
            halves.append(f"{start}/{end}")
        return halves

    def options(self) -> dict[str, list[int]]:
        """A first half has no action yet."""
        options = {}
        done = len(self.begun)
        for action in self.state.legal_actions():
            halves = self.halves(action)
            if halves[:done] == self.begun and len(halves) > done:
                is_last = len(halves) == done + 1
                options[halves[done]] = [action] if is_last else []
        return options

    def disputed_moves(self, options: dict[str, list[int]]) -> dict[str, str]:
        seat = self.turn()
        piles = self.piles()
        if self.begun or len(piles.get(f"{seat}_off", [])) != MEN - 1:
            return {}
        del piles[f"{seat}_off"]
        [point] = [cell for cell, men in piles.items() if f"{seat} Man" in men]
        if not point.isdigit():
            return {}
        pips = int(point) if seat == "white" else 25 - int(point)
        [dice] = re.findall(r"Dice: (\d+)", str(self.state))
        move = f"{point}/{seat}_off"
        if move not in options and pips <= int(max(dice)):
            return {move: "OpenSpiel makes the last man use both dice where one bears it off"}
        return {}

    def play(self, move: str, actions: list[int]) -> None:
        seat = self.turn()
        self.begun = [] if actions else [move]
        if actions and len(self.halves(actions[0])) == 1:
            self.features.add("a die that cannot be played")
        if move.startswith(f"{seat}_bar"):
            self.features.add(f"{seat} comes in")
        if move.startswith(f"{seat}_bar") and f"{seat}_off" in self.piles():
            self.features.add("a hit while bearing off")
        super().play(move, actions)

    def follow_chance(self, ours: State) -> None:
        if not self.played:
            white, black = ours["variables"]["dice"]
            starter = "X" if white > black else "O"
            self.throw(f"{starter} starts, (roll: {black}{white})")
            return
        # houserules passes over a turn with no move, so the dice are read from its story.
        story = " ".join(ours["story"])
        for dice in re.findall(r"throws (\d) and (\d)", story):
            self.pass_turn()
            low, high = sorted(dice)
            self.throw(f"(roll: {low}{high})")

    def pass_turn(self) -> None:
        if self.state.is_chance_node():
            return
        action = self.state.legal_actions()[0]
        if self.halves(action):
            raise Mismatch("houserules ends a turn in which OpenSpiel has a move")
        self.features.add("no move")
        self.state.apply_action(action)

    def throw(self, label: str) -> None:
        outcomes = self.state.legal_actions()
        [outcome] = [each for each in outcomes if label in self.state.action_to_string(each)]
        self.state.apply_action(outcome)

    def piles(self) -> dict[str, list[str]]:
        piles = {}
        for player, seat in enumerate(self.seats):
            counts = {str(24 - point): self.state.board(player, point) for point in range(24)}
            counts[f"{seat}_bar"] = self.state.board(player, BAR)
            counts[f"{seat}_off"] = MEN - sum(counts.values())
            for cell, count in counts.items():
                if count > 0:
                    piles[cell] = [f"{seat} Man"] * count
        return piles

    def position(self) -> Position:
        # OpenSpiel has no position between the halves of an action.
        if self.begun:
            return {}
        piles = self.piles()
        board = {cell: men[-1] for cell, men in piles.items()}
        return {"board": board, "piles": piles}
