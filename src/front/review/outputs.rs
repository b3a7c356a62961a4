//! All that is made from the journal. Each file takes a pass of its own, with one game in memory at a time.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Result, ensure};

use super::entry::Entry;
use super::player::Player;
use super::settings::Settings;
use super::{Arguments, page, report};
use crate::chess::Color;
use crate::coach::report::{Played, Report, ReportBuilder};
use crate::coach::{Effort, Review, tags};
use crate::front::files::{self, Content};
use crate::front::journal::Journal;
use crate::front::messages::{print, warn};

pub struct Outputs<'a> {
    arguments: &'a Arguments,
    effort: Effort,
    player: Option<Player>,
}

impl<'a> Outputs<'a> {
    pub fn new(arguments: &'a Arguments, settings: &Settings) -> Result<Self> {
        let player = arguments.player.as_deref().or(settings.player.as_deref()).map(Player::new);
        ensure!(player.is_some() || !arguments.json, "--json prints a player's report, so it needs --player");
        Ok(Self { arguments, effort: settings.effort, player })
    }

    /// Standard output gets each game as soon as it is finished.
    pub fn print(&self, review: &Review) -> Result<()> {
        if self.arguments.prints_games(self.player.is_some()) {
            self.to_stdout(&review.annotated(self.effort).to_string())?;
        }
        Ok(())
    }

    pub fn finish(mut self, journal: &mut Journal) -> Result<()> {
        let report = self.player.as_mut().map(|player| report_on(player, journal)).transpose()?;
        let Arguments { html, puzzles, json, .. } = self.arguments;
        // All are tried, so that trouble with one file does not cost the others.
        let saved = [
            self.arguments.pgn_file().map(|path| self.save_games(path, journal)),
            html.as_ref().map(|path| self.save_page(path, journal, report.as_ref())),
            puzzles.as_ref().map(|path| self.save_puzzles(path, journal)),
        ];
        if let Some(report) = &report {
            let text = if *json { serde_json::to_string(report)? + "\n" } else { report::text(report) };
            if self.arguments.prints_games(true) { warn(text.trim_end()) } else { self.to_stdout(&text)? }
        }
        saved.into_iter().flatten().collect()
    }

    fn to_stdout(&self, text: &str) -> io::Result<()> {
        print(text, self.arguments.outputs().next().is_some() || self.arguments.journal.is_some())
    }

    /// Each game that the outputs are to have, with its number and the player's side in it.
    fn each_game(
        &self,
        journal: &mut Journal,
        mut write: impl FnMut(usize, &Review, Option<Color>) -> io::Result<()>,
    ) -> io::Result<()> {
        let written = each_review(journal, |number, review| match &self.player {
            Some(player) => {
                Ok(player.side_in(&review.game).map_or(Ok(()), |side| write(number, review, Some(side)))?)
            }
            None => Ok(write(number, review, None)?),
        });
        written.map_err(|error| error.downcast().unwrap_or_else(io::Error::other))
    }

    fn save_games(&self, path: &Path, journal: &mut Journal) -> Result<()> {
        files::save(path, Content::Games, |file| {
            self.each_game(journal, |_, review, _| write!(file, "{}", review.annotated(self.effort)))
        })
    }

    fn save_page(&self, path: &Path, journal: &mut Journal, report: Option<&Report>) -> Result<()> {
        files::save(path, Content::Page, |file| {
            page::begin(file, self.effort)?;
            self.each_game(journal, |number, review, side| page::add_game(file, number, review, side))?;
            page::end(file, report)
        })
    }

    fn save_puzzles(&self, path: &Path, journal: &mut Journal) -> Result<()> {
        let mut count = 0;
        files::save(path, Content::Puzzles, |file| {
            self.each_game(journal, |_, review, side| {
                let puzzles = review.puzzles(side);
                count += puzzles.len();
                puzzles.iter().try_for_each(|puzzle| write!(file, "{}", puzzle.to_pgn(&review.game)))
            })
        })?;
        warn(format_args!("Puzzles written: {count}"));
        Ok(())
    }
}

/// Visits each game in a journal, with its number.
pub fn each_review(journal: &mut Journal, mut visit: impl FnMut(usize, &Review) -> Result<()>) -> Result<()> {
    let mut reader = journal.read::<Settings>()?;
    while let Some((number, review)) = reader.next_as(|entry: Entry| Some((entry.number, entry.review()?)))? {
        visit(number, &review)?;
    }
    Ok(())
}

fn report_on(player: &mut Player, journal: &mut Journal) -> Result<Report> {
    let (mut builder, mut name, mut has_others) = (ReportBuilder::default(), None, false);
    each_review(journal, |number, review| {
        if let Some(side) = player.side_in(&review.game) {
            name.get_or_insert_with(|| tags::player(&review.game, side));
            builder.add(Played { number, review, side });
        } else {
            player.pass_over(&review.game);
            has_others = true;
        }
        Ok(())
    })?;
    ensure!(name.is_some() || !has_others, player.not_found());
    Ok(builder.finish(name.as_ref().unwrap_or(&player.name)))
}
