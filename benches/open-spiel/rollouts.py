"""Prints how many uniformly random games, and moves, OpenSpiel makes in a second.

All the moves that are timed are made in C++. The one argument is a game, as `load_game` takes it.
"""

import random
import sys
import time

import pyspiel

SECONDS = 0.4
ROLLOUTS_AT_A_TIME = 200
# The mean length of a game is taken from this many moves, which Python makes.
SAMPLED_MOVES = 60_000


def mean_length(game: pyspiel.Game) -> float:
    """The decisions in a uniformly random game."""
    dice = random.Random()
    games = 0
    decisions = 0
    while decisions < SAMPLED_MOVES:
        games += 1
        state = game.new_initial_state()
        while not state.is_terminal():
            decisions += 1
            state.apply_action(dice.choice(state.legal_actions()))
    return decisions / games


def rollouts(game: pyspiel.Game) -> tuple[float, float]:
    """Times the rollouts of a search that makes two simulations, and so has no tree to speak of."""
    evaluator = pyspiel.RandomRolloutEvaluator(ROLLOUTS_AT_A_TIME, random.randrange(1 << 30))
    bot = pyspiel.MCTSBot(game, evaluator, 2.0, 2, 100, False, 1, False)
    games = 0
    start = time.perf_counter()
    while time.perf_counter() - start < SECONDS:
        bot.step(game.new_initial_state())
        games += 2 * ROLLOUTS_AT_A_TIME
    rate = games / (time.perf_counter() - start)

    # The first simulation plays out from the start, and the second from one move on.
    return rate, rate * (mean_length(game) - 0.5)


def deals(game: pyspiel.Game) -> tuple[float, float]:
    """Times whole games between random bots, and counts only the players' own decisions."""
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(game.num_players())]
    seconds = 0.0
    games = 0
    moves = 0
    while seconds < SECONDS:
        games += 1
        state = game.new_initial_state()
        start = time.perf_counter()
        pyspiel.evaluate_bots(state, bots, games)
        seconds += time.perf_counter() - start
        moves += sum(step.player >= 0 for step in state.full_history())
    return games / seconds, moves / seconds


def main() -> None:
    game = pyspiel.load_game(sys.argv[1])
    has_chance = game.get_type().chance_mode != pyspiel.GameType.ChanceMode.DETERMINISTIC
    games, moves = deals(game) if has_chance else rollouts(game)
    print(games, moves)


if __name__ == "__main__":
    main()
