//! What the referee prints.

use super::results::{GameRecord, Performance, Terms};

const LABELS: [&str; 2] = ["first", "second"];
/// Standard deviations for 95% confidence.
const Z: f64 = 1.96;

pub fn game_line(game: &GameRecord) -> String {
    let outcome = game.winner.map_or("a draw".into(), |winner| format!("{} wins", LABELS[winner]));
    let mut line =
        format!("game {}: {}, {outcome} ({} had Black)", game.number, game.result, LABELS[game.black]);
    if let Some(incident) = &game.incident {
        line += &format!("; {incident}");
    }
    if game.disputed {
        let [first, second] =
            game.programs.each_ref().map(|program| program.final_score.as_deref().unwrap_or("nothing"));
        line += &format!("; disputed: first counts {first}, second counts {second}");
    }
    line
}

pub fn table(terms: &Terms, games: &[GameRecord]) -> String {
    let mut text = format!("games: {}\n", games.len());
    if games.is_empty() {
        return text;
    }
    let draws = games.iter().filter(|game| game.winner.is_none()).count();
    for (index, command) in terms.programs.iter().enumerate() {
        let won = || games.iter().filter(|game| game.winner == Some(index));
        let (wins, as_black) = (won().count(), won().filter(|game| game.black == index).count());
        let share = (wins as f64 + draws as f64 / 2.0) / games.len() as f64;
        let [share, low, high] = wilson_interval(share, games.len() as f64).map(|value| 100.0 * value);
        text += &format!("{}: {command}\n", LABELS[index]);
        text += &format!("  won {wins} ({as_black} as Black), drew {draws}: ");
        text += &format!("{share:.1}%, 95% interval {low:.1}% to {high:.1}%\n");
        text += &format!("  {}\n", cost(&Vec::from_iter(games.iter().map(|game| &game.programs[index]))));
    }
    let numbers = |is_listed: fn(&GameRecord) -> bool| {
        let numbers: Vec<_> =
            games.iter().filter(|game| is_listed(game)).map(|game| game.number.to_string()).collect();
        if numbers.is_empty() { "none".into() } else { numbers.join(" ") }
    };
    text += &format!("games with a disputed count: {}\n", numbers(|game| game.disputed));
    text + &format!("games forfeited or stopped: {}\n", numbers(|game| game.incident.is_some()))
}

fn cost(games: &[&Performance]) -> String {
    let seconds: f64 = games.iter().map(|game| game.seconds).sum();
    let moves: f64 = games.iter().map(|game| f64::from(game.moves)).sum();
    let mut text =
        format!("{:.2} s a move, {:.1} s a game", seconds / moves.max(1.0), seconds / games.len() as f64);
    let cpu: Vec<f64> = games.iter().filter_map(|game| game.cpu_seconds).collect();
    if let Some(peak) = games.iter().filter_map(|game| game.peak_memory_kib).max() {
        let cpu = cpu.iter().sum::<f64>() / cpu.len() as f64;
        text += &format!(", {cpu:.1} s of CPU a game, peak memory {:.1} MiB", peak as f64 / 1024.0);
    }
    text
}

/// The share with its bounds. Unlike the normal interval, Wilson's is sound near 0 and 1.
fn wilson_interval(share: f64, games: f64) -> [f64; 3] {
    let spread = Z * Z / games;
    let centre = (share + spread / 2.0) / (1.0 + spread);
    let radius = (spread * share * (1.0 - share) + spread * spread / 4.0).sqrt() / (1.0 + spread);
    [share, (centre - radius).max(0.0), (centre + radius).min(1.0)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_matches_known_values() {
        for (share, games, expected) in [(0.8, 100.0, [0.7112, 0.8666]), (0.0, 10.0, [0.0, 0.2775])] {
            let [_, low, high] = wilson_interval(share, games);
            assert!((low - expected[0]).abs() < 1e-4 && (high - expected[1]).abs() < 1e-4);
        }
    }
}
