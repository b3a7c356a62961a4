//! Lines that go on for long without a capture or pawn move. If best play finds no progress in so many plies,
//! the evaluation has probably mistaken a fortress for a win.

use crate::chess::{Color, PieceKind, Position};
use crate::eval::KNOWN_WIN;
use crate::search::{Request, Selectivity, parameters as p};

/// How soon, and how far, a search comes to doubt an advantage.
pub struct Shuffling {
    /// The plies without progress that are allowed.
    pub start: i32,
    percent_per_ply: i32,
    most_percent: i32,
    /// What lies beyond so many centipawns is believed all the same.
    doubted: i32,
}

impl Shuffling {
    /// A game is seldom a fortress, and a test position often, the more so behind a wall of pawns.
    pub fn new(request: &Request) -> Self {
        let normal = Self {
            start: p::shuffling_start(),
            percent_per_ply: p::shuffling_percent_per_ply(),
            most_percent: p::shuffling_most_percent(),
            doubted: p::shuffling_advantage(),
        };
        let tactical =
            Self { most_percent: p::tactical_shuffling_most_percent(), doubted: KNOWN_WIN, ..normal };
        match request.settings.selectivity {
            Selectivity::Tactical if has_pawn_wall(request.game.position()) => Self {
                start: p::tactical_wall_start(),
                percent_per_ply: p::tactical_wall_percent_per_ply(),
                ..tactical
            },
            Selectivity::Tactical => tactical,
            _ => normal,
        }
    }

    /// What is left of an evaluation; a remnant still shows the way. The plies before the root do not count,
    /// so that a slow win keeps its score.
    #[inline(always)]
    pub fn fade(&self, centipawns: i32, position: &Position, ply: usize) -> i32 {
        let idle_plies = usize::from(position.halfmove_clock()).min(ply);
        let percent = shuffling_plies(position, idle_plies, self.start) * self.percent_per_ply;
        centipawns - centipawns.clamp(-self.doubted, self.doubted) * percent.min(self.most_percent) / 100
    }
}

/// By how many plies a line has gone on too long, after so many without progress.
#[inline(always)]
pub fn shuffling_plies(position: &Position, idle_plies: usize, start: i32) -> i32 {
    let plies = idle_plies as i32 - start;
    // Endings against a bare king are known, and their long mates need every transposition.
    let both_have_men = || Color::ALL.into_iter().all(|color| position.by_color(color).several());
    if plies > 0 && both_have_men() { plies } else { 0 }
}

/// Whether several pawns stand head to head, and hardly any other is left.
fn has_pawn_wall(position: &Position) -> bool {
    let [white, black] = Color::ALL.map(|color| position.pieces(color, PieceKind::Pawn));
    let rams = (white.forward(Color::White) & black).count();
    rams >= 3 && white.count().min(black.count()) <= rams + 1
}
