//! The hidden layers along a line of play. A move changes only a few inputs, so each layer derives from
//! the one before; and that is put off until a position is really evaluated.

use std::sync::Arc;

use super::kernels::{self, Block};
use super::{Network, View};
use crate::chess::{Bitboard, Color, Move, Piece, PieceKind, Position, Square};
use crate::cpu::Level;

type Man = (Piece, Square);

/// What a move does to the inputs.
#[derive(Clone, Copy)]
struct Change {
    leaves: Man,
    arrives: Man,
    /// The victim, or the rook that castles.
    also_leaves: Option<Man>,
    also_arrives: Option<Man>,
}

impl Change {
    #[inline(always)]
    fn of(position: &Position, mv: Move) -> Self {
        let (piece, us) = (position.mover(mv), position.side_to_move());
        let leaves = (piece, mv.from());
        if mv.is_castling() {
            let (rook, (king_to, rook_to)) = (Piece::new(us, PieceKind::Rook), mv.castling_destinations());
            return Self {
                leaves,
                arrives: (piece, king_to),
                also_leaves: Some((rook, mv.to())),
                also_arrives: Some((rook, rook_to)),
            };
        }
        let arrives = (mv.promotion().map_or(piece, |kind| Piece::new(us, kind)), mv.to());
        let victim = position.piece_on(mv.victim_square()).map(|victim| (victim, mv.victim_square()));
        Self { leaves, arrives, also_leaves: victim, also_arrives: None }
    }
}

/// One position of the line.
#[derive(Clone, Copy)]
struct Step {
    /// None at the start of the line.
    change: Option<Change>,
    /// Whether each side's layer has been computed.
    ready: [bool; 2],
}

/// The last board that was computed in some view. A king that changes the view changes every input, but
/// this board is usually only a few men away.
#[derive(Clone)]
struct Landmark {
    men: [Bitboard; 12],
    sums: Vec<Block>,
}

pub struct Accumulators {
    network: Arc<Network>,
    level: Level,
    steps: Vec<Step>,
    /// For each side, the layers of all steps, end to end.
    layers: [Vec<Block>; 2],
    landmarks: Vec<Landmark>,
}

impl Accumulators {
    pub fn new(network: Arc<Network>) -> Self {
        Self::with_level(network, Level::best())
    }

    pub fn with_level(network: Arc<Network>, level: Level) -> Self {
        let empty_board = Landmark { men: Default::default(), sums: network.hidden_biases().to_vec() };
        let landmarks = vec![empty_board; network.shape().king_bucket_count() * View::PER_BUCKET];
        let mut accumulators =
            Self { network, level, steps: Vec::new(), layers: Default::default(), landmarks };
        accumulators.restart();
        accumulators
    }

    pub fn network(&self) -> &Arc<Network> {
        &self.network
    }

    pub fn restart(&mut self) {
        self.steps.clear();
        self.steps.push(Step { change: None, ready: [false; 2] });
    }

    #[inline(always)]
    pub fn push(&mut self, position: &Position, mv: Move) {
        self.steps.push(Step { change: Some(Change::of(position, mv)), ready: [false; 2] });
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        self.steps.pop();
    }

    /// Centipawns for the mover in `position`, which must be the end of the line.
    pub fn evaluate(&mut self, position: &Position) -> i32 {
        self.level.run(
            #[inline(always)]
            || {
                for color in Color::ALL {
                    self.catch_up(position, color);
                }
                let (us, blocks) = (position.side_to_move(), self.network.blocks());
                let last = (self.steps.len() - 1) * blocks..self.steps.len() * blocks;
                let hidden = [&self.layers[us][last.clone()], &self.layers[!us][last]];
                self.network.output(self.level, hidden, position.occupied().count())
            },
        )
    }

    /// Computes one side's layer for the end of the line, and on the way those before it.
    #[inline(always)]
    fn catch_up(&mut self, position: &Position, color: Color) {
        let (network, steps, layers) = (&*self.network, &mut self.steps[..], &mut self.layers[color]);
        let (blocks, last) = (network.blocks(), steps.len() - 1);
        if layers.len() < steps.len() * blocks {
            layers.resize(steps.len() * blocks, bytemuck::Zeroable::zeroed());
        }
        let view = network.shape().view(color, position.king(color));
        let keeps_view = |&Change { leaves: (piece, from), .. }: &Change| {
            piece != Piece::new(color, PieceKind::King) || network.shape().view(color, from) == view
        };

        let mut known = last;
        while !steps[known].ready[color] {
            if !steps[known].change.as_ref().is_some_and(keeps_view) {
                let landmark = &mut self.landmarks[view.index()];
                landmark.move_to(network, view, position);
                layers[last * blocks..][..blocks].copy_from_slice(&landmark.sums);
                steps[last].ready[color] = true;
                return;
            }
            known -= 1;
        }
        for (index, step) in steps.iter_mut().enumerate().skip(known + 1) {
            let (base, sums) = layers[(index - 1) * blocks..][..2 * blocks].split_at_mut(blocks);
            apply(network, view, step.change.as_ref().expect("only the first step has none"), base, sums);
            step.ready[color] = true;
        }
    }
}

#[inline(always)]
fn apply(network: &Network, view: View, change: &Change, base: &[Block], sums: &mut [Block]) {
    let row = |(piece, square): Man| network.row(view.feature(piece, square));
    let (arrives, leaves) = (row(change.arrives), row(change.leaves));
    match (change.also_leaves, change.also_arrives) {
        (None, _) => kernels::derive(sums, base, [arrives], [leaves]),
        (Some(victim), None) => kernels::derive(sums, base, [arrives], [leaves, row(victim)]),
        (Some(from), Some(to)) => kernels::derive(sums, base, [arrives, row(to)], [leaves, row(from)]),
    }
}

impl Landmark {
    #[inline(always)]
    fn move_to(&mut self, network: &Network, view: View, position: &Position) {
        for piece in Piece::ALL {
            let now = position.pieces(piece.color(), piece.kind());
            let before = std::mem::replace(&mut self.men[piece], now);
            let row = |square| network.row(view.feature(piece, square));
            let (mut come, mut gone) = ((now & !before).into_iter(), (before & !now).into_iter());
            loop {
                match (come.next(), gone.next()) {
                    (Some(to), Some(from)) => kernels::adjust(&mut self.sums, [row(to)], [row(from)]),
                    (Some(to), None) => kernels::adjust(&mut self.sums, [row(to)], []),
                    (None, Some(from)) => kernels::adjust(&mut self.sums, [], [row(from)]),
                    (None, None) => break,
                }
            }
        }
    }
}
