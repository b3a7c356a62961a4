//! Shares games out among several analysts, and hands them back in order. Even one game is shared.

use std::collections::VecDeque;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use crossbeam::channel::{self, Receiver, RecvTimeoutError, Sender};
use indicatif::ProgressBar;

use super::entry::Entry;
use super::input::{self, Waiting};
use crate::coach::{Analyst, AnalystError, Effort, Evidence, Turn};
use crate::process;

/// Enough tasks under way for each job that a slow one holds nobody up.
const TASKS_PER_JOB: usize = 4;
const INTERRUPT_POLL: Duration = Duration::from_millis(50);

type Answer = Result<Vec<Evidence>, AnalystError>;
type Task = (Vec<Turn>, Sender<Answer>);

/// What ends a review at Ctrl-C.
#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub struct Interrupted;

/// What is awaited, in the order of the games.
enum Pending {
    Stretch(Receiver<Answer>),
    EndOfGame(Waiting),
}

pub struct Pool {
    tasks: Sender<Task>,
    capacity: usize,
    pending: VecDeque<Pending>,
    /// Of the oldest unfinished game.
    evidence: Vec<Evidence>,
}

impl Pool {
    pub fn new(jobs: usize, effort: Effort, options: &[(String, String)]) -> Result<Self> {
        let (tasks, inbox) = channel::unbounded::<Task>();
        for _ in 0..jobs {
            let (mut analyst, inbox) = (Analyst::new(effort, options)?, inbox.clone());
            // After an interrupt nobody waits for the answer.
            let work =
                move || inbox.iter().for_each(|(turns, answer)| drop(answer.send(analyst.examine(&turns))));
            thread::Builder::new().name("review".into()).spawn(work).context("cannot start threads")?;
        }
        Ok(Self { tasks, capacity: jobs * TASKS_PER_JOB, pending: VecDeque::new(), evidence: Vec::new() })
    }

    pub fn review(
        mut self,
        games: impl Iterator<Item = serde_json::Result<Waiting>>,
        progress: &ProgressBar,
        mut finished: impl FnMut(Entry) -> Result<()>,
    ) -> Result<()> {
        for waiting in games {
            let waiting = waiting?;
            let game = input::parse(&waiting.pgn).context("a temporary file is damaged")?;
            let mut turns = Turn::all(&game).peekable();
            while turns.peek().is_some() {
                let (answer, awaited) = channel::bounded(1);
                self.tasks.send((turns.by_ref().take(Analyst::STRETCH).collect(), answer))?;
                self.pending.push_back(Pending::Stretch(awaited));
                self.collect(self.capacity, progress, &mut finished)?;
            }
            self.pending.push_back(Pending::EndOfGame(waiting));
            self.collect(self.capacity, progress, &mut finished)?;
        }
        self.collect(0, progress, &mut finished)
    }

    /// Waits until no more than `most` things are pending.
    fn collect(
        &mut self,
        most: usize,
        progress: &ProgressBar,
        finished: &mut impl FnMut(Entry) -> Result<()>,
    ) -> Result<()> {
        // A game that is complete is stored at once, or a kill would cost it.
        let is_due = |count: usize, next: &Pending| count > most || matches!(next, Pending::EndOfGame(_));
        while let count = self.pending.len()
            && let Some(next) = self.pending.pop_front_if(|next| is_due(count, next))
        {
            match next {
                Pending::Stretch(answer) => {
                    let evidence = wait_for(&answer)?;
                    progress.inc(evidence.len() as u64);
                    self.evidence.extend(evidence);
                }
                Pending::EndOfGame(Waiting { number, pgn, .. }) => {
                    finished(Entry::new(number, pgn, &std::mem::take(&mut self.evidence)))?;
                }
            }
        }
        Ok(())
    }
}

fn wait_for(answer: &Receiver<Answer>) -> Result<Vec<Evidence>> {
    while process::interrupts() == 0 {
        match answer.recv_timeout(INTERRUPT_POLL) {
            Ok(evidence) => return Ok(evidence?),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => bail!("a search has failed"),
        }
    }
    Err(Interrupted.into())
}
