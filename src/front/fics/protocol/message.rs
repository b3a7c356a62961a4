//! What a server can say, and the lines that say it.

use std::fmt;

use regex_lite::Captures;

use super::challenge::{is_played_as_chess, parse_rating};
use super::{Board, Challenge, Refusal, groups};
use crate::notation::pgn::GameResult;

/// Names in messages are letters only, and no text holds a control character.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Message {
    Login(Login),
    /// Someone else has logged in under our name.
    Displaced,
    Dialect(Dialect),
    Challenge(Challenge),
    /// A seek in Lasker's list, read as the challenge that it stands for.
    Seek(Challenge),
    /// The seek that we sent last is posted. Lasker lists it instead.
    SeekPosted,
    /// The line that says so, and what it means.
    Refused(String, Refusal),
    /// These players are online and have an adjourned game with us.
    AdjournedOpponents(Vec<String>),
    /// White's and Black's rating in the game about to start.
    Ratings([Option<u32>; 2]),
    Start(GameStart),
    /// Whoever loses the link loses this game, which is not adjourned.
    DisconnectionForfeits(u32),
    Board(Box<Board>),
    /// The answer to `moves`, in SAN.
    MoveList(Vec<String>),
    MoveRefused,
    Offer(String, Offer),
    End(GameEnd),
    /// A line that a person addressed to us.
    Chat(String),
    Other(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Login {
    AskName,
    AskPassword,
    /// The name is not registered, and an empty line enters as a guest.
    AskReturn,
    WrongPassword,
    NameInUse,
    /// Guests are barred for now, in these words.
    GuestsBarred(String),
    /// The name will never be let in, for this reason.
    Refused(String),
    /// The session has begun under this name.
    Done(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Freechess,
    Lasker,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pairing {
    pub number: u32,
    /// White's and Black's.
    pub names: [String; 2],
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameStart {
    pub pairing: Pairing,
    pub is_rated: bool,
    /// Such as `blitz` or `crazyhouse`.
    pub kind: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameEnd {
    pub pairing: Pairing,
    pub reason: String,
    pub result: GameResult,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Offer {
    Draw,
    Takeback,
    Abort,
    Adjourn,
    Pause,
    SwitchSides,
}

impl Message {
    /// Reads a message of one line, after the login.
    pub(super) fn parse(line: &str) -> Option<Self> {
        Some(if let Some(board) = Board::parse(line) {
            Self::Board(board.into())
        } else if groups!(r"NAME(?:\([^()]*\)|\[\d+\])* (?:tells you|says|kibitzes):.*", line).is_some() {
            Self::Chat(line.into())
        } else if let Some(game) = groups!(r"\{Game (\d+) \(NAME vs\. NAME\) ([^}]*)\} ?(\S*)", line) {
            return Self::parse_game_news(&game);
        } else if let Some(ratings) = groups!(r"Creating: NAME +RATING +NAME +RATING .*", line) {
            Self::Ratings([parse_rating(&ratings[2]), parse_rating(&ratings[4])])
        } else if let Some(offer) = groups!(r"NAME (?:offers you|would like to|requests to) ([^:]*)", line) {
            Self::Offer(offer[1].into(), Offer::parse(&offer[2])?)
        } else if groups!(r"Illegal move(?: \(\S*\))?\..*", line).is_some() {
            Self::MoveRefused
        } else if let Some(seek) = Challenge::parse_seek(line) {
            Self::Seek(seek)
        } else if line.starts_with("Your seek has been posted") {
            Self::SeekPosted
        } else if let Some(refusal) = Refusal::parse(line) {
            Self::Refused(line.into(), refusal)
        } else if let Some(game) =
            groups!(r"Game (\d+): A disconnection will be considered a forfeit\.", line)
        {
            Self::DisconnectionForfeits(game[1].parse().ok()?)
        } else if let Some(news) = groups!(r"Notification: NAME, who has an adjourned game .*arrived\.", line)
        {
            Self::AdjournedOpponents(vec![news[1].into()])
        } else if groups!(r"\*{4} NAME has arrived - you can't both be logged in\. \*{4}", line).is_some() {
            Self::Displaced
        } else {
            Self::Dialect(match line {
                "nowrap set." => Dialect::Freechess,
                "No such ivariable \"nowrap\"." => Dialect::Lasker,
                _ => return None,
            })
        })
    }

    fn parse_game_news(game: &Captures) -> Option<Self> {
        let pairing = Pairing { number: game[1].parse().ok()?, names: [game[2].into(), game[3].into()] };
        if let Some(result) = GameResult::from_text(&game[5]) {
            return Some(Self::End(GameEnd { pairing, reason: game[4].into(), result }));
        }
        let start = groups!(r"(?:Creating|Continuing) (rated|unrated) (.+) match\.", &game[4])?;
        Some(Self::Start(GameStart { pairing, is_rated: &start[1] == "rated", kind: start[2].into() }))
    }
}

impl Login {
    pub(super) fn parse(line: &str) -> Option<Self> {
        Some(if let Some(session) = groups!(r"\*{4} Starting FICS session as NAME \*{4}", line) {
            Self::Done(session[1].into())
        } else if line == "**** Invalid password! ****" {
            Self::WrongPassword
        } else if line.contains("guest connections have been prevented") {
            Self::GuestsBarred(line.trim().into())
        } else if groups!(r"\*+ Sorry NAME is already logged in \*+", line).is_some() {
            Self::NameInUse
        } else {
            groups!(r#"(?:A name|Sorry, names) .*Try again\.|Player "NAME" is banned\."#, line)?;
            Self::Refused(line.into())
        })
    }
}

/// Chat that was meant for us alone.
pub struct Tell {
    pub name: String,
    /// As far as the server shows it.
    pub is_from_guest: bool,
    pub text: String,
}

impl Tell {
    pub fn parse(chat: &str) -> Option<Self> {
        let tell = groups!(r"([A-Za-z]{1,20})((?:\([^()]*\)|\[\d+\])*) tells you:(.*)", chat)?;
        Some(Self {
            name: tell[1].into(),
            is_from_guest: tell[2].contains("(U)"),
            text: tell[3].trim().into(),
        })
    }
}

impl GameStart {
    pub fn is_chess(&self) -> bool {
        is_played_as_chess(&self.kind)
    }
}

impl Offer {
    fn parse(text: &str) -> Option<Self> {
        let phrases = [
            ("a draw", Self::Draw),
            ("take back", Self::Takeback),
            ("abort", Self::Abort),
            ("adjourn", Self::Adjourn),
            ("pause", Self::Pause),
            ("switch", Self::SwitchSides),
        ];
        phrases.into_iter().find_map(|(phrase, offer)| text.starts_with(phrase).then_some(offer))
    }
}

impl fmt::Display for Offer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Draw => "a draw",
            Self::Takeback => "a takeback",
            Self::Abort => "an abort",
            Self::Adjourn => "an adjournment",
            Self::Pause => "a pause",
            Self::SwitchSides => "a switch of sides",
        })
    }
}
