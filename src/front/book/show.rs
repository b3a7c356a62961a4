//! `bratec book show`.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;

use crate::book::{Extent, Node, Repertoire, Tree, Unlisted};
use crate::chess::{Game, Position};
use crate::front::files::{self, Content};
use crate::front::{Outcome, games, messages};
use crate::notation::move_number;

/// With these limits, the PGN of a tree is within those of the PGN reader.
const MAX_DEPTH: u8 = 200;
const MAX_POSITIONS: usize = 200_000;

#[derive(clap::Args)]
pub struct Arguments {
    /// A Polyglot book
    file: PathBuf,
    /// Start from this position
    #[arg(long)]
    fen: Option<Position>,
    /// Play these moves first, in SAN or UCI notation, with or without numbers
    #[arg(long, num_args = 1.., value_name = "MOVE")]
    moves: Vec<String>,
    /// Print the tree of moves, so many plies deep
    #[arg(long, alias = "plies", value_name = "N", value_parser = clap::value_parser!(u8).range(1..=i64::from(MAX_DEPTH)))]
    depth: Option<u8>,
    /// Write the tree as PGN instead, whole or to --depth; - is standard output
    #[arg(long, short = 'o', alias = "output", value_name = "FILE", num_args = 0..=1, default_missing_value = "-")]
    pgn: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let output = arguments.pgn.as_ref().filter(|path| *path != "-");
    files::check_outputs(output.zip(Some(Content::Games)), std::slice::from_ref(&arguments.file))?;
    let book = Repertoire::Book(games::open_book(&arguments.file)?);
    let mut game = Game::new(arguments.fen.unwrap_or_default());
    let words = arguments.moves.iter().flat_map(|text| text.split([' ', ',', '.']));
    for word in words.filter(|word| !word.bytes().all(|byte| byte.is_ascii_digit())) {
        game.play(game.position().parse_move(word).context("bad --moves")?);
    }
    let (name, position) = (files::input_name(&arguments.file), *game.position());
    let plies = arguments.depth.or(arguments.pgn.as_ref().map(|_| MAX_DEPTH));
    let unlisted = if plies.is_some() { Unlisted::WhereNeeded } else { Unlisted::None };
    let extent = Extent { plies: plies.unwrap_or(1).into(), positions: MAX_POSITIONS, unlisted };
    let tree = Tree::grow(&book, &[position], extent).with_context(|| format!("cannot read {name}"))?;
    if tree.is_cut {
        messages::warn(format_args!("{name}: the tree is cut at the limit of {MAX_POSITIONS} positions"));
    }

    let (mut out, root) = (BufWriter::new(io::stdout().lock()), &tree.nodes[0]);
    if arguments.pgn.is_some() {
        anyhow::ensure!(!root.edges.is_empty(), "{name} has no move for {position}");
        let mut pgn = tree.to_pgn();
        pgn.start = *game.start();
        pgn.main_line.plies.splice(..0, game.moves().iter().map(|&mv| mv.into()));
        match output {
            Some(path) => files::save(path, Content::Games, |file| write!(file, "{pgn}"))?,
            None => write!(out, "{pgn}")?,
        }
    } else if root.edges.is_empty() {
        writeln!(out, "The book has no move for {position}")?;
    } else if plies.is_some() {
        print_tree(&tree, root, 0, &mut out)?;
    } else {
        print_table(root, &mut out)?;
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}

fn print_table(node: &Node, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "move     uci    weight   share")?;
    for edge in &node.edges {
        let (san, uci) = (node.position.san(edge.mv), edge.mv.uci(node.position.castling_style()));
        let (weight, share) = (edge.weight.unwrap_or(0), 100.0 * node.share(edge).unwrap_or(0.0));
        writeln!(out, "{san:8} {uci:5} {weight:7} {share:6.1}%")?;
    }
    Ok(())
}

fn print_tree(tree: &Tree, node: &Node, ply: usize, out: &mut impl Write) -> io::Result<()> {
    for edge in &node.edges {
        let share =
            node.share(edge).map_or("(not in the book)".into(), |share| format!("{:.1}%", 100.0 * share));
        let note = if edge.transposes { "  (transposes)" } else { "" };
        let (number, san) = (move_number(&node.position), node.position.san(edge.mv));
        writeln!(out, "{}{number}{san}  {share}{note}", "  ".repeat(ply))?;
        if !edge.transposes {
            print_tree(tree, &tree.nodes[edge.target], ply + 1, out)?;
        }
    }
    Ok(())
}
