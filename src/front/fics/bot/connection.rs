//! Getting on the server and staying there: the login, signs of life, and waiting before another try.

use std::mem;
use std::time::{Duration, Instant};

use super::reply::Reply;
use super::{Action, Context};
use crate::front::fics::protocol::Login;

const FIRST_BACKOFF: Duration = Duration::from_secs(1);
const MAX_BACKOFF: Duration = Duration::from_mins(5);
/// A session that lasted so long was a success, and the waits start afresh.
const STABLE_SESSION: Duration = Duration::from_mins(1);
/// Well inside the hour after which servers log an idle player out.
const LONGEST_IDLE: Duration = Duration::from_mins(10);

/// What one dialect does not know it refuses, harmlessly. The answer to the last tells them apart.
const SETTINGS: [&str; 14] = [
    "set style 12",
    "set width 240",
    "set bell 0",
    "set highlight 0",
    "set seek 0",
    "set shout 0",
    "set open 1",
    "set autoflag 1",
    // Or a lost link would forfeit the game instead of adjourning it.
    "set noescape 0",
    concat!("set interface Bratec ", env!("CARGO_PKG_VERSION")),
    "iset ms 1",
    "iset movecase 1",
    "iset defprompt 1",
    "iset nowrap 1",
];

/// Why a connection must be given up.
pub enum ConnectionError {
    Transient(String),
    /// Another try could only do harm.
    Fatal(String),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Offline { until: Instant },
    Connecting,
    NameSent,
    PasswordSent,
    Online,
}

pub struct Connection {
    stage: Stage,
    has_been_online: bool,
    backoff: Duration,
    opened: Instant,
    heard: Instant,
    probed: Instant,
    /// What the server has said since our last step of the login, which may be why it went no further.
    reply: Reply,
}

impl Connection {
    pub fn new(now: Instant) -> Self {
        let stage = Stage::Offline { until: now };
        Self {
            stage,
            has_been_online: false,
            backoff: FIRST_BACKOFF,
            opened: now,
            heard: now,
            probed: now,
            reply: Reply::default(),
        }
    }

    pub fn is_online(&self) -> bool {
        self.stage == Stage::Online
    }

    /// Takes a line that means nothing to the bot.
    pub fn note_unknown(&mut self, line: &str) {
        if !self.is_online() {
            self.reply.add(line);
        }
    }

    pub fn hear(&mut self, now: Instant) {
        self.heard = now;
    }

    pub fn log_in(&mut self, login: &Login, context: &mut Context) -> Result<(), ConnectionError> {
        let user = context.config.user.as_deref().unwrap_or("guest");
        let reply = mem::take(&mut self.reply);
        match (login, self.stage) {
            (Login::AskName, Stage::Connecting) => {
                context.send(user);
                self.stage = Stage::NameSent;
            }
            (Login::AskPassword, Stage::NameSent) => {
                context.act(Action::SendPassword);
                self.stage = Stage::PasswordSent;
            }
            (Login::AskReturn, _) => {
                if context.config.user.is_some() {
                    context.log(format!("{user} is not a registered name, so the bot is a guest"));
                }
                context.send("");
            }
            (Login::Done(name), _) => {
                context.log(format!("Logged in as {name}"));
                SETTINGS.into_iter().for_each(|setting| context.send(setting));
                (self.stage, self.has_been_online) = (Stage::Online, true);
            }
            (Login::AskName | Login::AskPassword, _) => {
                return Err(ConnectionError::Transient(format!(
                    "the server does not let {user} in now{reply}"
                )));
            }
            (Login::NameInUse, _) => {
                // After a lost link it is our own session, which the server has yet to give up.
                let may_pass = self.has_been_online || context.config.user.is_none();
                let error = if may_pass { ConnectionError::Transient } else { ConnectionError::Fatal };
                return Err(error(format!("{user} is already logged in")));
            }
            // A banner may say so to registered players too.
            (Login::GuestsBarred(reason), Stage::Connecting) if context.config.user.is_some() => {
                context.log(reason)
            }
            (Login::GuestsBarred(reason), _) => {
                // A bot that has been let in is left to wait for the bar to be lifted.
                let error =
                    if self.has_been_online { ConnectionError::Transient } else { ConnectionError::Fatal };
                return Err(error(format!("the server refuses guests: {reason}")));
            }
            (Login::WrongPassword, _) => {
                return Err(ConnectionError::Fatal(format!("wrong password for {user}")));
            }
            (Login::Refused(reason), _) => {
                return Err(ConnectionError::Fatal(format!("the server refuses the name {user}: {reason}")));
            }
        }
        Ok(())
    }

    pub fn tick(&mut self, context: &mut Context) -> Result<(), ConnectionError> {
        let now = context.now;
        let timeout = Duration::from_secs(context.config.keepalive_seconds.get().into());
        let awaits_answer = self.probed > self.heard;
        match self.stage {
            Stage::Offline { until } if now < until => {}
            Stage::Offline { .. } => {
                context.log(format!("Connecting to {} port {}", context.config.host, context.config.port));
                context.act(Action::Connect);
                (self.stage, self.opened, self.heard, self.probed) = (Stage::Connecting, now, now, now);
            }
            Stage::Online if awaits_answer && now - self.probed >= timeout => {
                return Err(ConnectionError::Transient("the server does not answer".into()));
            }
            Stage::Online if awaits_answer => {}
            Stage::Online if now - self.heard >= timeout || now - self.probed >= LONGEST_IDLE => {
                context.send("date");
                self.probed = now;
            }
            Stage::Online => {}
            _ if now - self.opened >= 2 * timeout => {
                return Err(ConnectionError::Transient("the login takes too long".into()));
            }
            _ => {}
        }
        Ok(())
    }

    /// Hangs up, and waits twice as long as last time.
    pub fn retry_later(&mut self, reason: &str, context: &mut Context) {
        if self.is_online() && context.now - self.opened >= STABLE_SESSION {
            self.backoff = FIRST_BACKOFF;
        }
        context.act(Action::HangUp);
        let reply = mem::take(&mut self.reply);
        context.log(format!("No connection: {reason}{reply}. Trying again in {} s", self.backoff.as_secs()));
        self.stage = Stage::Offline { until: context.now + self.backoff };
        self.backoff = (2 * self.backoff).min(MAX_BACKOFF);
    }
}
