//! The search stack: what each ply leaves for its neighbours.

use arrayvec::ArrayVec;

use crate::chess::{Game, Keys, Move, Position};
use crate::eval::Evaluator;
use crate::search::ordering::history::{PieceTo, PreviousMoves, Slot};
use crate::search::{MAX_PLY, Score};

/// The furthest that anyone looks back along the stack, and ahead.
const LOOK_BACK: usize = 5;
const LOOK_AHEAD: usize = 2;

pub type Variation = ArrayVec<Move, MAX_PLY>;

/// One ply of the stack.
#[derive(Clone, Copy, Default)]
pub struct Frame {
    /// The corrected static evaluation; none in check.
    pub evaluation: Option<Score>,
    /// Whether the position has ever been on a principal variation.
    pub tt_pv: bool,
    /// The move being searched from here.
    pub played: PieceTo,
    /// Where that move's history lies; none for a null move.
    pub slot: Option<Slot>,
    /// That move's place in the order, from 1; 0 outside the loop over all moves.
    pub move_number: i32,
    /// By how many plies that move's search is reduced.
    pub reduction: i32,
    /// The quiet move that last refuted a sibling position.
    pub killer: Option<Move>,
    /// How many positions at this ply were refuted since their grandparent was entered.
    pub cutoff_count: u32,
    /// Whether the TT knew of no search from here.
    pub is_new: bool,
    /// How far back a repetition may lie: none counts across a null move.
    plies_since_null_move: usize,
}

impl Frame {
    pub fn played_quiet(&self) -> bool {
        matches!(self.slot, Some(Slot::Quiet(_)))
    }
}

/// As much of a stack as another thread needs in order to go on from its end.
pub struct Snapshot {
    ply: usize,
    frames: [Frame; LOOK_BACK + 1 + LOOK_AHEAD],
    keys: Vec<u64>,
    null_move_min_ply: usize,
}

pub struct SearchStack {
    ply: usize,
    /// Indexed by ply plus `LOOK_BACK`.
    frames: Box<[Frame; LOOK_BACK + MAX_PLY + 1 + LOOK_AHEAD]>,
    variations: Box<[Variation]>,
    /// The keys of the earlier positions, the game's included.
    keys: Vec<u64>,
    /// No null move is tried before this ply, while one is being verified.
    pub null_move_min_ply: usize,
    pub evaluator: Evaluator,
}

impl SearchStack {
    pub fn new(evaluator: Evaluator) -> Self {
        Self {
            ply: 0,
            frames: Box::new([Frame::default(); _]),
            variations: vec![Variation::new(); MAX_PLY + 1].into(),
            keys: Vec::new(),
            null_move_min_ply: 0,
            evaluator,
        }
    }

    pub fn start_at_root(&mut self, game: &Game) {
        self.frames.fill(Frame::default());
        (self.ply, self.null_move_min_ply) = (0, 0);
        game.repeatable_keys().clone_into(&mut self.keys);
        self.frame_mut().plies_since_null_move = self.keys.len();
        self.evaluator.restart();
    }

    pub fn snapshot(&self, position: &Position) -> Snapshot {
        Snapshot {
            ply: self.ply,
            frames: *self.frames[self.ply..].first_chunk().expect("the frames have margins"),
            keys: self.repeatable_keys(position).into(),
            null_move_min_ply: self.null_move_min_ply,
        }
    }

    pub fn start_at(&mut self, snapshot: &Snapshot) {
        (self.ply, self.null_move_min_ply) = (snapshot.ply, snapshot.null_move_min_ply);
        self.frames[self.ply..][..snapshot.frames.len()].copy_from_slice(&snapshot.frames);
        self.keys.clone_from(&snapshot.keys);
        self.evaluator.restart();
    }

    pub fn ply(&self) -> usize {
        self.ply
    }

    /// The frame `plies` before the present one.
    pub fn back(&self, plies: usize) -> &Frame {
        &self.frames[self.ply + LOOK_BACK - plies]
    }

    pub fn frame(&self) -> &Frame {
        self.back(0)
    }

    pub fn frame_mut(&mut self) -> &mut Frame {
        self.ahead(0)
    }

    pub fn parent_mut(&mut self) -> &mut Frame {
        &mut self.frames[self.ply + LOOK_BACK - 1]
    }

    pub fn ahead(&mut self, plies: usize) -> &mut Frame {
        &mut self.frames[self.ply + LOOK_BACK + plies]
    }

    /// The moves that led to the position `plies` before the present one.
    #[inline(always)]
    pub fn previous_moves(&self, plies: usize) -> PreviousMoves {
        let piece_to = |distance| self.back(plies + distance).played;
        [piece_to(1), piece_to(2), piece_to(4)]
    }

    /// The best line from the present position, as its last search on a principal variation found it.
    pub fn variation_mut(&mut self) -> &mut Variation {
        &mut self.variations[self.ply]
    }

    /// The best line after the move that was searched last.
    pub fn reply_variation(&self) -> &[Move] {
        &self.variations[self.ply + 1]
    }

    /// Steps from `position` along a move, or along a null move.
    #[inline(always)]
    pub fn push(&mut self, position: &Position, mv: Option<Move>) {
        debug_assert!(self.ply < MAX_PLY && mv.is_none_or(|mv| position.is_legal(mv)));
        let frame = self.frame_mut();
        frame.played = mv.map_or_else(PieceTo::default, |mv| PieceTo::of(position, mv));
        frame.slot = mv.map(|mv| Slot::of(position, mv));
        (frame.move_number, frame.reduction) = (0, 0);
        self.ahead(1).plies_since_null_move = mv.map_or(0, |_| self.frame().plies_since_null_move + 1);
        self.evaluator.push(position);
        self.keys.push(position.key());
        self.ply += 1;
    }

    pub fn pop(&mut self) {
        debug_assert!(self.ply > 0);
        self.ply -= 1;
        self.keys.pop();
        self.evaluator.pop();
    }

    /// Whether the rules draw the present position. One repetition is enough inside the search, since
    /// whoever could do better will deviate the first time; a position of the game needs two.
    #[inline(always)]
    pub fn is_draw(&self, position: &Position) -> bool {
        let keys = self.repeatable_keys(position);
        let mut distances =
            (4..=keys.len()).step_by(2).filter(|back| keys[keys.len() - back] == position.key());
        distances.next().is_some_and(|distance| distance < self.ply || distances.next().is_some())
            || position.is_fifty_move_draw()
            || position.has_insufficient_material()
    }

    /// Whether the mover can return to a position that the search has already passed through.
    pub fn can_repeat(&self, position: &Position) -> bool {
        let keys = self.repeatable_keys(position);
        let key = |back: usize| if back == 0 { position.key() } else { keys[keys.len() - back] };
        let their_move = |back| Keys::board_difference(key(back), key(back - 1));
        let mut their_moves = if keys.is_empty() { 0 } else { their_move(1) };
        (3..(keys.len() + 1).min(self.ply)).step_by(2).any(|back| {
            their_moves ^= their_move(back);
            // The look-up is slow, and pointless unless the opponent's moves cancel out.
            their_moves == 0 && position.is_one_move_from(key(back))
        })
    }

    fn repeatable_keys(&self, position: &Position) -> &[u64] {
        let plies = self.frame().plies_since_null_move.min(position.halfmove_clock().into());
        &self.keys[self.keys.len().saturating_sub(plies)..]
    }
}
