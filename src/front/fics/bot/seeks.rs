//! Our seeks. They are posted one at a time, since only its order shows which seek a reply is about.

use std::time::{Duration, Instant};

use super::Context;
use super::reply::Reply;
use crate::front::fics::config::Seek;
use crate::front::fics::protocol::{Dialect, Refusal, Terms};

/// How long the next seek waits for a reply to the last.
const REPLY_TIMEOUT: Duration = Duration::from_secs(3);
/// Seeks are posted again after so long, in case the server has dropped them.
const SEEK_LIFE: Duration = Duration::from_mins(15);

#[derive(Default)]
pub struct Seeks {
    /// When all are to be posted next.
    due: Option<Instant>,
    are_posted: bool,
    /// The index of the next to send in this round.
    next: Option<usize>,
    pending: Option<Pending>,
}

struct Pending {
    seek: Seek,
    sent: Instant,
    reply: Reply,
}

impl Seeks {
    /// For when the server has none of ours.
    pub fn due_at(time: Instant) -> Self {
        Self { due: Some(time), ..Self::default() }
    }

    pub fn withdraw(&mut self, context: &mut Context) {
        if std::mem::take(self).are_posted {
            context.send("unseek");
        }
    }

    /// Holds back seeks that are not yet posted.
    pub fn postpone(&mut self, until: Instant) {
        if !self.are_posted {
            self.due = Some(until);
        }
    }

    /// Posts at once the seeks that are due by then.
    pub fn bring_forward(&mut self, due_by: Instant, now: Instant) {
        self.due = self.due.map(|due| if due <= due_by { now } else { due });
    }

    pub fn tick(&mut self, dialect: Option<Dialect>, context: &mut Context) {
        if let Some(Pending { seek, reply, .. }) =
            self.pending.take_if(|it| context.now - it.sent >= REPLY_TIMEOUT)
        {
            context.log(format!("The server has not confirmed the seek {seek}{reply}"));
        }
        if !context.config.seeks.is_empty() && self.due.is_some_and(|due| due <= context.now) {
            if self.are_posted {
                context.send("unseek");
            }
            *self = Self { are_posted: true, next: Some(0), ..Self::due_at(context.now + SEEK_LIFE) };
        }
        if let Some(index) = self.next.take_if(|_| self.pending.is_none()) {
            self.post(index, dialect, context);
        }
    }

    fn post(&mut self, index: usize, dialect: Option<Dialect>, context: &mut Context) {
        let seek = context.config.seeks[index];
        // Whoever takes a manual seek has to challenge us, so the rules apply. Lasker has none.
        let is_manual = dialect == Some(Dialect::Freechess) && context.config.challenges.select_opponents();
        context.send(format!("seek {seek}{}", if is_manual { " manual" } else { "" }));
        self.pending = Some(Pending { seek, sent: context.now, reply: Reply::default() });
        self.next = Some(index + 1).filter(|&next| next < context.config.seeks.len());
        if self.next.is_none() && dialect == Some(Dialect::Lasker) {
            context.send("sought");
        }
    }

    pub fn confirm(&mut self, context: &mut Context) {
        if let Some(Pending { seek, .. }) = self.pending.take() {
            context.log(format!("Seeking {seek}"));
        }
    }

    /// Lasker confirms a seek by listing it, with the terms that it has been given.
    pub fn confirm_listed(&mut self, listed: Terms, context: &mut Context) {
        let time = |terms: Terms| (terms.minutes, terms.increment);
        if let Some(pending) = self.pending.as_mut().filter(|it| time(it.seek.terms) == time(listed)) {
            pending.seek.terms = listed;
            self.confirm(context);
        }
    }

    /// The seek that a refusal is about, as it was sent.
    pub fn refuse(&mut self, refusal: &Refusal) -> Option<Seek> {
        let seek = self.pending.as_ref()?.seek;
        match refusal {
            Refusal::Command => self.pending = None,
            Refusal::Rated => self.pending.as_mut()?.seek.terms.is_rated = false,
            Refusal::Busy | Refusal::Unavailable(_) => return None,
        }
        Some(seek)
    }

    /// Takes a line that means nothing to the bot.
    pub fn note_unknown(&mut self, line: &str) {
        self.pending.iter_mut().for_each(|pending| pending.reply.add(line));
    }
}
