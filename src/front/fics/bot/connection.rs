//! Getting on the server and staying there: the login, signs of life, and waiting before another try.

use std::time::{Duration, Instant};

use super::{Action, Step};
use crate::front::fics::protocol::Login;

const FIRST_WAIT: Duration = Duration::from_secs(1);
const LONGEST_WAIT: Duration = Duration::from_mins(5);
/// A session that lasted so long was a success, and the waits start afresh.
const STABLE_SESSION: Duration = Duration::from_mins(1);
/// Well inside the hour after which servers log an idle player out.
const LONGEST_IDLE: Duration = Duration::from_mins(10);

/// What one dialect does not know it refuses, harmlessly. The answer to the last tells them apart.
const SETTINGS: [&str; 13] = [
    "set style 12",
    "set width 240",
    "set bell 0",
    "set highlight 0",
    "set seek 0",
    "set shout 0",
    "set open 1",
    "set autoflag 1",
    concat!("set interface Bratec ", env!("CARGO_PKG_VERSION")),
    "iset ms 1",
    "iset movecase 1",
    "iset defprompt 1",
    "iset nowrap 1",
];

/// Why a connection must be given up.
pub enum Trouble {
    Passing(String),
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
    next_wait: Duration,
    opened: Instant,
    heard: Instant,
    probed: Instant,
}

impl Connection {
    pub fn new(now: Instant) -> Self {
        let stage = Stage::Offline { until: now };
        Self { stage, has_been_online: false, next_wait: FIRST_WAIT, opened: now, heard: now, probed: now }
    }

    pub fn is_online(&self) -> bool {
        self.stage == Stage::Online
    }

    pub fn may_echo_password(&self) -> bool {
        self.stage == Stage::PasswordSent
    }

    pub fn hear(&mut self, now: Instant) {
        self.heard = now;
    }

    pub fn log_in(&mut self, login: &Login, step: &mut Step) -> Result<(), Trouble> {
        let user = step.config.user.as_deref().unwrap_or("guest");
        match (login, self.stage) {
            (Login::AskName, Stage::Connecting) => {
                step.send(user);
                self.stage = Stage::NameSent;
            }
            (Login::AskPassword, Stage::NameSent) => {
                step.act(Action::SendPassword);
                self.stage = Stage::PasswordSent;
            }
            (Login::AskReturn, _) => {
                if step.config.user.is_some() {
                    step.log(format!("{user} is not a registered name, so the bot is a guest"));
                }
                step.send("");
            }
            (Login::Done(name), _) => {
                step.log(format!("Logged in as {name}"));
                SETTINGS.into_iter().for_each(|setting| step.send(setting));
                (self.stage, self.has_been_online) = (Stage::Online, true);
            }
            (Login::AskName | Login::AskPassword, _) => {
                return Err(Trouble::Passing(format!("the server does not let {user} in now")));
            }
            (Login::NameInUse, _) => {
                // After a lost link it is our own session, which the server has yet to give up.
                let may_pass = self.has_been_online || step.config.user.is_none();
                let trouble = if may_pass { Trouble::Passing } else { Trouble::Fatal };
                return Err(trouble(format!("{user} is already logged in")));
            }
            (Login::WrongPassword, _) => return Err(Trouble::Fatal(format!("wrong password for {user}"))),
            (Login::Refused(reason), _) => {
                return Err(Trouble::Fatal(format!("the server refuses the name {user}: {reason}")));
            }
        }
        Ok(())
    }

    pub fn tick(&mut self, step: &mut Step) -> Result<(), Trouble> {
        let now = step.now;
        let patience = Duration::from_secs(step.config.keepalive_seconds.get().into());
        let awaits_answer = self.probed > self.heard;
        match self.stage {
            Stage::Offline { until } if now < until => {}
            Stage::Offline { .. } => {
                step.log(format!("Connecting to {} port {}", step.config.host, step.config.port));
                step.act(Action::Connect);
                (self.stage, self.opened, self.heard, self.probed) = (Stage::Connecting, now, now, now);
            }
            Stage::Online if awaits_answer && now - self.probed >= patience => {
                return Err(Trouble::Passing("the server does not answer".into()));
            }
            Stage::Online if awaits_answer => {}
            Stage::Online if now - self.heard >= patience || now - self.probed >= LONGEST_IDLE => {
                step.send("date");
                self.probed = now;
            }
            Stage::Online => {}
            _ if now - self.opened >= 2 * patience => {
                return Err(Trouble::Passing("the login takes too long".into()));
            }
            _ => {}
        }
        Ok(())
    }

    /// Hangs up, and waits twice as long as last time.
    pub fn retry_later(&mut self, reason: &str, step: &mut Step) {
        if self.is_online() && step.now - self.opened >= STABLE_SESSION {
            self.next_wait = FIRST_WAIT;
        }
        step.act(Action::HangUp);
        step.log(format!("No connection: {reason}. Trying again in {} s", self.next_wait.as_secs()));
        self.stage = Stage::Offline { until: step.now + self.next_wait };
        self.next_wait = (2 * self.next_wait).min(LONGEST_WAIT);
    }
}
