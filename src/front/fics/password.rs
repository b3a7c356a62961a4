//! The password, which neither the bot nor the log ever holds.

use std::io::{self, IsTerminal};
use std::path::Path;

use anyhow::{Context, ensure};

use super::config::read_text;
use crate::front::files::Decoding;

pub const VARIABLE: &str = "BRATEC_FICS_PASSWORD";

pub struct Password(Option<String>);

impl Password {
    /// From the file if there is one, else from the environment, else unknown for now.
    pub fn find(file: Option<&Path>, decoding: Decoding) -> anyhow::Result<Self> {
        let read = |path: &Path| {
            let password = read_text(path, decoding).and_then(|text| checked(&text));
            password.with_context(|| format!("cannot use {}", path.display()))
        };
        let variable = std::env::var(VARIABLE).ok().filter(|text| !text.is_empty());
        let password = file.map(read).or_else(|| variable.map(|text| checked(&text).context(VARIABLE)));
        password.transpose().map(Self)
    }

    /// Some servers echo the password.
    pub fn is_in(&self, line: &str) -> bool {
        self.0.as_ref().is_some_and(|password| line.contains(password))
    }

    /// Asks on the terminal, once, if it is still unknown.
    pub fn reveal(&mut self) -> anyhow::Result<&str> {
        let password = match self.0.take() {
            Some(known) => known,
            None => {
                ensure!(
                    io::stdin().is_terminal(),
                    "the name is registered: set {VARIABLE} or give --password-file"
                );
                checked(&rpassword::prompt_password("Password: ").context("cannot read the password")?)?
            }
        };
        Ok(self.0.insert(password))
    }
}

fn checked(text: &str) -> anyhow::Result<String> {
    let password = text.trim();
    ensure!(!password.is_empty(), "the password is empty");
    ensure!(!password.contains(char::is_control), "the password must be a single line");
    Ok(password.into())
}
