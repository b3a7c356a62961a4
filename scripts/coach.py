#!/usr/bin/env python3
"""Measures the coach against outside judges: its motifs by lichess's tags, marks and puzzles by an engine."""

import argparse
import csv
import json
import math
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import chess.engine
import chess.pgn

MOTIFS = {
    "fork": r"\bforks\b",
    "pin": r"\bpin(s|ned)?\b",
    "skewer": r"\bskewers\b",
    "discoveredAttack": r"\bdiscovered\b",
    "hangingPiece": r"\b(Hangs|hanging)\b",
    "backRankMate": r"\bback-rank mate\b",
}
MATE = 100_000
# As in src/coach/chances.rs.
DECIDED, SPREAD, INACCURACY, MISTAKE = 1_000, 285, 6, 11


def games(path: Path) -> Iterator[chess.pgn.Game]:
    with path.open(encoding="utf-8") as file:
        yield from iter(lambda: chess.pgn.read_game(file), None)


def blunders(arguments: argparse.Namespace) -> None:
    """Writes the first move of each puzzle in a lichess CSV file as a game, to be reviewed."""
    with arguments.file.open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            game = chess.pgn.Game.from_board(chess.Board(row["FEN"]))
            game.headers["Themes"] = row["Themes"]
            game.add_variation(chess.Move.from_uci(row["Moves"].split()[0]))
            print(game, end="\n\n")


def motifs(arguments: argparse.Namespace) -> None:
    """Compares the review of those blunders with their tags. A tag is about what the blunder allows."""
    cases = [
        (game.headers["Themes"].split(), game.end().comment.partition("Misses")[0])
        for game in games(arguments.file)
    ]
    all_tagged = all_found = 0
    for theme, words in MOTIFS.items():
        tagged = sum(theme in themes for themes, _ in cases)
        named = [themes for themes, comment in cases if re.search(words, comment)]
        found = sum(theme in themes for themes in named)
        print(f"{theme}: {found} of {tagged} tagged are named, and {found} of {len(named)} named are tagged")
        all_tagged, all_found = all_tagged + tagged, all_found + found
    print(f"in all: {all_found} of {all_tagged} ({all_found / all_tagged:.0%})")


def chances(score: chess.engine.PovScore, side: chess.Color) -> float:
    centipawns = max(-DECIDED, min(DECIDED, score.pov(side).score(mate_score=MATE)))
    return 100 / (1 + math.exp(-centipawns / SPREAD))


def puzzles(arguments: argparse.Namespace) -> None:
    """Scores every legal move of each puzzle with an engine, and counts those that are judged wrongly."""
    accepted: list[float] = []
    refused: list[float] = []
    limit = chess.engine.Limit(nodes=arguments.nodes)
    with chess.engine.SimpleEngine.popen_uci(arguments.engine) as engine:
        for game in games(arguments.file):
            board, answers = game.board(), [answer.move for answer in game.variations]
            lines = engine.analyse(board, limit, multipv=board.legal_moves.count())
            scores = {line["pv"][0]: chances(line["score"], board.turn) for line in lines}
            # In a decided game a puzzle is about a mate, which winning chances do not show.
            if not lines[0]["score"].is_mate() and max(scores.values()) > 2 * INACCURACY:
                for move, score in scores.items():
                    (accepted if move in answers else refused).append(max(scores.values()) - score)
    print(f"of {len(accepted)} right answers, {sum(loss >= MISTAKE for loss in accepted)} are mistakes")
    print(f"of {len(refused)} wrong answers, {sum(loss < INACCURACY / 2 for loss in refused)} are good moves")


def evaluate(arguments: argparse.Namespace) -> None:
    """Writes games with an engine's evaluation of every position, for `marks`."""
    limit = chess.engine.Limit(nodes=arguments.nodes)
    with chess.engine.SimpleEngine.popen_uci(arguments.engine) as engine:
        for game in games(arguments.file):
            for node in [game, *game.mainline()]:
                node.set_eval(engine.analyse(node.board(), limit, game=game)["score"])
            print(game, end="\n\n", flush=True)


def marks(arguments: argparse.Namespace) -> None:
    """Compares the mistakes and blunders of some reviews with those that follow from such evaluations."""

    def is_mistake(node: chess.pgn.ChildNode) -> bool:
        before, after, mover = node.parent.eval(), node.eval(), not node.turn()
        return bool(before and after and chances(before, mover) - chances(after, mover) >= MISTAKE)

    expected = [is_mistake(node) for game in games(arguments.file) for node in game.mainline()]
    serious = {chess.pgn.NAG_MISTAKE, chess.pgn.NAG_BLUNDER}
    for review in arguments.reviews:
        found = [bool(node.nags & serious) for game in games(review) for node in game.mainline()]
        both = sum(one and other for one, other in zip(expected, found, strict=True))
        score = 2 * both / (sum(found) + sum(expected))
        print(f"{review}: {both} of its {sum(found)} are among the engine's {sum(expected)}; F1 {score:.3f}")


def bare(arguments: argparse.Namespace) -> None:
    """Counts the errors in a file of `review --records` that get only a line, or that and the better move's point."""
    marked: Counter[str] = Counter()
    unexplained: Counter[str] = Counter()
    with arguments.file.open(encoding="utf-8") as file:
        for record in filter(lambda record: record["mark"], map(json.loads, file)):
            marked[record["mark"]] += 1
            unexplained[record["mark"]] += all(
                reason["kind"] == "result" or reason["role"] == "better" for reason in record["reasons"]
            )
    for mark, count in sorted(marked.items()):
        print(f"{mark}: {unexplained[mark]} of {count} ({unexplained[mark] / count:.1%})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    for run in (blunders, motifs, puzzles, evaluate, marks, bare):
        command = commands.add_parser(run.__name__, help=run.__doc__)
        command.add_argument("file", type=Path)
        command.set_defaults(run=run)
        if run in (puzzles, evaluate):
            command.add_argument("engine")
            command.add_argument("--nodes", type=int, default=300_000)
        if run is marks:
            command.add_argument("reviews", type=Path, nargs="+")
    arguments = parser.parse_args()
    arguments.run(arguments)


if __name__ == "__main__":
    main()
