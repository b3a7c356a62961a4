//! `pbrain-bratec solve`: a verdict for each puzzle of a file.

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use bratec_io::encoding::Encoding;
use bratec_io::terminal::{printable, warn};

use super::puzzles::PuzzleFile;
use super::spaced;
use crate::engine::useful_bytes;
use crate::limit::Limit;
use crate::rules::Position;
use crate::solver::{Method, Solver, Verdict};

/// Fails if the file or any of its rows is bad. An unsolved puzzle is no failure.
pub fn run(
    path: &Path,
    encoding: Option<&'static Encoding>,
    empty: &Position,
    time: Duration,
) -> io::Result<ExitCode> {
    let name = printable(path.display());
    let file = match PuzzleFile::open(path, encoding) {
        Ok(file) => file,
        Err(error) => {
            warn(format_args!("{name}: {error}"));
            return Ok(ExitCode::FAILURE);
        }
    };
    file.encoding_doubt.iter().for_each(|doubt| warn(format_args!("{name}: {doubt}")));
    let mut output = io::stdout().lock();
    let mut solver = Solver::new(useful_bytes(time) / 2);
    let (mut solved, mut rows, mut status) = (0, 0, ExitCode::SUCCESS);
    for (line_number, row) in file.rows(empty) {
        rows += 1;
        let puzzle = match row {
            Ok(puzzle) => puzzle,
            Err(error) => {
                warn(format_args!("{name}: line {line_number}: {error}"));
                status = ExitCode::FAILURE;
                continue;
            }
        };
        let start = Instant::now();
        let verdict = solver.solve(&puzzle.position, puzzle.mover, &mut Limit::time(time));
        write!(output, "{}\t{}\t{:.3}s", puzzle.id, describe(&verdict), start.elapsed().as_secs_f64())?;
        if let Verdict::Win(_, proof) = verdict {
            solved += 1;
            write!(output, "\t{}", spaced(proof.main_line()))?;
        }
        writeln!(output)?;
    }
    writeln!(output, "solved {solved}/{rows}")?;
    Ok(status)
}

fn describe(verdict: &Verdict) -> &'static str {
    match verdict {
        Verdict::Win(Method::Fours, _) => "win by VCF",
        Verdict::Win(Method::Threes, _) => "win by VCT",
        Verdict::Win(Method::QuietMoves, _) => "win with quiet moves",
        Verdict::NoWin => "nothing found",
        Verdict::Undecided => "out of time",
        Verdict::Refused => "proof refused",
    }
}
