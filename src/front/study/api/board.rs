//! The board: a game, the user's changes to it, and all that is said of a position.

use std::cmp::Reverse;
use std::thread;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::Path;
use super::openings::Exit;
use crate::chess::{Color, Game, Move, Position};
use crate::coach::report::Listing;
use crate::coach::{Assessment, Curve, Evaluation, Explanation};
use crate::front::page::{GameView, Legal, Refutations, Remark, Standing, Step};
use crate::front::study::app::Call;
use crate::front::study::server::Tell;
use crate::notation::CastlingStyle;
use crate::notation::pgn::PgnGame;
use crate::search::Line;
use crate::study::{Edit, Id, Kind, Note, Outcomes, StoredGame};
use crate::tablebase::{ProbeResult, Tablebases};

/// Of a live line.
const SHOWN_PLIES: usize = 12;

/// A stored game, or else a board that starts from a position.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Origin {
    id: Option<Id>,
    fen: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Opened {
    kind: Kind,
    game: GameView,
    notes: Vec<Note>,
    /// The repertoire that it left, the plies up to and with the move, and how.
    exit: Option<(String, usize, Exit)>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Change {
    /// Without one, a board is made.
    id: Option<Id>,
    path: Path,
    edit: Edit,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Situation {
    fen: String,
    legal: Legal,
    /// How the rules have ended the game.
    outcome: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Judged {
    remark: Remark,
    standing: Standing,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Look {
    path: Path,
    /// The one that the user looks from.
    side: Color,
    wants_lines: bool,
    /// On the last move.
    wants_verdict: bool,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Sight {
    Lines {
        depth: u32,
        lines: Vec<(Standing, Vec<Step>)>,
    },
    Verdict {
        judged: Box<Judged>,
    },
    Threat {
        text: String,
        arrows: Vec<[String; 2]>,
    },
    /// Who stands better and why, and the best move with its point.
    Assessment {
        standing: String,
        best: Option<(Step, String)>,
    },
    Tablebase {
        text: String,
    },
    /// The user's games from here, by the next move.
    Records {
        records: Vec<(Option<Step>, Outcomes)>,
    },
}

pub fn game(call: &Call, Origin { id, fen }: Origin) -> Result<Opened> {
    let Some(id) = id else {
        let game = PgnGame::new(fen.map_or(Ok(Position::default()), |fen| fen.parse())?);
        let game = GameView::new(&game, None, None, Refutations::Live);
        return Ok(Opened { kind: Kind::Board, game, notes: Vec::new(), exit: None });
    };
    let stored = call.store.game(id)?;
    let StoredGame { kind, ref game, side, .. } = stored;
    let review = call.store.review(id, game)?.map(|(review, _)| review);
    if review.is_none() {
        call.reviewer.wish(id);
    }
    let departure = if kind == Kind::Game { call.store.departure_of(&stored)? } else { None };
    Ok(Opened {
        kind,
        game: GameView::new(game, review.as_ref(), side, Refutations::Live),
        notes: call.store.notes(id)?,
        exit: departure.map(|(name, plies, departure)| (name, plies, Exit::new(departure))),
    })
}

pub fn boards(call: &Call, (): ()) -> Result<Vec<Listing>> {
    call.store.boards()
}

pub fn edit(call: &Call, Change { id, path, edit }: Change) -> Result<Id> {
    let id = id.map_or_else(|| call.store.add_board(*path.game()?.start()), Ok)?;
    call.store.edit(id, &path.moves, &edit).map(|()| id)
}

pub fn position(_: &Call, path: Path) -> Result<Situation> {
    let game = path.game()?;
    let (position, outcome) = (game.position(), game.outcome().map(|it| it.to_string()));
    Ok(Situation { fen: position.fen(CastlingStyle::Standard), legal: Legal::of(position), outcome })
}

/// The verdict on the last move.
pub fn judge(call: &Call, path: Path) -> Result<Judged> {
    let (game, mv) = path.last_move()?.context("there is no move to judge")?;
    judged(call, &game, mv)
}

fn judged(call: &Call, game: &Game, mv: Move) -> Result<Judged> {
    let verdict = call.ask(|analyst| analyst.judge(game, mv))?;
    Ok(Judged { remark: Remark::new(&verdict), standing: Standing::new(verdict.after, Curve::CLUB) })
}

/// Tells each thing as soon as it is known.
pub fn look(call: &Call, look: Look, tell: Tell<Sight>) -> Result<()> {
    let game = look.path.game()?;
    let position = game.position();
    thread::scope(|scope| {
        if look.wants_lines && position.count_legal_moves() > 0 {
            scope.spawn(|| call.engines.search_live(&game, &call.interrupt, |it| tell(lines(position, it))));
        }
        if let Some(text) = tablebase_answer(&call.engines.tablebases, &game) {
            tell(Sight::Tablebase { text });
        }
        // The reviews wait throughout, or they would start again between the two questions.
        call.reviewer.give_way(|| {
            if let Some((before, mv)) = look.path.last_move()?.filter(|_| look.wants_verdict) {
                tell(Sight::Verdict { judged: judged(call, &before, mv)?.into() });
            }
            // This also searches the position that the next move will be measured against.
            let Assessment { standing, threat, best, .. } = call.ask(|analyst| analyst.assess(&game))?;
            if let Some(Explanation { text, reasons }) = threat {
                let first = reasons.first().and_then(|it| it.line.moves().first());
                let arrows = first.map(|mv| [mv.from(), mv.to()].map(|it| it.to_string()));
                tell(Sight::Threat { text, arrows: arrows.into_iter().collect() });
            }
            let best = best.map(|best| (Step::new(position, best.played), best.text));
            tell(Sight::Assessment { standing: standing.text, best });
            anyhow::Ok(())
        })?;
        let records = call.store.records_from(position, look.side)?.into_iter();
        let records = records.map(|(mv, record)| (mv.map(|_| Step::new(position, mv)), record));
        tell(Sight::Records { records: records.collect() });
        Ok(())
    })
}

fn lines(position: &Position, lines: &[Line]) -> Sight {
    let shown = lines.iter().map(|line| {
        let evaluation = Evaluation { score: line.score, turn: position.side_to_move() };
        (
            Standing::new(evaluation, Curve::CLUB),
            Step::line(position, &line.pv[..line.pv.len().min(SHOWN_PLIES)]),
        )
    });
    Sight::Lines { depth: lines[0].depth, lines: shown.collect() }
}

/// The result with best play, and the moves that keep it.
fn tablebase_answer(tablebases: &Tablebases, game: &Game) -> Option<String> {
    const NAMED: usize = 4;
    let (position, side) = (game.position(), game.position().side_to_move());
    let mut moves = tablebases.rank_root_moves(game, &position.legal_moves())?.moves;
    moves.sort_by_key(|it| Reverse(it.rank));
    let winner = |result| match result {
        ProbeResult::Win | ProbeResult::MateIn(_) => Some(side),
        ProbeResult::Loss | ProbeResult::MatedIn(_) => Some(!side),
        ProbeResult::Draw | ProbeResult::CursedWin | ProbeResult::BlessedLoss => None,
    };
    let best = moves.first()?.result?;
    let result = match (best, winner(best)) {
        (ProbeResult::MateIn(plies) | ProbeResult::MatedIn(plies), Some(winner)) => {
            format!("{winner} mates in {}", plies.div_ceil(2))
        }
        (_, Some(winner)) => format!("{winner} wins"),
        (ProbeResult::Draw, _) => "a draw".into(),
        _ => "a draw by the fifty-move rule".into(),
    };
    let keeping = moves.iter().filter(|it| it.result.map(winner) == Some(winner(best)));
    let keeping: Vec<_> = keeping.map(|it| position.san(it.mv)).collect();
    Some(match keeping.len() {
        all if all == moves.len() => format!("Tablebase: {result}, after any move."),
        1 => format!("Tablebase: {result}, only with {}.", keeping[0]),
        ..=NAMED => format!("Tablebase: {result}, with {}.", keeping.join(" or ")),
        all => format!(
            "Tablebase: {result}, with {} or {} others.",
            keeping[..NAMED - 1].join(", "),
            all - NAMED + 1
        ),
    })
}
