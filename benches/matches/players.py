"""The players of a match. Each follows the game for itself, and takes moves as we write them."""

import json
import os
import random
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol

import pyspiel

RELEASE_BUILD = Path(__file__).parents[2] / "target" / "release" / "houserules"
HOUSERULES = os.environ.get("HOUSERULES", str(RELEASE_BUILD))
FAIRY_STOCKFISH = "/usr/games/fairy-stockfish"
SIMULATIONS = 5000
# OpenSpiel's own example has this weight of exploration, and one rollout for each simulation.
EXPLORATION = 2.0
HEX_SIZE = 11


class Player(Protocol):
    def choose(self, legal: list[str]) -> str | None:
        """One of the moves, or nothing if the game is drawn by this player's own rules."""

    def hear(self, move: str) -> None: ...

    def close(self) -> None: ...


class Program:
    """A program that is talked to in lines."""

    def __init__(self, command: list[str]) -> None:
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1
        )

    def write(self, line: str) -> None:
        print(line, file=self.process.stdin)

    def read(self) -> str:
        line = self.process.stdout.readline() if self.process.stdout else ""
        if not line:
            raise EOFError(f"{self.process.args!r} has stopped")
        return str(line)

    def close(self) -> None:
        self.process.communicate()


class Houserules(Program):
    """The bot of `play` and `:hint`. It also knows the moves and the result."""

    def __init__(self, game: str, seed: int, level: int, binary: str = HOUSERULES) -> None:
        options = ["--json", "--humans", "all", "--seed", str(seed), "--level", str(level)]
        super().__init__([binary, "play", game, *options])
        self.state: dict[str, Any] = json.loads(self.read())

    def send(self, line: str) -> None:
        self.write(line)
        self.state = json.loads(self.read())
        if not self.state["ok"]:
            raise ValueError(f"`{line}` was refused: {self.state}")

    def choose(self, legal: list[str]) -> str:
        self.send(":hint")
        return str(self.state["output"]).removeprefix("A bot would choose: ")

    def hear(self, move: str) -> None:
        self.send(move)


class RandomMover:
    def __init__(self, seed: int) -> None:
        self.dice = random.Random(seed)

    def choose(self, legal: list[str]) -> str:
        return self.dice.choice(legal)

    def hear(self, move: str) -> None:
        pass

    def close(self) -> None:
        pass


class FairyStockfish(Program):
    def __init__(self, depth: int) -> None:
        super().__init__([FAIRY_STOCKFISH])
        self.depth = depth
        self.moves: list[str] = []
        self.write("uci")

    def choose(self, legal: list[str]) -> str:
        self.write(f"position startpos moves {' '.join(self.moves)}")
        self.write(f"go depth {self.depth}")
        while not (line := self.read()).startswith("bestmove"):
            pass
        return next(move for move in legal if move.lower() == line.split()[1])

    def hear(self, move: str) -> None:
        self.moves.append(move.lower())


class OpenSpiel:
    """Its Monte Carlo tree search in C++, with the solver. `action_of` translates our moves."""

    def __init__(self, game: str, seed: int, action_of: Callable[[Any, str], int]) -> None:
        loaded = pyspiel.load_game(game)
        self.evaluator = pyspiel.RandomRolloutEvaluator(1, seed)
        self.bot = pyspiel.MCTSBot(
            loaded, self.evaluator, EXPLORATION, SIMULATIONS, 1000, True, seed, False
        )
        self.state = loaded.new_initial_state()
        self.action_of = action_of

    def choose(self, legal: list[str]) -> str | None:
        if self.state.is_terminal():
            return None
        moves = {self.action_of(self.state, move): move for move in legal}
        if sorted(moves) != self.state.legal_actions():
            raise ValueError(f"the two sets of rules disagree about {legal} in\n{self.state}")
        return moves[self.bot.step(self.state)]

    def hear(self, move: str) -> None:
        if not self.state.is_terminal():
            self.state.apply_action(self.action_of(self.state, move))

    def close(self) -> None:
        pass


def by_name(state: Any, move: str) -> int:
    return int(state.string_to_action(move))


def by_column(_state: Any, move: str) -> int:
    return ord(move[0]) - ord("a")


def by_hexagon(state: Any, move: str) -> int:
    """OpenSpiel counts its rows from the top, and has the swap after the last cell."""
    if move.startswith("swap"):
        return HEX_SIZE * HEX_SIZE
    return (HEX_SIZE - int(move[1:])) * HEX_SIZE + by_column(state, move)
