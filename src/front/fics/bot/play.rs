//! One game: moving, pondering, claims and offers.

use std::mem;
use std::time::{Duration, Instant};

use super::clocks::Clocks;
use super::connection::Trouble;
use super::record::{Change, Evaluation, Record};
use super::thinker::{Answer, Thinker};
use super::{Action, Step, policy, scoresheet};
use crate::chess::{Color, Move, Outcome, Position};
use crate::front::fics::protocol::{Announcement, Board, Offer, Terms};
use crate::notation::CastlingStyle;
use crate::notation::pgn::GameResult;
use crate::search::{Limits, Line};

const FLAG_INTERVAL: Duration = Duration::from_secs(2);
/// How long a move may take while no clock runs, before we ask to abort; after twice that we hang up.
const FIRST_MOVE_PATIENCE: Duration = Duration::from_mins(2);
const UNTIMED_PATIENCE: Duration = Duration::from_mins(30);
const WHISPERED_PLIES: usize = 8;

/// What we have done about the present position. Only a new position or a refusal resets it, so a board
/// that comes twice is answered once.
enum Turn {
    Waiting,
    Pondering(Move),
    Thinking,
    Sent { mv: Move, at: Instant, evaluation: Option<Evaluation>, expected_reply: Option<Move> },
}

pub struct Play {
    pub announcement: Announcement,
    ratings: [Option<u32>; 2],
    record: Record,
    clocks: Clocks,
    turn: Turn,
    /// The moves that the server has refused in this position.
    refused: Vec<Move>,
    last_change: Instant,
    last_complaint: Option<Instant>,
}

impl Play {
    pub fn begin(
        announcement: Announcement,
        ratings: [Option<u32>; 2],
        board: Board,
        thinker: &mut Thinker,
        step: &mut Step,
    ) -> Self {
        let mut play = Self {
            record: start_record(&board, step),
            clocks: Clocks::new(board, &announcement.kind, step.now),
            announcement,
            ratings,
            turn: Turn::Waiting,
            refused: Vec::new(),
            last_change: step.now,
            last_complaint: None,
        };
        let ([white, black], number) = (&play.announcement.pairing.names, play.announcement.pairing.number);
        step.log(format!("Game {number}: {white} against {black}, {}", play.terms()));
        thinker.new_game();
        play.think(thinker, step);
        play
    }

    pub fn opponent(&self) -> &str {
        &self.announcement.pairing.names[!self.color()]
    }

    pub fn terms(&self) -> Terms {
        let board = self.clocks.board();
        let (minutes, increment) = ((board.base.as_secs() / 60) as u32, board.increment.as_secs() as u32);
        Terms { minutes, increment, is_rated: self.announcement.is_rated }
    }

    fn color(&self) -> Color {
        self.clocks.board().our_color
    }

    fn position(&self) -> &Position {
        self.record.game().position()
    }

    pub fn see(&mut self, board: Board, thinker: &mut Thinker, step: &mut Step) {
        let change = self.record.follow(&board, self.clocks.is_timed());
        match change {
            Change::Unrelated => {
                self.save("The server's next board did not follow", GameResult::Unknown, step);
                self.record = start_record(&board, step);
            }
            Change::TakenBack => step.log(format!("Taken back to move {}", board.position.fullmove_number())),
            Change::None | Change::Played(_) => {}
        }
        self.clocks.set(board, step.now);
        if change == Change::None {
            return;
        }
        self.refused.clear();
        (self.last_change, self.last_complaint) = (step.now, None);
        self.claim_draw(step);
        match mem::replace(&mut self.turn, Turn::Waiting) {
            Turn::Sent { mv, at, evaluation, expected_reply } if change == Change::Played(mv) => {
                self.clocks.note_lag(step.now - at);
                self.record.annotate_last_move(evaluation);
                self.ponder(expected_reply, thinker, step);
            }
            Turn::Pondering(reply) if change == Change::Played(reply) && thinker.ponder_hit(step) => {
                self.turn = Turn::Thinking;
            }
            _ => self.think(thinker, step),
        }
    }

    /// Takes the history of a resumed game, which may change what repeats.
    pub fn recall(&mut self, moves: &[String], thinker: &mut Thinker, step: &mut Step) {
        if self.record.prepend(moves) {
            self.claim_draw(step);
            self.think_again(thinker, step);
        }
    }

    /// Starts the search anew, unless our move is on its way.
    pub fn think_again(&mut self, thinker: &mut Thinker, step: &mut Step) {
        if !matches!(self.turn, Turn::Sent { .. }) {
            self.think(thinker, step);
        }
    }

    fn think(&mut self, thinker: &mut Thinker, step: &mut Step) {
        let candidates = self.candidates();
        // The board after mate or stalemate still says that it is our move.
        if self.position().side_to_move() != self.color() || candidates.is_empty() {
            self.turn = Turn::Waiting;
            return thinker.abandon(step);
        }
        let search_moves = if self.refused.is_empty() { Vec::new() } else { candidates };
        self.turn = Turn::Thinking;
        thinker.search(
            self.record.game().clone(),
            Limits { search_moves, ..self.clocks.limits(step.config) },
            step,
        );
    }

    fn candidates(&self) -> Vec<Move> {
        self.position().legal_moves().into_iter().filter(|mv| !self.refused.contains(mv)).collect()
    }

    fn ponder(&mut self, reply: Option<Move>, thinker: &mut Thinker, step: &mut Step) {
        let is_legal = |reply: &Move| self.position().legal_moves().contains(reply);
        let Some(reply) = reply.filter(is_legal).filter(|_| step.config.play.ponder) else { return };
        let mut game = self.record.game().clone();
        game.play(reply);
        if game.outcome().is_none() {
            self.turn = Turn::Pondering(reply);
            thinker.search(game, Limits { ponder: true, ..self.clocks.limits(step.config) }, step);
        }
    }

    pub fn make_move(&mut self, answer: Answer, step: &mut Step) {
        // Any move is better than a loss on time, if the engine's is of no use.
        let candidates = self.candidates();
        let wishes = answer.best.iter().chain(answer.line.iter().filter_map(|line| line.pv.first()));
        let Some(&mv) = wishes.chain(&candidates).find(|mv| candidates.contains(mv)) else { return };
        if answer.best != Some(mv) {
            step.log("The engine gave no legal move");
        }
        let evaluation = answer.line.as_ref().map(|line| Evaluation { score: line.score, depth: line.depth });
        if evaluation.is_some_and(|latest| policy::resigns(latest.score, &self.record, &step.config.play)) {
            step.log("Resigning");
            self.turn = Turn::Waiting;
            return step.send("resign");
        }
        step.send(spell(mv));
        if let Some(line) = answer.line.filter(|_| step.config.play.whisper) {
            step.send(format!("whisper {}", describe(&line, *self.position())));
        }
        self.turn = Turn::Sent { mv, at: step.now, evaluation, expected_reply: answer.expected_reply };
    }

    pub fn try_another_move(&mut self, thinker: &mut Thinker, step: &mut Step) {
        let Turn::Sent { mv, .. } = self.turn else { return };
        step.log(format!("The server refused {}", spell(mv)));
        self.refused.push(mv);
        self.think(thinker, step);
        if self.candidates().is_empty() {
            step.send("resign");
        }
    }

    /// Play goes on meanwhile, since the server may count otherwise.
    fn claim_draw(&self, step: &mut Step) {
        if let Some(outcome @ (Outcome::Repetition | Outcome::FiftyMoves)) = self.record.game().outcome() {
            step.log(format!("Claiming: {outcome}"));
            step.send("draw");
        }
    }

    pub fn answer(&self, offer: Offer, step: &mut Step) {
        let consent = policy::consent(offer, self.opponent(), &self.record, &step.config.offers);
        step.log(format!("{} {offer}", if consent.is_some() { "Accepting" } else { "Declining" }));
        step.send(consent.unwrap_or_else(|| format!("decline {}", self.opponent())));
    }

    pub fn tick(&mut self, thinker: &mut Thinker, step: &mut Step) -> Result<(), Trouble> {
        if self.clocks.is_move_overdue(step.now) {
            thinker.hurry(step);
        }
        let patience =
            if self.position().fullmove_number() == 1 { FIRST_MOVE_PATIENCE } else { UNTIMED_PATIENCE };
        let stalled = if self.clocks.are_running() { Duration::ZERO } else { step.now - self.last_change };
        if stalled >= 2 * patience {
            return Err(Trouble::Passing(format!("left a game in which {} does not move", self.opponent())));
        } else if stalled >= patience {
            self.complain("abort", patience, step);
        } else if self.clocks.has_opponent_flagged(step.now) {
            self.complain("flag", FLAG_INTERVAL, step);
        }
        Ok(())
    }

    fn complain(&mut self, command: &str, interval: Duration, step: &mut Step) {
        if self.last_complaint.is_none_or(|last| step.now - last >= interval) {
            self.last_complaint = Some(step.now);
            step.send(command);
        }
    }

    pub fn save(&self, reason: &str, result: GameResult, step: &mut Step) {
        step.log(format!("Game {}: {result} ({reason})", self.announcement.pairing.number));
        let mut pgn = self.record.to_pgn(self.color());
        scoresheet::write_heading(
            &mut pgn.tags,
            &step.config.host,
            &self.announcement,
            self.ratings,
            &self.clocks,
        );
        scoresheet::write_ending(&mut pgn, reason, result);
        step.act(Action::Save(pgn.into()));
    }
}

/// A record from this board on. If the game began earlier, the server is asked for its moves.
fn start_record(board: &Board, step: &mut Step) -> Record {
    if board.position.fullmove_number() > 1 || board.position.side_to_move() == Color::Black {
        step.send("moves");
    }
    Record::new(board.position)
}

/// As in UCI, but servers want `e7e8=q`.
fn spell(mv: Move) -> String {
    let mut text = mv.uci(CastlingStyle::Standard);
    if mv.promotion().is_some() {
        text.insert(4, '=');
    }
    text
}

fn describe(line: &Line, mut position: Position) -> String {
    let mut text = format!("{} at depth {}:", line.score, line.depth);
    for &mv in line.pv.iter().take(WHISPERED_PLIES) {
        text = format!("{text} {}", position.san(mv));
        position.play(mv);
    }
    text
}
