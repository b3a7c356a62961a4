//! Fetches a player's latest games through the published APIs of lichess and chess.com. Both ask for one
//! request at a time, and for a pause after the status 429.

use std::io::{BufReader, Read};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use ureq::Agent;
use ureq::http::header;

use crate::coach::Interrupt;

/// The games in one answer from lichess.
const PAGE: usize = 200;
/// The kinds of game on lichess that have the rules of chess.
const CHESS: &str = "ultraBullet,bullet,blitz,rapid,classical,correspondence,chess960";
/// lichess asks for a whole minute, and chess.com names no time.
const USUAL_PAUSE: u64 = 60;
const LONGEST_PAUSE: u64 = 600;
const TRIES: usize = 3;
const TIMEOUT: Duration = Duration::from_secs(120);
const MAX_ANSWER_BYTES: u64 = 64 << 20;

#[derive(Clone, clap::Args)]
pub struct Addresses {
    #[arg(long, hide = true, default_value = "https://lichess.org")]
    lichess_url: String,
    #[arg(long, hide = true, default_value = "https://api.chess.com")]
    chess_com_url: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Site {
    #[serde(rename = "lichess")]
    Lichess,
    #[serde(rename = "chess.com")]
    ChessCom,
}

#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Account {
    pub site: Site,
    pub name: String,
}

pub struct Fetch<'a> {
    pub addresses: &'a Addresses,
    pub account: &'a Account,
    /// For lichess, which then sends games faster.
    pub token: Option<&'a str>,
    pub interrupt: &'a Interrupt,
    /// Hears how the fetch stands.
    pub say: &'a dyn Fn(String),
}

/// A game as either site sends it.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Sent {
    #[serde(default)]
    pgn: String,
    /// On lichess, in milliseconds.
    #[serde(default)]
    created_at: u64,
    /// On chess.com.
    rules: Option<String>,
}

#[derive(Deserialize)]
struct Archives {
    archives: Vec<String>,
}

#[derive(Deserialize)]
struct Month {
    games: Vec<Sent>,
}

impl Fetch<'_> {
    /// Hands over so many games at most, the newest first, some at a time.
    pub fn run(&self, most: usize, mut take: impl FnMut(Vec<String>) -> Result<()>) -> Result<()> {
        let Account { site, name } = self.account;
        let is_plain = |symbol: char| symbol.is_ascii_alphanumeric() || "_-".contains(symbol);
        ensure!(
            !name.is_empty() && name.chars().all(is_plain),
            "a name there has only letters, digits, _ and -"
        );
        // It fails only if it has been done before.
        #[allow(deprecated, reason = "it lacks post-quantum keys, which public games do not need")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let config = Agent::config_builder().http_status_as_error(false).timeout_global(Some(TIMEOUT));
        // chess.com asks for a way to reach whoever is behind a request.
        let agent = config.user_agent(format!("bratec/{} (username: {name})", env!("CARGO_PKG_VERSION")));
        let (agent, mut count) = (agent.build().new_agent(), 0);
        (self.say)(format!("Asking {}", site.name()));
        // Returns how many more are wanted.
        let take = |games: Vec<Sent>| {
            let games: Vec<_> = games.into_iter().take(most - count).map(|game| game.pgn).collect();
            count += games.len();
            (self.say)(format!("Fetched {count} from {}", site.name()));
            take(games).map(|()| most - count)
        };
        match site {
            Site::Lichess => self.lichess(&agent, most, take),
            Site::ChessCom => self.chess_com(&agent, take),
        }
    }

    fn lichess(
        &self,
        agent: &Agent,
        mut wanted: usize,
        mut take: impl FnMut(Vec<Sent>) -> Result<usize>,
    ) -> Result<()> {
        let (base, name, mut until) = (&self.addresses.lichess_url, &self.account.name, None);
        while wanted > 0 {
            let (size, before) = (wanted.min(PAGE), until.map_or(String::new(), |it| format!("&until={it}")));
            let query = format!("max={size}&pgnInJson=true&clocks=true&perfType={CHESS}{before}");
            let body =
                self.get(agent, &format!("{base}/api/games/user/{name}?{query}"), "application/x-ndjson")?;
            let games = serde_json::Deserializer::from_reader(body).into_iter::<Sent>();
            let games = games.collect::<Result<Vec<_>, _>>().with_context(|| self.garbled())?;
            let (is_last, next) =
                (games.len() < size, games.last().and_then(|it| it.created_at.checked_sub(1)));
            wanted = take(games)?;
            if is_last || next.is_none_or(|next| until.is_some_and(|until| next >= until)) {
                break;
            }
            until = next;
        }
        Ok(())
    }

    fn chess_com(&self, agent: &Agent, mut take: impl FnMut(Vec<Sent>) -> Result<usize>) -> Result<()> {
        let games =
            format!("{}/pub/player/{}/games", self.addresses.chess_com_url, self.account.name.to_lowercase());
        let get = |path: &str| self.get(agent, &format!("{games}/{path}"), "application/json");
        let Archives { archives } =
            serde_json::from_reader(get("archives")?).with_context(|| self.garbled())?;
        for archive in archives.iter().rev() {
            // Only the year and the month are taken from it, so that no answer can lead elsewhere.
            let mut numbers = archive.rsplit('/').map_while(|it| it.parse::<u16>().ok());
            let (month, year) = numbers.next().zip(numbers.next()).with_context(|| self.garbled())?;
            let month = serde_json::from_reader(get(&format!("{year}/{month:02}"))?);
            let Month { mut games } = month.with_context(|| self.garbled())?;
            games.retain(|game| {
                game.rules.as_deref().is_none_or(|rules| ["chess", "chess960"].contains(&rules))
            });
            games.reverse();
            if take(games)? == 0 {
                break;
            }
        }
        Ok(())
    }

    fn get(&self, agent: &Agent, url: &str, kind: &str) -> Result<impl Read + use<>> {
        let (site, name) = (self.account.site.name(), &self.account.name);
        for tries in 1.. {
            ensure!(!self.interrupt.is_raised(), "the fetch was called off");
            let mut request = agent.get(url).header(header::ACCEPT, kind);
            if let Some(token) = self.token.filter(|_| self.account.site == Site::Lichess) {
                request = request.header(header::AUTHORIZATION, format!("Bearer {token}"));
            }
            let response = request.call().with_context(|| format!("cannot reach {site}"))?;
            match response.status().as_u16() {
                200 => return Ok(BufReader::new(response.into_body().into_reader().take(MAX_ANSWER_BYTES))),
                401 => bail!("{site} does not accept the token"),
                404 | 410 => bail!("{site} has no player '{name}'"),
                429 if tries < TRIES => {
                    let asked = response.headers().get(header::RETRY_AFTER);
                    self.pause(asked.and_then(|it| it.to_str().ok()?.parse().ok()).unwrap_or(USUAL_PAUSE));
                }
                429 => break,
                _ => bail!("{site} answers with the status {}", response.status()),
            }
        }
        bail!("{site} has had too many requests; try again later")
    }

    fn pause(&self, seconds: u64) {
        let (seconds, start) = (seconds.min(LONGEST_PAUSE), Instant::now());
        (self.say)(format!("{} asks for a pause of {seconds} s", self.account.site.name()));
        while start.elapsed().as_secs() < seconds && !self.interrupt.is_raised() {
            thread::sleep(Duration::from_millis(250));
        }
    }

    fn garbled(&self) -> String {
        format!("cannot read the answer of {}", self.account.site.name())
    }
}

impl Site {
    fn name(self) -> &'static str {
        ["lichess", "chess.com"][self as usize]
    }
}
