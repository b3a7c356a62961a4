//! What the page's script is told, so that it needs no more of the rules than how pieces are moved.
//! `script/data.js` declares the same types.

use serde::Serialize;

use crate::chess::{Color, Move, Position};
use crate::coach::{Accuracy, Curve, Evaluation, Line, Puzzle, Review, Verdict, tags};
use crate::front::review::entry::in_uci;
use crate::notation::CastlingStyle;
use crate::notation::pgn::{Nag, Ply, Variation};

/// What the page must know of every game from the start.
#[derive(Serialize)]
pub struct Heading {
    number: usize,
    title: String,
    /// The date and the round.
    when: Vec<String>,
    /// Whether the player has Black.
    flipped: bool,
    /// The plies that make puzzles, from 1.
    puzzles: Vec<usize>,
}

#[derive(Serialize)]
pub struct GameData {
    players: [Player; 2],
    /// Where it was played, and the opening.
    occasion: Vec<String>,
    fen: String,
    /// The starting position, and then one for each ply.
    stops: Vec<Stop>,
    slide: Option<SlideData>,
}

#[derive(Serialize)]
struct Player {
    name: String,
    summary: Option<Accuracy>,
}

/// A move, with what the game's author says of it.
#[derive(Default, Serialize)]
struct Step {
    san: String,
    /// Castling is the king taking its rook, and a null move is empty.
    uci: String,
    #[serde(skip_serializing_if = "str::is_empty")]
    sign: &'static str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    comments: Vec<String>,
}

/// A position of the main line, and the move that led to it.
#[derive(Serialize)]
struct Stop {
    #[serde(flatten)]
    step: Step,
    score: String,
    /// White's, in percent.
    chances: f32,
    best: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    remark: Option<Remark>,
    /// The author's alternatives to the move.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    variations: Vec<Vec<Step>>,
}

#[derive(Serialize)]
struct Remark {
    sign: &'static str,
    title: &'static str,
    text: String,
    /// Whether a mate is allowed or missed.
    mate: bool,
    /// White's winning chances before the move.
    before: f32,
    better: Vec<Step>,
    sequel: Vec<Step>,
    exercise: Option<Exercise>,
}

/// An error that can be tried again.
#[derive(Serialize)]
struct Exercise {
    /// The first moves that are accepted.
    good: Vec<Step>,
    /// Empty unless it is a puzzle.
    solution: Vec<Step>,
    /// At each of the solver's turns, the legal moves with spaces between them.
    legal: Vec<String>,
}

#[derive(Serialize)]
struct SlideData {
    plies: [usize; 2],
    worst: usize,
    text: String,
}

impl Heading {
    pub fn new(number: usize, review: &Review, side: Option<Color>) -> Self {
        let game = &review.game;
        let [white, black] = Color::ALL.map(|side| tags::player(game, side));
        let round = tags::known(game, "Round").map(|round| format!("round {round}"));
        Self {
            number,
            title: format!("{white} – {black}, {}", game.result).trim_end_matches(", *").into(),
            when: tags::date(game).map(String::from).into_iter().chain(round).collect(),
            flipped: side == Some(Color::Black),
            puzzles: review.puzzles(side).iter().map(|puzzle| puzzle.ply + 1).collect(),
        }
    }
}

impl GameData {
    pub fn new(review: &Review, side: Option<Color>) -> Self {
        let Review { game, verdicts, curve, .. } = review;
        let puzzles = review.puzzles(side);
        let best = |ply: usize| verdicts.get(ply).map_or(String::new(), |it| in_uci(it.best.as_slice()));
        let start = Stop {
            step: Step { comments: game.main_line.prose(), ..Step::default() },
            score: verdicts.first().map_or(String::new(), |first| first.before.to_string()),
            chances: verdicts.first().map_or(50.0, |first| chances(*curve, first.before)),
            best: best(0),
            remark: None,
            variations: Vec::new(),
        };
        let stops = game.main_line.plies.iter().zip(verdicts).enumerate().map(|(index, (ply, verdict))| {
            let puzzle =
                puzzles.binary_search_by_key(&index, |puzzle| puzzle.ply).ok().map(|at| &puzzles[at]);
            Stop {
                step: Step::new(&verdict.position, ply),
                score: verdict.after.to_string(),
                chances: chances(*curve, verdict.after),
                best: best(index + 1),
                remark: Remark::new(verdict, *curve, puzzle),
                variations: ply.variations.iter().map(|it| variation(&verdict.position, it)).collect(),
            }
        });
        let player = |side| {
            let rating = tags::rating(game, side).map_or(String::new(), |rating| format!(" ({rating})"));
            Player { name: tags::player(game, side) + &rating, summary: review.accuracy(side) }
        };
        let place =
            ["Event", "Site"].into_iter().filter_map(|name| tags::known(game, name).map(String::from));
        Self {
            players: Color::ALL.map(player),
            occasion: place.chain(review.opening.map(|opening| opening.to_string())).collect(),
            fen: game.start.fen(CastlingStyle::Standard),
            stops: std::iter::once(start).chain(stops).collect(),
            slide: review.slide.as_ref().map(|slide| SlideData {
                plies: [*slide.plies.start(), slide.plies.end() + 1],
                worst: slide.worst + 1,
                text: slide.to_string(),
            }),
        }
    }
}

impl Step {
    fn new(position: &Position, ply: &Ply) -> Self {
        let sign = |&Nag(nag): &Nag| {
            ["!", "?", "!!", "??", "!?", "?!"].get(usize::from(nag).checked_sub(1)?).copied()
        };
        Self {
            san: ply.mv.map_or("--".into(), |mv| position.san(mv)),
            uci: in_uci(ply.mv.as_slice()),
            sign: ply.nags.iter().find_map(sign).unwrap_or_default(),
            comments: ply.prose(),
        }
    }
}

impl Remark {
    fn new(verdict: &Verdict, curve: Curve, puzzle: Option<&Puzzle>) -> Option<Self> {
        let (position, is_error) = (&verdict.position, verdict.is_error());
        let moves = |it: &Option<Line>| it.as_ref().map_or(Vec::new(), |it| line(it.start(), it.moves()));
        (!verdict.text.is_empty()).then(|| Self {
            sign: verdict.sign(),
            title: if verdict.merit.is_some() { "Good move" } else { verdict.title() },
            text: verdict.text.clone(),
            mate: verdict.merit.is_none() && verdict.reasons.iter().any(|reason| reason.kind.is_mate()),
            before: chances(curve, verdict.before),
            better: if is_error { moves(&verdict.better) } else { Vec::new() },
            sequel: moves(&verdict.sequel),
            exercise: (!verdict.good_moves.is_empty())
                .then(|| Exercise::new(position, &verdict.good_moves, puzzle)),
        })
    }
}

impl Exercise {
    fn new(start: &Position, good: &[Move], puzzle: Option<&Puzzle>) -> Self {
        let solution: Variation = puzzle.iter().flat_map(|puzzle| puzzle.solution).copied().collect();
        let later_turns = solution.walk(*start).step_by(2).skip(1).map(|(position, _)| position);
        Self {
            good: good.iter().map(|&mv| Step::new(start, &mv.into())).collect(),
            solution: variation(start, &solution),
            legal: std::iter::once(*start).chain(later_turns).map(|it| in_uci(&it.legal_moves())).collect(),
        }
    }
}

fn chances(curve: Curve, evaluation: Evaluation) -> f32 {
    (curve.chances(evaluation, Color::White) * 10.0).round() as f32 / 10.0
}

fn line(start: &Position, moves: &[Move]) -> Vec<Step> {
    variation(start, &moves.iter().copied().collect())
}

fn variation(start: &Position, variation: &Variation) -> Vec<Step> {
    let mut steps: Vec<_> = variation.walk(*start).map(|(position, ply)| Step::new(&position, ply)).collect();
    if let Some(first) = steps.first_mut() {
        first.comments.splice(..0, variation.prose());
    }
    steps
}
