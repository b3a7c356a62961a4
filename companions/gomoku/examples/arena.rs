//! Plays a match between two Gomocup engines: freestyle on 15x15, each opening once with either colour.

mod common;

use std::error::Error;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use bratec_gomoku::rules::{Colour, Position};
use bratec_io::process::Child;
use clap::Parser;

/// How long past its time an engine is waited for before it forfeits.
const PATIENCE: Duration = Duration::from_secs(10);

type Fallible<T> = Result<T, Box<dyn Error>>;

#[derive(Parser)]
struct Arguments {
    first: PathBuf,
    second: PathBuf,
    /// Each is played twice
    #[arg(long, default_value_t = 50)]
    openings: u32,
    #[arg(long, default_value_t = 200)]
    milliseconds: u64,
    /// The second engine's time, if it is to differ
    #[arg(long)]
    second_milliseconds: Option<u64>,
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

struct Player {
    process: Child,
    replies: Receiver<String>,
    move_time: Duration,
    times: Vec<Duration>,
    forfeits: u32,
}

impl Player {
    fn start(program: &Path, milliseconds: u64) -> Fallible<Self> {
        let spawned = Child::spawn(Command::new(program));
        let (process, output) = spawned.map_err(|error| format!("{}: {error}", program.display()))?;
        let (sender, replies) = mpsc::channel();
        std::thread::spawn(move || {
            let lines = BufReader::new(output).lines().map_while(Result::ok);
            let is_reply = |line: &String| !line.starts_with("MESSAGE") && !line.starts_with("DEBUG");
            lines.filter(is_reply).try_for_each(|line| sender.send(line))
        });
        let move_time = Duration::from_millis(milliseconds);
        Ok(Self { process, replies, move_time, times: Vec::new(), forfeits: 0 })
    }

    fn ask(&mut self, request: &str) -> Fallible<String> {
        self.process.input.write_all(format!("{request}\n").replace('\n', "\r\n").as_bytes())?;
        Ok(self.replies.recv_timeout(self.move_time + PATIENCE)?)
    }

    fn new_game(&mut self) -> Fallible<()> {
        let limits = format!("INFO timeout_turn {}\nINFO timeout_match 0", self.move_time.as_millis());
        match self.ask(&format!("{limits}\nINFO rule 0\nSTART 15"))?.trim() {
            "OK" => Ok(()),
            reply => Err(format!("START was answered with {reply}").into()),
        }
    }

    fn make_move(&mut self, position: &mut Position, knows_the_game: bool) -> Fallible<()> {
        let mover = position.next_in_turn();
        let request = match position.stones() {
            [.., (_, last)] if knows_the_game => format!("TURN {last}"),
            stones => {
                let line = |&(colour, point)| format!("{point},{}\n", if colour == mover { 1 } else { 2 });
                format!("BOARD\n{}DONE", stones.iter().map(line).collect::<String>())
            }
        };
        let start = Instant::now();
        let reply = self.ask(&request)?;
        self.times.push(start.elapsed());
        Ok(position.place(mover, position.size().parse_point(&reply)?)?)
    }

    fn report(&self) -> String {
        let mean = self.times.iter().sum::<Duration>() / self.times.len().max(1) as u32;
        let longest = self.times.iter().max().copied().unwrap_or_default();
        let late = self.times.iter().filter(|&&time| time > self.move_time).count();
        let (moves, forfeits) = (self.times.len(), self.forfeits);
        format!(
            "{moves} moves, mean {mean:.0?}, longest {longest:.0?}, {late} late, {forfeits} illegal or missing"
        )
    }
}

/// Plays one game, and returns the first player's half-points.
fn play(players: &mut [Player; 2], opening: &Position, first_plays: Colour) -> Fallible<usize> {
    players.iter_mut().try_for_each(Player::new_game)?;
    let mut position = opening.clone();
    let winner = loop {
        if position.winner().is_some() || position.is_full() {
            break position.winner().map(|(colour, _)| colour);
        }
        let mover = position.next_in_turn();
        let player = &mut players[usize::from(mover != first_plays)];
        let knows_the_game = position.stones().len() >= opening.stones().len() + 2;
        if let Err(error) = player.make_move(&mut position, knows_the_game) {
            println!("{mover:?} forfeits: {error}");
            player.forfeits += 1;
            break Some(!mover);
        }
    };
    let half_points = winner.map_or(1, |winner| if winner == first_plays { 2 } else { 0 });
    let moves: Vec<_> = position.stones().iter().map(|(_, point)| point.to_string()).collect();
    println!("{} as {first_plays:?}: {}", ["loss", "draw", "win"][half_points], moves.join(" "));
    Ok(half_points)
}

fn main() -> Fallible<()> {
    let arguments = Arguments::parse();
    let mut players = [
        Player::start(&arguments.first, arguments.milliseconds)?,
        Player::start(&arguments.second, arguments.second_milliseconds.unwrap_or(arguments.milliseconds))?,
    ];
    let mut random = fastrand::Rng::with_seed(arguments.seed);
    let mut results = [0; 3];
    let mut pair_scores = Vec::new();
    for _ in 0..arguments.openings {
        let opening = common::balanced_opening(&mut random, 30_000, 100);
        let pair =
            [play(&mut players, &opening, Colour::Black)?, play(&mut players, &opening, Colour::White)?];
        pair.iter().for_each(|&half_points| results[half_points] += 1);
        pair_scores.push(25.0 * (pair[0] + pair[1]) as f64);
    }
    // The two games of an opening are not independent, so the interval is taken over pairs.
    let pairs = pair_scores.len() as f64;
    let mean = pair_scores.iter().sum::<f64>() / pairs;
    let variance = pair_scores.iter().map(|score| (score - mean).powi(2)).sum::<f64>() / (pairs - 1.0);
    let [losses, draws, wins] = results;
    println!("+{wins} ={draws} -{losses}: {mean:.1}% ± {:.1} (95%)", 1.96 * (variance / pairs).sqrt());
    println!("first: {}\nsecond: {}", players[0].report(), players[1].report());
    Ok(())
}
