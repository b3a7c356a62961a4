//! The findings in words.

use super::Findings;
use crate::audit::{Audit, Count, Disagreement, Gap, MoveOrder, Refutation};
use crate::chess::{Game, Move, Position};
use crate::coach::Line;
use crate::notation::excerpt;
use crate::notation::pgn::PgnGame;

pub fn report(findings: &Findings, audit: &Audit, chapters: &[PgnGame], has_games: bool) -> String {
    let gaps = |chapter, ends_line| {
        let start = findings.gaps.partition_point(|it| it.chapter < chapter);
        let own = findings.gaps[start..].iter().take_while(move |it| it.chapter == chapter);
        own.filter(move |it| it.ends_line == ends_line).map(gap)
    };
    let mut text = section("Your moves that the engine refutes", findings.refutations.iter().map(refutation));
    if audit.has_connected_lines() {
        let by = if has_games { "by the games" } else { "by Bratec's estimate" };
        let title = format!("Replies that you have no answer to, the likeliest first, {by}");
        text += &section(&title, gaps(None, false));
        text += &section("Replies after the ends of your lines", gaps(None, true));
    }
    for index in audit.unconnected_chapters() {
        let title = format!(
            "{} is unconnected: none of your lines leads to its start.\n\
             Replies that you have no answer to in it, with their chances once it is reached",
            chapter_name(index, &chapters[index])
        );
        text += &section(&title, gaps(Some(index), false).chain(gaps(Some(index), true)));
    }
    text + &section("Transposing lines that disagree", findings.disagreements.iter().map(disagreement))
}

fn section(title: &str, findings: impl Iterator<Item = String>) -> String {
    let items: String = findings.map(|text| format!("\n  {}", text.replace('\n', "\n  "))).collect();
    format!("\n{title}:{}\n", if items.is_empty() { " none." } else { &items })
}

fn chapter_name(index: usize, chapter: &PgnGame) -> String {
    let title = ["ChapterName", "Event", "White"].into_iter().find_map(|tag| chapter.tags.known(tag));
    format!("Chapter {}{}", index + 1, title.map_or(String::new(), |it| format!(" ({})", excerpt(it))))
}

fn refutation(Refutation { game, mv, verdict, is_marked }: &Refutation) -> String {
    let note = if *is_marked { " (already marked as bad)" } else { "" };
    format!("{}{}{note}\n    {}", line_to(game, Some(*mv)), verdict.sign(), verdict.text)
}

fn gap(gap: &Gap) -> String {
    let games = match gap.games {
        Some(Count { all: 0, .. }) => "  (estimated)".into(),
        Some(Count { with_reply, all }) => format!("  (games: {with_reply} of {all})"),
        None => String::new(),
    };
    format!("{:5.1}%  {}{games}", 100.0 * gap.likelihood, line_to(&gap.game, Some(gap.reply)))
}

pub fn disagreement(Disagreement(orders): &Disagreement) -> String {
    let order = |MoveOrder { game, moves }: &MoveOrder| {
        let moves: Vec<_> = moves.iter().map(|&mv| numbered(game.position(), mv)).collect();
        format!("{} you play {}", line_to(game, None).trim_end(), moves.join(" or "))
    };
    format!("After {}.", orders.iter().map(order).collect::<Vec<_>>().join(",\n    but after "))
}

/// A game and a move after it, as in `1.e4 c6`. An unusual start is named by its FEN.
fn line_to(game: &Game, last: Option<Move>) -> String {
    let moves: Vec<_> = game.moves().iter().copied().chain(last).collect();
    let line = Line::new(&Game::new(*game.start()), &moves);
    if *game.start() == Position::default() { line.to_string() } else { format!("[{}] {line}", game.start()) }
}

/// A move with its number, as in `1...c6`.
pub fn numbered(position: &Position, mv: Move) -> String {
    Line::new(&Game::new(*position), &[mv]).to_string()
}
