//! Commands that only ask about the position.

use super::{Arguments, Reply, Session, joined};
use crate::report::diagram;
use crate::rules::Color;
use crate::scoring::{Count, Status};

pub fn final_score(session: &mut Session, _: Arguments) -> Reply {
    Ok(Count::new(&session.game).score.to_string())
}

pub fn final_status_list(session: &mut Session, arguments: Arguments) -> Reply {
    let wanted = match arguments.all(Arguments::word)?.to_ascii_lowercase().as_str() {
        "alive" => Status::Alive,
        "dead" => Status::Dead,
        "seki" => Status::Seki,
        other => return Err(format!("syntax error: expected alive, dead or seki, found {other:?}")),
    };
    let (board, count) = (session.game.board(), Count::new(&session.game));
    let chains = board.chains().filter(|&chain| count.status[chain] == Some(wanted));
    Ok(joined(chains.map(|chain| joined(board.stones(chain), " ")), "\n"))
}

/// A number for each point, as GoGui shades a board: 1 for Black's and -1 for White's.
pub fn territory(session: &mut Session, _: Arguments) -> Reply {
    let count = Count::new(&session.game);
    let value = |point| count.owner[point].map_or(0.0, Color::sign);
    Ok(joined(session.game.size().rows().map(|row| joined(row.map(value), " ")), "\n"))
}

pub fn showboard(session: &mut Session, _: Arguments) -> Reply {
    Ok(format!("\n{}", diagram::stones(session.game.board())))
}

pub fn list_stones(session: &mut Session, arguments: Arguments) -> Reply {
    Ok(joined(session.game.board().stones_of(arguments.all(Arguments::color)?), " "))
}

pub fn all_legal(session: &mut Session, arguments: Arguments) -> Reply {
    Ok(joined(session.game.legal_points(arguments.all(Arguments::color)?), " "))
}

pub fn captures(session: &mut Session, arguments: Arguments) -> Reply {
    Ok(session.game.board().prisoners(arguments.all(Arguments::color)?).to_string())
}
