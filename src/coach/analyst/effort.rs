//! How much is searched, and where a verdict is worth more.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::coach::chances::{Evaluation, Loss, Mark};
use crate::search::Limits;

/// The nodes of each look at a position under [`Effort::Auto`].
const LOOKS: [u64; 6] = [3_000, 5_000, 12_000, 40_000, 120_000, 500_000];
/// A search for more lines than this gets longer, or each would be too shallow to trust.
const LINES_PER_LOOK: usize = 3;

/// The search for one position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Effort {
    /// A glance at every position, and longer looks where a verdict is in doubt. It repeats exactly.
    #[default]
    Auto,
    /// So long, and three times as long before a move is marked.
    Time(Duration),
    /// The same in nodes, which repeats exactly.
    Nodes(u64),
}

/// The length of a search, the shortest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Look {
    /// For a threat, or to carry a line on.
    Aside,
    Glance,
    Usual,
    Long,
    Longer,
    /// Only in a review, where nobody waits for the one answer.
    Longest,
}

impl Effort {
    pub(super) fn limits(self, look: Look, lines: usize) -> Limits {
        let searches = lines.div_ceil(LINES_PER_LOOK) as u32;
        let quarters = searches
            * match look {
                Look::Aside => 1,
                Look::Glance | Look::Usual => 4,
                Look::Long | Look::Longer | Look::Longest => 12,
            };
        match self {
            Self::Auto => Limits::nodes(LOOKS[look as usize] * u64::from(searches)),
            Self::Time(time) => Limits::move_time(time.saturating_mul(quarters) / 4),
            Self::Nodes(nodes) => Limits::nodes(nodes.saturating_mul(quarters.into()).div_ceil(4)),
        }
    }

    /// The first looks before and after a move that is asked about alone, where somebody waits for one answer.
    pub(super) fn looks_at_one_move(self) -> [Look; 2] {
        if self == Self::Auto { [Look::Longer, Look::Long] } else { [Look::Glance; 2] }
    }

    /// The next look that a move needs, if the last leaves its verdict in doubt.
    pub(super) fn next_look(self, last: Look, before: Evaluation, after: Evaluation) -> Option<Look> {
        let is_error = before.is_spoilt_by(after);
        if self != Self::Auto {
            return (is_error && last < Look::Long).then_some(Look::Long);
        }
        let lost = Loss::between(before, after).chances;
        // Scores that jump either way show that a search has overlooked something.
        let jump = lost.max(Loss::between(after, before).chances);
        // A loss tends to grow as the search deepens, so the doubt reaches further below a mistake than above.
        let is_near_mistake =
            |below: f64, above: f64| (-below..above).contains(&(lost - Mark::Mistake.least_loss()));
        match last {
            Look::Aside | Look::Glance => (is_error || jump > 2.5).then_some(Look::Usual),
            Look::Usual => (is_error || jump > 5.0).then_some(Look::Long),
            Look::Long => is_near_mistake(4.5, 3.0).then_some(Look::Longer),
            Look::Longer => is_near_mistake(3.6, 1.0).then_some(Look::Longest),
            Look::Longest => None,
        }
    }
}

impl fmt::Display for Effort {
    /// It reads well after `at`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Auto => f.write_str("the default effort"),
            Self::Time(time) => write!(f, "{} s a position", time.as_secs_f32()),
            Self::Nodes(nodes) => write!(f, "{nodes} nodes a position"),
        }
    }
}
