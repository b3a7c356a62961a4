//! The words after a command's name, read one by one as typed values.

use std::collections::VecDeque;
use std::str::FromStr;
use std::time::Duration;

use crate::rules::{Color, Move, Point, Size};

/// A year: as good as no limit, and far from overflowing a clock.
const MAX_SECONDS: f64 = 365.0 * 24.0 * 3600.0;

pub struct Arguments<'a> {
    words: VecDeque<&'a str>,
    size: Size,
}

impl<'a> Arguments<'a> {
    pub fn new(words: VecDeque<&'a str>, size: Size) -> Self {
        Self { words, size }
    }

    /// Reads all the arguments with `read`, which must leave none over.
    pub fn all<T>(mut self, read: impl FnOnce(&mut Self) -> Result<T, String>) -> Result<T, String> {
        let value = read(&mut self)?;
        self.words.front().map_or(Ok(value), |extra| Err(format!("syntax error: unexpected {extra:?}")))
    }

    pub fn none(self) -> Result<(), String> {
        self.all(|_| Ok(()))
    }

    /// Reads all the arguments by using `read` again and again.
    pub fn list<T>(mut self, read: impl Fn(&mut Self) -> Result<T, String>) -> Result<Vec<T>, String> {
        std::iter::from_fn(|| (!self.words.is_empty()).then(|| read(&mut self))).collect()
    }

    /// Takes the next word if it reads as a `T`.
    pub fn optional<T: FromStr>(&mut self) -> Option<T> {
        let value = self.words.front()?.parse().ok()?;
        self.words.pop_front();
        Some(value)
    }

    pub fn skip(&mut self, keyword: &str) {
        self.words.pop_front_if(|word| *word == keyword);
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

    fn read<T>(&mut self, expected: &str, parse: impl FnOnce(&'a str) -> Option<T>) -> Result<T, String> {
        let word = self.words.pop_front().ok_or_else(|| format!("syntax error: expected {expected}"))?;
        parse(word).ok_or_else(|| format!("syntax error: expected {expected}, found {word:?}"))
    }
}
