//! The games of a journal by their numbers, each once, in whatever order they were added.

use std::collections::BTreeMap;
use std::ops::RangeBounds;

use anyhow::{Context, Result};

use super::entry::Entry;
use super::settings::Settings;
use crate::coach::Review;
use crate::front::journal::{Journal, Place};

pub struct Finished {
    journal: Journal,
    places: BTreeMap<usize, Place>,
}

impl Finished {
    /// With the games that the journal holds already, as far as they belong to this review.
    pub fn new(mut journal: Journal, belongs: impl Fn(&Entry) -> bool) -> Result<Self> {
        let (mut reader, mut places) = (journal.read::<Settings>()?, BTreeMap::new());
        while let Some((entry, place)) = reader.next(|it: &Entry| belongs(it) && it.review().is_some())? {
            places.entry(entry.number).or_insert(place);
        }
        drop(reader);
        Ok(Self { journal, places })
    }

    pub fn add(&mut self, entry: &Entry) -> Result<()> {
        if !self.places.contains_key(&entry.number) {
            self.places.insert(entry.number, self.journal.append(entry)?);
        }
        Ok(())
    }

    pub fn numbers(&self) -> impl ExactSizeIterator<Item = usize> {
        self.places.keys().copied()
    }

    /// Visits the games with these numbers in order, with one in memory at a time.
    pub fn each(
        &self,
        numbers: impl RangeBounds<usize>,
        mut visit: impl FnMut(usize, &Review) -> Result<()>,
    ) -> Result<()> {
        self.places.range(numbers).try_for_each(|(&number, _)| visit(number, &self.review(number)?))
    }

    /// The number must be that of a finished game.
    pub fn review(&self, number: usize) -> Result<Review> {
        let review = self.journal.record_at::<Entry>(self.places[&number])?.review();
        review.context("the journal has changed during the run")
    }
}
