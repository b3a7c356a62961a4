//! Games on offer: challenges, seeks and their terms.

use std::fmt;

use super::groups;

/// The time control, and whether the game is rated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Terms {
    pub minutes: u32,
    pub increment: u32,
    pub is_rated: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Challenge {
    pub name: String,
    pub rating: Option<u32>,
    pub terms: Terms,
    pub is_variant: bool,
    pub is_adjourned: bool,
    pub is_computer: bool,
    /// Nothing but the name could be read.
    pub is_unreadable: bool,
}

impl Challenge {
    pub(super) fn parse(line: &str) -> Option<Self> {
        let challenge = groups!(
            r"Challenge: NAME +RATING +(?:\[\w+\] +)?NAME +RATING +(\w+) +([^ .]+)(?: +(\d+) +(\d+))?(.*)",
            line
        )?;
        let number = |index| challenge.get(index).map_or("0", |digits| digits.as_str());
        let is_adjourned = challenge[9].contains("(adjourned)");
        let is_variant = match challenge[9].split_once("Loaded from ") {
            // Lasker calls every adjourned game wild, and gives its true kind here.
            Some((_, source)) => !is_adjourned || !source.split('/').next().is_some_and(is_played_as_chess),
            None => !is_ordinary(&challenge[6]),
        };
        Some(Self {
            name: challenge[1].into(),
            rating: parse_rating(&challenge[2]),
            terms: Terms::parse(number(7), number(8), &challenge[5])?,
            is_variant,
            is_adjourned,
            is_computer: line.contains(&format!("Challenge: {}(C)", &challenge[1])),
            is_unreadable: false,
        })
    }

    /// Even such a challenge must be answered, or the challenger waits for ever.
    pub(super) fn unreadable(line: &str) -> Option<Self> {
        let name = groups!(r"Challenge: NAME.*", line)?[1].into();
        Some(Self { name, is_unreadable: true, ..Self::default() })
    }

    /// A row of Lasker's list of seeks.
    pub(super) fn parse_seek(line: &str) -> Option<Self> {
        let row = groups!(r" *\d+ +(\d+) NAME +(\d+) +(\d+) (\w+) +(\w+)", line)?;
        Some(Self {
            name: row[2].into(),
            rating: parse_rating(&row[1]),
            terms: Terms::parse(&row[3], &row[4], &row[5])?,
            is_variant: !is_ordinary(&row[6]),
            ..Self::default()
        })
    }
}

impl Terms {
    fn parse(minutes: &str, increment: &str, rated: &str) -> Option<Self> {
        Some(Self {
            minutes: minutes.parse().ok()?,
            increment: increment.parse().ok()?,
            is_rated: rated == "rated",
        })
    }
}

impl fmt::Display for Terms {
    /// As `seek` and `match` take them.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}", self.minutes, self.increment, if self.is_rated { "rated" } else { "unrated" })
    }
}

/// Blanks or a letter may stand beside it. Players without a rating show `++++`, `----`, `UNR` or 0.
pub(super) fn parse_rating(text: &str) -> Option<u32> {
    text.trim_matches(|c: char| !c.is_ascii_digit()).parse().ok().filter(|&rating| rating > 0)
}

fn is_ordinary(kind: &str) -> bool {
    matches!(kind, "lightning" | "blitz" | "standard" | "untimed")
}

/// Lasker calls a game from a seek non-standard, because it gives the sides different increments.
pub(super) fn is_played_as_chess(kind: &str) -> bool {
    is_ordinary(kind) || matches!(kind, "non-standard" | "nonstandard")
}
