//! The tag pairs at the head of a game.

use std::borrow::Cow;
use std::time::{SystemTime, UNIX_EPOCH};

/// Names and values, in the order of the file. Names are compared without regard to letter case.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tags(pub(super) Vec<(String, String)>);

impl Tags {
    /// The Seven Tag Roster, with nothing known.
    pub fn roster() -> Self {
        let unknown = [
            ("Event", "?"),
            ("Site", "?"),
            ("Date", "????.??.??"),
            ("Round", "?"),
            ("White", "?"),
            ("Black", "?"),
            ("Result", "*"),
        ];
        Self(unknown.map(|(name, value)| (name.into(), value.into())).into())
    }

    /// A tag's value.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }

    /// Replaces a tag's value, or adds the tag at the end. The value may be any text.
    pub fn set(&mut self, name: &str, value: impl ToString) {
        match self.0.iter_mut().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
            Some((_, old)) => *old = value.to_string(),
            None => self.0.push((name.into(), value.to_string())),
        }
    }

    /// Takes a tag out, if it is there.
    pub fn remove(&mut self, name: &str) {
        self.0.retain(|(known, _)| !known.eq_ignore_ascii_case(name));
    }

    /// Sets `Date` to the day, in UTC, of a moment.
    pub fn set_date(&mut self, moment: SystemTime) {
        let timestamp = humantime::format_rfc3339_seconds(moment.max(UNIX_EPOCH)).to_string();
        self.set("Date", timestamp[.."yyyy-mm-dd".len()].replace('-', "."));
    }

    /// Each name with its value.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }
}

/// A tag as it stands in the file.
pub(super) struct RawTag<'a> {
    pub written_name: &'a str,
    pub is_quoted: bool,
    escaped_value: &'a str,
}

impl<'a> RawTag<'a> {
    /// Splits off the tag that `text` starts with. Quotes may be left unescaped inside the value, or be
    /// missing or curly around it. Before a quoted value, the name may have several words.
    pub fn split(text: &'a str) -> Option<(Self, &'a str)> {
        let text = text.strip_prefix('[')?.trim_start();
        let is_in_name = |c: char| c.is_alphanumeric() || "_+#=:-".contains(c);
        let (words, value) = text.split_at(text.find(|c: char| !is_in_name(c) && !c.is_whitespace())?);
        let curly =
            || value.strip_prefix(['“', '„'])?.split_once(']').filter(|it| it.0.ends_with(['”', '“']));
        let quoted = value.strip_prefix('"').and_then(split_quoted).or_else(curly);
        let (written_name, (escaped_value, rest)) = match quoted {
            Some(split) => (words.trim_end(), split),
            None => {
                let (name, value) = text.split_once(' ').filter(|(name, _)| name.chars().all(is_in_name))?;
                let (value, rest) = value.split_once(']').filter(|_| !value.trim_start().starts_with('"'))?;
                (name, (value.trim().trim_matches('\''), rest))
            }
        };
        let escaped_value = if value.starts_with('"') {
            escaped_value
        } else {
            escaped_value.trim_end_matches(['”', '“'])
        };
        let tag = Self { written_name, is_quoted: quoted.is_some(), escaped_value };
        written_name.starts_with(char::is_alphanumeric).then_some((tag, rest))
    }

    /// `White Elo:` is `WhiteElo`.
    pub fn name(&self) -> Cow<'a, str> {
        let name = self.written_name.trim_end_matches([':', '=']);
        if name.contains(char::is_whitespace) {
            name.replace(char::is_whitespace, "").into()
        } else {
            name.into()
        }
    }

    pub fn value(&self) -> String {
        if !self.escaped_value.contains('\\') {
            return self.escaped_value.into();
        }
        let mut value = String::with_capacity(self.escaped_value.len());
        let mut symbols = self.escaped_value.chars().peekable();
        while let Some(symbol) = symbols.next() {
            let escaped = symbols.next_if(|next| symbol == '\\' && matches!(next, '\\' | '"'));
            value.push(escaped.unwrap_or(symbol));
        }
        value
    }
}

/// Splits at the quote and bracket that close a value. An escaped quote serves if nothing else does.
fn split_quoted(text: &str) -> Option<(&str, &str)> {
    let mut fallback = None;
    for (at, _) in text.match_indices('"') {
        let Some(rest) = text[at + 1..].trim_start().strip_prefix(']') else { continue };
        if !ends_in_escape(&text[..at]) {
            return Some((&text[..at], rest));
        }
        fallback = Some((&text[..at], rest));
    }
    fallback
}

/// Whether a backslash escapes the character after `text`.
pub(super) fn ends_in_escape(text: &str) -> bool {
    (text.len() - text.trim_end_matches('\\').len()) % 2 == 1
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn dates_know_leap_years() {
        for (seconds, date) in [(0, "1970.01.01"), (951_868_799, "2000.02.29"), (4_107_542_400, "2100.03.01")]
        {
            let mut tags = Tags::roster();
            tags.set_date(UNIX_EPOCH + Duration::from_secs(seconds));
            assert_eq!(tags.get("date"), Some(date));
        }
    }

    #[test]
    fn values_read_however_they_are_quoted() {
        for (text, value) in [
            (r#"[Event "a \"b\"] \\"]"#, r#"a "b"] \"#),
            (r#"[ Event"The "Big" Open" ]"#, r#"The "Big" Open"#),
            (r#"[Event "C:\games\"]"#, r"C:\games\"),
            ("[Event “Open”]", "Open"),
            ("[Event Open]", "Open"),
            (r#"[Event The "Big" Open]"#, r#"The "Big" Open"#),
            (r#"[Event: "Open"]"#, "Open"),
        ] {
            let (tag, rest) = RawTag::split(text).unwrap();
            assert_eq!((&*tag.name(), tag.value().as_str(), rest), ("Event", value, ""));
        }
    }
}
