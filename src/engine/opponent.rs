//! The options that shape the engine as an opponent. `docs/playing.md` explains them.

use super::option::EngineOption;
use crate::search::{ELO_RANGE, Handicap, Limits, Settings};

const DEFAULT_ELO: u32 = 1500;
const FULL_SKILL: u32 = 20;
const ELO_PER_SKILL: u32 = 110;

pub struct OpponentOptions {
    limits_strength: bool,
    elo: u32,
    skill: u32,
    /// 0 for a new one at every move.
    seed: u64,
    takes_time: bool,
    contempt: i32,
    /// The rating that the user was last told of.
    announced: Option<u32>,
}

impl Default for OpponentOptions {
    fn default() -> Self {
        Self {
            limits_strength: false,
            elo: DEFAULT_ELO,
            skill: FULL_SKILL,
            seed: 0,
            takes_time: true,
            contempt: 0,
            announced: None,
        }
    }
}

impl OpponentOptions {
    /// Adds the handicap and the contempt, where the search is for a move in a game.
    pub fn shape(&self, settings: Settings, limits: &Limits, analyses: bool) -> Settings {
        if analyses || limits.is_endless() || limits.mate.is_some() {
            return settings;
        }
        let by_skill = (self.skill < FULL_SKILL).then(|| ELO_RANGE.start() + ELO_PER_SKILL * self.skill);
        let elo = if self.limits_strength { Some(self.elo) } else { by_skill };
        let seed = || if self.seed == 0 { fastrand::u64(..) } else { self.seed };
        let contempt = if settings.lines > 1 { 0 } else { self.contempt };
        let handicap = elo.map(|elo| Handicap { elo, seed: seed(), takes_time: self.takes_time });
        Settings { handicap, contempt, ..settings }
    }

    /// What to say before the first search at a rating, since some GUIs analyse with the options of a game.
    pub fn announce(&mut self, settings: &Settings) -> Option<String> {
        let elo = settings.handicap?.elo;
        let option = if self.limits_strength { "UCI_LimitStrength" } else { "Skill Level" };
        (self.announced.replace(elo) != Some(elo))
            .then(|| format!("choosing moves at {elo} Elo and not at full strength, as {option} asks"))
    }
}

pub fn options() -> [EngineOption; 6] {
    let elo_range = i64::from(*ELO_RANGE.start())..=i64::from(*ELO_RANGE.end());
    [
        EngineOption::check("UCI_LimitStrength", false, |engine, on| {
            engine.config.opponent.limits_strength = on;
        }),
        EngineOption::spin("UCI_Elo", DEFAULT_ELO.into(), elo_range, |engine, elo| {
            engine.config.opponent.elo = elo as u32;
        }),
        EngineOption::spin("Skill Level", FULL_SKILL.into(), 0..=FULL_SKILL.into(), |engine, skill| {
            engine.config.opponent.skill = skill as u32;
        }),
        EngineOption::check("Human Pace", true, |engine, on| engine.config.opponent.takes_time = on),
        EngineOption::spin("Seed", 0, 0..=i32::MAX.into(), |engine, seed| {
            engine.config.opponent.seed = seed as u64;
        }),
        EngineOption::spin("Contempt", 0, -100..=100, |engine, centipawns| {
            engine.config.opponent.contempt = centipawns as i32;
        }),
    ]
}
