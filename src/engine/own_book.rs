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

pub(super) struct OwnBook {
    is_on: bool,
    /// `None` once it has failed.
    book: Option<Book>,
    name: String,
    /// The last move number that is played from the book; 0 for no limit.
    last_move: u32,
    choice: Choice,
    rng: fastrand::Rng,
}

impl Default for OwnBook {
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
        EngineOption::check("OwnBook", false, |engine, on| engine.own_book.is_on = on),
        EngineOption::text("BookFile", set_book),
        EngineOption::spin("BookDepth", 0, 0..=1000, |engine, moves| {
            engine.own_book.last_move = moves as u32
        }),
        EngineOption::check("BookBestMove", false, |engine, on| {
            engine.own_book.choice = if on { Choice::Heaviest } else { Choice::Weighted };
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
    engine.own_book.book = Some(book);
    engine.own_book.name = name;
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
        let own_book = &mut self.own_book;
        let plays = (limits.is_bounded() || limits.ponder) && !limits.infinite && limits.mate.is_none();
        let is_early = own_book.last_move == 0 || position.fullmove_number() <= own_book.last_move;
        let book = own_book
            .book
            .as_ref()
            .filter(|_| own_book.is_on && plays && is_early && !self.config.analyses)?;
        match book.moves(position) {
            Ok(mut moves) => {
                moves.retain(|known| {
                    limits.search_moves.is_empty() || limits.search_moves.contains(&known.mv)
                });
                own_book.choice.pick(&moves, &mut own_book.rng)
            }
            Err(error) => {
                own_book.book = None;
                let _ =
                    self.event_sender.send(Event::Notice(format!("{} is left out: {error}", own_book.name)));
                None
            }
        }
    }
}
