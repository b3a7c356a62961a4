//! One game in the journal. It holds what the search found and none of the coach's words, so a later
//! release can explain an old journal better.

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};

use super::input;
use crate::coach::{Evidence, Review};

#[derive(Serialize, Deserialize)]
pub struct Entry {
    /// From 1.
    pub number: usize,
    pub pgn: String,
    #[serde(deserialize_with = "of_any_version")]
    plies: Vec<Evidence>,
}

impl Entry {
    pub fn new(number: usize, pgn: String, evidence: &[Evidence]) -> Self {
        Self { number, pgn, plies: evidence.into() }
    }

    /// None if the entry is damaged.
    pub fn review(&self) -> Option<Review> {
        Review::new(input::parse(&self.pgn)?, &self.plies)
    }
}

/// Ply by ply, since a whole game as JSON values takes many times its size.
fn of_any_version<'de, D: Deserializer<'de>>(plies: D) -> Result<Vec<Evidence>, D::Error> {
    Ok(Vec::deserialize(plies)?.into_iter().map(|Migrated(evidence)| evidence).collect())
}

#[derive(Deserialize)]
#[serde(try_from = "Map<String, Value>")]
struct Migrated(Evidence);

impl TryFrom<Map<String, Value>> for Migrated {
    type Error = serde_json::Error;

    fn try_from(ply: Map<String, Value>) -> Result<Self, Self::Error> {
        serde_json::from_value(migrated(ply)).map(Self)
    }
}

/// Version 1 kept a ply's lines one level down, in a `finding` of one of three kinds.
fn migrated(mut ply: Map<String, Value>) -> Value {
    let finding = ply.remove("finding").unwrap_or_default();
    ply.extend(finding["error"].as_object().cloned().unwrap_or_default());
    let moved =
        [("merit", &finding["merit"][0]), ("better", &finding["merit"][1]), ("sequel", &finding["mate"])];
    ply.extend(moved.into_iter().filter(|(_, it)| !it.is_null()).map(|(name, it)| (name.into(), it.clone())));
    ply.into()
}
