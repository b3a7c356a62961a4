//! Finding games: seeks, challenges, rematches and adjourned games.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use super::Step;
use crate::front::fics::config::{ChallengeRules, Config, Span};
use crate::front::fics::protocol::{Challenge, Dialect, Terms};

/// How long seeks wait for the server to show its dialect.
const DIALECT_PATIENCE: Duration = Duration::from_secs(2);
/// How long seeks wait for an adjourned game to be resumed.
const RESUME_PATIENCE: Duration = Duration::from_secs(10);
/// Seeks are posted again after so long, in case the server has dropped them.
const SEEK_LIFE: Duration = Duration::from_mins(15);
/// After such a pause, games no longer count as in a row.
const STREAK_LIFE: Duration = Duration::from_mins(30);
const MAX_ADJOURNED: usize = 20;

struct Streak {
    opponent: String,
    games: u32,
    until: Instant,
}

#[derive(Default)]
pub struct Lobby {
    dialect: Option<Dialect>,
    seek_at: Option<Instant>,
    has_seeks: bool,
    /// Those to be asked, when we are free, to resume a game.
    adjourned: BTreeSet<String>,
    streak: Option<Streak>,
}

impl Lobby {
    pub fn enter(&mut self, now: Instant) {
        *self = Self { seek_at: Some(now + DIALECT_PATIENCE), streak: self.streak.take(), ..Self::default() };
    }

    pub fn learn_dialect(&mut self, dialect: Dialect, now: Instant) {
        self.dialect = Some(dialect);
        self.seek_at = self.seek_at.map(|at| if at <= now + DIALECT_PATIENCE { now } else { at });
    }

    pub fn note_adjourned(&mut self, names: Vec<String>, rules: &ChallengeRules) {
        let room = MAX_ADJOURNED - self.adjourned.len();
        self.adjourned.extend(names.into_iter().filter(|name| !is_blocked(name, rules)).take(room));
    }

    /// Looks for a game. Called only while we have none.
    pub fn tick(&mut self, step: &mut Step) {
        while let Some(name) = self.adjourned.pop_first() {
            step.log(format!("Asking {name} to resume the adjourned game"));
            step.send(format!("match {name}"));
            self.seek_at = Some(step.now + RESUME_PATIENCE);
        }
        if !step.config.seeks.is_empty() && self.seek_at.is_some_and(|at| at <= step.now) {
            self.post_seeks(step);
        }
    }

    fn post_seeks(&mut self, step: &mut Step) {
        if self.has_seeks {
            step.send("unseek");
        }
        // Whoever takes a manual seek has to challenge us, so the rules apply. Lasker has none.
        let is_manual =
            self.dialect == Some(Dialect::Freechess) && selects_opponents(&step.config.challenges);
        for seek in &step.config.seeks {
            step.log(format!("Seeking {seek}"));
            step.send(format!("seek {seek}{}", if is_manual { " manual" } else { "" }));
        }
        if self.dialect == Some(Dialect::Lasker) {
            step.send("sought");
        }
        (self.has_seeks, self.seek_at) = (true, Some(step.now + SEEK_LIFE));
    }

    /// Lasker does not pair equal seeks as freechess.org does, so we challenge their owners.
    pub fn answer_seek(&self, seek: &Challenge, step: &mut Step) {
        // The list does not say who is a computer.
        let seek = Challenge { is_computer: true, ..seek.clone() };
        let ours = step.config.seeks.iter().find(|ours| ours.terms == seek.terms);
        if let Some(ours) = ours.filter(|_| self.objection(&seek, step).is_none()) {
            step.log(format!("Challenging {}, who seeks {} too", seek.name, seek.terms));
            step.send(format!("match {} {ours}", seek.name));
        }
    }

    pub fn answer_challenge(&self, challenge: &Challenge, is_free: bool, step: &mut Step) {
        let Challenge { name, terms, .. } = challenge;
        let objection = if is_free { self.objection(challenge, step) } else { Some("a game is on") };
        step.send(format!("{} {name}", if objection.is_none() { "accept" } else { "decline" }));
        step.log(match objection {
            None => format!("Accepting {terms} from {name}"),
            Some(reason) => format!("Declining {terms} from {name}: {reason}"),
        });
    }

    fn objection(&self, challenge: &Challenge, step: &Step) -> Option<&'static str> {
        let rules = &step.config.challenges;
        let rating_fits =
            challenge.rating.map_or(rules.without_rating, |rating| rules.rating.contains(rating));
        if challenge.is_variant {
            Some("it is not ordinary chess")
        } else if is_blocked(&challenge.name, rules) {
            Some("the player is blocked")
        } else if challenge.is_adjourned {
            None
        } else if challenge.is_computer && !rules.computers {
            Some("the player is a computer")
        } else if !rating_fits {
            Some("the rating is out of range")
        } else if self.has_had_enough_of(&challenge.name, step) {
            Some("enough games in a row")
        } else {
            objection_to_terms(challenge.terms, step.config)
        }
    }

    fn games_in_a_row(&self, opponent: &str, now: Instant) -> u32 {
        let streak = self.streak.as_ref().filter(|streak| streak.opponent == opponent && now < streak.until);
        streak.map_or(0, |streak| streak.games)
    }

    fn has_had_enough_of(&self, opponent: &str, step: &Step) -> bool {
        let most = step.config.challenges.games_in_a_row;
        most.is_some_and(|most| self.games_in_a_row(opponent, step.now) >= most.get())
    }

    /// A game begins, and the server withdraws our seeks. They are posted again when we are free.
    pub fn leave_for_game(&mut self, opponent: &str, now: Instant) {
        self.adjourned.remove(opponent);
        (self.has_seeks, self.seek_at) = (false, Some(now));
        // The pause ends here, however long the game takes.
        self.streak = self.streak.take().filter(|streak| now < streak.until);
    }

    /// Counts a finished game, and offers another like it if that is wanted.
    pub fn return_from_game(&mut self, opponent: &str, terms: Terms, step: &mut Step) {
        let earlier = self.streak.take().filter(|streak| streak.opponent == opponent);
        let games = earlier.map_or(0, |streak| streak.games) + 1;
        self.streak = Some(Streak { opponent: opponent.into(), games, until: step.now + STREAK_LIFE });
        let is_welcome =
            !self.has_had_enough_of(opponent, step) && !is_blocked(opponent, &step.config.challenges);
        if step.config.rematch && is_welcome {
            step.log(format!("Offering {opponent} a rematch"));
            step.send(format!("match {opponent} {terms}"));
        }
    }
}

fn objection_to_terms(terms: Terms, config: &Config) -> Option<&'static str> {
    let rules = &config.challenges;
    if config.seeks.iter().any(|seek| seek.terms == terms) {
        None
    } else if !rules.minutes.contains(terms.minutes) || !rules.increment.contains(terms.increment) {
        Some("the time is out of range")
    } else if terms.is_rated {
        (!rules.rated).then_some("it is rated")
    } else {
        (!rules.unrated).then_some("it is unrated")
    }
}

fn is_blocked(name: &str, rules: &ChallengeRules) -> bool {
    rules.block.iter().any(|blocked| blocked.eq_ignore_ascii_case(name))
}

fn selects_opponents(rules: &ChallengeRules) -> bool {
    let takes_any_player = rules.rating == Span::ANY && rules.without_rating && rules.computers;
    !takes_any_player || !rules.block.is_empty() || rules.games_in_a_row.is_some()
}
