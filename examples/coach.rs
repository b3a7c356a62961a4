//! Asks the coach about a position, a move and a game: `cargo run --release --no-default-features --example coach`.

use bratec::coach::{Analyst, Effort};
use bratec::{Game, pgn};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut analyst = Analyst::new(Effort::Auto, &[])?;

    let game = Game::new("r1bqkb1r/pppp1ppp/2n2n2/4p1N1/2B1P3/8/PPPP1PPP/RNBQK2R b KQkq - 5 4".parse()?);
    println!("{}\n", analyst.assess(&game)?);

    let verdict = analyst.judge(&game, game.position().parse_move("h6")?)?;
    println!("{}", verdict.in_full());
    for reason in &verdict.reasons {
        let squares = Vec::from_iter(reason.squares.iter().map(ToString::to_string));
        println!("  {:?} {:?} on {}: {}", reason.role, reason.kind, squares.join(" "), reason.line);
    }

    for game in pgn::read("1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0".as_bytes()) {
        print!("\n{}", analyst.review(&game?)?.annotated(Effort::Auto));
    }
    Ok(())
}
