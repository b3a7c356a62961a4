"""Replays every sentence of a review with python-chess, and fails on one that is false or unknown.

Usage: reasons.py REVIEW.pgn SYZYGY_FOLDER
"""

import re
import sys
from collections import Counter

import chess.pgn
import chess.syzygy
from chess import Board
from claims import CLAIMS, PIECE, VALUES, after_move, find, takes, value, winnings

COUNTS = {"a": 1, "the": 1, "two": 2, "three": 3}
SAN = r"(?:[KQRBN]?[a-h]?[1-8]?x?[a-h][1-8](?:=[QRBN])?|O-O(?:-O)?)[+#]?"
LINE = rf"(?P<line>\d+\.+{SAN}(?: (?:\d+\.)?{SAN})*)"
WHICH = r"(?:, which (?P<words>.*))"
RESULTS = {"loss": -1, "draw": 0, "win": 1}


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


class Reader:
    """Follows one comment. `board` is where its moves have led, and `side` is whose idea they are."""

    def __init__(self, node: chess.pgn.ChildNode, tables: chess.syzygy.Tablebase, seen: Counter):
        self.node, self.tables, self.seen = node, tables, seen
        self.before = node.parent.board().copy(stack=False)
        self.after = after_move(self.before, node.move)
        self.start = self.board = self.before
        self.side, self.mate = self.before.turn, None

    def read(self, sentence: str) -> None:
        for pattern, check in self.SENTENCES:
            if found := re.fullmatch(pattern, sentence):
                self.seen[check.__name__] += 1
                assert check(self, **found.groupdict()) is not False
                return
        self.deeds(sentence[0].lower() + sentence[1:], self.after)

    def begin(self, verb: str | None, line: str | None) -> Board:
        self.start = self.after if verb == "Allows" else self.before
        self.side, self.board = self.start.turn, play(self.start, line) if line else self.start
        return self.board

    def deeds(self, words: str, board: Board) -> None:
        before = board.copy()
        before.pop()
        if words.startswith("wins "):
            return self.gain(words.removeprefix("wins "))
        for pattern, check in CLAIMS.items():
            if found := re.fullmatch(rf"{pattern}(?: and (?P<rest>(?!the ).*))?", words):
                groups = found.groupdict()
                rest = groups.pop("rest")
                self.seen[check.__name__] += 1
                assert check(before, board, **groups), check.__name__
                return rest and self.deeds(rest, board)
        raise AssertionError(f"unknown words: {words}")

    def gain(self, trade: str, line: str | None = None) -> None:
        """It counts from before the move, unless a better move that does not draw takes the same piece."""
        self.board = play(self.board, line) if line else self.board
        others = [child.move.to_square for child in self.node.parent.variations[1:]]
        is_common = self.start is self.after and self.node.move.to_square in others or "in return" in trade
        origin = self.after if is_common and "Misses a draw" not in self.node.comment else self.before
        assert balance(self.board, self.side) - balance(origin, self.side) == worth(trade) > 0

    def mate_in(self, verb, kind, moves, line, words):
        end, self.mate = self.begin(verb, line), line
        assert end.is_checkmate() and end.turn != self.side and len(line.split()) < 2 * int(moves)
        assert int(moves) > 2 or can_mate(self.start, int(moves))
        if words:
            self.deeds(words, end)
        king, checker = end.king(end.turn), end.checkers().pop()
        if kind == "a back-rank ":
            return chess.square_rank(king) == chess.square_rank(checker) == (0 if end.turn else 7)
        return not kind or end.attacks(king).issubset(end.occupied_co[end.turn])

    def draw(self, verb, rule, line):
        end = self.begin(verb, line)
        whole = (self.node if verb == "Allows" else self.node.parent).board()
        whole = play(whole, line) if line else whole
        if rule == "perpetual check":
            return end.is_repetition(2) and all(word.endswith("+") for word in line.split()[2::2])
        is_drawn = {
            "stalemate": whole.is_stalemate,
            "insufficient material": whole.is_insufficient_material,
            "the fifty-move rule": whole.is_fifty_moves,
            "repetition": whole.is_repetition,
        }
        return is_drawn[rule]()

    def stalemate(self):
        return self.after.is_stalemate()

    def promotion(self, verb, line):
        end = self.begin(verb, line)
        is_kept = balance(end, self.side) - balance(self.before, self.side) > 0
        return any("=" in word for word in line.split()[::2]) and is_kept

    def hangs(self, piece, line, attacker=None, defender=None):
        end, square = self.begin("Allows", line), find(self.after, self.before.turn, piece)
        assert takes(self.after, end, piece)
        assert not defender or square in self.before.attacks(self.node.move.from_square)
        if attacker:
            return value(end, square) == VALUES[attacker] < value(self.after, square)
        return not end.attackers(end.turn, square)

    def outnumbered(self, piece, line):
        return takes(self.after, self.begin("Allows", line), piece)

    def loses(self, trade, line):
        self.begin("Allows", line)
        self.gain(trade)

    def idea(self, verb, line, words):
        self.deeds(words, self.begin(verb, line))

    def then(self, line, words):
        self.board = play(self.board, line)
        self.deeds(words, self.board)

    def move_does(self, line, words):
        """A move of the mating line, or else the start of an idea that was played."""
        if not self.mate:
            return self.idea(None, line, words)
        board, number = self.start.copy(), int(line.partition(".")[0])
        for word in self.mate.split()[: 2 * (number - board.fullmove_number) + 1]:
            board.push_san(re.sub(r"^\d+\.+", "", word))
        self.deeds(words, board)

    def recapture(self, line):
        last = self.node.parent
        return (
            last.parent.board().is_capture(last.move)
            and self.begin(None, line).peek().to_square == last.move.to_square
        )

    def answer(self, side, line):
        return self.begin("Allows", line) and self.side == (side == "White")

    def better(self, line):
        return self.begin(None, line).peek() != self.node.move

    def best_line(self, line):
        return self.begin(None, line).move_stack[0] == self.node.move

    def sacrifice(self, kind):
        square = self.node.move.to_square
        return self.after.piece_type_at(square) == chess.PIECE_NAMES.index(kind) and (
            winnings(self.after, square) > value(self.before, square)
        )

    def result(self, before, after):
        for node, word, sign in [(self.node.parent, before, 1), (self.node, after, -1)]:
            board = node.board()
            if (wdl := self.tables.get_wdl(board)) is not None and not self.past_matters(board):
                self.seen["result by the tablebases"] += 1
                assert sign * int(wdl / 2) == RESULTS[word]

    def past_matters(self, board: Board) -> bool:
        """The tablebases know of no repetition in hand, nor of the halfmove clock."""
        earlier = board.copy()
        while earlier.halfmove_clock and earlier.move_stack and not earlier.is_repetition(2):
            earlier.pop()
        return earlier.is_repetition(2) or board.halfmove_clock + abs(self.tables.probe_dtz(board)) >= 100

    def opinion(self):
        """The search's judgement, about which the board has nothing to say."""

    SENTENCES = (
        (
            r"Inaccuracy|Mistake|Blunder|The only good move|No move saves the game|This move costs most",
            opinion,
        ),
        (r"Probably turns a \w+ into a \w+|From move \d+ to move \d+, .* without one big error", opinion),
        (r"Turns a (?P<before>\w+) into a (?P<after>\w+)", result),
        (
            rf"(?P<verb>\w+) (?P<kind>a back-rank |a smothered )?mate in (?P<moves>\d+): {LINE}{WHICH}?",
            mate_in,
        ),
        (rf"(?P<verb>\w+) a draw by (?P<rule>[a-z -]+)(?:: {LINE})?", draw),
        (r"Gives stalemate", stalemate),
        (rf"(?P<verb>\w+) a promotion: {LINE}", promotion),
        (rf"Hangs (?P<piece>{PIECE})(?: to a (?P<attacker>\w+))?: {LINE}", hangs),
        (rf"Leaves (?P<piece>{PIECE}) hanging(?: to a (?P<attacker>\w+))?: {LINE}", hangs),
        (rf"Moves the (?P<defender>defender) and leaves (?P<piece>{PIECE}) hanging: {LINE}", hangs),
        (rf"Leaves (?P<piece>{PIECE}) with too few defenders: {LINE}", outnumbered),
        (rf"Loses (?P<trade>.*) to {LINE}", loses),
        (rf"(?:That|In all, that) (?:costs|wins) (?P<trade>[^:]*)(?:: {LINE})?", gain),
        (rf"Misses the recapture {LINE}", recapture),
        (rf"(?P<verb>Allows|Misses) {LINE}{WHICH}", idea),
        (rf"Then {LINE} (?P<words>.*)", then),
        (rf"{LINE} (?P<words>.*)", move_does),
        (rf"(?P<side>White|Black) can (?:now )?answer {LINE}", answer),
        (rf"Better is {LINE}", better),
        (rf"The best line is {LINE}", best_line),
        (r"A sound sacrifice of the (?P<kind>\w+)", sacrifice),
    )


def main() -> None:
    seen, false = Counter(), 0
    with open(sys.argv[1], encoding="utf-8") as file, chess.syzygy.open_tablebase(sys.argv[2]) as tables:
        while game := chess.pgn.read_game(file):
            assert not game.errors, game.errors
            for node in game.mainline():
                assert node.eval() is not None
                text = re.sub(r"\[%.*?]", "", node.comment).strip()
                assert text or not node.nags
                if not text:
                    continue
                seen["comments"] += 1
                reader = Reader(node, tables, seen)
                try:
                    for sentence in re.split(r"\. ", text.removesuffix(".")):
                        reader.read(sentence)
                except (AssertionError, ValueError) as error:
                    false += 1
                    print(f"{reader.before.fen()} {node.san()} {text} FAILS AT '{sentence}' {error}")
    print(f"{false} false; {dict(seen.most_common())}")
    assert not false and all(seen[kind] for kind in ["mate_in", "hangs", "forks", "gain"])


if __name__ == "__main__":
    main()
