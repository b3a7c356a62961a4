//! The command line, which overrides the configuration file.

use std::num::NonZeroU32;
use std::path::PathBuf;

use anyhow::ensure;

use super::config::{Config, OptionValue, Seek};
use crate::front::arguments::parse_option_assignment;
use crate::front::files::Decoding;
use crate::notation::excerpt;

const MAX_GREETING: usize = 200;

#[derive(clap::Args)]
pub struct Arguments {
    /// The server's name or address
    #[arg(long)]
    host: Option<String>,
    /// The server's port [default: 5000]
    #[arg(long)]
    port: Option<u16>,
    /// The name to log in with [default: a guest]
    #[arg(long, value_name = "NAME")]
    user: Option<String>,
    /// Read the password from this file, rather than from BRATEC_FICS_PASSWORD or a prompt
    #[arg(long, value_name = "FILE")]
    password_file: Option<PathBuf>,
    /// Advertise a game, such as "5 0" or "3 2 rated"; may be repeated
    #[arg(long = "seek", value_name = "TERMS")]
    seeks: Vec<Seek>,
    /// Say this to the opponent at the start of each game; {opponent} stands for their name
    #[arg(long, value_name = "TEXT")]
    greeting: Option<String>,
    /// The registered player whose tells the bot obeys
    #[arg(long, value_name = "NAME")]
    owner: Option<String>,
    /// Log out after so many finished games
    #[arg(long, value_name = "N")]
    games: Option<NonZeroU32>,
    /// Append every game to this file
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
    /// Set an engine option; may be repeated
    #[arg(long = "option", value_name = "NAME=VALUE", value_parser = parse_option_assignment)]
    options: Vec<(String, String)>,
    /// Read the settings from this TOML file
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Relay this UCI engine instead of Bratec
    #[arg(long, value_name = "PATH")]
    engine: Option<PathBuf>,
    /// Connect through a program such as timeseal, which is run with the host and the port
    #[arg(long, value_name = "PROGRAM")]
    via: Option<PathBuf>,
    /// Also log the commands sent, and the lines that the bot ignores
    #[arg(long)]
    verbose: bool,
    #[command(flatten)]
    decoding: Decoding,
}

impl Arguments {
    pub fn to_config(&self) -> anyhow::Result<Config> {
        let file = self
            .config
            .as_deref()
            .map(|path| Config::load(path, self.decoding))
            .transpose()?
            .unwrap_or_default();
        let mut config = Config {
            host: self.host.clone().unwrap_or(file.host),
            port: self.port.unwrap_or(file.port),
            user: self.user.clone().or(file.user),
            password_file: self.password_file.clone().or(file.password_file),
            via: self.via.clone().or(file.via),
            seeks: if self.seeks.is_empty() { file.seeks } else { self.seeks.clone() },
            greeting: self.greeting.clone().or(file.greeting),
            owner: self.owner.clone().or(file.owner),
            games: self.games.or(file.games),
            pgn: self.pgn.clone().or(file.pgn),
            engine: self.engine.clone().or(file.engine),
            decoding: self.decoding,
            verbose: self.verbose || file.verbose,
            ..file
        };
        for (name, value) in &self.options {
            config.options.retain(|known, _| !known.eq_ignore_ascii_case(name));
            config.options.insert(name.clone(), OptionValue(value.clone()));
        }
        check(&config)?;
        Ok(config)
    }
}

fn check(config: &Config) -> anyhow::Result<()> {
    let host = &config.host;
    ensure!(!host.is_empty(), "no server is named: give --host, or host in the configuration");
    // One colon brings a port or a scheme; an IPv6 address has several.
    let is_host = host.matches(':').count() != 1 && !host.contains(|c: char| c <= ' ' || c == '/');
    ensure!(is_host, "'{}' is not a host's name or address; the port goes in --port", excerpt(host));
    // A line break would start another command, and servers drop what is not ASCII.
    let is_sayable =
        |text: &str| text.len() <= MAX_GREETING && text.chars().all(|it| matches!(it, ' '..='~'));
    ensure!(
        config.greeting.as_deref().is_none_or(is_sayable),
        "the greeting must be one line of at most {MAX_GREETING} ASCII characters"
    );
    ensure!(config.port != 0, "the port cannot be 0");
    let owner = config.owner.iter().map(|name| ("owner", name));
    let blocked = config.challenges.block.iter().map(|name| ("block", name));
    for (key, name) in config.user.iter().map(|name| ("user", name)).chain(owner).chain(blocked) {
        let is_name = (3..=17).contains(&name.len()) && name.bytes().all(|byte| byte.is_ascii_alphabetic());
        ensure!(is_name, "{key}: '{}' is not a player's name, which has 3 to 17 letters", excerpt(name));
    }
    Ok(())
}
