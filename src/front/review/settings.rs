//! The first line of a review's journal.

use serde::{Deserialize, Serialize};

use super::Arguments;
use super::input::Selection;
use crate::coach::{Effort, Evidence};
use crate::engine::Engine;
use crate::front::arguments::Shard;
use crate::front::journal;

#[derive(Clone, Serialize, Deserialize)]
pub struct Settings {
    pub engine: String,
    pub effort: Effort,
    pub options: Vec<(String, String)>,
    pub player: Option<String>,
    #[serde(flatten)]
    pub selection: Selection,
    pub shard: Shard,
}

impl Settings {
    pub fn new(arguments: &Arguments, effort: Effort, selection: Selection) -> Self {
        Self {
            engine: Engine::NAME.into(),
            effort,
            options: arguments.coach.options.clone(),
            player: arguments.player.clone(),
            selection,
            shard: arguments.shard,
        }
    }
}

impl journal::Settings for Settings {
    const FORMAT: &str = "bratec-review";
    const VERSION: u32 = Evidence::VERSION;
    const NAME: &str = "journal of bratec review";
    const MAX_LINE_BYTES: u64 = 64 << 20;

    fn difference(&self, file: &Self) -> Option<String> {
        Some(if file.effort != self.effort {
            format!("it has {}, not {}", file.effort, self.effort)
        } else if file.engine != self.engine {
            format!("it is by {}, not {}", file.engine, self.engine)
        } else if file.options != self.options {
            "its engine options differ".into()
        } else if file.selection != self.selection {
            "its games differ, or the flags that chose them".into()
        } else if file.shard != self.shard {
            format!("it is shard {}", file.shard)
        } else {
            return None;
        })
    }
}
