"""What the coach may say that a move does to the position, in the form of `claims.py`."""

import re

import chess
from chess import Board
from claims import (
    COUNTS,
    PIECE,
    SQUARE,
    after_move,
    balance,
    claim,
    find,
    landing,
    passed,
    threatens_mate,
    value,
    winnings,
)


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


def rank(square: chess.Square, side: chess.Color) -> int:
    return chess.square_rank(square) if side else 7 - chess.square_rank(square)


def moves(after: Board, kind: str, to: str | None = None) -> bool:
    """Whether the last move was made by a piece of that kind, and to that square."""
    square = after.peek().to_square
    return after.piece_type_at(square) == chess.PIECE_NAMES.index(kind) and to in (
        None,
        chess.square_name(square),
    )


def scope(board: Board, square: chess.Square) -> int:
    side = board.color_at(square)
    free = board.attacks(square) - board.occupied_co[side]
    return sum(not board.attackers(not side, it) & board.pawns for it in free)


def widening(before: Board, after: Board) -> int:
    return scope(after, landing(before, after)) - scope(before, after.peek().from_square)


def off_centre(square: chess.Square) -> float:
    return abs(chess.square_file(square) - 3.5) + abs(chess.square_rank(square) - 3.5)


def past(board: Board) -> list[Board]:
    """The positions of a line, from the one where it parts from the other."""
    boards = [board.root()]
    for move in board.move_stack:
        boards.append(after_move(boards[-1], move))
    return boards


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
    return not cover and chess.square_name(king)[0] in ("abc" if file in "bc" else "gh")


@claim(r"costs (?P<side>\w+) the right to castle")
def castling(_, after, side):
    has_castled = any(
        it.is_castling(move) and it.turn == color(side)
        for it, move in zip(past(after), after.move_stack, strict=False)
    )
    return after.root().has_castling_rights(color(side)) and not (
        after.has_castling_rights(color(side)) or has_castled
    )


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


@claim("develops the (?P<kind>knight|bishop)")
def develops(before, after, kind):
    start = after.peek().from_square
    return moves(after, kind) and rank(start, before.turn) == 0


@claim("takes the king out of the centre and brings a rook into play")
def castles(before, after):
    return before.is_castling(after.peek())


@claim(f"stops the threat of mate on (?P<square>{SQUARE})")
def stops_mate(before, after, square):
    is_safe = not any(after_move(after, move).is_checkmate() for move in after.legal_moves)
    return threatens_mate(None, before, square) and is_safe and not after.is_check()


@claim("meets the threat to <piece>")
def saves(before, after, piece):
    square, move = find(before, before.turn, piece), after.peek()
    now = landing(before, after) if move.from_square == square else square
    is_put_off = after.is_check() and now == square
    return winnings(passed(before), square) > 0 == winnings(after, now) and not is_put_off


@claim(
    rf"(?P<verb>strikes at the centre pawn|attacks the king's cover|challenges the pawn) on (?P<square>{SQUARE})"
)
def pawn_break(before, after, verb, square):
    pawn = find(after, after.turn, f"the pawn on {square}")
    is_right_pawn = {
        "s": off_centre(pawn) == 1,
        "a": chess.square_distance(pawn, after.king(after.turn)) <= 2,
    }
    return (
        moves(after, "pawn")
        and pawn in after.attacks(landing(before, after))
        and is_right_pawn.get(verb[0], True)
    )


@claim("gains space in the centre")
def space(_, after):
    return moves(after, "pawn") and off_centre(after.peek().to_square) == 1


@claim("weakens the kingside while the king is still in the centre")
def loosens(before, after):
    to, king = ("f3", "g4") if before.turn else ("f6", "g5"), chess.E1 if before.turn else chess.E8
    return any(moves(after, "pawn", square) for square in to) and after.king(before.turn) == king


@claim(r"chases (?P<side>\w+)'s king with checks")
def chases(_, after, side):
    return after.is_check() and sum(it.is_check() and it.turn == color(side) for it in past(after)[1:]) >= 2


@claim(rf"drives (?P<side>\w+)'s king to (?P<square>{SQUARE})")
def drives_king(before, after, side, square):
    return before.is_check() and before.turn == color(side) and moves(after, "king", square)


@claim(rf"brings (?P<pieces>{PIECE}(?:, {PIECE})* and {PIECE}) to bear on (?P<side>\w+)'s king")
def besieges(_, after, pieces, side):
    ring = after.attacks(after.king(color(side)))
    return all(after.attacks(find(after, not color(side), it)) & ring for it in re.findall(PIECE, pieces))


@claim(r"weakens the pawn cover of (?P<side>\w+)'s king")
def weakens(_, after, side):
    def cover(board: Board) -> int:
        king, pawns = board.king(color(side)), board.pieces(chess.PAWN, color(side))
        ahead = [it for it in pawns if 1 <= rank(it, color(side)) - rank(king, color(side)) <= 2]
        return sum(abs(chess.square_file(it) - chess.square_file(king)) <= 1 for it in ahead)

    return cover(after) < cover(after.root())


@claim("(?:brings|takes) the king (?P<way>towards|away from) the centre")
def king_walks(before, after, way):
    change = off_centre(after.king(before.turn)) - off_centre(before.king(before.turn))
    return change < 0 if way == "towards" else change > 0


@claim(f"gets a passed pawn to (?P<square>{SQUARE})")
def pawn_runs(before, after, square):
    return moves(after, "pawn", square) and advances_passed_pawn(before, after)


@claim("advances the passed pawn")
def advances_passed_pawn(_, after):
    return moves(after, "pawn") and all(files > 1 for files in pawns_ahead(after, after.peek().to_square))


@claim(rf"drives the (?P<kind>\w+) back to (?P<square>{SQUARE})")
def drives_back(before, after, kind, square):
    start = after.peek().from_square
    goes_back = rank(after.peek().to_square, before.turn) < rank(start, before.turn)
    return moves(after, kind, square) and goes_back and winnings(passed(before), start) > 0


@claim(f"puts the knight offside on (?P<square>{SQUARE})")
def offside(_, after, square):
    return moves(after, "knight", square) and (square[0] in "ah" or square[1] in "18")


@claim(rf"puts the (?P<kind>\w+) on (?P<square>{SQUARE}), where it has less scope")
def cramps(before, after, kind, square):
    return moves(after, kind, square) and widening(before, after) < 0


@claim(rf"(?:activates|gives) the (?P<kind>\w+) (?:more scope|on (?P<square>{SQUARE}))")
def activates(before, after, kind, square):
    return moves(after, kind, square) and widening(before, after) > 1


@claim(rf"gets the (?P<kind>\w+) into (?P<side>\w+)'s position on (?P<square>{SQUARE})")
def invades(_, after, kind, side, square):
    return moves(after, kind, square) and rank(chess.parse_square(square), color(side)) < 4


@claim("shuts in <bishop>")
def shuts_in(before, after, bishop):
    square = find(after, before.turn, bishop)
    return scope(after, square) <= 1 < scope(before, square)


@claim("opens a line for <piece>")
def frees(before, after, piece):
    square = find(after, before.turn, piece)
    return before.piece_at(square) and scope(after, square) > scope(before, square) + 2


@claim(r"neglects development, with (?P<count>\w+) pieces still at home")
def neglects(before, after, count):
    minors = after.pieces(chess.KNIGHT, before.turn) | after.pieces(chess.BISHOP, before.turn)
    at_home = sum(rank(it, before.turn) == 0 for it in minors)
    return at_home == COUNTS[count] and not before.is_castling(after.peek())


@claim(rf"(?:exchanges off|eliminates) the (?:active )?(?P<kind>\w+) on (?P<square>{SQUARE})")
def exchanges_off(before, after, kind, square):
    return after.peek().to_square == find(before, after.turn, f"the {kind} on {square}")


@claim(rf"gives up the active (?P<kind>\w+) on (?P<square>{SQUARE}) for <other>")
def gives_up(before, after, kind, square, other):
    move = chess.Move(find(before, before.turn, f"the {kind} on {square}"), find(before, after.turn, other))
    return after.peek() == move and winnings(after, move.to_square) > 0


@claim(
    r"exchanges (?P<kind>\w+)s(?: while (?P<ahead>\w+) is ahead in material| and takes the pressure off \w+'s king)?"
)
def exchanges(before, after, kind, ahead):
    square, earlier = after.peek().to_square, past(after)[-3:][0]
    takes_back = len(after.move_stack) > 1 and before.peek().to_square == square
    is_even = takes_back and value(earlier, square) == value(before, square) > 100
    is_named = kind == "piece" or before.piece_type_at(square) == chess.PIECE_NAMES.index(kind)
    return is_even and is_named and (not ahead or balance(after, color(ahead)) > 0)


@claim(r"offers an exchange of (?P<kind>\w+)s")
def offers(before, after, kind):
    return moves(after, kind) and after.attacks(landing(before, after)) & after.pieces(
        chess.PIECE_NAMES.index(kind), after.turn
    )


@claim(r"takes the (?P<kind>\w+) out of danger")
def flees(before, after, kind):
    return moves(after, kind) and winnings(after, landing(before, after)) == 0


@claim("takes the king to a safer square")
def shelters(before, after):
    return before.king(before.turn) != after.king(before.turn)


@claim(rf"blocks the (?P<kind>\w+)'s path to (?P<square>{SQUARE})")
def blocks(before, after, kind, square):
    goal, blocker = chess.parse_square(square), landing(before, after)
    return any(
        blocker in chess.SquareSet.between(piece, goal)
        for piece in after.pieces(chess.PIECE_NAMES.index(kind), after.turn)
        if goal in before.attacks(piece) or kind == "pawn" and abs(goal - piece) == 16
    )


@claim(f"(?:guards|supports) (?P<target>{PIECE}|{SQUARE})")
def guards(before, after, target, striker=None):
    square = find(after, before.turn, target) if " " in target else chess.parse_square(target)

    def count(board: Board, gone: int) -> int:
        return chess.popcount(board.attackers_mask(before.turn, square, board.occupied & ~gone))

    # A guard may stand behind the enemy piece that would go there.
    return any(
        count(after, gone) > count(before, gone) for gone in [0, 0 if striker is None else 1 << striker]
    )
