//! What an option is: a name, a type with its bounds, and what setting it does.

use std::ops::RangeInclusive;

use super::Engine;
use crate::notation::excerpt;

/// How UCI writes an empty string.
const EMPTY: &str = "<empty>";

/// Why an option was not set.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OptionError {
    /// There is no option of this name.
    #[error("there is no option '{0}'")]
    Unknown(String),
    /// The option of this name refused its value, for the reason in the second field.
    #[error("{0} is unchanged: {1}")]
    Refused(&'static str, String),
}

/// The type of an option, with its default.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum OptionKind {
    /// `true` or `false`.
    Check(bool),
    /// A whole number in a range.
    Spin(i64, RangeInclusive<i64>),
    /// One of some words, by default the first.
    Combo(&'static [&'static str]),
    /// Any text, by default none.
    Text,
    /// An action, which has no value.
    Button,
}

/// Done, or the reason why not.
pub(super) type Applied = Result<(), String>;
type Setter = Box<dyn Fn(&mut Engine, &str) -> Applied + Send + Sync>;

/// One of the engine's options.
pub struct EngineOption {
    name: &'static str,
    kind: OptionKind,
    setter: Setter,
}

pub(super) fn find<'a>(options: &'a [EngineOption], name: &str) -> Result<&'a EngineOption, OptionError> {
    let words = name.split_whitespace().collect::<Vec<_>>().join(" ");
    options
        .iter()
        .find(|option| option.name.eq_ignore_ascii_case(&words))
        .ok_or(OptionError::Unknown(excerpt(name)))
}

impl EngineOption {
    /// The name, as UCI offers it.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The type and the default.
    pub fn kind(&self) -> &OptionKind {
        &self.kind
    }

    pub(super) fn set(&self, engine: &mut Engine, value: &str) -> Result<(), OptionError> {
        (self.setter)(engine, value.trim()).map_err(|reason| OptionError::Refused(self.name, reason))
    }

    pub(super) fn check(name: &'static str, default: bool, apply: fn(&mut Engine, bool)) -> Self {
        let setter = move |engine: &mut Engine, text: &str| {
            let value = text.to_ascii_lowercase().parse().map_err(|_| is_not(text, "true or false"))?;
            apply(engine, value);
            Ok(())
        };
        Self { name, kind: OptionKind::Check(default), setter: Box::new(setter) }
    }

    pub(super) fn spin(
        name: &'static str,
        default: i64,
        range: RangeInclusive<i64>,
        apply: impl Fn(&mut Engine, i64) + Send + Sync + 'static,
    ) -> Self {
        Self::fallible_spin(name, default, range, move |engine, value| {
            apply(engine, value);
            Ok(())
        })
    }

    pub(super) fn fallible_spin(
        name: &'static str,
        default: i64,
        range: RangeInclusive<i64>,
        apply: impl Fn(&mut Engine, i64) -> Applied + Send + Sync + 'static,
    ) -> Self {
        let kind = OptionKind::Spin(default, range.clone());
        let setter = move |engine: &mut Engine, text: &str| match text.parse() {
            Ok(value) if range.contains(&value) => apply(engine, value),
            _ => Err(is_not(text, &format!("a whole number from {} to {}", range.start(), range.end()))),
        };
        Self { name, kind, setter: Box::new(setter) }
    }

    /// `apply` gets the index of the choice.
    pub(super) fn combo(
        name: &'static str,
        choices: &'static [&'static str],
        apply: fn(&mut Engine, usize),
    ) -> Self {
        let setter = move |engine: &mut Engine, text: &str| {
            let index = choices.iter().position(|choice| choice.eq_ignore_ascii_case(text));
            apply(engine, index.ok_or_else(|| is_not(text, &choices.join(" or ")))?);
            Ok(())
        };
        Self { name, kind: OptionKind::Combo(choices), setter: Box::new(setter) }
    }

    pub(super) fn text(name: &'static str, apply: fn(&mut Engine, &str) -> Applied) -> Self {
        let setter = move |engine: &mut Engine, value: &str| apply(engine, option_text(value));
        Self { name, kind: OptionKind::Text, setter: Box::new(setter) }
    }

    pub(super) fn button(name: &'static str, apply: fn(&mut Engine) -> Applied) -> Self {
        Self { name, kind: OptionKind::Button, setter: Box::new(move |engine, _| apply(engine)) }
    }
}

/// What a text option's value means. Windows puts quotes around a copied path.
pub fn option_text(value: &str) -> &str {
    let unquoted = value.strip_prefix('"').and_then(|text| text.strip_suffix('"')).unwrap_or(value);
    if value == EMPTY { "" } else { unquoted }
}

fn is_not(text: &str, expected: &str) -> String {
    format!("'{}' is not {expected}", excerpt(text))
}
