//! A player's report, for the terminal.

use crate::coach::report::{Conversion, Example, MotifCount, Report, Results, Row, TimeTrouble, Topic};
use crate::coach::{Accuracy, Mark};
use crate::front::messages::printable;

/// The page and the JSON have more.
const OPENINGS: usize = 10;
const EXAMPLES: usize = 3;
const NAME_WIDTH: usize = 40;

pub fn text(report: &Report) -> String {
    let Report { player, overall, .. } = report;
    let sections = [
        vec![
            format!("Report on {}", printable(player)),
            String::new(),
            record_heading(""),
            record("All games", overall),
        ],
        records("By colour", &report.colors),
        records("By opening", &report.openings[..report.openings.len().min(OPENINGS)]),
        records("Over time", &report.periods),
        moves("By phase", report.phases.iter().map(|row| (row.name.as_str(), &row.figures))),
        motifs(&report.motifs),
        conversion(&report.conversion),
        report.time_trouble.as_ref().map_or(Vec::new(), time_trouble),
        training(&report.training),
    ];
    // A table with no more than its heading is left out.
    let sections = sections.iter().filter(|lines| lines.len() > 1).map(|lines| lines.join("\n") + "\n");
    sections.collect::<Vec<_>>().join("\n")
}

fn row<const N: usize>(name: &str, cells: [impl ToString; N]) -> String {
    let cells: String = cells.iter().map(|cell| format!("{:>9}", cell.to_string())).collect();
    format!("{:NAME_WIDTH$.NAME_WIDTH$}{cells}", printable(name))
}

fn record_heading(title: &str) -> String {
    row(title, ["Games", "Won", "Drawn", "Lost", "Score", "Accuracy"])
}

fn record(name: &str, record: &Results) -> String {
    let [games, wins, draws, losses] =
        [record.games, record.wins, record.draws, record.losses].map(|it| it.to_string());
    let score = record.score().map_or("-".into(), |score| format!("{score:.0}%"));
    row(&format!("  {name}"), [games, wins, draws, losses, score, percent(&record.accuracy)])
}

fn percent(accuracy: &Accuracy) -> String {
    accuracy.percent().map_or("-".into(), |percent| format!("{percent}%"))
}

fn records(title: &str, rows: &[Row<Results>]) -> Vec<String> {
    std::iter::once(record_heading(title))
        .chain(rows.iter().map(|row| record(&row.name, &row.figures)))
        .collect()
}

fn moves<'a>(title: &str, rows: impl Iterator<Item = (&'a str, &'a Accuracy)>) -> Vec<String> {
    let [inaccuracy, mistake, blunder] = Mark::ALL.map(Mark::sign);
    let rows = rows.filter(|(_, accuracy)| accuracy.moves > 0).map(|(name, accuracy)| {
        let [inaccuracies, mistakes, blunders] = accuracy.marks.map(|count| count.to_string());
        row(
            &format!("  {name}"),
            [accuracy.moves.to_string(), inaccuracies, mistakes, blunders, percent(accuracy)],
        )
    });
    std::iter::once(row(title, ["Moves", inaccuracy, mistake, blunder, "Accuracy"])).chain(rows).collect()
}

fn motifs(counts: &[MotifCount]) -> Vec<String> {
    let rows = counts.iter().map(|count| row(&format!("  {}", count.name), [count.allowed, count.missed]));
    std::iter::once(row("Motifs", ["Allowed", "Missed"])).chain(rows).collect()
}

fn conversion(conversion: &Conversion) -> Vec<String> {
    let Conversion { won_positions, not_won, ended_while_winning, positions } = conversion;
    let mut lines = vec!["Won positions not won".into()];
    if *won_positions > 0 {
        lines.push(format!("  {not_won} of {won_positions} games with a won position were not won."));
    }
    if *ended_while_winning > 0 {
        lines.push(format!("  {ended_while_winning} of those ended while it was still won, as on time."));
    }
    lines.extend(examples(positions));
    lines
}

fn time_trouble(trouble: &TimeTrouble) -> Vec<String> {
    let TimeTrouble { games_with_clocks, games, short_of_time, with_time } = trouble;
    let mut lines =
        moves("Time trouble", [("Short of time", short_of_time), ("With time", with_time)].into_iter());
    let score = games.score().map_or(String::new(), |score| format!(", which scored {score:.0}%"));
    lines.push(format!(
        "  Time ran short in {} of {games_with_clocks} games with clocks{score}.",
        games.games
    ));
    lines
}

fn training(topics: &[Topic]) -> Vec<String> {
    let mut lines = vec!["Train first".into()];
    for (rank, Topic { name, advice, count, points_lost, positions, .. }) in (1..).zip(topics) {
        lines.push(format!("  {rank}. {name}: {count}, which cost about {points_lost:.1} points"));
        lines.push(format!("     {advice}"));
        lines.extend(examples(positions));
    }
    lines
}

fn examples(examples: &[Example]) -> impl Iterator<Item = String> {
    examples.iter().take(EXAMPLES).flat_map(|Example { game, opponent, date, mv, fen, .. }| {
        let date = date.as_ref().map_or(String::new(), |date| format!(", {date}"));
        [
            printable(format_args!("     - {mv} in game {game}, against {opponent}{date}")),
            format!("       {fen}"),
        ]
    })
}
