//! The rules, compared with GNU Go's.

use std::path::Path;

use crate::Engine;

fn gnu_go(arguments: &str) -> Engine {
    // Debian keeps it outside most users' PATH.
    let program = Some("/usr/games/gnugo").filter(|path| Path::new(path).exists()).unwrap_or("gnugo");
    Engine::start(program, &format!("--mode gtp {arguments}"))
}

fn agreed(engines: &mut [Engine; 2], command: &str) -> Vec<String> {
    let [ours, theirs] = engines.each_mut().map(|engine| engine.ask_sorted(command));
    assert_eq!(ours, theirs, "{command} at\n{}", engines[1].ask("showboard"));
    ours
}

type Position = [Vec<String>; 2];

/// GNU Go exempts suicide from superko, so it may allow more, but only suicides that repeat a position.
fn agreed_legal_moves([ours, theirs]: &mut [Engine; 2], color: &str, seen: &[Position]) -> Vec<String> {
    let command = format!("all_legal {color}");
    let (legal, more) = (ours.ask_sorted(&command), theirs.ask_sorted(&command));
    assert!(legal.iter().all(|point| more.contains(point)), "{legal:?} against {more:?}");
    for point in more.iter().filter(|point| !legal.contains(point)) {
        theirs.ask(&format!("play {color} {point}"));
        let position = ["list_stones black", "list_stones white"].map(|query| theirs.ask_sorted(query));
        assert!(seen.contains(&position) && !position.concat().contains(point), "{color} {point} is legal");
        theirs.ask("undo");
    }
    legal
}

fn compare_random_game(engines: &mut [Engine; 2], size: usize, moves: usize, rng: &mut fastrand::Rng) {
    agreed(engines, &format!("boardsize {size}"));
    agreed(engines, "clear_board");
    let mut seen = vec![Position::default()];
    for color in ["black", "white"].into_iter().cycle().take(moves) {
        let legal = agreed_legal_moves(engines, color, &seen);
        agreed(engines, &format!("play {color} {}", rng.choice(&legal).map_or("pass", |point| point)));
        seen.push([agreed(engines, "list_stones black"), agreed(engines, "list_stones white")]);
        agreed(engines, "captures black");
        agreed(engines, "captures white");
    }
}

#[test]
#[ignore = "needs GNU Go"]
fn legality_and_captures_equal_gnu_gos_in_random_games() {
    let mut rng = fastrand::Rng::with_seed(10);
    for (rules, options) in [
        ("japanese", "--simple-ko"),
        ("chinese", "--positional-superko"),
        ("aga", "--situational-superko"),
        ("nz", "--situational-superko --allow-suicide"),
        ("tromp-taylor", "--positional-superko --allow-suicide"),
    ] {
        println!("{rules}");
        let mut engines = [Engine::ours(&format!("--rules {rules}")), gnu_go(options)];
        // Small boards are where positions repeat.
        for (size, games, moves) in [(2, 4, 30), (3, 6, 60), (5, 2, 120), (9, 1, 250), (19, 1, 450)] {
            (0..games).for_each(|_| compare_random_game(&mut engines, size, moves, &mut rng));
        }
    }
}

#[test]
#[ignore = "needs GNU Go"]
fn fixed_handicaps_equal_gnu_gos() {
    let mut engines = [Engine::ours(""), gnu_go("")];
    for (size, most) in [(7, 4), (8, 4), (9, 9), (11, 9), (13, 9), (18, 4), (19, 9)] {
        for stones in 2..=most {
            let [ours, theirs] = engines.each_mut().map(|engine| {
                engine.ask(&format!("boardsize {size}"));
                engine.ask("clear_board");
                engine.ask_sorted(&format!("fixed_handicap {stones}"))
            });
            assert_eq!(ours, theirs, "{stones} stones on {size}x{size}");
        }
    }
}
