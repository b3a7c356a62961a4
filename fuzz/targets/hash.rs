//! A saved table that is accepted can be searched with.

#![no_main]

use std::cell::RefCell;
use std::time::Duration;

use bratec::internals::client::Searcher;
use bratec::{Engine, Game, Limits};
use bratec_fuzz::{as_file, with_checksum};

thread_local!(static ENGINE: RefCell<Engine> = Engine::new().unwrap().into());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let path = as_file("saved.hash", &with_checksum(bytes));
    ENGINE.with_borrow_mut(|engine| {
        for (name, value) in [("Hash", "1"), ("HashFile", path.to_str().unwrap()), ("Load Hash", "")] {
            engine.set_option(name, value).unwrap();
        }
        assert!(engine.analyse(&Game::default(), &Limits::nodes(300), Duration::MAX).unwrap().best.is_some());
    });
});
