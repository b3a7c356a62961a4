//! Shapes along one line, derived from the winning rule alone.

use std::sync::LazyLock;

use crate::rules::Rule;

/// What a new stone makes along one line. Each is defined by what one more stone can make of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shape {
    /// No five fits here.
    Dead,
    ClosedOne,
    OpenOne,
    ClosedTwo,
    /// Can become a broken three.
    BrokenTwo,
    /// Can become an open three.
    OpenTwo,
    /// Can become a four, but not an open one.
    ClosedThree,
    /// Becomes an open four on one point only, as `.XX.X.` and `O.XXX..` do.
    BrokenThree,
    /// Becomes an open four on two points or more.
    OpenThree,
    /// Becomes five on one point.
    Four,
    /// Becomes five on two points or more.
    OpenFour,
    Five,
}

impl Shape {
    pub const ALL: [Self; 12] = [
        Self::Dead,
        Self::ClosedOne,
        Self::OpenOne,
        Self::ClosedTwo,
        Self::BrokenTwo,
        Self::OpenTwo,
        Self::ClosedThree,
        Self::BrokenThree,
        Self::OpenThree,
        Self::Four,
        Self::OpenFour,
        Self::Five,
    ];

    /// The shape from which one more stone makes `best`, on `ways` different points.
    fn leading_to(best: Self, ways: usize) -> Self {
        match best {
            Self::Five if ways > 1 => Self::OpenFour,
            Self::Five => Self::Four,
            Self::OpenFour if ways > 1 => Self::OpenThree,
            Self::OpenFour => Self::BrokenThree,
            Self::Four => Self::ClosedThree,
            Self::OpenThree => Self::OpenTwo,
            Self::BrokenThree => Self::BrokenTwo,
            Self::ClosedThree => Self::ClosedTwo,
            Self::OpenTwo | Self::BrokenTwo => Self::OpenOne,
            Self::ClosedTwo => Self::ClosedOne,
            Self::OpenOne | Self::ClosedOne | Self::Dead => Self::Dead,
        }
    }
}

/// A cell near a point on one of its lines, and that cell's place value in a [`Window`].
#[derive(Clone, Copy)]
pub struct Neighbour {
    pub steps: i16,
    place: u16,
}

/// Nearest first: freestyle can do without the last two, which only tell five from six.
const NEIGHBOURS: [Neighbour; 10] = {
    let mut neighbours = [Neighbour { steps: 0, place: 0 }; 10];
    let mut digit = 0;
    while digit < neighbours.len() {
        let distance = digit as i16 / 2 + 1;
        let steps = if digit % 2 == 0 { -distance } else { distance };
        neighbours[digit] = Neighbour { steps, place: 3u16.pow(digit as u32) };
        digit += 1;
    }
    neighbours
};

/// A point's neighbours on one line as one player sees them: a base-3 digit each, for vacant, own or blocked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Window(u16);

impl Window {
    const VACANT: u16 = 0;
    const OWN: u16 = 1;
    const BLOCKED: u16 = 2;

    pub fn with_own(self, vacant: Neighbour) -> Self {
        Self(self.0 + Self::OWN * vacant.place)
    }

    pub fn with_blocked(self, vacant: Neighbour) -> Self {
        Self(self.0 + Self::BLOCKED * vacant.place)
    }

    fn digit(self, neighbour: Neighbour) -> u16 {
        self.0 / neighbour.place % 3
    }

    /// The length of the unbroken row through the centre.
    fn row_length(self) -> usize {
        let run = |side| {
            NEIGHBOURS.iter().skip(side).step_by(2).take_while(|&&cell| self.digit(cell) == Self::OWN).count()
        };
        run(0) + 1 + run(1)
    }
}

/// The shape of every window under one rule.
pub struct Shapes {
    pub neighbours: &'static [Neighbour],
    by_window: Vec<Shape>,
}

impl Shapes {
    pub fn of(rule: Rule) -> &'static Self {
        static FREESTYLE: LazyLock<Shapes> =
            LazyLock::new(|| Shapes::derive(Rule::Freestyle, &NEIGHBOURS[..8]));
        static EXACTLY_FIVE: LazyLock<Shapes> =
            LazyLock::new(|| Shapes::derive(Rule::ExactlyFive, &NEIGHBOURS));
        match rule {
            Rule::Freestyle => &FREESTYLE,
            Rule::ExactlyFive => &EXACTLY_FIVE,
        }
    }

    pub fn get(&self, window: Window) -> Shape {
        self.by_window[usize::from(window.0)]
    }

    fn derive(rule: Rule, neighbours: &'static [Neighbour]) -> Self {
        let count = 3u16.pow(neighbours.len() as u32);
        let mut shapes = Self { neighbours, by_window: vec![Shape::Dead; count.into()] };
        // A stone raises a window's number, so counting down meets every window after those it grows into.
        for window in (0..count).rev().map(Window) {
            let grown = neighbours
                .iter()
                .filter(|&&cell| window.digit(cell) == Window::VACANT)
                .map(|&cell| shapes.get(window.with_own(cell)));
            shapes.by_window[usize::from(window.0)] = if rule.wins(window.row_length()) {
                Shape::Five
            } else {
                let best = grown.clone().max().unwrap_or(Shape::Dead);
                Shape::leading_to(best, grown.filter(|&shape| shape == best).count())
            };
        }
        shapes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The shape that a stone on `*` makes. Beyond the picture the line is vacant.
    fn shape(rule: Rule, picture: &str) -> Shape {
        let shapes = Shapes::of(rule);
        let centre = picture.find('*').unwrap();
        let window = shapes.neighbours.iter().fold(Window::default(), |window, &cell| {
            match centre.checked_add_signed(cell.steps.into()).and_then(|at| picture.as_bytes().get(at)) {
                Some(b'X') => window.with_own(cell),
                Some(b'O') => window.with_blocked(cell),
                _ => window,
            }
        });
        shapes.get(window)
    }

    #[test]
    fn textbook_shapes_get_their_names() {
        for (picture, expected) in [
            ("XX*XX", Shape::Five),
            ("XX*X", Shape::OpenFour),
            ("X.X*X.X", Shape::OpenFour),
            ("OXX*X", Shape::Four),
            ("XX.*X", Shape::Four),
            ("X*X", Shape::OpenThree),
            ("X*.X", Shape::BrokenThree),
            ("O.X*X.O", Shape::ClosedThree),
            ("X*", Shape::OpenTwo),
            ("OXX*XO", Shape::Dead),
        ] {
            assert_eq!(shape(Rule::Freestyle, picture), expected, "{picture}");
            assert_eq!(shape(Rule::ExactlyFive, picture), expected, "{picture}");
        }
    }

    #[test]
    fn six_in_a_row_counts_only_in_freestyle() {
        for (picture, freestyle, exactly_five) in
            [("XXX*XX", Shape::Five, Shape::Dead), ("X.XXX*", Shape::OpenFour, Shape::Four)]
        {
            assert_eq!(shape(Rule::Freestyle, picture), freestyle, "{picture}");
            assert_eq!(shape(Rule::ExactlyFive, picture), exactly_five, "{picture}");
        }
    }
}
