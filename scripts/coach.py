#!/usr/bin/env python3
"""Measures the coach against outside judges: its motifs by lichess's tags, and its puzzles by an engine."""

import argparse
import csv
import re
import sys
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
PAWN = 100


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


def puzzles(arguments: argparse.Namespace) -> None:
    """Counts the puzzles whose first move is an engine's best, and a pawn or more ahead of its second."""
    sound = total = 0
    with chess.engine.SimpleEngine.popen_uci(arguments.engine) as engine:
        for game in games(arguments.file):
            lines = engine.analyse(game.board(), chess.engine.Limit(nodes=arguments.nodes), multipv=2)
            best, second = (line["score"].relative.score(mate_score=MATE) for line in lines)
            is_sound = lines[0]["pv"][0] == game.variations[0].move and best - second >= PAWN
            if not is_sound:
                print(game.headers["FEN"], game.variations[0].san(), best, second, file=sys.stderr)
            sound, total = sound + is_sound, total + 1
    print(f"{sound} of {total} ({sound / total:.0%})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    for run in (blunders, motifs, puzzles):
        command = commands.add_parser(run.__name__, help=run.__doc__)
        command.add_argument("file", type=Path)
        command.set_defaults(run=run)
        if run is puzzles:
            command.add_argument("engine")
            command.add_argument("--nodes", type=int, default=300_000)
    arguments = parser.parse_args()
    arguments.run(arguments)


if __name__ == "__main__":
    main()
