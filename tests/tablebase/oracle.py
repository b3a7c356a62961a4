"""Answers questions about tablebases with python-chess: a line out for each line in.

gaviota-dtm FOLDER   FEN -> plies to mate, negative for the loser; 0 if drawn or mated
gaviota-index        NAME FEN -> the index, and how many there are
gaviota-entry        SIDE BYTE -> who mates (0 nobody, 1 White, 2 Black, 3 illegal), and the plies
syzygy-index         NAME MEN DIGITS FEN -> the index, and how many there are
"""

import sys
from collections.abc import Callable
from types import ModuleType, SimpleNamespace
from typing import Any

from chess import BLACK, PIECE_TYPES, WHITE, Board, Piece, gaviota, syzygy


def internal_name(module: ModuleType, name: str) -> str:
    """Later versions of python-chess put an underscore before their internals."""
    return name if hasattr(module, name) else f"_{name}"


def internal(module: ModuleType, name: str) -> Any:
    return getattr(module, internal_name(module, name))


def gaviota_dtm(folder: str) -> Callable[[str], str]:
    # The library's own decoding, but once for each byte value rather than for each entry of each block.
    unpack = internal(gaviota, "dtm_unpack")
    decoded = [[unpack(side, byte) for byte in range(256)] for side in (0, 1)]

    def unpack_block(side: int, length: int, block: bytes) -> list[int]:
        return list(map(decoded[side].__getitem__, block[:length]))

    setattr(gaviota, internal_name(gaviota, "egtb_block_unpack"), unpack_block)
    tables = gaviota.PythonTablebase()
    tables.add_directory(folder)
    return lambda fen: str(tables.probe_dtm(Board(fen)))


def gaviota_index(line: str) -> str:
    name, fen = line.split(" ", 1)
    board = Board(fen)
    white, black = (
        [square for kind in reversed(PIECE_TYPES) for square in board.pieces(kind, color)]
        for color in (WHITE, BLACK)
    )
    ending = internal(gaviota, "EGKEY")[name]
    index = ending.pctoi(SimpleNamespace(white_piece_squares=white, black_piece_squares=black))
    return f"{index} {ending.maxindex}"


def gaviota_entry(line: str) -> str:
    side, byte = map(int, line.split())
    entry = internal(gaviota, "dtm_unpack")(side, byte)
    return f"{entry & 7} {entry >> 3}"


def syzygy_index(line: str) -> str:
    name, men, digits, fen = line.split(" ", 3)
    board = Board(fen)
    pieces = [Piece.from_symbol(letter) for letter in men]
    squares = [sq for piece in dict.fromkeys(pieces) for sq in board.pieces(piece.piece_type, piece.color)]
    table = internal(syzygy, "Table")(name)
    groups, weights = [0] * len(men), [0] * len(men)
    leaders, other_pawns = (*map(int, digits), 0x0F)[:2]
    if table.has_pawns:
        table.set_norm_pawn(groups, pieces)
        size = table.calc_factors_pawn(weights, leaders, other_pawns, groups, table.pawn_file(squares))
        return f"{table.encode_pawn(groups, squares, weights)} {size}"
    table.set_norm_piece(groups, pieces)
    size = table.calc_factors_piece(weights, leaders, groups)
    return f"{table.encode_piece(groups, squares, weights)} {size}"


def main() -> None:
    question = sys.argv[1]
    answers = {"gaviota-index": gaviota_index, "gaviota-entry": gaviota_entry, "syzygy-index": syzygy_index}
    answer = gaviota_dtm(sys.argv[2]) if question == "gaviota-dtm" else answers[question]
    for line in sys.stdin.read().splitlines():
        print(answer(line))


if __name__ == "__main__":
    main()
