//! The tag pairs at the head of a game.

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

    /// Sets `Date` to the day, in UTC, of a moment.
    pub fn set_date(&mut self, moment: SystemTime) {
        let timestamp = humantime::format_rfc3339_seconds(moment.max(UNIX_EPOCH)).to_string();
        self.set("Date", timestamp[.."yyyy-mm-dd".len()].replace('-', "."));
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }
}

/// A tag as it stands in the file.
pub(super) struct RawTag<'a> {
    pub name: &'a str,
    escaped_value: &'a str,
}

impl<'a> RawTag<'a> {
    /// Splits off the tag that `text` starts with. Quotes may be left unescaped inside the value, or be
    /// missing or curly around it.
    pub fn split(text: &'a str) -> Option<(Self, &'a str)> {
        let text = text.strip_prefix('[')?.trim_start();
        let name_length = text.find(|c: char| !c.is_alphanumeric() && !"_+#=:-".contains(c))?;
        let (name, text) = text.split_at(name_length);
        let (escaped_value, rest) = match text.trim_start().strip_prefix('"') {
            Some(quoted) => split_quoted(quoted)?,
            None => {
                let (value, rest) = text.strip_prefix(' ')?.split_once(']')?;
                (value.trim().trim_matches(['“', '”', '„', '\'']), rest)
            }
        };
        (!name.is_empty()).then_some((Self { name, escaped_value }, rest))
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
        ] {
            let (tag, rest) = RawTag::split(text).unwrap();
            assert_eq!((tag.name, tag.value().as_str(), rest), ("Event", value, ""));
        }
    }
}
