//! What the bot's owner can tell it to do.

use super::{Context, GameState, State};
use crate::front::fics::protocol::Tell;

const HELP: &str = "Tell me status, pause, resume, resign or quit. I quit only after the game.";

impl State {
    /// Acts on a line of chat if it is a tell from the owner. Anybody can log in under an unregistered name.
    pub(super) fn heed(&mut self, chat: &str, context: &mut Context) {
        let is_owner =
            |name: &str| context.config.owner.as_ref().is_some_and(|it| it.eq_ignore_ascii_case(name));
        let Some(tell) = Tell::parse(chat).filter(|tell| !tell.is_from_guest && is_owner(&tell.name)) else {
            return;
        };
        let answer = self.obey(&tell.text.to_ascii_lowercase(), context);
        context.send(format!("tell {} {answer}", tell.name));
        if self.is_leaving && self.is_free() {
            self.log_out(context);
        }
    }

    fn obey(&mut self, command: &str, context: &mut Context) -> String {
        match command {
            "status" => return self.status(),
            "pause" => {
                self.lobby.pause(context);
                "I take no new games until you tell me resume."
            }
            "resume" => {
                self.is_leaving = false;
                self.lobby.resume(context.now);
                "I take new games."
            }
            "resign" if self.is_free() => "I am not playing.",
            "resign" => {
                context.send("resign");
                "I resign."
            }
            "quit" | "stop" => {
                self.is_leaving = true;
                if self.is_free() { "I log out now." } else { "I log out after this game." }
            }
            _ => HELP,
        }
        .into()
    }

    fn status(&self) -> String {
        let game = match &self.game {
            GameState::Playing(play) => format!("I am playing {}, {}.", play.opponent(), play.terms()),
            _ => "I am not playing.".into(),
        };
        let plan = match (self.is_leaving, self.lobby.is_paused()) {
            (true, _) => " I log out after this game.",
            (_, true) => " I take no new games.",
            _ => "",
        };
        format!("{game} Finished games: {}.{plan}", self.finished_games)
    }
}
