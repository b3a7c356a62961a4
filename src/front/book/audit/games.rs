//! Which of the games in `--games` show what the user's opponents play.

use std::path::{Path, PathBuf};

use crate::audit::{Audit, Tally};
use crate::chess::Color;
use crate::front::files::{self, Decoding};
use crate::front::player::Player;
use crate::front::{games, messages};
use crate::notation::excerpt;
use crate::notation::pgn::PgnGame;

#[derive(clap::Args)]
#[group(id = "reply_source")]
pub struct Arguments {
    /// Games that show which replies are likely
    #[arg(long, value_name = "GAMES.pgn")]
    pub games: Option<PathBuf>,
    /// Your name in those games, so that only your opponents' moves count [default: the one name that is in every game]
    #[arg(long, value_name = "NAME", requires = "games")]
    player: Option<String>,
    /// Count only this player's moves in those games, to prepare for a game
    #[arg(long, value_name = "NAME", requires = "games", conflicts_with = "player")]
    opponent: Option<String>,
}

pub struct Counted {
    pub tally: Tally,
    /// Such as `the 20 games in which Ash had White`.
    pub description: String,
    /// The games that could not be read.
    pub skipped: usize,
}

/// The games in which one person had one side.
struct GamesOf {
    person: Player,
    side: Color,
    tally: Tally,
}

impl GamesOf {
    fn new(name: &str, side: Color) -> Self {
        Self { person: Player::new(name), side, tally: Tally::default() }
    }

    /// Tells whether the person plays in the game at all.
    fn offer(&mut self, audit: &Audit, game: &PgnGame) -> bool {
        let side = self.person.side_in(game);
        if side == Some(self.side) {
            audit.count(&mut self.tally, game);
        }
        side.is_some()
    }

    fn counted(self, skipped: usize) -> Counted {
        let (games, name) = (the_games(&self.tally), excerpt(&self.person.name));
        Counted {
            description: format!("{games} in which {name} had {}", self.side),
            tally: self.tally,
            skipped,
        }
    }
}

impl Arguments {
    pub fn count(&self, audit: &Audit, color: Color, decoding: Decoding) -> anyhow::Result<Option<Counted>> {
        let count = |path| match (&self.player, &self.opponent) {
            (Some(name), _) => count_named(path, decoding, audit, GamesOf::new(name, color)),
            (_, Some(name)) => count_named(path, decoding, audit, GamesOf::new(name, !color)),
            _ => count_unnamed(path, decoding, audit, color),
        };
        self.games.as_deref().map(count).transpose()
    }
}

fn count_named(
    path: &Path,
    decoding: Decoding,
    audit: &Audit,
    mut named: GamesOf,
) -> anyhow::Result<Counted> {
    let mut is_found = false;
    let skipped = games::read_each(path, decoding, |game| {
        is_found |= named.offer(audit, &game);
        if !is_found {
            named.person.pass_over(&game);
        }
    })?;
    if is_found { Ok(named.counted(skipped)) } else { Err(named.person.not_found()) }
}

/// Standard input can be read only once, so each player of the first game has a tally until a game lacks them.
fn count_unnamed(path: &Path, decoding: Decoding, audit: &Audit, color: Color) -> anyhow::Result<Counted> {
    let (mut all, mut regulars) = (Tally::default(), Vec::new());
    let skipped = games::read_each(path, decoding, |game| {
        if all.games() == 0 {
            let names = ["White", "Black"].into_iter().filter_map(|tag| game.tags.known(tag));
            regulars.extend(names.map(|name| GamesOf::new(name, color)));
        }
        regulars.retain_mut(|regular| regular.offer(audit, &game));
        audit.count(&mut all, &game);
    })?;
    if regulars.len() == 1 {
        return Ok(regulars.remove(0).counted(skipped));
    } else if !regulars.is_empty() {
        let name = files::input_name(path);
        messages::warn(format_args!(
            "{name}: two names are in every game; if one is yours, give it to --player"
        ));
    }
    Ok(Counted { description: the_games(&all), tally: all, skipped })
}

fn the_games(tally: &Tally) -> String {
    if tally.games() == 1 { "the 1 game".into() } else { format!("the {} games", tally.games()) }
}
