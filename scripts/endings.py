"""Plays seeded won endings of three and four men against Stockfish, which has Syzygy tables.

Every game must end in mate. With Gaviota tables, every move must also be a quickest one by python-chess.
"""

import argparse
import itertools
import random
import sys
from collections.abc import Iterator
from pathlib import Path

from chess import BLACK, SQUARES, WHITE, Board, Piece, engine, gaviota, syzygy


def random_endings(tables: syzygy.Tablebase, seed: int, wdl: int) -> Iterator[Board]:
    """From each ending in turn, a position with this result for the side to move, if it yields one."""
    rng = random.Random(seed)
    for name in itertools.cycle(sorted(syzygy.tablenames(piece_count=4))):
        for _ in range(30):
            white, black = rng.sample(name.split("v"), 2)
            men = [Piece.from_symbol(letter) for letter in white + black.lower()]
            board = Board.empty()
            board.set_piece_map(dict(zip(rng.sample(SQUARES, len(men)), men, strict=True)))
            board.turn = rng.choice([WHITE, BLACK])
            if board.is_valid() and tables.probe_wdl(board) == wdl:
                yield board
                break


def play(
    board: Board,
    players: dict[bool, engine.SimpleEngine],
    nodes: int,
    distances: gaviota.PythonTablebase | None,
) -> str | None:
    """Plays the game out, and tells what went wrong, if anything."""
    winner, game = board.turn, object()
    while not (board.is_game_over() or board.is_repetition() or board.is_fifty_moves()):
        plies = distances.probe_dtm(board) if distances and board.turn == winner else None
        result = players[board.turn].play(board, engine.Limit(nodes=nodes), game=game, info=engine.INFO_SCORE)
        assert result.move
        board.push(result.move)
        if distances and plies:
            if result.info["score"].relative != engine.Mate((plies + 1) // 2):
                return f"the score is {result.info['score'].relative} with mate in {plies} plies"
            if distances.probe_dtm(board) != 1 - plies:
                return f"{result.move} is not the quickest mate"
    return None if board.is_checkmate() and board.turn != winner else "not won"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--engine", default="target/release/bratec")
    parser.add_argument("--stockfish", default="stockfish")
    parser.add_argument(
        "--syzygy", type=Path, required=True, help="tables for Stockfish, and by default for Bratec"
    )
    parser.add_argument("--gaviota", type=Path, help="give Bratec these tables instead")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--nodes", type=int, default=1000, help="for each move of either side")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()

    with (
        engine.SimpleEngine.popen_uci(arguments.engine) as bratec,
        engine.SimpleEngine.popen_uci(arguments.stockfish) as stockfish,
        syzygy.open_tablebase(str(arguments.syzygy)) as results,
    ):
        stockfish.configure({"SyzygyPath": str(arguments.syzygy), "Hash": 1})
        distances = None
        if arguments.gaviota:
            bratec.configure({"GaviotaTbPath": str(arguments.gaviota)})
            distances = gaviota.PythonTablebase()
            distances.add_directory(str(arguments.gaviota))
        else:
            bratec.configure({"SyzygyPath": str(arguments.syzygy)})

        failures = plies = 0
        for board in itertools.islice(random_endings(results, arguments.seed, wdl=2), arguments.games):
            fault = play(board, {board.turn: bratec, not board.turn: stockfish}, arguments.nodes, distances)
            plies += len(board.move_stack)
            if fault:
                failures += 1
                print(f"{board.root().fen()}: {fault} after {board.root().variation_san(board.move_stack)}")
    print(
        f"{arguments.games - failures} of {arguments.games} won, in {plies / arguments.games:.1f} plies on average"
    )
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
