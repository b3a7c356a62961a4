#!/usr/bin/env python3
"""Tunes search parameters by SPSA, and weighs techniques in the same games. Needs fastchess.

Each pair of games pits a random nudge of all parameters against its opposite, and every parameter then
moves towards the winner. A technique is on for one side and off for the other, at random, so each is
measured by all the games. The log is appended to after every pair; the same command goes on with it.
"""

import argparse
import json
import math
import random
import re
import statistics
import subprocess
import tempfile
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path

Signs = dict[str, int]
Options = dict[str, int]

ADJUDICATION = "-resign movecount=3 score=300 twosided=true -draw movenumber=30 movecount=6 score=10"


@dataclass
class Parameter:
    value: float
    least: float
    most: float
    step: float
    rate: float

    def nudged(self, sign: int) -> int:
        """Rounded at random, so that small whole numbers feel their fractions."""
        return math.floor(self.clamp(self.value + sign * self.step) + random.random())

    def learn(self, lead: int) -> None:
        self.value = self.clamp(self.value + self.rate * self.step * lead)

    def clamp(self, value: float) -> float:
        return min(max(value, self.least), self.most)


class Experiment:
    def __init__(self, parameter_lines: str, techniques: list[str]) -> None:
        rows = [line.split(",") for line in parameter_lines.splitlines() if line.strip()]
        self.parameters = {row[0].strip(): Parameter(*map(float, row[2:])) for row in rows}
        settings = [re.split("[=,]", technique) for technique in techniques]
        self.techniques = {name: {1: int(on), -1: int(off)} for name, on, off in settings}
        self.leads: dict[str, list[int]] = {name: [] for name in self.techniques}
        self.pairs = 0

    def draw_signs(self) -> Signs:
        return {name: random.choice([-1, 1]) for name in [*self.parameters, *self.techniques]}

    def options(self, signs: Signs, side: int) -> Options:
        nudged = {name: it.nudged(side * signs[name]) for name, it in self.parameters.items()}
        return nudged | {name: values[side * signs[name]] for name, values in self.techniques.items()}

    def record(self, signs: Signs, lead: int) -> None:
        self.pairs += 1
        for name in signs.keys() & self.parameters.keys():
            self.parameters[name].learn(lead * signs[name])
        for name in signs.keys() & self.techniques.keys():
            self.leads[name].append(lead * signs[name])

    def report(self) -> None:
        print(f"{2 * self.pairs} games")
        for name, parameter in self.parameters.items():
            print(f"{name} = {parameter.value:.1f}")
        for name, leads in self.leads.items():
            if len(leads) > 1:
                mean, error = statistics.mean(leads), 1.96 * statistics.stdev(leads) / math.sqrt(len(leads))
                print(f"{name}: {elo(mean):+.0f} ± {elo(error):.0f} Elo in {2 * len(leads)} games")


def elo(lead: float) -> float:
    """Of a mean lead in a pair of games; linear, which is close enough up to 100 Elo."""
    return lead / 4 * 1600 / math.log(10)


def play_pair(engine: str, limit: str, opening: str, sides: list[Options]) -> int:
    """The first side's wins less its losses."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "opening.epd").write_text(opening + "\n")
        command = ["fastchess", "-rounds", "1", "-repeat", "-openings", "file=opening.epd", "format=epd"]
        command += ["-each", f"cmd={engine}", limit, "option.Hash=2", *ADJUDICATION.split()]
        for number, options in enumerate(sides):
            command += ["-engine", f"name={number}", *(f"option.{k}={v}" for k, v in options.items())]
        output = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    score = re.search(r"Games: 2, Wins: (\d), Losses: (\d)", output.stdout)
    if score is None or "Warning" in output.stdout.partition("Finished game")[0]:
        raise SystemExit(f"fastchess did not play as asked:\n{output.stdout}{output.stderr}")
    return int(score[1]) - int(score[2])


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("engine", type=Path, help="a build with the tune feature")
    parser.add_argument("openings", type=Path, help="an EPD file")
    parser.add_argument("parameters", type=Path, help="lines as `bratec spsa` prints them")
    parser.add_argument("log", type=Path)
    parser.add_argument("--pairs", type=int, default=5000)
    parser.add_argument("--limit", default="nodes=12000", help="as fastchess takes it")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--weigh", action="append", default=[], metavar="NAME=ON,OFF")
    args = parser.parse_args()

    experiment = Experiment(args.parameters.read_text(), args.weigh)
    openings = args.openings.read_text().splitlines()
    with args.log.open("a+", buffering=1) as log, ThreadPoolExecutor(args.jobs) as pool:
        log.seek(0)
        for line in log:
            experiment.record(*json.loads(line))
        running: dict[Future[int], Signs] = {}
        while experiment.pairs < args.pairs:
            while len(running) < min(args.jobs, args.pairs - experiment.pairs):
                signs = experiment.draw_signs()
                sides = [experiment.options(signs, side) for side in (1, -1)]
                engine, opening = str(args.engine.resolve()), random.choice(openings)
                running[pool.submit(play_pair, engine, args.limit, opening, sides)] = signs
            for pair in wait(running, return_when=FIRST_COMPLETED).done:
                result = (running.pop(pair), pair.result())
                print(json.dumps(result), file=log)
                experiment.record(*result)
    experiment.report()


if __name__ == "__main__":
    main()
