//! Fitted to the engine's own games, and written, by `examples/tune.rs`.
//!
//! A row of shapes gives one shape alone, then with each shape from a closed one up to itself.

/// The value of a point to the side to move.
#[rustfmt::skip]
pub const VALUE_MOVING: [i16; 72] = [
       64,  -26,  -18,  -63, // ClosedTwo
        3,  -20,   19,  -23,  114, // BrokenTwo
       25,    5,    1,  -12,   84,  139, // OpenTwo
       40,    0,   17,   17,  100,  181,   65, // ClosedThree
      138,   -1,  125,  110,  352,  488,  389,  249, // BrokenThree
      136, -138,  127,   84,  366,  956,  529,   39,  -44, // OpenThree
      163,    1,  167,  101,  442,  697,  281,  229,   34,    0, // Four
        0,    0,    0,    0,    0,    0,    0,    0,    0,    0,    0, // OpenFour
        0,    0,    0,    0,    0,    0,    0,    0,    0,    0,    0,    0, // Five
];

/// The value of a point to the side that waits.
#[rustfmt::skip]
pub const VALUE_WAITING: [i16; 72] = [
       69,  -15,  -17,  -58, // ClosedTwo
        8,  -14,   12,  -14,   17, // BrokenTwo
       27,    1,   -3,  -38,   68,   91, // OpenTwo
       87,  -13,    3,  -30,   20,   63,  -35, // ClosedThree
      239,  -33,   65,    6,  128,  193,  122,   75, // BrokenThree
        3,  -91,  137,   83,   99,  423,  135,  -59, -585, // OpenThree
      171,  -52,   97,  113,  367,  419,  380,  608,  470,    0, // Four
        0,    0,    0,    0,    0,    0,    0,    0,    0,    0,    0, // OpenFour
        0,    0,    0,    0,    0,    0,    0,    0,    0,    0,    0,    0, // Five
];

/// The value of being to move.
pub const TEMPO: [i16; 1] = [654];

/// The value of having a kind of threat at hand, when to move.
pub const THREAT_MOVING: [i16; 6] = [178, 5, 124, 76, 292, 111];

/// The same for the side that waits.
pub const THREAT_WAITING: [i16; 6] = [-178, -155, 13, 418, 76, 745];

/// The policy score of a move, by the shapes that it makes.
#[rustfmt::skip]
pub const ATTACK: [i16; 72] = [
       28,    9,  -14,    5, // ClosedTwo
      135,   51,   14,   57,   86, // BrokenTwo
      247,   34,   96,   57,   79,   88, // OpenTwo
      209,   50,   84,   72,  126,  122,  113, // ClosedThree
      488,    7,  132,   91,  249,  177,  104,  -34, // BrokenThree
      740,   20,  206,   65,  183,   87,   52, -188,  -99, // OpenThree
      894,  -36,  104,   -4,   44,  -49,  -88, -192, -252,    0, // Four
        0,    0,    0,    0,    0,    0,    0,    0,    0,    0,    0, // OpenFour
        0,    0,    0,    0,    0,    0,    0,    0,    0,    0,    0,    0, // Five
];

/// The policy score of a move, by the shapes that it denies the opponent.
#[rustfmt::skip]
pub const DEFENCE: [i16; 72] = [
       62,   -4,  -37, -100, // ClosedTwo
      172,   -7,  -40,  -91,  -67, // BrokenTwo
      177,   26,  -16,  -60,  -41,   -2, // OpenTwo
      189,   11,   13,  -49,  -62,   -2,  -20, // ClosedThree
      438,   11,   58,   14,   66,  117,   94,  162, // BrokenThree
      577,   21,  143,  103,  134,  188,  113,   85,   63, // OpenThree
      470,   26,  149,  131,  206,  261,  170,  404,  187,  326, // Four
     1109,  -79,  166,  195,  256,  288,  170,  168,   55,   18,    0, // OpenFour
        0,    0,    0,    0,    0,    0,    0,    0,    0,    0,    0,    0, // Five
];

/// The policy score of a move, by its distance from the last stone.
pub const NEAR_LAST: [i16; 6] = [147, 70, 47, 49, -40, -99];

/// The same for the stone before that.
pub const NEAR_PREVIOUS: [i16; 6] = [127, 58, 29, -14, -32, -40];
