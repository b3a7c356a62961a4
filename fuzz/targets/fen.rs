//! A position that is accepted reads back, and can be played from.

#![no_main]

use bratec::Position;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(position) = text.parse::<Position>() else { return };
    assert_eq!(position.to_string().parse::<Position>().unwrap().key(), position.key());
    for mv in position.legal_moves() {
        assert_eq!(position.parse_move(&position.san(mv)), Ok(mv));
        position.after(mv).count_legal_moves();
    }
});
