"""Prints OpenSpiel's random moves a second for one game. All the moves are made in C++."""

import random
import sys
import time

import pyspiel

SECONDS = 0.5


def mean_length(game):
    """The decisions in a uniformly random game. This is not timed."""
    dice, games, decisions = random.Random(1), 1500, 0
    for _ in range(games):
        state = game.new_initial_state()
        while not state.is_terminal():
            decisions += 1
            state.apply_action(dice.choice(state.legal_actions()))
    return decisions / games


def rollouts(name):
    game, count = pyspiel.load_game(name), 2000
    length = mean_length(game)
    # The first simulation plays out from the start, and the second from one move on.
    bot = pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(count, 1), 2.0, 2, 100, False, 1, False)
    start, moves = time.perf_counter(), 0
    while time.perf_counter() - start < SECONDS:
        bot.step(game.new_initial_state())
        moves += count * (2 * length - 1)
    return moves / (time.perf_counter() - start)


def crazy_eights():
    game = pyspiel.load_game("crazy_eights", {"players": 4})
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(4)]
    seconds, moves, seed = 0.0, 0, 0
    while seconds < SECONDS:
        state, seed = game.new_initial_state(), seed + 1
        start = time.perf_counter()
        pyspiel.evaluate_bots(state, bots, seed)
        seconds += time.perf_counter() - start
        moves += sum(step.player >= 0 for step in state.full_history())
    return moves / seconds


print(crazy_eights() if sys.argv[1] == "crazy_eights" else rollouts(sys.argv[1]))
