//! `bratec tables`: looks a position up in the tablebases, and checks their files.

use std::cmp::Reverse;
use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Context, ensure};
use indicatif::ProgressBar;

use super::Outcome;
use crate::chess::{Game, Position};
use crate::front::messages::{printable, warn};
use crate::tablebase::inventory::{CheckLevel, Inventory, Section};
use crate::tablebase::{Material, ProbeResult, RankedMove, Tablebases};

/// A longer list of missing tables is cut, unless the user asks for all.
const MAX_LISTED: usize = 12;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Print every move of a position with its result and distance
    Probe(Probe),
    /// List the tables that are there, missing or damaged
    Check(Check),
}

#[derive(clap::Args)]
struct Probe {
    /// The position, in quotes or not
    #[arg(required = true)]
    fen: Vec<String>,
    /// Folders with Syzygy or Gaviota tables; may be given several times
    #[arg(long, short, value_name = "FOLDERS", default_value = ".", visible_aliases = ["syzygy", "gaviota"])]
    path: Vec<String>,
    /// Count wins that take too long for the fifty-move rule as wins
    #[arg(long)]
    ignore_fifty_moves: bool,
}

#[derive(clap::Args)]
struct Check {
    /// Folders with Syzygy or Gaviota tables
    #[arg(required = true)]
    folders: Vec<String>,
    /// Check only lengths and headers, instead of reading every byte
    #[arg(long)]
    quick: bool,
    /// Name every table, sound or missing
    #[arg(long)]
    all: bool,
}

pub fn run(arguments: &Arguments) -> Outcome {
    match &arguments.command {
        Command::Probe(arguments) => probe(arguments),
        Command::Check(arguments) => check(arguments),
    }
}

fn probe(arguments: &Probe) -> Outcome {
    let position: Position = arguments.fen.join(" ").parse()?;
    ensure!(position.castling_rooks().is_empty(), "no table holds a position with castling rights");
    let game = Game::new(position);
    let mut out = io::stdout().lock();
    if let Some(outcome) =
        game.outcome().filter(|_| position.legal_moves().is_empty() || Material::of(&position).men() == 2)
    {
        writeln!(out, "{outcome}")?;
        return Ok(ExitCode::SUCCESS);
    }

    let folders = arguments.path.join(";");
    let mut tablebases = Tablebases::default();
    tablebases.set_fifty_move_rule(!arguments.ignore_fifty_moves);
    let mut warnings = Vec::new();
    for set_path in [Tablebases::set_syzygy_path, Tablebases::set_gaviota_path] {
        let mut lines = set_path(&mut tablebases, &folders);
        // The last line only counts the tables.
        lines.pop();
        warnings.extend(lines);
    }
    let ranking = tablebases.rank_root_moves(&game, &position.legal_moves());
    let report = ranking.map(|ranking| describe_moves(&tablebases, &position, ranking.moves));
    warnings.extend(tablebases.take_warnings());
    warnings.sort();
    warnings.dedup();
    for warning in &warnings {
        warn(format_args!("bratec: {warning}"));
    }
    let ending = Material::of(&position).normalized();
    let report =
        report.with_context(|| format!("no table for {ending} in {folders}; name its folder with --path"))?;
    write!(out, "{report}")?;
    Ok(ExitCode::from(u8::from(!warnings.is_empty())))
}

/// The position's result, and a row for each move, the best first.
fn describe_moves(tablebases: &Tablebases, position: &Position, mut moves: Vec<RankedMove>) -> String {
    let dtz = |ranked: &RankedMove| tablebases.dtz_of_move(position, ranked.mv).filter(|&plies| plies > 0);
    moves.sort_by_cached_key(|ranked| {
        let distance = ranked.rank.signum() * dtz(ranked).map_or(0, i32::from);
        (Reverse(ranked.rank), ranked.result.is_none(), distance, position.san(ranked.mv))
    });

    let row = |san: &str, uci: &str, result: &str, dtz: &str, dtm: &str| {
        format!("{san:<8}{uci:<7}{result:<14}{dtz:>4}{dtm:>5}\n")
    };
    let distance = |plies: Option<u16>| plies.map_or("-".into(), |plies| plies.to_string());
    let mut text = format!("{} to move: {}\n\n", position.side_to_move(), describe(moves[0].result));
    text += &row("move", "uci", "result", "dtz", "dtm");
    for ranked in &moves {
        let dtm = tablebases.dtm(&position.after(ranked.mv)).and_then(|dtm| dtm.before_move().plies());
        let (san, uci) = (position.san(ranked.mv), ranked.mv.uci(position.castling_style()));
        text += &row(&san, &uci, describe(ranked.result), &distance(dtz(ranked)), &distance(dtm));
    }
    text
}

fn describe(result: Option<ProbeResult>) -> &'static str {
    match result {
        Some(ProbeResult::Win | ProbeResult::MateIn(_)) => "win",
        Some(ProbeResult::CursedWin) => "cursed win",
        Some(ProbeResult::Draw) => "draw",
        Some(ProbeResult::BlessedLoss) => "blessed loss",
        Some(ProbeResult::Loss | ProbeResult::MatedIn(_)) => "loss",
        None => "unknown",
    }
}

fn check(arguments: &Check) -> Outcome {
    let folders = arguments.folders.join(";");
    let level = if arguments.quick { CheckLevel::Quick } else { CheckLevel::Whole };
    let progress = ProgressBar::no_length();
    let inventory = Inventory::take(&folders, level, |files| {
        progress.set_length(files as u64);
        progress.inc(1);
    });
    progress.finish_and_clear();

    let mut out = io::stdout().lock();
    for section in &inventory.sections {
        write_section(&mut out, section, arguments.all)?;
    }
    for problem in &inventory.problems {
        writeln!(out, "{}", printable(problem))?;
    }
    ensure!(!inventory.sections.is_empty(), "no tables in {folders}");
    Ok(ExitCode::from(u8::from(!inventory.problems.is_empty())))
}

fn write_section(out: &mut impl Write, section: &Section, lists_all: bool) -> io::Result<()> {
    let Section { kind, men, sound, damaged, missing } = section;
    writeln!(out, "{kind}, {men} men: {} of {}", sound.len(), sound.len() + damaged.len() + missing.len())?;
    let most = if lists_all { usize::MAX } else { MAX_LISTED };
    let lists_sound = lists_all || sound.len() < missing.len();
    let lists = [
        ("sound", &sound[..if lists_sound { sound.len() } else { 0 }]),
        ("damaged", damaged),
        ("missing", missing),
    ];
    for (label, endings) in lists.into_iter().filter(|(_, endings)| !endings.is_empty()) {
        let names: Vec<_> = endings.iter().take(most).map(Material::to_string).collect();
        let rest =
            if endings.len() > most { format!(" and {} more", endings.len() - most) } else { String::new() };
        writeln!(out, "  {label}: {}{rest}", names.join(" "))?;
    }
    Ok(())
}
