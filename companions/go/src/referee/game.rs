//! One game between two freshly started programs.

use std::time::{Duration, Instant};

use super::Error;
use super::program::{Fault, Program};
use super::results::{GameRecord, Performance, Terms};
use crate::rules::{Color, Game, Move, Point, Rules, Score, Size};
use crate::scoring::Count;
use crate::sgf;

/// A game is stopped and counted after this many moves for each point of the board.
const MOVES_PER_POINT: usize = 4;

pub struct Referee {
    pub terms: Terms,
    pub size: Size,
    pub handicap: Vec<Point>,
    pub timeout: Duration,
}

enum Ending {
    Passes,
    MoveLimit,
    Resignation(Color),
    Forfeit(Color, Fault),
}

struct Contestant {
    program: Program,
    performance: Performance,
}

impl Referee {
    /// Returns the game's record and its SGF. `have_played` says whether the programs are known to start.
    pub fn play(&self, number: usize, have_played: bool) -> Result<(GameRecord, String), Error> {
        let black = (number + 1) % 2;
        let program_of = |color: Color| black ^ color as usize;
        let command_of = |color: Color| self.terms.programs[program_of(color)].clone();
        let mut contestants =
            [self.contestant(command_of(Color::Black))?, self.contestant(command_of(Color::White))?];
        let mut game = Game::new(self.size, self.terms.rules, self.terms.komi);
        game.place_handicap(&self.handicap).expect("fixed handicap stones have liberties");

        let unready = Color::BOTH.into_iter().find_map(|color| {
            contestants[color as usize].prepare(&game, &self.handicap).err().map(|fault| (color, fault))
        });
        let ending = match unready {
            Some((color, fault @ Fault::Refused { .. })) => {
                return Err(Error::Unfit { command: command_of(color), cause: fault.to_string() });
            }
            // A mistyped option or a missing file would forfeit every game, and pass for a result.
            Some((color, fault @ Fault::Exited(_))) if !have_played => {
                let complaint = contestants[color as usize].program.complaint();
                let cause =
                    complaint.map_or_else(|| fault.to_string(), |text| format!("{fault}, saying: {text}"));
                return Err(Error::Unfit { command: command_of(color), cause });
            }
            Some((color, fault)) => Ending::Forfeit(color, fault),
            None => play_out(&mut game, &mut contestants),
        };

        let (winner, result, disputed) = match ending {
            Ending::Resignation(loser) => (Some(!loser), format!("{}+R", (!loser).letter()), false),
            Ending::Forfeit(loser, _) => (Some(!loser), format!("{}+F", (!loser).letter()), false),
            Ending::Passes | Ending::MoveLimit => {
                let score = Count::new(&game).score;
                let objections = contestants.each_mut().map(|contestant| contestant.disputes(score));
                (score.winner(), score.to_string(), objections.contains(&true))
            }
        };
        let incident = match ending {
            Ending::Forfeit(loser, fault) => Some(format!("{loser} {fault}")),
            Ending::MoveLimit => Some(format!("stopped after {} moves", game.moves().len())),
            Ending::Passes | Ending::Resignation(_) => None,
        };

        let mut programs = contestants.map(|contestant| contestant.performance);
        let mut information = vec![("PB", &*programs[0].name), ("PW", &programs[1].name), ("RE", &result)];
        information.extend(incident.as_deref().map(|incident| ("GC", incident)));
        let sgf = sgf::write(&game, &information);
        programs.swap(0, black);
        Ok((
            GameRecord {
                number,
                black,
                winner: winner.map(program_of),
                result,
                incident,
                disputed,
                programs,
            },
            sgf,
        ))
    }

    fn contestant(&self, command: String) -> Result<Contestant, Error> {
        match Program::start(&command, self.timeout) {
            Ok(program) => {
                Ok(Contestant { program, performance: Performance { name: command, ..Default::default() } })
            }
            Err(cause) => Err(Error::Start { command, cause }),
        }
    }
}

fn play_out(game: &mut Game, contestants: &mut [Contestant; 2]) -> Ending {
    while game.moves().len() < MOVES_PER_POINT * game.size().area() {
        let color = game.to_move();
        let mv = match contestants[color as usize].take_turn(game, color) {
            Ok(Some(mv)) => mv,
            Ok(None) => return Ending::Resignation(color),
            Err(fault) => return Ending::Forfeit(color, fault),
        };
        if let Err(fault) = contestants[!color as usize].program.ask(&format!("play {} {mv}", color.letter()))
        {
            return Ending::Forfeit(!color, fault);
        }
        if matches!(game.moves(), [.., (_, Move::Pass), (_, Move::Pass)]) {
            return Ending::Passes;
        }
    }
    Ending::MoveLimit
}

impl Contestant {
    fn prepare(&mut self, game: &Game, handicap: &[Point]) -> Result<(), Fault> {
        let program = &mut self.program;
        if let Some(name) = program.ask_optional("name")?.filter(|name| !name.is_empty()) {
            let version = program.ask_optional("version")?.unwrap_or_default();
            self.performance.name = format!("{name} {version}").trim().into();
        }
        program.ask(&format!("boardsize {}", game.size().width()))?;
        program.ask("clear_board")?;
        program.ask(&format!("komi {}", game.komi))?;
        let rules =
            if game.rules == Rules::NewZealand { "new_zealand".into() } else { game.rules.to_string() };
        program.ask_optional(&format!("kgs-rules {}", rules.to_lowercase()))?;

        let stones: Vec<String> = handicap.iter().map(Point::to_string).collect();
        if !stones.is_empty()
            && program.ask_optional(&format!("set_free_handicap {}", stones.join(" ")))?.is_none()
        {
            stones.iter().try_for_each(|stone| program.ask(&format!("play B {stone}")).map(drop))?;
        }
        Ok(())
    }

    /// Gets a move and makes it; none is a resignation.
    fn take_turn(&mut self, game: &mut Game, color: Color) -> Result<Option<Move>, Fault> {
        let (command, started) = (format!("genmove {}", color.letter()), Instant::now());
        let reply = self.program.ask(&command)?;
        self.performance.moves += 1;
        self.performance.seconds += started.elapsed().as_secs_f64();
        // Taken after every move, since a crash would take the figures with it.
        if let Some(usage) = self.program.usage() {
            self.performance.cpu_seconds = Some(usage.cpu_seconds);
            self.performance.peak_memory_kib =
                self.performance.peak_memory_kib.max(Some(usage.peak_memory_kib));
        }
        if reply.eq_ignore_ascii_case("resign") {
            return Ok(None);
        }
        let mv = Move::parse(&reply, game.size()).ok_or(Fault::Nonsense { command, reply })?;
        game.play(color, mv).map_err(|cause| Fault::Illegal { mv, cause })?;
        Ok(Some(mv))
    }

    /// Asks for the program's own count. Having none is no fault, since the game is over.
    fn disputes(&mut self, score: Score) -> bool {
        self.performance.final_score = self.program.ask("final_score").ok();
        let claim = self.performance.final_score.as_deref().and_then(|reply| reply.split(' ').next());
        claim
            .and_then(|claim| claim.parse::<Score>().ok())
            .is_some_and(|claim| (claim.0 - score.0).abs() > 0.01)
    }
}
