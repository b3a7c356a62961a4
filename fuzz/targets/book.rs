//! A book yields only legal moves.

#![no_main]

use bratec::Position;
use bratec::internals::book::Book;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (Ok(book), position) = (Book::from_bytes(bytes.to_vec()), Position::default()) else { return };
    assert!(book.moves(&position).unwrap().iter().all(|choice| position.is_legal(choice.mv)));
    assert!(book.entries().count() <= bytes.len() / 16);
});
