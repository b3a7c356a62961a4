//! The Gomocup (Piskvork) protocol. A command that fails leaves the game as it was.

mod clock;
mod command;

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Instant;

use super::{input, spaced};
use crate::engine::{Choice, Engine, useful_bytes};
use crate::level::Level;
use crate::limit::Limit;
use crate::rules::{self, Colour, Position, Rule, Size, quoted};
use clock::Clock;
use command::{Command, Info};

/// The protocol speaks of own and opposing stones only, and both rules treat the colours alike.
const OWN: Colour = Colour::Black;
const OPPONENT: Colour = Colour::White;
/// What the program needs besides its tables.
const BASE_MEMORY: usize = 8 << 20;
const LINES_READ_AHEAD: usize = 1024;
/// The three stones offered in Swap2, as steps from the centre.
const SWAP2_OPENING: [(i32, i32); 3] = [(-2, -2), (0, 0), (2, 1)];

#[derive(Debug, thiserror::Error)]
enum Error {
    #[error(transparent)]
    Rules(#[from] rules::Error),
    #[error("INFO {key} needs a whole number, not {value}")]
    BadNumber { key: String, value: String },
    #[error("{0} is not a stone: write x,y,1 for the engine's or x,y,2 for the opponent's")]
    BadStone(String),
    #[error("only square boards are supported")]
    NotSquare,
    #[error("there is no game yet: send START first")]
    NotStarted,
    #[error("the board is full")]
    Full,
    #[error("SWAP2BOARD takes 0, 3 or 5 stones, not {0}")]
    BadSwap2(usize),
}

/// Serves the manager on standard input and output, until `END` or the end of the input.
pub fn run(level: Level) -> io::Result<()> {
    let mut session = Session { level, ..Session::default() };
    let mut lines = read_ahead(Arc::clone(&session.ending));
    let mut output = io::stdout().lock();
    loop {
        let reply = match Command::read(&mut lines) {
            Ok(Command::End) => return Ok(()),
            Ok(command) => session.obey(command),
            Err(error) => Err(error),
        };
        match reply {
            Ok(Some(reply)) => writeln!(output, "{reply}")?,
            Ok(None) => {}
            Err(error) => writeln!(output, "ERROR {error}")?,
        }
        output.flush()?;
    }
}

/// Reads on a thread of its own, so that the end of the session is noticed during a search.
fn read_ahead(ending: Arc<AtomicBool>) -> impl Iterator<Item = String> {
    let (sender, receiver) = mpsc::sync_channel(LINES_READ_AHEAD);
    std::thread::spawn(move || {
        let mut stdin = io::stdin().lock();
        while let Some(line) = input::read_line(&mut stdin) {
            if command::is_end(&line) || (!line.is_empty() && sender.send(line).is_err()) {
                break;
            }
        }
        ending.store(true, Ordering::Relaxed);
    });
    receiver.into_iter()
}

#[derive(Default)]
struct Session {
    position: Option<Position>,
    level: Level,
    rule: Rule,
    /// Stands until the manager asks for a supported rule.
    refused_rule: Option<rules::Error>,
    /// `INFO` gets no reply, so its error waits for the next request for a move.
    held_error: Option<Error>,
    clock: Clock,
    max_memory: Option<usize>,
    /// Made at the first move, when the limits are known, and kept with the size of its tables.
    engine: Option<(Engine, usize)>,
    ending: Arc<AtomicBool>,
}

impl Session {
    fn obey(&mut self, command: Command) -> Result<Option<String>, Error> {
        let reply = match command {
            Command::Start(size) => self.start(size),
            Command::Restart => self.start(self.size()?),
            Command::Begin => self.move_in(self.game()?)?,
            Command::Turn(point) => self.move_in(self.game_after(OPPONENT, &point)?)?,
            Command::Board(stones) => self.move_in(set_up(self.size()?, &stones)?)?,
            Command::Swap2Board(stones) => self.swap2(&stones)?,
            Command::Play(point) => {
                self.position = Some(self.game_after(OWN, &point)?);
                self.size()?.parse_point(&point)?.to_string()
            }
            Command::Takeback(point) => {
                let position = self.position.as_mut().ok_or(Error::NotStarted)?;
                position.remove(position.size().parse_point(&point)?)?;
                "OK".to_owned()
            }
            Command::About => {
                format!(
                    r#"name="Bratec", version="{}", author="The Bratec project""#,
                    env!("CARGO_PKG_VERSION")
                )
            }
            Command::Unknown(name) => format!("UNKNOWN command {name}"),
            Command::Info(info) => {
                self.note(info);
                return Ok(None);
            }
            Command::End => return Ok(None),
        };
        Ok(Some(reply))
    }

    fn start(&mut self, size: Size) -> String {
        self.position = Some(Position::new(size, self.rule));
        self.engine = None;
        self.clock.restart();
        "OK".to_owned()
    }

    fn note(&mut self, info: Result<Info, Error>) {
        match info {
            Ok(Info::MoveTime(time)) => self.clock.per_move = time,
            Ok(Info::MatchTime(time)) => self.clock.set_match_time(time),
            Ok(Info::TimeLeft(time)) => self.clock.set_time_left(time),
            Ok(Info::Memory(bytes)) => self.max_memory = bytes,
            Ok(Info::Rule(Ok(rule))) => {
                self.engine.take_if(|_| rule != self.rule);
                (self.rule, self.refused_rule) = (rule, None);
            }
            Ok(Info::Rule(Err(refusal))) => self.refused_rule = Some(refusal),
            Ok(Info::Other) => {}
            Err(error) => self.held_error = Some(error),
        }
    }

    fn size(&self) -> Result<Size, Error> {
        self.position.as_ref().map(Position::size).ok_or(Error::NotStarted)
    }

    /// A copy of the game, to be stored only if the whole command succeeds.
    fn game(&self) -> Result<Position, Error> {
        self.position.clone().ok_or(Error::NotStarted)
    }

    fn game_after(&self, colour: Colour, point: &str) -> Result<Position, Error> {
        let mut position = self.game()?;
        position.place(colour, position.size().parse_point(point)?)?;
        Ok(position)
    }

    fn move_in(&mut self, mut position: Position) -> Result<String, Error> {
        let point = self.think(&mut position)?.point;
        position.place(OWN, point)?;
        self.position = Some(position);
        Ok(point.to_string())
    }

    fn raise_held_errors(&mut self) -> Result<(), Error> {
        self.refused_rule.clone().map(Error::from).or_else(|| self.held_error.take()).map_or(Ok(()), Err)
    }

    fn think(&mut self, position: &mut Position) -> Result<Choice, Error> {
        self.raise_held_errors()?;
        position.rule = self.rule;
        let (start, time) = (Instant::now(), self.clock.thinking_time());
        let mut limit = Limit::time(time).hurried_by(Arc::clone(&self.ending));
        let allowed = self.max_memory.map_or(usize::MAX, |bytes| bytes.saturating_sub(BASE_MEMORY) / 4 * 3);
        let wanted = useful_bytes(time).min(allowed);
        self.engine.take_if(|(_, bytes)| *bytes > allowed || *bytes < wanted / 2);
        let (engine, _) = self.engine.get_or_insert_with(|| (Engine::new(wanted), wanted));
        let choice = self.level.choose(position, OWN, &mut limit, &mut fastrand::Rng::new());
        let choice = choice.or_else(|| engine.choose(position, OWN, &mut limit));
        self.clock.spend(start.elapsed());
        choice.ok_or(Error::Full)
    }

    /// Offers three stones, or else takes the side that the search likes better.
    fn swap2(&mut self, stones: &[String]) -> Result<String, Error> {
        let size = self.size()?;
        let points: Vec<_> = match stones.len() {
            0 => {
                let centre = size.centre();
                SWAP2_OPENING.iter().filter_map(|(x, y)| size.point(centre.x() + x, centre.y() + y)).collect()
            }
            3 | 5 => stones.iter().map(|stone| size.parse_point(stone)).collect::<Result<_, _>>()?,
            count => return Err(Error::BadSwap2(count)),
        };
        let with_first_stone = |colour: Colour| {
            let mut position = Position::new(size, Rule::default());
            let mut stones = [colour, !colour].into_iter().cycle().zip(&points);
            stones.try_for_each(|(colour, &point)| position.place(colour, point)).map(|()| position)
        };
        if stones.is_empty() {
            self.raise_held_errors()?;
            self.position = Some(with_first_stone(OWN)?);
            return Ok(spaced(&points));
        }
        let mut position = with_first_stone(OPPONENT)?;
        let choice = self.think(&mut position)?;
        if choice.score < 0 {
            self.position = Some(with_first_stone(OWN)?);
            return Ok("SWAP".to_owned());
        }
        position.place(OWN, choice.point)?;
        self.position = Some(position);
        Ok(choice.point.to_string())
    }
}

fn set_up(size: Size, stones: &[String]) -> Result<Position, Error> {
    let mut position = Position::new(size, Rule::default());
    for stone in stones {
        let (colour, point) = match stone.rsplit_once(',').map(|(point, owner)| (owner.trim(), point)) {
            Some(("1", point)) if point.contains(',') => (OWN, point),
            Some(("2", point)) if point.contains(',') => (OPPONENT, point),
            Some(("3", point)) if point.contains(',') => {
                return Err(rules::Error::UnsupportedRule("continuous".to_owned()).into());
            }
            _ => return Err(Error::BadStone(quoted(stone))),
        };
        position.place(colour, size.parse_point(point)?)?;
    }
    Ok(position)
}
