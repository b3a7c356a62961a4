//! `bratec play`: a game against the engine in the terminal.

mod advice;
mod board;
mod clock;
mod console;
mod input;
mod opponent;
mod save_file;
mod scoresheet;
mod session;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{bail, ensure};
use console::{Console, say};
use opponent::Opponent;
use save_file::SaveFile;
use scoresheet::Scoresheet;
use session::Session;

use super::arguments::parse_elo;
use super::files::Decoding;
use super::games;
use super::messages::printable;
use crate::chess::{Color, Position};
use crate::coach::tags;
use crate::notation::pgn::TimeControl;
use crate::process::{self, INTERRUPTED_STATUS};
use crate::search::ELO_RANGE;

const DEFAULT_ELO: u32 = 1200;

#[derive(clap::Args)]
pub struct Arguments {
    /// The opponent's strength, from 600 to 2800 [default: 1200]
    #[arg(long, value_parser = parse_elo)]
    elo: Option<u32>,
    /// The side that you play [default: the side to move]
    #[arg(long, alias = "colour", ignore_case = true)]
    color: Option<Side>,
    /// The position to start from
    #[arg(long, default_value_t, hide_default_value = true)]
    fen: Position,
    /// Minutes for the game and seconds added for each move, such as 5+3
    #[arg(long, alias = "tc", value_name = "M+S", value_parser = clock::parse_control)]
    clock: Option<TimeControl>,
    /// Let Bratec move at once, instead of using its clock as a person does
    #[arg(long)]
    instant: bool,
    /// Go on with the last unfinished game of this file
    #[arg(long, alias = "continue", value_name = "FILE", conflicts_with = "fen")]
    resume: Option<PathBuf>,
    /// A Polyglot book (.bin) or a PGN repertoire, which Bratec follows and holds you to
    #[arg(long, alias = "repertoire", value_name = "FILE")]
    book: Option<PathBuf>,
    /// The file that the game is added to [default: a new bratec-game-N.pgn]
    #[arg(long, alias = "output", value_name = "FILE")]
    pgn: Option<PathBuf>,
    /// Makes the opponent answer the same moves in the same way
    #[arg(long, value_parser = clap::value_parser!(i32).range(1..))]
    seed: Option<i32>,
    #[command(flatten)]
    decoding: Decoding,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Side {
    #[value(alias = "w")]
    White,
    #[value(alias = "b")]
    Black,
    Random,
}

pub fn run(arguments: &Arguments) -> super::Outcome {
    let Arguments { resume, book, decoding, .. } = arguments;
    ensure!(resume.iter().chain(book).all(|path| path != "-"), "standard input is needed for your moves");
    let mut sheet = match resume {
        Some(path) => Scoresheet::resume(path, *decoding)?,
        None => Scoresheet::new(arguments.fen),
    };
    if let Some(outcome) = sheet.game.outcome() {
        bail!("the game is already over: {outcome}");
    }
    let book = book.as_ref().map(|path| games::open_repertoire(path, *decoding)).transpose()?;
    let own_game = resume.as_deref().filter(|_| sheet.side_of_bratec().is_some()).zip(Some(&sheet.pgn));
    let file = SaveFile::open(arguments.pgn.as_deref(), own_game, decoding.encoding())?;

    // A game against Bratec goes on as it began, unless a flag says otherwise.
    let (seed, earlier_side) = (arguments.seed.unwrap_or_else(|| fastrand::i32(1..)), sheet.side_of_bratec());
    let player = match arguments.color {
        None => earlier_side.map_or(sheet.game.position().side_to_move(), |side| !side),
        Some(Side::White) => Color::White,
        Some(Side::Black) => Color::Black,
        Some(Side::Random) => Color::ALL[fastrand::Rng::with_seed(seed as u64).usize(..2)],
    };
    let earlier_elo =
        earlier_side.and_then(|side| tags::rating(&sheet.pgn, side)).filter(|it| ELO_RANGE.contains(it));
    let elo = arguments.elo.or(earlier_elo).unwrap_or(DEFAULT_ELO);
    let time_control = arguments.clock.or_else(|| earlier_side.and(sheet.pgn.clocks().control()));
    sheet.seat(player, elo, time_control);

    let opponent = Opponent::new(elo, seed, !arguments.instant, book.map(|(book, _)| book))?;
    let console = Console::open()?;
    let mut session = Session {
        sheet,
        file,
        is_unsaved: false,
        opponent,
        console,
        player,
        time_control,
        viewpoint: player,
    };
    say(format_args!("You play {player} against Bratec at {elo} Elo.\n{}", input::SUMMARY))?;
    let played = session.play();
    save(&session.sheet, &mut session.file, arguments)?;
    played?;
    Ok(ExitCode::from(if process::interrupts() > 0 { INTERRUPTED_STATUS } else { 0 }))
}

fn save(sheet: &Scoresheet, file: &mut SaveFile, arguments: &Arguments) -> anyhow::Result<()> {
    if sheet.game.moves().is_empty() && !sheet.is_over() && !file.is_begun() {
        return Ok(());
    }
    match file.write(&sheet.pgn) {
        Ok(path) => {
            if !sheet.is_over() {
                say(format_args!("To go on with it later: {}", resume_command(path, arguments)))?;
            }
            Ok(say(format_args!("The game is saved in {}", printable(path.display())))?)
        }
        Err(error) => {
            say(format_args!("\n{}", sheet.pgn.to_string().trim_end()))?;
            Err(error.context("the game is printed above, but not saved"))
        }
    }
}

/// With each flag that the saved game does not stand for.
fn resume_command(path: &Path, arguments: &Arguments) -> String {
    let flags = [
        Some(format!("--resume {}", for_shell(path))),
        arguments.book.as_ref().map(|book| format!("--book {}", for_shell(book))),
        arguments.instant.then(|| "--instant".into()),
        arguments.seed.map(|seed| format!("--seed {seed}")),
        arguments.decoding.encoding().map(|encoding| format!("--encoding {}", encoding.name())),
    ];
    flags.into_iter().flatten().fold("bratec play".into(), |command, flag| command + " " + &flag)
}

fn for_shell(path: &Path) -> String {
    let text = printable(path.display());
    if text.chars().all(|symbol| symbol.is_alphanumeric() || "-_./:".contains(symbol)) {
        text
    } else if cfg!(windows) {
        format!("\"{text}\"")
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}
