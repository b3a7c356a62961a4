//! The lines that are gathered on a move once its scores stand.

use super::effort::Look;
use super::search::Opinion;
use super::{Analyst, Result};
use crate::chess::{Move, Position};
use crate::coach::evidence::{Branch, Findings, passed};
use crate::coach::turn::Turn;

const FOLLOW_UP_PLIES: usize = 3;
const THREAT_PLIES: usize = 4;

impl Analyst {
    /// None if the move is no error.
    pub(super) fn on_error(
        &mut self,
        turn: &Turn,
        before: &Opinion,
        after: &Opinion,
    ) -> Result<Option<Findings>> {
        let after = after.with_draw_rules(turn);
        let deviates = turn.choice().is_some_and(|played| before.best().is_some_and(|best| best != played));
        if !deviates || !before.evaluation.is_spoilt_by(after.evaluation) {
            return Ok(None);
        }
        let mut findings = self.on_best_move(turn, before, &after)?;
        let sequel = self.play_out(&turn.game_after(), &after)?;
        findings.lines.reply_threat = self.threat_after_first(&sequel)?;
        findings.lines.sequel = Some(sequel);
        Ok(Some(findings))
    }

    /// Enough to explain a good move too.
    pub(super) fn on_any_move(&mut self, turn: &Turn, before: &Opinion, after: &Opinion) -> Result<Findings> {
        if let Some(findings) = self.on_error(turn, before, after)? {
            return Ok(findings);
        }
        let (after, game_after) = (after.with_draw_rules(turn), turn.game_after());
        let mut findings = self.on_best_move(turn, before, &after)?;
        findings.merit = self.merit(turn, before)?;
        if before.best() != turn.played {
            findings.lines.sequel = Some(self.play_out(&game_after, &after)?);
            findings.lines.played_threat = self.threat_in(game_after.position(), Look::Aside)?;
        }
        Ok(findings)
    }

    /// In a game only an error, a `!` and a mate that comes anyway get a word.
    pub(super) fn on_game_move(
        &mut self,
        turn: &Turn,
        before: &Opinion,
        after: &Opinion,
    ) -> Result<Findings> {
        if let Some(mut findings) = self.on_error(turn, before, after)? {
            self.add_alternatives(turn, before, &mut findings)?;
            return Ok(findings);
        }
        let after = after.with_draw_rules(turn);
        let mut findings = Findings::new(before.evaluation, after.evaluation, before.best());
        findings.follow_up = before.moves.iter().skip(1).take(FOLLOW_UP_PLIES).copied().collect();
        if after.evaluation.has_short_mate() && before.evaluation.score.is_loss() {
            findings.lines.sequel = Some(self.play_out(&turn.game_after(), &after)?);
        } else if let Some(merit) = self.merit(turn, before)? {
            findings = Findings { merit: Some(merit), ..self.on_best_move(turn, before, &after)? };
        }
        Ok(findings)
    }

    pub(super) fn on_variations(
        &mut self,
        turn: &Turn,
        before: &Opinion,
        of_game: &Findings,
    ) -> Result<Vec<(Move, Findings)>> {
        // The game may have been reviewed before, and then has the coach's own line.
        let own = of_game.lines.better.as_ref().map(|better| better.line.moves());
        let mut found: Vec<(Move, Findings)> = Vec::new();
        for moves in turn.variations.iter().filter(|moves| Some(&moves[..]) != own) {
            if let Some(&mv) = moves.first().filter(|&&mv| found.iter().all(|(known, _)| *known != mv)) {
                let turn = Turn::new(&turn.game, mv);
                let [before, after] = self.compare_with(&turn, before.clone(), Look::Usual)?;
                found.push((mv, self.on_any_move(&turn, &before, &after)?));
            }
        }
        Ok(found)
    }

    fn on_best_move(&mut self, turn: &Turn, before: &Opinion, after: &Opinion) -> Result<Findings> {
        let mut findings = Findings::new(before.evaluation, after.evaluation, before.best());
        let better = self.play_out(&turn.game, before)?;
        findings.lines.threat = self.threat_in(turn.position(), Look::Aside)?;
        findings.lines.better_threat = self.threat_after_first(&better)?;
        findings.lines.better = Some(better);
        Ok(findings)
    }

    fn threat_after_first(&mut self, branch: &Branch) -> Result<Option<Branch>> {
        // Beside a mate, or a game that is over, no threat matters.
        if branch.evaluation.mate_by(branch.evaluation.turn).is_some() || branch.line.moves().len() < 2 {
            return Ok(None);
        }
        self.threat_in(&branch.after_first(), Look::Aside)
    }

    /// The best line if the side to move passes.
    pub(super) fn threat_in(&mut self, position: &Position, look: Look) -> Result<Option<Branch>> {
        let Some(game) = passed(position) else { return Ok(None) };
        let opinion = self.search(&game, look)?;
        self.play_out_to(THREAT_PLIES, &game, &opinion).map(Some)
    }
}
