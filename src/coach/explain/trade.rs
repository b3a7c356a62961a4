//! What material changes hands in a line.

use std::cmp::Reverse;
use std::fmt;

use super::wording::{counted, list};
use crate::chess::PieceKind::{Bishop, Knight, Pawn, Queen, Rook};
use crate::chess::{Color, PieceKind, Position, Square, see_value};
use crate::coach::line::{Step, rest_after};

/// The captures and promotions of a line, seen by the side that gains, with even exchanges left out.
#[derive(Clone, Debug)]
pub struct Trade {
    /// In centipawns.
    pub gain: i32,
    /// Whether it makes up for an earlier loss, which it does not count.
    pub is_in_return: bool,
    won: Vec<PieceKind>,
    given: Vec<PieceKind>,
    /// Whether a bishop goes for a knight. All are then listed as knights, and called pieces.
    swaps_minors: bool,
}

/// The centipawns that a side gains in some steps.
pub fn gain(steps: &[Step], side: Color) -> i32 {
    steps.iter().map(|step| if step.side() == side { step.gain() } else { -step.gain() }).sum()
}

/// The same where the line comes to rest after `plies`, or after the part of it that can be trusted.
pub fn lasting_gain(steps: &[Step], side: Color, plies: usize) -> i32 {
    const TRUSTED: usize = 8;
    gain(&steps[..rest_after(steps, plies.max(TRUSTED))], side)
}

impl Trade {
    pub fn of(steps: &[Step], side: Color) -> Self {
        let mut captured: [Vec<PieceKind>; 2] = Default::default();
        let mut promoted: Vec<Square> = Vec::new();
        for step in steps {
            // To win a new queen is only to win the pawn that it was.
            let as_it_began = |kind| if take(&mut promoted, step.mv.to()) { Pawn } else { kind };
            captured[step.side()].extend(step.victim().map(as_it_began));
            if take(&mut promoted, step.mv.from()) || step.mv.promotion().is_some() {
                promoted.push(step.mv.to());
            }
        }
        Self::new(gain(steps, side), captured[side].clone(), captured[!side].clone())
    }

    /// What a side has that the other lacks.
    pub fn imbalance(position: &Position, side: Color) -> Self {
        let men = |side| position.by_color(side).into_iter().filter_map(|it| position.piece_on(it));
        let [mut own, mut enemy] = [side, !side].map(|side| Vec::from_iter(men(side).map(|it| it.kind())));
        own.retain(|&kind| !take(&mut enemy, kind));
        Self::new(position.material_balance(side), own, enemy)
    }

    fn new(gain: i32, mut won: Vec<PieceKind>, mut given: Vec<PieceKind>) -> Self {
        let has_both_minors = [Knight, Bishop].iter().all(|kind| won.contains(kind) || given.contains(kind));
        let swaps_minors = has_both_minors && won.iter().any(is_minor) && given.iter().any(is_minor);
        if swaps_minors {
            won.iter_mut().chain(&mut given).filter(|kind| is_minor(kind)).for_each(|kind| *kind = Knight);
        }
        won.retain(|&kind| !take(&mut given, kind));
        Self { gain, is_in_return: false, won, given, swaps_minors }
    }

    /// Whether the pieces that [`fmt::Display`] names are the gain, which a new queen upsets.
    pub fn is_plain(&self) -> bool {
        let worth = |kinds: &[PieceKind]| kinds.iter().copied().map(see_value).sum::<i32>();
        worth(&self.won) - worth(&self.given) == self.gain
    }

    /// Whether exactly one piece is won, for another or for nothing.
    pub fn is(&self, won: PieceKind, given: Option<PieceKind>) -> bool {
        self.won == [won] && self.given == given.as_slice()
    }

    fn in_words(&self, kinds: &[PieceKind]) -> String {
        let mut kinds = kinds.to_vec();
        kinds.sort_by_key(|&kind| Reverse(kind));
        list(kinds.chunk_by(PartialEq::eq).map(|same| {
            let name =
                if self.swaps_minors && is_minor(&same[0]) { "piece".into() } else { same[0].to_string() };
            if same == [Queen] { "the queen".into() } else { counted(same.len(), &name) }
        }))
    }
}

fn is_minor(kind: &PieceKind) -> bool {
    matches!(kind, Knight | Bishop)
}

fn take<T: PartialEq>(items: &mut Vec<T>, item: T) -> bool {
    items.iter().position(|known| *known == item).map(|index| items.remove(index)).is_some()
}

impl fmt::Display for Trade {
    /// `a rook and two pawns for a bishop`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.won[..], &self.given[..]) {
            ([Rook], [Knight | Bishop]) => f.write_str("the exchange"),
            (won, []) => f.write_str(&self.in_words(won)),
            (won, given) => write!(f, "{} for {}", self.in_words(won), self.in_words(given)),
        }?;
        f.write_str(if self.is_in_return { " in return" } else { "" })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Game;
    use crate::coach::Line;

    #[test]
    fn only_what_is_left_after_even_exchanges_is_named() {
        for (moves, words) in [
            ("e4 e5 Nf3 Nc6 Bb5 a6 Bxc6 dxc6 Nxe5", "a pawn"),
            ("e4 e5 Nf3 Qh4 Nxh4", "the queen"),
            ("g3 b6 Bg2 c6 b3 c5 Bxa8 Bb7 e3 Bxa8", "the exchange"),
            ("e4 d5 exd5 c6 dxc6 a6 cxb7 Bxb7", "two pawns"),
            ("e4 d5 exd5 c6 dxc6 Qc7 cxb7 Qb6 bxa8=Q Bb7 h3 Bxa8", "a rook and two pawns"),
        ] {
            let trade = Trade::of(&Line::parse(&Game::default(), moves).steps(), Color::White);
            assert!(trade.is_plain() && trade.to_string() == words, "{moves}: {trade}");
        }
    }
}
