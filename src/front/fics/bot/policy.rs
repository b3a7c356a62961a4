//! When to agree to an offer, and when to give up.

use super::record::GameRecord;
use crate::front::fics::config::{OfferPolicy, PlayStyle};
use crate::front::fics::protocol::Offer;
use crate::search::Score;

/// The command that accepts the offer, if we do. Where it can, it names what it agrees to, since the offer
/// may have been swapped for another meanwhile.
pub fn consent(offer: Offer, opponent: &str, record: &GameRecord, policy: &OfferPolicy) -> Option<String> {
    let position = record.game().position();
    match offer {
        Offer::Draw => {
            let is_level =
                record.scores().next().is_some_and(|last| last.centipawns() <= policy.draw_at_most);
            let is_wanted = policy.draw && is_level && position.fullmove_number() >= policy.draw_from_move;
            (is_wanted || position.has_insufficient_material()).then(|| "draw".into())
        }
        Offer::Abort => (policy.abort || position.fullmove_number() == 1).then(|| "abort".into()),
        Offer::Adjourn => policy.adjourn.then(|| "adjourn".into()),
        Offer::Takeback => policy.takeback.then(|| format!("accept {opponent}")),
        Offer::Pause | Offer::SwitchSides => None,
    }
}

pub fn resigns(latest: Score, record: &GameRecord, style: &PlayStyle) -> bool {
    let is_hopeless = |score: &Score| style.resign_below.is_some_and(|limit| score.centipawns() < limit);
    let hopeless_moves = [latest].into_iter().chain(record.scores()).take_while(is_hopeless).count();
    hopeless_moves >= style.resign_moves.get() as usize
}
