//! Commands that set the clocks.

use std::time::Duration;

use super::{Arguments, Reply, Session, done};
use crate::player::{Clock, Overtime};

pub fn time_settings(session: &mut Session, arguments: Arguments) -> Reply {
    set_clocks(session, arguments.all(canadian)?)
}

pub fn kgs_time_settings(session: &mut Session, arguments: Arguments) -> Reply {
    let clock = arguments.all(|words| match words.word()? {
        "none" => Ok(None),
        "absolute" => Ok(Some(Clock::new(words.seconds()?, Overtime::None))),
        "canadian" => canadian(words),
        "byoyomi" => {
            let (main_time, period, periods) = (words.seconds()?, words.seconds()?, words.number()?);
            Ok(Some(Clock::new(
                main_time,
                if periods > 0 { Overtime::ByoYomi { period } } else { Overtime::None },
            )))
        }
        other => Err(format!("syntax error: unknown time system {other:?}")),
    })?;
    set_clocks(session, clock)
}

fn canadian(words: &mut Arguments) -> Result<Option<Clock>, String> {
    Ok(match (words.seconds()?, words.seconds()?, words.number()?) {
        // A game of no time at all is how some controllers say "no limit".
        (Duration::ZERO, Duration::ZERO, _) => None,
        (main_time, Duration::ZERO, _) => Some(Clock::new(main_time, Overtime::None)),
        (_, _, 0) => None,
        (main_time, period, stones) => Some(Clock::new(main_time, Overtime::Canadian { period, stones })),
    })
}

fn set_clocks(session: &mut Session, clock: Option<Clock>) -> Reply {
    session.clocks = clock.map(|clock| [clock; 2]);
    done()
}

pub fn time_left(session: &mut Session, arguments: Arguments) -> Reply {
    let (color, left, stones) =
        arguments.all(|words| Ok((words.color()?, words.seconds()?, words.number()?)))?;
    // Time that is reported without having been set up is kept all the same.
    if session.clocks.is_some() || !left.is_zero() {
        let clocks = session.clocks.get_or_insert([Clock::new(left, Overtime::None); 2]);
        clocks[color as usize].set(left, stones);
    }
    done()
}
