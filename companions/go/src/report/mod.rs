//! The `score` command: counts the games in SGF files and shows the results.

pub mod diagram;
mod json;
mod svg;

use std::io::{self, Write};
use std::path::PathBuf;

use bratec_io::encoding::EncodingFlag;
use bratec_io::terminal::{printable, warn};

use crate::rules::{Game, Rules};
use crate::scoring::Count;
use crate::sgf;

/// A game with more than this share of its points still open was given up before the count.
const UNFINISHED_SHARE: f32 = 0.1;

#[derive(clap::Args)]
pub struct Arguments {
    /// SGF files, each with one game or a collection
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Draw the territory under each result
    #[arg(long, group = "format")]
    board: bool,
    /// Print one SVG picture of all the games instead
    #[arg(long, group = "format")]
    svg: bool,
    /// Print a line of JSON for each game instead, with every point's owner
    #[arg(long, group = "format")]
    json: bool,
    /// Count by these rules, whatever the files say
    #[arg(long)]
    rules: Option<Rules>,
    #[command(flatten)]
    flag: EncodingFlag,
}

struct Scored<'a> {
    file: &'a str,
    /// The game's place in its file, from 1.
    number: usize,
    game: &'a Game,
    count: &'a Count,
}

impl Scored<'_> {
    fn is_finished(&self) -> bool {
        self.count.open as f32 <= UNFINISHED_SHARE * self.game.size().area() as f32
    }
}

/// Returns whether every game could be read.
pub fn run(arguments: &Arguments, output: &mut impl Write) -> io::Result<bool> {
    let options = sgf::Options { rules: arguments.rules, ..Default::default() };
    let mut picture = svg::Picture::default();
    let mut all_read = true;
    for path in &arguments.files {
        let file = printable(path.display());
        let (text, doubt) = match sgf::load(path, arguments.flag.encoding) {
            Ok(loaded) => loaded,
            Err(error) => {
                warn(format_args!("{file}: {error}"));
                all_read = false;
                continue;
            }
        };
        doubt.inspect(|doubt| warn(format_args!("{file}: warning: {doubt}")));
        let mut games = (1..).zip(sgf::games(&text, options)).peekable();
        while let Some((number, game)) = games.next() {
            let is_alone = number == 1 && games.peek().is_none();
            let place = if is_alone { file.clone() } else { format!("{file}: game {number}") };
            let Ok((game, warnings)) = game.inspect_err(|error| complain_of_game(&place, error)) else {
                all_read = false;
                continue;
            };
            warnings.iter().for_each(|warning| warn(format_args!("{place}: warning: {warning}")));
            let scored = Scored { file: &file, number, game: &game, count: &Count::new(&game) };
            if !scored.is_finished() {
                warn(format_args!(
                    "{place}: warning: the game looks unfinished, and only closed areas are counted"
                ));
            }
            show(&scored, arguments, &mut picture, output)?;
        }
    }
    if arguments.svg {
        output.write_all(picture.finish().as_bytes())?;
    }
    Ok(all_read)
}

fn complain_of_game(place: &str, error: &sgf::Error) {
    let remedy = if matches!(error, sgf::Error::Rules(_)) { "; choose with --rules" } else { "" };
    warn(format_args!("{place}: {error}{remedy}"));
}

fn show(
    scored: &Scored,
    arguments: &Arguments,
    picture: &mut svg::Picture,
    output: &mut impl Write,
) -> io::Result<()> {
    let Scored { file, game, count, .. } = scored;
    if arguments.svg {
        picture.add(scored);
        Ok(())
    } else if arguments.json {
        writeln!(output, "{}", json::line(scored))
    } else if arguments.board {
        writeln!(output, "{file} {}\n{}\n", count.score, diagram::territory(game.board(), count))
    } else {
        writeln!(output, "{file} {}", count.score)
    }
}
