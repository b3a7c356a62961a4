//! What a run prints: for people, with the engines side by side, or as JSON Lines.

use std::io::{self, Write};

use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use super::Arguments;
use super::attempt::Attempt;
use super::settings::Settings;
use super::summary::Summary;
use crate::front::messages::{print, printable, warn};

const ID_WIDTH: usize = 24;
const CELL_WIDTH: usize = 36;

/// Prints the positions of a run.
pub struct Report {
    json: bool,
    has_files: bool,
    engines: usize,
    progress: ProgressBar,
    /// The attempts so far at the position that is printed next.
    row: Vec<Attempt>,
}

impl Report {
    pub fn start(settings: &Settings, arguments: &Arguments, tasks: usize) -> anyhow::Result<Self> {
        let (json, has_files) = (arguments.json, arguments.output.is_some() || arguments.failed.is_some());
        for engine in &settings.engines {
            let heading = format!("{engine}; {} a position", settings.limit);
            if json { warn(heading) } else { print(&(heading + "\n"), has_files)? }
        }
        if !json {
            let names: String =
                settings.engines.iter().map(|engine| format!("{:CELL_WIDTH$}  ", engine.name)).collect();
            print(&format!("\n{:ID_WIDTH$}  {names}expected\n", "position"), has_files)?;
        }
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len}, {eta} left")?;
        let progress = ProgressBar::new(tasks as u64).with_style(style);
        Ok(Self { json, has_files, engines: settings.engines.len(), progress, row: Vec::new() })
    }

    /// Attempts must come in the order of their places.
    pub fn add(&mut self, attempt: &Attempt) -> io::Result<()> {
        self.progress.inc(1);
        if let Some(error) = &attempt.error {
            self.progress.suspend(|| warn(format_args!("{}: {error}", attempt.id)));
        }
        if self.json {
            return self.progress.suspend(|| print_json(attempt, self.has_files));
        }
        if self.row.first().is_some_and(|first| !first.is_same_position(attempt)) {
            self.print_row()?;
        }
        self.row.push(attempt.clone());
        if self.row.len() == self.engines { self.print_row() } else { Ok(()) }
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.progress.finish_and_clear();
        self.print_row()
    }

    fn print_row(&mut self) -> io::Result<()> {
        let row = std::mem::take(&mut self.row);
        let Some(first) = row.first() else { return Ok(()) };
        let mut text = format!("{:ID_WIDTH$}  ", shortened(&printable(&first.id)));
        for engine in 0..self.engines {
            let attempt = row.iter().find(|attempt| attempt.engine_index == engine);
            text += &format!("{:CELL_WIDTH$}  ", attempt.map(cell).unwrap_or_default());
        }
        let line = format!("{}\n", (text + &first.expected).trim_end());
        self.progress.suspend(|| print(&line, self.has_files))
    }
}

/// Keeps the end of a long id, where its number is.
fn shortened(id: &str) -> String {
    match id.chars().count().saturating_sub(ID_WIDTH) {
        0 => id.into(),
        excess => std::iter::once('…').chain(id.chars().skip(excess + 1)).collect(),
    }
}

fn cell(attempt: &Attempt) -> String {
    let Some(san) = &attempt.san else { return "error".into() };
    let (mark, time) = match attempt.solved {
        Some(true) => ("ok", format!("{:.2} s", attempt.time)),
        Some(false) => ("no", String::new()),
        None => ("", String::new()),
    };
    let pawns = || format!("{:+.2}", f64::from(attempt.score) / 100.0);
    let score = attempt.mate.map_or_else(pawns, |moves| format!("#{moves}"));
    format!("{mark:2} {san:7} {score:>7}/{:<3} {time:>9}", attempt.depth)
}

fn print_json(value: &impl Serialize, has_files: bool) -> io::Result<()> {
    print(&(serde_json::to_string(value)? + "\n"), has_files)
}

pub fn print_summaries(settings: &Settings, sorted: &[Attempt], arguments: &Arguments) -> io::Result<()> {
    let mut rest = sorted;
    for (index, suite) in settings.suites.iter().enumerate() {
        let of_suite;
        (of_suite, rest) = rest.split_at(rest.partition_point(|attempt| attempt.suite_index == index));
        let summaries = settings.engines.iter().enumerate().map(|(index, engine)| {
            let attempts: Vec<_> = of_suite.iter().filter(|attempt| attempt.engine_index == index).collect();
            Summary::new(settings, suite, engine, &attempts, arguments.estimate_rating)
        });
        let summaries: Vec<_> = summaries.collect();
        if arguments.json {
            summaries.iter().try_for_each(|summary| print_json(summary, false))
        } else {
            print_columns(&summaries)
        }?;
    }
    Ok(())
}

/// One column for each engine. A row that no engine has a value for is left out.
fn print_columns(summaries: &[Summary]) -> io::Result<()> {
    let mut rows = Vec::new();
    let mut row = |label: &str, value: &dyn Fn(&Summary) -> Option<String>| {
        let cells: Vec<_> = summaries.iter().map(value).collect();
        if cells.iter().any(Option::is_some) {
            rows.push((label.to_owned(), cells));
        }
    };
    let Some(first) = summaries.first() else { return Ok(()) };
    let unless_zero = |count: usize| (count > 0).then(|| count.to_string());
    row(first.suite, &|s| Some(s.engine.into()));
    row("solved", &|s| Some(format!("{}/{}", s.solved, s.positions - s.unjudged)));
    row("with no solution given", &|s| unless_zero(s.unjudged));
    row("not in this run", &|s| unless_zero(s.missing));
    row("skipped lines", &|s| unless_zero(s.skipped));
    row("engine errors", &|s| unless_zero(s.errors));
    row("total solution time", &|s| Some(format!("{:.2} s", s.time)));
    row("mean depth", &|s| Some(format!("{:.1}", s.depth)));
    row("mean selective depth", &|s| Some(format!("{:.1}", s.seldepth)));
    row("nodes a second", &|s| Some(s.nps.to_string()));
    row("mean hash use", &|s| Some(format!("{:.1}%", s.hashfull / 10.0)));
    row("STS points", &|s| Some(format!("{}/{}", s.points?, s.max_points?)));
    for (index, theme) in first.themes.iter().enumerate() {
        row(&format!("  {}", theme.name), &|s| {
            let same = s.themes.get(index).filter(|same| same.name == theme.name)?;
            Some(format!("{}/{}", same.points, same.max_points))
        });
    }
    row("rating", &|s| {
        let hedge = if s.rating_is_estimate { ", estimated" } else { "" };
        Some(format!("{} ({}{hedge})", s.rating?, s.rating_scale?.name()))
    });

    let label_width = rows.iter().map(|(label, _)| label.chars().count()).max().unwrap_or(0).min(80);
    let cells = rows.iter().flat_map(|(_, cells)| cells.iter().flatten());
    let width = cells.map(|cell| cell.chars().count()).max().unwrap_or(0).min(80);
    let mut out = io::stdout().lock();
    writeln!(out)?;
    for (label, cells) in &rows {
        let cells = cells.iter().map(|cell| format!("  {:>width$}", cell.as_deref().unwrap_or("-")));
        writeln!(out, "{label:label_width$}{}", cells.collect::<String>())?;
    }
    Ok(())
}
