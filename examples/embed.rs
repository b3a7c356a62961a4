//! Lets the engine play the first moves of a game against itself: `cargo run --release --example embed`.

use bratec::{Engine, Event, Game, Limits, Move, Score};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut engine = Engine::new()?;
    engine.set_option("Hash", "32")?;
    let mut game = Game::default();
    while game.outcome().is_none() && game.moves().len() < 10 {
        let Some((mv, score)) = think(&mut engine, &game) else { break };
        println!("{:6} {score}", game.position().san(mv));
        game.play(mv);
    }
    println!("{}", game.position());
    Ok(())
}

/// The best move, and its score for the side that makes it.
fn think(engine: &mut Engine, game: &Game) -> Option<(Move, Score)> {
    engine.go(game, &Limits::nodes(50_000));
    let mut score = Score::default();
    loop {
        match engine.events().recv().ok()? {
            Event::Line(line) => score = line.score,
            Event::BestMove { best, .. } => return Some((best?, score)),
            _ => {}
        }
    }
}
