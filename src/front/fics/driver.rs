//! The event loop: tells the bot what happens, and does what it decides.

use std::collections::VecDeque;
use std::time::{Duration, Instant, SystemTime};

use anyhow::anyhow;
use crossbeam::channel::{never, select};

use super::archive::Archive;
use super::bot::{Action, Bot, EngineCommand, Input};
use super::config::Config;
use super::link::Link;
use super::log;
use super::password::Password;
use super::protocol::{Decoder, Message};
use crate::client::{ClientError, Searcher};
use crate::engine::start_searcher;
use crate::process;

/// The longest time between two looks at the clocks and the signals.
const TICK: Duration = Duration::from_millis(100);

pub struct Driver {
    config: Config,
    bot: Bot,
    engine: Box<dyn Searcher>,
    link: Option<Link>,
    decoder: Decoder,
    password: Password,
    archive: Option<Archive>,
    /// How many of them the bot has been told of.
    interrupts: u32,
    inputs: VecDeque<Input>,
}

impl Driver {
    pub fn new(mut config: Config) -> anyhow::Result<Self> {
        let password = Password::find(config.password_file.as_deref(), config.decoding)?;
        let engine = start_engine(&config)?;
        config.play.ponder &= engine.has_option("Ponder");
        let archive = config.pgn.as_deref().map(Archive::open).transpose()?;
        // One to finish the game, and one to leave it.
        process::catch_interrupts(2)?;
        log(format_args!("The engine is {}", engine.name()));
        let bot = Bot::new(config.clone(), Instant::now());
        let (decoder, inputs) = (Decoder::default(), [Input::Tick].into());
        Ok(Self { config, bot, engine, link: None, decoder, password, archive, interrupts: 0, inputs })
    }

    pub fn run(mut self) -> anyhow::Result<()> {
        loop {
            while let Some(input) = self.inputs.pop_front() {
                for action in self.bot.handle(input, Instant::now()) {
                    match action {
                        Action::Exit(outcome) => return self.exit(outcome),
                        action => self.perform(action).unwrap_or_else(|error| {
                            self.inputs.push_front(Input::Failed(format!("{error:#}")));
                        }),
                    }
                }
            }
            self.wait();
        }
    }

    fn wait(&mut self) {
        let reads = self.link.as_ref().map_or_else(never, |link| link.reads.clone());
        select! {
            recv(reads) -> read => self.inputs.extend(read.ok().map(|read| match read {
                Ok(bytes) => {
                    let mut messages = self.decoder.decode(&bytes);
                    messages.retain(|it| !matches!(it, Message::Other(line) if self.password.is_in(line)));
                    Input::Received(messages)
                }
                Err(error) => Input::Disconnected(error.to_string()),
            })),
            recv(self.engine.events()) -> event => {
                self.inputs.push_back(event.map_or(Input::EngineDied, Input::Engine));
            }
            default(TICK) => {}
        }
        if self.interrupts < process::interrupts() {
            self.interrupts += 1;
            self.inputs.push_back(Input::Interrupt);
        }
        self.inputs.push_back(Input::Tick);
    }

    fn perform(&mut self, action: Action) -> anyhow::Result<()> {
        match action {
            Action::Connect => {
                (self.link, self.decoder) = (Some(Link::open(&self.config)?), Decoder::default())
            }
            Action::HangUp => self.link = None,
            Action::Send(command) => {
                self.trace(&format!("> {command}"));
                self.send(&command);
            }
            Action::SendPassword => {
                let password = self.password.reveal()?.to_owned();
                self.send(&password);
            }
            Action::Engine(command) => self.instruct(command)?,
            Action::Save(mut game) => {
                game.tags.set_date(SystemTime::now());
                self.archive.iter().for_each(|archive| archive.save(&game));
            }
            Action::Log(text) => log(text),
            Action::Trace(text) => self.trace(&text),
            Action::Exit(_) => unreachable!("the loop ends instead"),
        }
        Ok(())
    }

    /// A failed write is not reported: the reads before it may hold the reason, and then fail too.
    fn send(&mut self, line: &str) {
        if let Some(Err(error)) = self.link.as_mut().map(|link| link.send(line)) {
            self.trace(&format!("Cannot send: {error}"));
        }
    }

    fn trace(&self, text: &str) {
        if self.config.verbose {
            log(text);
        }
    }

    fn instruct(&mut self, command: EngineCommand) -> Result<(), ClientError> {
        match command {
            EngineCommand::Go { game, limits, is_new_game } => {
                let ready = if is_new_game { self.engine.new_game() } else { Ok(()) };
                if ready.and_then(|()| self.engine.go(&game, &limits)).is_err() {
                    self.inputs.push_back(Input::EngineDied);
                }
            }
            EngineCommand::Stop => self.engine.stop(),
            EngineCommand::PonderHit => self.engine.ponder_hit(),
            EngineCommand::Restart => self.engine = start_engine(&self.config)?,
        }
        Ok(())
    }

    fn exit(self, outcome: Result<(), String>) -> anyhow::Result<()> {
        drop(self.engine);
        self.link.into_iter().for_each(Link::linger);
        outcome.map_err(|cause| anyhow!(cause))
    }
}

fn start_engine(config: &Config) -> Result<Box<dyn Searcher>, ClientError> {
    let mut engine = start_searcher(config.engine.as_deref())?;
    for (name, is_wanted) in [("Ponder", config.play.ponder), ("OwnBook", config.engine.is_none())] {
        if is_wanted && engine.has_option(name) {
            engine.set_option(name, "true")?;
        }
    }
    for (name, value) in &config.options {
        engine.set_option(name, &value.0)?;
    }
    Ok(engine)
}
