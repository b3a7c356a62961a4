"""What the coach may say that a move does, each with the check that python-chess makes of it.

A check gets the board before the move, the board after it, and the named groups of its pattern.
"""

import re
from collections.abc import Callable

import chess
from chess import Board

VALUES = {"pawn": 100, "knight": 320, "bishop": 320, "piece": 320, "rook": 500, "queen": 950, "king": 10_000}
PIECE = r"the (?:king|\w+ on [a-h][1-8])"
SQUARE = r"[a-h][1-8]"
CLAIMS: dict[str, Callable[..., bool]] = {}


def claim(pattern: str) -> Callable:
    """`<name>` in a pattern stands for a piece."""
    pattern = re.sub(r"(?<!\?P)<(\w+)>", lambda name: f"(?P<{name[1]}>{PIECE})", pattern)
    return lambda check: CLAIMS.setdefault(pattern, check)


def find(board: Board, side: chess.Color, words: str) -> chess.Square:
    if words == "the king":
        return board.king(side)
    _, kind, _, name = words.split()
    square = chess.parse_square(name)
    assert board.piece_at(square) == chess.Piece(chess.PIECE_NAMES.index(kind), side), words
    return square


def value(board: Board, square: chess.Square) -> int:
    return VALUES[chess.piece_name(board.piece_type_at(square))] if board.piece_at(square) else 0


def after_move(board: Board, move: chess.Move) -> Board:
    board = board.copy(stack=False)
    board.push(move)
    return board


def winnings(board: Board, square: chess.Square) -> int:
    """What the side to move gains by the best series of captures on a square."""
    captures = [move for move in board.legal_moves if move.to_square == square and board.is_capture(move)]
    return max([0] + [value(board, square) - winnings(after_move(board, it), square) for it in captures])


def landing(before: Board, after: Board) -> chess.Square:
    """Where the moved piece stands, or in castling the rook."""
    move = after.peek()
    if before.is_castling(move):
        return chess.square(5 if before.is_kingside_castling(move) else 3, chess.square_rank(move.to_square))
    return move.to_square


def sliders_through(board: Board, front: chess.Square, behind: chess.Square) -> chess.SquareSet:
    """The enemies of `front` that attack it, and would attack `behind` without it."""
    enemy, without = not board.color_at(front), board.copy(stack=False)
    without.remove_piece_at(front)
    return board.attackers(enemy, front) & without.attackers(enemy, behind) - board.attackers(enemy, behind)


def pinners(board: Board, front: str, behind: str) -> chess.SquareSet:
    near, far = find(board, board.turn, front), find(board, board.turn, behind)
    assert value(board, far) > value(board, near)
    return sliders_through(board, near, far)


def guards(board: Board, defender: chess.Square, duty: str) -> bool:
    square = find(board, board.color_at(defender), duty) if " " in duty else chess.parse_square(duty)
    return square in board.attacks(defender)


def files(board: Board, side: chess.Color) -> list[int]:
    return [chess.square_file(pawn) for pawn in board.pieces(chess.PAWN, side)]


def pawns_ahead(board: Board, square: chess.Square) -> list[int]:
    """How many files away each enemy pawn in front of a piece is."""
    side, rank = board.color_at(square), chess.square_rank(square)
    ahead = [
        it for it in board.pieces(chess.PAWN, not side) if (chess.square_rank(it) - rank) * (side - 0.5) > 0
    ]
    return [abs(chess.square_file(it) - chess.square_file(square)) for it in ahead]


def color(name: str) -> chess.Color:
    return name == "White"


@claim(rf"takes the hanging (?P<kind>\w+) on (?P<square>{SQUARE})")
def takes_hanging(before, after, kind, square):
    return takes(before, after, f"the {kind} on {square}") and not after.attackers(
        after.turn, landing(before, after)
    )


@claim("takes <piece>")
def takes(before, after, piece):
    square = find(before, after.turn, piece)
    return after.peek().to_square == square and value(before, square) > winnings(after, square)


@claim(rf"forks (?P<pieces>{PIECE}(?:, {PIECE})* and {PIECE})")
def forks(before, after, pieces):
    forker, targets = (
        landing(before, after),
        [find(after, after.turn, it) for it in re.findall(PIECE, pieces)],
    )
    return all(
        target in after.attacks(forker)
        and (value(after, target) > value(after, forker) or not after.attackers(after.turn, target))
        for target in targets
    )


@claim(f"threatens both <piece> and mate on (?P<square>{SQUARE})")
def threatens_both(before, after, piece, square):
    is_attacked = find(after, after.turn, piece) in after.attacks(landing(before, after))
    return is_attacked and threatens_mate(before, after, square)


@claim(f"threatens mate on (?P<square>{SQUARE})")
def threatens_mate(_, after, square):
    passed = after_move(after, chess.Move.null())
    moves = [move for move in passed.legal_moves if move.to_square == chess.parse_square(square)]
    return not after.is_check() and any(after_move(passed, move).is_checkmate() for move in moves)


@claim("traps <piece>")
def traps(_, after, piece):
    square = find(after, after.turn, piece)
    flights = [move for move in after.legal_moves if move.from_square == square]
    return winnings(after_move(after, chess.Move.null()), square) > 0 and all(
        winnings(after_move(after, move), move.to_square) > value(after, move.to_square) for move in flights
    )


@claim("pins <front> to <behind>")
def pins(before, after, front, behind):
    return landing(before, after) in pinners(after, front, behind)


@claim("attacks <front>, pinned to <behind>")
def attacks_pinned(before, after, front, behind):
    return pinners(after, front, behind) and find(after, after.turn, front) in after.attacks(
        landing(before, after)
    )


@claim("uses the pin of <front> to <behind>")
def uses_pin(before, after, front, behind):
    square = landing(before, after)
    parries = chess.SquareSet.between(square, after.king(after.turn)) | {square}
    return pinners(after, front, behind) and after.attacks(find(after, after.turn, front)) & parries


@claim("skewers <front> and <behind>")
def skewers(before, after, front, behind):
    near, far = find(after, after.turn, front), find(after, after.turn, behind)
    return landing(before, after) in sliders_through(after, near, far) and value(after, near) >= value(
        after, far
    )


@claim("opens a discovered attack by <by> on <target>")
def discovers(before, after, by, target):
    slider, square = find(after, before.turn, by), find(after, after.turn, target)
    return square in after.attacks(slider) and after.peek().from_square in chess.SquareSet.between(
        slider, square
    )


@claim("gives discovered check from <by>")
def discovers_check(before, after, by):
    return discovers(before, after, by, "the king")


@claim("gives a discovered double check")
def double_check(_, after):
    return len(after.checkers()) == 2


@claim(rf"removes the (?P<kind>\w+), the defender of (?P<duty>{PIECE}|{SQUARE})")
def removes(before, after, kind, duty):
    return guards(before, find(before, after.turn, f"the {kind} on {after.peek().uci()[2:4]}"), duty)


@claim(f"overloads <defender>, as it must also guard (?P<duty>{PIECE}|{SQUARE})")
def overloads(before, after, defender, duty):
    square = find(after, after.turn, defender)
    return guards(before, square, duty) and after.peek().to_square in after.attacks(square)


@claim(f"deflects <defender> from guarding (?P<duty>{PIECE}|{SQUARE})")
def deflects(before, after, defender, duty):
    return guards(before, find(after, after.turn, defender), duty)


@claim("promotes the pawn")
def promotes(_, after):
    return after.peek().promotion


@claim("leads to a pawn ending")
def pawn_ending(_, after):
    return after.occupied == after.pawns | after.kings


@claim("takes the opposition")
def opposition(before, after):
    kings = after.king(chess.WHITE), after.king(chess.BLACK)
    return (
        pawn_ending(before, after)
        and abs(kings[0] - kings[1]) in (2, 16)
        and chess.square_distance(*kings) == 2
    )


@claim(r"leaves (?P<side>\w+)'s king without pawn cover on the (?P<file>\w)-file")
def open_king(_, after, side, file):
    king, ranks = after.king(color(side)), "23" if color(side) else "76"
    cover = after.pieces(chess.PAWN, color(side)) & {chess.parse_square(file + rank) for rank in ranks}
    return not cover and abs(chess.square_file(king) - chess.FILE_NAMES.index(file)) <= 2


@claim(r"costs (?P<side>\w+) the right to castle")
def castling(_, after, side):
    return after.root().has_castling_rights(color(side)) and not after.has_castling_rights(color(side))


@claim(rf"gives (?P<side>\w+) a passed pawn on (?P<square>{SQUARE})")
def passed_pawn(_, after, side, square):
    return all(files > 1 for files in pawns_ahead(after, find(after, color(side), f"the pawn on {square}")))


@claim(r"gives (?P<side>\w+) a rook on the (?P<rank>seventh|second) rank")
def seventh(_, after, side, rank):
    return after.pieces(chess.ROOK, color(side)) & (chess.BB_RANK_7 if rank == "seventh" else chess.BB_RANK_2)


@claim(rf"gives (?P<side>\w+)'s knight an outpost on (?P<square>{SQUARE})")
def outpost(_, after, side, square):
    knight = find(after, color(side), f"the knight on {square}")
    return after.attackers(color(side), knight) & after.pawns and 1 not in pawns_ahead(after, knight)


@claim(rf"leaves (?P<side>\w+) with an isolated pawn on (?P<square>{SQUARE})")
def isolated(_, after, side, square):
    file = chess.square_file(find(after, color(side), f"the pawn on {square}"))
    return not {file - 1, file + 1} & set(files(after, color(side)))


@claim(r"leaves (?P<side>\w+) with doubled pawns on the (?P<file>\w)-file")
def doubled(_, after, side, file):
    return files(after, color(side)).count(chess.FILE_NAMES.index(file)) > 1


@claim(r"gives (?P<side>\w+) the open (?P<file>\w)-file")
def open_file(_, after, side, file):
    squares = chess.BB_FILES[chess.FILE_NAMES.index(file)]
    rivals = (after.rooks | after.queens) & after.occupied_co[not color(side)]
    return after.pieces(chess.ROOK, color(side)) & squares and not (after.pawns | rivals) & squares


@claim(r"costs (?P<side>\w+) the bishop pair")
def bishop_pair(_, after, side):
    return (
        len(after.root().pieces(chess.BISHOP, color(side)))
        > 1
        >= len(after.pieces(chess.BISHOP, color(side)))
    )


@claim("gains time by attacking <piece>")
def tempo(before, after, piece):
    attacker, target = landing(before, after), find(after, after.turn, piece)
    return target in after.attacks(attacker) and value(after, attacker) < value(after, target)


@claim("develops the (?P<kind>knight|bishop)")
def develops(before, after, kind):
    start = after.peek().from_square
    return find(before, before.turn, f"the {kind} on {chess.square_name(start)}") in chess.SquareSet(
        chess.BB_BACKRANKS
    )


@claim("takes the king out of the centre and brings a rook into play")
def castles(before, after):
    return before.is_castling(after.peek())


@claim(f"stops the threat of mate on (?P<square>{SQUARE})")
def stops_mate(before, after, square):
    is_safe = not any(after_move(after, move).is_checkmate() for move in after.legal_moves)
    return threatens_mate(None, before, square) and is_safe


@claim("meets the threat to <piece>")
def saves(before, after, piece):
    square, move = find(before, before.turn, piece), after.peek()
    now = landing(before, after) if move.from_square == square else square
    return winnings(after_move(before, chess.Move.null()), square) > 0 == winnings(after, now)
