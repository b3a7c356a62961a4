//! What a server says to a request, kept for the log in case it is a refusal in words that we do not know.

use std::collections::VecDeque;
use std::fmt;

const MAX_LINES: usize = 3;

/// The last few lines.
#[derive(Default)]
pub struct Reply(VecDeque<String>);

impl Reply {
    pub fn add(&mut self, line: &str) {
        if self.0.len() == MAX_LINES {
            self.0.pop_front();
        }
        self.0.push_back(line.trim().into());
    }
}

impl fmt::Display for Reply {
    /// As the end of a sentence; nothing if the server was silent.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_empty() {
            return Ok(());
        }
        write!(f, " (it said: {})", Vec::from(self.0.clone()).join(" "))
    }
}
