//! The engine's conduct: tactics, passing, resigning and cleaning up.

use crate::Engine;

/// Black has 28 points of area to White's 21, and each has a dead stone in the other's territory.
const FINISHED: &str = ".X.XO.. XXXXOOO .O.XO.. ...XOX. XXXXOOO .X.XO.. ...XO..";

fn engine_at(diagram: &str, komi: f32, arguments: &str) -> Engine {
    let mut engine = Engine::ours(&format!("--playouts 600 {arguments}"));
    engine.set_up(diagram, komi);
    engine
}

#[test]
fn both_sides_find_the_vital_point() {
    for color in ["b", "w"] {
        let position = ".X.X.X. XXXXXXX XXXXXXX XXXXXXX OOOOOXX OOOOOXX O...OXX";
        assert_eq!(engine_at(position, 24.5, "").ask(&format!("genmove {color}")), "C1");
    }
}

#[test]
fn a_won_game_is_passed_not_resigned() {
    for (rules, komi) in [("chinese", 6.5), ("japanese", 2.5)] {
        let mut engine = engine_at(FINISHED, komi, &format!("--rules {rules}"));
        assert_eq!(engine.ask("final_score"), "B+0.5");
        assert_ne!(engine.ask("reg_genmove b"), "resign");
        engine.ask("play w pass");
        assert_eq!(engine.ask("genmove b"), "pass");
    }
}

#[test]
fn a_lost_game_is_resigned_unless_that_is_forbidden() {
    assert_eq!(engine_at(FINISHED, 40.5, "").ask("genmove b"), "resign");
    assert_eq!(engine_at(FINISHED, 40.5, "--no-resign").ask("genmove b"), "pass");
}

#[test]
fn an_early_pass_is_not_answered_with_a_pass() {
    let mut engine = engine_at("....... ....... ....... ...X... ....... ....... .......", 7.5, "");
    engine.ask("play w pass");
    assert!(!["pass", "resign"].contains(&&*engine.ask("genmove b")));
}

#[test]
fn cleanup_captures_the_dead_stones_before_it_passes() {
    for komi in [0.5, 40.5] {
        let mut engine = engine_at(FINISHED, komi, "");
        assert_eq!(engine.ask_sorted("final_status_list dead"), ["B5", "F4"]);
        let has_passed = (0..12).any(|_| {
            engine.ask("play w pass");
            engine.ask("kgs-genmove_cleanup b") == "pass"
        });
        assert!(has_passed);
        assert_eq!(engine.ask("captures b"), "1");
    }
}

#[test]
fn an_interrupt_also_ends_the_search_of_a_pass() {
    let mut engine = Engine::ours("--playouts 1000000000");
    engine.set_up(FINISHED, 0.5);
    assert_eq!(engine.ask("genmove b\n# interrupt"), "pass");
}
