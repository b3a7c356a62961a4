//! Every number that steers the search, by name. The `tune` feature turns them into UCI options.
//!
//! Margins are in centipawns, depths in plies, and reductions in hundredths of a ply.

#[cfg(feature = "tune")]
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

/// A parameter that can be changed while the engine runs.
#[cfg(feature = "tune")]
pub struct Tunable {
    pub name: &'static str,
    pub default: i32,
    pub range: std::ops::RangeInclusive<i32>,
    pub value: &'static AtomicI32,
}

macro_rules! parameters {
    ($($name:ident = $default:literal in $range:expr;)*) => {
        $(
            pub(super) fn $name() -> i32 {
                #[cfg(feature = "tune")]
                return values::$name.load(Relaxed);
                #[cfg(not(feature = "tune"))]
                return $default;
            }
        )*

        #[cfg(feature = "tune")]
        #[allow(non_upper_case_globals)]
        mod values {
            $(pub static $name: super::AtomicI32 = super::AtomicI32::new($default);)*
        }

        #[cfg(feature = "tune")]
        pub static TUNABLES: &[Tunable] =
            &[$(Tunable { name: stringify!($name), default: $default, range: $range, value: &values::$name }),*];
    };
}

parameters! {
    aspiration_depth = 4 in 1..=8;
    aspiration_window = 7 in 3..=30;
    aspiration_growth_percent = 49 in 20..=120;
    aspiration_score_divisor = 32 in 8..=128;
    aspiration_plies_saved = 3 in 0..=6;

    fading_plies = 210 in 110..=500;
    shuffling_start = 16 in 8..=100;
    shuffling_percent_per_ply = 3 in 0..=6;
    shuffling_most_percent = 80 in 0..=95;
    shuffling_advantage = 170 in 50..=400;
    material_scale_per_man = 11 in 0..=30;
    material_scale_men = 20 in 8..=32;
    correction_divisor = 43 in 16..=128;
    correction_rate_percent = 42 in 10..=100;
    correction_most = 256 in 64..=512;
    unverified_surplus_percent = 50 in 0..=100;

    hindsight_deepen_reduction = 3 in 1..=99;
    hindsight_shorten_margin = 74 in 0..=9999;
    iir_depth = 4 in 2..=99;

    razoring_base = 92 in 50..=9999;
    razoring_per_depth_squared = 68 in 30..=250;

    reverse_futility_depth = 10 in 0..=16;
    reverse_futility_per_depth = 42 in 15..=100;
    reverse_futility_improving = 35 in 0..=100;
    reverse_futility_unthreatened = 18 in 0..=60;
    reverse_futility_quiet_tt_move = 35 in 0..=150;
    reverse_futility_least = 9 in 0..=50;
    reverse_futility_correction_percent = 65 in 0..=200;

    null_move_depth = 3 in 1..=99;
    null_move_margin = 58 in 0..=200;
    null_move_margin_per_depth = 8 in 0..=20;
    null_move_reduction = 455 in 200..=700;
    null_move_reduction_per_depth = 31 in 15..=50;
    null_move_surplus_per_ply = 96 in 30..=250;
    null_move_verification_depth = 14 in 6..=24;
    null_move_verification_percent = 75 in 25..=100;
    null_move_surplus_plies = 4 in 0..=8;
    null_move_tt_gain = 500 in 100..=9999;
    cramped_pieces = 2 in 0..=4;
    cramped_moves = 10 in 0..=20;

    probcut_depth = 5 in 4..=99;
    probcut_margin = 83 in 40..=250;
    probcut_improving = 25 in 0..=80;
    probcut_reduction_plies = 4 in 3..=6;
    probcut_surplus_per_ply = 100 in 40..=9999;
    tt_probcut_margin = 173 in 60..=9999;

    shorter_mate_plies = 3 in 0..=9;
    late_move_base = 5 in 1..=8;
    late_move_not_improving_percent = 50 in 25..=100;
    late_move_improvement_percent = 50 in 0..=200;
    late_move_worsening_most = 20 in 0..=40;
    late_move_improvement_most = 40 in 0..=100;
    late_check_flights = 3 in 0..=9;
    all_evasions_depth = 2 in 1..=99;
    pruning_history_per_ply = 9000 in 3000..=30000;
    futility_depth = 9 in 0..=14;
    futility_base = 43 in 10..=200;
    futility_per_depth = 36 in 20..=140;
    futility_history_divisor = 278 in 100..=2000;
    futility_correction_percent = 40 in 0..=200;
    futility_threatened = 35 in 0..=100;
    futility_threatened_margin = 40 in 0..=200;
    capture_futility_depth = 6 in 0..=10;
    capture_futility_base = 131 in 40..=400;
    capture_futility_per_depth = 109 in 40..=300;
    history_pruning_depth = 5 in 0..=10;
    history_pruning_per_depth = 7600 in 1000..=9000;
    quiet_see_per_depth_squared = 26 in 5..=50;
    noisy_see_per_depth = 100 in 30..=180;
    check_see_per_depth = 180 in 0..=500;
    noisy_check_see_per_depth = 200 in 30..=500;
    noisy_see_history_divisor = 66 in 20..=300;

    singular_depth = 6 in 4..=99;
    singular_tt_pv_plies = 1 in 0..=2;
    singular_tt_slack = 3 in 1..=5;
    singular_margin_percent = 52 in 15..=200;
    singular_exact_margin_percent = 28 in 10..=200;
    singular_former_pv_percent = 35 in 0..=100;
    shallow_singular_depth = 7 in 0..=10;
    shallow_singular_margin = 10 in 0..=60;
    double_extension_margin = 15 in 0..=60;
    triple_extension_margin = 68 in 15..=200;
    extension_pv_margin = 85 in 0..=9999;
    extension_correction_percent = 25 in 0..=100;
    negative_extension_plies = 2 in 0..=3;
    extension_reach_percent = 200 in 100..=300;
    follow_tt_depth = 4 in 1..=99;
    forcing_extension_plies = 1 in 0..=1;

    reduction_base = 90 in 0..=200;
    reduction_depth = 2 in 2..=4;
    reduction_log_product = 42 in 20..=70;
    reduction_noisy = 116 in 0..=250;
    reduction_not_improving = 54 in 0..=200;
    reduction_cut_node = 138 in 0..=300;
    reduction_no_tt_move = 85 in 0..=200;
    reduction_tt_fail_low = 55 in 0..=200;
    reduction_tt_pv = 87 in 0..=200;
    reduction_deep_tt_pv = 45 in 0..=200;
    reduction_pv = 96 in 0..=200;
    reduction_noisy_tt_move = 70 in 0..=200;
    reduction_check = 114 in 0..=200;
    reduction_cutoff_count = 50 in 0..=200;
    reduction_all_node_cutoff_count = 70 in 0..=200;
    reduction_alpha_raised = 65 in 0..=200;
    reduction_lead_percent = 100 in 0..=300;
    reduction_lead_least = 45 in 0..=150;
    reduction_lead_most = 130 in 0..=300;
    first_move_reduction = 3 in 1..=99;
    many_cutoffs = 3 in 1..=8;
    reduction_correction_percent = 205 in 0..=400;
    reduction_shortfall_percent = 100 in 0..=300;
    shortfall_least = 40 in 0..=150;
    shortfall_most = 70 in 0..=200;
    reduction_history_divisor = 145 in 40..=300;
    deeper_margin = 22 in 5..=80;
    shallower_margin = 4 in 0..=20;

    history_bonus_per_depth = 340 in 60..=400;
    history_bonus_offset = 75 in 0..=200;
    history_bonus_most = 2100 in 800..=4000;
    history_malus_per_depth = 225 in 60..=600;
    history_malus_most = 1700 in 800..=4000;
    history_first_malus_percent = 115 in 50..=200;
    history_malus_decay_percent = 94 in 70..=100;
    history_tt_cutoff_percent = 50 in 0..=150;
    history_re_search_percent = 50 in 0..=150;
    history_minor_sixteenths = 10 in 0..=24;
    history_fail_low_percent = 88 in 0..=200;
    history_fail_low_noisy = 400 in 0..=2000;
    history_late_move_number = 8 in 2..=20;
    history_late_move_percent = 70 in 0..=200;
    history_early_move_number = 1 in 0..=4;
    history_early_move_percent = 70 in 0..=150;
    history_below_eval_percent = 70 in 0..=200;
    history_below_eval_margin = 35 in 0..=150;
    history_eval_weight = 28 in 0..=60;
    history_eval_tempo = 23 in 0..=60;
    history_eval_most = 1200 in 0..=3000;

    order_victim_weight = 15 in 4..=32;
    order_see_divisor = 45 in 16..=200;
    order_check = 9023 in 0..=20000;
    order_danger = 8700 in 0..=20000;
    order_danger_per_kind = 3500 in 0..=10000;
    order_attack = 4500 in 0..=12000;

    quiescence_futility = 63 in 20..=250;
    quiescence_history_divisor = 115 in 40..=1000;
    quiescence_see = 18 in 0..=120;
    quiescence_check_flights = 1 in 0..=9;
    quiescence_move_limit = 2 in 1..=8;

    tt_depth_per_age = 6 in 1..=16;
    tt_replacement_slack = 3 in 0..=8;
    tt_pv_replacement_slack = 2 in 0..=6;
    tt_wear = 3 in 0..=8;
    tt_surprise_depth = 4 in 0..=8;
    tt_pv_inherit_moves = 2 in 0..=999;
    tt_fifty_move_plies = 10 in 0..=30;
    tt_shuffling_plies = 8 in 2..=32;

    tactical_alternatives_percent = 50 in 0..=900;
    tactical_window = 18 in 5..=200;
    tactical_forcing_sacrifice_weight = 10 in 1..=99;
    tactical_quiet_sacrifice_weight = 3 in 1..=99;
    tactical_wall_start = 4 in 2..=16;
    tactical_wall_percent_per_ply = 14 in 3..=30;
    tactical_shuffling_most_percent = 97 in 80..=100;
    tactical_stalemate_flights = 1 in 0..=8;
    tactical_early_plies = 3 in 0..=12;
    tactical_invested_plies = 9 in 0..=30;
    tactical_doubt_margin = 240 in 0..=800;
    tactical_besieged_squares = 3 in 1..=9;
    tactical_counterplay_depth = 5 in 1..=12;
    tactical_few_replies = 4 in 0..=8;
    tactical_sacrifice_percent = 60 in 0..=120;
    tactical_net_spared_plies = 7 in 0..=30;
    tactical_net_extended_plies = 5 in 0..=30;
    tactical_mate_percent = 8 in 0..=100;
    tactical_investment = 150 in 50..=400;

    mate_defence = 42 in 10..=100;
    mate_flight = 16 in 0..=60;
    mate_last_flight = 28 in 0..=100;
    mate_evasion_percent = 58 in 20..=200;
    mate_evasion_moves = 2 in 1..=5;
    mate_threat_moves = 3 in 1..=5;
    mate_threat_move_percent = 145 in 50..=400;
    mate_parry_percent = 4 in 0..=20;
    mate_free_reply_percent = 140 in 50..=300;
    mate_few_replies = 8 in 0..=20;
    mate_capture_divisor = 11 in 3..=100;
    mate_counter_check_percent = 40 in 0..=200;
    mate_other_defences_percent = 85 in 0..=200;
    mate_first_widening_percent = 205 in 100..=600;
    mate_second_widening_percent = 540 in 100..=1200;
    mate_slack_divisor = 5 in 1..=20;

    side_mate_least_nodes = 12000 in 1000..=100000;
    side_mate_advantage = 400 in 100..=3000;
    side_mate_percent = 25 in 0..=100;
    side_mate_moves = 16 in 5..=64;

    clock_moves_ahead = 29 in 20..=50;
    clock_moves_played_percent = 25 in 0..=60;
    clock_moves_played_most = 12 in 0..=16;
    clock_increment_percent = 80 in 40..=100;
    clock_soft_percent = 78 in 40..=140;
    clock_hard_percent = 750 in 200..=1500;
    clock_effort_weight = 170 in 50..=300;
    clock_instability_weight = 50 in 0..=150;
    clock_drop_per_doubling = 90 in 30..=300;
    clock_change_decay_percent = 65 in 30..=90;
    clock_score_weight_percent = 33 in 10..=70;
    clock_last_score_percent = 50 in 0..=150;
    clock_effort_base = 55 in 20..=100;
    clock_instability_base = 90 in 50..=120;
    clock_worry_least = 85 in 50..=100;
    clock_worry_most = 160 in 100..=300;
    clock_least_depth = 6 in 1..=12;

    split_depth = 4 in 2..=12;
    eager_split_depth = 9 in 2..=99;
    split_cut_node_moves = 2 in 1..=8;
    split_most_helpers = 5 in 1..=63;
    team_size = 2 in 1..=64;
    teams_per_queue = 4 in 1..=64;
    team_window_spread = 5 in 1..=16;
    team_reduction_noise = 60 in 0..=200;
    vote_lag = 4 in 0..=20;
    vote_base = 8 in 1..=50;
}
