//! An option as another engine offers it. Engines ignore a bad value in silence, so it is checked here.

use std::ops::RangeInclusive;

pub struct DeclaredOption {
    pub name: String,
    values: Values,
}

enum Values {
    Range(RangeInclusive<i64>),
    Choices(Vec<String>),
    Any,
}

impl DeclaredOption {
    /// Reads an `option name ... type ...` line.
    pub fn parse(line: &str) -> Option<Self> {
        let line = line.split_whitespace().collect::<Vec<_>>().join(" ");
        let text = line.strip_prefix("option name ")?;
        let (name, details) = text.split_once(" type ").unwrap_or((text, ""));
        let number = |key| details.split(' ').skip_while(|&word| word != key).nth(1)?.parse().ok();
        let values = match (details.split(' ').next(), number("min").zip(number("max"))) {
            (Some("spin"), Some((least, most))) => Values::Range(least..=most),
            (Some("check"), _) => Values::Choices(vec!["true".into(), "false".into()]),
            (Some("combo"), _) if details.contains(" var ") => {
                Values::Choices(details.split(" var ").skip(1).map(String::from).collect())
            }
            _ => Values::Any,
        };
        Some(Self { name: name.into(), values })
    }

    /// The value as the engine spells it, or else what it takes.
    pub fn accept<'a>(&'a self, value: &'a str) -> Result<&'a str, String> {
        match &self.values {
            Values::Range(range) if !value.parse().is_ok_and(|number| range.contains(&number)) => {
                Err(format!("a whole number from {} to {}", range.start(), range.end()))
            }
            Values::Choices(choices) => {
                let choice = choices.iter().find(|choice| choice.eq_ignore_ascii_case(value));
                choice.map(String::as_str).ok_or_else(|| choices.join(" or "))
            }
            _ => Ok(value),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_held_to_what_the_engine_offers() {
        for (details, good, spelled, bad, expected) in [
            ("spin default 20 min -5 max 20", "-5", "-5", "99", "a whole number from -5 to 20"),
            ("check default true", "FALSE", "false", "maybe", "true or false"),
            (
                "combo default Solid var Solid var Very Risky",
                "very risky",
                "Very Risky",
                "",
                "Solid or Very Risky",
            ),
        ] {
            let option = DeclaredOption::parse(&format!("option name My\tStyle  type {details}")).unwrap();
            assert_eq!(option.name, "My Style");
            assert_eq!((option.accept(good), option.accept(bad)), (Ok(spelled), Err(expected.into())));
        }
    }
}
