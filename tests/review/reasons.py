"""Replays every sentence of a review with python-chess. It fails on one that is false or unknown, or that is
just as true of the other line: of the better one for what a move allows, and of its own for what it misses.

Usage: reasons.py RECORDS.jsonl SYZYGY_FOLDER
"""

import json
import re
import sys
from collections import Counter
from functools import partial

import chess.syzygy
import positional
from chess import Board
from claims import (
    CLAIMS,
    LINE,
    PIECE,
    VALUES,
    after_move,
    balance,
    can_mate,
    find,
    play,
    takes,
    value,
    winnings,
    worth,
)

WHICH = r"(?:, which (?P<words>.*))"
RESULTS = {"loss": -1, "draw": 0, "win": 1}


def replay(start: Board, moves: list[dict]) -> list[Board]:
    """The start, and the position after each move."""
    boards = [start]
    for move in moves:
        boards.append(boards[-1].copy())
        boards[-1].push_san(move["san"])
    return boards


def holds(check, board: Board, groups: dict) -> bool:
    before = board.copy()
    before.pop()
    try:
        return bool(check(before, board, **groups))
    except (AssertionError, ValueError):
        return False


class Reader:
    """Follows one comment. `board` is where its moves have led, `side` is whose idea they are, and `rival`
    has the positions of the line that must lack that idea."""

    def __init__(self, game: Board, record: dict, tables: chess.syzygy.Tablebase, seen: Counter):
        self.game, self.record, self.tables, self.seen = game, record, tables, seen
        self.before = game.copy(stack=False)
        self.own = replay(self.before, [record["move"], *record["sequel"]])
        self.best = replay(self.before, record["better"])
        self.after, self.move = self.own[1], self.own[1].peek()
        self.start = self.board = self.before
        self.side, self.mate, self.rival = self.before.turn, None, []

    def read(self, sentence: str) -> None:
        for pattern, check in self.SENTENCES:
            if found := re.fullmatch(pattern, sentence):
                self.seen[check.__name__] += 1
                assert check(self, **found.groupdict()) is not False
                return
        self.rival = self.best[:2]
        self.deeds(sentence[0].lower() + sentence[1:], self.after)

    def begin(self, verb: str | None, line: str | None) -> Board:
        self.start = self.after if verb == "Allows" else self.before
        self.rival = {"Allows": self.best, "Misses": self.own, "Better is": self.own[:2]}.get(verb, [])
        self.side, self.board = self.start.turn, play(self.start, line) if line else self.start
        return self.board

    def deeds(self, words: str, board: Board) -> None:
        if words.startswith("wins "):
            return self.gain(words.removeprefix("wins "))
        for pattern, check in CLAIMS.items():
            if found := re.fullmatch(rf"{pattern}(?: and (?P<rest>(?!the ).*))?", words):
                groups = found.groupdict()
                rest = groups.pop("rest")
                self.seen[check.__name__] += 1
                if check is positional.guards:
                    groups["striker"] = self.striker()
                assert holds(check, board, groups), check.__name__
                if check in (positional.flees, positional.shelters):
                    assert not self.rival or self.escapes(), "no escape"
                else:
                    self.differs(partial(holds, check, groups=groups), board)
                return rest and self.deeds(rest, board)
        raise AssertionError(f"unknown words: {words}")

    def striker(self) -> chess.Square | None:
        """Where the piece stands that would strike first."""
        dangers = [it["line"] for it in self.record["reasons"] if it["role"] in ("threat", "allowed")]
        return next((chess.parse_square(line[0]["uci"][:2]) for line in dangers if line), None)

    def escapes(self) -> bool:
        """The piece that the better move takes away is lost in the own line, or is a king that is safer."""
        square = self.best[1].peek().from_square
        if square == self.before.king(self.before.turn):
            is_hit = "pin" in self.record["text"] or any(it.is_check() for it in self.own[2:5:2])
            return is_hit and not any(it.is_check() for it in self.best[2:5:2])
        for move in self.own[-1].move_stack:
            if move.to_square == square:
                return True
            square = move.to_square if move.from_square == square else square
        return False

    def differs(self, is_true, board: Board) -> None:
        """The other line must lack it at the same ply, and at the earlier turns of that side."""
        for other in self.rival[1 : len(board.move_stack) + 1]:
            if other.turn == board.turn:
                self.seen["against the other line"] += 1
                assert not is_true(other), "true of the other line too"

    def gain(self, trade: str, line: str | None = None) -> None:
        """It counts from before the move, unless a better move that does not draw takes the same piece."""
        self.board = play(self.board, line) if line else self.board
        takes_same = len(self.best) > 1 and self.victims(self.best[1]) == self.victims(self.after) != 0
        is_compared = self.start is self.after or self.rival is self.own
        is_common = is_compared and takes_same or "in return" in trade
        origin = self.after if is_common and "Misses a draw" not in self.record["text"] else self.before
        reached = balance(self.board, self.side)
        assert reached - balance(origin, self.side) == worth(trade) > 0
        later = self.rival[len(self.board.move_stack) :]
        if later and "Misses a draw" not in self.record["text"]:
            self.seen["against the other line"] += 1
            assert any(balance(other, self.side) < reached for other in later), "won in the other line too"

    def victims(self, after: Board) -> chess.Bitboard:
        return self.before.occupied_co[after.turn] & ~after.occupied_co[after.turn]

    def mate_in(self, verb, kind, moves, line, words):
        end, self.mate = self.begin(verb, line), line
        assert end.is_checkmate() and end.turn != self.side and len(line.split()) < 2 * int(moves)
        assert int(moves) > 2 or can_mate(self.start, int(moves))
        if self.record["text"].startswith("No move saves"):
            self.rival = []
        self.differs(Board.is_checkmate, end)
        if words:
            self.deeds(words, end)
        king, checker = end.king(end.turn), end.checkers().pop()
        if kind == "a back-rank ":
            return chess.square_rank(king) == chess.square_rank(checker) == (0 if end.turn else 7)
        return not kind or end.attacks(king).issubset(end.occupied_co[end.turn])

    def draw(self, verb, rule, line):
        end = self.begin(verb, line)
        whole = self.game_after() if verb == "Allows" else self.game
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

    def game_after(self) -> Board:
        game = self.game.copy()
        game.push(self.move)
        return game

    def stalemate(self):
        return self.after.is_stalemate()

    def promotion(self, verb, line):
        end = self.begin(verb, line)
        is_kept = balance(end, self.side) - balance(self.before, self.side) > 0
        return any("=" in word for word in line.split()[::2]) and is_kept

    def hangs(self, piece, line, attacker=None, defender=None):
        end, square = self.begin("Allows", line), find(self.after, self.before.turn, piece)
        assert self.outnumbered(piece, line)
        assert not defender or square in self.before.attacks(self.move.from_square)
        if attacker:
            return value(end, square) == VALUES[attacker] < value(self.after, square)
        return not end.attackers(end.turn, square)

    def outnumbered(self, piece, line):
        end = self.begin("Allows", line)
        self.differs(lambda other: holds(takes, other, {"piece": piece}), end)
        return takes(self.after, end, piece)

    def loses(self, trade, line):
        self.begin("Allows", line)
        self.gain(trade)

    def idea(self, verb, line, words):
        self.deeds(words, self.begin(verb, line))

    def played(self, words):
        self.begin(None, None)
        self.board = self.after
        self.deeds(words, self.after)

    def parried(self, line):
        passed = after_move(self.before, chess.Move.null())
        boards = replay(passed, self.record["reasons"][-1]["line"])
        end, side = boards[-1], self.after.turn
        wins = end.is_checkmate() or balance(end, side) > balance(passed, side)
        return wins and boards[1] == play(passed, line)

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

    def recapture(self, line=None):
        earlier = self.game.copy()
        last, move = earlier.pop(), self.begin(None, line).peek() if line else self.move
        return earlier.is_capture(last) and move.to_square == last.to_square

    def threat(self, side):
        """The first move of what is allowed was there before, and the better line is spared it."""
        threat = next(reason for reason in self.record["reasons"] if reason["role"] == "threat")
        boards = replay(after_move(self.before, chess.Move.null()), threat["line"])
        wins = boards[-1].is_checkmate() or balance(boards[-1], self.after.turn) > balance(
            self.before, self.after.turn
        )
        is_spared = len(self.best) < 3 or self.best[2].peek() != boards[1].peek()
        return (
            wins
            and is_spared
            and boards[1].peek() == self.own[2].peek()
            and self.after.turn == (side == "White")
        )

    def lesser_evil(self, line, trade):
        loss = balance(self.before, self.before.turn) - worth(trade)
        return self.better(line) and any(balance(it, self.before.turn) == loss for it in self.best)

    def answer(self, side, line):
        return self.begin("Allows", line) and self.side == (side == "White")

    def better(self, line):
        return self.move != self.begin(None, line).peek() == self.best[1].peek()

    def best_line(self, line):
        return self.begin(None, line).move_stack[0] == self.move

    def sacrifice(self, kind):
        square = self.move.to_square
        return self.after.piece_type_at(square) == chess.PIECE_NAMES.index(kind) and (
            winnings(self.after, square) > value(self.before, square)
        )

    def result(self, before, after):
        for board, word, sign in [(self.game, before, 1), (self.game_after(), after, -1)]:
            if (wdl := self.tables.get_wdl(board)) is not None and not self.past_matters(board):
                self.seen["result by the tablebases"] += 1
                assert sign * int(wdl / 2) == RESULTS[word]

    def past_matters(self, board: Board) -> bool:
        """The tablebases know of no earlier positions, nor of the halfmove clock."""
        earlier = board.copy()
        while earlier.halfmove_clock and earlier.move_stack and not earlier.is_repetition(2):
            earlier.pop()
        return earlier.is_repetition(2) or board.halfmove_clock + abs(self.tables.probe_dtz(board)) >= 100

    def unclaimed(self):
        return self.game_after().is_repetition() or self.game_after().is_fifty_moves()

    def opinion(self):
        """The search's judgement, about which the board has nothing to say."""

    SENTENCES = (
        (r"The only good move|No move saves the game|Probably turns a \w+ into a \w+", opinion),
        (r"Nobody claims the draw by .*, and the game goes on", unclaimed),
        (r"(?:Ignores|Does not meet) (?P<side>\w+)'s threat", threat),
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
        (r"It takes back", recapture),
        (r"It (?P<words>.*)", played),
        (rf"That meets the threat of {LINE}", parried),
        (rf"Better is {LINE}, which loses only (?P<trade>.*)", lesser_evil),
        (rf"(?P<verb>Allows|Misses|Better is) {LINE}{WHICH}", idea),
        (rf"Then {LINE} (?P<words>.*)", then),
        (rf"{LINE} (?P<words>.*)", move_does),
        (rf"(?P<side>White|Black) can answer {LINE}", answer),
        (rf"(?:Better is|The engine prefers) {LINE}", better),
        (rf"The line goes on {LINE}", best_line),
        (r"A sound sacrifice of the (?P<kind>\w+)", sacrifice),
    )


def main() -> None:
    seen, false = Counter(), 0
    with open(sys.argv[1], encoding="utf-8") as file, chess.syzygy.open_tablebase(sys.argv[2]) as tables:
        for record in map(json.loads, file):
            if record["ply"] == 1:
                game = Board(record["fen"], chess960=True)
                game.chess960 = game.has_chess960_castling_rights()
            if record["text"]:
                seen["comments"] += 1
                reader = Reader(game, record, tables, seen)
                try:
                    for sentence in re.split(r"\. ", record["text"].removesuffix(".")):
                        reader.read(sentence)
                except (AssertionError, ValueError) as error:
                    false += 1
                    print(
                        record["fen"], record["move"]["san"], record["text"], f"FAILS AT '{sentence}' {error}"
                    )
            game.push_san(record["move"]["san"])
    print(f"{false} false; {dict(seen.most_common())}")
    assert not false and all(
        seen[kind] for kind in ["mate_in", "hangs", "forks", "gain", "against the other line"]
    )


if __name__ == "__main__":
    main()
