//! What all requests share.

use std::ops::Deref;
use std::sync::Arc;

use anyhow::Result;
use serde::Serialize;
use tokio::sync::watch;

use super::engines::Engines;
use super::{Settings, sites};
use crate::coach::{Analyst, AnalystError, Interrupt};
use crate::study::{Progress, Reviewer, Store};

pub struct App {
    pub store: Arc<Store>,
    pub reviewer: Arc<Reviewer>,
    pub engines: Engines,
    pub sites: sites::Addresses,
    pub activity: watch::Sender<Activity>,
}

/// What goes on in the background.
#[derive(Clone, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Activity {
    reviews: Progress,
    /// How a fetch or an audit stands.
    task: Option<String>,
}

/// One request.
pub struct Call {
    pub app: Arc<App>,
    /// Raised when nobody waits for the answer any more.
    pub interrupt: Interrupt,
}

/// Long work that the page shows for as long as this lives.
pub struct Task<'a>(&'a App);

impl App {
    pub fn start(store: Arc<Store>, settings: &Settings, sites: sites::Addresses) -> Result<Self> {
        let (engines, activity) = (Engines::new(settings)?, watch::Sender::new(Activity::default()));
        let sender = activity.clone();
        let report = move |progress: &Progress| {
            sender.send_if_modified(|it| std::mem::replace(&mut it.reviews, progress.clone()) != *progress);
        };
        let search = (settings.effort(), &settings.options[..]);
        let reviewer = Reviewer::start(store.clone(), search, settings.jobs(), report)?;
        Ok(Self { store, reviewer, engines, sites, activity })
    }

    pub fn task(&self) -> Task<'_> {
        Task(self)
    }
}

impl Call {
    /// Puts a question to the coach, ahead of the reviews.
    pub fn ask<T>(&self, question: impl FnOnce(&mut Analyst) -> Result<T, AnalystError>) -> Result<T> {
        Ok(self.reviewer.give_way(|| {
            let mut analyst = self.engines.analyst.lock();
            analyst.heed(self.interrupt.clone());
            question(&mut analyst)
        })?)
    }
}

impl Deref for Call {
    type Target = App;

    fn deref(&self) -> &App {
        &self.app
    }
}

impl Task<'_> {
    pub fn say(&self, text: String) {
        self.0.activity.send_modify(|activity| activity.task = Some(text));
    }
}

impl Drop for Task<'_> {
    fn drop(&mut self) {
        self.0.activity.send_modify(|activity| activity.task = None);
    }
}
