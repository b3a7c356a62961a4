//! Playing from the opening book, and the options for it. `docs/books.md` explains each.

use std::path::Path;

use super::Engine;
use super::option::{Applied, EngineOption};
use crate::book::{Book, Choice};
use crate::chess::{Move, Position};
use crate::notation::excerpt;
use crate::search::{Event, Limits};

const SHIPPED: &[u8] = include_bytes!("../../books/bratec.bin");
/// Takes about a millisecond.
const SCORING_DEPTH: u32 = 5;

pub(super) struct Opening {
    is_on: bool,
    /// `None` once it has failed.
    book: Option<Book>,
    name: String,
    /// The last move number that is played from the book; 0 for no limit.
    last_move: u32,
    choice: Choice,
    rng: fastrand::Rng,
}

impl Default for Opening {
    fn default() -> Self {
        Self {
            is_on: false,
            book: Book::from_bytes(SHIPPED).ok(),
            name: String::new(),
            last_move: 0,
            choice: Choice::Weighted,
            rng: fastrand::Rng::new(),
        }
    }
}

pub(super) fn options() -> [EngineOption; 4] {
    [
        EngineOption::check("OwnBook", false, |engine, on| engine.opening.is_on = on),
        EngineOption::text("BookFile", set_book),
        EngineOption::spin("BookDepth", 0, 0..=1000, |engine, moves| engine.opening.last_move = moves as u32),
        EngineOption::check("BookBestMove", false, |engine, on| {
            engine.opening.choice = if on { Choice::Heaviest } else { Choice::Weighted };
        }),
    ]
}

fn set_book(engine: &mut Engine, path: &str) -> Applied {
    let book = if path.is_empty() { Book::from_bytes(SHIPPED) } else { Book::open(Path::new(path)) };
    // The end of a long path says more than its start.
    let name = excerpt(&Path::new(path).file_name().map_or(path.into(), |name| name.to_string_lossy()));
    let book = book.map_err(|error| format!("cannot use {name}: {error}"))?;
    if let Some(warning) = book.warning() {
        let _ = engine.event_sender.send(Event::Notice(format!("{name}: {warning}")));
    }
    engine.opening.book = Some(book);
    engine.opening.name = name;
    Ok(())
}

impl Engine {
    /// The limits of the search that is needed. A book move gets a short one, as clients expect a score and
    /// a variation with every move.
    pub(super) fn consult_book(&mut self, position: &Position, limits: &Limits) -> Limits {
        let Some(mv) = self.book_move(position, limits) else { return limits.clone() };
        let events = self.event_sender.clone();
        self.enqueue(move |_| drop(events.send(Event::Notice("book move".into()))));
        let depth = limits.depth.map_or(SCORING_DEPTH, |depth| depth.min(SCORING_DEPTH));
        Limits { search_moves: vec![mv], depth: Some(depth), ..limits.clone() }
    }

    /// The book's move, if this search is a move in a game and the book has one.
    fn book_move(&mut self, position: &Position, limits: &Limits) -> Option<Move> {
        let opening = &mut self.opening;
        let plays = (limits.is_bounded() || limits.ponder) && !limits.infinite && limits.mate.is_none();
        let is_early = opening.last_move == 0 || position.fullmove_number() <= opening.last_move;
        let book =
            opening.book.as_ref().filter(|_| opening.is_on && plays && is_early && !self.config.analyses)?;
        match book.moves(position) {
            Ok(mut moves) => {
                moves.retain(|known| {
                    limits.search_moves.is_empty() || limits.search_moves.contains(&known.mv)
                });
                opening.choice.pick(&moves, &mut opening.rng)
            }
            Err(error) => {
                opening.book = None;
                let _ =
                    self.event_sender.send(Event::Notice(format!("{} is left out: {error}", opening.name)));
                None
            }
        }
    }
}
