//! `bratec book audit`: what is wrong with a repertoire, and what it lacks.

mod annotate;
mod games;
mod report;

use std::io::Write;
use std::num::NonZero;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, bail};
use indicatif::ProgressBar;
use rustc_hash::FxHashMap;

use crate::audit::{Audit, AuditError, Disagreement, Gap, Opponents, Refutation};
use crate::book::Repertoire;
use crate::chess::Color;
use crate::coach::{Analyst, Effort, Interrupt};
use crate::front::arguments::{parse_elo, parse_option_assignment, parse_seconds};
use crate::front::files::{self, Content, Decoding};
use crate::front::games::open_repertoire;
use crate::front::{Outcome, messages};

#[derive(clap::Args)]
pub struct Arguments {
    /// A PGN with variations, or a Polyglot book (.bin)
    repertoire: PathBuf,
    /// The side that you play
    #[arg(long, alias = "colour", ignore_case = true)]
    color: Side,
    #[command(flatten)]
    replies_in: games::Arguments,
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

struct Findings {
    refutations: Vec<Refutation>,
    gaps: Vec<Gap>,
    disagreements: Vec<Disagreement>,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let (path, color) = (&arguments.repertoire, Color::ALL[arguments.color as usize]);
    let inputs: Vec<_> = [path].into_iter().chain(&arguments.replies_in.games).cloned().collect();
    files::check_outputs(arguments.output.iter().map(|output| (output, Content::Games)), &inputs)?;
    let effort = arguments.nodes.map_or(Effort::Time(arguments.time), |nodes| Effort::Nodes(nodes.get()));
    let analyst = Analyst::new(effort, &arguments.options)?;

    let (name, (repertoire, skipped)) = (files::input_name(path), open_repertoire(path, arguments.decoding)?);
    let audit = match Audit::new(&repertoire, color, arguments.positions as usize) {
        Err(AuditError::NoMove(_)) => bail!("{name} has no move for {color} that its start leads to"),
        audit => audit.with_context(|| format!("cannot read {name}"))?,
    };
    if audit.tree().is_cut {
        let count = audit.tree().nodes.len();
        messages::warn(format_args!("{name}: only the first {count} positions are audited; see --positions"));
    }
    let counted = arguments.replies_in.count(&audit, color, arguments.decoding)?;
    let opponents = Opponents { elo: arguments.elo, tally: counted.as_ref().map(|it| &it.tally) };
    let findings = find(&audit, analyst, &opponents, arguments.replies)?;

    let mut text = format!("{name}: {} moves of {color}, checked at {effort}.\n", audit.own_move_count());
    text.extend(counted.iter().map(|it| format!("Replies are counted in {}.\n", it.description)));
    text += &report::report(&findings, &audit, repertoire.games(), counted.is_some());
    messages::print(&text, arguments.output.is_some())?;
    if let Some(output) = &arguments.output {
        let of_book = matches!(repertoire, Repertoire::Book(_)).then(|| vec![audit.tree().to_pgn()]);
        let mut games = of_book.unwrap_or_else(|| repertoire.into_games());
        annotate::annotate(&mut games, &findings);
        files::save(output, Content::Games, |file| games.iter().try_for_each(|it| write!(file, "{it}")))?;
    }
    Ok(ExitCode::from(u8::from(skipped > 0 || counted.is_some_and(|it| it.skipped > 0))))
}

/// With so many replies at most in each list.
fn find(
    audit: &Audit,
    mut analyst: Analyst,
    opponents: &Opponents,
    replies: usize,
) -> anyhow::Result<Findings> {
    let progress = ProgressBar::new(audit.own_move_count() as u64);
    let refutations = audit.refutations(&mut analyst, || progress.inc(1))?;
    drop(analyst);
    let mut gaps = audit.gaps(opponents, &refutations, &Interrupt::default())?;
    progress.finish_and_clear();
    let mut lengths = FxHashMap::<_, usize>::default();
    gaps.retain(|gap| {
        let length = lengths.entry((gap.chapter, gap.ends_line)).or_default();
        *length += 1;
        *length <= replies
    });
    Ok(Findings { refutations, gaps, disagreements: audit.disagreements() })
}
