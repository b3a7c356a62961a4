#!/usr/bin/env python3
"""Measures Bratec's speed as ratios, taking turns with the other side so that both meet the same noise."""

import argparse
import math
import re
import statistics
import subprocess
import time
from pathlib import Path

POSITIONS = (Path(__file__).parent.parent / "tables" / "bench.fen").read_text().splitlines()
MIDDLEGAMES = POSITIONS[:30]
PERFT_CASES = [
    ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", 6),
    ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1", 5),
    ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", 7),
]


class Engine:
    """A UCI engine, read line by line."""

    def __init__(self, path: str, options: dict[str, object]) -> None:
        started = time.perf_counter()
        self.process = subprocess.Popen([path], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.ask("uci", "uciok")
        self.start_seconds = time.perf_counter() - started
        settings = [f"setoption name {name} value {value}" for name, value in options.items()]
        self.ask("\n".join([*settings, "isready"]), "readyok")

    def ask(self, command: str, answer: str) -> str:
        """Sends the command, and returns the output up to the line that starts with the answer."""
        assert self.process.stdin and self.process.stdout
        print(command, file=self.process.stdin, flush=True)
        output = ""
        for line in self.process.stdout:
            output += line
            if line.startswith(answer):
                return output
        raise SystemExit(f"{self.process.args!r} exited")

    def go(self, fen: str, limits: str, answer: str = "bestmove") -> tuple[str, float]:
        """Searches afresh, and returns the output and the seconds taken."""
        self.ask(f"ucinewgame\nposition fen {fen}\nisready", "readyok")
        started = time.perf_counter()
        return self.ask(f"go {limits}", answer), time.perf_counter() - started

    def peak_megabytes(self) -> float:
        return last_number(r"VmHWM:\s+", Path(f"/proc/{self.process.pid}/status").read_text()) / 1024


def last_number(label: str, text: str) -> int:
    return int(re.findall(rf"{label}(\d+)", text)[-1])


def geometric_mean(ratios: list[float]) -> str:
    """With its 95% interval."""
    logs = [math.log(ratio) for ratio in ratios]
    mean, error = statistics.mean(logs), 1.96 * statistics.stdev(logs) / math.sqrt(len(logs))
    return (
        f"geometric mean {math.exp(mean):.2f} ({math.exp(mean - error):.2f} to {math.exp(mean + error):.2f})"
    )


def compare(paths: list[str], searches: list[tuple[str, str]], answer: str, label: str) -> None:
    engines = [Engine(path, {"Hash": 16}) for path in paths]
    nodes, seconds = [0, 0], [0.0, 0.0]
    for fen, limits in searches:
        for index, engine in enumerate(engines):
            output, taken = engine.go(fen, limits, answer)
            nodes[index] += last_number(label, output)
            seconds[index] += taken
    speeds = [count / taken for count, taken in zip(nodes, seconds, strict=True)]
    for path, count, speed in zip(paths, nodes, speeds, strict=True):
        print(f"{path}: {count} nodes, {speed:.0f} a second")
    print(f"ratio {speeds[0] / speeds[1]:.2f}")


def footprint(path: str) -> None:
    starts = [Engine(path, {}).start_seconds for _ in range(20)]
    print(f"start to uciok: median {1000 * statistics.median(starts):.1f} ms, worst {1000 * max(starts):.1f}")
    engine = Engine(path, {"Hash": 256, "Threads": 2})
    engine.go(MIDDLEGAMES[0], "movetime 1000")
    print(f"peak memory: Hash + {engine.peak_megabytes() - 256:.1f} MB")


def speed_up(path: str, options: dict[str, object], seconds: float) -> None:
    """For each position, the depth is the one that a single thread finishes nearest to the time."""
    serial, parallel = Engine(path, {"Hash": 64}), Engine(path, {"Hash": 64, **options})
    rows = []
    for fen in MIDDLEGAMES:
        output, _ = serial.go(fen, f"movetime {round(1300 * seconds)}")
        exact = r"info depth (\d+) .* score \w+ -?\d+ nodes (\d+) .* time (\d+)"
        iterations = {
            int(depth): (int(n), int(ms) / 1000) for depth, n, ms in re.findall(exact, output)[-2::-1]
        }
        depth = min(iterations, key=lambda depth: abs(iterations[depth][1] - seconds))
        output, taken = parallel.go(fen, f"depth {depth}")
        rows.append((*iterations[depth], last_number(" nodes ", output), taken))
    nodes, time_taken, parallel_nodes, parallel_time = (sum(column) for column in zip(*rows, strict=True))
    print(f"one thread took {time_taken / len(rows):.2f} s a position")
    print(f"speed-up {time_taken / parallel_time:.2f} in total time")
    print(geometric_mean([row[1] / row[3] for row in rows]))
    print(
        f"nodes x{parallel_nodes / nodes:.2f}, speed x{parallel_nodes / parallel_time * time_taken / nodes:.2f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["perft", "nps", "threads", "footprint"])
    parser.add_argument("engine")
    parser.add_argument("peer", nargs="?", help="the other engine, for perft and nps")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--seconds", type=float, default=3.0, help="one thread's time to depth")
    parser.add_argument("--option", action="append", default=[], metavar="NAME=VALUE", help="for threads")
    args = parser.parse_args()
    if args.measure == "footprint":
        footprint(args.engine)
    elif args.measure == "threads":
        options = dict(option.split("=", 1) for option in args.option)
        speed_up(args.engine, {"Threads": args.threads, **options}, args.seconds)
    elif args.peer is None:
        parser.error(f"{args.measure} needs a peer")
    elif args.measure == "perft":
        searches = [(fen, f"perft {depth}") for fen, depth in PERFT_CASES]
        compare([args.engine, args.peer], searches, "Nodes searched", "Nodes searched: ")
    else:
        compare([args.engine, args.peer], [(fen, "nodes 200000") for fen in POSITIONS], "bestmove", " nodes ")


if __name__ == "__main__":
    main()
