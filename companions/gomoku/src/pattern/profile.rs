//! The four shapes of a point taken together.

use std::sync::LazyLock;

use super::{Shape, weights};
use crate::rules::Direction;

/// What a move threatens, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Threat {
    None,
    /// A closed two.
    Slight,
    /// An open two or a closed three: the makings of a later threat.
    Building,
    /// An open or broken three.
    Three,
    DoubleThree,
    Four,
    /// A four that also builds on another line.
    BuildingFour,
    FourThree,
    /// An open four, or two fours: one stone cannot stop it.
    OpenFour,
    Five,
}

impl Threat {
    pub const COUNT: usize = Self::Five as usize + 1;

    fn of(mut shapes: [Shape; 4]) -> Self {
        shapes.sort_unstable();
        let [.., second, first] = shapes;
        match first {
            Shape::Five => Self::Five,
            Shape::OpenFour => Self::OpenFour,
            Shape::Four if second == Shape::Four => Self::OpenFour,
            Shape::Four if second >= Shape::BrokenThree => Self::FourThree,
            Shape::Four if second >= Shape::BrokenTwo => Self::BuildingFour,
            Shape::Four => Self::Four,
            _ if second >= Shape::BrokenThree => Self::DoubleThree,
            Shape::OpenThree | Shape::BrokenThree => Self::Three,
            Shape::ClosedThree | Shape::OpenTwo | Shape::BrokenTwo => Self::Building,
            Shape::ClosedTwo => Self::Slight,
            Shape::OpenOne | Shape::ClosedOne | Shape::Dead => Self::None,
        }
    }
}

/// One player's shapes on a point, a base-12 digit for each direction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Profile(u16);

impl Profile {
    const BASE: u16 = Shape::ALL.len() as u16;
    const PLACES: [u16; 4] = [1, Self::BASE, Self::BASE.pow(2), Self::BASE.pow(3)];

    pub fn replace(self, direction: Direction, old: Shape, new: Shape) -> Self {
        let place = Self::PLACES[direction as usize];
        Self(self.0 - old as u16 * place + new as u16 * place)
    }

    fn shapes(self) -> [Shape; 4] {
        Self::PLACES.map(|place| Shape::ALL[usize::from(self.0 / place % Self::BASE)])
    }

    /// Visits the entries of a table of [`weights`] that apply: one for each shape from a closed two up,
    /// and one for its meeting with each shape that is no stronger.
    pub fn for_each_term(self, mut visit: impl FnMut(usize)) {
        let mut shapes = self.shapes();
        shapes.sort_unstable();
        for (index, &shape) in shapes.iter().enumerate().filter(|(_, shape)| **shape >= Shape::ClosedTwo) {
            let row = Self::row_of_terms(shape).start;
            visit(row);
            let partners = shapes[..index].iter().filter(|&&partner| partner != Shape::Dead);
            partners.for_each(|&partner| visit(row + partner as usize));
        }
    }

    /// Where a table of weights keeps `shape` alone, and then with each shape from a closed one to itself.
    pub fn row_of_terms(shape: Shape) -> std::ops::Range<usize> {
        let triangle = |rows: usize| rows * (rows + 1) / 2;
        let start = triangle(shape as usize) - triangle(Shape::ClosedTwo as usize);
        start..start + shape as usize + 1
    }

    fn weigh(self, weights: &[i16]) -> i16 {
        let mut sum = 0i16;
        self.for_each_term(|term| sum = sum.saturating_add(weights[term]));
        sum
    }
}

/// All that search wants to know of a profile.
#[derive(Clone, Copy)]
pub struct PatternInfo {
    pub threat: Threat,
    /// What the point adds to its owner's position when the owner is to move.
    pub value_moving: i16,
    /// The same when the opponent is to move.
    pub value_waiting: i16,
    /// How much the owner wants to play here.
    pub attack: i16,
    /// How much the opponent wants to play here first.
    pub defence: i16,
}

impl PatternInfo {
    pub fn table() -> &'static [Self] {
        static TABLE: LazyLock<Vec<PatternInfo>> =
            LazyLock::new(|| (0..Profile::BASE.pow(4)).map(Profile).map(PatternInfo::of).collect());
        &TABLE
    }

    fn of(profile: Profile) -> Self {
        Self {
            threat: Threat::of(profile.shapes()),
            value_moving: profile.weigh(&weights::VALUE_MOVING),
            value_waiting: profile.weigh(&weights::VALUE_WAITING),
            attack: profile.weigh(&weights::ATTACK),
            defence: profile.weigh(&weights::DEFENCE),
        }
    }
}

impl std::ops::Index<Profile> for [PatternInfo] {
    type Output = PatternInfo;

    fn index(&self, profile: Profile) -> &PatternInfo {
        &self[usize::from(profile.0)]
    }
}
