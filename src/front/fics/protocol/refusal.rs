//! The ways in which a server says no.

use super::groups;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// The command was not carried out.
    Command,
    /// A guest's rated seek or challenge goes on as an unrated one.
    Rated,
    /// The player cannot take our challenge now, but may later.
    Busy,
    /// This player has left, or does not want our challenge.
    Unavailable(String),
}

impl Refusal {
    /// Every pattern goes on past its first word, which could be the name of someone who shouts.
    pub(super) fn parse(line: &str) -> Option<Self> {
        let unavailable = groups!(
            r#"(?:Player )?"?NAME"? (?:is not logged in|is censoring you|declines the match).*"#,
            line
        )
        .or_else(|| groups!(r#"No (?:user|player) named "NAME" is (?:logged in|online).*"#, line))
        .or_else(|| groups!(r"You are on NAME's noplay list\.", line))
        .or_else(|| groups!(r"Match request does not fit formula for NAME.*", line))
        .or_else(|| groups!(r"Notification: NAME, who has an adjourned game .*departed\.", line));
        if let Some(player) = unavailable {
            return Some(Self::Unavailable(player[1].into()));
        }
        let busy = groups!(
            r#"(?:Player )?"?NAME"? is (?:(?:playing|examining) a game|involved in|not open).*"#,
            line
        );
        let rated = || groups!(r"(?:You are unregistered - s|S)etting (?:match offer )?to unrated\.", line);
        let command = || {
            groups!(r"(?:You (?:can only|can't|cannot|may not|already|are already)|Only registered) .*", line)
                .or_else(|| {
                    groups!(r"(?:Sorry,|Usage:|There (?:are|is) no) .*|\w+: Command not found\.", line)
                })
        };
        busy.map(|_| Self::Busy)
            .or_else(|| rated().map(|_| Self::Rated))
            .or_else(|| command().map(|_| Self::Command))
    }
}
