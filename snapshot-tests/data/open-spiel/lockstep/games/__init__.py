"""The games that both programs have."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from ..reference import Reference
from .amazons import Amazons
from .backgammon import Backgammon
from .chinese_checkers import ChineseCheckers
from .go import Go
from .gomoku import Gomoku
from .hex import Hex
from .kalah import Kalah
from .morris import Morris
from .shogi import Shogi


@dataclass(frozen=True)
class Setup:
    rules: str
    # Starts OpenSpiel's side of the game with that seed.
    start: Callable[[int], Reference]
    flags: tuple[str, ...] = ()
    # The most decisions that the sample may hold.
    sample_decisions: int = 1000

    @property
    def arguments(self) -> list[str]:
        return [self.rules, *self.flags]


def chinese_checkers(players: int) -> Setup:
    start = partial(ChineseCheckers, players)
    flags = ("--players", str(players))
    return Setup("classics/chinese-checkers", start, flags, sample_decisions=70 * players)


GAMES = {
    "amazons": [Setup("classics/amazons", Amazons)],
    "backgammon": [Setup("classics/backgammon", Backgammon)],
    "chinese-checkers": [chinese_checkers(players) for players in (2, 3, 4, 6)],
    "go": [Setup("classics/go", Go)],
    "gomoku": [Setup("classics/gomoku", Gomoku)],
    "hex": [Setup("classics/hex", Hex)],
    "kalah": [Setup("classics/kalah", Kalah)],
    "nine-mens-morris": [Setup("classics/nine-mens-morris", Morris)],
    "shogi": [Setup("chess/shogi", Shogi)],
}
