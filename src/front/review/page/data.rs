//! What the page's script is told, so that it needs no rules of chess. `page.js` declares the same types.

use serde::Serialize;

use crate::chess::{Color, Move, Position, Square};
use crate::front::review::analyst::Opinion;
use crate::front::review::summary::{Summary, known_tag, player_name};
use crate::front::review::verdict::Verdict;
use crate::notation::move_number;
use crate::notation::pgn::{PgnGame, Ply, Variation};

#[derive(Serialize)]
pub struct GameData {
    players: [Player; 2],
    result: String,
    /// Where and when it was played.
    occasion: Vec<String>,
    /// The starting position, and then one for each ply.
    stops: Vec<Stop>,
}

#[derive(Serialize)]
struct Player {
    name: String,
    summary: Option<Summary>,
}

/// A position of the main line.
#[derive(Serialize)]
struct Stop {
    #[serde(flatten)]
    step: Step,
    assessment: Option<Assessment>,
    remark: Option<RemarkData>,
    /// The author's alternatives to the move.
    variations: Vec<Vec<Step>>,
}

/// A position, and the move that led to it.
#[derive(Serialize)]
struct Step {
    /// The FEN letter or a dot for each square, from a1 to h8.
    board: String,
    number: String,
    san: String,
    squares: Option<Squares>,
    comments: Vec<String>,
}

#[derive(Serialize)]
struct Assessment {
    evaluation: String,
    /// White's, in percent.
    chances: f32,
    best: Option<Squares>,
}

#[derive(Serialize)]
struct RemarkData {
    /// `?!`, `?`, `??` or nothing.
    sign: &'static str,
    title: &'static str,
    text: String,
    /// The mover's winning chances before and after.
    swing: [f64; 2],
    better: Vec<Step>,
    sequel: Vec<Step>,
}

/// Where a move starts and ends, as indexes into a board.
type Squares = [u8; 2];

impl GameData {
    pub fn new(game: &PgnGame, verdicts: &[Verdict]) -> Self {
        let start = Stop {
            step: Step::at(&game.start, &game.main_line.comments),
            assessment: verdicts.first().map(|verdict| Assessment::new(&verdict.before)),
            remark: None,
            variations: Vec::new(),
        };
        let stops = game.walk().zip(verdicts).map(|((position, ply), verdict)| Stop {
            step: Step::by(&position, ply),
            assessment: Some(Assessment::new(&verdict.after)),
            remark: RemarkData::new(&position, &ply.played_in(&position), verdict),
            variations: ply.variations.iter().map(|variation| steps(position, variation)).collect(),
        });
        let player = |side| Player { name: player_name(game, side), summary: Summary::of(verdicts, side) };
        let occasion = ["Event", "Site", "Date"].into_iter().filter_map(|name| known_tag(game, name));
        Self {
            players: Color::ALL.map(player),
            result: game.result.to_string(),
            occasion: occasion.map(|text| text.trim_end_matches(".??").into()).collect(),
            stops: std::iter::once(start).chain(stops).collect(),
        }
    }
}

impl Step {
    fn at(position: &Position, comments: &[String]) -> Self {
        let letter = |square| position.piece_on(square).map_or('.', |piece| piece.letter());
        Self {
            board: Square::ALL.into_iter().map(letter).collect(),
            number: String::new(),
            san: String::new(),
            squares: None,
            comments: comments.iter().map(|comment| prose(comment)).filter(|text| !text.is_empty()).collect(),
        }
    }

    fn by(position: &Position, ply: &Ply) -> Self {
        Self {
            number: move_number(position),
            san: ply.mv.map_or("--".into(), |mv| position.san(mv)),
            squares: ply.mv.map(squares),
            ..Self::at(&ply.played_in(position), &ply.comments)
        }
    }
}

impl Assessment {
    fn new(opinion: &Opinion) -> Self {
        Self {
            evaluation: opinion.evaluation.to_string(),
            chances: (opinion.evaluation.chances(Color::White) * 10.0).round() as f32 / 10.0,
            best: opinion.best().map(squares),
        }
    }
}

impl RemarkData {
    fn new(before: &Position, after: &Position, verdict: &Verdict) -> Option<Self> {
        let remark = verdict.remark.as_ref()?;
        let chances = |opinion: &Opinion| opinion.evaluation.chances(before.side_to_move()).round();
        Some(Self {
            sign: verdict.mark().map_or("", |mark| mark.sign()),
            title: verdict.mark().map_or("Note", |mark| mark.name()),
            text: remark.to_string(),
            swing: [&verdict.before, &verdict.after].map(chances),
            better: steps(*before, &remark.better.moves().iter().copied().collect()),
            sequel: steps(*after, &remark.sequel.moves().iter().copied().collect()),
        })
    }
}

fn steps(start: Position, variation: &Variation) -> Vec<Step> {
    let mut steps: Vec<_> = variation.walk(start).map(|(position, ply)| Step::by(&position, ply)).collect();
    if let Some(first) = steps.first_mut() {
        first.comments.splice(..0, Step::at(&start, &variation.comments).comments);
    }
    steps
}

fn squares(mv: Move) -> Squares {
    // In Chess960 a king may castle without moving; then it points at its rook.
    let king_goes_to = mv.is_castling().then(|| mv.castling_destinations().0).filter(|&to| to != mv.from());
    [mv.from() as u8, king_goes_to.unwrap_or(mv.to()) as u8]
}

/// A comment without the commands meant for programs, such as `[%clk 0:03:00]`.
fn prose(comment: &str) -> String {
    let (mut text, mut rest) = (String::new(), comment);
    while let Some((before, command)) = rest.split_once("[%")
        && let Some((_, after)) = command.split_once(']')
    {
        text += before;
        rest = after;
    }
    (text + rest).trim().into()
}
