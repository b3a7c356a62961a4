//! The user's game against Bratec. It is saved at every move, and joins the other games when it ends.

use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};
use rusqlite::Connection;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::games::{self, Id, Kind, NewGame};
use super::players;
use super::store::{Queries, Store};
use crate::chess::{Color, Game, Move, Position};
use crate::notation::pgn::{GameResult, PgnGame, Ply, TimeControl};
use crate::search::ELO_RANGE;

pub(super) const OPPONENT: &str = "Bratec";
const SETTING: &str = "sparring";
const FIRST_LEVEL: u32 = 1200;
/// The suggested level follows so many of the latest results.
const RESULTS: usize = 5;
const LONGEST_CLOCK: u32 = 86_400;

#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Challenge {
    /// The user's.
    pub side: Color,
    pub level: u32,
    /// The time for the game and the increment, in seconds.
    pub clock: Option<[u32; 2]>,
    /// None for the initial position.
    pub fen: Option<String>,
    /// Bratec plays the other side of this one for as long as it can.
    pub repertoire: Option<Id>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Sparring {
    pub challenge: Challenge,
    #[serde(serialize_with = "write_pgn", deserialize_with = "read_pgn")]
    pub pgn: PgnGame,
    /// Whether the user has had a hint, or taken a move back.
    pub is_aided: bool,
    /// How it ended, if it has.
    pub ending: Option<String>,
    /// Its place among the other games, once it has one.
    pub game: Option<Id>,
}

impl Store {
    /// The game that is going on, or else the last one.
    pub fn sparring(&self) -> Result<Option<Sparring>> {
        self.setting(SETTING)
    }

    /// A game that is still going on joins the others without a result.
    pub fn start_sparring(&self, challenge: Challenge) -> Result<Sparring> {
        self.write(|db| {
            let sparring = Sparring::new(challenge, players::all(db)?.first().map_or("You", String::as_str))?;
            db.setting::<Sparring>(SETTING)?.map_or(Ok(()), |mut last| last.file(db))?;
            db.set(SETTING, &sparring)?;
            Ok(sparring)
        })
    }

    /// Changes the game, if it is still at so many plies: another page may have moved since.
    pub fn spar(&self, plies: usize, change: impl FnOnce(&mut Sparring) -> Result<()>) -> Result<Sparring> {
        self.write(|db| {
            let mut sparring: Sparring = db.setting(SETTING)?.context("no game is going on")?;
            ensure!(sparring.ending.is_none(), "the game is over");
            ensure!(sparring.pgn.main_line.plies.len() == plies, "the game has moved on in another page");
            change(&mut sparring)?;
            if sparring.ending.is_some() {
                sparring.file(db)?;
            }
            db.set(SETTING, &sparring)?;
            Ok(sparring)
        })
    }

    /// The level at which the user should score half, with the reason. Until they have played Bratec, it is
    /// their latest rating.
    pub fn suggested_level(&self) -> Result<(u32, String)> {
        let db = self.read();
        let sql = "SELECT level, half_points FROM games WHERE level IS NOT NULL ORDER BY id DESC LIMIT ?";
        let results = db.rows(sql, [RESULTS], |row| Ok((row.get::<_, f64>(0)?, row.get::<_, f64>(1)?)))?;
        let sql = "SELECT heading ->> 'ratings' ->> (side = 'black') AS rating FROM games
                   WHERE kind = 'game' AND side IS NOT NULL AND rating IS NOT NULL ORDER BY moment DESC LIMIT 1";
        let (level, reason) = match (results.len() as f64, db.value::<f64>(sql, [])?) {
            (0.0, None) => (FIRST_LEVEL.into(), "a level to start with".into()),
            (0.0, Some(rating)) => (rating, "your latest rating".into()),
            (games, _) => {
                let (levels, half_points) =
                    results.iter().fold((0.0, 0.0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
                // A performance rating with three draws thrown in, so that one game moves it by 100.
                let level = levels / games + 400.0 * (half_points - games) / (games + 3.0);
                (level, format!("from your score of {} in {games} against Bratec", half_points / 2.0))
            }
        };
        Ok((((level / 50.0).round() as u32 * 50).clamp(*ELO_RANGE.start(), *ELO_RANGE.end()), reason))
    }
}

impl Sparring {
    fn new(challenge: Challenge, player: &str) -> Result<Self> {
        let Challenge { side, level, clock, .. } = challenge;
        let (lowest, highest) = (ELO_RANGE.start(), ELO_RANGE.end());
        ensure!(ELO_RANGE.contains(&level), "the levels go from {lowest} to {highest}");
        let is_sound = |[base, increment]: [u32; 2]| base > 0 && base.max(increment) <= LONGEST_CLOCK;
        ensure!(clock.is_none_or(is_sound), "a clock has from one second to one day");
        let start = challenge.fen.as_ref().map_or(Ok(Position::default()), |fen| fen.parse())?;
        ensure!(Game::new(start).outcome().is_none(), "the game is over in this position");

        let (mut pgn, now) = (PgnGame::new(start), SystemTime::now());
        pgn.tags.set("Event", "Game against Bratec");
        pgn.tags.set_date(now);
        pgn.tags.set("UTCTime", &humantime::format_rfc3339_seconds(now).to_string()[11..19]);
        pgn.tags.set(&side.to_string(), player);
        pgn.tags.set(&(!side).to_string(), OPPONENT);
        pgn.tags.set(&format!("{}Elo", !side), level);
        let mut sparring = Self { challenge, pgn, is_aided: false, ending: None, game: None };
        sparring.control().inspect(|control| sparring.pgn.tags.set("TimeControl", control));
        Ok(sparring)
    }

    pub fn control(&self) -> Option<TimeControl> {
        let [base, increment] = self.challenge.clock?.map(|seconds| Duration::from_secs(seconds.into()));
        Some(TimeControl::new(base, increment))
    }

    pub fn game(&self) -> Game {
        let mut game = Game::new(self.pgn.start);
        self.pgn.main_line.plies.iter().filter_map(|ply| ply.mv).for_each(|mv| game.play(mv));
        game
    }

    /// After the side's last move.
    pub fn time_left(&self, side: Color) -> Option<Duration> {
        let last = self.pgn.walk().filter(|(position, _)| position.side_to_move() == side).last();
        last.and_then(|(_, ply)| ply.clock()).or(self.control().map(|control| control.base))
    }

    /// Makes a legal move that took so long, unless the user's flag fell first.
    pub fn play(&mut self, mv: Move, spent: Duration) -> Result<()> {
        let (mut game, mut ply) = (self.game(), Ply::from(mv));
        let side = game.position().side_to_move();
        if let Some((left, control)) = self.time_left(side).zip(self.control()) {
            if spent >= left && side == self.challenge.side {
                return self.lose_on_time();
            }
            ply.set_clock(left.saturating_sub(spent) + control.increment);
        }
        self.pgn.main_line.plies.push(ply);
        game.play(mv);
        game.outcome().inspect(|&outcome| self.end(outcome.to_string(), outcome.into()));
        Ok(())
    }

    /// Goes back to before the user's last move.
    pub fn take_back(&mut self) -> Result<()> {
        let own = self.pgn.walk().enumerate().filter(|(_, it)| it.0.side_to_move() == self.challenge.side);
        let (last, _) = own.last().context("you have made no move yet")?;
        self.pgn.main_line.plies.truncate(last);
        self.is_aided = true;
        Ok(())
    }

    pub fn resign(&mut self) -> Result<()> {
        let side = self.challenge.side;
        self.end(format!("{side} resigns"), GameResult::Win(!side));
        Ok(())
    }

    pub fn lose_on_time(&mut self) -> Result<()> {
        let side = self.challenge.side;
        ensure!(self.control().is_some(), "the game has no clock");
        self.pgn.tags.set("Termination", "time forfeit");
        if self.game().position().by_color(!side).several() {
            self.end(format!("{side} loses on time"), GameResult::Win(!side));
        } else {
            self.end("Your flag has fallen, but a bare king cannot win".into(), GameResult::Draw);
        }
        Ok(())
    }

    fn end(&mut self, cause: String, result: GameResult) {
        (self.ending, self.pgn.result) = (Some(cause), result);
    }

    /// Puts it among the other games, if the user has moved in it.
    fn file(&mut self, db: &Connection) -> Result<()> {
        let Challenge { side, level, ref fen, .. } = self.challenge;
        if self.game.is_some() || self.pgn.walk().all(|(position, _)| position.side_to_move() != side) {
            return Ok(());
        }
        let result = self.pgn.result;
        let is_earned = result == GameResult::Win(!side) || result != GameResult::Unknown && !self.is_aided;
        let mut game = NewGame::new(Kind::Game, &self.pgn, Some(side))?;
        game.level = (is_earned && fen.is_none()).then_some(level);
        self.game = Some(game.insert(db)?.0);
        Ok(())
    }
}

fn write_pgn<S: Serializer>(game: &PgnGame, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(game)
}

fn read_pgn<'de, D: Deserializer<'de>>(text: D) -> Result<PgnGame, D::Error> {
    games::parse(&String::deserialize(text)?).map_err(serde::de::Error::custom)
}
