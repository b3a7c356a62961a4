#!/usr/bin/env python3
"""Measures the finding of long mates, in a seeded sample of an EPD file that gives their lengths as `bm #N`."""

import argparse
import math
import random
import re
from pathlib import Path

from measure import Engine, geometric_mean

FEWEST_MOVES = 6
Problem = tuple[str, int]


def sample(suite: Path, count: int) -> list[Problem]:
    found = re.findall(r"^(.+?) bm #(\d+);", suite.read_text(), re.MULTILINE)
    problems = [(f"{fen} 0 1", int(moves)) for fen, moves in found if int(moves) >= FEWEST_MOVES]
    return random.Random(1).sample(problems, count)


def mate_in(output: str) -> float:
    """The moves to mate in the last exact score, or infinity."""
    scores = re.findall(r" score (\w+) (-?\d+) (?!lowerbound|upperbound)", output)
    kind, value = scores[-1] if scores else ("cp", "0")
    return int(value) if kind == "mate" and int(value) > 0 else math.inf


def count_mates(path: str, problems: list[Problem], seconds: float) -> None:
    engine, limit = Engine(path, {"Hash": 64}), f"movetime {round(1000 * seconds)}"
    for name, limits in [("go mate", "mate {} " + limit), ("ordinary", limit)]:
        results = [(mate_in(engine.go(fen, limits.format(moves))[0]), moves) for fen, moves in problems]
        mates = sum(found < math.inf for found, _ in results)
        print(
            f"{name}: {mates} mates, {sum(found <= moves for found, moves in results)} of them the shortest"
        )


def speed_up(path: str, problems: list[Problem], seconds: float, threads: int) -> None:
    """Compares the times to prove the shortest mate, where one thread needs less than these seconds."""
    serial, parallel = Engine(path, {"Hash": 64}), Engine(path, {"Hash": 64, "Threads": threads})
    ratios = []
    for fen, moves in problems:
        _, taken = serial.go(fen, f"mate {moves} movetime {round(1200 * seconds)}")
        if taken < seconds:
            ratios.append(taken / parallel.go(fen, f"mate {moves}")[1])
    print(f"{len(ratios)} problems: {geometric_mean(ratios)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine")
    parser.add_argument("suite", type=Path)
    parser.add_argument("--problems", type=int, default=200)
    parser.add_argument("--seconds", type=float, default=0.5)
    parser.add_argument("--threads", type=int, help="measure the speed-up of `go mate` with so many instead")
    args = parser.parse_args()
    problems = sample(args.suite, args.problems)
    if args.threads:
        speed_up(args.engine, problems, args.seconds, args.threads)
    else:
        count_mates(args.engine, problems, args.seconds)


if __name__ == "__main__":
    main()
