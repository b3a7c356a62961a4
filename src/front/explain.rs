//! `bratec explain`: the coach's view of one position, or of some moves in it.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use serde::Serialize;

use super::arguments::{CoachFlags, unnumbered};
use crate::chess::{Game, Move, Position};
use crate::coach::Analyst;

const FEN_FIELDS: usize = 6;

#[derive(clap::Args)]
pub struct Arguments {
    /// The position, or startpos
    fen: String,
    /// Moves to judge, each in that position [default: the position itself is explained]
    #[arg(value_name = "MOVE")]
    moves: Vec<String>,
    #[command(flatten)]
    coach: CoachFlags,
    /// Print a line of JSON for each move, or one for the position
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments) -> super::Outcome {
    let (position, moves) = arguments.question()?;
    let game = Game::new(position);
    let mut analyst = Analyst::new(arguments.coach.effort(), &arguments.coach.options)?;
    if moves.is_empty() {
        let assessment = analyst.assess(&game)?;
        arguments.print(&assessment, &assessment)?;
    }
    for mv in moves {
        let verdict = analyst.judge(&game, mv)?;
        arguments.print(verdict.in_full(), &verdict)?;
    }
    Ok(ExitCode::SUCCESS)
}

impl Arguments {
    fn question(&self) -> Result<(Position, Vec<Move>)> {
        let words = Vec::from_iter(self.moves.iter().flat_map(|it| it.split([' ', ','])));
        let (position, words) = match self.fen.parse() {
            _ if self.fen == "startpos" => (Position::default(), &words[..]),
            Ok(position) => (position, &words[..]),
            Err(error) => unquoted(&self.fen, &words).ok_or(error).context("bad FEN")?,
        };
        let texts = words.iter().map(|word| unnumbered(word)).filter(|text| !text.is_empty());
        let read = |text| match Game::new(position).outcome() {
            Some(outcome) if position.count_legal_moves() == 0 => bail!("the game is over: {outcome}"),
            _ => position.parse_move(text).with_context(|| {
                format!("each move must be one of {}'s in this position", position.side_to_move())
            }),
        };
        Ok((position, texts.map(read).collect::<Result<_>>()?))
    }

    fn print(&self, text: impl Display, data: &impl Serialize) -> Result<()> {
        let text = if self.json { serde_json::to_string(data)? } else { text.to_string() };
        Ok(writeln!(io::stdout(), "{text}")?)
    }
}

/// The longest FEN that starts with `board` and goes on in `words`, and the words after it.
fn unquoted<'a>(board: &str, words: &'a [&'a str]) -> Option<(Position, &'a [&'a str])> {
    (1..FEN_FIELDS).rev().find_map(|count| {
        let (fields, rest) = words.split_at_checked(count)?;
        Some((format!("{board} {}", fields.join(" ")).parse().ok()?, rest))
    })
}
