//! `bratec solve`: runs engines on test suites.

mod arguments;
mod attempt;
mod judge;
mod rating;
mod report;
mod results;
mod settings;
mod solver;
mod suite;
mod summary;

use std::collections::{BTreeMap, HashSet};
use std::io::Write;
use std::path::Path;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};

pub use arguments::Arguments;
use attempt::Attempt;
use crossbeam::channel;
use report::Report;
use settings::Settings;
use solver::Solver;
use suite::{Problem, Suite};

use super::Outcome;
use super::files::{self, Content, check_outputs};
use super::messages::warn;
use crate::process::{self, INTERRUPTED_STATUS};

/// A position, and the index of the engine that is to solve it.
type Task<'a> = (&'a Problem, usize);

pub fn run(arguments: &Arguments) -> Outcome {
    let outputs = [(&arguments.output, Content::Results), (&arguments.failed, Content::Positions)];
    let outputs = outputs.into_iter().filter_map(|(path, content)| Some((path.as_ref()?, content)));
    check_outputs(outputs, &arguments.files)?;
    let (settings, mut attempts) = if arguments.merge { merge(arguments)? } else { solve(arguments)? };
    attempts.sort_by_key(Attempt::place);
    let is_interrupted = process::interrupts() > 0;
    let expected = settings.engines.len() * settings.suites.iter().map(|it| it.positions).sum::<usize>();
    let shortfall = (arguments.merge && attempts.len() < expected)
        .then(|| format!("This merge is partial: it has only {} of {expected} results.", attempts.len()));
    shortfall.iter().for_each(warn);
    match &arguments.failed {
        Some(path) if is_interrupted && path.is_file() => {
            warn(format_args!("{} is left as it was, since the run is unfinished", path.display()));
        }
        Some(path) => write_failures(path, &attempts, shortfall.as_deref())?,
        None => {}
    }
    report::print_summaries(&settings, &attempts, arguments)?;
    Ok(ExitCode::from(if is_interrupted {
        INTERRUPTED_STATUS
    } else {
        u8::from(shortfall.is_some() || settings.suites.iter().any(|suite| suite.skipped > 0))
    }))
}

fn merge(arguments: &Arguments) -> anyhow::Result<(Settings, Vec<Attempt>)> {
    let (settings, attempts) = results::merge(&arguments.files)?;
    if let Some(path) = &arguments.output {
        let (mut journal, _) = results::open(path, &settings, false)?;
        attempts.iter().try_for_each(|attempt| journal.append(attempt).map(drop))?;
    }
    let mut report = Report::start(&settings, arguments, 0)?;
    attempts.iter().try_for_each(|attempt| report.add(attempt))?;
    report.finish()?;
    Ok((settings, attempts))
}

fn solve(arguments: &Arguments) -> anyhow::Result<(Settings, Vec<Attempt>)> {
    let suites =
        arguments.files.iter().enumerate().map(|(index, path)| Suite::load(index, path, arguments.decoding));
    let suites = suites.collect::<anyhow::Result<Vec<_>>>()?;
    let solvers = solver::start_all(arguments)?;
    let settings = Settings::new(arguments, &suites, &solvers);
    let opened = arguments.output.as_ref().map(|path| results::open(path, &settings, arguments.resume));
    let (mut journal, earlier) = opened.transpose()?.unzip();
    let mut attempts = earlier.unwrap_or_default();

    let mut tasks: Vec<Task> = (settings.shard.select(suites.iter().flat_map(|suite| &suite.problems)))
        .flat_map(|problem| (0..solvers.len()).map(move |engine| (problem, engine)))
        .collect();
    let place = |&(problem, engine): &Task| (problem.suite, problem.line, engine);
    let mut open: HashSet<_> = tasks.iter().map(place).collect();
    // A stored result counts only if it is the answer to one of the tasks.
    attempts.retain(|attempt| open.remove(&attempt.place()));
    tasks.retain(|task| open.contains(&place(task)));

    process::catch_interrupts(1)?;
    let mut report = Report::start(&settings, arguments, tasks.len())?;
    // Results are stored as they come, but shown in the order of the files.
    let (mut waiting, mut shown) = (BTreeMap::new(), 0);
    run_jobs(&tasks, solvers, &settings, arguments.jobs.into(), |number, attempt| {
        journal.as_mut().map_or(Ok(()), |journal| journal.append(&attempt).map(drop))?;
        waiting.insert(number, attempts.len());
        attempts.push(attempt);
        while let Some(index) = waiting.remove(&shown) {
            report.add(&attempts[index])?;
            shown += 1;
        }
        Ok(())
    })?;
    waiting.into_values().try_for_each(|index| report.add(&attempts[index]))?;
    report.finish()?;
    Ok((settings, attempts))
}

/// Works through the tasks, each job with engines of its own, and hands over results with their tasks' numbers.
fn run_jobs(
    tasks: &[Task],
    solvers: Vec<Solver>,
    settings: &Settings,
    jobs: usize,
    mut receive: impl FnMut(usize, Attempt) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let jobs = jobs.min(tasks.len()).max(1);
    let mut solvers_by_job: Vec<Vec<_>> =
        (1..jobs).map(|_| solvers.iter().map(Solver::for_another_job).collect()).collect();
    solvers_by_job.push(solvers);
    let queue = crossbeam::queue::SegQueue::new();
    tasks.iter().enumerate().for_each(|task| queue.push(task));
    let has_failed = AtomicBool::new(false);
    let is_cancelled = &|| has_failed.load(Ordering::Relaxed) || process::interrupts() > 0;
    let (sender, results) = channel::unbounded();
    rayon::ThreadPoolBuilder::new().num_threads(jobs).build()?.in_place_scope(|scope| {
        for mut solvers in solvers_by_job {
            let (sender, queue) = (sender.clone(), &queue);
            scope.spawn(move |_| {
                while let Some((number, &(problem, engine))) = queue.pop()
                    && let Some(result) = solvers[engine].solve(&problem.record, settings, is_cancelled)
                    && sender.send((number, Attempt::new(problem, engine, settings, result))).is_ok()
                {
                }
            });
        }
        drop(sender);
        let received = results.into_iter().try_for_each(|(number, attempt)| receive(number, attempt));
        received.inspect_err(|_| has_failed.store(true, Ordering::Relaxed))
    })
}

/// Writes each line that some engine has failed on.
fn write_failures(path: &Path, sorted: &[Attempt], shortfall: Option<&str>) -> anyhow::Result<()> {
    let positions = sorted.chunk_by(Attempt::is_same_position);
    let mut failures =
        positions.filter_map(|attempts| attempts.iter().find(|attempt| attempt.solved == Some(false)));
    files::save(path, Content::Positions, |file| {
        shortfall.map_or(Ok(()), |note| writeln!(file, "# {note}"))?;
        failures.try_for_each(|attempt| writeln!(file, "{}", attempt.epd))
    })
}
