//! The engine's side of the Go Text Protocol, version 2.

mod analysis;
mod arguments;
mod commands;
mod genmove;
mod input;
mod position;
mod queries;
mod time;

use std::io::{self, BufRead, Write};

use arguments::Arguments;
use bratec_io::encoding::Encoding;
use input::{Input, Line};

use crate::player::{Clock, Player, Settings};
use crate::rules::{Game, Rules, Size};

const DEFAULT_KOMI: f32 = 7.5;

/// The text of a success or of a failure. A command that fails has changed nothing.
type Reply = Result<String, String>;

struct Session {
    game: Game,
    /// Until the rules are named, the controller's may be any.
    are_rules_named: bool,
    encoding: Option<&'static Encoding>,
    player: Player,
    /// Black's and White's, in a timed game.
    clocks: Option<[Clock; 2]>,
    input: Input,
    output: Output,
    has_quit: bool,
}

struct Output {
    sink: Box<dyn Write>,
    /// The id of the command being answered.
    id: String,
    /// Whether the reply has been begun by [`Self::stream`].
    is_streaming: bool,
}

impl Output {
    /// Sends lines of a successful reply before the command has finished.
    fn stream(&mut self, lines: &str) -> io::Result<()> {
        if !std::mem::replace(&mut self.is_streaming, true) {
            writeln!(self.sink, "={}", self.id)?;
        }
        self.sink.write_all(lines.as_bytes())?;
        self.sink.flush()
    }

    fn finish(&mut self, reply: Reply) -> io::Result<()> {
        let text = match (std::mem::take(&mut self.is_streaming), reply) {
            (true, Ok(text)) if text.is_empty() => "\n".into(),
            (true, Ok(text) | Err(text)) => format!("{text}\n\n"),
            (false, Ok(text)) => format!("={} {text}\n\n", self.id),
            (false, Err(text)) => format!("?{} {text}\n\n", self.id),
        };
        self.sink.write_all(text.as_bytes())?;
        self.sink.flush()
    }
}

/// Answers commands until `quit` or the end of the input.
pub fn serve(
    settings: Settings,
    rules: Option<Rules>,
    encoding: Option<&'static Encoding>,
    input: impl BufRead + Send + 'static,
    output: impl Write + 'static,
) -> io::Result<()> {
    let mut session = Session {
        game: Game::new(Size::FULL, rules.unwrap_or(Rules::Chinese), DEFAULT_KOMI),
        are_rules_named: rules.is_some(),
        encoding,
        player: Player::new(settings),
        clocks: None,
        input: Input::new(input),
        output: Output { sink: Box::new(output), id: String::new(), is_streaming: false },
        has_quit: false,
    };
    while !session.has_quit
        && let Some(line) = session.input.next_command()
    {
        let reply = session.execute(&line);
        session.output.finish(reply)?;
    }
    Ok(())
}

impl Session {
    fn execute(&mut self, line: &Line) -> Reply {
        let mut words = Arguments::new(&line.text, self.game.size());
        self.output.id = words.id().into();
        if line.is_cut_short {
            return Err(format!("line longer than {} bytes", input::MAX_LINE_BYTES));
        }
        let handler = words.word().ok().and_then(commands::find).ok_or("unknown command")?;
        handler(self, words)
    }
}

fn done() -> Reply {
    Ok(String::new())
}

fn joined(items: impl IntoIterator<Item = impl ToString>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}
