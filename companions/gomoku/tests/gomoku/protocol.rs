//! The Gomocup protocol, as a manager sees it.

use crate::output;

/// The replies to commands written with `|` between the lines.
fn replies(commands: &str) -> Vec<String> {
    let input = format!("INFO timeout_turn 20|{commands}|").replace('|', "\r\n");
    output(&[], input).lines().map(str::to_owned).collect()
}

/// The opponent has three against the edge; a fourth on 3,0 must be blocked on 4,0.
const THREE_AT_THE_EDGE: &str =
    "START 15|BOARD|0,0,2|1,0,2|2,0,2|9,9,1|9,10,1|9,11,1|9,12,1|9,8,2|DONE|TAKEBACK 9,13|TAKEBACK 9,12";

#[test]
fn it_starts_on_every_size_and_no_other() {
    assert_eq!(
        replies("START 5|BEGIN|START 20|BEGIN|RESTART|RECTSTART 15,15|BEGIN"),
        ["OK", "2,2", "OK", "10,10", "OK", "OK", "7,7"]
    );
    for command in
        ["START 4", "START 21", "START x", "START", "RECTSTART 15,20", "BEGIN", "TURN 1,1", "RESTART"]
    {
        assert!(matches!(&replies(command)[..], [reply] if reply.starts_with("ERROR")), "{command}");
    }
}

#[test]
fn bad_input_is_named_and_the_game_stands() {
    let long_line = format!("TURN 5,5{}7", " ".repeat(10_000));
    for (command, expected) in [
        ("TURN 15,0", "ERROR 15,0 is off the 15x15 board"),
        ("TURN -1,3", "ERROR -1,3 is off"),
        ("TURN 1,0", "ERROR 1,0 is already taken"),
        ("TURN 1,x", "ERROR \"1,x\" is not a point"),
        ("TURN 99999999999,1", "ERROR \"99999999999,1\" is not a point"),
        (&long_line, "ERROR \"5,5 "),
        ("TAKEBACK 5,5", "ERROR there is no stone on 5,5"),
        ("START 99", "ERROR the board size"),
        ("BOARD|3,0,1|3,0,2|4,4,1|DONE", "ERROR 3,0 is already taken"),
        ("BOARD|3,1|DONE", "ERROR \"3,1\" is not a stone"),
        ("BOARD|3,1,3|DONE", "ERROR the rule continuous"),
        ("INFO timeout_turn soon|TURN 3,0", "ERROR INFO timeout_turn needs a whole number"),
        ("DANCE now", "UNKNOWN command \"DANCE\""),
    ] {
        let replies = replies(&format!("{THREE_AT_THE_EDGE}|{command}|TURN 3,0"));
        assert!(replies[4].starts_with(expected), "{replies:?}");
        assert_eq!(replies[5..], ["4,0"], "{expected}");
    }
}

#[test]
fn other_rules_are_refused_by_name_until_withdrawn() {
    for (mask, name) in [(2, "continuous"), (4, "renju"), (9, "caro"), (16, "16")] {
        let replies = replies(&format!("INFO rule {mask}|START 15|BEGIN|BEGIN|INFO rule 0|BEGIN"));
        assert!(replies[1].starts_with(&format!("ERROR the rule {name} ")), "{replies:?}");
        assert_eq!(replies[2..], [&replies[1], "7,7"]);
    }
}

#[test]
fn the_rule_decides_whether_six_wins() {
    let board = "BOARD|0,0,1|1,0,1|2,0,1|4,0,1|5,0,1|0,5,2|1,5,2|2,5,2|3,5,2|DONE";
    assert_eq!(replies(&format!("START 15|{board}|INFO rule 1|{board}")), ["OK", "3,0", "4,5"]);
}

#[test]
fn it_moves_with_no_time_and_no_memory() {
    let limits = "INFO timeout_turn 0|INFO time_left -5|INFO max_memory 1|INFO folder C:\\a b|INFO novelty";
    assert_eq!(replies(&format!("{limits}|{THREE_AT_THE_EDGE}|turn 3, 0"))[4..], ["4,0"]);
}

#[test]
fn a_full_board_is_an_error() {
    let stones: String =
        (0..25).map(|i| format!("{},{},{}|", i % 5, i / 5, 1 + (i % 5 / 2 + i / 5) % 2)).collect();
    assert_eq!(replies(&format!("START 5|BOARD|{stones}DONE")), ["OK", "ERROR the board is full"]);
}

#[test]
fn the_session_ends_with_end_or_with_the_input() {
    assert_eq!(replies("START 15|END|ABOUT"), ["OK"]);
    assert_eq!(replies("START 15|BOARD|1,1,1"), ["OK"]);
    assert_eq!(replies("INFO timeout_turn 3600000|INFO max_memory 20000000|START 15|TURN 3,4|END").len(), 2);
    assert!(
        output(&[], b"\xff\xfe\n\nabout".as_slice()).lines().nth(1).unwrap().starts_with("name=\"Bratec\"")
    );
}

#[test]
fn swap2_takes_the_better_side() {
    assert_eq!(replies("START 15|SWAP2BOARD|DONE")[1].split(' ').count(), 3);
    assert_eq!(replies("INFO timeout_turn 1000|START 15|SWAP2BOARD|7,7|0,0|8,7|0,14|7,8|DONE")[1], "SWAP");
    assert!(replies("START 15|SWAP2BOARD|0,0|7,7|0,14|8,7|14,0|DONE")[1].contains(','));
}
