//! The arguments and the output of `lz-analyze`, in Leela Zero's format.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::{Arguments, Output, Session, joined};
use crate::rules::Color;
use crate::search::{Node, Restriction};

pub struct Analysis {
    pub color: Color,
    pub restrictions: Vec<Restriction>,
    pub info: InfoStream,
}

impl Analysis {
    /// Reads `[COLOUR] [CENTISECONDS] [KEY VALUE]...`, and opens the reply.
    pub fn begin(session: &mut Session, arguments: Arguments) -> Result<Self, String> {
        let analysis = arguments.all(|words| {
            let color = words.optional().unwrap_or(session.game.to_move());
            let centiseconds = words.optional().unwrap_or(100);
            let mut info =
                InfoStream { centiseconds, min_moves: 0, max_moves: usize::MAX, last: Instant::now() };
            let mut restrictions = Vec::new();
            while let Ok(key) = words.word() {
                match key {
                    "interval" => info.centiseconds = words.optional().unwrap_or(centiseconds),
                    "minmoves" => info.min_moves = words.number()? as usize,
                    "maxmoves" => info.max_moves = words.number()? as usize,
                    "avoid" | "allow" => restrictions.push(Restriction {
                        color: words.color()?,
                        moves: words.move_list()?,
                        allows: key == "allow",
                        plies: words.number()? as usize,
                    }),
                    _ => return Err(format!("syntax error: unexpected {key:?}")),
                }
            }
            Ok(Self { color, restrictions, info })
        })?;
        session.output.stream("").map_err(|error| error.to_string())?;
        Ok(analysis)
    }
}

/// A running account of a search.
pub struct InfoStream {
    centiseconds: u32,
    min_moves: usize,
    max_moves: usize,
    last: Instant,
}

impl InfoStream {
    /// Breaks when nobody is listening any more.
    pub fn update(&mut self, root: &Node, output: &mut Output) -> ControlFlow<()> {
        if self.last.elapsed() < Duration::from_millis(10) * self.centiseconds.max(1) {
            return ControlFlow::Continue(());
        }
        self.last = Instant::now();
        let ranked = root.ranked_children().into_iter().enumerate().take(self.max_moves);
        let shown = ranked.take_while(|(order, child)| child.visits() > 0 || *order < self.min_moves);
        let entries = shown.map(|(order, child)| {
            let (mv, visits, win_rate) = (child.mv(), child.visits(), (10_000.0 * child.win_rate()) as u32);
            let line = joined(child.principal_variation(), " ");
            format!("info move {mv} visits {visits} winrate {win_rate} order {order} pv {line}")
        });
        output.stream(&(joined(entries, " ") + "\n")).map_or(ControlFlow::Break(()), ControlFlow::Continue)
    }
}
