"""Plays the bot against other programs, and each of its levels against the one below.

docs/playtesting.md has the method. Give the names of some matches, or none for all.
"""

import argparse
import math
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from functools import partial

from players import (
    FairyStockfish,
    Houserules,
    OpenSpiel,
    Player,
    RandomMover,
    by_column,
    by_hexagon,
    by_name,
)

USUAL_LEVEL = 4
# A game that goes on for longer is a draw.
MOST_MOVES = 400
# At a fixed depth Fairy-Stockfish always plays alike, so each pair of games has its own opening.
CHESS_OPENINGS = [
    f"{white} {black}"
    for black in ["e7e5", "d7d5", "c7c5", "g8f6", "e7e6"]
    for white in ["e2e4", "d2d4", "c2c4", "g1f3"]
]
LADDER_GAMES = ["chess", "classics/connect-four", "classics/checkers", "classics/reversi"]


@dataclass(frozen=True)
class Match:
    game: str
    rival: Callable[[int], Player]
    level: int = USUAL_LEVEL
    openings: tuple[str, ...] = ("",)


@dataclass(frozen=True)
class Result:
    score: float
    seconds_thinking: list[float]


def against_open_spiel() -> dict[str, Match]:
    peers = {
        "connect-four": ("connect_four", by_column),
        "reversi": ("othello", by_name),
        "checkers": ("checkers", by_name),
        "hex": ("hex(swap=True)", by_hexagon),
    }
    return {
        name: Match(f"classics/{name}", partial(OpenSpiel, theirs, action_of=action_of))
        for name, (theirs, action_of) in peers.items()
    }


def fairy_stockfish(depth: int, _seed: int) -> Player:
    return FairyStockfish(depth)


def all_matches() -> dict[str, Match]:
    matches = against_open_spiel()
    for depth in [2, 4]:
        rival = partial(fairy_stockfish, depth)
        matches[f"chess-depth-{depth}"] = Match("chess", rival, openings=tuple(CHESS_OPENINGS))
    for game in LADDER_GAMES:
        name = game.removeprefix("classics/")
        matches[f"{name}-level-1"] = Match(game, RandomMover, level=1)
        for level in range(2, 6):
            weaker = partial(Houserules, game, level=level - 1)
            matches[f"{name}-level-{level}"] = Match(game, weaker, level)
    return matches


def play(match: Match, number: int) -> Result:
    """Plays one game. Our bot moves first in those with an even number."""
    with (
        closing(Houserules(match.game, number, match.level)) as ours,
        closing(match.rival(number + 1000)) as rival,
    ):
        first_seat: str = ours.state["turn"]

        def is_ours(seat: str) -> bool:
            return (seat == first_seat) == (number % 2 == 0)

        opening = match.openings[number // 2 % len(match.openings)].split()
        seconds: list[float] = []
        for _ in range(MOST_MOVES):
            if ours.state["over"]:
                break
            move: str | None
            if opening:
                move = opening.pop(0)
            elif is_ours(ours.state["turn"]):
                start = time.perf_counter()
                move = ours.choose(ours.state["moves"])
                seconds.append(time.perf_counter() - start)
            else:
                move = rival.choose(ours.state["moves"])
            if move is None:
                break
            ours.hear(move)
            rival.hear(move)

        winners = ours.state["winners"]
        return Result(float(is_ours(winners[0])) if len(winners) == 1 else 0.5, seconds)


def wilson_interval(share: float, games: int) -> tuple[float, float]:
    """The 95% interval of a share of the points. Draws make it a little too wide."""
    z = 1.96
    middle = share + z * z / (2 * games)
    margin = z * math.sqrt(share * (1 - share) / games + z * z / (4 * games * games))
    scale = 1 + z * z / games
    return max(0.0, (middle - margin) / scale), (middle + margin) / scale


def row(name: str, results: list[Result]) -> str:
    scores = [result.score for result in results]
    share = sum(scores) / len(scores)
    low, high = wilson_interval(share, len(scores))
    seconds = [each for result in results for each in result.seconds_thinking]
    cells = [
        name,
        f"{scores.count(1)}, {scores.count(0.5)}, {scores.count(0)}",
        f"{share:.0%}",
        f"{low:.0%} to {high:.0%}",
        f"{sum(seconds) / len(seconds):.2f} s",
        f"{max(seconds):.2f} s",
    ]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    matches = all_matches()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="MATCH", help=", ".join(matches))
    parser.add_argument("--games", type=int, default=40)
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(matches):
        parser.error(f"there is no match {', '.join(unknown)}")

    print("| Match | Won, drawn, lost | Points | 95% interval | Mean a move | Longest |")
    print("|---|---|---|---|---|---|")
    with ProcessPoolExecutor() as pool:
        for name in arguments.names or matches:
            results = pool.map(partial(play, matches[name]), range(arguments.games))
            print(row(name, list(results)), flush=True)


if __name__ == "__main__":
    main()
