//! The 64 squares. Files and ranks count from 0, and a1 is square 0.

use std::fmt;

use super::Color;

macro_rules! squares {
    ($($name:ident)*) => {
        /// A square of the board.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u8)]
        pub enum Square { $($name),* }

        impl Square {
            /// Every square, from a1 along the ranks to h8.
            pub const ALL: [Self; 64] = [$(Self::$name),*];
        }
    };
}

squares! {
    A1 B1 C1 D1 E1 F1 G1 H1
    A2 B2 C2 D2 E2 F2 G2 H2
    A3 B3 C3 D3 E3 F3 G3 H3
    A4 B4 C4 D4 E4 F4 G4 H4
    A5 B5 C5 D5 E5 F5 G5 H5
    A6 B6 C6 D6 E6 F6 G6 H6
    A7 B7 C7 D7 E7 F7 G7 H7
    A8 B8 C8 D8 E8 F8 G8 H8
}

impl Square {
    /// The file: 0 for a, 7 for h.
    #[inline(always)]
    pub const fn file(self) -> u8 {
        self as u8 % 8
    }

    /// The rank: 0 for the first, 7 for the eighth.
    #[inline(always)]
    pub const fn rank(self) -> u8 {
        self as u8 / 8
    }

    /// The square with a name such as `e4`.
    pub fn from_name(name: &str) -> Option<Self> {
        match *name.as_bytes() {
            [file @ b'a'..=b'h', rank @ b'1'..=b'8'] => Some(Self::new(file - b'a', rank - b'1')),
            _ => None,
        }
    }
}

#[doc(hidden)]
impl Square {
    #[inline(always)]
    pub const fn new(file: u8, rank: u8) -> Self {
        debug_assert!(file < 8 && rank < 8);
        Self::from_index((rank * 8 + file) as u32)
    }

    /// The square `delta` indices away, which must be on the board.
    #[inline(always)]
    pub const fn offset(self, delta: i8) -> Self {
        debug_assert!(((self as i8 + delta) as u8) < 64);
        Self::from_index((self as i8 + delta) as u32)
    }

    /// The square so many files and ranks away, unless that is off the board.
    pub const fn step(self, files: i8, ranks: i8) -> Option<Self> {
        let (file, rank) = ((self.file() as i8 + files) as u8, (self.rank() as i8 + ranks) as u8);
        if file < 8 && rank < 8 { Some(Self::new(file, rank)) } else { None }
    }

    /// a1 becomes a8.
    #[inline(always)]
    pub const fn flip_rank(self) -> Self {
        Self::from_index(self as u32 ^ 56)
    }

    /// a1 becomes h1.
    #[inline(always)]
    pub const fn flip_file(self) -> Self {
        Self::from_index(self as u32 ^ 7)
    }

    /// The square as `color` sees it, with its own back rank first.
    #[inline(always)]
    pub const fn relative_to(self, color: Color) -> Self {
        Self::from_index(self as u32 ^ (56 * color as u32))
    }

    /// How many king moves apart the two squares are.
    #[inline]
    pub fn distance(self, other: Self) -> u8 {
        self.file().abs_diff(other.file()).max(self.rank().abs_diff(other.rank()))
    }

    pub const fn file_letter(self) -> char {
        (b'a' + self.file()) as char
    }

    pub const fn rank_digit(self) -> char {
        (b'1' + self.rank()) as char
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.file_letter(), self.rank_digit())
    }
}
