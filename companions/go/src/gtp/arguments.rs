//! The words after a command's name, read one by one as typed values.

use std::path::Path;
use std::str::FromStr;
use std::time::Duration;

use crate::rules::{Color, Move, Point, Size};

/// A year: as good as no limit, and far from overflowing a clock.
const MAX_SECONDS: f64 = 365.0 * 24.0 * 3600.0;

pub struct Arguments<'a> {
    /// What is still unread, with no blank at either end.
    text: &'a str,
    size: Size,
}

impl<'a> Arguments<'a> {
    pub fn new(text: &'a str, size: Size) -> Self {
        Self { text: text.trim(), size }
    }

    /// Takes the next word if `parse` accepts it.
    fn take<T>(&mut self, parse: impl FnOnce(&'a str) -> Option<T>) -> Option<T> {
        let word = self.peek()?;
        let value = parse(word)?;
        self.text = self.text[word.len()..].trim_start();
        Some(value)
    }

    fn peek(&self) -> Option<&'a str> {
        self.text.split_whitespace().next()
    }

    /// The number that a command may start with.
    pub fn id(&mut self) -> &'a str {
        self.take(|word| word.bytes().all(|byte| byte.is_ascii_digit()).then_some(word)).unwrap_or_default()
    }

    /// Reads `FILE [NUMBER]`, where the file's name may have blanks, in quotes or not.
    pub fn file_and_number(self) -> Result<(&'a Path, Option<usize>), String> {
        let unquoted =
            |name: &'a str| name.strip_prefix('"').and_then(|it| it.strip_suffix('"')).unwrap_or(name);
        let numbered =
            self.text.rsplit_once(' ').and_then(|(name, last)| Some((name.trim_end(), last.parse().ok()?)));
        match numbered.filter(|_| !Path::new(self.text).is_file()) {
            Some((name, number)) => Ok((unquoted(name).as_ref(), Some(number))),
            None if self.text.is_empty() => Err("syntax error: expected a file".into()),
            None => Ok((unquoted(self.text).as_ref(), None)),
        }
    }

    /// Reads all the arguments with `read`, which must leave none over.
    pub fn all<T>(mut self, read: impl FnOnce(&mut Self) -> Result<T, String>) -> Result<T, String> {
        let value = read(&mut self)?;
        self.peek().map_or(Ok(value), |extra| Err(format!("syntax error: unexpected {extra:?}")))
    }

    pub fn none(self) -> Result<(), String> {
        self.all(|_| Ok(()))
    }

    /// Reads all the arguments by using `read` again and again.
    pub fn list<T>(mut self, read: impl Fn(&mut Self) -> Result<T, String>) -> Result<Vec<T>, String> {
        std::iter::from_fn(|| (!self.text.is_empty()).then(|| read(&mut self))).collect()
    }

    /// Takes the next word if it reads as a `T`.
    pub fn optional<T: FromStr>(&mut self) -> Option<T> {
        self.take(|word| word.parse().ok())
    }

    pub fn word(&mut self) -> Result<&'a str, String> {
        self.read("another argument", Some)
    }

    pub fn number(&mut self) -> Result<u32, String> {
        self.read("a whole number", |word| word.parse().ok())
    }

    /// Controllers send a negative time once a clock has run out.
    pub fn seconds(&mut self) -> Result<Duration, String> {
        let seconds =
            self.read("seconds", |word| word.parse().ok().filter(|value: &f64| value.is_finite()))?;
        Ok(Duration::from_secs_f64(seconds.clamp(0.0, MAX_SECONDS)))
    }

    pub fn color(&mut self) -> Result<Color, String> {
        self.read("a colour", |word| word.parse().ok())
    }

    pub fn point(&mut self) -> Result<Point, String> {
        let size = self.size;
        self.read("a point of the board", |word| Move::parse(word, size)?.point())
    }

    pub fn colored_move(&mut self) -> Result<(Color, Move), String> {
        let size = self.size;
        Ok((self.color()?, self.read("a point of the board or pass", |word| Move::parse(word, size))?))
    }

    /// Moves parted by commas. `A1:C3` is a rectangle, and `resign` is no move.
    pub fn move_list(&mut self) -> Result<Vec<Move>, String> {
        let size = self.size;
        let moves = |item: &str| match item.split_once(':') {
            None if item.is_empty() || item.eq_ignore_ascii_case("resign") => Some(vec![]),
            None => Some(vec![Move::parse(item, size)?]),
            Some((from, to)) => {
                let corner = |text| Move::parse(text, size)?.point();
                Some(size.rectangle(corner(from)?, corner(to)?).map(Move::Play).collect())
            }
        };
        self.read("points of the board", |word| {
            Some(word.split(',').map(moves).collect::<Option<Vec<_>>>()?.concat())
        })
    }

    fn read<T>(&mut self, expected: &str, parse: impl FnOnce(&'a str) -> Option<T>) -> Result<T, String> {
        let word = self.take(Some).ok_or_else(|| format!("syntax error: expected {expected}"))?;
        parse(word).ok_or_else(|| format!("syntax error: expected {expected}, found {word:?}"))
    }
}
