//! A bot with a made-up clock, engine and server.

use std::time::{Duration, Instant};

use bratec::internals::front::fics::bot::{Action, Bot, EngineCommand, Input};
use bratec::internals::front::fics::protocol::{Decoder, Dialect};
use bratec::internals::notation::pgn::PgnGame;
use bratec::{Event, Game, Limits, Line, Score};
use shakmaty::Color;

use crate::game::{MockGame, dialect_line, on_the_wire};

pub const NOTHING: [&str; 0] = [];

pub struct Harness {
    bot: Bot,
    decoder: Decoder,
    now: Instant,
    pub game: MockGame,
    pub actions: Vec<Action>,
}

impl Harness {
    pub fn connected(config: &str) -> Self {
        let now = Instant::now();
        let (bot, game) =
            (Bot::new(config.parse().unwrap(), now), MockGame::new(Dialect::Lasker, Color::White));
        let mut harness = Self { bot, decoder: Decoder::default(), now, game, actions: Vec::new() };
        harness.input(Input::Tick);
        harness
    }

    pub fn online(config: &str, dialect: Dialect) -> Self {
        let mut harness = Self::connected(config);
        harness.game.dialect = dialect;
        harness.hear("**** Starting FICS session as Bot(U) ****");
        harness.hear(dialect_line(dialect));
        harness
    }

    /// With White, in a game that has come so far.
    pub fn playing(config: &str, sans: &str) -> Self {
        let mut harness = Self::online(config, Dialect::Lasker);
        harness.game.play_all(sans);
        harness.hear(&harness.game.start());
        harness
    }

    /// Returns the commands that the bot sends in answer, as the next methods do too.
    pub fn input(&mut self, input: Input) -> Vec<String> {
        let actions = self.bot.handle(input, self.now);
        if actions.contains(&Action::Connect) {
            self.decoder = Decoder::default();
        }
        let command =
            |action: &Action| if let Action::Send(text) = action { Some(text.clone()) } else { None };
        let commands = actions.iter().filter_map(command).collect();
        self.actions.extend(actions);
        commands
    }

    pub fn receive(&mut self, bytes: &[u8]) -> Vec<String> {
        let messages = self.decoder.decode(bytes);
        self.input(Input::Received(messages))
    }

    pub fn hear(&mut self, text: &str) -> Vec<String> {
        self.receive(&on_the_wire(text))
    }

    pub fn wait(&mut self, seconds: u64) -> Vec<String> {
        self.pass(Duration::from_secs(seconds))
    }

    pub fn pass(&mut self, time: Duration) -> Vec<String> {
        self.now += time;
        self.input(Input::Tick)
    }

    /// The server shows a move, by either side.
    pub fn show(&mut self, san: &str) -> Vec<String> {
        self.game.play_all(san);
        self.hear(&self.game.board())
    }

    /// The engine ends its search with a line of moves.
    pub fn think(&mut self, sans: &str, centipawns: i32) -> Vec<String> {
        let mut game = Game::new(*self.search().0.position());
        sans.split_whitespace().for_each(|san| game.play(game.position().parse_move(san).unwrap()));
        let mut line = Line::default();
        (line.rank, line.depth, line.score, line.pv) =
            (1, 9, Score::estimate(centipawns), game.moves().into());
        let answer = Event::BestMove { best: line.pv.first().copied(), ponder: line.pv.get(1).copied() };
        self.input(Input::Engine(Event::Line(line)));
        self.input(Input::Engine(answer))
    }

    /// Our move and the reply.
    pub fn exchange(&mut self, ours: &str, centipawns: i32, theirs: &str) -> Vec<String> {
        [self.think(ours, centipawns), self.show(ours), self.show(theirs)].concat()
    }

    pub fn end(&mut self, text: &str) -> Vec<String> {
        self.hear(&self.game.news(text))
    }

    /// The last search that was started.
    pub fn search(&self) -> (&Game, &Limits) {
        let search = self.actions.iter().rev().find_map(|action| match action {
            Action::Engine(EngineCommand::Go { game, limits, .. }) => Some((&**game, &**limits)),
            _ => None,
        });
        search.expect("no search was started")
    }

    pub fn log(&self) -> Vec<&str> {
        self.actions
            .iter()
            .filter_map(|a| if let Action::Log(text) = a { Some(&**text) } else { None })
            .collect()
    }

    pub fn count(&self, action: &Action) -> usize {
        self.actions.iter().filter(|&other| other == action).count()
    }

    pub fn saved(&self) -> Vec<&PgnGame> {
        self.actions
            .iter()
            .filter_map(|a| if let Action::Save(game) = a { Some(&**game) } else { None })
            .collect()
    }

    pub fn exit(&self) -> Option<Result<(), String>> {
        self.actions
            .iter()
            .find_map(|a| if let Action::Exit(outcome) = a { Some(outcome.clone()) } else { None })
    }
}

/// The main line in SAN, without marks for check.
pub fn sans_of(game: &PgnGame) -> Vec<String> {
    game.walk().map(|(position, ply)| position.san(ply.mv.unwrap()).replace(['+', '#'], "")).collect()
}
