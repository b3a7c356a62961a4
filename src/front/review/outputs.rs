//! All that is made from the journal. Each file takes a pass of its own, with one game in memory at a time.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Result, ensure};
use serde::Serialize;

use super::finished::Finished;
use super::settings::Settings;
use super::{Arguments, report};
use crate::chess::Color;
use crate::coach::report::{Report, ReportBuilder, Summary};
use crate::coach::{Effort, Review, Verdict, tags};
use crate::front::files::{self, Content};
use crate::front::messages::{print, warn};
use crate::front::page;
use crate::front::player::Player;
use crate::notation::pgn::PgnGame;

pub struct Outputs<'a> {
    arguments: &'a Arguments,
    effort: Effort,
    player: Option<Player>,
    games: usize,
    /// The games that a partial merge lacks.
    missing: usize,
    /// Standard output has had the games before this one.
    unprinted: usize,
}

/// What `--json` prints.
#[derive(Serialize)]
struct JsonReport<'a> {
    #[serde(flatten)]
    report: &'a Report,
    missing_games: usize,
}

/// A line of `--records`. Both numbers count from 1.
#[derive(Serialize)]
struct MoveOfGame<'a> {
    game: usize,
    ply: usize,
    #[serde(flatten)]
    verdict: &'a Verdict,
}

impl<'a> Outputs<'a> {
    pub fn new(arguments: &'a Arguments, settings: &Settings) -> Result<Self> {
        let player = arguments.player.as_deref().or(settings.player.as_deref()).map(Player::new);
        ensure!(player.is_some() || !arguments.json, "--json prints a player's report, so it needs --player");
        let (effort, games) = (settings.effort, settings.selection.games);
        Ok(Self { arguments, effort, player, games, missing: 0, unprinted: 0 })
    }

    /// Makes each output say that so many games are missing.
    pub fn lack(&mut self, missing: usize) {
        self.missing = missing;
        self.shortfall().into_iter().for_each(warn);
    }

    fn shortfall(&self) -> Option<String> {
        let Self { games, missing, .. } = *self;
        (missing > 0)
            .then(|| format!("This review is partial: it has only {} of {games} games.", games - missing))
    }

    /// Standard output gets each game as soon as it and all before it are finished.
    pub fn print_before(&mut self, number: usize, finished: &Finished) -> Result<()> {
        let numbers = std::mem::replace(&mut self.unprinted, number)..number;
        if !self.arguments.prints_games(self.player.is_some()) {
            return Ok(());
        }
        finished.each(numbers, |_, review| Ok(self.to_stdout(&self.annotated(review))?))
    }

    pub fn finish(mut self, finished: &Finished) -> Result<()> {
        let report = self.player.as_mut().map(|player| report_on(player, finished)).transpose()?;
        let Arguments { html, puzzles, records, json, .. } = self.arguments;
        // All are tried, so that trouble with one file does not cost the others.
        let saved = [
            self.arguments.pgn_file().map(|path| self.save_games(path, finished)),
            html.as_ref().map(|path| self.save_page(path, finished, report.as_ref())),
            puzzles.as_ref().map(|path| self.save_puzzles(path, finished)),
            records.as_ref().map(|path| self.save_records(path, finished)),
        ];
        if let Some(report) = &report {
            let text = if *json {
                serde_json::to_string(&JsonReport { report, missing_games: self.missing })? + "\n"
            } else {
                self.shortfall().map_or(String::new(), |note| note + "\n\n") + &report::text(report)
            };
            if self.arguments.prints_games(true) { warn(text.trim_end()) } else { self.to_stdout(&text)? }
        }
        saved.into_iter().flatten().collect()
    }

    fn annotated(&self, review: &Review) -> String {
        let mut game = review.annotated(self.effort);
        if self.arguments.no_evals {
            game.main_line.remove_evals();
        }
        self.text_of(game)
    }

    fn text_of(&self, mut game: PgnGame) -> String {
        self.shortfall().inspect(|note| game.main_line.add_comment(note));
        game.to_string()
    }

    fn to_stdout(&self, text: &str) -> io::Result<()> {
        print(text, self.arguments.outputs().next().is_some() || self.arguments.journal.is_some())
    }

    /// Each game that the outputs are to have, with its number and the player's side in it.
    fn each_game(
        &self,
        finished: &Finished,
        mut write: impl FnMut(usize, &Review, Option<Color>) -> io::Result<()>,
    ) -> io::Result<()> {
        let written = finished.each(.., |number, review| match &self.player {
            Some(player) => {
                Ok(player.side_in(&review.game).map_or(Ok(()), |side| write(number, review, Some(side)))?)
            }
            None => Ok(write(number, review, None)?),
        });
        written.map_err(|error| error.downcast().unwrap_or_else(io::Error::other))
    }

    fn save_games(&self, path: &Path, finished: &Finished) -> Result<()> {
        files::save(path, Content::Games, |file| {
            self.each_game(finished, |_, review, _| write!(file, "{}", self.annotated(review)))
        })
    }

    fn save_page(&self, path: &Path, finished: &Finished, report: Option<&Report>) -> Result<()> {
        files::save(path, Content::Page, |file| {
            page::begin(file)?;
            self.each_game(finished, |number, review, side| page::add_game(file, number, review, side))?;
            page::end(file, report, self.effort, self.shortfall())
        })
    }

    fn save_records(&self, path: &Path, finished: &Finished) -> Result<()> {
        files::save(path, Content::Records, |file| {
            self.each_game(finished, |game, review, _| {
                (1..).zip(&review.verdicts).try_for_each(|(ply, verdict)| {
                    serde_json::to_writer(&mut *file, &MoveOfGame { game, ply, verdict })?;
                    writeln!(file)
                })
            })
        })
    }

    fn save_puzzles(&self, path: &Path, finished: &Finished) -> Result<()> {
        let mut count = 0;
        files::save(path, Content::Puzzles, |file| {
            self.each_game(finished, |_, review, side| {
                let puzzles = review.puzzles(side);
                count += puzzles.len();
                puzzles
                    .iter()
                    .try_for_each(|puzzle| write!(file, "{}", self.text_of(puzzle.to_pgn(&review.game))))
            })
        })?;
        warn(format_args!("Puzzles written: {count}"));
        Ok(())
    }
}

fn report_on(player: &mut Player, finished: &Finished) -> Result<Report> {
    let (mut builder, mut name, mut has_others) = (ReportBuilder::default(), None, false);
    finished.each(.., |number, review| {
        if let Some(side) = player.side_in(&review.game) {
            name.get_or_insert_with(|| tags::player(&review.game, side));
            builder.add(number, &Summary::new(review, side));
        } else {
            player.pass_over(&review.game);
            has_others = true;
        }
        Ok(())
    })?;
    ensure!(name.is_some() || !has_others, player.not_found());
    builder.finish(name.as_ref().unwrap_or(&player.name), |number| finished.review(number))
}
