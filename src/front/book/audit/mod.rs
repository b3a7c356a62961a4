//! `bratec book audit`: what is wrong with a repertoire, and what it lacks.

mod annotate;
mod disagreements;
mod gaps;
mod refutations;
mod replies;

use std::io::Write;
use std::num::NonZero;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, ensure};
use disagreements::Disagreement;
use gaps::Gap;
use refutations::Refutation;
use replies::Replies;

use crate::book::{Extent, Repertoire, Tree, Unlisted};
use crate::chess::{Color, Game, Move, Position};
use crate::coach::{Analyst, Effort, Line};
use crate::front::arguments::{parse_elo, parse_option_assignment, parse_seconds};
use crate::front::files::{self, Content, Decoding};
use crate::front::{Outcome, games, messages};

#[derive(clap::Args)]
pub struct Arguments {
    /// A PGN with variations, or a Polyglot book (.bin)
    repertoire: PathBuf,
    /// The side that you play
    #[arg(long, alias = "colour", ignore_case = true)]
    color: Side,
    /// Games that show which replies are likely
    #[arg(long, value_name = "GAMES.pgn")]
    games: Option<PathBuf>,
    /// The opponents' rating, for Bratec's estimate of replies where there are no games
    #[arg(long, default_value_t = 1800, value_parser = parse_elo)]
    elo: u32,
    /// Seconds of search for each position
    #[arg(long, value_name = "S", default_value = "0.25", value_parser = parse_seconds)]
    time: Duration,
    /// Nodes of search for each position, which gives the same audit on every machine
    #[arg(long, value_name = "N", conflicts_with = "time")]
    nodes: Option<NonZero<u64>>,
    /// List so many unanswered replies, and as many at the ends of lines
    #[arg(long, value_name = "N", default_value_t = 10)]
    replies: usize,
    /// Audit so many positions at most, the earliest first
    #[arg(long, value_name = "N", default_value_t = 5000, value_parser = clap::value_parser!(u32).range(2..))]
    positions: u32,
    /// Write the repertoire as PGN, with the findings as comments
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// An engine option, such as Threads=4
    #[arg(long = "option", value_name = "NAME=VALUE", value_parser = parse_option_assignment)]
    options: Vec<(String, String)>,
    #[command(flatten)]
    decoding: Decoding,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Side {
    #[value(alias = "w")]
    White,
    #[value(alias = "b")]
    Black,
}

/// No opening is longer, and a PGN of the tree stays within the limit on nesting.
const MAX_PLIES: usize = 200;

struct Findings {
    refutations: Vec<Refutation>,
    gaps: Vec<Gap>,
    /// The replies where a line simply stops.
    ends: Vec<Gap>,
    disagreements: Vec<Disagreement>,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let (path, color) = (&arguments.repertoire, Color::ALL[arguments.color as usize]);
    let inputs: Vec<_> = [path].into_iter().chain(&arguments.games).cloned().collect();
    files::check_outputs(arguments.output.iter().map(|output| (output, Content::Games)), &inputs)?;
    let effort = arguments.nodes.map_or(Effort::Time(arguments.time), |nodes| Effort::Nodes(nodes.get()));
    let mut analyst = Analyst::new(effort, &arguments.options)?;

    let (name, (repertoire, mut skipped)) =
        (files::input_name(path), games::open_repertoire(path, arguments.decoding)?);
    let extent =
        Extent { plies: MAX_PLIES, positions: arguments.positions as usize, unlisted: Unlisted::Of(!color) };
    let tree = Tree::grow(&repertoire, &repertoire.starts(), extent)
        .with_context(|| format!("cannot read {name}"))?;
    let own_moves = refutations::own_moves(&tree, color).count();
    ensure!(own_moves > 0, "{name} has no move for {color} that its start leads to");
    if tree.is_cut {
        messages::warn(format_args!(
            "{name}: only the first {} positions are audited; see --positions",
            tree.nodes.len()
        ));
    }
    let mut replies = Replies::new(arguments.elo)?;
    if let Some(path) = &arguments.games {
        skipped += games::read_each(path, arguments.decoding, |game| replies.count(&tree, &game))?;
    }

    let refutations = refutations::find(&tree, color, &mut analyst)?;
    let unanswered = gaps::find(&repertoire, &tree, color, &mut replies, &refutations)?;
    let (mut ends, mut gaps): (Vec<_>, Vec<_>) = unanswered.into_iter().partition(|gap| gap.ends_line);
    ends.truncate(arguments.replies);
    gaps.truncate(arguments.replies);
    let findings =
        Findings { refutations, gaps, ends, disagreements: disagreements::find(repertoire.games(), color) };

    let report =
        format!("{name}: {own_moves} moves of {color}, checked at {effort}.\n{}", findings.report(&replies));
    let Some(output) = &arguments.output else {
        messages::print(&report, false)?;
        return Ok(ExitCode::from(u8::from(skipped > 0)));
    };
    messages::print(&report, true)?;
    let mut games =
        if let Repertoire::Games { games, .. } = repertoire { games } else { vec![tree.to_pgn()] };
    annotate::annotate(&mut games, &findings);
    files::save(output, Content::Games, |file| games.iter().try_for_each(|game| write!(file, "{game}")))?;
    Ok(ExitCode::from(u8::from(skipped > 0)))
}

impl Findings {
    fn report(&self, replies: &Replies) -> String {
        let by = if replies.has_games() { "by the games" } else { "by Bratec's estimate" };
        [
            section("Your moves that the engine refutes", &self.refutations),
            section(&format!("Replies that you have no answer to, the likeliest first, {by}"), &self.gaps),
            section("Replies after the ends of your lines", &self.ends),
            section("Transposing lines that disagree", &self.disagreements),
        ]
        .concat()
    }
}

fn section(title: &str, findings: &[impl std::fmt::Display]) -> String {
    let items: String =
        findings.iter().map(|it| format!("\n  {}", it.to_string().replace('\n', "\n  "))).collect();
    format!("\n{title}:{}\n", if findings.is_empty() { " none." } else { &items })
}

/// A game and a move after it, as in `1.e4 c6`. An unusual start is named by its FEN.
fn line_to(game: &Game, last: Option<Move>) -> String {
    let moves: Vec<_> = game.moves().iter().copied().chain(last).collect();
    let line = Line::new(&Game::new(*game.start()), &moves);
    if *game.start() == Position::default() { line.to_string() } else { format!("[{}] {line}", game.start()) }
}

/// A move with its number, as in `1...c6`.
fn numbered(position: &Position, mv: Move) -> Line {
    Line::new(&Game::new(*position), &[mv])
}
