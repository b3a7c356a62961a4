//! The engine's side of the Go Text Protocol, version 2.

mod arguments;
mod commands;
mod input;
mod position;
mod thinking;
mod time;
mod verdicts;

use std::io::{self, BufRead, Write};

use arguments::Arguments;
use input::{Input, Line};

use crate::player::{Clock, Player, Settings};
use crate::rules::{Game, Rules, Size};

const DEFAULT_KOMI: f32 = 7.5;

/// The text of a success or of a failure. A command that fails has changed nothing.
type Reply = Result<String, String>;

struct Session {
    game: Game,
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
    rules: Rules,
    input: impl BufRead + Send + 'static,
    output: impl Write + 'static,
) -> io::Result<()> {
    let mut session = Session {
        game: Game::new(Size::FULL, rules, DEFAULT_KOMI),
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
        let mut words = line.text.split_whitespace().peekable();
        let id = words.next_if(|word| word.bytes().all(|byte| byte.is_ascii_digit()));
        self.output.id = id.unwrap_or_default().into();
        if line.is_cut_short {
            return Err(format!("line longer than {} bytes", input::MAX_LINE_BYTES));
        }
        let handler = words.next().and_then(commands::find).ok_or("unknown command")?;
        handler(self, Arguments::new(words.collect(), self.game.size()))
    }
}

fn done() -> Reply {
    Ok(String::new())
}

fn joined(items: impl IntoIterator<Item = impl ToString>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}
