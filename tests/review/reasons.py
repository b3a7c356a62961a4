"""Replays the claims of a reviewed PGN with python-chess: reasons.py REVIEW.pgn"""

import re
import sys
from collections import Counter

import chess.pgn

VALUES = {"pawn": 100, "knight": 320, "bishop": 320, "rook": 500, "queen": 950, "king": 0}
COUNTS = {"a": 1, "two": 2, "three": 3}
LINE = r"(?P<line>\d+\..*?)(?:\. Better|\.$)"


def play(start: chess.Board, line: str) -> chess.Board:
    board = start.copy(stack=False)
    for word in line.split():
        board.push_san(re.sub(r"^\d+\.+", "", word))
    return board


def balance(board: chess.Board, side: chess.Color) -> int:
    pieces = board.piece_map().values()
    return sum(VALUES[chess.piece_name(p.piece_type)] * (1 if p.color == side else -1) for p in pieces)


def worth(trade: str) -> int:
    won, _, given = trade.partition(" for ")

    def total(words: str) -> int:
        groups = re.findall(r"(\w+) (pawn|knight|bishop|rook|queen)", words)
        return sum((COUNTS.get(count) or int(count)) * VALUES[kind] for count, kind in groups)

    return total(won) - total(given)


def can_mate(board: chess.Board, moves: int) -> bool:
    def succeeds(move: chess.Move) -> bool:
        after = play(board, move.uci())
        if moves == 1 or not any(after.legal_moves):
            return after.is_checkmate()
        return all(can_mate(play(after, reply.uci()), moves - 1) for reply in after.legal_moves)

    return any(succeeds(move) for move in sorted(board.legal_moves, key=board.gives_check, reverse=True))


def check_remark(node: chess.pgn.ChildNode) -> str:
    """Returns the kind of claim."""
    before, after = node.parent.board(), node.board()
    # Versions of python-chess keep a list of comments, or join them.
    text = " ".join(node.comments) if hasattr(node, "comments") else node.comment
    mover = before.turn
    if claim := re.search(r"(?P<verb>Allows|Misses) mate in (?P<moves>\d+): " + LINE, text):
        start, moves = after if claim["verb"] == "Allows" else before, int(claim["moves"])
        end = play(start, claim["line"])
        assert end.is_checkmate() and end.turn != start.turn and len(end.move_stack) < 2 * moves, text
        assert moves > 2 or can_mate(start, moves), text
        return "mate"
    if claim := re.search(r"Loses (?P<trade>.*?) to " + LINE, text):
        assert balance(before, mover) - balance(play(after, claim["line"]), mover) == worth(claim["trade"]), (
            text
        )
        return "loss"
    if claim := re.search(r"Misses (?P<line>.*), which wins (?P<trade>.*)\.", text):
        assert balance(play(before, claim["line"]), mover) - balance(before, mover) == worth(
            claim["trade"]
        ), text
        return "gain"
    if claim := re.search(r"(?P<verb>Lets a pawn promote|Misses a promotion): " + LINE, text):
        end = play(after if claim["verb"].startswith("Lets") else before, claim["line"])
        assert any(move.promotion for move in end.move_stack[::2]), text
        return "promotion"
    if claim := re.search(r"Costs most in .*, after " + LINE, text):
        play(after, claim["line"])
        return "terms"
    assert " a draw by " in text or "no classical term" in text, text
    return "other"


def main() -> None:
    kinds: Counter[str] = Counter()
    with open(sys.argv[1], encoding="utf-8") as file:
        while game := chess.pgn.read_game(file):
            assert not game.errors, game.errors
            for node in game.mainline():
                assert node.eval() is not None
                if node.nags or len(node.parent.variations) > 1:
                    assert node.parent.variations[1].move != node.move
                    kinds[check_remark(node)] += 1
    print(dict(kinds))
    assert all(kinds[kind] for kind in ["mate", "loss", "gain", "terms"])


if __name__ == "__main__":
    main()
