//! The table of commands, and those that are about the program itself.

use cpu_time::ProcessTime;

use super::{Arguments, Reply, Session, done, genmove, joined, position, queries, time};

type Handler = fn(&mut Session, Arguments) -> Reply;

const COMMANDS: &[(&str, Handler)] = &[
    ("protocol_version", |_, _| Ok("2".into())),
    ("name", |_, _| Ok("Bratec Go".into())),
    ("version", |_, _| Ok(env!("CARGO_PKG_VERSION").into())),
    ("known_command", |_, arguments| Ok(find(arguments.all(Arguments::word)?).is_some().to_string())),
    ("list_commands", |_, _| Ok(joined(COMMANDS.iter().map(|(name, _)| name), "\n"))),
    ("quit", quit),
    ("cputime", cputime),
    ("boardsize", position::boardsize),
    ("rectangular_boardsize", position::boardsize),
    ("clear_board", position::clear_board),
    ("komi", position::komi),
    ("play", position::play),
    ("undo", position::undo),
    ("fixed_handicap", position::fixed_handicap),
    ("place_free_handicap", position::place_free_handicap),
    ("set_free_handicap", position::set_free_handicap),
    ("loadsgf", position::loadsgf),
    ("genmove", genmove::genmove),
    ("reg_genmove", genmove::reg_genmove),
    ("time_settings", time::time_settings),
    ("time_left", time::time_left),
    ("final_score", queries::final_score),
    ("final_status_list", queries::final_status_list),
    ("showboard", queries::showboard),
    ("list_stones", queries::list_stones),
    ("all_legal", queries::all_legal),
    ("captures", queries::captures),
    ("kgs-genmove_cleanup", genmove::genmove_cleanup),
    ("kgs-time_settings", time::kgs_time_settings),
    ("kgs-rules", position::rules),
    ("kgs-game_over", |_, _| done()),
    ("gg-undo", position::undo_several),
    ("gogui-setup", position::setup),
    ("gogui-play_sequence", position::play_sequence),
    ("gogui-interrupt", |_, _| done()),
    ("gogui-analyze_commands", |_, _| Ok(GOGUI_MENU.into())),
    ("bratec-territory", queries::territory),
    ("lz-analyze", genmove::analyze),
    ("lz-genmove_analyze", genmove::genmove_analyze),
];

const GOGUI_MENU: &str = "dboard/Territory/bratec-territory\n\
                          plist/Dead Stones/final_status_list dead\n\
                          plist/Stones in Seki/final_status_list seki\n\
                          string/Final Score/final_score";

pub fn find(name: &str) -> Option<Handler> {
    COMMANDS.iter().find(|(known, _)| *known == name).map(|&(_, handler)| handler)
}

fn quit(session: &mut Session, _: Arguments) -> Reply {
    session.has_quit = true;
    done()
}

fn cputime(_: &mut Session, _: Arguments) -> Reply {
    let used = ProcessTime::try_now().map_err(|error| error.to_string())?;
    Ok(format!("{:.3}", used.as_duration().as_secs_f64()))
}
