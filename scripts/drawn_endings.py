"""Searches seeded drawn endings of three and four men without tablebases. None may be shown as won."""

import argparse
import itertools
import sys
from pathlib import Path

from chess import engine, syzygy
from endings import random_endings

PAWN = 100
WON = 2 * PAWN


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--engine", default="target/release/bratec")
    parser.add_argument("--syzygy", type=Path, required=True, help="the tables that tell what is drawn")
    parser.add_argument("--positions", type=int, default=2000)
    parser.add_argument("--nodes", type=int, default=2_000_000)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()

    advantages = []
    with (
        engine.SimpleEngine.popen_uci(arguments.engine) as bratec,
        syzygy.open_tablebase(str(arguments.syzygy)) as tables,
    ):
        for board in itertools.islice(random_endings(tables, arguments.seed, wdl=0), arguments.positions):
            score = bratec.analyse(board, engine.Limit(nodes=arguments.nodes), game=object())["score"]
            advantages.append(abs(score.relative.score(mate_score=32000)))
            if advantages[-1] >= PAWN:
                print(f"{board.fen()}: {score.relative}", flush=True)
    pawns, wins = (sum(advantage >= least for advantage in advantages) for least in (PAWN, WON))
    print(f"Of {len(advantages)} drawn endings, {pawns} show a pawn or more, and {wins} two or more")
    return 1 if wins else 0


if __name__ == "__main__":
    sys.exit(main())
