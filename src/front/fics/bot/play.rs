//! One game: moving, pondering, claims and offers.

use std::mem;
use std::time::{Duration, Instant};

use super::clocks::ServerClocks;
use super::connection::ConnectionError;
use super::engine::{EngineState, SearchResult};
use super::record::{Change, EngineScore, GameRecord};
use super::{Action, Context, policy, scoresheet};
use crate::chess::{Color, Move, Outcome, Position};
use crate::front::fics::protocol::{Board, GameStart, Offer, Terms};
use crate::notation::CastlingStyle;
use crate::notation::pgn::GameResult;
use crate::search::{Limits, Line};

const FLAG_INTERVAL: Duration = Duration::from_secs(2);
/// How long a move may take while no clock runs, before we ask to abort; after twice that we hang up.
const FIRST_MOVE_TIMEOUT: Duration = Duration::from_mins(2);
const UNTIMED_TIMEOUT: Duration = Duration::from_mins(30);
const WHISPERED_PLIES: usize = 8;

/// What we have done about the present position. Only a new position or a refusal resets it, so a board
/// that comes twice is answered once.
enum TurnState {
    Waiting,
    Pondering(Move),
    Thinking,
    Sent { mv: Move, at: Instant, evaluation: Option<EngineScore>, ponder_move: Option<Move> },
}

pub struct Play {
    pub announcement: GameStart,
    /// Whether the server forfeits whoever loses the link, rather than adjourning.
    pub disconnection_forfeits: bool,
    ratings: [Option<u32>; 2],
    record: GameRecord,
    clocks: ServerClocks,
    turn: TurnState,
    /// The moves that the server has refused in this position.
    refused: Vec<Move>,
    last_change: Instant,
    last_complaint: Option<Instant>,
}

impl Play {
    pub fn begin(
        announcement: GameStart,
        ratings: [Option<u32>; 2],
        board: Board,
        engine: &mut EngineState,
        context: &mut Context,
    ) -> Self {
        let mut play = Self {
            record: start_record(&board, context),
            clocks: ServerClocks::new(board, &announcement.kind, context.now),
            announcement,
            disconnection_forfeits: false,
            ratings,
            turn: TurnState::Waiting,
            refused: Vec::new(),
            last_change: context.now,
            last_complaint: None,
        };
        let ([white, black], number) = (&play.announcement.pairing.names, play.announcement.pairing.number);
        context.log(format!("Game {number}: {white} against {black}, {}", play.terms()));
        if let Some(greeting) = &context.config.greeting
            && !greeting.trim().is_empty()
            && play.position().fullmove_number() == 1
        {
            context.send(format!("say {}", greeting.replace("{opponent}", play.opponent())));
        }
        engine.new_game();
        play.think(engine, context);
        play
    }

    pub fn opponent(&self) -> &str {
        &self.announcement.pairing.names[!self.color()]
    }

    pub fn terms(&self) -> Terms {
        self.clocks.board().terms(self.announcement.is_rated)
    }

    fn color(&self) -> Color {
        self.clocks.board().our_color
    }

    fn position(&self) -> &Position {
        self.record.game().position()
    }

    pub fn see(&mut self, board: Board, engine: &mut EngineState, context: &mut Context) {
        let change = self.record.follow(&board, self.clocks.is_timed());
        match change {
            Change::Unrelated => {
                self.save("The server's next board did not follow", GameResult::Unknown, context);
                self.record = start_record(&board, context);
            }
            Change::TakenBack => {
                context.log(format!("Taken back to move {}", board.position.fullmove_number()))
            }
            Change::None | Change::Played(_) => {}
        }
        self.clocks.set(board, context.now);
        if change == Change::None {
            return;
        }
        self.refused.clear();
        (self.last_change, self.last_complaint) = (context.now, None);
        self.claim_draw(context);
        match mem::replace(&mut self.turn, TurnState::Waiting) {
            TurnState::Sent { mv, at, evaluation, ponder_move } if change == Change::Played(mv) => {
                self.clocks.note_lag(context.now - at);
                self.record.annotate_last_move(evaluation);
                self.ponder(ponder_move, engine, context);
            }
            TurnState::Pondering(reply) if change == Change::Played(reply) && engine.ponder_hit(context) => {
                self.turn = TurnState::Thinking;
            }
            _ => self.think(engine, context),
        }
    }

    /// Takes the history of a resumed game, which may change what repeats.
    pub fn recall(&mut self, moves: &[String], engine: &mut EngineState, context: &mut Context) {
        if self.record.prepend(moves) {
            self.claim_draw(context);
            self.think_again(engine, context);
        }
    }

    /// Starts the search anew, unless our move is on its way.
    pub fn think_again(&mut self, engine: &mut EngineState, context: &mut Context) {
        if !matches!(self.turn, TurnState::Sent { .. }) {
            self.think(engine, context);
        }
    }

    fn think(&mut self, engine: &mut EngineState, context: &mut Context) {
        let candidates = self.candidates();
        // The board after mate or stalemate still says that it is our move.
        if self.position().side_to_move() != self.color() || candidates.is_empty() {
            self.turn = TurnState::Waiting;
            return engine.abandon(context);
        }
        let search_moves = if self.refused.is_empty() { Vec::new() } else { candidates };
        self.turn = TurnState::Thinking;
        engine.search(
            self.record.game().clone(),
            Limits { search_moves, ..self.clocks.limits(context.config) },
            context,
        );
    }

    fn candidates(&self) -> Vec<Move> {
        self.position().legal_moves().into_iter().filter(|mv| !self.refused.contains(mv)).collect()
    }

    fn ponder(&mut self, reply: Option<Move>, engine: &mut EngineState, context: &mut Context) {
        let is_legal = |reply: &Move| self.position().legal_moves().contains(reply);
        let Some(reply) = reply.filter(is_legal).filter(|_| context.config.play.ponder) else { return };
        let mut game = self.record.game().clone();
        game.play(reply);
        if game.outcome().is_none() {
            self.turn = TurnState::Pondering(reply);
            engine.search(game, Limits { ponder: true, ..self.clocks.limits(context.config) }, context);
        }
    }

    pub fn make_move(&mut self, answer: SearchResult, context: &mut Context) {
        // Any move is better than a loss on time, if the engine's is of no use.
        let candidates = self.candidates();
        let wishes = answer.best.iter().chain(answer.line.iter().filter_map(|line| line.pv.first()));
        let Some(&mv) = wishes.chain(&candidates).find(|mv| candidates.contains(mv)) else { return };
        if answer.best != Some(mv) {
            context.log("The engine gave no legal move");
        }
        let evaluation =
            answer.line.as_ref().map(|line| EngineScore { score: line.score, depth: line.depth });
        if evaluation.is_some_and(|latest| policy::resigns(latest.score, &self.record, &context.config.play))
        {
            context.log("Resigning");
            self.turn = TurnState::Waiting;
            return context.send("resign");
        }
        context.send(spell(mv));
        if let Some(line) = answer.line.filter(|_| context.config.play.whisper) {
            context.send(format!("whisper {}", describe(&line, *self.position())));
        }
        self.turn = TurnState::Sent { mv, at: context.now, evaluation, ponder_move: answer.ponder_move };
    }

    pub fn try_another_move(&mut self, engine: &mut EngineState, context: &mut Context) {
        let TurnState::Sent { mv, .. } = self.turn else { return };
        context.log(format!("The server refused {}", spell(mv)));
        self.refused.push(mv);
        self.think(engine, context);
        if self.candidates().is_empty() {
            context.send("resign");
        }
    }

    /// Play goes on meanwhile, since the server may count otherwise.
    fn claim_draw(&self, context: &mut Context) {
        if let Some(outcome @ (Outcome::Repetition | Outcome::FiftyMoves)) = self.record.game().outcome() {
            context.log(format!("Claiming: {outcome}"));
            context.send("draw");
        }
    }

    pub fn answer(&self, offer: Offer, context: &mut Context) {
        let consent = policy::consent(offer, self.opponent(), &self.record, &context.config.offers);
        context.log(format!("{} {offer}", if consent.is_some() { "Accepting" } else { "Declining" }));
        context.send(consent.unwrap_or_else(|| format!("decline {}", self.opponent())));
    }

    pub fn tick(&mut self, engine: &mut EngineState, context: &mut Context) -> Result<(), ConnectionError> {
        if self.clocks.is_move_overdue(context.now) {
            engine.hurry(context);
        }
        let timeout =
            if self.position().fullmove_number() == 1 { FIRST_MOVE_TIMEOUT } else { UNTIMED_TIMEOUT };
        let stalled = if self.clocks.are_running() { Duration::ZERO } else { context.now - self.last_change };
        if stalled >= 2 * timeout {
            return Err(ConnectionError::Transient(format!(
                "left a game in which {} does not move",
                self.opponent()
            )));
        } else if stalled >= timeout {
            self.complain("abort", timeout, context);
        } else if self.clocks.has_opponent_flagged(context.now) {
            self.complain("flag", FLAG_INTERVAL, context);
        }
        Ok(())
    }

    fn complain(&mut self, command: &str, interval: Duration, context: &mut Context) {
        if self.last_complaint.is_none_or(|last| context.now - last >= interval) {
            self.last_complaint = Some(context.now);
            context.send(command);
        }
    }

    /// The reason and the result to record if we leave before the server has given its own.
    pub fn ending_on_leaving(&self, cause: &str) -> (String, GameResult) {
        match self.record.game().outcome() {
            Some(outcome) if self.position().legal_moves().is_empty() => {
                (outcome.to_string(), outcome.into())
            }
            // Until both sides have moved the game is aborted.
            _ if self.disconnection_forfeits && self.position().fullmove_number() > 1 => {
                let name = &self.announcement.pairing.names[self.color()];
                (format!("{cause}; {name} forfeits by disconnection"), GameResult::Win(!self.color()))
            }
            _ => (cause.into(), GameResult::Unknown),
        }
    }

    pub fn save(&self, reason: &str, result: GameResult, context: &mut Context) {
        context.log(format!("Game {}: {result} ({reason})", self.announcement.pairing.number));
        let mut pgn = self.record.to_pgn(self.color());
        scoresheet::write_heading(
            &mut pgn.tags,
            &context.config.host,
            &self.announcement,
            self.ratings,
            &self.clocks,
        );
        scoresheet::write_ending(&mut pgn, reason, result);
        context.act(Action::Save(pgn.into()));
    }
}

/// A record from this board on. If the game began earlier, the server is asked for its moves.
fn start_record(board: &Board, context: &mut Context) -> GameRecord {
    if board.position.fullmove_number() > 1 || board.position.side_to_move() == Color::Black {
        context.send("moves");
    }
    GameRecord::new(board.position)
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
