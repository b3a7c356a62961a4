#!/usr/bin/env python3
"""Fits the coach's winning chances to the results of real games."""

import argparse
import itertools
import math
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import chess.engine
import chess.pgn

POINTS = {"1-0": 1.0, "1/2-1/2": 0.5, "0-1": 0.0}
DECIDED = 1000
FIRST_PLY = 10
RATING_CLASS = 400
FEWEST_SAMPLES = 200
BANDS = [0, 50, 100, 200, 350, 600, DECIDED + 1]


class Sample(NamedTuple):
    is_scramble: bool
    rating: float
    centipawns: int
    points: float


def samples(path: Path, engine: chess.engine.SimpleEngine, arguments: argparse.Namespace) -> Iterator[Sample]:
    """A few positions of each game, since all of a game's positions share one result."""
    rng = random.Random(0)
    with path.open(encoding="utf-8") as file:
        for game in itertools.islice(iter(lambda: chess.pgn.read_game(file), None), arguments.games):
            ratings = [game.headers.get(tag, "") for tag in ("WhiteElo", "BlackElo")]
            points = POINTS.get(game.headers["Result"])
            nodes = list(game.mainline())[FIRST_PLY:-1]
            if points is None or not all(rating.isdigit() for rating in ratings):
                continue
            clock = re.fullmatch(r"(\d+)(\+0)?", game.headers.get("TimeControl", ""))
            is_scramble = clock is not None and int(clock[1]) <= 60
            for node in rng.sample(nodes, min(len(nodes), arguments.positions)):
                score = engine.analyse(node.board(), chess.engine.Limit(nodes=arguments.nodes))["score"]
                centipawns = max(-DECIDED, min(DECIDED, score.white().score(mate_score=10 * DECIDED)))
                yield Sample(is_scramble, fmean(map(int, ratings)), centipawns, points)


def chances(centipawns: int, spread: int) -> float:
    return 1 / (1 + math.exp(-centipawns / spread))


def log_loss(data: list[Sample], spread: int) -> float:
    return -fmean(
        points * math.log(chances(centipawns, spread)) + (1 - points) * math.log(chances(-centipawns, spread))
        for _, _, centipawns, points in data
    )


def report(name: str, data: list[Sample]) -> None:
    spread = min(range(50, 1000, 5), key=lambda spread: log_loss(data, spread))
    print(f"{name}: rating {fmean(it.rating for it in data):.0f}, spread {spread}, {len(data)} positions")
    for low, high in itertools.pairwise(BANDS):
        if band := [it for it in data if low <= abs(it.centipawns) < high]:
            scored = fmean(it.points if it.centipawns >= 0 else 1 - it.points for it in band)
            fitted = fmean(chances(abs(it.centipawns), spread) for it in band)
            print(f"  ahead by {low} cp or more: scored {scored:.0%}, fitted {fitted:.0%} ({len(band)})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine")
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--games", type=int, default=2000, help="the most to read from a file")
    parser.add_argument("--positions", type=int, default=3, help="from each game")
    parser.add_argument("--nodes", type=int, default=5000, help="for each position")
    arguments = parser.parse_args()
    groups: dict[tuple[bool, float], list[Sample]] = defaultdict(list)
    with chess.engine.SimpleEngine.popen_uci(arguments.engine) as engine:
        for path in arguments.files:
            for sample in samples(path, engine, arguments):
                groups[sample.is_scramble, sample.rating // RATING_CLASS].append(sample)
    for (is_scramble, _), data in sorted(groups.items()):
        if len(data) >= FEWEST_SAMPLES:
            report("One minute, no increment" if is_scramble else "Other clocks", data)


if __name__ == "__main__":
    main()
