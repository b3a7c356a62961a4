//! All that results depend on. A result file starts with it, so that unlike runs are never mixed.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Arguments;
use super::solver::Solver;
use super::suite::{Suite, SuiteInfo};
use crate::front::arguments::Shard;
use crate::front::journal;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub limit: Limit,
    pub stop_early: Option<u32>,
    pub engines: Vec<EngineInfo>,
    pub suites: Vec<SuiteInfo>,
    pub shard: Shard,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Limit {
    Seconds(f64),
    Nodes(u64),
    Depth(u32),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EngineInfo {
    pub name: String,
    /// In the order in which they are set.
    pub options: Vec<(String, String)>,
}

impl Settings {
    pub fn new(arguments: &Arguments, suites: &[Suite], solvers: &[Solver]) -> Self {
        let limit = arguments.nodes.map(Limit::Nodes).or(arguments.depth.map(Limit::Depth));
        Self {
            limit: limit.unwrap_or(Limit::Seconds(arguments.time.map_or(1.0, |time| time.as_secs_f64()))),
            stop_early: arguments.stop_early,
            engines: solvers.iter().map(|solver| solver.info.clone()).collect(),
            suites: suites.iter().map(|suite| suite.info.clone()).collect(),
            shard: arguments.shard,
        }
    }
}

impl journal::Settings for Settings {
    const FORMAT: &str = "bratec-solve";
    const VERSION: u32 = 1;
    const NAME: &str = "result file of bratec solve";
    const MAX_LINE_BYTES: u64 = 4 << 20;

    fn difference(&self, file: &Self) -> Option<String> {
        let engines =
            |settings: &Self| settings.engines.iter().map(ToString::to_string).collect::<Vec<_>>().join("; ");
        Some(if file.limit != self.limit {
            format!("its limit is {}, not {}", file.limit, self.limit)
        } else if file.stop_early != self.stop_early {
            "its --stop-early differs".into()
        } else if file.engines != self.engines {
            format!("it has {}, not {}", engines(file), engines(self))
        } else if file.suites != self.suites {
            let names: Vec<_> = file.suites.iter().map(|suite| suite.name.as_str()).collect();
            format!("its suites ({}) differ in name, order or content", names.join(", "))
        } else if file.shard != self.shard {
            format!("it is shard {}", file.shard)
        } else {
            return None;
        })
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Seconds(seconds) => write!(f, "{seconds} s"),
            Self::Nodes(nodes) => write!(f, "{nodes} nodes"),
            Self::Depth(plies) => write!(f, "depth {plies}"),
        }
    }
}

impl fmt::Display for EngineInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        self.options.iter().try_for_each(|(name, value)| write!(f, ", {name}={value}"))
    }
}
