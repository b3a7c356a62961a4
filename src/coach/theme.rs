//! The kinds of error, by which a player's are counted.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Theme {
    HangingPiece,
    HangingPawn,
    Fork,
    Pin,
    Skewer,
    DiscoveredAttack,
    DoubleCheck,
    TrappedPiece,
    RemovedDefender,
    OverloadedDefender,
    BackRankMate,
    Mate,
    Promotion,
    PerpetualCheck,
    Stalemate,
    Combination,
    KingSafety,
    PawnStructure,
    Activity,
    Endgame,
}

/// Whose idea it was that a player overlooked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Fault {
    Allowed,
    Missed,
}

impl Theme {
    pub fn name(self) -> &'static str {
        self.words().0
    }

    /// `Forks that you allow`.
    pub fn heading(self, fault: Fault) -> String {
        let name = self.name();
        match (self, fault) {
            (Self::HangingPiece, Fault::Allowed) => "Pieces that you leave hanging".into(),
            (Self::HangingPawn, Fault::Allowed) => "Pawns that you leave hanging".into(),
            (Self::KingSafety | Self::PawnStructure | Self::Activity, Fault::Allowed) => {
                format!("Your {}", name.to_lowercase())
            }
            (Self::KingSafety | Self::PawnStructure | Self::Activity, Fault::Missed) => {
                format!("Your opponent's {}", name.to_lowercase())
            }
            (Self::Endgame, _) => "Endgames that you let slip".into(),
            (_, Fault::Allowed) => format!("{name} that you allow"),
            (_, Fault::Missed) => format!("{name} that you miss"),
        }
    }

    /// A habit that would have prevented the error.
    pub fn advice(self, fault: Fault) -> &'static str {
        let (_, allowed, missed) = self.words();
        if fault == Fault::Allowed { allowed } else { missed }
    }

    fn words(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::HangingPiece => (
                "Hanging pieces",
                "Before each move, ask what your opponent can take after it.",
                "After each of your opponent's moves, look at every capture that you have.",
            ),
            Self::HangingPawn => (
                "Hanging pawns",
                "Count the attackers and defenders of your pawns, too.",
                "When a pawn is on offer, count its defenders before you pass it by.",
            ),
            Self::Fork => (
                "Forks",
                "Keep your pieces defended, and look at your opponent's checks and knight jumps.",
                "When two enemy pieces are loose, look for a square that attacks both.",
            ),
            Self::Pin => (
                "Pins",
                "Step out of a pin early, and do not count a pinned piece as a defender.",
                "Attack a pinned piece again, and take what it only seems to guard.",
            ),
            Self::Skewer => (
                "Skewers",
                "Keep your king and queen off open lines with another piece behind them.",
                "When two enemy pieces share a line, look for a way onto it.",
            ),
            Self::DiscoveredAttack => (
                "Discovered attacks",
                "Notice which bishops and rooks aim at you through a piece of their own.",
                "When a piece masks your bishop or rook, try each of its checks and captures.",
            ),
            Self::DoubleCheck => (
                "Double checks",
                "Take your king off a line that a single enemy piece keeps closed.",
                "Against a double check only the king can move, so any square will do for it.",
            ),
            Self::TrappedPiece => (
                "Trapped pieces",
                "Before a piece goes forward, see how it will come back.",
                "When an enemy piece has few squares, look for a way to attack it.",
            ),
            Self::RemovedDefender => (
                "Removed defenders",
                "A piece with one defender is safe only while that one cannot be taken or chased.",
                "When one defender stops you, look for a way to take it or drive it off.",
            ),
            Self::OverloadedDefender => (
                "Overloaded defenders",
                "Do not leave one piece with two things to guard.",
                "When one piece guards two things, take one of them.",
            ),
            Self::BackRankMate => (
                "Back-rank mates",
                "Give your king a flight square before the last rook leaves the back rank.",
                "When the enemy king has no flight square, count who guards the back rank.",
            ),
            Self::Mate => (
                "Mates",
                "When pieces gather near your king, look at every check against it.",
                "When the enemy king is short of squares, look at every check first.",
            ),
            Self::Promotion => (
                "Promotions",
                "Stop a passed pawn early, and count the moves of a race.",
                "With a far advanced pawn, first work out whether it simply runs.",
            ),
            Self::PerpetualCheck => (
                "Perpetual checks",
                "When you are winning, make sure that your king has a shelter from checks.",
                "When you are losing, see whether the enemy king can escape your checks.",
            ),
            Self::Stalemate => (
                "Stalemates",
                "When you are winning, make sure that your opponent has a move.",
                "When you are losing and short of moves, try to give up the rest.",
            ),
            Self::Combination => (
                "Combinations",
                "Follow your opponent's checks and captures to their end before you move.",
                "Follow your own checks and captures to their end, even if the first looks bad.",
            ),
            Self::KingSafety => (
                "King safety",
                "Castle in time, and leave the pawns in front of your king at home.",
                "Look for exchanges that open the enemy king, or keep it in the centre.",
            ),
            Self::PawnStructure => (
                "Pawn structure",
                "Before an exchange or a pawn move, picture the pawns that remain.",
                "Look for exchanges that leave your opponent with weak pawns.",
            ),
            Self::Activity => (
                "Piece activity",
                "Contest open files, and put pieces where they cannot be chased away.",
                "Take open files and outposts, and develop with a threat.",
            ),
            Self::Endgame => (
                "Endgames",
                "Play these endings out against the engine until you get the result each time.",
                "Play these endings out against the engine until you get the result each time.",
            ),
        }
    }
}
