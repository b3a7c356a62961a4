//! What the page can ask, with a file for each screen. None of it is promised to other programs.

mod board;
mod games;
mod openings;
mod play;
mod preferences;
mod train;

use anyhow::Result;
use axum::Router;
use serde::Deserialize;

use super::server::{self, Shared};
use crate::chess::{Game, Move, Position};
use crate::study::game_after;

/// Makes the routes, and from the same list the type that the page's calls are checked against.
macro_rules! api {
    ($($way:ident $module:ident::$name:ident($question:ty) -> $answer:ty;)*) => {
        pub fn routes() -> Router<Shared> {
            Router::new()$(
                .route(concat!("/", stringify!($name)), server::$way::<$question, $answer>($module::$name))
            )*
        }

        #[cfg(test)]
        #[derive(ts_rs::TS)]
        #[expect(dead_code, reason = "only its type is used")]
        pub struct Api {
            $($name: ($question, $answer),)*
            activity: ((), super::app::Activity),
        }
    };
}

api! {
    question preferences::preferences(()) -> preferences::Preferences;
    question preferences::prefer(preferences::Preferences) -> ();

    question games::library(()) -> games::Library;
    question games::games(games::Page) -> crate::study::GameList;
    question games::report(crate::study::Filter) -> crate::coach::report::Report;
    upload games::add_games(games::Upload) -> crate::study::Added;
    question games::fetch(games::Order) -> crate::study::Added;
    question games::remove_game(usize) -> ();
    question games::forget_player(String) -> ();
    question games::pause(bool) -> ();

    question board::game(board::Origin) -> board::Opened;
    question board::boards(()) -> Vec<crate::coach::report::Listing>;
    question board::edit(board::Change) -> usize;
    question board::position(Path) -> board::Situation;
    question board::judge(Path) -> board::Judged;
    events board::look(board::Look) -> board::Sight;

    question train::decks(crate::study::Day) -> train::Decks;
    question train::card(train::Draw) -> train::Drawn;
    question train::answer(train::Answer) -> i64;

    question play::lobby(()) -> play::Lobby;
    question play::challenge(crate::study::Challenge) -> play::Table;
    question play::spar(play::Act) -> play::Table;
    question play::hint(()) -> play::Hint;

    question openings::repertoires(crate::study::Day) -> Vec<openings::Shelved>;
    question openings::departures(usize) -> Vec<openings::Exit>;
    upload openings::add_repertoire(openings::Label) -> (usize, crate::study::Added);
    question openings::audit(usize) -> openings::Findings;
    question openings::extend(openings::Extension) -> ();
    question openings::remove_repertoire(usize) -> ();
}

/// A position with the moves that lead to it, which the draw rules need.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Path {
    fen: String,
    /// In UCI notation. A null move is empty.
    moves: Vec<String>,
}

impl Path {
    fn game(&self) -> Result<Game> {
        game_after(&self.fen.parse::<Position>()?, &self.moves)
    }

    /// With the game before it.
    fn last_move(&self) -> Result<Option<(Game, Move)>> {
        let mut game = self.game()?;
        Ok(game.undo().map(|mv| (game, mv)))
    }
}
