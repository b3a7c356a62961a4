//! What comments hold: words for people, and commands for programs, such as `[%clk 0:03:00]`.
//!
//! Some programs show only a move's last comment, so whatever is added here joins its comments into one.

use std::fmt;
use std::ops::Range;
use std::time::Duration;

use super::time_control::ClockTime;
use super::{Ply, Variation};

/// The value of an `[%eval]` command. It is always for White.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Eval {
    /// Hundredths of a pawn.
    Centipawns(i32),
    /// The moves to mate, negative if Black mates.
    Mate(i32),
}

impl Ply {
    /// The comments without the commands in them.
    pub fn prose(&self) -> Vec<String> {
        prose(&self.comments)
    }

    /// Adds words at the end of the move's comment, unless it has them already.
    pub fn add_comment(&mut self, text: &str) {
        add(&mut self.comments, text);
    }

    /// What follows the name in the first command of that name, as `0:03:00` does in `[%clk 0:03:00]`.
    pub fn command(&self, name: &str) -> Option<&str> {
        let mut all = self.comments.iter().flat_map(|comment| commands(comment));
        all.find(|command| command.name == name).map(|command| command.value)
    }

    /// Puts a command at the start of the move's comment, in place of any of that name.
    pub fn set_command(&mut self, name: &str, value: impl fmt::Display) {
        remove(&mut self.comments, name);
        self.comments.insert(0, format!("[%{name} {value}]"));
        join(&mut self.comments);
    }

    /// The time left after the move, as `[%clk]` has it. [`Clocks`](super::Clocks) also knows the other
    /// ways in which files give it.
    pub fn clock(&self) -> Option<Duration> {
        ClockTime::parse(self.command("clk")?).map(|it| it.time)
    }

    /// Writes `[%clk]`, to a tenth of a second.
    pub fn set_clock(&mut self, left: Duration) {
        let (seconds, tenths) = (left.as_secs(), left.subsec_millis() / 100);
        let fraction = if tenths > 0 { format!(".{tenths}") } else { String::new() };
        let (hours, minutes) = (seconds / 3600, seconds / 60 % 60);
        self.set_command("clk", format_args!("{hours}:{minutes:02}:{:02}{fraction}", seconds % 60));
    }

    /// The evaluation after the move, from `[%eval]`.
    pub fn eval(&self) -> Option<Eval> {
        let value = self.command("eval")?.split(',').next()?.trim();
        match value.strip_prefix('#') {
            Some(moves) => moves.parse().ok().map(Eval::Mate),
            None => {
                let pawns = value.parse::<f64>().ok().filter(|pawns| pawns.is_finite())?;
                Some(Eval::Centipawns((100.0 * pawns).round() as i32))
            }
        }
    }

    /// Writes `[%eval]`, with the depth of the search if that is given.
    pub fn set_eval(&mut self, eval: Eval, depth: Option<u32>) {
        let depth = depth.map_or(String::new(), |depth| format!(",{depth}"));
        self.set_command("eval", format_args!("{eval}{depth}"));
    }
}

impl Variation {
    /// The comments before the first move, without the commands in them.
    pub fn prose(&self) -> Vec<String> {
        prose(&self.comments)
    }

    /// Adds words at the end of the comment before the first move, unless it has them already.
    pub fn add_comment(&mut self, text: &str) {
        add(&mut self.comments, text);
    }

    /// Takes every `[%eval]` out of these moves and their variations.
    pub fn remove_evals(&mut self) {
        remove(&mut self.comments, "eval");
        for ply in &mut self.plies {
            remove(&mut ply.comments, "eval");
            ply.variations.iter_mut().for_each(Self::remove_evals);
        }
    }
}

impl fmt::Display for Eval {
    /// `0.35`, `-1.20`, `#3`, `#-2`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Centipawns(centipawns) => write!(f, "{:.2}", f64::from(centipawns) / 100.0),
            Self::Mate(moves) => write!(f, "#{moves}"),
        }
    }
}

struct Command<'a> {
    name: &'a str,
    value: &'a str,
    span: Range<usize>,
}

/// Programs that wrap long lines break them inside commands too.
fn commands(comment: &str) -> impl Iterator<Item = Command<'_>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let first = end + comment[end..].find("[%")?;
        let close = first + comment[first..].find(']')?;
        // A bracket that was never closed is part of the words.
        let start = first + comment[first..close].rfind("[%")?;
        end = close + 1;
        let inside = comment[start + "[%".len()..close].trim();
        let name_length = inside.find(|c: char| !c.is_alphabetic() && c != '_').unwrap_or(inside.len());
        let (name, value) = inside.split_at(name_length);
        Some(Command { name, value: value.trim(), span: start..end })
    })
}

fn without(comment: &str, is_unwanted: impl Fn(&Command) -> bool) -> String {
    let (mut text, mut from) = (String::new(), 0);
    for Command { span, .. } in commands(comment).filter(is_unwanted) {
        text += &comment[from..span.start];
        let leaves_gap = text.ends_with(char::is_whitespace) && comment[span.end..].starts_with(' ');
        from = span.end + usize::from(leaves_gap);
    }
    (text + &comment[from..]).trim().into()
}

fn prose(comments: &[String]) -> Vec<String> {
    comments.iter().map(|comment| without(comment, |_| true)).filter(|text| !text.is_empty()).collect()
}

fn remove(comments: &mut Vec<String>, name: &str) {
    comments.iter_mut().for_each(|comment| *comment = without(comment, |command| command.name == name));
    comments.retain(|comment| !comment.is_empty());
}

fn add(comments: &mut Vec<String>, text: &str) {
    // Another program may have wrapped the lines since.
    let unwrapped = |text: &str| format!(" {} ", text.split_whitespace().collect::<Vec<_>>().join(" "));
    if !comments.iter().any(|comment| unwrapped(comment).contains(&unwrapped(text))) {
        comments.push(text.into());
    }
    join(comments);
}

fn join(comments: &mut Vec<String>) {
    if comments.len() > 1 {
        *comments = vec![comments.join(" ")];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn commented(comments: &[&str]) -> Ply {
        Ply { comments: comments.iter().map(|&it| it.into()).collect(), ..Ply::default() }
    }

    #[test]
    fn a_move_ends_with_one_comment_and_one_evaluation() {
        let mut ply = commented(&["[%eval 0.2] [%clk 0:01:00]", "My [%eval\n#3] idea.", "[%eval -1,20]"]);
        assert_eq!(ply.eval(), Some(Eval::Centipawns(20)));
        for _ in 0..2 {
            ply.set_eval(Eval::Mate(-2), None);
            ply.add_comment("Blunder.");
            assert_eq!(ply.comments, ["[%eval #-2] [%clk 0:01:00] My idea. Blunder."]);
        }
        assert_eq!((ply.eval(), ply.prose()), (Some(Eval::Mate(-2)), vec!["My idea. Blunder.".into()]));
    }

    #[test]
    fn words_that_look_like_a_command_stay() {
        let ply = commented(&["50 [% sure [%clk 0:00:07.5] of it [%"]);
        assert_eq!(ply.prose(), ["50 [% sure of it [%"]);
        assert_eq!(ply.clock(), Some(Duration::from_millis(7_500)));
    }

    #[test]
    fn clocks_are_written_to_a_tenth() {
        for (millis, text) in [(0, "0:00:00"), (179_590, "0:02:59.5"), (36_061_000, "10:01:01")] {
            let mut ply = Ply::default();
            ply.set_clock(Duration::from_millis(millis));
            assert_eq!(ply.command("clk"), Some(text));
        }
    }
}
