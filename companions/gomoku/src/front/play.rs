//! `pbrain-bratec play`: a game in the terminal.

use std::io::{self, BufRead, Write};
use std::time::Duration;

use super::{input, spaced};
use crate::engine::{Engine, useful_bytes};
use crate::level::Level;
use crate::limit::Limit;
use crate::rules::{Colour, Point, Position, Size, quoted};
use crate::solver::{Solver, Verdict};

const HELP: &str = "Type a point such as c3, or undo, hint, new or quit.";

pub fn run(empty: Position, human: Colour, level: Level, time: Duration) -> io::Result<()> {
    let engine = Engine::new(useful_bytes(time));
    Game { position: empty, human, level, time, engine, output: io::stdout() }.run(&mut io::stdin().lock())
}

struct Game {
    position: Position,
    human: Colour,
    level: Level,
    time: Duration,
    engine: Engine,
    output: io::Stdout,
}

impl Game {
    fn run(mut self, input: &mut impl BufRead) -> io::Result<()> {
        writeln!(self.output, "You are {:?} ({}). {HELP}", self.human, symbol(self.human))?;
        self.go_on()?;
        loop {
            write!(self.output, "> ")?;
            self.output.flush()?;
            let Some(line) = input::read_line(input) else { return writeln!(self.output) };
            match line.to_lowercase().as_str() {
                "" => {}
                "quit" | "exit" | "q" => return Ok(()),
                "help" | "?" => writeln!(self.output, "{HELP}")?,
                "undo" | "u" => self.undo()?,
                "new" => {
                    self.position = Position::new(self.position.size(), self.position.rule);
                    self.go_on()?;
                }
                _ if self.is_over() => writeln!(self.output, "The game is over: undo, new or quit.")?,
                "hint" => self.hint()?,
                text => self.human_move(text)?,
            }
        }
    }

    fn is_over(&self) -> bool {
        self.position.winner().is_some() || self.position.is_full()
    }

    fn human_move(&mut self, text: &str) -> io::Result<()> {
        let Some(point) = parse_point(text, self.position.size()) else {
            return writeln!(self.output, "{} is not a point of this board. {HELP}", quoted(text));
        };
        match self.position.place(self.human, point) {
            Ok(()) => self.go_on(),
            Err(_) => writeln!(self.output, "{} is already taken.", self.name(point)),
        }
    }

    /// Takes back the human's last move, and the reply to it.
    fn undo(&mut self) -> io::Result<()> {
        let Some(kept) = self.position.stones().iter().rposition(|stone| stone.0 == self.human) else {
            return writeln!(self.output, "There is nothing to undo.");
        };
        (kept..self.position.stones().len()).for_each(|_| self.position.undo());
        self.show()
    }

    fn hint(&mut self) -> io::Result<()> {
        let Some((point, line)) = self.consult(self.human, Level::Full) else { return Ok(()) };
        writeln!(self.output, "Try {}.", self.name(point))?;
        line.map_or(Ok(()), |line| writeln!(self.output, "You have a forced win: {line}"))
    }

    /// Lets the engine move if it is its turn, and shows the board.
    fn go_on(&mut self) -> io::Result<()> {
        if self.position.next_in_turn() != self.human
            && !self.is_over()
            && let Some((point, line)) = self.consult(!self.human, self.level)
        {
            self.position.place(!self.human, point).expect("the engine plays on vacant points");
            writeln!(self.output, "Bratec plays {}.", self.name(point))?;
            if let Some(line) = line.filter(|_| !self.is_over()) {
                writeln!(self.output, "Bratec has a forced win: {line}")?;
            }
        }
        self.show()
    }

    /// The engine's move for a side, with the winning line if the checker confirms one.
    fn consult(&mut self, mover: Colour, level: Level) -> Option<(Point, Option<String>)> {
        let limit = &mut Limit::time(self.time);
        if let Some(choice) = level.choose(&self.position, mover, limit, &mut fastrand::Rng::new()) {
            return Some((choice.point, None));
        }
        let choice = self.engine.choose(&self.position, mover, limit)?;
        if choice.wins()
            && let mut solver = Solver::new(useful_bytes(self.time) / 2)
            && let Verdict::Win(_, proof) = solver.solve(&self.position, mover, &mut Limit::time(self.time))
        {
            return Some((proof.attack, Some(self.names(&proof.main_line()))));
        }
        Some((choice.point, None))
    }

    fn show(&mut self) -> io::Result<()> {
        let winner = self.position.winner();
        let last = self.position.stones().last().map(|stone| stone.1);
        let marked = winner.as_ref().map_or(last.as_slice(), |(_, row)| row);
        write!(self.output, "{}", diagram(&self.position, marked))?;
        match winner {
            Some((colour, row)) => {
                let who = if colour == self.human { "You win" } else { "Bratec wins" };
                writeln!(self.output, "{who}: {}", self.names(&row))
            }
            None if self.position.is_full() => writeln!(self.output, "The board is full: a draw."),
            None => Ok(()),
        }
    }

    fn name(&self, point: Point) -> String {
        format!("{}{}", letter(point.x()), self.position.size().side() - point.y())
    }

    fn names(&self, points: &[Point]) -> String {
        spaced(points.iter().map(|&point| self.name(point)))
    }
}

fn symbol(colour: Colour) -> char {
    ['X', 'O'][colour]
}

fn letter(x: i32) -> char {
    char::from(b'a' + x as u8)
}

/// Reads `h8`, with rows counted from the bottom, or the protocol's `7,7`.
fn parse_point(text: &str, size: Size) -> Option<Point> {
    let Some(column @ b'a'..=b'z') = text.bytes().next() else { return size.parse_point(text).ok() };
    let row: u8 = text[1..].trim().parse().ok()?;
    size.point((column - b'a').into(), size.side() - i32::from(row))
}

fn diagram(position: &Position, marked: &[Point]) -> String {
    let side = position.size().side();
    let letters: String = (0..side).map(|x| format!("  {}", letter(x))).collect();
    let mut text = format!("  {letters}\n");
    for point in position.size().points() {
        let row = side - point.y();
        if point.x() == 0 {
            text += &format!("{row:2} ");
        }
        let stone = position.stone(point).map_or('.', symbol);
        text.extend(if marked.contains(&point) { ['[', stone, ']'] } else { [' ', stone, ' '] });
        if point.x() == side - 1 {
            text += &format!(" {row}\n");
        }
    }
    text + &format!("  {letters}\n")
}
