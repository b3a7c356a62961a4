//! Finding games: seeks, challenges, rematches and adjourned games.

use std::time::{Duration, Instant};

use super::Context;
use super::adjourned::AdjournedGames;
use super::seeks::Seeks;
use crate::front::fics::config::Config;
use crate::front::fics::protocol::{Challenge, Dialect, Refusal, Terms};

/// How long seeks wait for the server to show its dialect.
const DIALECT_TIMEOUT: Duration = Duration::from_secs(2);
/// How long seeks wait for an adjourned game to be resumed.
const RESUME_TIMEOUT: Duration = Duration::from_secs(10);
/// After such a pause, games no longer count as in a row.
const STREAK_LIFE: Duration = Duration::from_mins(30);
/// Only one of the challenges that we accept becomes a game, so the latest few are enough to remember.
const MAX_ACCEPTED: usize = 20;

struct Streak {
    opponent: String,
    games: u32,
    until: Instant,
}

#[derive(Default)]
pub struct Lobby {
    pub seeks: Seeks,
    dialect: Option<Dialect>,
    adjourned: AdjournedGames,
    /// Whose challenges to a new game we have accepted since the last game began.
    accepted: Vec<String>,
    streak: Option<Streak>,
    /// Whether the owner has called for a pause.
    is_paused: bool,
}

impl Lobby {
    pub fn enter(&mut self, now: Instant) {
        *self = Self {
            seeks: Seeks::due_at(now + DIALECT_TIMEOUT),
            streak: self.streak.take(),
            is_paused: self.is_paused,
            ..Self::default()
        };
    }

    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    pub fn pause(&mut self, context: &mut Context) {
        self.is_paused = true;
        self.seeks.withdraw(context);
    }

    pub fn resume(&mut self, now: Instant) {
        if std::mem::take(&mut self.is_paused) {
            self.seeks = Seeks::due_at(now);
        }
    }

    pub fn learn_dialect(&mut self, dialect: Dialect, now: Instant) {
        self.dialect = Some(dialect);
        self.seeks.bring_forward(now + DIALECT_TIMEOUT, now);
    }

    pub fn note_adjourned(&mut self, names: Vec<String>, context: &Context) {
        for name in names.into_iter().filter(|name| !context.config.challenges.block(name)) {
            self.adjourned.add(name, context.now);
        }
    }

    /// Looks for a game. Called only while we have none.
    pub fn tick(&mut self, context: &mut Context) {
        if self.is_paused {
            return;
        } else if self.adjourned.ask(context) {
            self.seeks.postpone(context.now + RESUME_TIMEOUT);
        }
        self.seeks.tick(self.dialect, context);
    }

    pub fn note_refusal(&mut self, line: &str, refusal: &Refusal, context: &mut Context) {
        if let Refusal::Unavailable(name) = refusal {
            self.adjourned.remove(name);
        }
        context.log(match self.seeks.refuse(refusal) {
            Some(seek) => format!("The server refuses the seek {seek}: {line}"),
            None => format!("Server: {line}"),
        });
    }

    /// Lasker does not pair equal seeks as freechess.org does, so we challenge their owners.
    pub fn answer_seek(&self, seek: &Challenge, context: &mut Context) {
        // The list does not say who is a computer.
        let seek = Challenge { is_computer: true, ..seek.clone() };
        let ours = context.config.seeks.iter().find(|ours| ours.terms == seek.terms);
        if let Some(ours) = ours.filter(|_| self.objection(&seek, context).is_none()) {
            context.log(format!("Challenging {}, who seeks {} too", seek.name, seek.terms));
            context.send(format!("match {} {ours}", seek.name));
        }
    }

    pub fn answer_challenge(&mut self, challenge: &Challenge, is_free: bool, context: &mut Context) {
        let Challenge { name, terms, .. } = challenge;
        let objection = if is_free { self.objection(challenge, context) } else { Some("a game is on") };
        context.send(format!("{} {name}", if objection.is_none() { "accept" } else { "decline" }));
        if objection.is_none() {
            self.accepted.retain(|earlier| earlier != name);
            self.accepted.splice(..0, (!challenge.is_adjourned).then(|| name.clone()));
            self.accepted.truncate(MAX_ACCEPTED);
        }
        context.log(match objection {
            None => format!("Accepting {terms} from {name}"),
            Some(reason) if challenge.is_unreadable => format!("Declining a challenge from {name}: {reason}"),
            Some(reason) => format!("Declining {terms} from {name}: {reason}"),
        });
    }

    fn objection(&self, challenge: &Challenge, context: &Context) -> Option<&'static str> {
        let rules = &context.config.challenges;
        let rating_fits =
            challenge.rating.map_or(rules.without_rating, |rating| rules.rating.contains(rating));
        if self.is_paused {
            Some("the owner has paused the bot")
        } else if challenge.is_unreadable {
            Some("its terms cannot be read")
        } else if challenge.is_variant {
            Some("it is not ordinary chess")
        } else if rules.block(&challenge.name) {
            Some("the player is blocked")
        } else if challenge.is_adjourned {
            None
        } else if challenge.is_computer && !rules.computers {
            Some("the player is a computer")
        } else if !rating_fits {
            Some("the rating is out of range")
        } else if self.has_had_enough_of(&challenge.name, context) {
            Some("enough games in a row")
        } else {
            objection_to_terms(challenge.terms, context.config)
        }
    }

    fn games_in_a_row(&self, opponent: &str, now: Instant) -> u32 {
        let streak = self.streak.as_ref().filter(|streak| streak.opponent == opponent && now < streak.until);
        streak.map_or(0, |streak| streak.games)
    }

    fn has_had_enough_of(&self, opponent: &str, context: &Context) -> bool {
        let most = context.config.challenges.games_in_a_row;
        most.is_some_and(|most| self.games_in_a_row(opponent, context.now) >= most.get())
    }

    /// A game begins, and the server withdraws our seeks. They are posted again when we are free.
    /// Says whether the game comes from a challenge that we accepted.
    pub fn leave_for_game(&mut self, opponent: &str, now: Instant) -> bool {
        self.adjourned.remove(opponent);
        self.seeks = Seeks::due_at(now);
        // The pause ends here, however long the game takes.
        self.streak = self.streak.take().filter(|streak| now < streak.until);
        self.accepted.drain(..).any(|name| name == opponent)
    }

    /// Counts a finished game, and offers another like it if that is wanted.
    pub fn return_from_game(&mut self, opponent: &str, terms: Terms, context: &mut Context) {
        let earlier = self.streak.take().filter(|streak| streak.opponent == opponent);
        let games = earlier.map_or(0, |streak| streak.games) + 1;
        self.streak = Some(Streak { opponent: opponent.into(), games, until: context.now + STREAK_LIFE });
        let is_welcome =
            !self.has_had_enough_of(opponent, context) && !context.config.challenges.block(opponent);
        if context.config.rematch && is_welcome && !self.is_paused {
            context.log(format!("Offering {opponent} a rematch"));
            context.send(format!("match {opponent} {terms}"));
        }
    }
}

pub fn objection_to_terms(terms: Terms, config: &Config) -> Option<&'static str> {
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
