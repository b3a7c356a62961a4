"""What the coach may say that a move does by way of tactics, each with the check that python-chess makes of it.

A check gets the board before the move, the board after it, and the named groups of its pattern.
"""

import re
from collections.abc import Callable

import chess
from chess import Board

VALUES = {"pawn": 100, "knight": 320, "bishop": 320, "piece": 320, "rook": 500, "queen": 950, "king": 10_000}
PIECE = r"the (?:king|\w+ on [a-h][1-8])"
SQUARE = r"[a-h][1-8]"
COUNTS = {"a": 1, "the": 1, "two": 2, "three": 3, "four": 4}
SAN = r"(?:[KQRBN]?[a-h]?[1-8]?x?[a-h][1-8](?:=[QRBN])?|O-O(?:-O)?)[+#]?"
LINE = rf"(?P<line>\d+\.+{SAN}(?: (?:\d+\.)?{SAN})*)"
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
    side, ends = board.turn, [after_move(board, move) for move in captures]
    return max([0] + [balance(end, side) - balance(board, side) - winnings(end, square) for end in ends])


def play(start: Board, line: str) -> Board:
    board = start.copy()
    assert re.match(r"\d+\.+", line)[0] == f"{board.fullmove_number}{'.' if board.turn else '...'}", line
    for word in line.split():
        san = re.sub(r"^\d+\.+", "", word)
        assert board.san(board.parse_san(san)) == san, san
        board.push_san(san)
    return board


def balance(board: Board, side: chess.Color) -> int:
    return sum(
        value(board, square) * (1 if it.color == side else -1) for square, it in board.piece_map().items()
    )


def worth(trade: str) -> int:
    def total(words: str) -> int:
        groups = re.findall(r"(\w+) (pawn|knight|bishop|piece|rook|queen)", words)
        return sum((COUNTS.get(count) or int(count)) * VALUES[kind] for count, kind in groups)

    won, _, given = trade.replace("the exchange", "a rook for a piece").partition(" for ")
    return total(won) - total(given)


def can_mate(board: Board, moves: int) -> bool:
    def succeeds(move: chess.Move) -> bool:
        after = after_move(board, move)
        if moves == 1 or not any(after.legal_moves):
            return after.is_checkmate()
        return all(can_mate(after_move(after, reply), moves - 1) for reply in after.legal_moves)

    return any(succeeds(move) for move in sorted(board.legal_moves, key=board.gives_check, reverse=True))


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


@claim(rf"takes the hanging (?P<kind>\w+) on (?P<square>{SQUARE})")
def takes_hanging(before, after, kind, square):
    return takes(before, after, f"the {kind} on {square}") and not after.attackers(
        after.turn, landing(before, after)
    )


@claim("takes <piece>")
def takes(before, after, piece):
    square = find(before, after.turn, piece)
    growth = value(after, square) - value(before, after.peek().from_square)
    return after.peek().to_square == square and value(before, square) + growth > winnings(after, square)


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
@claim("leaves <piece> with no safe square")
def traps(_, after, piece):
    square = find(after, after.turn, piece)
    flights = [move for move in after.legal_moves if move.from_square == square]
    return winnings(passed(after), square) > 100 and all(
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
    mover = after.peek().to_square
    has_two_duties = mover in after.attacks(square) and not duty.endswith(chess.square_name(mover))
    return guards(before, square, duty) and has_two_duties


@claim(f"deflects <defender> from guarding (?P<duty>{PIECE}|{SQUARE})")
def deflects(before, after, defender, duty):
    square, mover = find(after, after.turn, defender), landing(before, after)
    is_disturbed = square in after.attacks(mover) or mover in after.attacks(square) or after.is_check()
    return guards(before, square, duty) and is_disturbed and not duty.endswith(chess.square_name(mover))


@claim("gives (?:a back-rank |a smothered )?mate")
def mates(_, after):
    return after.is_checkmate()


@claim("promotes the pawn")
def promotes(_, after):
    return after.peek().promotion


def passed(board: Board) -> Board:
    assert not board.is_check()
    return after_move(board, chess.Move.null())


def threatened(before: Board, after: Board, piece: str) -> bool:
    square = find(after, after.turn, piece)
    return square in after.attacks(landing(before, after)) and winnings(passed(after), square) > 0


@claim("attacks both <one> and <other>")
def attacks_both(before, after, one, other):
    return threatened(before, after, one) and threatened(before, after, other)


@claim("(?:gains time by attacking|attacks) <piece>")
def attacks(before, after, piece):
    return threatened(before, after, piece)


@claim(rf"threatens mate in (?P<moves>\d+): {LINE}")
def threatens_longer_mate(_, after, moves, line):
    return play(passed(after), line).is_checkmate() and (
        int(moves) > 2 or can_mate(passed(after), int(moves))
    )


@claim(rf"threatens to promote: {LINE}")
def threatens_to_promote(before, after, line):
    return "=" in line and balance(play(passed(after), line), before.turn) > balance(after, before.turn)


@claim(rf"threatens to win (?P<trade>[a-z, ]+?)(?: by an? [a-z ]+)?: {LINE}")
def threatens_to_win(before, after, trade, line):
    return balance(play(passed(after), line), before.turn) - balance(after, before.turn) == worth(trade) > 0
