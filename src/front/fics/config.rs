//! The configuration, as its TOML file spells it. `docs/fics.md` explains each key.

use std::collections::BTreeMap;
use std::fmt;
use std::fs::File;
use std::num::{NonZeroU32, NonZeroU64};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, anyhow, bail, ensure};
use serde::Deserialize;

use super::protocol::Terms;
use crate::chess::Color;
use crate::front::files::Decoding;
use crate::notation::excerpt;
use crate::notation::text::Lines;

const VERSION: u32 = 1;
const MAX_FILE_BYTES: usize = 1 << 20;
const BACKSLASH_HINT: &str = "; write a path with backslashes in 'single quotes'";

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub version: u32,
    pub host: String,
    pub port: u16,
    pub user: Option<String>,
    pub password_file: Option<PathBuf>,
    pub via: Option<PathBuf>,
    pub keepalive_seconds: NonZeroU32,
    #[serde(alias = "seek")]
    pub seeks: Vec<Seek>,
    pub rematch: bool,
    pub greeting: Option<String>,
    pub owner: Option<String>,
    pub games: Option<NonZeroU32>,
    pub pgn: Option<PathBuf>,
    pub engine: Option<PathBuf>,
    pub verbose: bool,
    /// From the command line, for the password file.
    #[serde(skip)]
    pub decoding: Decoding,
    pub options: BTreeMap<String, OptionValue>,
    pub challenges: ChallengeRules,
    pub play: PlayStyle,
    pub offers: OfferPolicy,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ChallengeRules {
    pub minutes: Bounds,
    pub increment: Bounds,
    pub rated: bool,
    pub unrated: bool,
    pub rating: Bounds,
    pub without_rating: bool,
    pub computers: bool,
    pub block: Vec<String>,
    pub games_in_a_row: Option<NonZeroU32>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PlayStyle {
    pub ponder: bool,
    pub whisper: bool,
    pub margin_ms: u32,
    pub depth: Option<NonZeroU32>,
    pub nodes: Option<NonZeroU64>,
    pub move_time_ms: Option<NonZeroU32>,
    pub resign_below: Option<i32>,
    pub resign_moves: NonZeroU32,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct OfferPolicy {
    pub draw: bool,
    pub draw_at_most: i32,
    pub draw_from_move: u32,
    pub takeback: bool,
    pub abort: bool,
    pub adjourn: bool,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            version: VERSION,
            host: String::new(),
            port: 5000,
            user: None,
            password_file: None,
            via: None,
            keepalive_seconds: const { NonZeroU32::new(60).unwrap() },
            seeks: Vec::new(),
            rematch: false,
            greeting: None,
            owner: None,
            games: None,
            pgn: None,
            engine: None,
            verbose: false,
            decoding: Decoding::default(),
            options: BTreeMap::new(),
            challenges: ChallengeRules::default(),
            play: PlayStyle::default(),
            offers: OfferPolicy::default(),
        }
    }
}

impl Default for ChallengeRules {
    fn default() -> Self {
        Self {
            minutes: Bounds::ANY,
            increment: Bounds::ANY,
            rated: true,
            unrated: true,
            rating: Bounds::ANY,
            without_rating: true,
            computers: true,
            block: Vec::new(),
            games_in_a_row: None,
        }
    }
}

impl ChallengeRules {
    pub fn block(&self, name: &str) -> bool {
        self.block.iter().any(|blocked| blocked.eq_ignore_ascii_case(name))
    }

    /// Whether it matters who the opponent is.
    pub fn select_opponents(&self) -> bool {
        let take_any_player = self.rating == Bounds::ANY && self.without_rating && self.computers;
        !take_any_player || !self.block.is_empty() || self.games_in_a_row.is_some()
    }
}

impl Default for PlayStyle {
    fn default() -> Self {
        Self {
            ponder: true,
            whisper: false,
            margin_ms: 3000,
            depth: None,
            nodes: None,
            move_time_ms: None,
            resign_below: None,
            resign_moves: const { NonZeroU32::new(5).unwrap() },
        }
    }
}

impl Default for OfferPolicy {
    fn default() -> Self {
        Self {
            draw: true,
            draw_at_most: 0,
            draw_from_move: 30,
            takeback: false,
            abort: false,
            adjourn: false,
        }
    }
}

impl Config {
    /// Reads a file, whose paths then count from its own folder.
    pub fn load(path: &Path, decoding: Decoding) -> anyhow::Result<Self> {
        let loaded = read_text(path, decoding).and_then(|text| text.parse());
        let mut config: Self = loaded.with_context(|| format!("cannot use {}", path.display()))?;
        // A program's bare name is looked up in PATH.
        let programs = [&mut config.engine, &mut config.via].into_iter().flatten();
        let programs = programs.filter(|program| program.components().count() > 1);
        for file in [&mut config.pgn, &mut config.password_file].into_iter().flatten().chain(programs) {
            *file = path.with_file_name("").join(&file);
        }
        Ok(config)
    }
}

impl FromStr for Config {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        // The parser's own report quotes the line, which may hold a misplaced password.
        let config: Self = toml::from_str(text).map_err(|error| {
            let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
            let cause = error.message().replace(char::is_control, " ");
            let index = before.matches('\n').count();
            anyhow!("line {}: {cause}{}", index + 1, hint(text.lines().nth(index).unwrap_or_default()))
        })?;
        ensure!(
            config.version == VERSION,
            "version {} is unknown; this Bratec reads {VERSION}",
            config.version
        );
        ensure!(config.play.resign_below.is_none_or(|score| score < 0), "resign_below must be negative");
        let paths = [&config.pgn, &config.password_file, &config.engine, &config.via].into_iter().flatten();
        let options = config.options.values().map(|value| value.0.as_str());
        for value in paths.filter_map(|path| path.to_str()).chain(options) {
            // "C:\tables\new" is valid TOML, with a tab and a line feed.
            ensure!(!value.contains(char::is_control), "{value:?} holds a control character{BACKSLASH_HINT}");
        }
        Ok(config)
    }
}

/// What is wrong with a line that looks right.
fn hint(line: &str) -> &'static str {
    if line.contains(|c: char| c.is_whitespace() && !c.is_ascii()) {
        "; the line has a no-break space, as text from a web page may"
    } else if line.contains(['“', '”', '„', '‘', '’']) {
        "; quotation marks must be straight"
    } else if line.contains('\\') {
        BACKSLASH_HINT
    } else {
        ""
    }
}

/// A small text file, in any of the encodings that editors save.
pub fn read_text(path: &Path, decoding: Decoding) -> anyhow::Result<String> {
    let mut text = String::new();
    for (_, line) in Lines::new(decoding.of(path, File::open(path)?), MAX_FILE_BYTES) {
        text += &line?;
        text.push('\n');
        ensure!(text.len() <= MAX_FILE_BYTES, "it is longer than the limit of {MAX_FILE_BYTES} bytes");
    }
    Ok(text)
}

/// The least and the greatest value allowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "Vec<u32>")]
pub struct Bounds(u32, u32);

impl Bounds {
    pub const ANY: Self = Self(0, u32::MAX);

    pub fn contains(self, value: u32) -> bool {
        (self.0..=self.1).contains(&value)
    }
}

impl TryFrom<Vec<u32>> for Bounds {
    type Error = &'static str;

    fn try_from(ends: Vec<u32>) -> Result<Self, Self::Error> {
        match ends[..] {
            [least, greatest] if least <= greatest => Ok(Self(least, greatest)),
            _ => Err("expected [least, greatest]"),
        }
    }
}

/// An engine option's value, which the file may give as text, a number or a truth value.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct OptionValue(pub String);

impl TryFrom<toml::Value> for OptionValue {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        Ok(Self(match value {
            toml::Value::String(text) => text,
            toml::Value::Integer(number) => number.to_string(),
            toml::Value::Float(number) => number.to_string(),
            toml::Value::Boolean(on) => on.to_string(),
            _ => return Err("expected text, a number, true or false"),
        }))
    }
}

/// A game to advertise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Seek {
    pub terms: Terms,
    pub color: Option<Color>,
}

impl FromStr for Seek {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        let (mut numbers, mut is_rated, mut color) = (Vec::new(), false, None);
        for word in text.to_ascii_lowercase().replace('+', " ").split_whitespace() {
            match (word, word.parse()) {
                (_, Ok(number @ 0..=999)) => numbers.push(number),
                ("rated" | "r", _) => is_rated = true,
                ("unrated" | "u", _) => is_rated = false,
                ("white" | "w", _) => color = Some(Color::White),
                ("black" | "b", _) => color = Some(Color::Black),
                _ => bail!("'{}' is not a number up to 999, rated, unrated, white or black", excerpt(word)),
            }
        }
        let (minutes, increment) = match numbers[..] {
            [minutes] => (minutes, 0),
            [minutes, increment] => (minutes, increment),
            _ => bail!("a seek needs minutes and an increment, such as \"5 0\""),
        };
        Ok(Self { terms: Terms { minutes, increment, is_rated }, color })
    }
}

impl fmt::Display for Seek {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.terms, self.color.map_or("", |color| [" white", " black"][color]))
    }
}

impl TryFrom<String> for Seek {
    type Error = anyhow::Error;

    fn try_from(text: String) -> anyhow::Result<Self> {
        text.parse()
    }
}
