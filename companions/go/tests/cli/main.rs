//! Tests of the program as its users run it. The ignored ones need GNU Go or `BRATEC_TEST_DATA`.

mod gtp;
mod oracle;
mod play;
#[cfg(unix)]
mod referee;
mod score;

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

const PROGRAM: &str = env!("CARGO_BIN_EXE_bratec-go");
const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data");

/// A running GTP program.
struct Engine {
    child: Child,
    output: BufReader<ChildStdout>,
}

impl Engine {
    fn start(program: &str, arguments: &str) -> Self {
        let mut command = Command::new(program);
        command.args(arguments.split_whitespace()).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().unwrap_or_else(|error| panic!("cannot start {program}: {error}"));
        Self { output: BufReader::new(child.stdout.take().unwrap()), child }
    }

    fn ours(arguments: &str) -> Self {
        Self::start(PROGRAM, &format!("--seed 1 {arguments}"))
    }

    fn send(&mut self, line: &str) {
        writeln!(self.child.stdin.as_ref().unwrap(), "{line}").unwrap();
    }

    fn line(&mut self) -> String {
        let mut line = String::new();
        assert!(self.output.read_line(&mut line).unwrap() > 0, "the engine has exited");
        line.trim_end().into()
    }

    /// The whole of the next reply, with its `=` or `?`.
    fn reply(&mut self) -> String {
        Vec::from_iter(std::iter::repeat_with(|| self.line()).take_while(|line| !line.is_empty())).join("\n")
    }

    fn try_ask(&mut self, command: &str) -> String {
        self.send(command);
        self.reply()
    }

    /// The text of a reply that must be a success.
    fn ask(&mut self, command: &str) -> String {
        let reply = self.try_ask(command);
        reply.strip_prefix('=').unwrap_or_else(|| panic!("{command}: {reply}")).trim().into()
    }

    fn ask_sorted(&mut self, command: &str) -> Vec<String> {
        let mut words: Vec<String> = self.ask(command).split_whitespace().map(String::from).collect();
        words.sort();
        words
    }

    /// Sets up a position from rows of `X`, `O` and `.`.
    fn set_up(&mut self, diagram: &str, komi: f32) {
        let rows: Vec<&str> = diagram.split_whitespace().rev().collect();
        self.ask(&format!("rectangular_boardsize {} {}", rows[0].len(), rows.len()));
        self.ask(&format!("komi {komi}"));
        let mut command = String::from("gogui-setup");
        for (row, number) in rows.iter().zip(1..) {
            for (symbol, letter) in row.chars().zip("ABCDEFGHJ".chars()).filter(|&(symbol, _)| symbol != '.')
            {
                command += &format!(" {} {letter}{number}", if symbol == 'X' { 'b' } else { 'w' });
            }
        }
        self.ask(&command);
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

struct Run {
    succeeded: bool,
    output: String,
    errors: String,
}

fn run(folder: impl AsRef<std::path::Path>, arguments: &[&str]) -> Run {
    finish(Command::new(PROGRAM).current_dir(folder).args(arguments))
}

/// Runs a script in which `"$@"` is the program with its arguments.
#[cfg(unix)]
fn run_in_shell(folder: impl AsRef<std::path::Path>, script: &str, arguments: &[&str]) -> Run {
    finish(Command::new("sh").current_dir(folder).args(["-c", script, "sh", PROGRAM]).args(arguments))
}

fn finish(command: &mut Command) -> Run {
    let result = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { succeeded: result.status.success(), output: text(result.stdout), errors: text(result.stderr) }
}
