//! The easier opponents.

use crate::board::Board;
use crate::engine::{Choice, root_moves};
use crate::eval::{SCORE_PER_LOGIT, policy};
use crate::limit::Limit;
use crate::pattern::Threat;
use crate::rules::{Colour, Point, Position};
use crate::search::{Search, SearchTable};

/// How well the engine plays. Every level makes five and blocks a four.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Level {
    /// Plays loosely, and overlooks every other three
    #[value(name = "1")]
    Novice,
    /// Answers threes, but does not look ahead
    #[value(name = "2")]
    Casual,
    /// Chooses among a few likely moves, and sees wins by fours
    #[value(name = "3")]
    Club,
    /// Looks three moves ahead, without the solver
    #[value(name = "4")]
    Strong,
    /// Full strength
    #[default]
    #[value(name = "5")]
    Full,
}

/// How a level departs from full strength.
struct Handicap {
    /// How far chance blurs the policy, in logits.
    temperature: f32,
    /// So many of the likeliest moves are searched, so deeply.
    width: usize,
    plies: i32,
    /// The share of the opponent's threes that go unseen.
    blindness: f32,
}

impl Level {
    /// The move of an easier level; none at full strength or on a full board.
    pub fn choose(
        self,
        position: &Position,
        mover: Colour,
        limit: &mut Limit,
        rng: &mut fastrand::Rng,
    ) -> Option<Choice> {
        let Handicap { temperature, width, plies, blindness } = match self {
            Self::Novice => Handicap { temperature: 2.0, width: 1, plies: 0, blindness: 0.5 },
            Self::Casual => Handicap { temperature: 1.3, width: 1, plies: 0, blindness: 0.0 },
            Self::Club => Handicap { temperature: 1.3, width: 2, plies: 1, blindness: 0.0 },
            Self::Strong => Handicap { temperature: 0.5, width: 6, plies: 3, blindness: 0.0 },
            Self::Full => return None,
        };
        let board = &mut Board::new(position);
        if let Some(point) = board.find(mover, Threat::Five).or_else(|| board.find(!mover, Threat::Five)) {
            return Some(Choice { point, score: 0 });
        }
        let mut moves = root_moves(board, mover, position.size().centre());
        if rng.f32() < blindness {
            let own_moves = board.at_least(mover, Threat::Slight);
            let own_moves: Vec<Point> =
                own_moves.filter(|&point| board.threat(!mover, point) < Threat::Four).collect();
            if !own_moves.is_empty() {
                moves = own_moves;
            }
        } else if let Some(point) = board.find(mover, Threat::OpenFour) {
            moves = vec![point];
        }
        // With Gumbel noise, sorting draws the moves in proportion to their odds.
        moves.sort_by_cached_key(|&point| {
            let noise = -temperature * (-rng.f32().max(f32::MIN_POSITIVE).ln()).ln();
            -(policy(board, mover, point) + (noise * SCORE_PER_LOGIT as f32) as i32)
        });
        moves.truncate(width);
        let (mut tt, mut score) = (SearchTable::new(1 << 16), 0);
        for depth in 1..=plies {
            score = Search::new(board, &mut tt, limit).search_root(mover, &mut moves, depth).unwrap_or(score);
        }
        Some(Choice { point: *moves.first()?, score })
    }
}
