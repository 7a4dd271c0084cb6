"""Kalah, which OpenSpiel calls mancala."""

from ..reference import Position, Reference

HOUSES = {
    "south": [f"s{number}" for number in range(1, 7)],
    "north": [f"n{number}" for number in range(1, 7)],
}
PITS = ["north_store", *HOUSES["south"], "south_store", *HOUSES["north"]]


class Kalah(Reference):
    def __init__(self, seed: int) -> None:
        super().__init__("mancala", ["south", "north"], seed)

    def options(self) -> dict[str, list[int]]:
        return {PITS[action]: [action] for action in self.state.legal_actions()}

    def seeds(self) -> dict[str, int]:
        counts = self.state.observation_tensor(0)
        return {pit: int(counts[index]) for index, pit in enumerate(PITS)}

    def position(self) -> Position:
        seeds = self.seeds()
        # At the end OpenSpiel counts the seeds on each side, but leaves them where they are.
        if self.state.is_terminal():
            for seat, houses in HOUSES.items():
                for house in houses:
                    seeds[f"{seat}_store"] += seeds[house]
                    seeds[house] = 0
        marks = {pit: [str(count)] for pit, count in seeds.items()}
        return {"board": {}, "marks": marks}

    def play(self, move: str, actions: list[int]) -> None:
        handful = self.seeds()[move]
        if handful == 13:
            self.features.add("one whole lap")
        if handful > 13:
            self.features.add("more than a lap")
        mover = self.turn()
        super().play(move, actions)
        if self.state.is_terminal():
            seeds = self.seeds()
            has_seeds = any(seeds[house] for house in HOUSES[mover])
            self.features.add("the other side emptied" if has_seeds else "own side emptied")
